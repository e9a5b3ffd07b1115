"""`oracle conform`, against real processes."""

import itertools
import json
import os
import shlex
import sys

import pytest

from oracle.engine.cases import read_cases
from oracle.engine.outcome import play
from tests.support import ROOT, game, oracle, write

OUR_ENGINE = shlex.join([sys.executable, str(ROOT / "examples" / "oracle_adapter.py")])
FEW_CASES = ("--cards", "Blank", "--track", "mild", "--random", 0)
# A program that knows the plain track and no power, up to its last line.
PLAIN = """
import json, sys
for number, line in enumerate(sys.stdin):
    case = json.loads(line)
    at = {racer["card"]: racer["at"] for racer in case["racers"]}
    first = case["racers"][0]
    at[first["card"]] = min(first["at"] + case["dice"][0], 30)
    answer = {
        "at": at,
        "tripped": [racer["card"] for racer in case["racers"] if racer.get("tripped")],
        "bronze": {racer["card"]: racer.get("bronze", 0) for racer in case["racers"]},
    }
    {change}
    print(json.dumps(answer), flush=True)
"""


@pytest.fixture
def against(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(change, *options):
        script = write(tmp_path / "theirs.py", PLAIN.replace("{change}", change))
        return oracle("conform", "--run", shlex.join([sys.executable, "-S", str(script)]), *FEW_CASES, *options)

    return run


@pytest.mark.slow
def test_nothing_is_reported_against_our_own_engine(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    cards = "Copycat,Duelist,Mastermind,Egg"
    run = oracle("conform", "--run", OUR_ENGINE, "--cards", cards, "--random", 40, "--edition", "2026", "--json")
    assert (run.code, run.json["disagreements"], run.json["faults"]) == (0, [], [])
    assert run.json["agreed"] == run.json["cases"] > 500
    assert run.json["coverage"]["idle"] == ["Egg"]
    assert run.json["coverage"]["pairs"] == run.json["coverage"]["pairs_met"] == 6


def test_next_is_optional_and_nothing_is_left_in_the_folder(against):
    run = against("print('thinking' * 999, file=sys.stderr)")
    assert run.code == 0 and run.out.startswith("90 cases: 90 agreed; 0 differed.")
    assert os.listdir() == ["theirs.py"]


@pytest.mark.slow
def test_a_disagreement_is_told_with_its_rule_and_its_steps(against):
    run = against("pass", "--track", "wild")
    assert run.code == 1
    headings = sorted(line.split(" (")[0] for line in run.out.splitlines() if line.startswith("DIFFERS"))
    assert headings == ["DIFFERS on 7.1 Star", "DIFFERS on 7.2 Trip space", "DIFFERS on 7.3 Arrow"]
    assert "Blank trips." in run.out and 'tripped: expected ["Blank"], got []' in run.out
    assert run == against("pass", "--track", "wild")


@pytest.mark.parametrize(
    ("change", "kind", "detail"),
    [
        ("raise SystemExit(4)", "died", "exit code 4"),
        ("print('Welcome!')", "rubbish", "not one JSON value"),
        ("sys.stdout.buffer.write(b'\\xff\\0\\n')", "rubbish", "not one JSON value"),
        ("answer = 7", "rubbish", "an answer is an object"),
        ("del answer['bronze']", "rubbish", "`bronze` is missing"),
        ("answer['at'] = {}", "rubbish", "`at` leaves out Blank"),
        ("answer['at']['Nemo'] = 1", "rubbish", "no racer in this race called `Nemo`"),
        ("answer['tripped'] = 'none'", "rubbish", "`tripped` should be a list of names"),
        ("answer['id'] = 'mine'", "rubbish", "this answers another case"),
    ],
)
def test_a_command_that_fails_from_the_first_is_given_up(change, kind, detail, against):
    run = against(change, "--json")
    (fault,) = run.json["faults"]
    assert (run.code, run.json["complete"], run.json["disagreements"], fault["kind"]) == (1, False, [], kind)
    assert detail in fault["detail"]


def test_a_command_that_hangs_is_ended_with_all_that_it_started(tmp_path):
    os.mkfifo(fifo := tmp_path / "held")
    with open(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), "rb") as held:
        command = f"exec 3>{shlex.quote(str(fifo))}; sleep 600 & sleep 600"
        run = oracle("conform", "--run", command, *FEW_CASES, "--timeout", 0.3)
        # The pipe ends only once every process that holds it is gone.
        os.set_blocking(held.fileno(), True)
        assert held.read() == b""
    assert run.code == 1 and run.out.startswith("HUNG on 1 case: no answer in 0.3 s")


def test_a_command_that_dies_on_some_cases_is_started_again(against):
    run = against("assert first['at'] != 7, 'unlucky space'")
    assert run.code == 1 and run.out.startswith("DIED on 3 cases: exit code 1")
    assert "| AssertionError: unlucky space" in run.out and "90 cases: 87 agreed" in run.out


def test_skipping_everything_is_no_pass(against):
    run = against("answer = {'skip': 'not yet'}")
    assert run.code == 3 and "Skipped 90 cases: not yet" in run.out


@pytest.mark.slow
def test_an_export_covers_each_card_and_pair_and_passes_as_tests(tmp_path):
    cards, file = ["Banana", "Centaur", "Huge Baby", "Scoocher"], tmp_path / "suite.json"
    racers = [{"card": "Hare", "at": 0}, {"card": "Blank", "at": 0}]
    mine = json.dumps({"id": "mine", "racers": racers, "dice": [1], "expect": {"loop": False}}, indent=3)
    file.write_text(mine)
    run = oracle("conform", "--export", file, "--cards", ",".join(cards), "--random", 0, "--json")
    assert run.code == 0 and mine in file.read_text()
    cases = read_cases(file)[1:]
    assert len(cases) == run.json["added"] and oracle("test", file).code == 0
    acted = [{firing.reaction.clause.rule.name for firing in play(game(), case).trace.firings} for case in cases]
    assert set().union(*acted) == {*cards, "Star", "Trip space", "Arrow"}
    seated = [{racer.card for racer in case.racers} for case in cases]
    assert all(any(each.issuperset(pair) for each in seated) for pair in itertools.combinations(cards, 2))
    assert (
        sum(any(each.issuperset(pair) for each in acted) for pair in itertools.combinations(cards, 2))
        == run.json["coverage"]["pairs_acted"]
        > 2
    )

    # No racer is laid out on a space that it could not have come to.
    for case in cases:
        blocked = [racer.at for racer in case.racers if racer.card == "Huge Baby" and racer.at not in (0, 30, None)]
        assert sum(racer.at in blocked for racer in case.racers) == len(blocked)
    assert json.loads(file.read_text())[1]["expect"].keys() == {"at", "tripped", "bronze", "next"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give either --run"),
        (["--run", " "], "give either --run"),
        (["--run", "cat", "--export", "suite.json"], "give either --run"),
        (["--run", "./not-a-program", *FEW_CASES], "cannot be run"),
        (["--run", "cat", "--cards", "Bananna"], "did you mean `Banana`"),
        (["--run", "cat", "--cards", ","], "--cards names no card"),
        (["--run", "cat", "--timeout", "nan"], "--timeout is more than 0"),
        (["--run", "cat", "--random", "-1"], "--random runs from 0"),
        (["--export", "absent/suite.json"], "there is no folder"),
    ],
)
def test_bad_input(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = oracle("conform", *arguments)
    assert run.code == 2 and message in run.err
