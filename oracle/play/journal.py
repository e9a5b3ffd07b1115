"""A game so far: how each of its phases left it, and the dice and decisions of the one in hand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from oracle.engine.cases import Json
from oracle.engine.race import Race
from oracle.engine.series import Phase, Table
from oracle.play.results import RaceResult

# The table looks at the board after each of these.
PAUSED_AFTER = (Phase.START, Phase.TURN, Phase.CALL_OFF)


class Rewound(Exception):
    """The journal has gone back, so the game has to be taken up from it again."""


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A phase that is over. Its race stands, whatever the rules would now make of its moves."""

    phase: Phase
    race: Race
    moves: tuple[Json, ...] = ()
    # How many of the moves came before each pick of a card that a person made.
    picks: tuple[int, ...] = ()
    # In the whole game so far.
    draws: int = 0
    # If it settled a race.
    result: RaceResult | None = None


def index_of(move: Json, options: Sequence[Json]) -> int | None:
    """To Python, true is 1."""
    return next((at for at, option in enumerate(options) if option == move and type(option) is type(move)), None)


def upcoming(table: Table, history: Sequence[Checkpoint]) -> tuple[Phase | None, Race]:
    return table.after(history[-1].phase, history[-1].race) if history else (Phase.TEAMS, table.opening())


class Journal:
    def __init__(self, history: Sequence[Checkpoint] = (), moves: Sequence[Json] = (), is_paused: bool = False) -> None:
        self.history, self.moves = list(history), list(moves)
        # Whether the table is still looking at what the last phase did.
        self.is_paused = is_paused
        self.at = 0
        self._picks: list[int] = []

    @property
    def is_replaying(self) -> bool:
        return self.at < len(self.moves)

    @property
    def results(self) -> tuple[RaceResult, ...]:
        return tuple(each.result for each in self.history if each.result)

    @property
    def this_race(self) -> list[Checkpoint]:
        """From its start."""
        starts = (at for at in reversed(range(len(self.history))) if self.history[at].phase is Phase.START)
        return self.history[next(starts, len(self.history)) :]

    def settle(self, options: Sequence[Json], decide: Callable[[], int], object_to: Callable[[], None]) -> int:
        """The index of the option that was taken here before, or else of the one that `decide` takes.

        If the rules no longer offer what was taken, the rest of the phase is played anew.
        """
        index = index_of(self.moves[self.at], options) if self.is_replaying else None
        if index is None:
            if self.is_replaying:
                del self.moves[self.at :]
                object_to()
            index = decide()
            self.moves.append(options[index])
        self.at += 1
        return index

    def mark_pick(self) -> None:
        """`undo` can come back to here."""
        self._picks.append(self.at)

    def close(self, phase: Phase, race: Race, draws: int, result: RaceResult | None = None) -> None:
        self.history.append(Checkpoint(phase, race, tuple(self.moves[: self.at]), tuple(self._picks), draws, result))
        self.is_paused = phase in PAUSED_AFTER
        self.moves, self.at, self._picks = [] if self.is_paused else self.moves[self.at :], 0, []

    def undo(self) -> None:
        """Goes back to the last pause or pick and raises `Rewound`, unless there is none."""
        history = self.history[: len(self.history) - self.is_paused]
        moves, picks = tuple(self.moves), tuple(pick for pick in self._picks if pick < self.at)
        while not picks and history and history[-1].phase not in PAUSED_AFTER:
            last = history.pop()
            moves, picks = last.moves, last.picks
        if picks or history:
            self.history, self.moves, self.is_paused = history, list(moves[: picks[-1]] if picks else ()), not picks
            self.at, self._picks = 0, []
            raise Rewound
