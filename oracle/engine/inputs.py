"""Dice and choices come from outside the engine."""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from typing import Protocol

from oracle.engine.race import Race
from oracle.language import ir


@dataclass(frozen=True)
class Question:
    """A bare "may" has the type truth and the one candidate 1."""

    decider: int
    rule: ir.Rule | None
    type: ir.Type
    candidates: tuple[int, ...]
    optional: bool
    leads_to_choice: bool = False
    is_offer: bool = False
    # For wording it: the rule in which it is written, and what that calls the thing to choose.
    asker: ir.Rule | None = field(default=None, compare=False)
    name: str = field(default="", compare=False)
    is_secret: bool = field(default=False, compare=False)
    # A racer, a value of the game's kind of player, or between races one of the players at the table.
    decider_type: ir.Type = field(default=ir.RACER, compare=False)

    @property
    def options(self) -> tuple[int | None, ...]:
        """The candidates, then None for declining if that is allowed."""
        return (*self.candidates, *[None] * self.optional)


class Inputs(Protocol):
    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        """One of the candidates, by chance. One that is more likely than others is listed more often."""

    def answer(self, race: Race, question: Question) -> int | None:
        """One of the candidates, or None to decline an optional question."""


class RandomInputs:
    """Fair dice, and players who take an option as often as `eagerness` says."""

    def __init__(self, chance: random.Random, eagerness: float = 0.5) -> None:
        self.chance = chance
        self.eagerness = eagerness

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        return self.chance.choice(candidates)

    def answer(self, race: Race, question: Question) -> int | None:
        if question.optional and self.chance.random() >= self.eagerness:
            return None
        return self.chance.choice(question.candidates)


class Odometer:
    """Each turn played with it takes the next combination of dice and choices."""

    def __init__(self) -> None:
        self._wheels: list[list[int]] = []
        self._at = 0

    def _pick(self, options: int) -> int:
        if self._at == len(self._wheels):
            self._wheels.append([0, options])
        self._at += 1
        return self._wheels[self._at - 1][0]

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        return candidates[self._pick(len(candidates))]

    def answer(self, race: Race, question: Question) -> int | None:
        options = (*question.candidates, *[None] * question.optional)
        return options[self._pick(len(options))]

    def advance(self) -> bool:
        self._at = 0
        while self._wheels and self._wheels[-1][0] + 1 == self._wheels[-1][1]:
            self._wheels.pop()
        if self._wheels:
            self._wheels[-1][0] += 1
        return bool(self._wheels)
