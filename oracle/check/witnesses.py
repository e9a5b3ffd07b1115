"""From a sighting on the compiled engine to a finding: play it again, shrink it, and find a race that gets there."""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from operator import attrgetter

from oracle.check.evidence import Evidence
from oracle.check.findings import Finding, Frequency
from oracle.check.kind import Suspicion
from oracle.compiled.protocol import Source, Trouble
from oracle.compiled.turns import Picks
from oracle.engine.cases import Case
from oracle.engine.improvising import improvise, replayed, tracks_showing
from oracle.engine.interpreter import Interpreter
from oracle.engine.layout import case_of
from oracle.engine.outcome import Outcome
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.program import Program
from oracle.search.monitored import Burst, Focus, Sighting
from oracle.search.shrink import shrink
from oracle.search.sightings import from_start, played_again

_REAL_TABLE = 5
# Where races take much more than usual, fewer are counted.
_RACES, _WORK_OF_A_RACE = 1000, 400
_CANDIDATES = 6
_LONG_RACE = 100


def completed(
    evidence: Evidence, sighting: Sighting, suspicion: Suspicion, outcome: Outcome, finding: Finding
) -> tuple[Finding, Outcome]:
    """With its witness, its tracks, and a race that reaches it if one is found."""
    subject, program, race, is_brief = evidence.subject, evidence.program, None, _is_brief(evidence, finding)
    if not outcome.case.start and (reached := _reached(evidence, sighting, suspicion, outcome, finding, is_brief)):
        outcome, race = reached
    tracks = tracks_showing(program, subject.tracks, outcome.case, suspicion.shows)
    witness = _a_round_of(program, outcome.case) if suspicion.lasts else outcome.case
    finding = replace(
        finding,
        tracks=tracks,
        witness=as_a_witness(subject.program, program, witness, finding.id),
        race=race and as_a_witness(subject.program, program, race, f"{finding.id}-race"),
    )
    return finding, outcome


def _is_brief(evidence: Evidence, finding: Finding) -> bool:
    """The printed cards have dozens of notes."""
    return finding.severity == "note" and not evidence.subject.new


def _a_round_of(program: Program, position: Case) -> Case:
    """The players accept every option, unless it is by declining that they keep the race going."""

    def goes_on(eagerness: int) -> bool:
        played = improvise(program, replace(position, turns=_LONG_RACE), eagerness=eagerness)
        return bool(played and not played.names.race.over)

    round = replace(position, turns=len(position.racers))
    declined = not goes_on(1) and goes_on(0) and improvise(program, round, eagerness=0)
    return declined.case if declined else round


def as_a_witness(plain: Program, monitored: Program, case: Case, name: str) -> Case:
    """In a game that has no loop rule, an endless chain has no outcome to expect."""
    if plain.policies.skip_repeats or improvise(plain, case):
        return replayed(plain, case, name)
    return replace(replayed(monitored, case, name), expect={})


def _reached(
    evidence: Evidence, sighting: Sighting, suspicion: Suspicion, small: Outcome, finding: Finding, is_brief: bool
) -> tuple[Outcome, Case | None] | None:
    """The same finding in a race of its cards among blanks: the plainest, at the smallest table that has one."""
    program, cards = evidence.program, _seated(evidence, small)
    focus = Focus(sorted(_involved(small)), needs_all=True, examples=4 * _CANDIDATES)
    tracks = [small.names.race.track, *(each for each in evidence.subject.tracks if each is not small.names.race.track)]
    least, trials = len(small.case.racers), 60 if is_brief else 250
    tables: list[tuple[int, int, tuple[()] | None]] = [
        (least, 1, ()),
        (least, 1, None),
        (min(least + 1, program.seats[-1]), len(tracks), None),
    ]
    # Players who toss a coin never keep a race going by choice.
    is_by_choice = sighting.monitor is Trouble.ENDLESS and finding.severity != "error"
    policies = (Source.ALWAYS, Source.NEVER) if is_by_choice else (Source.RANDOM,)
    for (size, track_count, openings), policy in product(tables[: 1 if is_brief else None], policies):
        burst = Burst([cards], range(size, size + 1), tracks[:track_count], trials, policy=policy, openings=openings)
        found = [each for each in evidence.play([burst], focus)[0].sightings if each.monitor is sighting.monitor]
        for each in sorted(found, key=lambda each: (each.firings, len(each.picks), each.turns))[:_CANDIDATES]:
            if reached := _in_its_race(evidence, each, suspicion, finding, is_brief):
                return reached
    return None


def _in_its_race(
    evidence: Evidence, sighting: Sighting, suspicion: Suspicion, finding: Finding, is_brief: bool
) -> tuple[Outcome, Case | None] | None:
    program, turns = evidence.program, sighting.turns
    outcome = next(played_again(sighting, suspicion.lasts), None)
    if outcome and suspicion.lasts and suspicion.shows(outcome):
        outcome, turns = _first_of_its_race(sighting, suspicion) or (outcome, turns)
    if not (outcome and not outcome.case.start and suspicion.shows(outcome)):
        return None
    outcome = shrink(program, outcome, suspicion.shows, keeps_the_board=True, tries=suspicion.tries)
    same = suspicion.finding(outcome)
    if same is None or (same.id, same.severity) != (finding.id, finding.severity):
        return None
    return outcome, None if is_brief and not suspicion.lasts else from_start(sighting, turns)


def _first_of_its_race(sighting: Sighting, suspicion: Suspicion) -> tuple[Outcome, int] | None:
    """A race is found to be stuck long after it has come to be."""
    race = sighting.opening
    interpreter = Interpreter(race, Picks(sighting.race_picks), Trace(with_steps=False))
    interpreter.start()
    for turns in range(sighting.turns):
        if (outcome := improvise(race.program, replace(case_of(race), turns=0))) and suspicion.shows(outcome):
            return outcome, turns
        interpreter.turn()
    return None


def _seated(evidence: Evidence, outcome: Outcome) -> tuple[int, ...]:
    return tuple(card for card in outcome.names.race.cards if card in evidence.subject.powers)


def _involved(outcome: Outcome) -> set[int]:
    """Those that fire, where the witness is a turn."""
    fired = {each.reaction.clause.rule.card for each in outcome.trace.firings if not each.reaction.clause.watching}
    return fired.intersection(outcome.names.race.cards) - {ir.NO_CARD}


def frequency(evidence: Evidence, sighting: Sighting, small: Outcome, finding: Finding) -> Frequency:
    """At a real table: its cards are there, and printed ones fill the other seats."""
    subject, program, cards = evidence.subject, evidence.program, _seated(evidence, small)
    tracks, races = finding.tracks, _RACES // (4 if _is_brief(evidence, finding) else 1)
    others = [card for card in subject.pool if program.cards[card] not in subject.new]
    focus = Focus(sorted(_involved(small) or cards), needs_all=True, reseats=sighting.is_of_seating, examples=0)

    def at_a_table_of(size: int) -> Frequency:
        burst = Burst([cards], range(size, size + 1), list(map(program.track_named, tracks)), races // 2, others)
        harvests = evidence.play([burst, replace(burst, seed=1)], focus, _WORK_OF_A_RACE)
        hits = sum(each.in_races[sighting.monitor] for each in harvests)
        return Frequency(hits, sum(each.races for each in harvests), size)

    least = len(small.case.racers)
    usual = at_a_table_of(max(min(_REAL_TABLE, program.seats[-1]), least))
    # Some things happen only at a small table.
    return usual if usual.hits or usual.racers == least else max(usual, at_a_table_of(least), key=attrgetter("hits"))
