"""A game as the what-if page plays it: a compiled module for each set of rules, and words for its journal."""

from __future__ import annotations

import base64
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product
from math import prod

from oracle.book.content import Book
from oracle.book.examples import programs_of_cases
from oracle.book.links import anchor_of
from oracle.book.questions import MY, orders_team_mates, subject
from oracle.book.table_fields import Field, in_a_race, table_fields
from oracle.compiled.journal import WATCHED, Asker
from oracle.compiled.module import compile_program
from oracle.compiled.reach import Scope
from oracle.engine.assumptions import assumed_among, assumptions
from oracle.engine.cases import Json
from oracle.engine.tables import ACTIVE, is_personal
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program, Track
from oracle.language.text import fold
from oracle.wording.changes import labels
from oracle.wording.steps import rule_label

_READ = (*WATCHED, "winner", "runner-up", ACTIVE)
_TRACED = Scope(is_traced=True)
# Of all the modules together. It is some seconds of compiling.
_BYTES_FOR_COMBINATIONS = 1_500_000
_FIXED_ORDER = "team-mates go in a fixed order"


def page_engines(book: Book) -> list[dict[str, Json]]:
    """The book's own comes first."""
    programs: dict[object, Program] = {}
    of_cases = programs_of_cases(book.request, book.editions)
    for program in (*book.editions.values(), *_switched(book), *of_cases, *_with_fewer_twists(book)):
        programs.setdefault((program.edition, *sorted(program.readings.items()), *_left_out(book, program)), program)
    return [_Engine(book, program).described() for program in programs.values()]


def _switched(book: Book) -> Iterator[Program]:
    """Each reading by itself. A small game gets every combination of editions and readings, except in a draft."""
    request, program = book.request, book.program
    options = program.reading_options
    wanted = [(program.edition, {name: value}) for name in options for value in options[name]]
    wanted = [(edition, switch) for edition, switch in wanted if not switch.items() <= program.readings.items()]
    count = len(book.editions) * prod(map(len, options.values()))
    if request.with_proofs and count * len(compile_program(program, _TRACED).binary.wasm) <= _BYTES_FOR_COMBINATIONS:
        every = [dict(zip(options, each, strict=True)) for each in product(*options.values())]
        wanted = list(product(book.editions, every))
    for edition, readings in wanted:
        try:
            yield replace(request, edition=edition or None, readings=request.switched | readings).program
        except BadInput:
            # A card of the user's may be written for one reading only.
            continue


def _with_fewer_twists(book: Book) -> Iterator[Program]:
    """What the examples need; each edition with none; and the book's own with each alone, and with all but one."""
    if not any(program.twists for program in book.editions.values()):
        return
    yield from (each.program for each in book.cases if each.outcomes[0].can_be_opened)
    twists = {edition: tuple(twist.name for twist in program.twists) for edition, program in book.editions.items()}
    own, wanted = book.program.edition, list(twists.items())
    wanted += [(own, some) for size in (1, abs(len(twists[own]) - 1)) for some in combinations(twists[own], size)]
    for edition, without in dict.fromkeys(wanted):
        # A card may need a twist's words.
        with suppress(BadInput):
            yield replace(book.request, edition=edition or None, without=without).program


def _left_out(book: Book, program: Program) -> list[str]:
    dealt = {twist.name for twist in program.twists}
    return [twist.name for twist in book.editions[program.edition].twists if twist.name not in dealt]


class _Engine:
    def __init__(self, book: Book, program: Program) -> None:
        self._book, self._program, self._lang = book, program, book.language.code
        self._module = compile_program(program, _TRACED)
        self._assumptions = assumptions(program, program.tracks)
        self._counters = {counter for each in program.reactions for counter in each.clause.counters}

    def described(self) -> dict[str, Json]:
        program, module, lang = self._program, self._module, self._lang
        memory, policies, bronze = module.memory, program.policies, program.variable_if_any("bronze")
        variables = {name: each for name in _READ if (each := program.variable_if_any(name))}
        variables |= {"cards": memory.cards, "over": memory.over}
        sites = [
            self._type(site.type)
            | {"first": site.candidates[0] if site.candidates else None}
            | {"isChance": site.is_chance, "isOptional": site.optional, "isOffer": site.is_offer}
            for site in module.sites
        ]
        assumed = zip(self._assumptions, labels(program, self._assumptions, lang), strict=True)
        return {
            "edition": program.edition,
            "readings": program.readings,
            "houseRules": list(map(self._house_rule, self._book.house_rules(self._book.editions[program.edition]))),
            "without": _left_out(self._book, program),
            "wasm": base64.b64encode(module.binary.wasm).decode(),
            "initial": base64.b64encode(memory.initial).decode(),
            "regions": {name: memory.regions[name].start for name in ("tape", "candidates", "journal")},
            "cells": {name: [memory.cells[each].address, memory.cells[each].width] for name, each in variables.items()},
            "watched": WATCHED,
            "seats": [program.seats[0], program.seats[-1]],
            "finish": program.variable_named("space").range.high,
            "mostBronze": bronze.range.high if bronze else 0,
            "hasRunnerUp": program.variable_named("runner-up") in in_a_race(program).writes,
            "cards": [self._card(card) for card in program.cards],
            "tracks": [self._track(track) for track in program.tracks],
            "sites": sites,
            "fields": [self._field(field) for field in table_fields(program)],
            "deciders": self._type(policies.decider_type),
            "laws": [{"text": law.text, "tracks": law.tracks} for law in program.laws],
            "tells": [self._told(tell) for tell in module.journal.tells],
            "clauses": [self._cited(clause.rule) for clause in module.journal.clauses],
            "askers": [self._asker(asker) for asker in module.journal.askers],
            "assumptions": [{"label": label, "anchor": anchor_of(rule)} for rule, label in assumed],
            "loopRule": self._cited(policies.loop_rule),
            "orderRule": self._cited(policies.order_rule),
            "happeningRule": self._cited(policies.happening_rule),
            "capRule": policies.cap_rule and self._cited(policies.cap_rule),
        }

    def _name(self, rule: ir.Rule) -> str:
        return rule.names.get(self._lang, rule.name)

    def _card(self, card: ir.Rule) -> dict[str, Json]:
        text = card.texts.get(self._lang) or card.texts.get("en") or next(iter(card.texts.values()), "")
        return {"key": card.name, "name": self._name(card), "text": text, "order": fold(self._name(card))}

    def _house_rule(self, rule: ir.Rule) -> dict[str, Json]:
        return self._card(rule) | {"isTwist": rule.is_twist}

    def _track(self, track: Track) -> dict[str, Json]:
        return self._cited(track.rule) | {"key": track.name, "svg": self._book.boards.whole(track)}

    def _cited(self, rule: ir.Rule) -> dict[str, Json]:
        return {
            "label": rule_label(rule, self._lang),
            "name": self._name(rule),
            "anchor": anchor_of(rule),
            "card": "" if rule.card == ir.NO_CARD else rule.name,
            "assumes": [self._assumptions.index(each) for each in assumed_among(self._assumptions, [rule])],
        }

    def _told(self, tell: ir.Tell) -> dict[str, Json]:
        wordings, values = dict(tell.wordings), self._module.journal.values(tell)
        parts = wordings.get(self._lang) or wordings.get("en") or tell.wordings[0][1]
        slots = [
            part if isinstance(part, str) else self._type(part.type) | {"at": values.index(part)} for part in parts
        ]
        return {"rule": self._cited(tell.rule), "parts": slots, "values": len(values), "needsEffect": tell.needs_effect}

    def _asker(self, asker: Asker) -> dict[str, Json]:
        program, rule = self._program, asker.rule
        is_order = orders_team_mates(program, rule, asker.name)
        # The series asks, but the rule that players know is the game's own.
        known = self._book.sources.declaring(program.rules, _FIXED_ORDER) if is_order else None
        return {
            "rule": rule and self._cited(rule),
            "name": asker.name,
            "subject": self._name(known) if known else subject(program, rule, asker.name, self._lang),
            "isRoll": asker.is_roll,
            "isMine": asker.name.startswith(MY),
            "isTold": not (rule and rule.of_series),
            "isOrder": is_order,
        }

    def _field(self, field: Field) -> dict[str, Json]:
        program, variable = self._program, field.variable
        cells, is_counter = self._module.memory.cells[variable], variable in self._counters
        return self._range(variable.range) | {
            "key": field.key,
            "label": self._book.language.say("uses") if is_counter else program.word(variable.name, self._lang),
            "initial": variable.initial,
            "isPersonal": is_personal(variable),
            "indices": [self._range(index) for index in field.indices],
            "cell": [cells.address, cells.width],
            "isOnTable": bool(variable.on_table),
            "isKept": variable.is_kept,
            "isOffered": field.is_offered,
            "card": "" if variable.card == ir.NO_CARD else program.card_name(variable.card),
            "cards": [program.card_name(card) for card in sorted(field.cards)],
            "cardsAtTheStart": [program.card_name(card) for card in sorted(field.cards_at_the_start)],
            "keepers": [program.card_name(card) for card in sorted(field.keepers)],
        }

    def _range(self, values: ir.Range) -> dict[str, Json]:
        return self._type(values.type) | {"range": [values.low, values.high]}

    def _type(self, type: ir.Type) -> dict[str, Json]:
        return {"type": type.name, "options": [self._program.word(option, self._lang) for option in type.options]}
