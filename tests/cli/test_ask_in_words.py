import json
import subprocess
import sys
from fractions import Fraction

import pytest

from tests.support import oracle, write

CASE = '{"racers": [{"card": "Centaur", "at": 2}, {"card": "Banana", "at": 4}], "dice": [3]}'
CHAIN = "Romantic on 0, Scoocher on 1, Banana on 2; Romantic rolls 5"


@pytest.mark.slow
def test_json_is_that_of_a_case():
    (answer,) = oracle("ask", CHAIN, "--json").json
    assert answer["at"] == {"Romantic": 7, "Scoocher": 3, "Banana": 2}
    assert (answer["tripped"], len(answer["trace"]), answer["otherwise"]) == (["Romantic"], 9, [])


@pytest.mark.slow
def test_a_question_is_answered_in_its_own_language_unless_another_is_named():
    question = "Banane sur 4, Centaure sur 2 ; Centaure fait 3"
    assert oracle("ask", question).out.startswith("Centaure finit en 5 (à terre) et Banane finit en 2 ;")
    assert oracle("ask", question, "--lang", "EN").out.startswith("Centaur ends on 5 (tripped) and Banana ends on 2;")


@pytest.mark.slow
def test_open_dice_are_branched_over():
    lines = oracle("ask", "Blimp on 20, Gunk on 3", "--edition", "2025").out.splitlines()
    assert lines[0] == "It can end in 5 ways, depending on the dice."
    assert "If the die shows 1 or 2 (1/3): Nobody moves; Gunk plays next." in lines


def test_each_switch_that_would_answer_otherwise_is_named():
    (answer,) = oracle("ask", "Blimp on 20, Gunk on 3; Blimp rolls 1", "--json").json
    (other,) = answer["otherwise"]
    assert other["options"] == ["--edition 2025", "--reading negative-move=zero"]
    assert (answer["at"]["Blimp"], other["outcome"]["at"]["Blimp"]) == (19, 20)


def test_the_odds_of_a_case(tmp_path):
    case = {"id": "open", "racers": [{"card": "Alchemist", "at": 4}, {"card": "Blank", "at": 0}]}
    file = write(tmp_path / "case.json", json.dumps(case | {"choices": [{"by": "Alchemist", "answer": True}]}))
    (answer,) = oracle("ask", "--case", file, "--odds", "--json").json
    odds = {each["at"]["Alchemist"]: each["probability"] for each in answer["outcomes"]}
    assert (answer["id"], odds) == ("open", {8: "1/2", 7: "1/6", 9: "1/6", 10: "1/6"})
    assert sum(map(Fraction, odds.values())) == 1
    assert "a die is missing" in oracle("ask", "--case", file).err


def test_why_goes_with_a_case_too(tmp_path):
    case = {"racers": [{"card": "Blank", "at": 4}, {"card": "Lackey", "at": 0}], "dice": [5]}
    (answer,) = oracle("ask", "--case", write(tmp_path / "c.json", json.dumps(case)), "--why", "larbin", "--json").json
    assert answer["why"]["fired"] is False
    assert answer["why"]["clauses"][0]["occasions"][0]["conditions"] == ["`the roll` is 5, not 6"]


@pytest.mark.slow
def test_the_chances_of_winning_are_the_same_each_time():
    runs = [oracle("ask", "Blank on 24, Blank 2 on 27", "--win", *options) for options in ([], ["--json"], ["--json"])]
    first = runs[1].json[0]["racers"][0]["first"]
    assert first["interval"][0] < first["chance"] < first["interval"][1]
    assert runs[1].out == runs[2].out and f"{first['chance']:.1%}" in runs[0].out


@pytest.mark.slow
def test_saved_answers_pass_as_tests(tmp_path):
    file = tmp_path / "mine.json"
    for question in (CHAIN, "Alchemist on 4, Blank on 0, on wild; Alchemist rolls 2", "Centaur passes Banana", CHAIN):
        run = oracle("ask", question, "--save", file, "--edition", "2025", "--json")
        assert run.code == 0 and run.json
    assert "has this already" in run.err
    assert json.loads(file.read_text())[0]["why"] == CHAIN
    assert oracle("test", file).out == "5 passed, 0 failed\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "give a question"),
        ((CHAIN, "--case", "x.json"), "not both"),
        (("hello there",), "try a question such as"),
        (("Gunk on 33, Hare on 1",), "cannot be on 33"),
        (("Gunk on 3, Hare on 1; Gunk rolls 7",), "cannot show 7"),
        (("Flip Flop on 3, Hare on 1; Flip Flop chooses Gunk",), "has to choose Hare"),
        ((CHAIN, "--why", "Gunk"), "no racer in this race called `Gunk`"),
        (("Blank on 1, Gunk on 2", "--why", "Blank"), "no power"),
        ((CHAIN, "--win", "--odds"), "cannot go with"),
        ((CHAIN, "--win", "--save", "x.json"), "shows none"),
        ((CHAIN, "--save", "README.md"), "not JSON"),
        (("Centaur passes Banana", "--odds"), "need a position"),
        (("Copycat on 1, Gunk on 5, Hare on 5", "--odds"), "has to choose Gunk or Hare, and the odds depend on it"),
        ((CHAIN, "--lang", "xx"), "no language"),
    ],
)
def test_bad_input(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "README.md", "Not cases.")
    run = oracle("ask", *arguments)
    assert (run.code, run.out) == (2, "") and cause in run.err


@pytest.mark.parametrize(
    "words",
    [
        [CHAIN],
        CHAIN.split(),
        ["Gunk on 33"],
        ["who starts a race?", "--lang", "FR", "--edition", "2025"],
        [CHAIN, "--json"],
        ["--case", "case.json"],
        ["--case", "case.json", "--json"],
        ["--case", "missing.json"],
        ["--case", ""],
    ],
)
def test_a_question_gets_the_same_answer_without_the_option_parser(words, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "case.json", CASE).parent)
    run = subprocess.run([sys.executable, "-m", "oracle", "ask", *words], capture_output=True, text=True)
    usual = oracle("ask", *words)
    assert (run.returncode, run.stdout, run.stderr) == (usual.code, usual.out, usual.err)


@pytest.mark.parametrize(
    ("question", "dice"),
    [
        ("Gunk on 3, Coach on 0; Gunk plays, for 2 turns; Coach rolls 5; Gunk rolls 2", [2, 5]),
        ("Gunk on 3, Coach on 0, for 3 turns; Gunk rolls 2, then 4; Coach rolls 5", [2, 5, 4]),
        ("Blank on 0, Duelist on 4; Blank rolls 4, then 2; Duelist chooses Blank, rolls 6", [4, 6, 2]),
        ("Duelist on 4, Blank on 0; Duelist chooses Blank, rolls 6; Blank plays, rolls 4, then 2", [4, 6, 2]),
        ("Dicemonger on 9, Blank on 0; Blank rolls 1, rerolls 5", [1, 5]),
    ],
)
def test_a_die_is_rolled_by_the_racer_whose_it_is(question, dice):
    assert [each["case"]["dice"] for each in oracle("ask", question, "--json").json] == [dice]


def test_a_die_of_a_racer_who_never_rolls_goes_to_nobody_else():
    lines = oracle("ask", "Gunk on 3, Coach on 0; Gunk plays; Coach rolls 5").out.splitlines()
    assert lines[0] == "It can end in 6 ways, depending on the dice." and "Not needed: Coach rolls 5." in lines


def test_what_cannot_be_worked_out_is_looked_up_and_says_where_editions_differ():
    run = oracle("ask", "Qui passe en premier, la case ou le pouvoir ?", "--json")
    first = run.json["see"][0]
    assert (run.code, run.json["answer"], first["name"], len(run.json["see"])) == (3, "see", "L'ordre de résolution", 3)
    assert first["otherwise"][0]["options"] == ["--edition 2025", "--edition 2026"]


def test_a_position_can_be_asked_about_and_narrowed():
    run = oracle("ask", "Banana on 4, Centaur on 2. Does Banana trip Centaur?")
    assert run.out.splitlines()[1] == "It depends: yes if the die shows 3, 4, 5 or 6, and otherwise no."
    ways = oracle("ask", "Banana on 4, Centaur on 2, Centaur passes Banana", "--json").json
    assert [(each["at"]["Centaur"], each["probability"]) for each in ways] == [(at, "1/4") for at in (5, 6, 7, 8)]


def test_a_racer_alone_gets_company_and_is_told_so():
    lines = oracle("ask", "I'm on 4 on wild and I roll a 3, where do I end up?").out.splitlines()
    assert lines[0].startswith("Understood: ") and "to make up a race" in lines[1] and "gets to 10" in lines[2]


def test_a_turn_with_very_many_ways_gets_its_likeliest_outcomes(tmp_path):
    card = "card Ripple\n  when another racer moves:\n    roll luck\n    if luck is at least 4: move that racer 1\n"
    ways = oracle(
        "ask", "Blank on 0, Ripple on 3; Blank rolls 1", "--with", write(tmp_path / "r.rules", card), "--json"
    ).json
    assert [each["at"]["Blank"] for each in ways[:3]] == [1, 2, 3]
    assert [each["share"] for each in ways[:3]] == pytest.approx([1 / 2, 1 / 4, 1 / 8], abs=0.02)
    assert sum(each["share"] for each in ways) + ways[0]["left_over"] == pytest.approx(1)
