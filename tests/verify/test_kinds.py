"""Each kind of finding: a card that has it, and a close one that has not."""

import pytest

from oracle.engine.cases import Case, Entrant
from oracle.verify import seating_proofs, seatings
from oracle.check.blame import first_loop
from oracle.verify.extra_turns import extra_turns
from oracle.verify.kinds import conflict, dead_rule, loop, order, promise, stall, warp, wording, zero_move
from oracle.verify.subject import Subject
from oracle.engine.improvising import carried_to, improvise
from tests.support import COOKBOOK, EXAMPLES, game
from tests.verify.checking import card, check, found, run, subject_of, verdicts

# ---- Loops ----


def test_a_loop_of_replacements_alone():
    report = check(loop, card("instead of me tripping: trip me"), "Banana", tracks=("mild",))
    assert found(report) == [("loop", "error", "Mine")]


def test_a_loop_counts_though_points_keep_rising():
    report = check(loop, card("when I take bronze: take 1 bronze"), tracks=("wild",))
    assert found(report) == [("loop", "error", "Mine")]


def test_a_loop_through_a_copy_of_the_new_card():
    text = card("when another racer's power happens: take 1 bronze", "before my main move: take 1 bronze")
    assert found(check(loop, text, "Copycat", tracks=("mild",))) == [("loop", "error", "Copycat", "Mine")]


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
    report = check(loop, text, "Scoocher", tracks=("mild",))
    assert ("with any cards" in report.properties[0].scope) is is_harmless


def test_a_loop_that_a_player_can_decline_is_a_warning():
    report = check(loop, card("when I move backwards: may move me 4"), tracks=("wild",))
    assert found(report) == [("loop", "warning", "Mine")]


def test_a_loop_that_a_compulsory_pick_can_end_is_a_warning():
    text = card("when I move backwards:", "  choose steps from 1 to 4", "  move me (if steps = 1 then 5 else 4)")
    assert found(check(loop, text, tracks=("wild",))) == [("loop", "warning", "Mine")]


def test_a_loop_that_takes_four_racers():
    text = card("when I stop with exactly 3 other racers:", "  move me back 1", "  move me 1")
    report = check(loop, text, tracks=("mild",))
    assert found(report) == [("loop", "error", "Mine")]
    assert len(report.findings[0].witness.racers) == 4


def test_a_borrower_is_blamed_though_it_does_not_fire():
    """Huge Baby pushes a racer past a copy of itself, and the copy only has to stand there."""
    racers = zip(("Blank", "Huge Baby", "Romantic", "Copycat"), (8, 16, 14, 15), strict=True)
    case = Case("push", tuple(Entrant(name, at) for name, at in racers), "mild", dice=(6,))
    needs = first_loop(improvise(game(), case), ()).needs
    assert sorted(rule.name for rule in needs) == ["Copycat", "Huge Baby", "Romantic"]


BORROWER = card("at the start of my turn:", "  choose model from the other racers", "  copy the power of model's card")


def test_a_borrower_is_not_blamed_for_a_loop_that_the_original_makes():
    subject = subject_of(BORROWER, "Huge Baby")
    racers = Entrant("Blank", 11), Entrant("Mine", 12, memory={"copied power": "Huge Baby"}), Entrant("Huge Baby", 3)
    seen = first_loop(improvise(subject.program, Case("copy", racers, "wild", dice=(1,))), subject.new)
    assert ([each.name for each in seen.needs], [each.name for each in seen.fires]) == (["Huge Baby"], ["Mine"])


def test_new_cards_meet_each_other():
    text = card("when another racer moves forwards: move that racer back 1") + card(
        "when I move backwards: move me 1", name="Yours"
    )
    assert found(check(loop, text, tracks=("mild",))) == [("loop", "error", "Mine", "Yours")]


def test_a_memory_that_runs_out_is_proved_to_end():
    text = card("remember my fuel: 0 to 5, initially 5", "when I stop, if my fuel > 0:", "  subtract 1 from my fuel")
    report = check(loop, text + "    move me back 1\n    move me 1\n", "Scoocher")
    assert verdicts(report) == ["proved"]
    assert "with any cards" in report.properties[0].scope


def test_a_power_that_waits_for_the_end_of_the_race_is_in_no_loop():
    (claim,) = check(loop, card("after the race: take 1 bronze"), "Huge Baby,Scoocher").properties
    assert (claim.verdict, "with any cards" in claim.scope) == ("proved", True)


def test_a_card_is_not_blamed_for_a_printed_loop():
    report = check(loop, card("when another racer stops: take 1 bronze"), "Huge Baby,Scoocher", tracks=("mild",))
    assert found(report) == [("loop", "note", "Huge Baby", "Mine", "Scoocher")]
    assert verdicts(report) == ["proved", "tested"]


def test_a_cut_in_a_chain_that_would_have_ended_is_no_loop():
    report = check(loop, card("instead of me tripping: do nothing"), "Baba Yaga,Scoocher", tracks=("wild",))
    assert found(report) == []


def test_a_new_rule_of_the_board_is_checked_with_no_card():
    text = 'rule "Wall"\n  when a racer stops, if the spot is 10: move that racer back 3\n'
    report = check(loop, text)
    assert found(report) == [("loop", "error")]
    assert report.findings[0].tracks == ("wild",)


# ---- Stalls ----


def test_a_card_that_can_never_finish():
    never = card("instead of me crossing the line: do nothing")
    # Left alone on the track, it takes second place without crossing.
    assert found(check(stall, never, "Gunk")) == []
    report = check(stall, never, "Gunk", edition="2025")
    assert found(report) == [("stall", "error", "Mine")]
    assert report.findings[0].frequency.hits == report.findings[0].frequency.races


def test_a_stall_that_only_a_memory_brings_about():
    text = card(
        "remember my ones: 0 to 2",
        "when my main roll is 1: add 1 to my ones",
        "instead of me moving, if my ones = 2: do nothing",
    )
    (finding,) = check(stall, text, tracks=("mild",), edition="2025").findings
    assert (finding.severity, [racer.memory for racer in finding.witness.racers if racer.memory]) == (
        "error",
        [{"ones": 2}],
    )


@pytest.mark.parametrize(("clause", "expected"), [("crossing the line", [("stall", "error")]), ("tripping", [])])
def test_a_rule_that_is_no_card_is_blamed_for_its_own_stalls_only(clause, expected):
    text = f'rule "House"\n  instead of a racer {clause}: do nothing\n'
    report = check(stall, text, "Hare", tracks=("mild",))
    assert found(report) == expected
    assert verdicts(report)[0] == ("refuted" if expected else "exhausted")


def test_a_borrower_is_not_blamed_for_the_stall_of_the_original():
    assert found(check(stall, BORROWER, "Hare", tracks=("mild",))) == []


def test_bad_luck_is_no_stall():
    text = card("instead of me crossing the line, if the main roll is not 6: do nothing")
    assert verdicts(check(stall, text, "Gunk")) == ["exhausted", "tested"]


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
            ("wild",),
        ),
    ],
)
def test_a_run_of_extra_turns_is_looked_for_on_every_track(clauses, tracks):
    finding, claim = extra_turns(subject_of(card(*clauses)), at=0)
    assert (finding.severity, finding.cards, finding.tracks, claim.verdict) == ("error", ("Mine",), tracks, "refuted")


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        (card("at the end of my turn, if my bronze > 0: take the next turn"), ("Mine",)),
        (card("instead of another racer keeping a roll, if the roll > 1: make the main roll 1"), ("Mine", "Skipper")),
        ('rule "Greed"\n  at the end of a racer\'s turn: give the next turn to that racer\n', ()),
    ],
)
def test_a_run_of_extra_turns_that_needs_bronze_or_a_printed_card_or_none(text, cards):
    finding, _ = extra_turns(subject_of(text, "Skipper", ("mild",)), at=0)
    assert (finding.severity, finding.cards) == ("error", cards)


def test_a_run_with_too_many_ways_is_undecided(monkeypatch):
    monkeypatch.setattr("oracle.verify.extra_turns._MOST_TURNS_TRIED", 5)
    (claim,) = extra_turns(subject_of(card("at the end of my turn: take the next turn")), at=0)
    assert claim.verdict == "undecided"


def test_an_extra_turn_on_a_six_is_no_endless_run():
    report = check(stall, card("when my main roll is 6: take the next turn"))
    assert (found(report), verdicts(report)[-1]) == ([], "tested")


# ---- Order and conflicts ----


def test_modifiers_that_do_not_commute():
    report = check(order, card("modify the main move of another racer: multiply by 2"), "Gunk")
    assert found(report) == [("order", "warning", "Gunk", "Mine")]
    assert report.findings[0].witness.expect["at"] != report.findings[0].other.expect["at"]


def test_modifiers_that_commute_are_proved_to():
    assert verdicts(check(order, card("modify the main move of another racer: -2"), "Gunk,Coach")) == ["proved"]


def test_two_claims_on_the_next_turn():
    report = check(order, card("when another racer's main roll is 1: take the next turn"), "Skipper")
    assert found(report) == [("order", "warning", "Mine", "Skipper")]


def test_a_conflict_too_far_down_a_chain_for_the_solver_is_found(monkeypatch):
    monkeypatch.setattr(seating_proofs, "DEEPEST", 1)
    subject = subject_of(card("when I pass a racer: take 1 bronze"), "Cheerleader,Centaur", ("wild",))
    assert found(run(order, subject)) == [("order", "warning", "Centaur", "Cheerleader", "Mine")]
    monkeypatch.setattr(seatings, "reseating_suspects", lambda positions, thorough: ())
    assert verdicts(run(order, subject)) == ["tested"]


def test_a_conflict_down_a_chain_that_needs_bronze_is_found():
    clause = "when a power trips another racer, if my bronze is 2, quietly:"
    text = card("after my main move: trip me", name="Alarm")
    text += card(f"{clause} move that racer (that racer's space)", name="Doubler")
    text += card(f"{clause} move that racer 1", name="Stepper")
    assert found(check(order, text, tracks=("mild",))) == [("order", "warning", "Alarm", "Doubler", "Stepper")]


def test_a_conflict_in_a_turn_with_too_many_ways_to_play_is_found(monkeypatch):
    monkeypatch.setattr(seating_proofs, "DEEPEST", 1)
    report = run(order, subject_of(card("when I pass a racer: take 1 bronze"), "Cheerleader,Duelist", ("mild",)))
    assert found(report) == [("order", "warning", "Cheerleader", "Duelist", "Mine")]


def test_a_witness_is_shifted_past_the_special_spaces_of_another_track():
    program = game()
    case = Case("trial", (Entrant("Blank", 6), Entrant("Hare", 20)), "mild", dice=(1,))
    turns = list(carried_to(program, case, program.track_named("wild")))
    steps = [each.summary()["at"]["Blank"] - each.case.racers[0].at for each in turns]
    assert steps[0] != 1 and 1 in steps
    assert {(each.case.track, each.case.racers[1].at - each.case.racers[0].at) for each in turns} == {("wild", 14)}


def test_a_proof_about_seating_leaves_out_a_borrowed_power():
    (claim,) = check(order, card("at the start of my turn: take the power of the card Gunk")).properties
    assert claim.verdict == "proved" and claim.scope.endswith("not for a power that it borrows")


def test_a_tie_that_no_rule_breaks():
    report = check(order, card("before my main move: trip the nearest racer ahead of me"))
    assert found(report) == [("order", "error", "Mine")]


@pytest.mark.parametrize(
    ("trigger", "cards", "tracks"),
    [("when I trip", "", ("mild", "wild")), ("when another racer warps", "Flip Flop", ("mild",))],
)
def test_a_tie_that_takes_another_track_or_card(trigger, cards, tracks):
    report = check(order, card(f"{trigger}: trip the nearest racer ahead of me"), cards, tracks=tracks)
    assert ("order", "error", "Mine") in found(report)


def test_a_tie_in_a_house_rule():
    text = 'rule "Spite"\n  after a racer\'s main move: trip the nearest racer ahead of that racer\n'
    assert found(check(order, text, tracks=("mild",))) == [("order", "error")]


def test_a_tie_that_changes_nothing():
    text = card("before my main move: trip the racers on (the nearest racer ahead of me)'s space")
    assert verdicts(check(order, text)) == ["proved", "tested", "proved"]


def test_two_replacements_of_one_event():
    report = check(conflict, card("instead of another racer crossing the line: trip that racer"), "Stickler")
    assert found(report) == [("conflict", "warning", "Mine", "Stickler")]


def test_replacements_that_never_meet():
    report = check(conflict, card("instead of me moving backwards: trip me"), "Stickler")
    assert verdicts(report) == ["proved"] and "with any cards" in report.properties[0].scope


def test_replacements_that_differ_only_down_a_long_chain():
    lines = "instead of another racer crossing the line: move me back 1", "when I move backwards: take 1 bronze"
    report = check(conflict, card(*lines, "when I take bronze: trip me"), "Stickler", tracks=("mild",))
    assert (found(report), verdicts(report)) == ([("conflict", "warning", "Mine", "Stickler")], ["refuted"])


def test_replacements_of_an_event_that_takes_a_third_card():
    text = card("instead of a racer being eliminated: trip that racer", name="Shield")
    text += card("instead of me being eliminated: warp me to Start", name="Ghost")
    assert found(check(conflict, text, "M.O.U.T.H.", tracks=("mild",))) == [("conflict", "warning", "Ghost", "Shield")]


def test_a_proof_about_replacements_says_how_deep_it_went():
    report = check(
        conflict, card("instead of me keeping a roll, once per turn: reroll"), "Dicemonger", tracks=("wild",)
    )
    assert verdicts(report) == ["proved"] and "only chains up to 1 deep for Dicemonger" in report.properties[0].scope


# ---- Dead rules ----


def test_no_die_shows_what_the_main_roll_holds_before_it_is_thrown():
    report = check(dead_rule, card("when another racer rolls, if the roll = 0: move me 1"))
    assert (found(report), verdicts(report)) == ([("dead-rule", "error", "Mine")], ["proved"])


def test_each_clause_is_judged_by_itself():
    report = check(dead_rule, card("when my main roll is 6: move me 1", "when my main roll is 7: move me 2"))
    assert [each.message for each in report.findings] == ["Mine can never fire: `when my main roll is 7`"]


@pytest.mark.parametrize(("wanted", "is_dead"), [(3, True), (4, False)])
def test_a_value_that_a_memory_never_takes(wanted, is_dead):
    text = card(
        "remember my marks: 0 to 8",
        "at the start of my turn: add 2 to my marks",
        f"at the end of my turn, if my marks = {wanted}: move me 1",
    )
    report = check(dead_rule, text)
    assert (found(report), set(verdicts(report))) == ([("dead-rule", "error", "Mine")] * is_dead, {"proved"})


def test_a_rare_trigger_is_not_called_dead():
    report = check(dead_rule, card("when I stop with exactly 5 other racers, if the spot is 27: move me 1"))
    assert (found(report), verdicts(report)) == ([], ["proved"])


# ---- Zero moves and warps ----


def test_a_warp_off_the_board_is_an_error():
    report = check(warp, card("when my main roll is 1: warp me to my space - 3"))
    assert [each.message for each in report.findings if each.severity == "error"] == [
        "Mine can warp a racer to a space before Start; no rule says what happens then"
    ]


def test_a_guarded_warp_is_proved_to_stay_on_the_board():
    assert verdicts(check(warp, card("when my main roll is 1, if my space > 2: warp me to my space - 3"))) == ["proved"]


@pytest.mark.parametrize("guard", ["", "if mark is not nobody: "])
def test_the_space_of_a_racer_who_may_not_exist(guard):
    lines = ["let mark be the nearest racer ahead of me", "let gap be mark's space - my space", f"{guard}move me gap"]
    report = check(zero_move, card("before my main move:", *(f"  {line}" for line in lines)))
    assert verdicts(report) == ["proved" if guard else "refuted"]


def test_what_the_rules_settle_is_a_note():
    report = check(zero_move, card("when a racer passes me: move me back 3"))
    assert found(report) == [("zero-move", "note", "Mine")]
    assert "past Start" in report.findings[0].message


# ---- Promises ----

PUSHER = ("when my main roll is 2: move me 3",)


def promising(*lines, powers=PUSHER):
    return card(*powers, 'promise "It holds.":', *(f"  {line}" for line in lines))


def test_a_promise_about_one_event_is_proved_for_any_cards():
    report = check(promise, promising("when I move: expect the distance != 0"), "Huge Baby")
    assert (verdicts(report), "with any cards" in report.properties[0].scope) == (["proved"], True)


def test_a_promise_that_another_card_breaks():
    text = promising("when I move, if the culprit is me and I am on the track: expect the distance is 3")
    assert verdicts(check(promise, text, "Gunk")) == ["proved", "tested"]
    assert found(check(promise, text, "Huge Baby")) == [("promise", "error", "Huge Baby", "Mine")]


def test_a_promise_that_the_finishing_move_breaks():
    (finding,) = check(promise, promising("when I move, if the culprit is me: expect the distance is 3")).findings
    assert (finding.cards, finding.witness.expect["at"]["Mine"]) == (("Mine",), 30)


def test_a_promise_about_a_turn():
    lines = ("when my main roll is 3:", "  expect later this turn: I take bronze")
    assert verdicts(check(promise, promising(*lines, powers=("when my main roll is 3: take 1 bronze",)))) == [
        "proved",
        "tested",
    ]
    assert found(check(promise, promising(*lines))) == [("promise", "error", "Mine")]


@pytest.mark.parametrize(("limit", "verdict"), [("twice per race", "proved"), ("twice per turn", "refuted")])
def test_a_promise_about_a_race(limit, verdict):
    lines = ("remember my wages: 0 to 3", "when I take bronze:", "  add 1 to my wages", "  expect my wages < 3")
    text = promising(*lines, powers=(f"at the start of my turn, {limit}: take 1 bronze",))
    report = check(promise, text, "Gunk", tracks=("mild",))
    assert verdicts(report) == ([verdict, "tested"] if verdict == "proved" else [verdict])
    assert all(each.witness.start for each in report.findings)


def test_a_promise_that_only_a_first_turn_breaks():
    text = promising("when I trip: expect the culprit is not me", powers=("at the start of my first turn: trip me",))
    assert found(check(promise, text, tracks=("mild",))) == [("promise", "error", "Mine")]


def test_a_promise_of_the_game():
    text = 'rule "Fair"\n  promise "Nobody gains 7 at once.":\n    when a racer moves: expect the distance < 7\n'
    assert found(check(promise, text, "Hare")) == [("promise", "error", "Hare")]


# ---- Wording ----


def test_plurals_and_ordinals_say_a_number():
    text = card('text en "On 6s I go to the third space."', "when my main roll is 6: warp me to 3")
    assert check(wording, text).findings == []


@pytest.mark.parametrize(
    ("text", "power", "fault"),
    [
        ('en "I move 3."', "move me 2", "says 3, which its rule does not use, and leaves out 2"),
        ('fr "J\'avance de trois."', "move me 2", "says 3"),
        ('en "I move on."', "move me 2", "leaves out 2"),
        ('en "I may move 2."', "move me 2", "offers a choice"),
        ('fr "J\'avance de 2."', "may move me 2", "makes it compulsory"),
        ('de "Ich ziehe 4."', "may move me 2", "says 4"),
    ],
)
def test_a_text_that_its_rule_belies(text, power, fault):
    (finding,) = check(wording, card(f"text {text}", f"before my main move: {power}")).findings
    assert fault in finding.message


def test_the_texts_that_ship_match_their_rules():
    shipped = "\n".join(
        path.read_text(encoding="utf-8") for path in (*EXAMPLES.glob("*.rules"), *COOKBOOK.glob("*.rules"))
    )
    assert run(wording, Subject.of(game(shipped), (), None, ())).findings == []
