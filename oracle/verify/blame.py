"""What a loop that was seen on the interpreter needs, and whether anybody can end it.

The turn is played again, and once the loop has begun, something is changed: a card falls silent, or
the players and the dice go another way. What only leads into a loop is therefore never blamed for it.
"""

from __future__ import annotations

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from oracle.engine.activation import Activation
from oracle.engine.inputs import Inputs, Question, RandomInputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.trace import Firing, Trace
from oracle.language import ir
from oracle.verify.trials import improvise

_OTHER_WAYS = 8


@dataclass(frozen=True)
class Loop:
    needs: frozenset[ir.Rule]
    # Every card or rule that fires in a round, needed or not.
    fires: frozenset[ir.Rule]
    avoidable: bool


class _Altered(Interpreter):
    """Plays as usual until the firing numbered `start` has begun."""

    def __init__(
        self,
        race: Race,
        inputs: Inputs,
        trace: Trace,
        limit: int,
        *,
        start: int,
        silent: Collection[ir.Rule] = (),
        afterwards: Inputs | None = None,
    ) -> None:
        super().__init__(race, self, trace, limit)
        self._start, self._silent = start, silent
        self._before, self._afterwards = inputs, afterwards or inputs

    @property
    def _has_begun(self) -> bool:
        return len(self.trace.firings) > self._start

    def _is_able(self, activation: Activation) -> bool:
        return super()._is_able(activation) and not (
            self._has_begun
            and any(rule in self._silent for rule in _rules_behind(activation.reaction, activation.owner, self.race))
        )

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        return (self._afterwards if self._has_begun else self._before).draw(race, type, candidates)

    def answer(self, race: Race, question: Question) -> int | None:
        return (self._afterwards if self._has_begun else self._before).answer(race, question)


def _rules_behind(reaction: ir.Reaction | None, owner: int, race: Race) -> list[ir.Rule]:
    """A borrowed power is the work of two cards: the one that it is written on, and its holder's."""
    holder = race.cards[owner] if owner != ir.NOBODY else ir.NO_CARD
    return [
        *([reaction.clause.rule] if reaction else []),
        *([race.program.cards[holder]] if holder != ir.NO_CARD else []),
    ]


def first_loop(outcome: Outcome, suspects: Sequence[ir.Rule]) -> Loop | None:
    """The suspects are cleared first where the loop can do without them. They may be cards or rules."""
    if not outcome.trace.cuts:
        return None
    race, cut = outcome.names.race, outcome.trace.cuts[0]
    start = cut.start.index

    def still_loops(silent: Collection[ir.Rule] = (), afterwards: Inputs | None = None) -> bool:
        engine = partial(_Altered, start=start, silent=silent, afterwards=afterwards)
        again = improvise(race.program, outcome.case, engine=engine)
        return again is None or any(_descends(each.start, start) for each in again.trace.cuts)

    in_round = outcome.trace.firings[start : cut.end]
    fires = dict.fromkeys(rule for each in in_round for rule in _rules_behind(each.reaction, each.owner, race))
    later = outcome.trace.firings[start:]
    heard = dict.fromkeys(rule for each in later for rule in _rules_behind(each.reaction, each.owner, race))
    blamable = [rule for rule in heard if rule in suspects] + [
        rule for rule in heard if rule not in suspects and rule.card != ir.NO_CARD
    ]
    silent: list[ir.Rule] = []
    for rule in blamable:
        if still_loops([*silent, rule]):
            silent.append(rule)
    is_open = len(outcome.case.dice) > 1 or bool(outcome.case.choices)
    other_ways = (RandomInputs(random.Random(seed), eagerness=0) for seed in range(_OTHER_WAYS if is_open else 0))
    avoidable = not all(still_loops(afterwards=inputs) for inputs in other_ways)
    return Loop(frozenset(blamable) - frozenset(silent), frozenset(fires), avoidable)


def _descends(firing: Firing | None, ancestor: int) -> bool:
    while firing and firing.index > ancestor:
        firing = firing.parent
    return firing is not None and firing.index == ancestor
