"""What to simulate. Bad input is turned away here."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from oracle.compiled.module import MOST_IN_POOL, MOST_RACES_A_GAME
from oracle.engine.series import Table, table_sizes, term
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
    # Where whole games are played. Its tracks are empty if the rules are to say which is run when.
    table: Table | None = None

    @classmethod
    def of(
        cls,
        program: Program,
        count: int,
        *,
        whole_games: bool = False,
        drafts: bool = False,
        seed: int = 0,
        racers: int | None = None,
        cards: tuple[int, ...] | None = None,
        featured: tuple[int, ...] = (),
        tracks: tuple[Track, ...] = (),
        policy: str = POLICIES[0],
    ) -> Plan:
        """`count` is of races or of games, and `racers` counts a game's players. The default is five."""
        if policy not in POLICIES:
            raise BadInput(unknown("policy", policy, POLICIES))
        pool, tracks, table = _pool(program, cards, featured), tuple(dict.fromkeys(tracks)), None
        if whole_games:
            table = _table(program, racers, drafts, tracks, pool, is_named=cards is not None)
            racers = _field_size(table, len(pool))
        else:
            # A game with too few cards of its own fills its seats with blanks.
            wanted = racers or (
                program.seats[0] if len(pool) >= program.seats[0] else min(_USUAL_RACERS, program.seats[-1])
            )
            pool += (ir.NO_CARD,) * (
                max(wanted, program.seats[0]) - len(pool) if cards is None and wanted in program.seats else 0
            )
            racers, tracks = _line_up_size(program, racers, len(pool)), tracks or program.tracks
        length = table.races if table else 1
        if not 1 <= count <= MOST_RACES // length:
            what = "games" if whole_games else "races"
            raise BadInput(f"the number of {what} runs from 1 to {MOST_RACES // length:,}, not {count:,}")
        return cls(program, count * length, seed, racers, pool, pool[: len(featured)], tracks, policy, table)

    @classmethod
    def as_asked(cls, program: Program, races: int, racers: int | None = None, **options: Any) -> Plan:
        """Single races, unless every player runs several racers. Only a game gives them owners, so games are played."""
        tables = [Table(program, size) for size in table_sizes(program)] if program.policies.player is None else []
        fields = {_field_size(table, 0): table for table in tables}
        if not tables or any(size == table.players for size, table in fields.items()):
            return cls.of(program, races, racers=racers, **options)
        if racers is not None and racers not in fields:
            raise BadInput(f"a race has {listed(list(map(str, fields)), 'or')} racers, not {racers}")
        plan = cls.of(
            program, 1, whole_games=True, racers=None if racers is None else fields[racers].players, **options
        )
        if not 1 <= races <= MOST_RACES:
            raise BadInput(f"the number of races runs from 1 to {MOST_RACES:,}, not {races:,}")
        return replace(plan, races=-(-races // plan.game_length) * plan.game_length)

    @cached_property
    def players(self) -> int:
        """For whom racers score; 0 where each races for itself."""
        if self.table is None and self.program.policies.player:
            return max(table_sizes(self.program), default=0)
        return self.table.players if self.table else 0

    @cached_property
    def game_length(self) -> int:
        return self.table.races if self.table else 1

    @property
    def tracks_run(self) -> tuple[Track, ...]:
        return tuple(dict.fromkeys(self.table.schedule)) if self.table else self.tracks

    @property
    def games(self) -> int:
        return self.races // self.game_length if self.table else 0

    @property
    def needed(self) -> int:
        """How many of the pool are in play at once."""
        if self.table is None:
            return self.racers
        is_sampled = bool(self.featured) or ir.NO_CARD in self.pool
        return min(term(self.table.opening(), "cards needed"), len(self.pool)) if is_sampled else len(self.pool)


def _line_up_size(program: Program, racers: int | None, cards: int) -> int:
    seats = program.seats
    if racers is None:
        racers = max(min(_USUAL_RACERS, cards, seats[-1]), seats[0])
    if racers not in seats:
        raise BadInput(f"a race has {seats[0]} to {seats[-1]} racers, not {racers}")
    if cards < racers:
        raise BadInput(f"{racers} racers need {racers} cards, but the pool has {cards}; {BLANK} can fill it up")
    return racers


def _table(
    program: Program,
    players: int | None,
    drafts: bool,
    tracks: tuple[Track, ...],
    pool: tuple[int, ...],
    is_named: bool,
) -> Table:
    def seated(size: int) -> Table:
        return Table(program, size, drafts, tracks, frozenset(range(len(program.cards))), ir.NO_CARD in pool)

    def shortfall(table: Table) -> int:
        return term(table.opening(), "cards needed") - len(pool)

    if players is None:
        sizes = table_sizes(program)
        served = [size for size in sizes if not is_named or shortfall(seated(size)) <= 0]
        served = served or sorted(sizes, key=lambda size: shortfall(seated(size)))[:1]
        players = min(served or [0], key=lambda size: abs(size - _USUAL_RACERS) + (size > _USUAL_RACERS) * 99)
    table = seated(players)
    if is_named and program.policies.player is None and (missing := shortfall(table)) > 0:
        need = f"a game of {table.races} races for {players} players needs {len(pool) + missing} cards"
        raise BadInput(f"{need}, but the pool has {len(pool)}; {BLANK} can fill it up")
    if not 1 <= table.races <= MOST_RACES_A_GAME:
        raise BadInput(f"the rules give a game {table.races} races, but it has to have from 1 to {MOST_RACES_A_GAME}")
    return table


def _field_size(table: Table, cards: int) -> int:
    seats = table.program.seats
    if table.program.policies.player:
        return max(min(cards, seats[-1]), seats[0])
    return table.players * term(table.opening(), "entries")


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
