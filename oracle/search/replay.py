"""Turns a simulated race into a case, so that the interpreter can explain it."""

from __future__ import annotations

from oracle.compiled.module import Module
from oracle.compiled.turns import written_down
from oracle.engine.cases import Case, Entrant
from oracle.engine.interpreter import LimitReached
from oracle.engine.race import Race
from oracle.search.job import Job, module_for
from oracle.search.plan import Plan
from oracle.search.tally import Tally


def race_as_case(plan: Plan, number: int, turns: int | None = None, module: Module | None = None) -> Case:
    """The race from Start with all of its dice and answers, or only its first `turns`. Races count from 0."""
    if plan.games:
        raise ValueError("a case cannot hold what a game's earlier races left behind")
    module = module or module_for(plan)
    job = Job.of(plan, module)
    machine = job.run(range(number, number + 1))
    if Tally.read(machine.read("counters", code="q"), job.counters, plan.racers).past_a_limit.races:
        raise LimitReached(f"race {number} passed a limit, and has no outcome")
    memory, played = module.memory, machine["turns"]
    cards = memory.values(memory.cards, machine.memory)[: plan.racers]
    track = plan.tracks[number % len(plan.tracks)]
    racers = tuple(Entrant(name, 0) for name in Race.new(plan.program, track, cards).names())
    case = Case(f"race-{number}", racers, track.name, turns=played if turns is None else min(turns, played), start=True)
    return written_down(plan.program, case, machine.picks())
