"""Whose die it is. The rules do not say, but a typed question does.

A die that the turn itself could roll is the active racer's, even when a power has it rolled again. A power's own die is
its owner's; but after the first, its dice are those of a racer whom it has chosen, as in a duel.
"""

from __future__ import annotations

from functools import cached_property

from oracle.engine.activation import Activation
from oracle.engine.evaluation import Locals
from oracle.engine.inputs import Question
from oracle.engine.interpreter import Interpreter
from oracle.engine.tables import ACTIVE
from oracle.language import ir
from oracle.language.walking import nodes


class KnowsRollers(Interpreter):
    _drawing: tuple[ir.Domain, Activation]
    _has_rolled: Activation | None = None
    _chosen: tuple[Activation | None, int] = None, ir.NOBODY

    def roller(self) -> int:
        """The seat that rolls the die that is being drawn. Ask once for each."""
        domain, now = self._drawing
        if now.owner == ir.NOBODY or id(domain) in self._dice_of_the_turn:
            return self.race.read(self.race.program.variable_named(ACTIVE))
        is_first, self._has_rolled = self._has_rolled is not now, now
        return self._chosen[1] if self._chosen[0] is now and not is_first else now.owner

    @cached_property
    def _dice_of_the_turn(self) -> set[int]:
        actions, found = [self.policies.turn], set()
        for action in actions:
            for node in nodes(action.body):
                if isinstance(node, ir.Draw):
                    found.add(id(node.domain))
                elif isinstance(node, ir.Call) and node.action not in actions:
                    actions.append(node.action)
        return found

    def _candidates(self, domain: ir.Domain, locals: Locals, now: Activation) -> tuple[int, ...]:
        self._drawing = domain, now
        return super()._candidates(domain, locals, now)

    def _ask(self, question: Question, asker: ir.Rule, now: Activation) -> int | None:
        answer = super()._ask(question, asker, now)
        if question.type == ir.RACER and answer is not None:
            self._chosen = now, answer
        return answer
