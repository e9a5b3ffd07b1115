"""What to simulate. Bad input is turned away here."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from oracle.compiled.glue import RACE_NUMBER, game_variable
from oracle.compiled.module import MOST_IN_POOL
from oracle.engine.settings import NUMBER_OF_RACE, RACES_FOR, Terms
from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.program import BLANK, Program, Track
from oracle.language.text import listed

POLICIES = ("lookahead", "random", "always", "never")
MOST_RACES = 2_000_000_000

_USUAL_RACERS = 5


@dataclass(frozen=True)
class Plan:
    program: Program
    races: int
    seed: int
    racers: int
    # The cards that are dealt from. Every deal has one of `featured`, which come first in it.
    pool: tuple[int, ...]
    featured: tuple[int, ...]
    # They take turns.
    tracks: tuple[Track, ...]
    policy: str
    # How many races make a game, or 1 where each race stands alone.
    game_length: int

    @classmethod
    def of(
        cls,
        program: Program,
        count: int,
        *,
        whole_games: bool = False,
        seed: int = 0,
        racers: int | None = None,
        cards: tuple[int, ...] | None = None,
        featured: tuple[int, ...] = (),
        tracks: tuple[Track, ...] = (),
        policy: str = POLICIES[0],
    ) -> Plan:
        """`count` is of races, or of games. The defaults are every card, every track and five racers."""
        if policy not in POLICIES:
            raise BadInput(unknown("policy", policy, POLICIES))
        length = _game_length(program) if whole_games else 1
        if not 1 <= count <= MOST_RACES // length:
            what = "games" if whole_games else "races"
            raise BadInput(f"the number of {what} runs from 1 to {MOST_RACES // length:,}, not {count:,}")
        pool = _pool(program, cards, featured)
        seats = program.seats
        if racers is None:
            racers = max(min(_USUAL_RACERS, len(pool) // length, seats[-1]), seats[0])
        if racers not in seats:
            raise BadInput(f"a race has {seats[0]} to {seats[-1]} racers, not {racers}")
        if whole_games and (numbers := _race_numbers(program, racers, length)) != [*range(1, length + 1)]:
            raise BadInput(
                f"for {racers} players, a game of {program.name} is races {listed(list(map(str, numbers)))}, but"
                f" --games plays all {length}; give another --racers, or let bots play it with `oracle play`"
            )
        if len(pool) < racers * length:
            need = f"a game of {length} races for {racers} players needs" if whole_games else f"{racers} racers need"
            raise BadInput(f"{need} {racers * length} cards, but the pool has {len(pool)}; {BLANK} can fill it up")
        tracks = tuple(dict.fromkeys(tracks)) or program.tracks
        return cls(program, count * length, seed, racers, pool, pool[: len(featured)], tracks, policy, length)

    @property
    def games(self) -> int:
        return self.races // self.game_length if self.game_length > 1 else 0


def _game_length(program: Program) -> int:
    number = game_variable(program, RACE_NUMBER)
    if number is None or number.indices or number.range.low != 1 or number.range.high < 2:
        raise BadInput(
            f"{program.name} has no series of races; that takes a line like `variable the race number: 1 to 4`"
        )
    return number.range.high


def _race_numbers(program: Program, players: int, length: int) -> list[int]:
    if not program.terms.keys() & {RACES_FOR, NUMBER_OF_RACE}:
        return [*range(1, length + 1)]
    return Terms(program).race_numbers(players)


def _pool(program: Program, cards: tuple[int, ...] | None, featured: tuple[int, ...]) -> tuple[int, ...]:
    """In a fixed order, so that the order in which cards are named changes nothing."""
    named = range(len(program.cards)) if cards is None else cards
    for card, count in Counter(named).items():
        if count > 1 and card != ir.NO_CARD:
            raise BadInput(f"{program.card_name(card)} is in the pool twice")
    pool = (*sorted(featured), *sorted(card for card in named if card not in featured))
    if len(pool) > MOST_IN_POOL:
        raise BadInput(f"a pool has at most {MOST_IN_POOL:,} cards")
    return pool
