"""A promise that a game's own rule makes about every race, and that a turn breaks.

The proof is by induction: the promise holds once a race has started, and any turn from any position that keeps the
`always` lines keeps it too. Every check of a new card proves the game's promises again.
"""

from __future__ import annotations

import random
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import Any

from oracle.engine.cases import Case, Entrant
from oracle.engine.evaluation import value_in
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.locations import short_path
from oracle.language.text import listed
from oracle.verify.findings import Finding, Kind, Property
from oracle.verify.races import table
from oracle.verify.races.induction import Result, breaks_law
from oracle.verify.races.proofs import Proof, line_ups, powers, powers_in, prove, scope, verdict, watches
from oracle.verify.races.search import find_race
from oracle.verify.sampling import Sampler
from oracle.verify.shrinking import shrink
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise, replayed, with_witness
from oracle.verify.workers import Job, Plan, Results

_BATCH = 4
_RACES = 100
_ROUNDS = 7
_WIDTHS = (20, 200, 1000)

ByTrack = list[tuple[str, Result]]


def plan(subject: Subject) -> Plan:
    if not (subject.program.race_promises or subject.program.has_a_table):
        return []
    proofs = yield from _proofs(subject)
    report: Results = []
    ending: set[str] = set()
    for number, watch in enumerate(watches(subject)):
        if not (results := [(proof.track, proof.watches[number]) for proof in proofs if number in proof.watches]):
            continue
        if isinstance(watch.about, ir.Edge):
            report += _edge(subject, watch.about, results)
            continue
        if watch.about.always and verdict([result for _, result in results]) == "undecided":
            (broken,) = yield [partial(_broken_in_a_race, number=number)]
            results = broken or results
        report += _promise(subject, watch.about, results)
        if all(result.proved for _, result in results):
            ending |= {track for track, _ in results if watch.about.lowers}
            for at in range(len(watch.about.measures)):
                report += yield from _measured(subject, number, at, results)
    if subject.program.has_a_table:
        report += yield from table.plan(subject, proofs, ending)
    return report


def _proofs(subject: Subject) -> Generator[list[Job], list[Any], list[Proof]]:
    """Where only promises are at stake, it stops once none of them can be proved any more."""
    jobs: list[Job] = [
        partial(prove, track=at, cards=cards)
        for at, track in enumerate(subject.tracks)
        for cards in line_ups(subject, track)
    ]
    proofs: list[Proof] = []
    size = len(jobs) if subject.program.has_a_table else _BATCH
    for at in range(0, len(jobs), size):
        proofs += yield jobs[at : at + size]
        failed = {number for proof in proofs for number, result in proof.watches.items() if not result.proved}
        if len(failed) == len(watches(subject)):
            break
    return proofs


def _broken_in_a_race(subject: Subject, *, number: int) -> ByTrack:
    """Where induction gets nowhere, the start of a race by chance may still break an `always` line."""
    program, promise, chance = subject.program, watches(subject)[number].about, random.Random(0)
    assert isinstance(promise, ir.Promise)
    shows, size = partial(breaks_law, promise), program.seats[-1]
    tracks = [track for track in subject.tracks if track.name in (promise.tracks or [track.name])]
    for seed, track in enumerate(islice(cycle(tracks), 0 if program.has_a_table else _RACES)):
        cards = (*chance.sample(subject.pool, len(subject.pool)), *[ir.NO_CARD] * size)[:size]
        case = replace(Sampler(program, track, cards, seed).from_start(), turns=chance.randint(1, _ROUNDS * size))
        if (outcome := improvise(program, case, seed, eagerness=0.8)) and shows(outcome):
            return [(track.name, Result(witness=shrink(program, outcome, shows).case))]
    return []


def _property(subject: Subject, name: str, results: ByTrack) -> Property:
    found = verdict([result for _, result in results])
    doubt = ": neither a proof nor an example" * (found == "undecided")
    return Property(name, found, scope(subject, [track for track, _ in results]) + doubt)


def _witnesses(results: ByTrack) -> dict[str, Case]:
    return {track: result.witness for track, result in results if result.witness}


def _edge(subject: Subject, edge: ir.Edge, results: ByTrack) -> Iterator[Finding | Property]:
    if not (shown := _witnesses(results)):
        yield _property(subject, f"It is never so that the rule “{edge.rule.name}” {edge.text}", results)
        return
    kind: Kind = "warp" if edge.kind == "warp" else "zero-move"
    witness, message = next(iter(shown.values())), f"The rule “{edge.rule.name}” {edge.text}"
    finding = Finding(kind, "note" if edge.settled else "error", powers_in(subject, witness), (*shown,), message)
    yield with_witness(subject.program, replace(finding, detail=edge.text), witness)


def _promise(subject: Subject, promise: ir.Promise, results: ByTrack) -> Iterator[Finding | Property]:
    text = promise.text.removesuffix(".")
    is_a_card = promise.rule.card != ir.NO_CARD
    yield _property(subject, f"{promise.rule.name} keeps its promise “{text}”" if is_a_card else text, results)
    if shown := _witnesses(results):
        witness = next(iter(shown.values()))
        cards, place = powers_in(subject, witness), f"{short_path(promise.place.path)}:{promise.place.line}"
        message = f"{listed(list(cards)) or 'A turn'} can break the promise “{text}”"
        finding = Finding("promise", "error", cards, (*shown,), message, place=place, detail=promise.text)
        yield with_witness(subject.program, finding, witness)


def _measure(subject: Subject, number: int, at: int) -> ir.Measure:
    promise = watches(subject)[number].about
    assert isinstance(promise, ir.Promise)
    return promise.measures[at]


def _measured(subject: Subject, number: int, at: int, results: ByTrack) -> Plan:
    name, track = _measure(subject, number, at).name, results[0][0]
    low, high = min(each.ranges[at][0] for _, each in results), max(each.ranges[at][1] for _, each in results)
    ends = {"as low as": low, "as high as": high}
    cases = yield [partial(_reach, number=number, at=at, track=track, end=end) for end in ends.values()]
    reached = [str(end) for end, case in zip(ends.values(), cases, strict=True) if case]
    within = scope(subject, [track for track, _ in results])
    within += f"; a race was found for {listed(reached)}" if reached else "; no race was found for either end"
    report: Results = [Property(f"When a race ends, {name} is from {low} to {high}", "proved", within)]
    for (how, end), case in zip(ends.items(), cases, strict=True):
        if case and subject.is_all_new(subject.program.track_named(track)):
            finding = Finding("promise", "note", (), (track,), f"A race can end with {name} {how} {end}")
            finding = replace(finding, detail=f"{name} {how}")
            report.append(replace(finding, witness=replayed(subject.program, case, finding.id)))
    return report


def _reach(subject: Subject, *, number: int, at: int, track: str, end: int) -> Case | None:
    """The promise's own bounds say when a race can no longer get there."""
    program, measure = subject.program, _measure(subject, number, at)
    plain = [card for card in subject.pool if card not in powers(subject)] + [ir.NO_CARD] * program.seats[0]
    names = Race.new(program, program.track_named(track), tuple(plain[: program.seats[0]])).names()
    start = Case("race", tuple(Entrant(name, 0) for name in names), track, start=True)

    def is_wanted(race: Race) -> bool:
        return race.over and value_in(race, measure.value) == end

    def promise(race: Race) -> tuple[int, int] | None:
        return (0, 0) if value_in(race, measure.least) <= end <= value_in(race, measure.most) else None

    races = (find_race(program, start, is_wanted, promise, width) for width in _WIDTHS)
    return next((outcome.case for outcome in races if outcome), None)
