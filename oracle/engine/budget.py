"""How much a search or a proof may do. It is counted in steps and not in time, so a result is the same everywhere."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Budget:
    # Of the solver, for one claim or one share of it. A million are about a third of a second.
    steps: int = 14_000_000
    # How many times the usual number of games, positions and examples are played.
    play: float = 1

    def times(self, *, steps: float = 1, play: float = 1) -> Budget:
        return replace(self, steps=int(self.steps * steps), play=self.play * play)

    def of(self, usual: float) -> int:
        return max(int(usual * self.play), 1)
