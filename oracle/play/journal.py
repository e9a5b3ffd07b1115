"""Every die and decision of a game, in order. To resume or undo is to play the game again from its journal."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from oracle.engine.cases import Json
from oracle.language.errors import BadInput


class Rewound(Exception):
    """The journal was cut short, so the game has to begin again."""


class Misfit(BadInput):
    """The journal holds something that the rules do not allow at that point."""


class Journal:
    def __init__(self, moves: Sequence[Json] = ()) -> None:
        self.moves = list(moves)
        self.at = 0
        self._stops: list[int] = []

    @property
    def is_replaying(self) -> bool:
        return self.at < len(self.moves)

    def settle(self, options: Sequence[Json], decide: Callable[[], int]) -> int:
        """The index of the option that was taken here before, or else of the one that `decide` takes."""
        if not self.is_replaying:
            index = decide()
            self.moves.append(options[index])
        elif self.moves[self.at] in options:
            index = options.index(self.moves[self.at])
        else:
            raise self.misfit()
        self.at += 1
        return index

    def misfit(self) -> Misfit:
        move = json.dumps(self.moves[self.at], ensure_ascii=False)[:60]
        return Misfit(
            f"move {self.at + 1}, {move}, does not fit the rules; they or the file changed since it was saved"
        )

    def mark_stop(self) -> None:
        """`undo` can come back to here."""
        self._stops.append(self.at)

    def undo(self) -> None:
        """Raises `Rewound`, unless there is no earlier stop."""
        if earlier := [stop for stop in self._stops if stop < self.at]:
            del self.moves[earlier[-1] :]
            self.at, self._stops = 0, []
            raise Rewound
