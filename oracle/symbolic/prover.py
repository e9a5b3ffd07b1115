"""A solver that keeps up with what a scene takes for granted."""

from __future__ import annotations

from oracle.symbolic import terms as t
from oracle.symbolic.scene import Scene
from oracle.symbolic.smt import Z3
from oracle.symbolic.terms import Value


class Prover:
    """A scene gains facts as its cells are read. Each of them holds in each of `copies` copies."""

    def __init__(self, scene: Scene, solver: Z3, copies: int = 1) -> None:
        self._scene, self.solver = scene, solver
        self._told = [0] * copies
        self.require, self.value = solver.require, solver.value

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
        return self.solver.possible(*truths)
