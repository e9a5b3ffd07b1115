"""Cards that deserve a finding of the kind `stall`, and close ones that do not."""

import pytest

from tests.check.checking import (
    BORROWER,
    MILD,
    WILD,
    card,
    check,
    found,
    stall,
    verdicts,
)


@pytest.mark.slow
def test_a_card_that_can_never_finish():
    never = card("instead of me crossing the line: do nothing")
    # Left alone on the track, it takes second place without crossing.
    assert found(check(stall, never, "Gunk")) == []
    report = check(stall, never, "Gunk", edition="2025")
    assert found(report) == [("stall", "error", "Mine")]
    assert report.findings[0].frequency.hits == report.findings[0].frequency.races


@pytest.mark.slow
def test_a_stall_that_only_a_memory_brings_about():
    text = card(
        "remember my ones: 0 to 2",
        "when my main roll is 1: add 1 to my ones",
        "instead of me moving, if my ones = 2: do nothing",
    )
    (finding,) = check(stall, text, tracks=MILD, edition="2025").findings
    assert (finding.severity, [racer.memory for racer in finding.witness.racers if racer.memory]) == (
        "error",
        [{"ones": 2}],
    )


@pytest.mark.slow
@pytest.mark.parametrize(("clause", "expected"), [("crossing the line", [("stall", "error")]), ("tripping", [])])
def test_a_rule_that_is_no_card_is_blamed_for_its_own_stalls_only(clause, expected):
    text = f'rule "House"\n  instead of a racer {clause}: do nothing\n'
    report = check(stall, text, "Hare", tracks=MILD)
    assert found(report) == expected
    assert verdicts(report)[0] == ("refuted" if expected else "tested")


def test_a_borrower_is_not_blamed_for_the_stall_of_the_original():
    assert found(check(stall, BORROWER, "Hare", tracks=MILD)) == []


def test_bad_luck_is_no_stall():
    text = card("instead of me crossing the line, if the main roll is not 6: do nothing")
    assert verdicts(check(stall, text, "Gunk")) == ["tested"]


@pytest.mark.slow
@pytest.mark.parametrize(("option", "severity"), [("", "error"), ("may ", "warning")])
def test_an_endless_run_of_extra_turns(option, severity):
    report = check(stall, card(f"at the end of my turn: {option}take the next turn"))
    assert found(report) == [("stall", severity, "Mine")]


@pytest.mark.parametrize(
    ("clauses", "tracks"),
    [
        (["at the end of my turn: take the next turn"], ("mild", "wild")),
        (["at the end of another racer's turn: give the next turn to that racer"], ("mild", "wild")),
        (
            [
                "remember my luck: truth",
                "when I stop, if the star on the spot > 0: set my luck to yes",
                "at the end of my turn, if my luck: take the next turn",
            ],
            WILD,
        ),
    ],
)
def test_a_run_of_extra_turns_is_looked_for_on_every_track(clauses, tracks):
    (finding,) = check(stall, card(*clauses)).findings
    assert (finding.severity, finding.cards) == ("error", ("Mine",)) and {*tracks} <= {*finding.tracks}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cards"),
    [
        (card("at the end of my turn, if my bronze > 0: take the next turn"), ("Mine",)),
        (card("instead of another racer keeping a roll, if the roll > 1: make the main roll 1"), ("Mine", "Skipper")),
        ('rule "Greed"\n  at the end of a racer\'s turn: give the next turn to that racer\n', ()),
    ],
)
def test_a_run_of_extra_turns_that_needs_bronze_or_a_printed_card_or_none(text, cards):
    (finding,) = check(stall, text, "Skipper", tracks=MILD).findings
    assert (finding.severity, finding.cards) == ("error", cards)


@pytest.mark.slow
def test_a_short_run_of_turns_is_no_stall_where_another_racer_ends_the_race_in_it():
    report = check(
        stall, card("at the end of my turn, if my space < 12: take the next turn"), "Dicemonger", tracks=MILD
    )
    assert found(report) == []


@pytest.mark.slow
def test_an_extra_turn_on_a_six_is_no_endless_run():
    report = check(stall, card("when my main roll is 6: take the next turn"))
    assert (found(report), verdicts(report)[-1]) == ([], "tested")


@pytest.mark.slow
def test_a_stall_with_too_many_positions_to_try_is_not_passed_over():
    clause = "instead of a racer crossing the line, if the number of other racers is at least 2:"
    report = check(stall, card(f"{clause} warp that racer to Start"), tracks=MILD)
    assert (found(report), verdicts(report)) == ([("stall", "warning", "Mine")], ["undecided"])


@pytest.mark.slow
def test_a_stall_by_choice_does_not_hide_a_forced_one():
    vetoes = "instead of another racer crossing the line: do nothing", "instead of me crossing the line: may do nothing"
    report = check(stall, card("modify my main move: +1", *vetoes), "Stickler", tracks=MILD)
    assert sorted(found(report)) == [("stall", "error", "Mine", "Stickler"), ("stall", "warning", "Mine")]
    assert verdicts(report) == ["refuted"]


def test_a_card_is_blamed_for_what_it_leaves_behind_once_it_has_finished():
    report = check(stall, card("when I cross the line: reverse the direction of the race"), tracks=MILD)
    assert found(report) == [("stall", "error", "Mine")]
