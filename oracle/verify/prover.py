"""A solver that keeps up with what a scene takes for granted."""

from __future__ import annotations

from oracle.verify import terms as t
from oracle.verify.scene import Scene
from oracle.verify.solver import Solver
from oracle.verify.terms import Value


class Prover(Solver):
    """A scene gains facts as its cells are read. Each of them holds in each of `copies` copies."""

    def __init__(self, scene: Scene, copies: int = 1) -> None:
        super().__init__()
        self._scene = scene
        self._told = [0] * copies

    def use_copies(self, copies: int) -> None:
        self._told += [0] * (copies - len(self._told))

    def possible(self, *truths: Value) -> bool:
        if any(truth == 0 for truth in truths):
            return False
        for number, told in enumerate(self._told):
            for fact in self._scene.facts[told:]:
                self.require(t.copy(fact, number))
            self._told[number] = len(self._scene.facts)
        return super().possible(*truths)
