import json
import os
import subprocess
import sys

import pytest

from tests.support import EXAMPLES, ROOT, oracle, write

CHAIN = {
    "id": "chain",
    "racers": [{"card": "Romantic", "at": 0}, {"card": "Scoocher", "at": 1}, {"card": "Banana", "at": 2}],
    "dice": [5],
}
BELOW_ZERO = {"racers": [{"card": "Blimp", "at": 20}, {"card": "Gunk", "at": 3}], "dice": [1]}


@pytest.fixture
def ask(tmp_path):
    return lambda case, *options: oracle("ask", "--case", write(tmp_path / "case.json", json.dumps(case)), *options)


def test_the_text_is_indented_by_cause_and_names_each_rule(ask):
    run = ask(CHAIN)
    assert (run.code, run.err) == (0, "")
    assert run.out.splitlines() == [
        "chain (mild, edition fr)",
        "   1. Romantic plays, from 0.                     [4.1 A turn]",
        "   2.   Romantic rolls 5.                         [4.4 The roll]",
        "   3.   Romantic moves from 0 to 5.               [5.5 Arriving]",
        "   4.     Banana trips Romantic.                  [Banana]",
        "   5.       Banana's power has happened.          [6.5 A power happens]",
        "   6.         Scoocher moves from 1 to 2.         [Scoocher]",
        "   7.           Romantic moves from 5 to 7.       [Romantic]",
        "   8.             Romantic's power has happened.  [6.5 A power happens]",
        "   9.               Scoocher moves from 2 to 3.   [Scoocher]",
        "  Outcome: Romantic on 7 (tripped), Scoocher on 3, Banana on 2. Scoocher plays next.",
    ]


def test_json_gives_the_outcome_and_the_trace(ask):
    (answer,) = ask(CHAIN, "--json").json
    trace = answer.pop("trace")
    assert answer == {
        "id": "chain",
        "at": {"Romantic": 7, "Scoocher": 3, "Banana": 2},
        "tripped": ["Romantic"],
        "bronze": {},
        "next": "Scoocher",
        "loop": False,
        "finished": [],
        "places": [],
    }
    assert trace[0]["cause"] is None
    assert trace[3] == {
        "step": 4,
        "cause": 3,
        "rule": "Banana",
        "racer": "Banana",
        "text": "Banana trips Romantic.",
        "place": "rules/magical-athlete/cards/banana.rules:6",
    }


def test_a_list_of_cases_gets_a_list_of_answers(ask):
    assert [answer["id"] for answer in ask([CHAIN, BELOW_ZERO], "--json").json] == ["chain", "case-2"]


@pytest.mark.parametrize(
    ("options", "at"), [((), 19), (("--edition", "2025"), 20), (("--reading", "negative-move=zero"), 20)]
)
def test_options_choose_the_rules_and_the_case_does_not(ask, options, at):
    run = ask(BELOW_ZERO | {"editions": ["2025"], "expect": {"at": {"Blimp": 0}}}, "--json", *options)
    assert (run.code, run.json[0]["at"]["Blimp"]) == (0, at)


def test_a_loop_says_which_step_would_repeat(ask):
    case = {"racers": [{"card": "Scoocher", "at": 10}, {"card": "Inch Pincher", "at": 4}], "dice": [1]}
    assert "Inch Pincher's power would repeat step 4, so the loop stops here." in ask(case, "--with", EXAMPLES).out


@pytest.mark.parametrize("typed", ["mouth", "M.O.U.T.H.", "bouche", "b.o.u.c.h.e"])
def test_names_match_however_they_are_typed(ask, typed):
    case = {"track": "pepere", "racers": [{"card": typed, "at": 2}, {"card": "oeuf", "at": 5}], "dice": [3]}
    assert ask(case, "--json").json[0]["at"] == {"M.O.U.T.H.": 5, "Egg": None}


def test_the_language_changes_texts_and_not_keys(ask):
    (answer,) = ask(CHAIN, "--json", "--lang", "FR").json
    assert (answer["tripped"], answer["trace"][3]["text"]) == (["Romantic"], "Banane fait trébucher Romantique.")


def test_a_text_cannot_send_escape_codes_to_the_terminal(ask, tmp_path):
    card = write(tmp_path / "loud.rules", 'card Loud\n  when I stop: tell en "\x1b[2Jboo"\n')
    run = ask({"racers": [{"card": "Loud", "at": 2}, {"card": "Blank", "at": 9}], "dice": [1]}, "--with", card)
    assert "?[2Jboo" in run.out


def test_redirected_output_is_utf8_whatever_the_systems_code_page(tmp_path):
    case = write(tmp_path / "case.json", json.dumps(CHAIN))
    command = [sys.executable, "-m", "oracle", "ask", "--case", case, "--lang", "fr"]
    run = subprocess.run(command, cwd=ROOT, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
    assert "Romantique en 7 (à terre)" in run.stdout.decode()
