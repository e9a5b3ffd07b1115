"""Who plays, and what the table agreed on. Bad input is turned away here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from oracle.engine.race import Race
from oracle.engine.table import terms as wordings
from oracle.engine.table.terms import Terms
from oracle.language.errors import BadInput
from oracle.language.program import Program, Track
from oracle.language.text import name_key

_MOST_RACES = 99
_LONGEST_NAME = 30


@dataclass(frozen=True)
class Player:
    name: str
    is_bot: bool = False


@dataclass(frozen=True)
class Setup:
    terms: Terms
    # Clockwise.
    players: tuple[Player, ...]
    draft: bool
    # One for each race.
    tracks: tuple[Track, ...]
    seed: int
    # How many racers a player enters in a race, and holds in all.
    entries: int
    team_size: int

    @classmethod
    def of(
        cls, program: Program, players: Sequence[Player], seed: int, draft: bool = False, tracks: Sequence[Track] = ()
    ) -> Setup:
        """`tracks` take turns; without any, the rules say which is run when."""
        terms, count = Terms(program), len(players)
        _check_names(players)
        races = range(terms.count(wordings.RACES, most=_MOST_RACES))
        # Seats are counted in racers, but nobody plays alone because doubles would fill two of them.
        fitting = [each for each in program.seats if each * terms(wordings.ENTRIES, each) in program.seats]
        if count not in fitting:
            raise BadInput(f"a game is for {min(fitting, default=0)} to {max(fitting, default=0)} players, not {count}")
        entries, size = terms(wordings.ENTRIES, count), terms(wordings.TEAM_SIZE, count)
        if size < entries * len(races):
            raise BadInput(f"the rules give each player {size} cards, but the races take {entries * len(races)}")
        if size * count > len(program.cards):
            raise BadInput(f"{count} players need {size * count} cards, but the game has {len(program.cards)}")
        if len(tracks) > len(races):
            raise BadInput(f"a game has {len(races)} races, so it cannot use {len(tracks)} tracks")
        tracks = tracks or [
            program.tracks[terms.count(wordings.TRACK, race + 1, most=len(program.tracks)) - 1] for race in races
        ]
        return cls(
            terms, tuple(players), draft, tuple(tracks[race % len(tracks)] for race in races), seed, entries, size
        )

    @property
    def program(self) -> Program:
        return self.terms.program

    def seats_of(self, player: int) -> range:
        """Team-mates sit side by side."""
        return range(player * self.entries, (player + 1) * self.entries)

    def owner(self, seat: int) -> int:
        return seat // self.entries

    def scores(self, race: Race) -> tuple[int, ...]:
        """By player."""
        teams = map(self.seats_of, range(len(self.players)))
        return tuple(sum(self.terms(wordings.SCORE, seat, race=race) for seat in team) for team in teams)


def _check_names(players: Sequence[Player]) -> None:
    keys = [name_key(player.name) for player in players]
    for player, key in zip(players, keys, strict=True):
        if not key or len(player.name) > _LONGEST_NAME or not player.name.isprintable():
            raise BadInput(f"a player's name is 1 to {_LONGEST_NAME} characters on one line, not `{player.name}`")
        if keys.count(key) > 1:
            raise BadInput(f"two players are called {player.name}")
