"""Cards that deserve a finding of the kind `promise`, and close ones that do not."""

import pytest

from tests.check.checking import (
    MILD,
    card,
    check,
    found,
    promise,
    verdicts,
)

PUSHER = ("when my main roll is 2: move me 3",)


def promising(*lines, powers=PUSHER):
    return card(*powers, 'promise "It holds.":', *(f"  {line}" for line in lines))


def test_a_promise_about_one_event_is_proved_for_any_cards():
    report = check(promise, promising("when I move: expect the distance != 0"), "Huge Baby")
    assert verdicts(report) == ["proved"]


@pytest.mark.slow
def test_a_promise_that_another_card_breaks():
    text = promising("when I move, if the culprit is me and I am on the track: expect the distance is 3")
    assert verdicts(check(promise, text, "Gunk")) == ["tested"]
    assert found(check(promise, text, "Huge Baby")) == [("promise", "error", "Huge Baby", "Mine")]


def test_a_promise_that_the_finishing_move_breaks():
    (finding,) = check(promise, promising("when I move, if the culprit is me: expect the distance is 3")).findings
    assert (finding.cards, finding.witness.expect["at"]["Mine"]) == (("Mine",), 30)


@pytest.mark.slow
def test_a_promise_about_a_turn():
    lines = ("when my main roll is 3:", "  expect later this turn: I take bronze")
    assert verdicts(check(promise, promising(*lines, powers=("when my main roll is 3: take 1 bronze",)))) == ["tested"]
    assert found(check(promise, promising(*lines))) == [("promise", "error", "Mine")]


@pytest.mark.parametrize(("limit", "verdict"), [("twice per race", "tested"), ("twice per turn", "refuted")])
def test_a_promise_about_a_race(limit, verdict):
    lines = ("remember my wages: 0 to 3", "when I take bronze:", "  add 1 to my wages", "  expect my wages < 3")
    text = promising(*lines, powers=(f"at the start of my turn, {limit}: take 1 bronze",))
    report = check(promise, text, "Gunk", tracks=MILD)
    assert verdicts(report) == [verdict]
    assert all(each.witness.start for each in report.findings)


def test_a_promise_that_only_a_first_turn_breaks():
    text = promising("when I trip: expect the culprit is not me", powers=("at the start of my first turn: trip me",))
    assert found(check(promise, text, tracks=MILD)) == [("promise", "error", "Mine")]


@pytest.mark.slow
def test_a_promise_of_the_game():
    text = 'rule "Fair"\n  promise "Nobody gains 7 at once.":\n    when a racer moves: expect the distance < 7\n'
    assert found(check(promise, text, "Hare")) == [("promise", "error", "Hare")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "other"),
    [
        ("when I cross the line: expect it is my turn", "Cheerleader"),
        ("when I am eliminated: expect no", "M.O.U.T.H."),
    ],
)
def test_a_promise_sees_its_racer_leave_the_track(claim, other):
    report = check(promise, card('promise "So.":', f"  {claim}"), other, tracks=MILD)
    assert found(report) == [("promise", "error", *sorted((other, "Mine")))]


@pytest.mark.slow
def test_a_promise_sees_nobody_else_once_its_racer_has_left():
    text = card('promise "So.":', "  when another racer moves: expect I am on the track")
    assert verdicts(check(promise, text, "M.O.U.T.H.", tracks=MILD)) == ["proved"]


def test_a_promise_that_only_four_racers_break():
    lines = "when I stop with exactly 2 other racers: take 1 bronze", 'promise "Company pays.":'
    claim = "  when I stop, if the number of hosts is at least 2: expect later this turn: I take bronze"
    report = check(promise, card(*lines, claim), tracks=MILD)
    assert (found(report), verdicts(report)) == ([("promise", "error", "Mine")], ["refuted"])
    assert len(report.findings[0].witness.racers) == 4


@pytest.mark.slow
def test_a_false_promise_about_every_race_is_refuted_without_trying_every_card():
    lines = "variable the tally: 0 to 3", "when a racer warps: add 1 to the tally", 'promise "Two warps at most.":'
    text = "\n  ".join(('rule "Tally"', *lines, "  always the tally <= 2\n"))
    assert [each[:2] for each in found(check(promise, text, None, tracks=MILD))] == [("promise", "error")]
