"""Who plays, and what the table agreed on. Bad input is turned away here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from oracle.engine import settings as wordings
from oracle.engine.race import Race
from oracle.engine.rulesets import Ruleset
from oracle.engine.settings import Terms
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program, Track
from oracle.language.text import name_key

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
    # How many racers a player enters in a race, and holds in all. Both are 0 where players are not racers.
    entries: int
    team_size: int

    @classmethod
    def of(
        cls, program: Program, players: Sequence[Player], seed: int, draft: bool = False, tracks: Sequence[Track] = ()
    ) -> Setup:
        """`tracks` take turns; without any, the rules say which is run when."""
        terms, count = Terms(program), len(players)
        _check_names(players)
        if count not in (fitting := player_counts(program)):
            raise wrong_count(fitting, count)
        races = range(len(terms.race_numbers(count)))
        if program.policies.player:
            _check_shared_field(program, draft)
            entries = size = 0
        else:
            entries, size = terms(wordings.ENTRIES, count), terms(wordings.TEAM_SIZE, count)
            draft = draft or bool(terms.get(wordings.ALWAYS_DRAFTED))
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

    @property
    def shares_racers(self) -> bool:
        """Whether players are apart from the racers, and decide in their own name."""
        return self.program.policies.player is not None

    def player_of(self, decider: int) -> int:
        if not self.shares_racers:
            return self.owner(decider)
        if decider >= len(self.players):
            name = self.program.policies.decider_type.options[decider]
            raise BadInput(f"the rules call on {name}, but only {len(self.players)} people play")
        return decider

    def teams(self, race: Race) -> list[Sequence[int]]:
        """By player, the racers who score for them. Where racers are shared, that may be a secret."""
        players = range(len(self.players))
        if not self.shares_racers:
            return list(map(self.seats_of, players))
        wording = wordings.ENTRY.format(self.program.policies.decider_type.name)
        return [[seat] * (seat != ir.NOBODY) for seat in (self.terms(wording, each, race=race) for each in players)]

    def scores(self, race: Race) -> tuple[int, ...]:
        """By player."""
        return tuple(sum(self.terms(wordings.SCORE, seat, race=race) for seat in team) for team in self.teams(race))


def player_counts(program: Program) -> list[int]:
    """How many people can play by these rules, under the readings that they were loaded with."""
    terms = Terms(program)
    if program.policies.player:
        most = len(program.policies.decider_type.options)
        return [min(terms.get(wordings.PLAYERS, default=most), most)]
    # Seats are counted in racers, but nobody plays alone because doubles would fill two of them.
    return [each for each in program.seats if each * terms(wordings.ENTRIES, each) in program.seats]


def wrong_count(fitting: Sequence[int], count: int) -> BadInput:
    fewest, most = min(fitting, default=0), max(fitting, default=0)
    return BadInput(f"a game is for {f'{fewest} to ' * (fewest < most)}{most} players, not {count}")


def rules_for(ruleset: Ruleset, count: int) -> Program:
    """Where a reading says how many people play, it follows the table, unless it was given."""
    program = ruleset.program
    if not program.policies.player or count in (fitting := player_counts(program)):
        return program
    for _, other in ruleset.switches():
        if other.edition == ruleset.edition and ruleset.readings.items() <= other.readings.items():
            fitting += player_counts(other.program)
            if count in fitting:
                return other.program
    raise wrong_count(fitting, count)


def _check_shared_field(program: Program, draft: bool) -> None:
    if draft:
        raise BadInput(f"{program.name} has no teams to draft")
    if len(program.cards) < program.seats[0]:
        raise BadInput(f"a race needs {program.seats[0]} cards, but the game has {len(program.cards)}")


def _check_names(players: Sequence[Player]) -> None:
    keys = [name_key(player.name) for player in players]
    for player, key in zip(players, keys, strict=True):
        if not key or len(player.name) > _LONGEST_NAME or not player.name.isprintable():
            raise BadInput(f"a player's name is 1 to {_LONGEST_NAME} characters on one line, not `{player.name}`")
        if keys.count(key) > 1:
            raise BadInput(f"two players are called {player.name}")
