import sys

import pytest

from oracle.engine.cases import parse_case
from oracle.engine.interpreter import LimitReached
from oracle.engine.outcome import play
from oracle.wording.answers import answer_text
from oracle.wording.steps import Narrator
from tests.support import game, outcome

SHUTTLE = """
    card Shuttle
      remember my laps: 0 to 5001
      when I stop, if my laps < 5001:
        add 1 to my laps
        move me (if my laps is odd then 1 else -1)
"""


@pytest.mark.slow
def test_a_chain_deeper_than_the_python_stack_is_played_and_told():
    played = outcome(game(SHUTTLE), {"Shuttle": 3, "Blank": 20}, dice=[2])
    assert len(played.trace.firings) == 5001 > sys.getrecursionlimit()
    assert (played.summary()["at"]["Shuttle"], played.summary()["loop"]) == (6, False)
    assert max(map(len, answer_text(played, "en").splitlines())) < 120


def test_a_chain_past_the_limit_has_no_outcome():
    case = parse_case({"racers": [{"card": "Shuttle", "at": 3}, {"card": "Blank", "at": 20}], "dice": [2]})
    with pytest.raises(LimitReached, match="more than 100 powers"):
        play(game(SHUTTLE), case, limit=100)


def test_a_chase_down_the_whole_track_is_no_loop():
    rides = [{"by": "Suckerfish", "answer": True}] * 29
    summary = outcome(game(), {"Blimp": 0, "Scoocher": 1, "Suckerfish": 1}, dice=[1], choices=rides).summary()
    assert (summary["finished"], summary["loop"]) == (["Scoocher", "Suckerfish"], False)


def test_racers_who_move_together_are_told_before_anything_answers():
    played = outcome(game(), {"Party Animal": 29, "Blank": 28, "Romantic": 27}, dice=[1])
    assert [(line.text, line.cause) for line in Narrator(played).lines()[1:6]] == [
        ("Party Animal moves Blank from 28 to 29.", 1),
        ("Party Animal moves Romantic from 27 to 28.", 1),
        ("The arrival of Blank takes effect.", 1),
        ("Romantic crosses the line.", 4),
        ("Romantic wins.", 4),
    ]
