"""The numbers on which a module and its host agree. Each becomes a constant of the same name in `wat/`."""

from __future__ import annotations

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    ASKING = 1
    # A sweep pauses with these.
    CUT = 2
    TOO_MANY_BRANCHES = 3
    # The module traps with these.
    TOO_MANY_FIRINGS = 4
    TOO_DEEP = 5
    TOO_LARGE = 6


class Source(IntEnum):
    """Where dice and choices come from. The first four are the policies of simulated players."""

    LOOKAHEAD = 0
    RANDOM = 1
    ALWAYS = 2
    NEVER = 3
    # A player who looks ahead is imagining the rest of the turn.
    FORESIGHT = 4
    SEARCH = 5
    HOST = 6


class Habit(IntEnum):
    """How a choice is made that pays only after the turn."""

    STRONGEST = 1
    WEAKEST = 2
    ONESELF = 3
    DECLINE = 4
    BY_LOT = 5


# A race is searched for a way to end after this many turns, and again each time that they have doubled.
FIRST_SUSPICION = 250
MOST_TURNS = 2000

LIMITS = {
    "FIRST_SUSPICION": FIRST_SUSPICION,
    "MOST_TURNS": MOST_TURNS,
    "MOST_TURNS_SEARCHED": 200_000,
    # A player weighs every result of two six-sided dice, and one result of any die after them.
    "MOST_ROLLS_FORESEEN": 36,
    "MOST_DECISIONS": 64,
    "MOST_GUESSES": 32,
    "TOP_MERIT": 2500,
}
