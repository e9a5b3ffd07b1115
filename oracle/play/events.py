"""What a game tells its host, and what it asks of people. Players are numbered clockwise from 0."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from oracle.engine.inputs import Question
from oracle.engine.race import Race
from oracle.engine.turns import Turn
from oracle.language.program import Track


@dataclass(frozen=True)
class RolledOff:
    rolls: dict[int, int]


@dataclass(frozen=True)
class LaidOut:
    cards: tuple[int, ...]


@dataclass(frozen=True)
class Drafted:
    player: int
    card: int


@dataclass(frozen=True)
class RaceAhead:
    number: int
    track: Track
    scores: tuple[int, ...]


@dataclass(frozen=True)
class Revealed:
    # By seat.
    cards: tuple[int, ...]


@dataclass(frozen=True)
class Starts:
    player: int


@dataclass(frozen=True)
class RaceResult:
    number: int
    race: Race
    starter: int
    turns: int
    called_off: bool
    # By player: the points of this race, and of the game so far.
    points: tuple[int, ...]
    scores: tuple[int, ...]


@dataclass(frozen=True)
class GameResult:
    races: tuple[RaceResult, ...]
    winners: tuple[int, ...]


News = RolledOff | LaidOut | Drafted | RaceAhead | Revealed | Starts | RaceResult | GameResult


@dataclass(frozen=True)
class DraftPick:
    player: int
    cards: tuple[int, ...]


@dataclass(frozen=True)
class EntryPick:
    player: int
    cards: tuple[int, ...]
    # Those that the player has already entered in this race.
    entered: tuple[int, ...]
    ahead: RaceAhead
    is_secret: bool


@dataclass(frozen=True)
class RacerPick:
    player: int
    race: Race
    seats: tuple[int, ...]


@dataclass(frozen=True)
class PowerPick:
    """Its options are the question's candidates, then declining if that is allowed."""

    player: int
    turn: Turn
    question: Question


Decision = DraftPick | EntryPick | RacerPick | PowerPick


class Host(Protocol):
    """It hears nothing while a journal is being replayed."""

    def tell(self, news: News) -> None: ...

    def decide(self, decision: Decision) -> int:
        """The index of the option that a person takes."""

    def pause(self, turn: Turn, due: tuple[int, ...]) -> None:
        """The turn is over, and one of `due` plays next: racers, or a player where racers are shared."""
