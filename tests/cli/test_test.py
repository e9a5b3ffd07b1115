import json

import pytest

from tests.support import EXAMPLES, oracle, write

BELOW_ZERO = {"id": "below", "racers": [{"card": "Blimp", "at": 20}, {"card": "Gunk", "at": 3}], "dice": [1]}


@pytest.fixture
def run_case(tmp_path):
    return lambda case, *options: oracle("test", write(tmp_path / "case.json", json.dumps(case)), *options)


@pytest.mark.slow
def test_with_no_path_it_runs_the_cases_of_the_game():
    run = oracle("test", "--json")
    assert (run.code, run.json["failed"]) == (0, 0)
    assert {"id": "worked-example", "edition": "2026", "passed": True, "differences": {}} in run.json["results"]


def test_a_folder_of_cases_runs_with_a_folder_of_cards():
    run = oracle("test", EXAMPLES, "--with", EXAMPLES)
    assert run.code == 0
    assert run.out.endswith(" passed, 0 failed\n")


def test_a_case_runs_under_each_edition_that_it_lists(run_case):
    run = run_case(BELOW_ZERO | {"editions": ["2025", 2026], "expect": {"at": {"Blimp": 20}}}, "--json")
    assert (run.code, run.json["passed"], run.json["failed"]) == (1, 1, 1)
    assert run.json["results"][1]["differences"] == {"at": {"expected": {"Blimp": 20}, "actual": {"Blimp": 19}}}


def test_a_case_that_lists_none_runs_under_the_chosen_edition(run_case):
    run = run_case(BELOW_ZERO | {"expect": {"at": {"Blimp": 20}}}, "--edition", "2025")
    assert (run.code, run.out) == (0, "1 passed, 0 failed\n")


def test_a_failure_shows_the_turn_and_the_difference(run_case):
    run = run_case(BELOW_ZERO | {"expect": {"next": "Blimp"}})
    assert run.code == 1
    assert "Gunk changes the main move from 0 to -1." in run.out
    assert run.out.endswith('  next: expected "Blimp", got "Gunk"\n\n0 passed, 1 failed\n')


@pytest.mark.parametrize(
    "wrong",
    [
        {"at": {"Gunk": None}},
        {"tripped": ["Blimp"]},
        {"bronze": {"Gunk": 1}},
        {"next": None},
        {"loop": True},
        {"finished": ["Blimp"]},
        {"places": ["Blimp"]},
    ],
)
def test_every_key_of_expect_can_fail(run_case, wrong):
    run = run_case(BELOW_ZERO | {"expect": wrong}, "--json")
    assert (run.code, run.json["results"][0]["differences"].keys()) == (1, wrong.keys())


SPARE = {"id": "spare", "editions": ["2025"], "racers": [{"card": "Alchemist", "at": 4}, {"card": "Blank", "at": 20}]}
SPARE |= {"dice": [5], "choices": [{"by": "Alchemist", "answer": True}], "expect": {"at": {"Alchemist": 9}}}


def test_an_answer_that_was_never_asked_for_is_listed(tmp_path):
    file = write(tmp_path / "a.json", json.dumps(SPARE))
    run = oracle("test", file)
    assert (run.code, run.out) == (0, f"{file}: spare: never asked for: Alchemist true.\n1 passed, 0 failed\n")
    assert oracle("test", file, "--json").json["results"][0]["unasked"] == SPARE["choices"]


def test_ask_says_when_a_case_is_for_another_edition(tmp_path):
    file = write(tmp_path / "a.json", json.dumps(SPARE))
    assert "written for edition 2025, but is played here under fr" in oracle("ask", "--case", file).out
    assert oracle("ask", "--case", file, "--odds", "--json").json[0]["written_for"] == ["2025"]
    assert "written for" not in oracle("ask", "--case", file, "--edition", "2025").out
