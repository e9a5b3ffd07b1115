"""How a bot answers a power's question: it imagines the rest of the turn for each option. It knows no card."""

from __future__ import annotations

import random
from collections import deque

from oracle.engine import settings as terms
from oracle.engine.inputs import Question, RandomInputs
from oracle.engine.race import Race
from oracle.engine.turns import Turn, running
from oracle.language import ir
from oracle.play.secrets import Entry, entries, held_by, secret_variables
from oracle.play.setup import Setup

# Futures imagined for an option. Their next dice show different faces.
_FUTURES = 6
# What a point, and a turn won or lost, are worth in spaces.
_POINT, _TURN = 3, 3.5

_Guess = dict[Entry, int]


def best_option(setup: Setup, turn: Turn, player: int, options: list[int | None], chance: random.Random) -> int:
    """Its index. Among equals a bot acts rather than declines, and picks by lot."""
    luck = chance.getrandbits(32)
    guesses = [_guess(setup, turn.before, player, random.Random(f"{luck} {future}")) for future in range(_FUTURES)]
    worths = [
        (_foreseen(setup, turn, player, option, luck, guesses), option is not None, chance.random())
        for option in options
    ]
    return worths.index(max(worths))


def _guess(setup: Setup, race: Race, player: int, chance: random.Random) -> _Guess:
    """The secrets that the player does not hold, as another opening of the race would have dealt them."""
    own = set(held_by(setup, race, player))
    hidden = [entry for each in secret_variables(race.program) for entry in entries(race, each) if entry not in own]
    if not hidden:
        return {}
    opening = Turn(Race.new(race.program, race.track, race.cards), race.program.policies.start, with_steps=False)
    dealt = opening.play(RandomInputs(chance)).race
    return {(variable, at): dealt.read(variable, *at) for variable, at in hidden}


def _foreseen(setup: Setup, turn: Turn, player: int, option: int | None, luck: int, guesses: list[_Guess]) -> float:
    total = 0.0
    for future, guess in enumerate(guesses):
        inputs = _Imagined([*turn.inputs, option], future, random.Random(luck + future), guess)
        standing = _standing(setup, Turn(turn.before, turn.action, with_steps=False).play(inputs), player)
        if not inputs.has_drawn and not guess:
            return standing
        total += standing
    return total / _FUTURES


def _standing(setup: Setup, turn: Turn, player: int) -> float:
    """What `policy standing` says, or else the player's lead over the others, added up."""
    race, lead = turn.race, 0.0
    if standing := race.program.policies.standing:
        deciders = [player] if setup.shares_racers else setup.seats_of(player)
        return sum(setup.terms.value(standing, decider, race=race) for decider in deciders)
    own = setup.teams(race)[player]
    space, tripped = map(race.program.variable_named, ("space", "tripped"))
    on_track, claimant = running(race), turn.claimant
    for seat in range(len(race.cards)):
        progress: float = race.read(space, seat) + _POINT * setup.terms(terms.SCORE, seat, race=race)
        if seat in on_track:
            progress += _TURN * ((seat == claimant) - race.read(tripped, seat))
        lead += progress * (len(setup.players) - 1 if seat in own else -1)
    return lead


class _Imagined:
    """The turn so far, then luck and secrets that are not the game's own. Later options are declined."""

    def __init__(self, past: list[int | None], future: int, chance: random.Random, guess: _Guess) -> None:
        self._past, self._future, self._chance, self._guess = deque(past), future, chance, guess
        self.has_drawn = False

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        if self._past:
            return self._past.popleft() or 0
        if self.has_drawn:
            return self._chance.choice(candidates)
        self.has_drawn = True
        return candidates[self._future * len(candidates) // _FUTURES]

    def answer(self, race: Race, question: Question) -> int | None:
        if len(self._past) == 1:
            # Not sooner, since the turn so far may have depended on the real ones.
            for (variable, at), value in self._guess.items():
                race.write(variable, at, value)
        if self._past:
            return self._past.popleft()
        return None if question.optional else self._chance.choice(question.candidates)
