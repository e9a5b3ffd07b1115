"""Plays one line-up under two sets of rules at once, as terms: from any position, with the same dice and choices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oracle.diff.partings import PRIZE, Rivals
from oracle.engine.cases import Case, Entrant
from oracle.engine.limits import OutOfEffort
from oracle.engine.race import Race
from oracle.engine.tables import POSITION
from oracle.language import ir
from oracle.language.program import Track
from oracle.symbolic import terms as t
from oracle.symbolic.exact import Exact, Inputs
from oracle.symbolic.execution import Activation
from oracle.symbolic.scene import same
from oracle.symbolic.state import State
from oracle.symbolic.terms import Value
from oracle.verify.layouts import Layout, play_turn, variable_key

_DEPTHS = (2, 3)
_ON_THE_TABLE = (*POSITION, "winner", "runner-up", "active racer", PRIZE)


class _Twin(Exact):
    """Dice are shared in the order in which they are rolled, and answers in the order in which a racer gives them."""

    def __init__(self, state: State, depth: int, inputs: Inputs) -> None:
        super().__init__(state, depth)
        self._shared = inputs
        self._counts: dict[object, Value] = {}

    def input(self, statement: ir.Statement, now: Activation, low: int, high: int) -> Value:
        key = (ir.NOBODY if isinstance(statement, ir.Draw) else now.owner, type(statement), low, high)
        count = self._counts.get(key, 0)
        self._counts[key], (first, last) = t.add(count, self.guard), t.bounds(count)
        result = self._shared.setdefault((*key, first), t.unknown(low, high))
        for at in range(first + 1, last + 1):
            result = t.select(t.equal(count, at), self._shared.setdefault((*key, at), t.unknown(low, high)), result)
        return result


class Twins:
    def __init__(self, rivals: Rivals, tracks: tuple[Track, Track], cards: Sequence[int]) -> None:
        self._rivals, self._tracks = rivals, tracks
        self._layout = Layout(rivals.left, tracks[0], cards)
        # Whether the start of a race and every turn leave the same state, memory included.
        self.is_proved = False

    def suspects(self) -> Iterator[Case]:
        """Cases in which Z3 sees them part. `is_proved` is settled once these run out."""
        layout, prover = self._layout, self._layout.prover
        try:
            for depth in _DEPTHS:
                one, other = self._runs(depth, at_start=False)
                too_deep = t.either(one.too_deep, other.too_deep)
                if outcome := layout.witness(one, t.both(t.negate(too_deep), _differ(one, other, _ON_THE_TABLE))):
                    yield outcome.case
                    return
                if not prover.possible(too_deep):
                    break
            else:
                return
            first, second = self._runs(depth, at_start=True)
            if prover.possible(t.any_of((first.too_deep, second.too_deep, _differ(first, second)))):
                names = Race.new(layout.program, layout.track, layout.cards).names()
                yield Case("found", tuple(Entrant(name, 0) for name in names), layout.track.name, turns=0, start=True)
                return
            self.is_proved = not prover.possible(_differ(one, other))
        except (OutOfEffort, RecursionError):
            return

    def _runs(self, depth: int, *, at_start: bool) -> list[_Twin]:
        inputs: Inputs = {}
        right = self._layout.state(self._rivals.right, self._tracks[1], at_start=at_start)
        runs = [_Twin(state, depth, inputs) for state in (self._layout.state(at_start=at_start), right)]
        for run in runs:
            if at_start:
                run.perform(run.policies.start, (), Activation())
            else:
                play_turn(run)
        return runs


def _differ(one: Exact, other: Exact, names: Sequence[str] | None = None) -> Value:
    """In the variables with these names, or else in any that both have and that outlasts the turn."""
    left, right = one.final_state(), other.final_state()
    theirs = {variable_key(right.scene.program, each): each for each in right.scene.program.variables}
    is_over = [t.any_of(guard for guard, _ in run.endings) for run in (one, other)]
    alike = [t.equal(*is_over)]
    for variable in left.scene.program.variables:
        counts = (variable.name in names and variable.card == ir.NO_CARD) if names else not variable.per_turn
        if counts and (twin := theirs.get(variable_key(left.scene.program, variable))):
            alike += (same(left.at(variable, *cell), right.at(twin, *cell)) for cell in left.scene.cells(variable))
    return t.negate(t.all_of(alike))
