"""A chain of powers and spaces that would go on for ever, if the game's loop rule did not cut it.

A long chain that makes progress is no loop. A loop counts even if points keep rising in it.

- `error`: nobody can end it.
- `warning`: a player can decline it, or a die can break it.
- `note`: the printed cards loop like this anyway, and the new card only fires along with them.

A power that has a limit, or that uses up its memory, is proved to end in any line-up. Any other is put
with up to two more cards, among the most racers that the game seats. Z3 then either proves that it fires
in no loop, or suggests one, which is played on the interpreter. Once a loop of severity `error` is found
on a track, larger line-ups are left alone there, unless you ask for `--deep`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations

from oracle.engine.cases import Case
from oracle.language import ir
from oracle.language.program import Track
from oracle.language.text import listed
from oracle.verify.blame import first_loop
from oracle.verify.findings import Finding, Property, Severity
from oracle.verify.footprints import Web, holdings
from oracle.verify.hunt import Bag, Sighting, hunt
from oracle.verify.ranking import recurring
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.survey import survey_of
from oracle.verify.trials import improvise, replayed
from oracle.verify.workers import Plan

MOST_CARDS = 3

LineUp = tuple[int, ...]


@dataclass
class _Ledger:
    """What is known so far about one track."""

    track: Track
    sightings: dict[frozenset[str], Sighting] = field(default_factory=dict)
    bags: dict[LineUp, Bag] = field(default_factory=dict)

    def enter(self, cards: LineUp, bag: Bag) -> None:
        self.bags[cards] = bag
        for sighting in bag.sightings:
            known = self.sightings.setdefault(sighting.needs, sighting)
            self.sightings[sighting.needs] = min(known, sighting, key=_weight)

    @property
    def found(self) -> list[Sighting]:
        """The new loops, without those that only add cards to a loop that is as bad."""
        new = [each for each in self.sightings.values() if each.is_new]
        return [a for a in new if not any(b.needs < a.needs and b.avoidable <= a.avoidable for b in new)]


def _weight(sighting: Sighting) -> tuple[bool, int, int]:
    return sighting.avoidable, -len(sighting.fires), len(sighting.case.racers)


def plan(subject: Subject) -> Plan:
    program = subject.program
    (kept,) = yield [_recurring]
    web = Web(program, (program.reactions[at] for at in kept))
    ledgers = [_Ledger(track) for track in subject.tracks]
    for size in range(MOST_CARDS + 1):
        batch = [(ledger, cards) for ledger in ledgers for cards in _line_ups(subject, web, ledger, size)]
        bags = yield [partial(hunt, cards=cards, track=program.tracks.index(ledger.track)) for ledger, cards in batch]
        for (ledger, cards), bag in zip(batch, bags, strict=True):
            ledger.enter(cards, bag)
    return [*_findings(subject, ledgers), *_properties(subject, web, ledgers)]


def _recurring(subject: Subject) -> list[int]:
    examined = [reaction for rule in subject.new for reaction in subject.reactions_of(rule)]
    try:
        web = recurring(survey_of(subject), examined)
    except (OutOfEffort, RecursionError):
        web = subject.web.recurring()
    # A power that hands out powers can start a loop among them without firing in it.
    lenders = [each for each in _lenders(subject) if each.clause.rule in subject.new]
    return sorted({subject.program.reaction_order[each] for each in (*web.reactions, *lenders)})


def _lenders(subject: Subject) -> list[ir.Reaction]:
    web = subject.web
    return [each for each in web.reactions if holdings(subject.program) & web.footprint(each).writes]


def _line_ups(subject: Subject, web: Web, ledger: _Ledger, size: int) -> Iterator[LineUp]:
    """Those in which each card could matter, and that hold something new and no loop that is known."""
    program, everything = subject.program, subject.is_all_new(ledger.track)
    if not (everything or subject.deep) and any(not each.avoidable for each in ledger.found):
        return
    in_play = [reaction for reaction in web.reactions if reaction not in subject.idle_on(ledger.track)]
    lenders = [reaction for reaction in _lenders(subject) if reaction in in_play]

    def influential(cards: Sequence[int]) -> set[ir.Rule]:
        held = Web(program, (each for each in in_play if each.clause.rule.card in (ir.NO_CARD, *cards)))
        found = held.recurring().influential()
        return {each.clause.rule for each in (*found, *(each for each in lenders if found and each in held.reactions))}

    candidates = sorted({rule.card for rule in influential(subject.pool)} - {ir.NO_CARD})
    for cards in combinations(candidates, size):
        rules = influential(cards)
        names = {rule.name for rule in rules}
        if not rules or not all(program.cards[card] in rules for card in cards):
            continue
        if (everything or not rules.isdisjoint(subject.new)) and not any(each.needs <= names for each in ledger.found):
            yield cards


# ---- Findings ----


def _findings(subject: Subject, ledgers: list[_Ledger]) -> Iterator[Finding]:
    new_names = {rule.name for rule in subject.new}
    shown: dict[frozenset[str], dict[str, Sighting]] = {}
    for ledger in ledgers:
        joined = [each for each in ledger.sightings.values() if not each.is_new and each.fires & new_names]
        for sighting in (*ledger.found, *joined):
            shown.setdefault(sighting.needs, {})[ledger.track.name] = sighting
    for by_track in shown.values():
        sighting = min(by_track.values(), key=lambda each: each.avoidable)
        tracks = [
            track.name
            for track in subject.tracks
            if (track.name in by_track and by_track[track.name].avoidable == sighting.avoidable)
            or _recurs(subject, sighting, replace(sighting.case, track=track.name))
        ]
        yield _finding(subject, sighting, tracks)


def _recurs(subject: Subject, sighting: Sighting, case: Case) -> bool:
    outcome = improvise(subject.program, case)
    loop = outcome and first_loop(outcome, subject.new)
    return bool(loop and ({rule.name for rule in loop.needs}, loop.avoidable) == (sighting.needs, sighting.avoidable))


def _finding(subject: Subject, sighting: Sighting, tracks: list[str]) -> Finding:
    program = subject.program
    new = [rule for rule in subject.new if rule.name in (sighting.needs if sighting.is_new else sighting.fires)]
    others = [card for card in program.cards if card.name in sighting.needs and card not in new]
    rules = [*new, *others]
    first, rest = (rules[0].name if rules else "The board"), [rule.name for rule in rules[1:]]
    company = f" with {listed(rest)}" if rest else " on its own"
    severity: Severity = "warning" if sighting.avoidable else "error"
    message = f"{first} loops for ever{company}"
    if not sighting.is_new:
        severity, message = (
            "note",
            f"{first} fires along in a loop that {listed(rest) or 'the board'} can make without it",
        )
    elif sighting.avoidable:
        message = f"{first} can loop{company}, until a choice or a die ends it"
    cards = tuple(rule.name for rule in rules if rule.card != ir.NO_CARD)
    detail = ", ".join(rule.name for rule in rules if rule.card == ir.NO_CARD)
    finding = Finding("loop", severity, cards, tuple(tracks), message, detail=detail)
    outcome = improvise(program, sighting.case)
    assert outcome and outcome.trace.cuts
    return replace(finding, witness=replayed(program, outcome, finding.id))


# ---- Properties ----


def _properties(subject: Subject, web: Web, ledgers: list[_Ledger]) -> Iterator[Property]:
    for rule in subject.new:
        name = f"{rule.name} adds no endless loop"
        if any(reaction.clause.rule is rule for reaction in web.reactions):
            yield from _verdicts(subject, name, rule, ledgers)
        elif subject.reactions_of(rule):
            yield Property(name, "proved", subject.scope(against="with any cards"))
    if unknown := [ledger for ledger in ledgers if subject.is_all_new(ledger.track)]:
        yield from _verdicts(subject, "Every chain ends", None, unknown)


def _verdicts(subject: Subject, name: str, rule: ir.Rule | None, ledgers: list[_Ledger]) -> Iterator[Property]:
    program, against = subject.program, f"loops of up to {MOST_CARDS} cards"

    def concerns(cards: LineUp) -> bool:
        return rule is None or rule.card in (ir.NO_CARD, *cards)

    def named(line_ups: list[tuple[_Ledger, LineUp]]) -> str:
        return "; ".join(
            f"{listed([program.card_name(card) for card in cards]) or 'no card'} on {ledger.track.name}"
            for ledger, cards in line_ups
        )

    refuted = [ledger for ledger in ledgers if any(rule is None or rule.name in each.needs for each in ledger.found)]
    if refuted:
        yield Property(name, "refuted", subject.scope(against=against, tracks=[ledger.track for ledger in refuted]))
    if not (rest := [ledger for ledger in ledgers if ledger not in refuted]):
        return
    open_ = [
        (ledger, cards) for ledger in rest for cards, bag in ledger.bags.items() if concerns(cards) and not bag.proved
    ]
    masked = [(ledger, cards) for ledger, cards in open_ if ledger.bags[cards].sightings]
    unsettled = [each for each in open_ if each not in masked]
    scope = subject.scope(against=against, tracks=[ledger.track for ledger in rest])
    if stopped := [ledger.track.name for ledger in rest if ledger.found]:
        yield Property(name, "undecided", f"{scope}: another new card loops on {listed(stopped)}; mend that first")
    elif unsettled:
        timed_out = any(ledger.bags[cards].out_of_effort for ledger, cards in unsettled)
        reason = "the solver reached its limit" if timed_out else "there is neither a proof nor an example"
        yield Property(name, "undecided", f"{scope}: {reason} for {named(unsettled)}")
    else:
        yield Property(name, "proved", scope + (f"; except {named(masked)}" if masked else ""))
    if masked:
        trials = sum(ledger.bags[cards].trials for ledger, cards in masked)
        yield Property(f"{name}, where printed cards loop anyway", "tested", f"{trials} turns of {named(masked)}")
