"""Defects that lie just outside the plainest positions. Some come with a close card that is sound."""

import pytest

from oracle.engine.cases import Case, Entrant
from oracle.language import ir
from oracle.check.blame import Inquiry, first_loop
from oracle.verify.kinds import conflict, dead_rule, loop, order, promise, stall, warp, wording, zero_move
from oracle.verify.races import promises as race_promises
from oracle.verify.standstills import scan
from oracle.engine.improvising import improvise
from tests.verify.checking import card, check, found, subject_of, verdicts

MILD = ("mild",)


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


def test_a_promise_sees_nobody_else_once_its_racer_has_left():
    text = card('promise "So.":', "  when another racer moves: expect I am on the track")
    assert verdicts(check(promise, text, "M.O.U.T.H.", tracks=MILD)) == ["proved"]


@pytest.mark.parametrize(
    "clause",
    [
        "before the first turn: warp me to my space - 1",
        "at the start of my turn, if my bronze is at least 6: warp me to my space + 8",
        "when my main roll is 1: warp me to the highest space among the racers ahead of me",
    ],
)
def test_a_warp_before_the_race_or_with_much_bronze_or_by_an_empty_group(clause):
    report = check(warp, card(clause), tracks=MILD)
    assert ("warp", "error", "Mine") in found(report) and verdicts(report) == ["refuted"]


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


def test_a_stall_with_too_many_positions_to_try_is_not_passed_over():
    clause = "instead of a racer crossing the line, if the number of other racers is at least 2:"
    report = check(stall, card(f"{clause} warp that racer to Start"), tracks=MILD)
    assert (found(report), verdicts(report)) == ([("stall", "warning", "Mine")], ["undecided"])


def test_a_stall_by_choice_does_not_hide_a_forced_one():
    vetoes = "instead of another racer crossing the line: do nothing", "instead of me crossing the line: may do nothing"
    report = check(stall, card("modify my main move: +1", *vetoes), "Stickler", tracks=MILD)
    assert sorted(found(report)) == [("stall", "error", "Mine", "Stickler"), ("stall", "warning", "Mine")]
    assert verdicts(report) == ["refuted"]


def test_a_setback_that_can_be_declined_leaves_no_race_stuck():
    subject = subject_of(card("before a racer's main move:", *["  may warp that racer to Start"] * 2), tracks=MILD)
    (result,) = scan(subject, line_ups=[(subject.cards[0].card, ir.NO_CARD)], willing=[])
    assert result.exhausted and [each.by_choice for each in result.stalls] == [True]


def test_a_veto_that_is_spent_blocks_nobody():
    clause = "instead of another racer moving, if the target is more than the finish line"
    assert found(check(stall, card(f"{clause}: do nothing"), "Coach", tracks=MILD)) != []
    assert found(check(stall, card(f"{clause}, once per race: do nothing"), "Coach", tracks=MILD)) == []


@pytest.mark.parametrize(
    ("text", "clause", "fault"),
    [
        ('en "On at least 5, I move 3."', "when I roll, if the roll is at least 5: move me 1", "says 3"),
        ('en "On 5 or 6, I move 1."', "when I roll, if the roll is at least 5: move me 1", None),
        ('en "I roll a die, and move 2."', "when I stop:\n    roll my luck\n    move me my luck", "says 2"),
        ('en "I move by two dice."', "when I roll:\n    roll my luck\n    move me my luck", None),
        ('en "It may move 2."', "when I pass a racer: move that racer 2", "offers a choice"),
        ('fr "Il peut avancer de 2."', "when I pass a racer: move that racer 2", "offers a choice"),
        ('en "Before 10, +1."', "modify my main move, if my space is less than 9: +1", "says 10"),
        ('en "From 10 on, +1."', "modify my main move, if my space is more than 9: +1", None),
        ('en "Three times a race, +3."', "modify my main move, once per race: +3", "allows it 3 times"),
        ('fr "Deux fois par course, +3."', "modify my main move, twice per race: +3", None),
        ('fr "En case douze, je gagne 1."', "when I stop on 12: take 1 bronze", None),
    ],
)
def test_a_text_that_is_nearly_right(text, clause, fault):
    messages = [each.message for each in check(wording, card(f"text {text}", clause)).findings]
    assert len(messages) == bool(fault) and all(fault in each for each in messages)


@pytest.mark.parametrize(
    ("trigger", "other"),
    [("when a power trips me, if it is my turn", "Banana"), ("when a racer is eliminated", "M.O.U.T.H.")],
)
def test_a_tie_that_takes_a_crowd(trigger, other):
    report = check(order, card(f"{trigger}: move the nearest racer ahead of me back 2"), other, tracks=MILD)
    assert ("order", "error", "Mine") in found(report)


def test_a_promise_that_only_four_racers_break():
    lines = "when I stop with exactly 2 other racers: take 1 bronze", 'promise "Company pays.":'
    claim = "  when I stop, if the number of hosts is at least 2: expect later this turn: I take bronze"
    report = check(promise, card(*lines, claim), tracks=MILD)
    assert (found(report), verdicts(report)) == ([("promise", "error", "Mine")], ["refuted"])
    assert len(report.findings[0].witness.racers) == 4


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
    assert set(verdicts(check(zero_move, card(clause), tracks=MILD))) == {verdict}


@pytest.mark.parametrize("target", ["(the nearest racer ahead of that racer)'s space", "that racer's space + 9"])
def test_a_house_rule_meets_an_open_case_and_that_is_one_finding(target):
    text = f'rule "Catch-up"\n  when a racer\'s main roll is 1: warp that racer to {target}\n'
    assert found(check(warp, text, tracks=MILD)) == [("warp", "error")]


def test_a_house_rule_competes_with_a_card():
    text = 'rule "Wall"\n  instead of a racer crossing the line: trip that racer\n'
    assert found(check(conflict, text, "Stickler", tracks=MILD)) == [("conflict", "warning", "Stickler")]


@pytest.mark.parametrize(
    ("option", "findings"), [("", [("dead-rule", "warning", "Mine")]), (", even off the track", [])]
)
def test_a_clause_whose_racer_has_left_by_then(option, findings):
    # Only in 2025 does every winner cross the line.
    assert found(check(dead_rule, card(f"when I win{option}: take 1 bronze"), edition="2025")) == findings


@pytest.mark.parametrize(
    ("lines", "variable"),
    [
        (("remember my mark: racer", "at the end of my turn: set my mark to the nearest racer ahead of me"), "mark"),
        (("at the end of my turn: silence the nearest racer ahead of me",), "silenced"),
        (("at the end of my turn: take the power of (the nearest racer ahead of me)'s card",), "borrowed power"),
    ],
)
def test_a_tie_that_tells_only_in_a_later_turn(lines, variable):
    (finding,) = check(order, card(*lines), "Legs,Alchemist", tracks=MILD).findings
    assert (finding.severity, finding.detail) == ("error", "tie") and finding.message.endswith(f"`{variable}`")


def test_a_rule_that_only_keeps_a_card_from_ending_a_printed_loop_is_not_blamed():
    text = 'rule "Net"\n  instead of a racer being eliminated: do nothing\n'
    report = check(loop, text, "Duelist,M.O.U.T.H.", tracks=("wild",))
    assert {each.severity for each in report.findings} == {"note"}


@pytest.mark.parametrize(("racers", "avoidable"), [(("Mine",), True), (("Mine", "Other"), False)])
def test_a_card_that_shuts_the_last_way_out_of_a_loop_is_blamed_too(racers, avoidable):
    hop = "  may:", "    warp me to 11 - my space", "  else:", "    trip me"
    text = card("when I stop, if my space is 5 or my space is 6:", *hop) + card(
        "instead of another racer tripping, if that racer's space is 5 or that racer's space is 6:",
        "  warp that racer to 11 - that racer's space",
        name="Other",
    )
    subject = subject_of(text, tracks=MILD)
    case = Case("hop", (*(Entrant(name, 0) for name in racers), Entrant("Blank", 0)), "mild", dice=(5,))
    outcome = improvise(subject.program, case)
    blamed = first_loop(outcome, subject.new)
    assert ({rule.name for rule in blamed.needs}, blamed.avoidable) == (set(racers), avoidable)
    assert Inquiry(outcome, subject.new).loop(among=[subject.program.card_named("Mine")]) == blamed


def test_a_loop_that_one_new_card_can_decline_leaves_another_decided():
    text = card("when I move backwards: may move me 4") + card("when another racer moves: take 1 bronze", name="Other")
    text += card("when I move backwards: move me back 1", name="Third")
    assert "undecided" not in verdicts(check(loop, text, tracks=("wild",)))


def test_a_false_promise_about_every_race_is_refuted_without_trying_every_card():
    lines = "variable the tally: 0 to 3", "when a racer warps: add 1 to the tally", 'promise "Two warps at most.":'
    text = "\n  ".join(('rule "Tally"', *lines, "  always the tally <= 2\n"))
    assert verdicts(check(race_promises, text, None, tracks=MILD)) == ["refuted"]


def test_a_replacement_that_is_offered_afterwards_is_not_lost():
    report = check(conflict, card("instead of me keeping a roll, once per turn: may reroll"), "Dicemonger", tracks=MILD)
    assert (found(report), verdicts(report)) == ([], ["proved"])
