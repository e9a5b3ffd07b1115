"""Cards that deserve a finding of the kind `conflict`, and close ones that do not."""

import pytest

from tests.check.checking import (
    MILD,
    WILD,
    card,
    check,
    conflict,
    found,
    verdicts,
)


def test_two_replacements_of_one_event():
    report = check(conflict, card("instead of another racer crossing the line: trip that racer"), "Stickler")
    assert found(report) == [("conflict", "warning", "Mine", "Stickler")]


def test_a_replacement_that_goes_first_has_settled_it():
    text = card("instead of another racer crossing the line, first: trip that racer")
    assert found(check(conflict, text, "Stickler")) == []


def test_replacements_that_never_meet():
    report = check(conflict, card("instead of me moving backwards: trip me"), "Stickler")
    assert verdicts(report) == ["proved"]


@pytest.mark.slow
def test_replacements_that_differ_only_down_a_long_chain():
    lines = "instead of another racer crossing the line: move me back 1", "when I move backwards: take 1 bronze"
    report = check(conflict, card(*lines, "when I take bronze: trip me"), "Stickler", tracks=MILD)
    assert (found(report), verdicts(report)) == ([("conflict", "warning", "Mine", "Stickler")], ["refuted"])


@pytest.mark.slow
def test_replacements_of_an_event_that_takes_a_third_card():
    text = card("instead of a racer being eliminated: trip that racer", name="Shield")
    text += card("instead of me being eliminated: warp me to Start", name="Ghost")
    assert found(check(conflict, text, "M.O.U.T.H.", tracks=MILD)) == [("conflict", "warning", "Ghost", "Shield")]


@pytest.mark.slow
def test_replacements_that_meet_and_agree_are_only_tested():
    report = check(conflict, card("instead of me keeping a roll, once per turn: reroll"), "Dicemonger", tracks=WILD)
    assert (found(report), verdicts(report)) == ([], ["tested"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("clause", "other"),
    [
        ("instead of another racer's roll, if my bronze is at least 6: make a main move of 1", "Legs"),
        ("instead of another racer moving, if the target is more than the finish line: take the next turn", "Stickler"),
    ],
)
def test_a_replacement_that_needs_much_bronze_or_only_claims_the_turn(clause, other):
    assert found(check(conflict, card(clause), other, tracks=MILD)) == [
        ("conflict", "warning", *sorted((other, "Mine")))
    ]


@pytest.mark.slow
def test_a_house_rule_competes_with_a_card():
    text = 'rule "Wall"\n  instead of a racer crossing the line: trip that racer\n'
    assert found(check(conflict, text, "Stickler", tracks=MILD)) == [("conflict", "warning", "Stickler")]


@pytest.mark.slow
def test_a_replacement_that_is_offered_afterwards_is_not_lost():
    report = check(conflict, card("instead of me keeping a roll, once per turn: may reroll"), "Dicemonger", tracks=MILD)
    assert (found(report), verdicts(report)) == ([], ["tested"])
