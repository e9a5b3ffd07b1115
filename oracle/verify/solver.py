"""What is asked of a solver. Its limit is a count of its own steps, so only `undecided` may vary between machines."""

from __future__ import annotations

from abc import ABC, abstractmethod

from oracle.verify.terms import Value

# The steps for all the questions put to one solver. It is about half a minute's work.
EFFORT = 100_000_000


class OutOfEffort(Exception):
    """The solver reached its limit. Whatever was asked is undecided."""


class Solver(ABC):
    # A worker sets this from the check's options.
    effort = EFFORT

    def __init__(self) -> None:
        self._allowed = self.effort

    @abstractmethod
    def require(self, truth: Value) -> None:
        """From now on it holds."""

    def possible(self, *truths: Value) -> bool:
        """Whether they can all hold. If so, `value` reads one way in which they do."""
        if any(truth == 0 for truth in truths):
            return False
        if (steps := self._allowed - self._spent()) <= 0 or (answer := self._answer(truths, steps)) is None:
            raise OutOfEffort
        return answer

    @abstractmethod
    def value(self, value: Value) -> int:
        """An unknown that had no part in the answer is at its lowest."""

    def allow(self, share: float = 1) -> None:
        """From now on it may spend this share of the effort."""
        self._allowed = self._spent() + int(self.effort * share)

    @abstractmethod
    def _answer(self, truths: tuple[Value, ...], steps: int) -> bool | None:
        """None if it takes more steps."""

    @abstractmethod
    def _spent(self) -> int: ...
