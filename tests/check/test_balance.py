"""Cards that are too strong in a way that an average over random games hides."""

import pytest

from tests.check.checking import balance, card, check


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["modify my main move, if the race number is 4: +20"], "(in race 4)"),
        (["modify my main move, if the race number is 4: multiply by 4"], "(in race 4)"),
        (["at the start of my first turn:", "  may choose berth from 0 to 29", "  warp me to berth"], "Played well"),
        (["instead of a racer crossing the line:", "  take 2 bronze", "  warp that racer to 18"], "points a race"),
    ],
    ids=["in one race", "against the best on its track", "by a good choice", "in races that do not end"],
)
def test_a_card_is_measured_at_its_best(lines, words):
    findings = check(balance, card(*lines), None).findings
    assert any(each.cards == ("Mine",) and words in each.message for each in findings), findings


@pytest.mark.parametrize(
    ("trigger", "is_shut_out"), [("at the end of my turn", True), ("when my main roll is 1 or 2", False)]
)
def test_a_racer_who_misses_turn_after_turn(trigger, is_shut_out):
    report = check(balance, card(f"{trigger}: the racer to my left skips their next turn"))
    assert [each.message for each in report.findings] == ["Mine can make a racer miss 5 turns in a row"] * is_shut_out
