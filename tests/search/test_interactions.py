from dataclasses import replace

import pytest

from oracle.engine.cases import Case, Entrant
from oracle.engine.outcome import play
from oracle.engine.renaming import without_power
from oracle.search.interactions import Interactions, with_both_acting
from tests.support import game


@pytest.fixture(scope="module")
def search():
    return Interactions(game())


def pair(*names):
    return tuple(map(game().card_named, names))


def ending(case):
    summary = play(game(), case).summary()
    return [(at, name in summary["tripped"], summary["bronze"].get(name)) for name, at in summary["at"].items()]


@pytest.mark.parametrize(
    ("one", "other", "racers"),
    [
        ("Gunk", "Coach", 2),
        ("Suckerfish", "Banana", 3),
        ("Lackey", "Stickler", 3),
        ("Copycat", "Gunk", 2),
        ("Egg", "Banana", 2),
        ("Twin", "Gunk", 2),
    ],
)
def test_a_turn_is_found_that_ends_otherwise_without_either_card(one, other, racers, search):
    case = search.shortest(pair(one, other))
    assert (len(case.racers), case.turns, case.track) == (racers, 1, "mild")
    for card in (one, other):
        blanked = without_power(game(), case, card)
        assert ending(replace(blanked, dice=(*case.dice, 1))) != ending(case)


def test_two_powers_that_act_only_on_their_own_turns_have_none(search):
    assert search.shortest(pair("Hare", "Legs")) is None


def test_a_question_that_a_blank_is_spared_does_not_shift_the_answers():
    racers = (Entrant("Alchemist", 3), Entrant("Dicemonger", 0))
    declined = Case("declined", racers, "mild", dice=(1,), choices=(("Alchemist", False), ("Alchemist", True)))
    assert play(game(), declined).summary()["at"] == {"Alchemist": 7, "Dicemonger": 0}
    assert with_both_acting(game(), declined, pair("Alchemist", "Dicemonger")) is None
    rerolled = replace(declined, dice=(3, 1), choices=(("Alchemist", True),) * 2)
    assert with_both_acting(game(), rerolled, pair("Alchemist", "Dicemonger"))
