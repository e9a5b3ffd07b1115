"""The numbers on which a module and its host agree. Each becomes a constant of the same name in `wat/`."""

from __future__ import annotations

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    ASKING = 1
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


class Trouble(IntEnum):
    """The monitors that a watched module has of itself. A program's own are numbered after them."""

    # The loop rule, or a cap, cut a chain.
    LOOP = 0
    # The turn ends otherwise with the waiting racers reseated; and so, with somebody taking a place in it.
    SEATING = 1
    SEATING_AT_THE_LINE = 2
    ENDLESS = 3
    DRAGS = 4
    PAST_A_LIMIT = 5
    # No fault: the turn ends otherwise without the power of any one of some cards.
    INTERACTION = 6
    # The racer to move stays so, turn after turn and with any luck that was tried.
    KEEPS_THE_TURN = 7


class Fate(IntEnum):
    """What can become of a race from some position."""

    ENDS = 0
    # It is proved that no dice and no choices end it; or no dice, while everybody keeps to one habit.
    STUCK = 1
    STUCK_BY_CHOICE = 2
    # Nothing is proved, but it did not end when it was played on.
    UNENDED = 3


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
