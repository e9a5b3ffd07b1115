"""Positions to try for one line-up: near one that the solver suggests, at random, or from races."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import count, islice

from oracle.compiled.sweep import Positions, new_values
from oracle.engine.cases import Case, Entrant, Json
from oracle.engine.improvising import MOST_FIRINGS
from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import Interpreter, LimitReached
from oracle.engine.layout import entrants
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.footprints import lasting_memory, of_routine
from oracle.language.program import Program, Track

MOST_TURNS = 150
# Memories are gathered from so many races, or until so many turns have brought no new one.
_RACES = 80
_PATIENCE = 800
_SLOWER = 8
_MOST_MEMORIES = 40
_SHARE_DOWN = 0.1
_FACES = range(1, 7)

Memories = tuple[dict[str, Json], ...]


class Sampler:
    """A card's memory is only ever given a value that it had in a race."""

    def __init__(
        self, program: Program, track: Track, cards: Sequence[int], seed: int = 0, quick: bool = False
    ) -> None:
        """A quick one leaves memories fresh where it may."""
        self._quick = quick
        self.program, self.track, self.cards = program, track, tuple(cards)
        self.chance = random.Random(seed)
        self.names = Race.new(program, track, self.cards).names()
        self._down = _SHARE_DOWN * bool(program.variable_if_any("tripped"))
        self._finish = program.variable_named("space").range.high

    @cached_property
    def memories(self) -> list[Memories]:
        """Each racer's memory at one moment of a race. The plainest come first."""
        if not any(lasting_memory(self.program, card) for card in self.cards) or (self._quick and self.can_be_fresh()):
            return [tuple({} for _ in self.cards)]
        return _reached(self.program, self.track, self.cards)

    def opening(self) -> Memories:
        """As one race begins, with every option declined."""
        races = _race(self.program, self.track, self.cards, 0, 0)
        return next(map(_memories, races), tuple({} for _ in self.cards))

    def can_be_fresh(self) -> bool:
        """Whether a race can begin with every memory at its first value."""
        races = (_race(self.program, self.track, self.cards, 0, eagerness) for eagerness in (0, 1))
        return any(not any(_memories(race)) for turns in races for race in islice(turns, 1))

    def case(
        self, spaces: Sequence[int | None], order: Sequence[int], memories: Memories, tripped: Sequence[bool] = ()
    ) -> Case:
        """The racers sit in the given order."""
        racers = (
            Entrant(self.names[racer], spaces[racer], bool(tripped) and tripped[racer], memory=memories[racer])
            for racer in order
        )
        return Case("trial", tuple(racers), self.track.name)

    def leading_to(self, spaces: Sequence[int], tripped: Sequence[bool]) -> Iterator[Case]:
        """Turns in which one racer's roll may bring about this position, or that begin in it."""
        racers = range(len(self.cards))
        for face in _FACES:
            for active in (racer for racer in racers if 0 <= spaces[racer] < self._finish):
                order = [*racers[active:], *racers[:active]]
                down = [is_down and racer != active for racer, is_down in enumerate(tripped)]
                for start in (spaces[active] - face, spaces[active]):
                    before = [start if racer == active else None if at < 0 else at for racer, at in enumerate(spaces)]
                    memories = self.memories[0] if face == _FACES[0] else self.chance.choice(self.memories)
                    if start >= 0:
                        yield replace(self.case(before, order, memories, down), dice=(face,))

    def scattered(self, around: Sequence[int] = (), favourite: int | None = None) -> Iterator[Case]:
        """An endless supply. Powers need company, so most racers stand close. The favourite plays half the turns."""
        chance = self.chance
        for _ in count():
            spaces = self._spaces(around)
            order = chance.sample(range(len(self.cards)), len(self.cards))
            if favourite is not None and chance.random() < 0.5:
                order.sort(key=lambda racer: racer != favourite)
            spaces[order[0]] -= chance.choice((0, *_FACES))
            tripped = self._tripped()
            yield self.case(self.on_track(spaces), order, chance.choice(self.memories), tripped)

    def rows(self, seatings: int, rows: int, around: Sequence[int] = ()) -> Iterator[tuple[Positions, list[range]]]:
        """The same for the compiled engine, which tries the active racer on every space."""
        chance, racers = self.chance, range(len(self.cards))
        for _ in range(seatings):
            order, memories = chance.sample(racers, len(racers)), chance.choice(self.memories)
            seating = tuple(self.cards[racer] for racer in order)
            positions = Positions(self.program, self.track, seating, tuple(memories[racer] for racer in order))
            layouts = (self.on_track(self._spaces(around)) for _ in range(rows))
            yield positions, [positions.row([each[racer] for racer in order], self._tripped()) for each in layouts]

    def _spaces(self, around: Sequence[int]) -> list[int]:
        chance, last = self.chance, self._finish - 1
        centre, spread = chance.randint(0, last + _FACES[-1] // 2), chance.choice((1, 2, 3, 6, last))
        spaces = [centre + chance.randint(-spread, spread) for _ in self.cards]
        if around:
            near = chance.choice(around) + chance.randint(-3, 3)
            spaces = [at + chance.choice((0, 0, 0, -1, 1, -2)) if at >= 0 else near for at in around]
        return spaces

    def on_track(self, spaces: list[int]) -> list[int]:
        return [min(max(at, 0), self._finish - 1) for at in spaces]

    def _tripped(self) -> list[bool]:
        return [self.chance.random() < self._down for _ in self.cards]

    def from_start(self) -> Case:
        order = self.chance.sample(self.names, len(self.names))
        return Case("trial", tuple(Entrant(name, 0) for name in order), self.track.name, turns=MOST_TURNS, start=True)


@lru_cache(maxsize=64)
def _reached(program: Program, track: Track, cards: tuple[int, ...]) -> list[Memories]:
    kept = frozenset().union(*(lasting_memory(program, card) for card in cards))
    variables, positions = [each for each in program.variables if each in kept], Positions(program, track, cards)
    if positions.can_be_swept:
        turns, patience = new_values(positions, variables, _RACES, MOST_TURNS, MOST_FIRINGS), _PATIENCE
    else:
        turns, patience = _new_values(positions, variables), _PATIENCE // _SLOWER
    found: list[Memories] = []
    idle = 0
    for race in turns:
        idle = 0 if race else idle + 1
        found += [_memories(race)] if race else []
        if idle > patience or len(found) == _MOST_MEMORIES:
            break
    return sorted(found, key=lambda each: (len(text := json.dumps(each)), text)) or [tuple({} for _ in cards)]


def _new_values(positions: Positions, variables: list[ir.Variable]) -> Iterator[Race | None]:
    """As the compiled engine's, on the interpreter."""
    seen = set()
    for seed in range(_RACES // _SLOWER):
        for race in _race(positions.program, positions.track, positions.cards, seed, (0.9, 0.3)[seed % 2]):
            key = tuple(tuple(race.state[each.offset : each.offset + each.size]) for each in variables)
            yield None if key in seen else race
            seen.add(key)


def _race(program: Program, track: Track, cards: tuple[int, ...], seed: int, eagerness: float) -> Iterator[Race]:
    """The race as it stands before each turn."""
    chance = random.Random(seed)
    race = Race.new(program, track, cards, chance.randrange(len(cards)))
    interpreter = Interpreter(race, RandomInputs(chance, eagerness), Trace(with_steps=False), MOST_FIRINGS)
    with suppress(LimitReached):
        interpreter.start()
        for _ in range(MOST_TURNS):
            if race.over:
                return
            yield race
            interpreter.turn()


def _memories(race: Race) -> Memories:
    """Without what the game's turn and a laid-out position set for themselves."""
    program, race = race.program, race.copy()
    for variable in program.variables:
        if (
            variable in of_routine(program.policies.resume).writes
            or not (variable.compared or variable.card != ir.NO_CARD)
            or any(variable in promise.variables for promise in program.promises)
        ):
            race.state[variable.offset : variable.offset + variable.size] = [variable.initial] * variable.size
    return tuple(racer.memory for racer in entrants(race))


def laid_out(race: Race) -> Case:
    """The turn that this race is about to play, as a case."""
    racers = [
        replace(racer, memory=memory)
        for racer, memory in zip(entrants(race, memory=False), _memories(race), strict=True)
    ]
    active = race.read(race.program.variable_named("active racer"))
    return Case("trial", (*racers[active:], *racers[:active]), race.track.name)
