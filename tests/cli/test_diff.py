import json
import shutil

import pytest

from tests.support import ROOT, oracle, write

GAME = ROOT / "rules" / "magical-athlete"
CASES = ("--cases", GAME / "cases" / "rules.json")


def test_two_editions_part_with_two_racers_and_change_saved_cases(tmp_path):
    run = oracle("diff", "fr", "2025", "--json", *CASES)
    assert (run.code, run.json["verdict"]) == (1, "different")
    assert run.json["reworded"] == [
        *("The last racer", "Passing", "Arriving together", "Passing several racers", "Setting off together"),
        *("The end of a copy", "Standing up", "A main move below 0", "Order within a moment", "Doubles", "Two players"),
    ]
    assert {"order-trip-fr", "order-bite-en"} <= {case["id"] for case in run.json["changed"]}
    cases = [side["case"] for side in run.json["parting"]]
    assert len(cases[0]["racers"]) == 2 and cases[0]["expect"] != cases[1]["expect"]
    assert oracle("test", write(tmp_path / "both.json", json.dumps(cases))).out == "2 passed, 0 failed\n"


def test_two_files_are_two_wordings_whatever_the_card_is_called(tmp_path):
    old = write(tmp_path / "old.rules", "card Spring\n  modify my main move: +2\n")
    new = write(tmp_path / "new.rules", "card Spring II\n  modify my main move: add 1 + 1\n")
    run = oracle("diff", old, new, *CASES)
    assert (run.code, run.out.splitlines()[0]) == (0, "They are equivalent.")
    assert "only one side has Spring" in oracle("diff", old).err


@pytest.mark.slow
def test_two_games(tmp_path):
    shutil.copytree(GAME, mine := tmp_path / "mine", ignore=shutil.ignore_patterns("cases"))
    assert oracle("diff", "magical-athlete", mine, *CASES).code == 0
    board = mine / "board.rules"
    write(board, board.read_text(encoding="utf-8").replace("the finish line: 30", "the finish line: 28"))
    run = oracle("diff", "magical-athlete", mine, "--lang", "fr", *CASES)
    assert run.code == 1 and "Ils diffèrent" in run.out and "franchit la ligne" in run.out
    assert "Écrit autrement : 1.1 Le plateau.\n" in run.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("2024",), "did you mean"), (("silver=9",), "`silver` reading"), (("2025", "--cards", "Nobody"), "no card")],
)
def test_bad_input(arguments, cause):
    run = oracle("diff", *arguments)
    assert (run.code, run.out) == (2, "") and cause in run.err
