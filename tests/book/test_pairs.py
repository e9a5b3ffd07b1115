import pytest

from oracle.book.content import Book
from oracle.book.lending import with_a_lent_power
from oracle.book.sources import Request
from oracle.engine.cases import parse_case
from oracle.search.interactions import Interactions
from tests.book.tiny import edit, sack_race
from tests.support import game, write


@pytest.mark.slow
def test_a_pair_is_searched_again_only_once_its_rules_have_changed(tmp_path, monkeypatch):
    monkeypatch.setenv("ORACLE_CACHE", str(tmp_path / "cache"))
    folder, searches, shortest = sack_race(tmp_path / "game"), [], Interactions.shortest
    monkeypatch.setattr(Interactions, "shortest", lambda self, pair: searches.append(pair) or shortest(self, pair))

    def searched(*extra):
        searches.clear()
        pairs = Book(Request(str(folder), extra=extra)).pairs
        return len(searches), len(pairs), sorted(" ".join(sorted(pair)) for pair in pairs if pairs[pair])

    assert searched() == (3, 3, ["Frog Rake", "Mole Rake"])
    edit(folder / "cards" / "frog.rules", "is +1", "gains 1")
    assert searched() == (0, 3, ["Frog Rake", "Mole Rake"])
    edit(folder / "cards" / "frog.rules", "modify my main move: +1", "before the race: take 1 bronze")
    assert searched() == (2, 3, ["Mole Rake"])
    toad = write(tmp_path / "toad.rules", "card Toad\n  modify my main move: +2\n")
    assert searched(toad) == (3, 6, ["Mole Rake", "Rake Toad"])
    edit(folder / "game.rules", "die: 1 to 2", "die: 1 to 3")
    assert searched()[0] == 3


def test_a_card_that_borrows_before_the_race_takes_over_a_turn_of_the_lender():
    program = game()
    racers = [{"card": "Legs", "at": 0}, {"card": "Gunk", "at": 9}]
    found = {frozenset(("Legs", "Gunk")): parse_case({"racers": racers, "choices": [{"by": "Legs", "answer": True}]})}

    def lent(card):
        return with_a_lent_power(program, (program.card_named("Legs"), program.card_named(card)), found)

    assert [(racer.card, racer.memory) for racer in lent("Twin").racers] == [
        ("Legs", {}),
        ("Twin", {"borrowed power": "Gunk"}),
    ]
    assert lent("Copycat") is None and lent("Hare") is None
