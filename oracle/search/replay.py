"""Plays a simulated race again on the interpreter, which can explain it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import repeat

from oracle.compiled.module import Module
from oracle.compiled.turns import Picks, written_down
from oracle.engine.cases import Case
from oracle.engine.interpreter import Interpreter, LimitReached
from oracle.engine.layout import case_of
from oracle.engine.race import Race
from oracle.engine.script import Recorder
from oracle.engine.series import Phase, refuse_if_given_up
from oracle.engine.trace import Trace
from oracle.search.job import module_for
from oracle.search.pilot import job_for
from oracle.search.plan import Plan


@dataclass(frozen=True)
class Tape:
    """One race as the compiled engine played it."""

    # As `Phase.START` found it, and as its game was left. There is no opening if the game was given up.
    opening: Race | None
    ending: Race
    # The index of each die and choice, from the end of the race before; and how many came before the start.
    picks: tuple[int, ...]
    start: int
    turns: int
    is_endless: bool
    is_past_a_limit: bool
    # The cards of the pool that its game could deal.
    stock: frozenset[int]


def tapes(plan: Plan, number: int, module: Module | None = None) -> Iterator[Tape]:
    """The races of a game, up to that of this number. Races count from 0."""
    module = module or module_for(plan)
    job = job_for(plan, module)
    machine, counters = job.machine(), module.memory.regions["counters"].start

    def race_at(address: int) -> Race:
        image = machine.memory[address:]
        cards = module.memory.values(module.memory.cards, image)[: machine["seats"]]
        race = Race.new(plan.program, plan.program.tracks[machine["track"]], cards)
        module.memory.update(race, image)
        return race

    def ended(way: str) -> bool:
        return machine["ending"] == counters + 8 * int(module.counters.sections[f"races_{way}"].start)

    for each in range(number - number % plan.game_length, number + 1):
        job.run(range(each, each + 1), machine)
        start = (machine["race_tape"] - machine.regions["tape"].start) // 8
        opening = None if ended("unplayable") else race_at(machine.regions["seated"].start)
        endings, stock = (ended("endless"), ended("past_a_limit")), frozenset(machine.read("deck", plan.needed))
        yield Tape(opening, race_at(0), machine.picks(), start, machine["turns"], *endings, stock)
        if opening is None:
            return


def race_as_case(plan: Plan, number: int, turns: int | None = None, module: Module | None = None) -> Case:
    """The race from Start with all of its dice and answers, or only its first `turns`."""
    *_, tape = tapes(plan, number, module)
    if tape.is_past_a_limit or tape.opening is None:
        raise LimitReached(f"race {number} passed a limit, and has no outcome")
    turns = tape.turns if turns is None else min(turns, tape.turns)
    recorder = Recorder(Picks(tape.picks[tape.start :]))
    interpreter = Interpreter(tape.opening.copy(), recorder, Trace(with_steps=False))
    interpreter.start()
    interpreter.play(turns)
    case = case_of(tape.opening, f"race-{number}", start=True)
    return replace(case, turns=turns, dice=tuple(recorder.dice), choices=tuple(recorder.choices))


def last_position(plan: Plan, number: int) -> Case:
    """Where a race stood when it was given up as one that cannot end, with the dice and answers of one more turn."""
    *_, tape = tapes(plan, number)
    race = tape.ending
    if plan.table and tape.opening:
        # The game has called it off since.
        interpreter = Interpreter(race := tape.opening, Picks(tape.picks[tape.start :]), Trace(with_steps=False))
        interpreter.start()
        interpreter.play(tape.turns)
    case = case_of(race, f"race-{number + 1}")
    return written_down(plan.program, case, repeat(0))


def game_played(plan: Plan, number: int, module: Module | None = None) -> Iterator[tuple[Tape, Race]]:
    """Each race of a game up to this one, with the game as the interpreter leaves it after the same dice and choices.

    It raises `BadInput`, in the rules' own words, if they give the game up.
    """
    assert plan.table is not None
    phase: Phase | None = Phase.TEAMS
    race = None
    for tape in tapes(plan, number, module):
        if tape.is_past_a_limit:
            raise LimitReached("a race of this game passed a limit, and has no outcome")
        race = race or replace(plan.table, held_back=plan.table.held_back - tape.stock).opening()
        inputs, turns, trace = Picks(tape.picks), 0, Trace()
        while phase is not None:
            if phase is Phase.TURN and (turns := turns + 1) > tape.turns:
                phase = Phase.CALL_OFF if tape.is_endless else Phase.SETTLE
            trace = Trace(with_steps=phase not in (Phase.START, Phase.TURN))
            Interpreter(race, inputs, trace).perform(done := phase)
            phase, race = plan.table.after(done, ending := race)
            if done is Phase.SETTLE:
                break
        refuse_if_given_up(ending, trace)
        yield tape, ending
