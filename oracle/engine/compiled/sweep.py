"""Plays one turn from each of a range of positions, with every die and choice, and reports the loop rule's cuts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from oracle.engine.cases import Case, Entrant
from oracle.engine.compiled.module import Module, compile_program
from oracle.engine.compiled.protocol import Source, Status
from oracle.engine.compiled.reach import Scope
from oracle.engine.compiled.runtime import Machine
from oracle.engine.compiled.turns import by_clause, place, written_down
from oracle.engine.interpreter import LimitReached
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import Program, Track

_MOST_POSITIONS = 2**31 - 1


@dataclass(frozen=True)
class Positions:
    """Every way to put a line-up on a track, numbered. It is the first card's turn, and memories are fresh."""

    program: Program
    track: Track
    cards: tuple[int, ...]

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

    def case(self, number: int) -> Case:
        trips, spaces = divmod(number, len(self.upright))
        racers = (
            Entrant(name, spaces // self._spaces**seat % self._spaces, bool(trips >> seat & 1))
            for seat, name in enumerate(Race.new(self.program, self.track, self.cards).names())
        )
        return Case(f"position-{number}", tuple(racers), self.track.name)


@dataclass(frozen=True)
class CutTurn:
    positions: Positions
    position: int
    # For each die and choice, the index of the option that was taken.
    picks: tuple[int, ...]
    clauses: tuple[ir.Clause, ...]

    def case(self) -> Case:
        """The turn with its dice and answers, as `ask` reads it."""
        return written_down(self.positions.program, self.positions.case(self.position), self.picks)


@dataclass
class Sweep:
    turns: int = 0
    turns_with_a_cut: int = 0
    # In how many turns each clause was cut.
    cuts: dict[ir.Clause, int] = field(default_factory=dict)
    listed: list[CutTurn] = field(default_factory=list)
    # Positions from which not every turn was played, and the limit that each of them hit.
    undecided: dict[int, str] = field(default_factory=dict)


def sweep(positions: Positions, numbers: range, *, listed: int = 10, most_turns: int = 100_000) -> Sweep:
    """Lists the first `listed` turns in which each clause is cut, and plays at most `most_turns` from a position."""
    (module, machine), found = _machine(positions, numbers), Sweep()

    def skip(reason: str) -> None:
        found.undecided[machine["position"]] = reason
        machine["position"], machine["branch"] = machine["position"] + 1, 0

    while machine["position"] < numbers.stop:
        try:
            status = machine.call("sweep", numbers.stop, most_turns, listed)
        except LimitReached as limit:
            skip(str(limit))
            continue
        if status == Status.TOO_MANY_BRANCHES:
            skip(f"the turn can go more than {most_turns:,} ways")
        elif status == Status.CUT:
            clauses = tuple(by_clause(module, machine.read("cut_clauses")))
            found.listed.append(CutTurn(positions, machine["position"], machine.picks(), clauses))
    found.turns, found.turns_with_a_cut = machine["swept"], machine["swept_with_cut"]
    found.cuts = by_clause(module, machine.read("swept_cuts", code="q"))
    return found


def unended(
    positions: Positions, numbers: range, policy: Source, *, finished: int = 0, tries: int = 1, most_turns: int = 300
) -> Iterator[tuple[int, Race | None]]:
    """Plays on from each position. Yields those from which no try ended, with the race as the last try left it.

    The race is None if a turn passed a limit. The racer in seat `finished`, unless that is 0, starts across the line.
    """
    module, machine = _machine(positions, numbers)
    machine["policy"] = policy
    while machine["position"] < numbers.stop:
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


def _machine(positions: Positions, numbers: range) -> tuple[Module, Machine]:
    program, every = positions.program, positions.every
    if len(positions.cards) not in program.seats or len(every) > _MOST_POSITIONS:
        raise ValueError(f"the positions of {len(positions.cards)} racers cannot be swept")
    if numbers.step != 1 or not 0 <= numbers.start <= numbers.stop <= len(every):
        raise ValueError(f"{numbers} is not a stretch of {every}")
    # One module serves every line-up of this size, because compiling takes longer than most sweeps.
    preset = frozenset(map(program.variable_named, ("space", "tripped", "active racer")))
    module = compile_program(program, Scope(seats=len(positions.cards), preset=preset))
    machine = Machine(module.binary)
    place(module, machine, Race.new(program, positions.track, positions.cards))
    before = machine.regions["before"]
    machine.memory[before.start : before.stop] = machine.memory[: len(before)]
    machine["position"] = numbers.start
    return module, machine
