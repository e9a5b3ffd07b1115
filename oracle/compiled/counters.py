"""Where `wat/races.wat` keeps its counts. All are 64-bit numbers, in one block that the host reads at once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from oracle.compiled.protocol import MOST_TURNS

CHAINS_KEPT = 5
# For so many of the featured cards, the races and the wins beside each other card are counted.
MOST_PAIRED = 64
# Each of these, and each clause, has a count of races and then the number of the first of them.
OCCURRENCES = ("finished", "endless", "too_long", "past_a_limit", "with_a_cut", "unplayable")
CARD_COUNTS = ("races", "first", "second", "bronze", "bronze_squared", "games_won")
PLAYER_COUNTS = ("first", "points", "games_won")
# A chain has its length, race, turn and track, and then the cards by seat.
CHAIN_HEADER = 4


@dataclass(frozen=True)
class Counters:
    cards: int
    clauses: int
    seats: int
    players: int

    @property
    def chain_words(self) -> int:
        return CHAIN_HEADER + self.seats

    @property
    def paired(self) -> int:
        return min(self.cards, MOST_PAIRED)

    @cached_property
    def sections(self) -> dict[str, slice]:
        sizes = {f"races_{name}": 2 for name in OCCURRENCES} | {
            "turns_played": 1,
            # The first row is for racers with no card.
            "cards": (self.cards + 1) * len(CARD_COUNTS),
            # Wins, by seat from the one who starts.
            "seats": self.seats,
            "players": self.players * len(PLAYER_COUNTS),
            "pairs": self.paired * self.cards * 2,
            "clauses_cut": 2 * self.clauses,
            "chains": CHAINS_KEPT * self.chain_words,
            "lengths": MOST_TURNS + 1,
        }
        sections, start = {}, 0
        for name, size in sizes.items():
            sections[name], start = slice(start, start + size), start + size
        return sections

    @property
    def bytes(self) -> int:
        return 8 * int(self.sections["lengths"].stop)

    def constants(self, address: int) -> dict[str, int]:
        constants = {name.upper(): address + 8 * section.start for name, section in self.sections.items()}
        constants |= {f"CARD_{name.upper()}": 8 * at for at, name in enumerate(CARD_COUNTS)}
        constants |= {f"PLAYER_{name.upper()}": 8 * at for at, name in enumerate(PLAYER_COUNTS)}
        return constants | {
            "PAIRED": self.paired,
            "PAIRS_ROW": self.cards,
            "PLAYER_BYTES": 8 * len(PLAYER_COUNTS),
            "CARD_BYTES": 8 * len(CARD_COUNTS),
            "CHAIN_BYTES": 8 * self.chain_words,
            "LAST_CHAIN": constants["CHAINS"] + 8 * self.chain_words * (CHAINS_KEPT - 1),
        }
