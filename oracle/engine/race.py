"""One race: who runs, on which track, and its state as a vector of bounded integers."""

from __future__ import annotations

from dataclasses import dataclass, replace

from oracle.language import ir
from oracle.language.program import BLANK, Program, Track


@dataclass
class Race:
    program: Program
    track: Track
    # The card in each seat, clockwise.
    cards: tuple[int, ...]
    state: list[int]
    over: bool = False

    @classmethod
    def new(cls, program: Program, track: Track, cards: tuple[int, ...], first: int = 0) -> Race:
        """Nobody is on the board yet: start it, or lay it out and resume it."""
        race = cls(program, track, cards, list(program.initial_state))
        race.write(program.variable_named("active racer"), (), first)
        return race

    def copy(self) -> Race:
        return replace(self, state=list(self.state))

    def read(self, variable: ir.Variable, *indices: int) -> int:
        cell = variable.cell(*indices)
        return variable.initial if cell is None else self.state[cell]

    def write(self, variable: ir.Variable, indices: tuple[int, ...], value: int) -> bool:
        """Whether anything changed."""
        cell, value = variable.cell(*indices), variable.range.clamp(value)
        if cell is None or self.state[cell] == value:
            return False
        self.state[cell] = value
        return True

    def names(self) -> list[str]:
        """Racers with no power are numbered from the second on."""
        names = [self.program.card_name(card) for card in self.cards]
        blanks = [seat for seat, card in enumerate(self.cards) if card == ir.NO_CARD]
        for number, seat in enumerate(blanks[1:], start=2):
            names[seat] = f"{BLANK} {number}"
        return names
