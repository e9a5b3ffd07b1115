"""A solver that keeps up with what a scene takes for granted."""

from __future__ import annotations

from oracle.verify import terms as t
from oracle.verify.sat import Sat
from oracle.verify.scene import Scene
from oracle.verify.solver import Solver
from oracle.verify.terms import Value


class Prover:
    """A scene gains facts as its cells are read. Each of them holds in each of `copies` copies."""

    # A worker sets this from the check's options.
    usual_solver: type[Solver] = Sat

    def __init__(self, scene: Scene, solver: Solver | None = None, copies: int = 1) -> None:
        self._scene, self._solver = scene, solver or self.usual_solver()
        self._told = [0] * copies
        self.require, self.value, self.allow = self._solver.require, self._solver.value, self._solver.allow

    def use_copies(self, copies: int) -> None:
        self._told += [0] * (copies - len(self._told))

    def named(self, truth: Value) -> Value:
        """The same truth, in a form whose value is quick to read."""
        if isinstance(truth, int):
            return truth
        self.require(t.equal(name := t.unknown(0, 1, shared=True), truth))
        return name

    def possible(self, *truths: Value) -> bool:
        if any(truth == 0 for truth in truths):
            return False
        for number, told in enumerate(self._told):
            for fact in self._scene.facts[told:]:
                self.require(t.copy(fact, number))
            self._told[number] = len(self._scene.facts)
        return self._solver.possible(*truths)
