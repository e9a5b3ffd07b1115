"""What came of some races. Everything is a whole number, so tallies add up alike in any order and grouping."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, field

from oracle.compiled.counters import CARD_COUNTS, CHAIN_HEADER, CHAINS_KEPT, OCCURRENCES, PLAYER_COUNTS, Counters
from oracle.language import ir


@dataclass(frozen=True)
class Occurrence:
    """In how many races something came up, and the number of the first of them, counting from 0."""

    races: int = 0
    first: int | None = None

    def __add__(self, other: Occurrence) -> Occurrence:
        firsts = [each.first for each in (self, other) if each.first is not None]
        return Occurrence(self.races + other.races, min(firsts, default=None))


@dataclass(frozen=True)
class CardRecord:
    races: int = 0
    first: int = 0
    second: int = 0
    # What it gained in its own races; in a game that can be below 0.
    bronze: int = 0
    bronze_squared: int = 0
    games_won: int = 0

    def __add__(self, other: CardRecord) -> CardRecord:
        return CardRecord(*map(sum, zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class PlayerRecord:
    # Races that one of the player's racers won.
    first: int = 0
    points: int = 0
    games_won: int = 0

    def __add__(self, other: PlayerRecord) -> PlayerRecord:
        return PlayerRecord(*map(sum, zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class Chain:
    """The turn of a race in which most reactions began. Turn 0 is what happens before the race."""

    length: int
    race: int
    turn: int
    track: int
    cards: tuple[int, ...]


@dataclass
class Tally:
    turns: int = 0
    # Every race is in exactly one of these five.
    finished: Occurrence = Occurrence()
    endless: Occurrence = Occurrence()
    too_long: Occurrence = Occurrence()
    past_a_limit: Occurrence = Occurrence()
    # The rules gave its game up before it began.
    unplayable: Occurrence = Occurrence()
    with_a_cut: Occurrence = Occurrence()
    # By the clause's number in the module.
    cuts: dict[int, Occurrence] = field(default_factory=dict)
    cards: dict[int, CardRecord] = field(default_factory=dict)
    # Wins by seat, counted from the one who starts.
    seats: Counter[int] = field(default_factory=Counter)
    # In whole games, clockwise from 0.
    players: dict[int, PlayerRecord] = field(default_factory=dict)
    # By a featured card's place in the pool, and another card: the races that had both, and those that the first won.
    beside: Counter[tuple[int, int]] = field(default_factory=Counter)
    won_beside: Counter[tuple[int, int]] = field(default_factory=Counter)
    # How many finished races took each number of turns.
    lengths: Counter[int] = field(default_factory=Counter)
    chains: list[Chain] = field(default_factory=list)

    @property
    def unfinished(self) -> int:
        return self.endless.races + self.too_long.races + self.past_a_limit.races + self.unplayable.races

    @property
    def races(self) -> int:
        return self.finished.races + self.unfinished

    @classmethod
    def read(cls, words: Sequence[int], counters: Counters, racers: int) -> Tally:
        def rows(section: str, size: int) -> Iterator[Sequence[int]]:
            numbers = words[counters.sections[section]]
            return (numbers[at : at + size] for at in range(0, len(numbers), size))

        def occurrence(row: Sequence[int]) -> Occurrence:
            return Occurrence(*row) if row[0] else Occurrence()

        cards = enumerate(rows("cards", len(CARD_COUNTS)), start=ir.NO_CARD)
        tally = cls(
            turns=words[counters.sections["turns_played"]][0],
            cuts={clause: occurrence(row) for clause, row in enumerate(rows("clauses_cut", 2)) if row[0]},
            cards={card: CardRecord(**dict(zip(CARD_COUNTS, row, strict=True))) for card, row in cards if row[0]},
            seats=+Counter(dict(enumerate(words[counters.sections["seats"]]))),
            players={at: PlayerRecord(*row) for at, row in enumerate(rows("players", len(PLAYER_COUNTS))) if any(row)},
            lengths=Counter({turns: races for turns, races in enumerate(words[counters.sections["lengths"]]) if races}),
            chains=[
                Chain(row[0], row[1], row[2], row[3], tuple(row[CHAIN_HEADER:][:racers]))
                for row in rows("chains", counters.chain_words)
                if row[0]
            ],
        )
        pairs = words[counters.sections["pairs"]]
        for counts, numbers in (tally.beside, pairs[::2]), (tally.won_beside, pairs[1::2]):
            counts.update({divmod(at, counters.cards): count for at, count in enumerate(numbers) if count})
        for name in OCCURRENCES:
            setattr(tally, name, occurrence(words[counters.sections[f"races_{name}"]]))
        return tally

    def include(self, other: Tally) -> None:
        for name in ("turns", "lengths", "seats", "beside", "won_beside", *OCCURRENCES):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        for clause, cut in other.cuts.items():
            self.cuts[clause] = self.cuts.get(clause, Occurrence()) + cut
        for card, record in other.cards.items():
            self.cards[card] = self.cards.get(card, CardRecord()) + record
        for player, share in other.players.items():
            self.players[player] = self.players.get(player, PlayerRecord()) + share
        self.chains = sorted(self.chains + other.chains, key=lambda chain: (-chain.length, chain.race))[:CHAINS_KEPT]
