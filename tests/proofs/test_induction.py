"""A game's own promises: true ones are proved, false ones are refuted, and none leans on one that failed."""

import random
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.check.subject import Subject
from oracle.engine.cases import parse_case
from oracle.engine.outcome import play
from oracle.language.loader import load
from oracle.symbolic import terms as t
from oracle.symbolic import theories
from oracle.symbolic.position import OpenPosition, after, number_in, term_in
from oracle.symbolic.smt import Allowance
from oracle.symbolic.splitting import ways
from tests.support import oracle, write
from tests.symbolic.drawn import drawn_terms, new_solver

GAME = """
import "bare"
game Steps
  seats 2 to 3
track flat
  text en "Flat."
rule 1 "Steps"
  define the finish line: 6
  variable (runner: racer)'s turns: 0 to 20, in view
  variable the count: 0 to 40, in view
  policy start: line everyone up
  policy turn: play a turn
  event (runner: racer) step/steps
  action play a turn:
    let runner be the active racer
    draw stride from 1 to 2
    add stride to runner's space
    add 1 to runner's turns
    if runner has finished:
      set the count to runner's turns
      crown runner
    announce runner steps
    set the active racer to the racer after runner
  define the ground left: the total (6 - their space) among everyone in the race
"""
RUNNING = '  promise "All run.":\n    always the racers = everyone in the race\n'


def checked(tmp_path, promises, card=""):
    write(tmp_path / "game.rules", GAME + RUNNING + promises)
    new = [write(tmp_path / "card.rules", card)] if card else []
    report = oracle("check", *new, "--game", tmp_path, "--json").json
    for finding in report["findings"]:
        if "witness" in finding:
            assert play(load(str(tmp_path), extra=new), parse_case(finding["witness"])).differences() == {}
    return {each["name"]: each["verdict"] for each in report["properties"]}, report["findings"]


def promise(name, *lines):
    return f'  promise "{name}.":\n' + "".join(f"    {line}\n" for line in lines)


NO_FASTER = promise("No faster", "always there is nobody among (the racers where their space > 2 * their turns)")


def test_a_true_law_is_proved_and_a_false_one_refuted(tmp_path):
    verdicts, findings = checked(tmp_path, NO_FASTER + NO_FASTER.replace("2 *", "1 *").replace("No faster", "Slow"))
    assert (verdicts["No faster"], verdicts["Slow"]) == ("proved", "refuted")
    assert [(each["kind"], each["severity"], each["witness"]["dice"]) for each in findings] == [
        ("promise", "error", [2])
    ]


def test_a_law_that_is_false_from_the_start_is_refuted(tmp_path):
    verdicts, (finding,) = checked(tmp_path, promise("Ahead", "always the ground left < 12"))
    assert (verdicts["Ahead"], finding["witness"]["start"]) == ("refuted", True)


def test_no_proof_leans_on_a_law_that_failed(tmp_path):
    still = promise("Still", "always there is nobody among (the racers where their space > 0)")
    near = promise("Near", "always there is nobody among (the racers where their space > 2)")
    verdicts, _ = checked(tmp_path, still + near)
    assert verdicts["Still"] == "refuted"
    assert verdicts["Near"] != "proved"


@pytest.mark.parametrize(("number", "verdict"), [("the ground left", "proved"), ("the count", "refuted")])
def test_a_race_ends_if_every_turn_lowers_something(tmp_path, number, verdict):
    verdicts, _ = checked(tmp_path, promise("It ends", f"every turn lowers {number}"))
    assert verdicts["It ends"] == verdict
    assert verdicts.get("The race can always end") == ("proved" if verdict == "proved" else "tested")


@pytest.mark.slow
def test_a_measure_gives_bounds_and_says_which_were_reached(tmp_path):
    no_slower = promise("No slower", "always there is nobody among (the racers where their space < their turns)")
    laws = NO_FASTER + no_slower
    verdicts, findings = checked(tmp_path, laws + promise("Long", "measure the count, at least 3, at most 7"))
    assert verdicts["When a race ends, the count is from 3 to 7"] == "proved"
    assert [each["message"] for each in findings] == ["A race can end with the count as low as 3"]
    verdicts, _ = checked(tmp_path, laws + promise("Long", "measure the count, at least 3, at most 5"))
    assert verdicts["Long"] == "refuted"


@pytest.mark.slow
def test_a_new_card_is_held_to_the_promises_of_the_game(tmp_path):
    card = (
        "card Cheat\n  when I step, if my space is 2: add 1 to my space\n  when I step, if my space is 9: do nothing\n"
    )
    verdicts, findings = checked(tmp_path, NO_FASTER, card)
    assert verdicts["No faster"] == "refuted"
    assert [(each["kind"], each["cards"]) for each in findings] == [("dead-rule", ["Cheat"]), ("promise", ["Cheat"])]


def test_a_card_that_stops_the_race_is_found(tmp_path):
    card = "card Anchor\n  when a racer steps: set that racer's space to 0\n"
    verdicts, findings = checked(tmp_path, "", card)
    assert (verdicts["With Anchor, the race can always end"], [each["kind"] for each in findings]) == (
        "refuted",
        ["stall"],
    )


@pytest.mark.parametrize(("game", "edition", "racers"), [("jerrycan-race", None, 6), ("biathlon", "hard", 3)])
def test_z3_plays_a_turn_as_the_interpreter_does(game, edition, racers):
    program, chance, limit = load(game, edition), random.Random(0), sys.getrecursionlimit()
    track, space = program.tracks[-1], program.variable_named("space")
    sys.setrecursionlimit(20_000)
    try:
        position = OpenPosition(
            Subject.of(program, (), None, ()).scope.web_of((), track), track, (-1,) * racers, Allowance(10**10)
        )
        run, before = position.turn(0, 3), position.states[0]
        laws = t.all_of(term_in(before, claim) for law in program.laws for claim in law.always)
        kept = [space, *program.table_variables]
        cells = [(each, cell, after(run).at(each, *cell)) for each in kept for cell in position.scene.cells(each)]
        compared = 0
        for row in (2, 7, 9, 15, 18, 22, 24, 31):
            wishes = [t.equal(before.at(space, 0), row), t.less(0, before.at(space, 1)), *position.scene.seated]
            wishes += (t.less(0, before.at(each, *cell)) for each, cell, _ in chance.sample(cells, 3))
            wishes += [laws, t.negate(run.too_deep), t.negate(t.equal(after(run).at(space, 0), row))]
            if outcome := position.witness(run, 0, t.all_of(wishes), from_start=False):
                for variable, cell, value in cells:
                    assert outcome.names.race.read(variable, *cell) == number_in(position.prover, value), variable.name
                compared += 1
        assert compared >= 3
    finally:
        sys.setrecursionlimit(limit)


@given(st.data())
def test_integers_work_out_what_python_does(data):
    pairs, known = drawn_terms(data, bound=6, unknowns=2, operations=2)
    right = t.equal(*pairs[-1])
    for claim, expected in ((right, True), (t.negate(right), False)):
        solver = new_solver(theories._Integers)
        solver.require(t.all_of((*known, claim)))
        assert solver.possible() is expected


def test_a_claim_holds_exactly_if_one_of_its_ways_does():
    a, b, c, signed = t.unknown(0, 1), t.unknown(0, 1), t.unknown(0, 3), t.unknown(-1, 1)
    claims = [
        t.negate(t.equal(t.total((a, b, c)), 0)),
        t.less(0, t.add(c, signed)),
        t.negate(t.both(a, t.either(a, b))),
    ]
    assert [len(ways(claim)) for claim in claims] == [3, 1, 2]
    for claim in (*claims, *map(t.negate, claims)):
        assert not new_solver().possible(t.negate(t.equal(claim, t.any_of(ways(claim)))))
