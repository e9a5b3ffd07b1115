"""Follows every reaction to a given depth, as the interpreter would."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from oracle.language import ir
from oracle.symbolic import terms as t
from oracle.symbolic.dispatch import Dispatch
from oracle.symbolic.evaluation import Locals
from oracle.symbolic.execution import Activation, Frame, Raised
from oracle.symbolic.scene import Symbolic, same
from oracle.symbolic.state import State
from oracle.symbolic.terms import Value

Inputs = dict[tuple[object, ...], Value]


class Exact(Dispatch):
    """Its result is the interpreter's wherever `too_deep` does not hold."""

    def __init__(self, state: State, depth: int, inputs: Inputs | None = None) -> None:
        """Two runs that share `inputs` see the same dice and choices."""
        super().__init__(state)
        self.too_deep: Value = 0
        self.cut: Value = 0
        self.answers: list[tuple[Value, Value]] = []
        self.rings: defaultdict[ir.Monitor, Value] = defaultdict(int)
        self._depth = depth
        self._begins: dict[ir.Clause, Value] = {}
        self._inputs: Inputs = {} if inputs is None else inputs
        self._asked: defaultdict[tuple[object, ...], Value] = defaultdict(int)

    def final_state(self) -> State:
        state = self.state
        for guard, ending in self.endings:
            state = ending.merged(guard, state)
        return state

    def resolve(self, raised: list[Raised], chain: tuple[Activation, ...]) -> None:
        self.follow_moment(raised, chain)

    def intercept(self, raised: Raised, now: Activation) -> Value:
        return self.follow_attempt(raised, now)

    def modify(self, raised: Raised, now: Activation) -> Symbolic:
        return self.follow_value(raised, now)

    def react(self, now: Activation, locals: Locals) -> None:
        assert now.reaction is not None
        depth = sum(above.reaction is not None for above in now.chain)
        # Whatever shapes an action belongs to it, so it may go one deeper.
        if depth >= self._depth + (now.reaction.mode != "when") and not now.reaction.clause.watching:
            self.too_deep = t.either(self.too_deep, self.guard)
        else:
            super().react(now, locals)

    def begin(self, frame: Frame) -> None:
        now = frame.now
        assert now.reaction is not None
        repeats: Value = 0
        for above in now.chain if self.policies.skip_repeats else ():
            if above.reaction and above.reaction.clause is now.reaction.clause and above.state_at_start:
                alike = t.both(t.equal(above.subject, now.subject), alike_states(above.state_at_start, self.state))
                repeats = t.either(repeats, alike)
        self.cut = t.either(self.cut, t.both(self.guard, repeats))
        self.branch(repeats, partial(self.stop, frame))
        self._begins[now.reaction.clause] = t.either(self.begins(now.reaction.clause), self.guard)

    def ring(self, monitor: ir.Monitor) -> None:
        self.rings[monitor] = t.either(self.rings[monitor], self.guard)

    def begins(self, clause: ir.Clause) -> Value:
        return self._begins.get(clause, 0)

    def acts(self, rule: ir.Rule) -> Value:
        return t.any_of(begins for clause, begins in self._begins.items() if clause.rule is rule)

    def input(self, statement: ir.Statement, now: Activation, low: int, high: int) -> Value:
        """The first time that a racer meets a question takes the first unknown, wherever in the turn that is."""
        key = (id(statement), now.owner)
        asked = self._asked[key]
        self._asked[key] = t.add(asked, self.guard)
        first, last = t.bounds(asked)
        result: Value | None = None
        for number in range(first, last + 1):
            value = self._inputs.setdefault((*key, number), t.unknown(low, high))
            result = value if result is None else t.select(t.equal(asked, number), value, result)
        assert result is not None
        return result

    def asked(self, answer: Value) -> None:
        self.answers.append((self.guard, answer))


def alike_states(one: State, other: State, counts: Callable[[ir.Variable], bool] = lambda v: v.compared) -> Value:
    return t.all_of(
        same(one.at(variable, *cell), other.at(variable, *cell))
        for variable, table in one.tables.items()
        if counts(variable) and table is not other.tables[variable]
        for cell in one.scene.cells(variable)
    )
