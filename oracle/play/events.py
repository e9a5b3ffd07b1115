"""What a game tells its host, and what it asks of people. Players are numbered clockwise from 0."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from oracle.engine.inputs import Question
from oracle.engine.race import Race
from oracle.engine.trace import Step
from oracle.engine.turns import Turn
from oracle.language.program import Track
from oracle.play.results import GameResult, RaceResult


@dataclass(frozen=True)
class Told:
    """What a rule says between races."""

    race: Race
    step: Step


@dataclass(frozen=True)
class LaidOut:
    cards: tuple[int, ...]


@dataclass(frozen=True)
class RaceAhead:
    number: int
    track: Track
    scores: tuple[int, ...]


@dataclass(frozen=True)
class Revealed:
    race: Race


@dataclass(frozen=True)
class RaceOver:
    race: Race
    result: RaceResult


@dataclass(frozen=True)
class PlayedAnew:
    """The rules no longer offer what the journal has for the phase in hand."""


News = Told | LaidOut | RaceAhead | Revealed | RaceOver | PlayedAnew | GameResult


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

    def pause(self, turn: Turn | None, race: Race, due: tuple[int, ...]) -> None:
        """A turn has left the race so, and one of `due` plays next: racers, or a player where racers are shared.

        There is no turn to show if the rules would now play it otherwise.
        """
