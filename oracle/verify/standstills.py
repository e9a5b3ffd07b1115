"""Searches for races that cannot end. The compiled engine finds suspects, and the interpreter convicts them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, permutations, product

from oracle.compiled.protocol import Source
from oracle.compiled.sweep import Positions, searching_module, unended
from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import Program, Track
from oracle.search.job import Job
from oracle.search.plan import Plan
from oracle.verify.branches import MOST_TURNS_TRIED, is_trapped
from oracle.language.footprints import lasting_memory
from oracle.verify.sampling import Sampler, laid_out
from oracle.verify.shrinking import shrink
from oracle.verify.stand_ins import with_originals
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise

_TRIES = 12
_MOST_SUSPECTS = 5
# A race that does not end is slow to play, so batches grow only while the races do end.
_FIRST_BATCH = 10
_BATCH = 500
DRAGGING_TURNS = 500
_MOST_LOOKS = 60
_STUBBORN_POSITIONS = 3


@dataclass(frozen=True)
class Stall:
    case: Case
    cards: frozenset[int]
    # The race goes on only as long as the players keep taking their options.
    by_choice: bool
    # Otherwise it has too many positions to try them all, and was only seen not to end.
    is_proved: bool = True


@dataclass
class Scan:
    stalls: list[Stall] = field(default_factory=list)
    # From every position, some dice and choices were seen to end the race.
    exhausted: bool = True
    races: int = 0

    @property
    def is_stuck(self) -> bool:
        return any(not each.by_choice for each in self.stalls)


def cannot_end(outcome: Outcome | None, stubborn: bool = False, most: int = MOST_TURNS_TRIED) -> bool:
    race = outcome.names.race if outcome else None
    return race is not None and not race.over and is_trapped(race, lambda after: after.over, stubborn, most) is True


def is_news(subject: Subject, *, stall: Stall) -> bool:
    """Unless the printed game has it too."""
    program, case = subject.program, stall.case
    if not (subject.new or subject.new_tracks):
        return True
    if not stall.is_proved:
        return bool(subject.house_rules or subject.new_tracks) or any(
            program.cards[x] in subject.new for x in stall.cards
        )
    if len(new := [card for card in stall.cards if program.cards[card] in subject.new]) > 1:
        return True
    if new:
        outcome = improvise(program, case)
        originals = with_originals(outcome, subject.new) if outcome else ()
        return not any(cannot_end(improvise(program, each), stall.by_choice) for each in originals)
    printed = (track.name for track in program.tracks if track not in subject.new_tracks)
    for outcome in filter(None, (improvise(program, replace(case, track=name)) for name in printed)):
        race = outcome.names.race
        if not race.over and is_trapped(race, lambda after: after.over, stall.by_choice, silent=subject.house_rules):
            return False
    return True


def _stuck(race: Race, shows: Callable[[Outcome], bool]) -> Stall | None:
    """The race has gone on so long that it is as stuck as it will get, so what only led here can be taken away."""
    program, outcome = race.program, improvise(race.program, laid_out(race))
    if not (outcome and shows(outcome)):
        return None
    case = shrink(program, outcome, shows).case
    cards = frozenset(program.card_named(racer.card) for racer in case.racers) - {ir.NO_CARD}
    return Stall(case, cards, by_choice=False)


def _convict(race: Race, stubborn: bool) -> Stall | None:
    stall = _stuck(race, partial(cannot_end, stubborn=stubborn))
    return stall and replace(stall, by_choice=stubborn and not cannot_end(improvise(race.program, stall.case)))


def _drags(outcome: Outcome) -> bool:
    """Whether the race goes on and on, whether players decline every option or toss a coin."""
    program, case = outcome.names.race.program, replace(outcome.case, turns=DRAGGING_TURNS)
    later = (improvise(program, case, eagerness=eagerness) for eagerness in (0, 0.5))
    return all(each is not None and not each.names.race.over for each in later)


def _dragging(race: Race) -> Stall | None:
    stall = _stuck(race, _drags)
    return stall and replace(stall, is_proved=False)


def scan(subject: Subject, *, line_ups: list[tuple[int, ...]], willing: list[list[int]]) -> list[Scan]:
    """The `willing` groups of cards are known to stall by choice."""
    return [
        _scan(subject.program, subject.tracks, cards, by_choice=not any({*each} <= {*cards} for each in willing))
        for cards in line_ups
    ]


def _scan(program: Program, tracks: tuple[Track, ...], cards: tuple[int, ...], by_choice: bool) -> Scan:
    result = Scan()
    for stubborn in (False, True) if by_choice else (False,):
        suspects = (race for track in tracks for race in _suspects(program, track, cards, stubborn))
        for race in islice(suspects, _MOST_SUSPECTS):
            result.exhausted &= stubborn
            if race and (stall := _convict(race, stubborn)):
                result.stalls.append(stall)
                return result
    return result


def _seatings(program: Program, track: Track, cards: tuple[int, ...]) -> Iterator[Positions]:
    """A card among blanks is tried with every memory that it had in a race, and otherwise as a race begins."""
    sampler, is_alone = Sampler(program, track, cards), len(set(cards) - {ir.NO_CARD}) == 1
    has_memory = any(lasting_memory(program, card) for card in cards)
    memories = [sampler.opening()] if has_memory and not is_alone else sampler.memories
    orders = {tuple(cards[racer] for racer in order): order for order in permutations(range(len(cards)))}
    for kept, (seating, order) in product(memories, orders.items()):
        yield Positions(program, track, seating, tuple(kept[racer] for racer in order))


def _suspects(program: Program, track: Track, cards: tuple[int, ...], stubborn: bool) -> Iterator[Race | None]:
    spaces = program.variable_named("space").range.high
    for positions in _seatings(program, track, cards):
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
    module = searching_module(subject.program)
    job, memory, looks = Job.of(plan, module), module.memory, 0
    while first < races and looks < _MOST_LOOKS and len(result.stalls) < _MOST_SUSPECTS:
        batch = range(first, min(first + min(max(first, _FIRST_BATCH), _BATCH), races))
        tally = job.play(batch).tally
        endless = (tally.endless + tally.too_long).first
        first = batch.stop if endless is None else endless + 1
        if endless is not None:
            looks, image = looks + 1, job.run(range(endless, first)).memory
            cards = tuple(memory.values(memory.cards, image)[:racers])
            if not any(stall.cards <= {*cards} for stall in result.stalls):
                race = Race.new(subject.program, plan.tracks[endless % len(plan.tracks)], cards)
                memory.update(race, image)
                is_endless = endless == tally.endless.first
                stall = (_convict(race, stubborn=False) if is_endless else None) or _dragging(race)
                result.stalls += filter(None, [stall])
                if stall and not stall.is_proved and is_news(subject, stall=stall):
                    break
    result.races = first
    return result
