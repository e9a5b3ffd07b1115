"""A book whose expansion has a twist. Its what-if page is tested in `browser`."""

import json

import pytest

from oracle.book.content import Book
from oracle.book.pages import Pages
from oracle.book.sources import Request
from tests.book.tiny import CASE, sack_race, with_a_twist
from tests.support import write


@pytest.fixture
def folders(tmp_path):
    return sack_race(tmp_path / "game"), with_a_twist(tmp_path / "new")


def shown(folders, kind, name):
    game, new = folders
    built = Pages(Book(Request(str(game), extra=(new,), with_proofs=False))).build(kind, name)
    return " ".join(built.astext().split())


def test_an_example_of_the_game_says_that_it_leaves_the_twist_out(folders):
    example = shown(folders, "example", CASE["id"])
    assert "Played without Tailwind." in example and "Outcome: Frog on 2 (tripped)" in example


def test_a_case_that_names_its_readings_may_leave_the_twist_out_too(folders):
    write(folders[0] / "cards" / "reading.rules", "reading wind\n  options no, yes\n")
    write(folders[0] / "cases" / "cases.json", json.dumps([CASE | {"readings": {"wind": "yes"}}]))
    assert "Played without Tailwind." in shown(folders, "example", CASE["id"])


def test_an_example_that_the_page_could_not_play_has_no_link(folders):
    write(folders[1] / "twists.rules", "twist Tailwind\n  define the gust: 1\n  modify a racer's main move: +1\n")
    write(folders[1] / "kite.rules", "card Kite\n  before the race: move me the gust\n")
    example = shown(folders, "example", CASE["id"])
    assert "Played without Tailwind." in example and "Try this position" not in example


def test_a_twist_has_an_example_that_names_it_and_stands_among_the_cards(folders):
    rule = shown(folders, "rule", "Tailwind")
    assert "Tailwind at work." in rule and "Played with Tailwind." in rule and CASE["why"] not in rule
    assert "Twists Tailwind Every main move is +1 <b>." in shown(folders, "page", "cards")
    own = CASE | {"id": "gust", "why": "One more.", "expect": {"at": {"Frog": 3}}}
    write(folders[1] / "cases.json", json.dumps([own]))
    assert "One more. (Frog, Rake, Tailwind)" in shown(folders, "rule", "Tailwind")
