"""Loops, dead clauses and stalls in a game whose positions are too rich to be gone through one by one."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from oracle.engine.layout import table_case
from oracle.language import ir
from oracle.language.locations import short_path
from oracle.language.text import listed
from oracle.search.job import Job
from oracle.search.plan import Plan as Races
from oracle.search.replay import race_as_case
from oracle.verify.findings import Finding, Property
from oracle.verify.races.proofs import Proof, examined_clauses, powers, powers_in, scope, verdict
from oracle.verify.standstills import cannot_end
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise, with_witness
from oracle.verify.workers import Plan, Results

_RACES = 2000
_ENDS = "The race can always end"
_ANY_POSITION = "any position that keeps the game's promises"


def plan(subject: Subject, proofs: list[Proof], ending: Collection[str]) -> Plan:
    """`ending` names the tracks on which every race is proved to end."""
    report: Results = [*_loops(subject, proofs), *_dead_clauses(subject, proofs)]
    if len(powers(subject)) > 1:
        reason = "in a game like this one, two seatings are not compared; try them with `oracle ask`"
        report.append(Property("Seating never decides between two powers", "undecided", reason))
    open_tracks = [track.name for track in subject.tracks if track.name not in ending]
    batches = yield [partial(_simulated, track=name) for name in open_tracks]
    return [*report, *(each for batch in batches for each in batch)]


def _loops(subject: Subject, proofs: list[Proof]) -> Iterator[Finding | Property]:
    shown: dict[tuple[str, ...], dict[str, Proof]] = {}
    for proof in proofs:
        if proof.loop.witness:
            shown.setdefault(powers_in(subject, proof.loop.witness), {}).setdefault(proof.track, proof)
    for cards, by_track in shown.items():
        # A card that only stands by while the board loops is not to blame.
        tracks = [track for track in by_track if not cards or track not in shown.get((), ())]
        if tracks and (witness := by_track[tracks[0]].loop.witness):
            message = f"{listed(list(cards)) or 'The board'} can loop for ever"
            yield with_witness(subject.program, Finding("loop", "error", cards, (*tracks,), message), witness)
    by_verdict: dict[str, list[str]] = {}
    for track in subject.tracks:
        found = verdict([proof.loop for proof in proofs if proof.track == track.name])
        by_verdict.setdefault(found, []).append(track.name)
    for tracks in by_verdict.values():
        found = verdict([proof.loop for proof in proofs if proof.track in tracks])
        yield Property("Every chain ends", found, scope(subject, tracks, _ANY_POSITION))


def _dead_clauses(subject: Subject, proofs: list[Proof]) -> Iterator[Finding | Property]:
    tracks = [track.name for track in subject.tracks]
    for at, clause in enumerate(examined_clauses(subject)):
        found = verdict([proof.clauses[at] for proof in proofs if at in proof.clauses])
        name, within = f"{clause.rule.name}'s `{clause.heading}` can fire", scope(subject, tracks, _ANY_POSITION)
        if found == "proved":
            message, place = f"{clause.rule.name}'s `{clause.heading}` never fires", clause.place
            where = f"{short_path(place.path)}:{place.line}"
            yield Finding(
                "dead-rule", "warning", (clause.rule.name,), (*tracks,), message, place=where, detail=clause.heading
            )
            yield Property(name, "refuted", within)
        else:
            yield Property(name, "proved" if found == "refuted" else "undecided", within)


def _simulated(subject: Subject, *, track: str) -> Results:
    program, where = subject.program, subject.program.track_named(track)
    racers = len(program.seats[:3]) + program.seats[0] - 1
    featured = tuple(card.card for card in subject.cards if subject.new)
    pool = subject.pool + (ir.NO_CARD,) * max(racers - len(subject.pool), 0)
    races = replace(
        Races.of(program, _RACES, racers=racers, cards=pool, featured=featured, tracks=(where,)), policy="random"
    )
    within = subject.scope(f"{_RACES:,} simulated races of {racers} racers", tracks=[where])
    if (endless := Job.of(races).play(range(_RACES)).tally.endless.first) is None:
        return [Property(_ENDS, "tested", within)]
    outcome = improvise(program, race_as_case(races, endless))
    stuck = outcome and improvise(program, table_case(outcome.names.race))
    if not (stuck and cannot_end(stuck)):
        return [
            Property(_ENDS, "undecided", f"{within}: race {endless + 1} did not end, but was not shown to be stuck")
        ]
    cards = powers_in(subject, stuck.case)
    message = f"{listed(list(cards)) or 'The board'} can leave a race that no dice and no choices will end"
    finding = with_witness(program, Finding("stall", "error", cards, (track,), message), stuck.case)
    return [finding, Property(_ENDS, "refuted", within)]
