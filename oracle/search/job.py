"""A plan as plain numbers and a module: all that a worker needs to play any batch of its races."""

from __future__ import annotations

import hashlib
import time
from dataclasses import dataclass

from oracle.compiled.counters import Counters
from oracle.compiled.judgement import Judgement
from oracle.compiled.module import Module, compile_program
from oracle.compiled.protocol import Source
from oracle.compiled.reach import Scope
from oracle.compiled.runtime import Binary, Machine
from oracle.engine.interpreter import LimitReached
from oracle.engine.race import Race
from oracle.search.plan import Plan
from oracle.search.tally import Tally


def module_for(plan: Plan) -> Module:
    """It leaves out whatever these races cannot meet."""
    program, tracks = plan.program, _track_numbers(plan) or None
    if plan.table is None:
        preset = frozenset([program.variable_named("active racer")])
        return compile_program(program, Scope(frozenset(plan.pool), plan.racers, tracks, preset))
    preset = frozenset(variable for variable in program.variables if variable.of_series and variable.is_kept)
    return compile_program(program, Scope(frozenset(plan.pool), None, tracks, preset, has_series=True))


def _track_numbers(plan: Plan) -> tuple[int, ...]:
    return tuple(map(plan.program.tracks.index, plan.tracks))


@dataclass(frozen=True)
class Batch:
    tally: Tally
    seconds: float


@dataclass(frozen=True)
class Job:
    binary: Binary
    counters: Counters
    racers: int
    pool: tuple[int, ...]
    tracks: tuple[int, ...]
    # The state from which each game or single race begins.
    opening: bytes
    # The values of the module's globals of these names.
    settings: dict[str, int]
    # What players who look ahead know of the cards, by region.
    judgement: dict[str, tuple[int, ...]]

    @classmethod
    def of(cls, plan: Plan, module: Module | None = None, judgement: Judgement | None = None) -> Job:
        """A few races are not worth a module of their own, and play the same on a wider one."""
        module = module or module_for(plan)
        settings = {
            # A race's number is added to this, so neighbouring seeds have to land far apart.
            "seed": int.from_bytes(hashlib.sha256(str(plan.seed).encode()).digest()[:8], "little", signed=True),
            "policy": Source[plan.policy.upper()].value,
            "pool_size": len(plan.pool),
            "needed": plan.needed,
            "in_games": int(plan.table is not None),
            "players": plan.players,
            "featured": len(plan.featured),
            "track_count": len(plan.tracks),
            "game_length": plan.game_length,
        }
        race = plan.table.opening() if plan.table else Race.new(plan.program, plan.program.tracks[0], ())
        opening = bytes(module.memory.image(race))
        tracks, tables = _track_numbers(plan), judgement.tables(module) if judgement else {}
        return cls(module.binary, module.counters, plan.racers, plan.pool, tracks, opening, settings, tables)

    def prepare(self) -> None:
        self.binary.prepare()

    def machine(self) -> Machine:
        machine = Machine(self.binary)
        for name, value in self.settings.items():
            machine[name] = value
        for region, numbers in {"pool": self.pool, "tracks": self.tracks, **self.judgement}.items():
            machine.write(region, numbers)
        machine.memory[machine.regions["opening"].start :][: len(self.opening)] = self.opening
        return machine

    def run(self, races: range, machine: Machine | None = None) -> Machine:
        """The range begins a game, or goes on where `machine` stopped. That is left as the last race left it."""
        machine = machine or self.machine()
        machine["race"] = races.start
        while machine["race"] < races.stop:
            try:
                machine.call("play_races", races.stop)
            except LimitReached:
                machine.call("abandon_race")
        return machine

    def play(self, races: range) -> Batch:
        began = time.perf_counter()
        tally = Tally.read(self.run(races).read("counters", code="q"), self.counters, self.racers)
        return Batch(tally, time.perf_counter() - began)
