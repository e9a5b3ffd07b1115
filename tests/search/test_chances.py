from functools import cache

import pytest

from oracle.ask.chances import chances
from oracle.ask.reading import read_question
from tests.support import game


def from_here(text, races=4000):
    return chances(game(), read_question(game(), text).case, races)


@cache
def exact(mine, theirs):
    """The chance that a racer with no power wins on its turn, from the distances left."""
    return sum(1 if die >= mine else 1 - exact(theirs, mine - die) for die in range(1, 7)) / 6


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ("Blank on 18, Blank 2 on 21", exact(12, 9)),
        ("Blank on 18, Blank 2 on 21; Blank rolls 6", 1 - exact(9, 6)),
    ],
)
def test_the_interval_holds_the_exact_chance(text, chance):
    found = from_here(text)
    assert found.first["Blank"].low < chance < found.first["Blank"].high < found.first["Blank"].low + 0.04
    assert found.second["Blank 2"] == found.first["Blank"]


def test_a_race_that_the_first_turn_ends_is_certain():
    found = from_here("Blank on 29, Blank 2 has finished; Blank rolls 1")
    assert (found.first["Blank 2"].value, found.second["Blank"].value) == (1, 1)


def test_races_that_cannot_end_are_counted_apart():
    program = game("card Glue\n  modify the main move of a racer: set it to 0\n")
    found = chances(program, read_question(program, "Glue on 3, Blank on 4").case, races=5)
    assert (found.unfinished, found.first["Glue"].value) == (5, 0)
