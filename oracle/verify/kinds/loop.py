"""A chain of powers and spaces that would go on for ever, if the game's loop rule did not cut it.

A long chain that makes progress is no loop. A loop counts even if points keep rising in it.

- `error`: nobody can end it. Up to 64 other ways for the dice and the choices to go were tried.
- `warning`: a player can decline it, or a die can break it.
- `note`: the printed cards loop like this anyway, and the new card only fires along with them or stands in for one.

A power that has a limit, or that uses up its memory, is proved to end in any line-up. Any other is put
with up to two more cards, among the most racers that the game seats. The solver then either proves that it fires
in no loop, or suggests one, which is played on the interpreter. Unless you ask for `--deep`, it stops short in two
ways: no card is added to those that loop already, and after an `error` no larger line-up is tried on that track.

Where the solver does not settle a line-up quickly, the compiled engine plays every turn of three racers instead, and
the verdict says so. A printed card that takes another's power before the race counts as that other card.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.verify.blame import first_loop
from oracle.verify.deep import go_deep
from oracle.verify.findings import Finding, Severity
from oracle.language.footprints import Web, holdings
from oracle.verify.frequency import loop_frequency
from oracle.verify.hunt import probe, prove
from oracle.verify.ledger import MOST_CARDS, Ledger, LineUp, loop_properties
from oracle.verify.ranking import recurring
from oracle.verify.sightings import Sighting
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.survey import survey_of
from oracle.verify.trials import carried_to, improvise, replayed
from oracle.verify.workers import Plan

# So many line-ups are worth a compiled module of their own.
_MANY = 60


def plan(subject: Subject) -> Plan:
    program = subject.program
    (kept,) = yield [_recurring]
    web = Web(program, (program.reactions[at] for at in kept))
    ledgers = [Ledger(track, program.tracks.index(track)) for track in subject.tracks]
    for size in range(MOST_CARDS + 1):
        batch = [(ledger, cards) for ledger in ledgers for cards in _line_ups(subject, web, ledger, size)]
        pool = tuple(sorted({card for _, cards in batch for card in cards})) if len(batch) >= _MANY else ()
        bags = yield [
            partial(probe, cards=cards, track=each.number, hopeful=each.is_hopeful(cards), pool=pool)
            for each, cards in batch
        ]
        for (ledger, cards), bag in zip(batch, bags, strict=True):
            ledger.enter(cards, bag)
        batch = [(ledger, cards) for ledger, cards in batch if _wants_proof(subject, ledgers, ledger, cards)]
        bags = yield [
            partial(prove, cards=cards, track=each.number, bag=each.bags[cards], known=each.found)
            for each, cards in batch
        ]
        for (ledger, cards), bag in zip(batch, bags, strict=True):
            ledger.enter(cards, bag)
    slow = (yield from go_deep(subject, ledgers)) if subject.deep else []
    findings = yield [partial(loop_frequency, finding=finding) for finding in _findings(subject, ledgers)]
    return [*findings, *loop_properties(subject, web, ledgers), *slow]


def _wants_proof(subject: Subject, ledgers: list[Ledger], ledger: Ledger, cards: LineUp) -> bool:
    """Not where one cannot succeed, nor, unless asked, where a card has to be rewritten anyway."""
    bag = ledger.bags[cards]
    if bag.proved or any(each.is_new or each.fires for each in bag.own):
        return False
    if subject.deep:
        return True
    is_small = len(cards) < MOST_CARDS
    if ledger.has_error:
        return False
    if not (bag.exhausted or bag.own):
        return is_small or not subject.is_all_new(ledger.track) or not any(each.has_error for each in ledgers)
    return (
        ledger.is_hopeful(cards) and not any(each.has_error for each in ledgers) and (is_small or not bag.out_of_effort)
    )


def _recurring(subject: Subject) -> list[int]:
    examined = [reaction for rule in subject.new for reaction in subject.reactions_of(rule)]
    try:
        web = recurring(survey_of(subject), examined, others=any(map(subject.is_all_new, subject.tracks)))
    except (OutOfEffort, RecursionError):
        web = subject.web.recurring()
    # A power that hands out powers can start a loop among them without firing in it.
    in_a_turn = subject.web.in_a_turn()
    lenders = [each for each in _lenders(subject) if each.clause.rule in subject.new or each in in_a_turn]
    return sorted({subject.program.reaction_order[each] for each in (*web.reactions, *lenders)})


def _lenders(subject: Subject) -> list[ir.Reaction]:
    web = subject.web
    return [each for each in web.reactions if holdings(subject.program) & web.footprint(each).writes]


def _line_ups(subject: Subject, web: Web, ledger: Ledger, size: int) -> Iterator[LineUp]:
    """Those in which each card could matter, and that hold something new and no loop that is known."""
    program, everything = subject.program, subject.is_all_new(ledger.track)
    if not (everything or subject.deep) and ledger.has_error:
        return
    in_play = [reaction for reaction in web.reactions if reaction not in subject.idle_on(ledger.track)]
    lenders = [reaction for reaction in _lenders(subject) if reaction in in_play]

    def influential(cards: Sequence[int]) -> set[ir.Rule]:
        held = Web(program, (each for each in in_play if each.clause.rule.card in (ir.NO_CARD, *cards)))
        found = held.recurring().influential()
        return {each.clause.rule for each in (*found, *(each for each in lenders if found and each in held.reactions))}

    known = [each.needs for each in ledger.found if not (each.avoidable and subject.deep)]
    candidates = sorted({rule.card for rule in influential(subject.pool)} - {ir.NO_CARD})
    for cards in combinations(candidates, size):
        rules = influential(cards)
        names = {rule.name for rule in rules}
        if not rules or not all(program.cards[card] in rules for card in cards):
            continue
        if (everything or not rules.isdisjoint(subject.new)) and not any(needs <= names for needs in known):
            yield cards


def _findings(subject: Subject, ledgers: list[Ledger]) -> Iterator[Finding]:
    shown: dict[frozenset[str], dict[str, Sighting]] = {}
    for ledger in ledgers:
        joined = [each for each in ledger.sightings.values() if not each.is_new and each.fires]
        for sighting in (*ledger.found, *joined):
            shown.setdefault(sighting.needs, {})[ledger.track.name] = sighting
    for by_track in shown.values():
        sighting = min(by_track.values(), key=lambda each: each.avoidable)
        tracks = [
            track.name
            for track in subject.tracks
            if (track.name in by_track and by_track[track.name].avoidable == sighting.avoidable)
            or any(_recurs(subject, sighting, each) for each in carried_to(subject.program, sighting.case, track))
        ]
        yield _finding(subject, sighting, tracks)


def holds_under(program: Program, finding: Finding) -> bool:
    return finding.witness is not None and first_loop(improvise(program, finding.witness), ()) is not None


def _recurs(subject: Subject, sighting: Sighting, outcome: Outcome) -> bool:
    loop = first_loop(outcome, subject.new)
    return bool(
        loop and (frozenset(each.name for each in loop.needs), loop.avoidable) == (sighting.needs, sighting.avoidable)
    )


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
    elif subject.new_tracks and not new and not set(tracks) <= {each.name for each in subject.new_tracks}:
        severity, message = "note", f"{first} can loop{company}, as on the printed tracks"
    elif sighting.avoidable:
        message = f"{first} can loop{company}, until a choice or a die ends it"
    cards = tuple(rule.name for rule in rules if rule.card != ir.NO_CARD)
    detail = ", ".join(rule.name for rule in rules if rule.card == ir.NO_CARD)
    finding = Finding("loop", severity, cards, tuple(tracks), message, detail=detail)
    outcome = improvise(program, sighting.case)
    assert outcome and outcome.trace.cuts
    return replace(finding, witness=replayed(program, outcome, finding.id))
