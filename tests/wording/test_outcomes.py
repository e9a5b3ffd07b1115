"""The sentences that sum a turn up."""

import pytest

from oracle.engine.cases import parse_case
from oracle.engine.outcome import play
from oracle.wording.answers import outcome_text
from oracle.wording.turns import sentence
from tests.support import game

DOUBLES = [("Coach", 3, "Ann"), ("Gunk", 14, "Bob"), ("Hare", 5, "Ann"), ("Blimp", 8, "Bob")]


@pytest.mark.parametrize(
    ("edition", "turns", "first", "ending"),
    [
        ("fr", 1, "Hare", "Hare plays next."),
        ("fr", 2, "Gunk", "Gunk or Blimp plays next, as their player chooses."),
        ("2026", 2, "Gunk", "Gunk plays next."),
    ],
)
def test_in_doubles_it_is_said_when_the_player_chooses_who_plays_next(edition, turns, first, ending):
    racers = [{"card": card, "at": at, "owner": owner} for card, at, owner in DOUBLES]
    outcome = play(game(edition=edition), parse_case({"racers": racers, "dice": [2] * turns, "turns": turns}))
    assert outcome.summary()["next"] == first
    assert outcome_text(outcome, "en").endswith(f". {ending}") and f"; {ending}" in sentence(outcome, "en")
