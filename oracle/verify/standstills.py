"""Searches for races that cannot end. The compiled engine finds suspects, and the interpreter convicts them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, permutations

from oracle.engine.cases import Case
from oracle.engine.compiled.protocol import Source
from oracle.engine.compiled.sweep import Positions, unended
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.simulation.job import Job
from oracle.engine.simulation.plan import Plan
from oracle.engine.simulation.replay import race_as_case
from oracle.language import ir
from oracle.language.program import Program, Track
from oracle.verify.branches import MOST_TURNS_TRIED, is_trapped
from oracle.verify.sampling import laid_out
from oracle.verify.shrinking import shrink
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise

_TRIES = 12
_MOST_SUSPECTS = 5
_STUBBORN_POSITIONS = 3


@dataclass(frozen=True)
class Stall:
    case: Case
    cards: frozenset[int]
    # The race goes on only as long as the players keep taking their options.
    by_choice: bool


@dataclass
class Scan:
    stalls: list[Stall] = field(default_factory=list)
    # From every position, some dice and choices were seen to end the race.
    exhausted: bool = True
    races: int = 0


def cannot_end(outcome: Outcome | None, stubborn: bool = False, most: int = MOST_TURNS_TRIED) -> bool:
    race = outcome.names.race if outcome else None
    return race is not None and not race.over and is_trapped(race, lambda after: after.over, stubborn, most) is True


def _convict(race: Race, stubborn: bool) -> Stall | None:
    """The race has gone on so long that it is as stuck as it will get, so what only led here can be taken away."""
    program, outcome = race.program, improvise(race.program, laid_out(race))
    if not (outcome and cannot_end(outcome, stubborn)):
        return None
    case = shrink(program, outcome, partial(cannot_end, stubborn=stubborn)).case
    cards = frozenset(program.card_named(racer.card) for racer in case.racers) - {ir.NO_CARD}
    return Stall(case, cards, stubborn and not cannot_end(improvise(program, case)))


def scan(subject: Subject, *, line_ups: list[tuple[int, ...]]) -> list[Scan]:
    return [_scan(subject.program, subject.tracks, cards) for cards in line_ups]


def _scan(program: Program, tracks: tuple[Track, ...], cards: tuple[int, ...]) -> Scan:
    result = Scan()
    for stubborn in (False, True):
        suspects = (race for track in tracks for race in _suspects(program, track, cards, stubborn))
        for race in islice(suspects, _MOST_SUSPECTS):
            result.exhausted &= stubborn
            if race and (stall := _convict(race, stubborn)):
                result.stalls.append(stall)
                return result
    return result


def _suspects(program: Program, track: Track, cards: tuple[int, ...], stubborn: bool) -> Iterator[Race | None]:
    spaces = program.variable_named("space").range.high
    for seating in dict.fromkeys(permutations(cards)):
        positions = Positions(program, track, seating)
        if stubborn:
            found = unended(positions, positions.upright[:_STUBBORN_POSITIONS], Source.ALWAYS)
        else:
            # With the last racer home, its digit of a position's number does not matter.
            home = positions.upright[: len(positions.upright) // spaces]
            yield from (race for _, race in unended(positions, positions.upright, Source.RANDOM, tries=_TRIES))
            found = unended(positions, home, Source.RANDOM, finished=len(cards) - 1, tries=_TRIES)
        yield from (race for _, race in found)


def simulate(subject: Subject, *, pool: tuple[int, ...], racers: int, races: int) -> Scan:
    """Races from Start, each with one of the new cards."""
    featured = tuple(card.card for card in subject.cards if subject.new and card.card in pool)
    padded = pool + (ir.NO_CARD,) * max(racers - len(pool), 0)
    plan = Plan.of(subject.program, races, racers=racers, cards=padded, featured=featured, tracks=subject.tracks)
    plan, result, first = replace(plan, policy="random"), Scan(exhausted=False), 0
    job = Job.of(plan)
    for _ in range(_MOST_SUSPECTS):
        tally = job.play(range(first, races)).tally
        result.races = result.races or tally.finished.races
        if (endless := tally.endless.first) is None:
            break
        first, outcome = endless + 1, improvise(subject.program, race_as_case(plan, endless))
        if outcome and (stall := _convict(outcome.names.race, stubborn=False)):
            result.stalls.append(stall)
    return result
