"""Cards that deserve a finding of the kind `dead-rule`, and close ones that do not."""

import pytest

from tests.check.checking import (
    card,
    check,
    dead_rule,
    found,
    verdicts,
)


def test_no_die_shows_what_the_main_roll_holds_before_it_is_thrown():
    report = check(dead_rule, card("when another racer rolls, if the roll = 0: move me 1"))
    assert (found(report), verdicts(report)) == ([("dead-rule", "error", "Mine")], ["refuted"])


@pytest.mark.slow
def test_each_clause_is_judged_by_itself():
    report = check(dead_rule, card("when my main roll is 6: move me 1", "when my main roll is 7: move me 2"))
    assert [each.message for each in report.findings] == ["Mine: `when my main roll is 7` can never run"]


@pytest.mark.parametrize(("wanted", "is_dead"), [(3, True), (4, False)])
def test_a_value_that_a_memory_never_takes(wanted, is_dead):
    text = card(
        "remember my marks: 0 to 8",
        "at the start of my turn: add 2 to my marks",
        f"at the end of my turn, if my marks = {wanted}: move me 1",
    )
    report = check(dead_rule, text)
    assert (found(report), set(verdicts(report))) == (
        [("dead-rule", "error", "Mine")] * is_dead,
        {"refuted" if is_dead else "tested"},
    )


def test_a_rare_trigger_is_not_called_dead():
    report = check(dead_rule, card("when I stop with exactly 5 other racers, if the spot is 27: move me 1"))
    assert (found(report), verdicts(report)) == ([], ["tested"])


@pytest.mark.parametrize(
    ("option", "findings"), [("", [("dead-rule", "warning", "Mine")]), (", even off the track", [])]
)
def test_a_clause_whose_racer_has_left_by_then(option, findings):
    # Only in 2025 does every winner cross the line.
    assert (
        found(check(dead_rule, card(f"when a racer wins, if that racer is me{option}: take 1 bronze"), edition="2025"))
        == findings
    )


def test_a_clause_about_copying_is_alive_if_it_runs_for_a_copy():
    assert found(check(dead_rule, card("when I give up copying this card: take 1 bronze"), "Copycat")) == []


def test_a_dead_clause_is_one_finding_whatever_it_calls():
    lines = "action doze:", "  if I am alone: move me 1", "at the start of my turn, if my space < 0:", "  doze"
    (finding,) = check(dead_rule, card(*lines, "  skip my main move")).findings
    assert "`at the start of my turn" in finding.message
