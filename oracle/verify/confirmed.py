"""Two solvers that share no translation: what Glucose finds impossible, Z3 is asked again."""

from __future__ import annotations

from oracle.verify.sat import Sat
from oracle.verify.smt import Z3
from oracle.verify.solver import OutOfEffort
from oracle.verify.terms import Value

# Z3's share of the effort. Once that is spent, Glucose's word stands alone.
_SHARE = 0.05


class SolversDisagree(Exception):
    """A fault in this program or in a solver, never in the card."""


class Confirmed(Sat):
    def __init__(self) -> None:
        super().__init__()
        self._second = Z3()
        self._second.allow(_SHARE)
        self._untold: list[Value] = []
        self._has_given_up = False

    def require(self, truth: Value) -> None:
        super().require(truth)
        self._untold.append(truth)

    def allow(self, share: float = 1) -> None:
        super().allow(share)
        self._second.allow(_SHARE)
        self._has_given_up = False

    def possible(self, *truths: Value) -> bool:
        if super().possible(*truths):
            return True
        if not self._has_given_up:
            self._confirm(truths)
        return False

    def _confirm(self, truths: tuple[Value, ...]) -> None:
        untold, self._untold = self._untold, []
        for truth in untold:
            self._second.require(truth)
        try:
            if self._second.possible(*truths):
                raise SolversDisagree("Z3 finds possible what Glucose had ruled out")
        except OutOfEffort:
            self._has_given_up = True
