"""One turn, played on a copy of the race, with a record of what it changed."""

from __future__ import annotations

import random
from dataclasses import dataclass, field

from oracle.engine.activation import Activation
from oracle.engine.evaluation import value_in
from oracle.engine.inputs import Inputs, Question, RandomInputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.race import Race
from oracle.engine.series import Phase, action_of
from oracle.engine.trace import Trace
from oracle.language import ir


@dataclass(frozen=True)
class Change:
    # How many steps of the trace came before it.
    step: int
    variable: ir.Variable
    indices: tuple[int, ...]
    value: int


@dataclass
class _WatchedRace(Race):
    trace: Trace = field(default_factory=Trace)
    changes: list[Change] = field(default_factory=list)

    def write(self, variable: ir.Variable, indices: tuple[int, ...], value: int) -> bool:
        if changed := super().write(variable, indices, value):
            self.changes.append(Change(len(self.trace.steps), variable, indices, value))
        return changed

    def copy(self) -> Race:
        return Race(self.program, self.track, self.cards, list(self.state), self.over)


class _Performer(Interpreter):
    def run(self, action: ir.Action) -> None:
        self._drive(action)

    def _ask(self, question: Question, asker: ir.Rule, now: Activation) -> int | None:
        """The whole table hears the steps of a turn."""
        told, answer = len(self.trace.steps), super()._ask(question, asker, now)
        for step in self.trace.steps[told:] if question.is_secret else ():
            step.kind, step.parts = "hid", {"": (step.parts[""][0], "")}
        return answer


class Turn:
    """Also a race's opening or any other phase of a game, which is no racer's turn."""

    def __init__(self, before: Race, action: ir.Action, with_steps: bool = True, phase: Phase | None = None) -> None:
        self.before, self.action, self.phase = before.copy(), action, phase
        self.trace = Trace(with_steps)
        self.changes: list[Change] = []
        # The dice and answers so far, where None is a declined option, and the index of each among its options.
        self.inputs: list[int | None] = []
        self.picks: list[int] = []
        self.race: Race = _WatchedRace(
            before.program, before.track, before.cards, list(before.state), before.over, self.trace, self.changes
        )

    @classmethod
    def of(cls, before: Race, phase: Phase, with_steps: bool = True) -> Turn:
        return cls(before, action_of(before.program, phase), with_steps, phase)

    def play(self, inputs: Inputs) -> Turn:
        _Performer(self.race, _Noted(inputs, self), self.trace).run(self.action)
        return self


@dataclass
class _Noted:
    source: Inputs
    turn: Turn

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        self._note(value := self.source.draw(race, type, candidates), candidates)
        return value

    def answer(self, race: Race, question: Question) -> int | None:
        self._note(value := self.source.answer(race, question), question.options)
        return value

    def _note(self, value: int | None, options: tuple[int | None, ...]) -> None:
        self.turn.inputs.append(value)
        self.turn.picks.append(options.index(value))


def spaces(race: Race) -> tuple[int, ...]:
    return tuple(race.read(race.program.variable_named("space"), seat) for seat in range(len(race.cards)))


def running(race: Race) -> list[int]:
    finish = race.program.variable_named("space").range.high
    return [seat for seat, space in enumerate(spaces(race)) if 0 <= space < finish]


class _Overheard(RandomInputs):
    asked: tuple[int, ...] = ()

    def answer(self, race: Race, question: Question) -> int | None:
        self.asked = self.asked or question.candidates
        return super().answer(race, question)


def due_to_play(race: Race) -> tuple[int, ...]:
    """The racers of whom one plays next, as their player chooses; or the player to move, where racers are shared."""
    program, listener = race.program, _Overheard(random.Random(0))
    if race.over:
        return ()
    if program.policies.player:
        return (value_in(race, program.policies.player),)
    opened = Turn(race, program.series.actions["open turn"], with_steps=False).play(listener).race
    active = opened.read(program.variable_named("active racer"))
    return listener.asked or (() if active == ir.NOBODY else (active,))
