"""A finding says how often it comes up, and gives a race from Start that reaches it."""

import pytest

from oracle.engine.outcome import play
from tests.check.checking import MILD, card, check, conflict, edges, order, stall


def counted(kind, clause, words, other="Gunk"):
    report = check(kind, card(clause), other, tracks=MILD)
    return report, next(each for each in report.findings if words in each.message)


@pytest.mark.parametrize(
    ("kind", "clause", "words", "other"),
    [
        (edges, "at the start of my turn: warp me to my space - 1", "before Start", "Gunk"),
        (edges, "at the start of my turn: move me 0", "move of 0", "Gunk"),
        (edges, "modify my main move, if my space is Start and the main roll < 6: set it to 0", "to 0", "Hare"),
        (order, "at the end of my turn: trip the nearest racer behind me", "racers tie", "Gunk"),
        (conflict, "instead of another racer crossing the line: trip that racer", "same event", "Stickler"),
        (stall, "at the end of my turn: take the next turn", "turn after turn", "Gunk"),
    ],
)
def test_what_is_common_comes_up_in_most_races(kind, clause, words, other):
    _, finding = counted(kind, clause, words, other)
    assert finding.frequency.hits * 2 > finding.frequency.races
    assert finding.race.start


def test_the_count_is_what_the_dice_would_give():
    clause = "when my main roll is 1, if my space is Start: warp me to my space - 1"
    report, finding = counted(edges, clause, "before Start")
    assert finding.frequency.hits / finding.frequency.races == pytest.approx(1 / 6, abs=0.03)
    assert finding.race.dice[-1] == 1
    assert "Mine" in [each.reaction.clause.rule.name for each in play(report.program, finding.race).trace.firings]


def test_an_open_case_that_takes_five_racers():
    report = check(edges, card("when I stop with exactly 4 other racers: warp me to my space - 9"), "Cheerleader")
    assert [len(each.witness.racers) >= 5 for each in report.findings if each.severity == "error"] == [True]
    assert [each.verdict for each in report.properties] == ["refuted"]
