"""Plays one race on the compiled engine, with dice and choices from outside, as the interpreter does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from oracle.compiled.module import Module, compile_program
from oracle.compiled.protocol import Status
from oracle.compiled.runtime import Machine
from oracle.engine.cases import Case
from oracle.engine.inputs import Inputs, Question
from oracle.engine.interpreter import MAX_FIRINGS
from oracle.engine.layout import lay_out
from oracle.engine.outcome import play
from oracle.engine.race import Race
from oracle.engine.script import Recorder
from oracle.engine.series import Phase
from oracle.language import ir
from oracle.language.program import Program


class CompiledRace:
    """Changes `race` in place. It keeps no trace, only how many reactions began and which clauses were cut."""

    def __init__(self, race: Race, inputs: Inputs, module: Module | None = None, limit: int = MAX_FIRINGS) -> None:
        self.race, self._inputs = race, inputs
        self.firings = 0
        self.cuts: Counter[ir.Clause] = Counter()
        self._module = module or compile_program(race.program)
        self._machine = Machine(self._module.binary)
        self._machine["limit"] = limit

    def start(self) -> None:
        self.perform(Phase.START)

    def resume(self) -> None:
        self.perform(Phase.RESUME)

    def turn(self) -> None:
        self.perform(Phase.TURN)

    def perform(self, phase: Phase) -> None:
        machine, before = self._machine, self.race.copy()
        tape: list[int] = []
        while True:
            place(self._module, machine, before)
            machine.write("tape", tape)
            status = machine.call("run", phase, len(tape) // 2)
            self._module.memory.update(self.race, machine.memory)
            if status == Status.DONE:
                break
            tape += self._answer(), 1
        self.firings += machine["firings"]
        self.cuts.update(by_clause(self._module, machine.read("cut_clauses")))

    def _answer(self) -> int:
        machine = self._machine
        site = self._module.sites[machine["site"]]
        candidates = tuple(site.candidates or machine.read("candidates", machine["count"]))
        if site.is_chance:
            return candidates.index(self._inputs.draw(self.race, site.type, candidates))
        question = Question(
            machine["decider"], None, site.type, candidates, site.optional, site.leads_to_choice, site.is_offer
        )
        answer = self._inputs.answer(self.race, question)
        return len(candidates) if answer is None else candidates.index(answer)


class Picks:
    """The dice and choices of a module's tape, for the interpreter to play again."""

    def __init__(self, picks: Iterable[int]) -> None:
        self._picks = iter(picks)

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        return candidates[next(self._picks)]

    def answer(self, race: Race, question: Question) -> int | None:
        return (*question.candidates, None)[next(self._picks)]


def written_down(program: Program, case: Case, picks: Iterable[int]) -> Case:
    """The case, with the tape's picks as its dice and answers. The interpreter plays it to name them."""
    recorder = Recorder(Picks(picks), lay_out(program, case))
    play(program, case, recorder, with_steps=False)
    return replace(case, dice=tuple(recorder.dice), choices=tuple(recorder.choices))


def place(module: Module, machine: Machine, race: Race) -> None:
    machine.memory[: module.memory.state_bytes] = module.memory.image(race)
    machine.call("seat", race.program.tracks.index(race.track), len(race.cards))


def by_clause(module: Module, counts: Iterable[int]) -> dict[ir.Clause, int]:
    return {clause: count for clause, count in zip(module.clauses, counts, strict=False) if count}
