from fractions import Fraction

import pytest

from oracle.ask.reading import read_question
from oracle.engine.cases import parse_case
from oracle.engine.endings import branches, endings
from oracle.engine.interpreter import LimitReached
from oracle.engine.outcome import play
from tests.support import game


def ends(text, open_choices=True):
    return endings(game(), read_question(game(), text).case, open_choices=open_choices)


def spaces(found):
    return [tuple(ending.outcome.summary()["at"].values()) for ending in found]


def test_a_duel_has_the_odds_of_two_dice():
    found = ends("Blank on 2, Duelist on 5; Blank rolls 3; Duelist duels Blank")
    assert dict(zip(spaces(found), (each.chance for each in found), strict=True)) == {
        (5, 7): Fraction(21, 36),
        (7, 5): Fraction(15, 36),
    }


def test_an_open_option_is_branched_over_or_else_declined():
    assert spaces(ends("Alchemist on 4, Blank on 0; Alchemist rolls 2")) == [(6, 0), (8, 0)]
    assert spaces(ends("Alchemist on 4, Blank on 0; Alchemist rolls 2", open_choices=False)) == [(6, 0)]


def test_a_bare_yes_leaves_open_whom_it_picks():
    assert spaces(ends("Flip Flop on 1, Gunk on 5, Hare on 9; Flip Flop accepts")) == [(5, 1, 9), (9, 5, 1)]


def test_equal_outcomes_are_merged_and_told_by_their_shortest_way():
    found = ends("Alchemist on 4, Blank on 0")
    assert spaces(found) == [(5, 0), (8, 0), (6, 0), (7, 0), (9, 0), (10, 0)]
    assert (len(found[1].ways), found[1].outcome.case.dice) == (3, (4,))


def test_what_the_turn_had_no_use_for_is_noted():
    (ending,) = ends("Blank on 2, Gunk on 9; Blank rolls 3, then 4; Gunk accepts")
    assert [(pick.decider, pick.answer) for pick in ending.spare] == [(None, 4), ("Gunk", True)]


def test_too_many_branches_are_not_cut_silently():
    case = read_question(game(), "Magician on 2, Blank on 9").case
    with pytest.raises(LimitReached, match="more than 20 ways"):
        list(branches(game(), case, open_choices=True, most=20))


def test_every_branch_replays_however_the_blanks_are_numbered():
    racers = [{"card": "Flip Flop", "at": 5}, {"card": "Blank 2", "at": 3}, {"card": "Blank", "at": 9}]
    for branch in branches(game(), parse_case({"racers": racers}), open_choices=True):
        assert play(game(), branch.outcome.case).summary() == branch.outcome.summary()
