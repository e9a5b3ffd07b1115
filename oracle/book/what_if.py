"""The what-if page's form, and the game as its script needs it: compiled modules, and words for their journals."""

from __future__ import annotations

import base64
import json
from collections.abc import Mapping
from pathlib import Path

import jinja2

from oracle.book.content import Book
from oracle.book.links import anchor_of
from oracle.book.proofs import remembered
from oracle.book.table_fields import Field, table_fields
from oracle.compiled.journal import WATCHED, Entry
from oracle.compiled.module import compile_program
from oracle.compiled.protocol import Status
from oracle.compiled.reach import Scope
from oracle.engine.cases import Json
from oracle.engine.series import Phase
from oracle.engine.tables import is_personal
from oracle.language import ir
from oracle.language.messages import of_the_game
from oracle.language.program import BLANK, Program
from oracle.language.text import name_key
from oracle.wording.board import PAWN_COLOURS, inks_for
from oracle.wording.phrases import phrases_of
from oracle.wording.steps import rule_label

_FORM = Path(__file__).parent / "templates" / "what-if.html"

STYLES: tuple[str, ...] = ()
SCRIPTS = ("oracle-race.js", "oracle-what-if.js")

_READ = (*WATCHED, "winner", "runner-up", "active racer")


def form(book: Book) -> str:
    template = jinja2.Template(_FORM.read_text(encoding="utf-8"), autoescape=True)
    program, language = book.program, book.language
    tracks = [
        {"key": track.name, "name": language.name(track.rule), "svg": book.boards.whole(track)}
        for track in program.tracks
    ]
    html: str = template.render(
        say=language.say,
        phrases=phrases_of(language.code),
        editions={edition: language.option(edition) for edition in book.editions},
        tracks=tracks,
        has={name: bool(program.variable_if_any(name)) for name in ("tripped", "bronze")},
    )
    return html


def engines(book: Book) -> dict[str, Json]:
    """One for each edition."""
    lang = book.language.code

    def compiled() -> dict[str, Json]:
        return {edition: _engine(program, lang) for edition, program in book.editions.items()}

    labels = [(block.labels.number, block.labels.names) for block in book.sources.blocks("rule", "card")]
    words = book.program.words
    return remembered(f"engines {book.meaning} {lang} {book.request.readings} {labels} {words}", compiled)


def game_script(book: Book, addresses: Mapping[str, str]) -> str:
    program, language = book.program, book.language
    laws = (law for each in book.editions.values() for law in each.laws)
    game = {
        "engines": engines(book),
        "addresses": addresses,
        "phrases": phrases_of(language.code),
        "words": language.table("book"),
        "elides": language.code == "fr",
        "cards": [{"key": card.name, "name": language.name(card), "text": language.text(card)} for card in book.cards],
        "blank": BLANK,
        "colours": PAWN_COLOURS,
        "cardColours": {name: [colour, *inks_for(colour)] for name, colour in book.boards.colours.items()},
        "lane": book.boards.lane_name,
        "laws": {law.text: book.verifier_says(of_the_game(law.text.removesuffix("."))) for law in laws},
        "seats": [program.seats[0], program.seats[-1]],
        "finish": program.variable_named("space").range.high,
        "mostBronze": bronze.range.high if (bronze := program.variable_if_any("bronze")) else 0,
        "canTrip": bool(program.variable_if_any("tripped")),
        "opening": _opening(book),
        "protocol": {names.__name__: {each.name: each.value for each in names} for names in (Entry, Phase, Status)},
    }
    return f"const ORACLE_GAME = {json.dumps(game, separators=(',', ':'))};\n"


def _opening(book: Book) -> dict[str, Json]:
    """The page opens on the game's first example, or else on racers with no power."""
    chosen = (example for rule in book.contents.examples for example in book.examples_of(rule))
    positions = (each.outcomes[0].position for each in (*chosen, *book.cases) if each.program is book.program)
    racers = [{"card": BLANK, "at": 0}] * book.program.seats[0]
    plain = {"edition": book.program.edition, "track": book.program.tracks[0].name, "racers": racers}
    return next(filter(None, positions), plain)


def _engine(program: Program, lang: str) -> dict[str, Json]:
    module = compile_program(program, Scope(is_traced=True))
    memory, policies = module.memory, program.policies
    variables = {name: each for name in _READ if (each := program.variable_if_any(name))}
    variables |= {"cards": memory.cards, "over": memory.over}

    def cited(rule: ir.Rule) -> dict[str, str]:
        return {"label": rule_label(rule, lang), "name": rule.names.get(lang, rule.name), "anchor": anchor_of(rule)}

    def told(tell: ir.Tell) -> dict[str, Json]:
        wordings = dict(tell.wordings)
        values = module.journal.values(tell)
        parts = wordings.get(lang) or wordings.get("en") or tell.wordings[0][1]
        slots = [
            part if isinstance(part, str) else _type(part.type, program, lang) | {"at": values.index(part)}
            for part in parts
        ]
        return {"rule": cited(tell.rule), "parts": slots, "values": len(values)}

    def subject(name: str) -> str:
        """What is being chosen, if the game has a `word` for it."""
        return program.words.get(name_key(name), {}).get(lang, "")

    def described(field: Field) -> dict[str, Json]:
        variable, cells = field.variable, memory.cells[field.variable]
        seats = len(variable.indices[0]) if is_personal(variable) else 0
        cell = variable.cell(*[0] * bool(seats), *field.entry) or 0
        return _type(variable.range.type, program, lang) | {
            "key": field.key,
            "label": field.label(program, lang),
            "range": [variable.range.low, variable.range.high],
            "initial": variable.initial,
            "isPersonal": bool(seats),
            # Where the first racer's is, how wide it is, and how many such widths lie between two racers'.
            "cell": [
                cells.address + (cell - variable.offset) * cells.width,
                cells.width,
                variable.size // (seats or 1),
            ],
        }

    sites = [
        _type(site.type, program, lang)
        | {"first": site.candidates[0] if site.candidates else None}
        | {"isChance": site.is_chance, "isOptional": site.optional, "isOffer": site.is_offer}
        for site in module.sites
    ]
    return {
        "wasm": base64.b64encode(module.binary.wasm).decode(),
        "initial": base64.b64encode(memory.initial).decode(),
        "regions": {name: memory.regions[name].start for name in ("tape", "candidates", "journal")},
        "cells": {name: [memory.cells[each].address, memory.cells[each].width] for name, each in variables.items()},
        "watched": WATCHED,
        "cards": [card.name for card in program.cards],
        "tracks": [track.name for track in program.tracks],
        "sites": sites,
        "fields": [described(field) for field in table_fields(program)],
        "deciders": _type(policies.decider_type, program, lang),
        "laws": [{"text": law.text, "tracks": law.tracks} for law in program.laws],
        "tells": [told(tell) for tell in module.journal.tells],
        "clauses": [cited(clause.rule) for clause in module.journal.clauses],
        "askers": [{"rule": rule and cited(rule), "subject": subject(name)} for rule, name, _ in module.journal.askers],
        "loopRule": cited(policies.loop_rule),
        "happeningRule": cited(policies.happening_rule),
    } | ({"capRule": cited(policies.cap_rule)} if policies.cap_rule else {})


def _type(type: ir.Type, program: Program, lang: str) -> dict[str, Json]:
    return {"type": type.name, "options": [program.word(option, lang) for option in type.options]}
