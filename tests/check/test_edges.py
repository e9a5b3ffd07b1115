"""Cards that deserve a finding of the kind `edges`, and close ones that do not."""

import pytest

from tests.check.checking import (
    MILD,
    card,
    check,
    edges,
    found,
    verdicts,
)


def test_a_warp_off_the_board_is_an_error():
    report = check(edges, card("when my main roll is 1: warp me to my space - 3"))
    assert [each.message for each in report.findings if each.severity == "error"] == [
        "Mine can warp a racer to a space before Start; no rule says what happens then"
    ]


def test_a_guarded_warp_is_proved_to_stay_on_the_board():
    assert verdicts(check(edges, card("when my main roll is 1, if my space > 2: warp me to my space - 3"))) == [
        "proved"
    ]


@pytest.mark.slow
@pytest.mark.parametrize("guard", ["", "if mark is not nobody: "])
def test_the_space_of_a_racer_who_may_not_exist(guard):
    lines = ["let mark be the nearest racer ahead of me", "let gap be mark's space - my space", f"{guard}move me gap"]
    report = check(edges, card("before my main move:", *(f"  {line}" for line in lines)))
    assert verdicts(report) == ["proved" if guard else "refuted"]


def test_what_the_rules_settle_is_a_note():
    report = check(edges, card("when a racer passes me: move me back 3"))
    assert found(report) == [("zero-move", "note", "Mine")]
    assert "past Start" in report.findings[0].message


@pytest.mark.parametrize(
    "clause",
    [
        "before the first turn: warp me to my space - 1",
        "at the start of my turn, if my bronze is at least 6: warp me to my space + 8",
        "when my main roll is 1: warp me to the highest space among the racers ahead of me",
    ],
)
def test_a_warp_before_the_race_or_with_much_bronze_or_by_an_empty_group(clause):
    report = check(edges, card(clause), tracks=MILD)
    assert ("warp", "error", "Mine") in found(report) and verdicts(report) == ["refuted"]


GAP = "(the nearest racer ahead of me)'s space - my space"


@pytest.mark.parametrize(
    ("clause", "verdict"),
    [
        (f"modify my main move, if {GAP} <= 2: +2", "refuted"),
        (f"before my main move:\n    if {GAP} < 3: take 1 bronze", "refuted"),
        (f"before my main move, if {GAP} <= 2: trip the nearest racer ahead of me", "proved"),
        (f"modify my main move, if I am in the lead or {GAP} <= 2: +2", "proved"),
        (f"modify my main move, if I am not in the lead and {GAP} <= 2: +2", "proved"),
        (f"modify my main move, if {GAP} > 2: +2", "proved"),
    ],
)
def test_a_condition_that_holds_only_by_the_space_of_nobody(clause, verdict):
    assert set(verdicts(check(edges, card(clause), tracks=MILD))) == {verdict}


@pytest.mark.parametrize("target", ["(the nearest racer ahead of that racer)'s space", "that racer's space + 9"])
def test_a_house_rule_meets_an_open_case_and_that_is_one_finding(target):
    text = f'rule "Catch-up"\n  when a racer\'s main roll is 1: warp that racer to {target}\n'
    assert found(check(edges, text, tracks=MILD)) == [("warp", "error")]


def test_a_warp_across_a_finish_line_that_was_moved():
    text = card("before the race: move the finish line to 22", "when I stop on 4: warp me to 25")
    assert ("warp", "error", "Mine") in found(check(edges, text, tracks=MILD))
