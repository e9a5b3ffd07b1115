"""Cards that deserve a finding of the kind `order`, and close ones that do not."""

import pytest

from oracle.check.proving import instrumented
from oracle.engine.budget import Budget
from oracle.engine.cases import Case, Entrant
from oracle.engine.improvising import carried_to
from tests.check.checking import (
    MILD,
    WILD,
    card,
    check,
    checked,
    found,
    order,
    subject_of,
    verdicts,
)
from tests.support import game


def test_modifiers_that_do_not_commute():
    report = check(order, card("modify the main move of another racer: multiply by 2"), "Gunk")
    assert found(report) == [("order", "warning", "Gunk", "Mine")]
    assert report.findings[0].witness.expect["at"] != report.findings[0].other.expect["at"]


def test_modifiers_that_commute():
    assert verdicts(check(order, card("modify the main move of another racer: -2"), "Gunk,Coach")) == ["tested"]


def test_two_claims_on_the_next_turn():
    report = check(order, card("when another racer's main roll is 1: take the next turn"), "Skipper")
    assert found(report) == [("order", "warning", "Mine", "Skipper")]


@pytest.mark.slow
def test_a_conflict_that_takes_a_third_power_is_a_note():
    report = check(order, card("when I pass a racer: take 1 bronze"), "Cheerleader,Centaur", tracks=WILD)
    assert any({"Mine", "Centaur"} <= {*each.cards} for each in report.findings)
    assert all(each.severity == "note" for each in report.findings if len(each.cards) > 2)


@pytest.mark.slow
def test_a_conflict_down_a_chain_that_needs_bronze_is_found():
    clause = "when a power trips another racer, if my bronze is 2, quietly:"
    text = card("after my main move: trip me", name="Alarm")
    text += card(f"{clause} move that racer (that racer's space)", name="Doubler")
    text += card(f"{clause} move that racer 1", name="Stepper")
    assert found(check(order, text, tracks=MILD, budget=Budget())) == [("order", "note", "Alarm", "Doubler", "Stepper")]


def test_a_witness_is_shifted_past_the_special_spaces_of_another_track():
    program = game()
    case = Case("trial", (Entrant("Blank", 6), Entrant("Hare", 20)), "mild", dice=(1,))
    turns = list(carried_to(program, case, program.track_named("wild")))
    steps = [each.summary()["at"]["Blank"] - each.case.racers[0].at for each in turns]
    assert steps[0] != 1 and 1 in steps
    assert {(each.case.track, each.case.racers[1].at - each.case.racers[0].at) for each in turns} == {("wild", 14)}


@pytest.mark.slow
def test_a_card_that_acts_alone_in_its_own_turn_is_proved_safe_unless_it_borrows():
    assert verdicts(check(order, card("at the start of my turn: take 1 bronze"), "Gunk")) == ["proved"]
    assert "proved" not in verdicts(check(order, card("at the start of my turn: take the power of the card Gunk")))


def test_a_tie_that_no_rule_breaks():
    report = check(order, card("before my main move: trip the nearest racer ahead of me"))
    assert (found(report), report.findings[0].detail) == ([("order", "warning", "Mine")], "tie")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trigger", "cards", "tracks"),
    [("when I trip", "", ("mild", "wild")), ("when another racer warps", "Flip Flop", MILD)],
)
def test_a_tie_that_takes_another_track_or_card(trigger, cards, tracks):
    report = check(order, card(f"{trigger}: trip the nearest racer ahead of me"), cards, tracks=tracks)
    assert ("order", "warning", *sorted(filter(None, ("Mine", cards)))) in found(report)


def test_a_tie_in_a_house_rule():
    text = 'rule "Spite"\n  after a racer\'s main move: trip the nearest racer ahead of that racer\n'
    assert found(check(order, text, tracks=MILD)) == [("order", "warning")]


def test_a_house_rule_is_not_blamed_for_which_printed_card_claims_the_next_turn():
    text = 'rule "Toll"\n  when a racer stops, if the spot is 20: give that racer 1 bronze\n'
    assert found(check(order, text, "Skipper,Twin", tracks=MILD)) == []


def test_a_claim_to_the_next_turn_is_seen_under_other_editions_too():
    subject = subject_of(card("when another racer's main roll is 1: take the next turn"), "Skipper", MILD)
    (finding,) = checked(subject, order.parts).findings
    _, (seating,) = instrumented(subject, order.parts)
    assert seating.holds_under(subject.program, finding)


def test_a_card_that_only_lends_its_power_is_not_named():
    text = card("when I pass a racer: copy the power of that racer's card")
    assert found(check(order, text, "Legs,Hare", tracks=MILD)) == [("order", "warning", "Mine")]


def test_a_card_that_goes_by_the_seats_has_no_tie():
    (finding,) = check(order, card("when I trip: trip the racer after me"), tracks=WILD).findings
    assert finding.message == "The seating decides what Mine does"


def test_a_tie_that_changes_nothing():
    text = card("before my main move: trip the racers on (the nearest racer ahead of me)'s space")
    assert verdicts(check(order, text)) == ["tested"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trigger", "other"),
    [("when a power trips me, if it is my turn", "Banana"), ("when a racer is eliminated", "M.O.U.T.H.")],
)
def test_a_tie_that_takes_a_crowd(trigger, other):
    report = check(order, card(f"{trigger}: move the nearest racer ahead of me back 2"), other, tracks=MILD)
    assert ("order", "warning", *sorted(("Mine", other))) in found(report)


@pytest.mark.slow
@pytest.mark.parametrize(
    "lines",
    [
        ("remember my mark: racer", "at the end of my turn: set my mark to the nearest racer ahead of me"),
        ("at the end of my turn: silence the nearest racer ahead of me",),
        ("at the end of my turn: take the power of (the nearest racer ahead of me)'s card",),
    ],
)
def test_a_tie_that_tells_only_in_a_later_turn(lines):
    report = check(order, card(*lines), "Legs,Alchemist", tracks=MILD)
    assert ("warning", "Mine") in [(each.severity, each.cards[0]) for each in report.findings]


@pytest.mark.parametrize(
    "clause",
    [
        "when my main roll is 6, if RARE: move the finish line 6 spaces closer",
        "while it is my turn and RARE: silence the nearest racer ahead of me",
        "when I pass a racer, if it is my turn and RARE, once per turn: trip that racer",
    ],
    ids=["the line comes to tied racers", "a tie under a while", "two are passed on one space"],
)
def test_to_act_only_in_ones_own_turn_is_not_always_a_proof(clause):
    text = card(clause.replace("RARE", "my bronze * my bronze = 529"))
    assert verdicts(check(order, text, tracks=MILD)) == ["tested"]


def test_bronze_that_the_seating_decides_as_the_race_ends_is_no_matter_of_the_line():
    lines = "after the race, even off the track:", "  steal (the winner's bronze) bronze from the winner"
    report = check(order, card(*lines) + card(*lines, name="Other"), tracks=WILD)
    assert found(report) == [("order", "warning", "Mine", "Other")]


@pytest.mark.slow
def test_a_twist_that_changes_the_roll_is_not_blamed_for_printed_conflicts():
    report = check(order, "twist Breeze\n  modify the main move of a racer: +1\n", "Baba Yaga,Romantic", tracks=MILD)
    assert [each for each in report.findings if each.severity != "note"] == []
    assert verdicts(report) == ["tested"]
