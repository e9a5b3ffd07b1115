"""Where an option would lead: the rest of the turn, up to the first die or secret. It draws no luck."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass

from oracle.engine.activation import Activation
from oracle.engine.evaluation import Locals
from oracle.engine.inputs import Question
from oracle.engine.interpreter import Interpreter, LimitReached
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.engine.turns import Turn
from oracle.language import ir
from oracle.language.picks import secrets_of
from oracle.play.secrets import reads_a_secret

MOST_ENDINGS = 24


@dataclass(frozen=True)
class Ending:
    race: Race
    # If not, the turn goes on from here in a way that nobody can know yet.
    is_complete: bool


@dataclass(frozen=True)
class Preview:
    # One for each way to make the choices that follow.
    endings: tuple[Ending, ...]
    has_more: bool


def preview(turn: Turn, option: int | None) -> Preview:
    """`turn` is waiting for an answer."""
    if any(step.kind == "hid" for step in turn.trace.steps):
        return Preview((Ending(turn.race, is_complete=False),), has_more=False)
    later, endings = _Branches(), []
    for _ in range(MOST_ENDINGS):
        endings.append(_Previewer(turn.before.copy(), _Known([*turn.inputs, option], later)).ending(turn.action))
        if not later.advance():
            return Preview(tuple(endings), has_more=False)
    return Preview(tuple(endings), has_more=True)


class _Unknown(Exception):
    pass


class _Branches:
    """Each way to make some choices, in turn. Declining comes first."""

    def __init__(self) -> None:
        # For each choice, the options that are still untried, with the one in use last.
        self._open: list[list[int | None]] = []
        self._at = 0

    def advance(self) -> bool:
        while self._open and len(self._open[-1]) == 1:
            self._open.pop()
        if self._open:
            self._open[-1].pop()
        self._at = 0
        return bool(self._open)

    def take(self, options: list[int | None]) -> int | None:
        if self._at == len(self._open):
            self._open.append(options)
        self._at += 1
        return self._open[self._at - 1][-1]


class _Known:
    def __init__(self, past: list[int | None], later: _Branches) -> None:
        self.past, self._later = deque(past), later

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        if not self.past:
            raise _Unknown
        return self.past.popleft() or 0

    def answer(self, race: Race, question: Question) -> int | None:
        return self.past.popleft() if self.past else self._later.take([*question.options])


class _Previewer(Interpreter):
    def __init__(self, race: Race, known: _Known) -> None:
        super().__init__(race, known, Trace(with_steps=False))
        self._past, self._has_secrets = known.past, bool(secrets_of(race.program))

    def ending(self, action: ir.Action) -> Ending:
        try:
            self._drive(action)
        except (_Unknown, LimitReached):
            return Ending(self.race, is_complete=False)
        return Ending(self.race, is_complete=True)

    def _value(self, expression: ir.Expression, locals: Locals, now: Activation) -> int:
        self._stop_at_a_secret(expression)
        return super()._value(expression, locals, now)

    def _candidates(self, domain: ir.Domain, locals: Locals, now: Activation) -> tuple[int, ...]:
        self._stop_at_a_secret(domain.condition)
        return super()._candidates(domain, locals, now)

    def _stop_at_a_secret(self, expression: ir.Expression) -> None:
        if self._has_secrets and not self._past and reads_a_secret(self.race.program, expression):
            raise _Unknown
