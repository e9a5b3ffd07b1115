"""Cards that deserve a finding of the kind `loop`, and close ones that do not."""

import pytest

from oracle.check.blame import first_loop
from oracle.engine.cases import Case, Entrant
from oracle.engine.improvising import improvise
from tests.check.checking import (
    BORROWER,
    MILD,
    WILD,
    card,
    check,
    found,
    loop,
    subject_of,
    verdicts,
)
from tests.support import game


def test_a_loop_of_replacements_alone():
    report = check(loop, card("instead of me tripping: trip me"), "Banana", tracks=MILD)
    assert found(report) == [("loop", "error", "Mine")]


def test_a_loop_counts_though_points_keep_rising():
    report = check(loop, card("when I take bronze: take 1 bronze"), tracks=WILD)
    assert found(report) == [("loop", "error", "Mine")]


@pytest.mark.slow
def test_a_loop_through_a_copy_of_the_new_card():
    text = card("when another racer's power happens: take 1 bronze", "before my main move: take 1 bronze")
    assert found(check(loop, text, "Copycat", tracks=MILD)) == [("loop", "error", "Copycat", "Mine")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("effects", "is_harmless"),
    [
        (["add 1 to my marks"], True),
        (["add 1 to my marks", "set my mood to 1 - my mood"], False),
        (["add 1 to my marks", "move me back 1"], False),
        (["set my marks to 3 - my marks"], False),
    ],
)
def test_a_counter_that_only_fills_up_is_in_no_loop_with_any_cards(effects, is_harmless):
    memories = ("remember my marks: 0 to 3", "remember my mood: 0 to 1")
    text = card(*memories, "when another racer moves:", *(f"  {each}" for each in effects))
    report = check(loop, text, "Scoocher", tracks=MILD)
    assert any("nothing takes back" in each for each in report.properties[0].details) is is_harmless


@pytest.mark.slow
def test_a_loop_that_a_player_can_decline_is_a_warning():
    report = check(loop, card("when I move backwards: may move me 4"), tracks=WILD)
    assert found(report) == [("loop", "warning", "Mine")]


@pytest.mark.slow
def test_a_loop_that_a_compulsory_pick_can_end_is_a_warning():
    text = card("when I move backwards:", "  choose steps from 1 to 4", "  move me (if steps = 1 then 5 else 4)")
    assert found(check(loop, text, tracks=WILD)) == [("loop", "warning", "Mine")]


def test_a_loop_that_takes_four_racers():
    text = card("when I stop with exactly 3 other racers:", "  move me back 1", "  move me 1")
    report = check(loop, text, tracks=MILD)
    assert found(report) == [("loop", "error", "Mine")]
    assert len(report.findings[0].witness.racers) == 4


def test_a_borrower_is_blamed_though_it_does_not_fire():
    """Huge Baby pushes a racer past a copy of itself, and the copy only has to stand there."""
    racers = zip(("Blank", "Huge Baby", "Romantic", "Copycat"), (8, 16, 14, 15), strict=True)
    case = Case("push", tuple(Entrant(name, at) for name, at in racers), "mild", dice=(6,))
    needs = first_loop(improvise(game(), case), ()).needs
    assert sorted(rule.name for rule in needs) == ["Copycat", "Huge Baby", "Romantic"]


def test_a_borrower_is_not_blamed_for_a_loop_that_the_original_makes():
    subject = subject_of(BORROWER, "Huge Baby")
    racers = Entrant("Blank", 11), Entrant("Mine", 12, memory={"copied power": "Huge Baby"}), Entrant("Huge Baby", 3)
    seen = first_loop(improvise(subject.program, Case("copy", racers, "wild", dice=(1,))), subject.new)
    assert ([each.name for each in seen.needs], [each.name for each in seen.fires]) == (["Huge Baby"], ["Mine"])


@pytest.mark.slow
def test_new_cards_meet_each_other():
    text = card("when another racer moves forwards: move that racer back 1") + card(
        "when I move backwards: move me 1", name="Yours"
    )
    assert found(check(loop, text, tracks=MILD)) == [("loop", "error", "Mine", "Yours")]


def test_a_memory_that_runs_out_is_proved_to_end():
    text = card("remember my fuel: 0 to 5, initially 5", "when I stop, if my fuel > 0:", "  subtract 1 from my fuel")
    report = check(loop, text + "    move me back 1\n    move me 1\n", "Scoocher")
    assert verdicts(report) == ["proved"]
    assert "nothing takes back" in report.properties[0].details[0]


@pytest.mark.slow
def test_a_power_that_waits_for_the_end_of_the_race_is_in_no_loop():
    (claim,) = check(loop, card("after the race: take 1 bronze"), "Huge Baby,Scoocher").properties
    assert (claim.verdict, claim.name) == ("proved", "Mine adds no endless loop")


@pytest.mark.slow
def test_a_card_is_not_blamed_for_a_printed_loop():
    report = check(loop, card("when another racer stops: take 1 bronze"), "Huge Baby,Scoocher", tracks=MILD)
    assert found(report) == [("loop", "note", "Huge Baby", "Mine", "Scoocher")]
    assert verdicts(report) == ["proved", "tested"]


@pytest.mark.slow
def test_a_cut_in_a_chain_that_would_have_ended_is_no_loop():
    report = check(loop, card("instead of me tripping: do nothing"), "Baba Yaga,Scoocher", tracks=WILD)
    assert found(report) == []


def test_a_new_rule_of_the_board_is_checked_with_no_card():
    text = 'rule "Wall"\n  when a racer stops, if the spot is 10: move that racer back 3\n'
    report = check(loop, text)
    assert found(report) == [("loop", "error")]
    assert report.findings[0].tracks == WILD


SEESAW = "track seesaw\n  mark arrow 2 on 9\n  mark arrow -2 on 11\n"
TOLL = 'rule "Toll"\n  when a racer stops, if the spot is 20, once per race: give that racer 1 bronze\n'


@pytest.mark.parametrize("beside", [card("modify my main move: +1"), TOLL], ids=["a card", "a house rule"])
def test_the_loop_of_a_new_track_is_not_hidden_by_what_is_checked_beside_it(beside):
    report = check(loop, SEESAW + beside)
    assert [(each.severity, each.cards, each.tracks) for each in report.findings] == [("error", (), ("seesaw",))]


@pytest.mark.slow
def test_a_new_track_and_card_are_not_blamed_for_printed_loops():
    text = "track plain\n  mark star 1 on 9\n" + card("modify my main move: +1")
    report = check(loop, text, "Huge Baby,Scoocher,Copycat,Romantic")
    assert [each for each in report.findings if each.severity != "note"] == []


@pytest.mark.slow
def test_a_rule_that_only_keeps_a_card_from_ending_a_printed_loop_is_not_blamed():
    text = 'rule "Net"\n  instead of a racer being eliminated: do nothing\n'
    report = check(loop, text, "Duelist,M.O.U.T.H.", tracks=WILD)
    assert [each for each in report.findings if each.severity != "note"] == []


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


@pytest.mark.slow
def test_a_loop_that_one_new_card_can_decline_leaves_another_decided():
    text = card("when I move backwards: may move me 4") + card("when another racer moves: take 1 bronze", name="Other")
    text += card("when I move backwards: move me back 1", name="Third")
    assert "undecided" not in verdicts(check(loop, text, tracks=WILD))


@pytest.mark.slow
@pytest.mark.parametrize("change", ["+1", "multiply by 2"])
def test_a_twist_that_changes_the_roll_is_not_blamed_for_printed_loops(change):
    text = f"twist Breeze\n  modify the main move of a racer: {change}\n"
    assert found(check(loop, text, "Huge Baby,Romantic,Scoocher,Copycat", tracks=WILD)) == []


@pytest.mark.slow
def test_a_loop_that_no_die_can_end_only_at_a_full_table():
    text = card("instead of me keeping a roll, if the roll <= the number of racers ahead of me + 1: reroll")
    assert found(check(loop, text)) == [("loop", "error", "Mine")]
