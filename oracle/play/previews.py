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
from oracle.play.secrets import reads_a_secret, secret_variables
from oracle.play.stalls import Branches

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
    later, endings = Branches(), []
    for _ in range(MOST_ENDINGS):
        endings.append(_Previewer(turn.before.copy(), _Known([*turn.inputs, option], later)).ending(turn.action))
        if not later.advance():
            return Preview(tuple(endings), has_more=False)
    return Preview(tuple(endings), has_more=True)


class _Unknown(Exception):
    pass


class _Known:
    def __init__(self, past: list[int | None], later: Branches) -> None:
        self.past, self._later = deque(past), later

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        if not self.past:
            raise _Unknown
        return self.past.popleft() or 0

    def answer(self, race: Race, question: Question) -> int | None:
        return self.past.popleft() if self.past else self._later.answer(race, question)


class _Previewer(Interpreter):
    def __init__(self, race: Race, known: _Known) -> None:
        super().__init__(race, known, Trace(with_steps=False))
        self._past, self._has_secrets = known.past, bool(secret_variables(race.program))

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
        if self._has_secrets and not self._past and reads_a_secret(expression):
            raise _Unknown
