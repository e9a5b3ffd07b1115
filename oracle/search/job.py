"""A plan as plain numbers and a module: all that a worker needs to play any batch of its races."""

from __future__ import annotations

import hashlib
import time
from dataclasses import dataclass

from oracle.compiled.counters import Counters
from oracle.compiled.glue import CARRIED, RACE_NUMBER, game_variable
from oracle.compiled.module import Module, compile_program
from oracle.compiled.protocol import Source
from oracle.compiled.reach import Scope
from oracle.compiled.runtime import Binary, Machine
from oracle.engine.interpreter import LimitReached
from oracle.search.plan import Plan
from oracle.search.tally import Tally


def module_for(plan: Plan) -> Module:
    """It leaves out whatever these races cannot meet."""
    names = ("active racer", *((RACE_NUMBER, *CARRIED) if plan.games else ()))
    preset = frozenset(filter(None, (game_variable(plan.program, name) for name in names)))
    return compile_program(plan.program, Scope(frozenset(plan.pool), plan.racers, _track_numbers(plan), preset))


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
    # The values of the module's globals of these names.
    settings: dict[str, int]

    @classmethod
    def of(cls, plan: Plan, module: Module | None = None) -> Job:
        """A few races are not worth a module of their own, and play the same on a wider one."""
        module = module or module_for(plan)
        settings = {
            # A race's number is added to this, so neighbouring seeds have to land far apart.
            "seed": int.from_bytes(hashlib.sha256(str(plan.seed).encode()).digest()[:8], "little", signed=True),
            "policy": Source[plan.policy.upper()].value,
            "pool_size": len(plan.pool),
            "featured": len(plan.featured),
            "track_count": len(plan.tracks),
            "game_length": plan.game_length,
        }
        return cls(module.binary, module.counters, plan.racers, plan.pool, _track_numbers(plan), settings)

    def prepare(self) -> None:
        self.binary.prepare()

    def run(self, races: range) -> Machine:
        """The range begins with the first race of a game. The machine is left as the last race left it."""
        machine = Machine(self.binary)
        for name, value in self.settings.items():
            machine[name] = value
        machine.write("pool", self.pool)
        machine.write("tracks", self.tracks)
        machine.call("seat", self.tracks[0], self.racers)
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
