"""What the booklet tells in brief."""

import pytest

from oracle.book.content import Book
from oracle.book.pages import Pages
from oracle.book.proofs import Check
from oracle.book.sources import Request
from oracle.check.findings import Finding
from oracle.engine.cases import parse_case
from tests.book.tiny import sack_race


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    request = Request(str(sack_race(tmp_path_factory.mktemp("game"))), with_proofs=False)

    def tell(*findings):
        book = Book(request)
        book.checks = [Check(list(findings), [])]
        return " ".join(Pages(book, on_screen=False).build("page", "proofs").astext().split())

    return tell


def found(kind, cards, turns=1):
    racers = [{"card": "Frog", "at": 0}, {"card": "Blank", "at": 0}]
    witness = parse_case({"racers": racers, "dice": [1] * turns, "turns": turns})
    return Finding(kind, "note", cards, ("lawn",), f"About {'+'.join(cards)}", witness)


def test_steps_are_numbered_and_a_single_one_is_never_left_out(told, monkeypatch):
    monkeypatch.setattr("oracle.book.example_blocks._MOST_STEPS_IN_BRIEF", 3)
    assert "(1) Frog plays, from 0. (2) Frog rolls 1. (3) Frog changes" in (text := told(found("loop", ("Frog",))))
    assert "(4) Frog moves from 0 to 2. Outcome" in text
    assert "from 1 to 2. … and 4 more steps. Outcome" in told(found("loop", ("Frog",), turns=2))


def test_the_seating_has_an_example_and_a_lone_card_is_explained(told):
    text = told(found("order", ("Rake", "Mole"), 2), found("order", ("Frog", "Rake")), found("order", ("Mole",), 2))
    assert "Seating About Frog+Rake." in text and "Seating About Mole." in text and text.count("Outcome:") == 2
    assert text.endswith("when these cards race together: Mole and Rake")
