"""Finds out when no dice and no choices can end a race any more."""

from __future__ import annotations

from collections.abc import Iterable

from oracle.engine.race import Race
from oracle.play.bots import Bots


class StallWatch:
    """A race that cannot end must come back to a position, so only a repeat starts a search."""

    def __init__(self, bots: Bots, earlier: Iterable[Race] = ()) -> None:
        self._bots, self._seen = bots, set(map(_position, earlier))
        self._turns = self._next_search = 0
        self.is_repeating = False

    def is_stalled(self, race: Race) -> bool:
        """Call it before each turn."""
        self.is_repeating = (position := _position(race)) in self._seen
        self._seen.add(position)
        self._turns += 1
        if not self.is_repeating or self._turns < self._next_search:
            return False
        if (verdict := self._bots.can_end(race)) is None:
            self._next_search = 2 * self._turns
        return verdict is False


def _position(race: Race) -> tuple[int, ...]:
    compared = (each for each in race.program.variables if each.compared and not each.of_series)
    return tuple(value for each in compared for value in race.state[each.offset : each.offset + each.size])
