"""How a bot answers a power's question: it imagines the rest of the turn for each option. It knows no card."""

from __future__ import annotations

import random
from collections import deque

from oracle.engine.inputs import Question
from oracle.engine.race import Race
from oracle.engine.table import terms
from oracle.engine.table.setup import Setup
from oracle.engine.table.turns import Turn, running
from oracle.language import ir

# Futures imagined for an option. Their next dice show different faces.
_FUTURES = 6
# What a point, and a turn won or lost, are worth in spaces.
_POINT, _TURN = 3, 3.5


def best_option(setup: Setup, turn: Turn, player: int, options: list[int | None], chance: random.Random) -> int:
    """Its index. Among equals a bot acts rather than declines, and picks by lot."""
    luck = chance.getrandbits(32)
    worths = [(_foreseen(setup, turn, player, option, luck), option is not None, chance.random()) for option in options]
    return worths.index(max(worths))


def _foreseen(setup: Setup, turn: Turn, player: int, option: int | None, luck: int) -> float:
    total = 0.0
    for future in range(_FUTURES):
        inputs = _Imagined([*turn.inputs, option], future, random.Random(luck + future))
        standing = _standing(setup, Turn(turn.before, turn.action, with_steps=False).play(inputs), player)
        if not inputs.has_drawn:
            return standing
        total += standing
    return total / _FUTURES


def _standing(setup: Setup, turn: Turn, player: int) -> float:
    """The player's lead over the others, added up."""
    race, lead = turn.race, 0.0
    space, tripped = map(race.program.variable_named, ("space", "tripped"))
    on_track, claimant = running(race), turn.claimant
    for seat in range(len(race.cards)):
        progress: float = race.read(space, seat) + _POINT * setup.terms(terms.SCORE, seat, race=race)
        if seat in on_track:
            progress += _TURN * ((seat == claimant) - race.read(tripped, seat))
        lead += progress * (len(setup.players) - 1 if setup.owner(seat) == player else -1)
    return lead


class _Imagined:
    """The turn so far, then luck that is not the game's own. Later options are declined."""

    def __init__(self, past: list[int | None], future: int, chance: random.Random) -> None:
        self._past, self._future, self._chance = deque(past), future, chance
        self.has_drawn = False

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        if self._past:
            return self._past.popleft() or 0
        if self.has_drawn:
            return self._chance.choice(candidates)
        self.has_drawn = True
        return candidates[self._future * len(candidates) // _FUTURES]

    def answer(self, race: Race, question: Question) -> int | None:
        if self._past:
            return self._past.popleft()
        return None if question.optional else self._chance.choice(question.candidates)
