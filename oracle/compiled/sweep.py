"""Plays one turn from each of a range of positions, with every die and choice, and reports the loop rule's cuts."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache

from oracle.compiled.module import Module, compile_program
from oracle.compiled.protocol import Source, Status
from oracle.compiled.reach import Scope
from oracle.compiled.runtime import Machine
from oracle.compiled.turns import by_clause, place, written_down
from oracle.engine.cases import Case, Entrant, Json
from oracle.engine.interpreter import MAX_FIRINGS, LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.race import Race
from oracle.engine.series import Phase
from oracle.language import ir
from oracle.language.program import Program, Track

_MOST_POSITIONS = 2**31 - 1
_ONWARDS = -1


@dataclass(frozen=True)
class Positions:
    """Every way to put a line-up on a track, numbered. It is the first card's turn."""

    program: Program
    track: Track
    cards: tuple[int, ...]
    # By seat, as a case gives them. With none, they are fresh.
    memories: tuple[dict[str, Json], ...] = ()
    # Many long sweeps among a few cards repay a module of their own. No memory may name a card outside them.
    pool: frozenset[int] | None = None

    @property
    def _spaces(self) -> int:
        return self.program.variable_named("space").range.high

    @property
    def upright(self) -> range:
        """Those in which nobody is tripped come first."""
        return range(self._spaces ** len(self.cards))

    @property
    def every(self) -> range:
        return range(len(self.upright) << len(self.cards))

    @property
    def can_be_swept(self) -> bool:
        return len(self.cards) in self.program.seats and self.every.stop <= _MOST_POSITIONS

    def row(self, spaces: Sequence[int], tripped: Sequence[bool]) -> range:
        """The others stand as given, by seat, and the first racer stands anywhere."""
        first = sum(at * self._spaces**seat for seat, at in enumerate(spaces) if seat)
        first += self.upright.stop * sum(is_down << seat for seat, is_down in enumerate(tripped))
        return range(first, first + self._spaces)

    def case(self, number: int) -> Case:
        trips, spaces = divmod(number, len(self.upright))
        names = Race.new(self.program, self.track, self.cards).names()
        racers = (
            Entrant(name, spaces // self._spaces**seat % self._spaces, bool(trips >> seat & 1), memory=memory)
            for seat, (name, memory) in enumerate(zip(names, self.memories or [{} for _ in names], strict=True))
        )
        return Case(f"position-{number}", tuple(racers), self.track.name)

    def race(self) -> Race:
        """With its memories, and nobody placed yet."""
        if any(self.memories):
            return lay_out(self.program, self.case(0)).race
        return Race.new(self.program, self.track, self.cards)


@dataclass(frozen=True)
class CutTurn:
    positions: Positions
    position: int
    # For each die and choice, the index of the option that was taken.
    picks: tuple[int, ...]
    clauses: tuple[ir.Clause, ...]
    firings: int

    def case(self) -> Case:
        """The turn with its dice and answers, as `ask` reads it."""
        return written_down(self.positions.program, self.positions.case(self.position), self.picks)


@dataclass
class Sweep:
    turns: int = 0
    turns_with_a_cut: int = 0
    # In how many turns each clause was cut.
    cuts: Counter[ir.Clause] = field(default_factory=Counter)
    listed: list[CutTurn] = field(default_factory=list)
    # Positions from which not every turn was played, and the limit that each of them hit.
    undecided: dict[int, str] = field(default_factory=dict)


def sweep(
    positions: Positions,
    *stretches: range,
    listed: int = 10,
    most_turns: int = 100_000,
    limit: int = MAX_FIRINGS,
    tries: int = 0,
    gives_up: bool = False,
) -> Sweep:
    """It plays at most `most_turns` from a position, and a turn may set off `limit` powers.

    With `tries`, a position that has more turns gets that many by chance, and is not reported as undecided.
    With `gives_up`, the first undecided position is the last.

    Of each stretch, it lists the first `listed` turns in which each clause is cut.
    """
    found = Sweep()
    with _machine(positions, *stretches, limit=limit) as (module, machine):

        def skip(reason: str) -> int:
            found.undecided[position := machine["position"]] = reason
            return position + 1

        for numbers in stretches:
            start, status = numbers.start, None
            while status != Status.DONE and not (gives_up and found.undecided):
                try:
                    status = machine.call_through_memory("sweep", start, numbers.stop, most_turns, listed, tries)
                    start = _ONWARDS
                except LimitReached as reached:
                    start = skip(str(reached))
                    continue
                if status == Status.TOO_MANY_BRANCHES:
                    start = skip(f"the turn can go more than {most_turns:,} ways")
                elif status == Status.CUT:
                    clauses = tuple(by_clause(module, machine.read("cut_clauses")))
                    found.listed.append(
                        CutTurn(positions, machine["position"], machine.picks(), clauses, machine["firings"])
                    )
            if any(counts := machine.read("swept_cuts", code="q")):
                found.cuts.update(by_clause(module, counts))
                machine.write("swept_cuts", [0, 0] * len(counts))
        found.turns, found.turns_with_a_cut = machine["swept"], machine["swept_with_cut"]
    return found


def with_a_cut(positions: Positions, numbers: Iterable[int], *, most_turns: int, limit: int) -> set[int]:
    """Those from which some turn is cut, or passes the limit."""
    with _machine(positions, limit=limit) as (_, machine):

        def has_a_cut(number: int) -> bool:
            try:
                return bool(machine.call_through_memory("has_a_cut", number, most_turns))
            except LimitReached:
                return True

        return set(filter(has_a_cut, numbers))


def endings(positions: Positions, *rows: range, swapped: bool, most_turns: int, limit: int) -> list[int]:
    """For each position, a digest of the set of boards that its turns leave. It is 0 if they could not all be played.

    With `swapped`, the last two racers' results are taken in each other's place.
    """
    found: list[int] = []
    with _machine(positions, *rows, limit=limit) as (_, machine):
        for row in filter(None, rows):
            try:
                machine.call_through_memory("endings", row.start, row.stop, most_turns, swapped)
                found += machine.read("seen", len(row), "q")
            except LimitReached:
                found += [0] * len(row)
    return found


def samples(positions: Positions, *rows: range, tries: int, swapped: bool, limit: int) -> list[tuple[int, ...]]:
    """For each row, a digest of the board that each try leaves from each position, or none if one passed the limit.

    Positions in which the first racer stands alike have the same luck.
    """
    found: list[tuple[int, ...]] = []
    with _machine(positions, *rows, limit=limit) as (_, machine):
        for row in rows:
            try:
                machine.call_through_memory("samples", row.start, row.stop, 0, tries, swapped)
                found.append(machine.read("seen", len(row) * tries, "q"))
            except LimitReached:
                found.append(())
    return found


def sampled_picks(positions: Positions, number: int, attempt: int) -> tuple[int, ...]:
    """The dice and choices of one of the tries in `samples`."""
    with _machine(positions) as (_, machine):
        machine.call_through_memory("samples", number, number + 1, attempt, attempt + 1, False)
        return machine.picks()


def unended(
    positions: Positions, numbers: range, policy: Source, *, finished: int = 0, tries: int = 1, most_turns: int = 300
) -> Iterator[tuple[int, Race | None]]:
    """Plays on from each position. Yields those from which no try ended, with the race as the last try left it.

    The race is None if a turn passed a limit. The racer in seat `finished`, unless that is 0, starts across the line.
    """
    with _machine(positions, numbers) as (module, machine):
        machine["position"] = numbers.start
        while machine["position"] < numbers.stop:
            machine["policy"] = policy
            race: Race | None = Race.new(positions.program, positions.track, positions.cards)
            try:
                if machine.call("play_on", numbers.stop, finished, tries, most_turns) == Status.DONE:
                    return
                assert race is not None
                module.memory.update(race, machine.memory)
            except LimitReached:
                race = None
            yield machine["position"], race
            machine["position"] += 1


def new_values(
    positions: Positions, variables: Sequence[ir.Variable], races: int, most_turns: int, limit: int
) -> Iterator[Race | None]:
    """Plays races from Start, and before each turn yields the race if these variables hold something new, or None.

    In some races players take every option, and in the others they toss a coin.
    """
    with _machine(positions, limit=limit) as (module, machine):
        memory, chance, seen = module.memory, random.Random(0), set()
        for number in range(races):
            race = Race.new(positions.program, positions.track, positions.cards, number % len(positions.cards))
            place(module, machine, race)
            machine["policy"] = (Source.ALWAYS, Source.RANDOM)[number // len(positions.cards) % 2]
            with suppress(LimitReached):
                for phase in (Phase.START, *[Phase.TURN] * most_turns):
                    machine.call("play_phase", phase, chance.getrandbits(31))
                    if memory.values(memory.over, machine.memory)[0]:
                        break
                    key = tuple(tuple(memory.values(variable, machine.memory)) for variable in variables)
                    if key in seen:
                        yield None
                    else:
                        seen.add(key)
                        memory.update(race, machine.memory)
                        yield race


def searching_module(program: Program) -> Module:
    """One module for every line-up, because compiling takes longer than most searches."""
    return _with_idle_machines(program, None, None)[0]


@lru_cache(maxsize=6)
def _with_idle_machines(
    program: Program, cards: frozenset[int] | None, tracks: tuple[int, ...] | None
) -> tuple[Module, list[Machine]]:
    """Making a machine takes as long as thousands of turns."""
    preset = frozenset(filter(None, map(program.variable_if_any, ("space", "tripped", "active racer"))))
    return compile_program(program, Scope(cards, tracks=tracks, preset=preset)), []


@contextmanager
def _machine(positions: Positions, *stretches: range, limit: int = MAX_FIRINGS) -> Iterator[tuple[Module, Machine]]:
    if not positions.can_be_swept:
        raise ValueError(f"the positions of {len(positions.cards)} racers cannot be swept")
    every = positions.every
    for numbers in stretches:
        if numbers.step != 1 or not 0 <= numbers.start <= numbers.stop <= every.stop:
            raise ValueError(f"{numbers} is not a stretch of {every}")
    program, pool = positions.program, positions.pool
    if pool is not None and {*positions.cards} <= pool | {ir.NO_CARD}:
        module, idle = _with_idle_machines(program, pool, (program.tracks.index(positions.track),))
    else:
        module, idle = _with_idle_machines(program, None, None)
    try:
        machine = idle.pop()
    except IndexError:
        machine = Machine(module.binary)
    try:
        place(module, machine, positions.race())
        machine.call("begin_sweeps", limit)
        yield module, machine
    finally:
        idle.append(machine)
