"""Hands a turn of a game to whatever explains cases."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from oracle.engine.cases import Case, Entrant
from oracle.engine.inputs import Question
from oracle.engine.race import Race
from oracle.engine.script import Recorder
from oracle.engine.turns import Turn
from oracle.language import ir
from oracle.language.program import Program


def as_case(turn: Turn) -> tuple[Program, Case]:
    """A case cannot hold all of a game's state, so it comes with rules that resume from exactly that state."""
    race, recorder = turn.before, Recorder(_Again(turn.inputs))
    Turn(race, turn.action, with_steps=False).play(recorder)
    restore = ir.Action("restore", (), tuple(_writes(race)), 0)
    program = replace(race.program, policies=replace(race.program.policies, resume=restore, turn=turn.action))
    racers = tuple(Entrant(name, 0) for name in race.names())
    return program, Case("turn", racers, race.track.name, tuple(recorder.dice), tuple(recorder.choices))


def _writes(race: Race) -> list[ir.Write]:
    return [
        ir.Write(
            variable,
            tuple(ir.Constant(index.type, at) for index, at in zip(variable.indices, cell, strict=True)),
            ir.Constant(variable.range.type, race.read(variable, *cell)),
        )
        for variable in race.program.variables
        for cell in product(*(range(index.low, index.high + 1) for index in variable.indices))
    ]


class _Again:
    def __init__(self, inputs: list[int | None]) -> None:
        self._inputs = iter(inputs)

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        return next(self._inputs) or 0

    def answer(self, race: Race, question: Question) -> int | None:
        return next(self._inputs)
