"""What users stored with a release opens, whole, in every later one. The files are as that release wrote them."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.support import oracle

RELEASE = Path(__file__).parent / "9b7494f"
SCORES = json.loads((RELEASE / "scores.json").read_bytes())
CARD = "inch-pincher.rules"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "copy"))


@pytest.mark.parametrize("name", SCORES)
def test_a_finished_game_ends_with_its_scores(name):
    result = oracle("play", "--resume", name, "--json").json
    assert (result["finished"], result["scores"]) == (True, SCORES[name])


def test_an_unfinished_game_goes_on_from_its_last_spaces_and_scores():
    run = oracle("play", "--resume", "unfinished.game", "--json")
    assert run.json["finished"] and len(run.json["races"]) == 4
    # Its last entry has the spaces 7, 4, 8, 12 and 9, and the last of those racers is to play.
    first_turn, after = run.err.split("Points: ", 1)
    assert "Romantic plays, from 9." in first_turn
    assert re.findall(r"\| (\d+)", first_turn)[:4] == ["7", "4", "8", "12"]
    assert after.startswith("Bot 1 3, Bot 2 10, Bot 3 3, Bot 4 2, Bot 5 2.")


def test_a_card_and_its_witnesses_play():
    cases = json.loads(Path("witnesses.json").read_bytes())
    run = oracle("test", "witnesses.json", "--with", CARD, "--json")
    assert (run.json["passed"], run.json["failed"]) == (len(cases), 0)


def test_an_accepted_loop_is_still_accepted():
    run = oracle("check", CARD, "--cards", "Scoocher", "--track", "mild", "--json")
    loops = [each for each in run.json["findings"] if each["kind"] == "loop"]
    assert [(each["id"], each["accepted"]) for each in loops] == [("loop-inchpincher-scoocher", "Kept on purpose.")]


def test_a_sheet_is_imported_with_no_change_and_its_stamps_hold():
    sheet = Path("texts.csv")
    assert oracle("cards", CARD, "--import", sheet, "--json").json["changed"] == []
    assert Path(CARD).read_bytes() == (RELEASE / CARD).read_bytes()
    sheet.write_bytes(sheet.read_bytes().replace(b"Grippe-Pouce", b"Pince-Pouce"))
    assert oracle("cards", CARD, "--export", sheet).code == 2
    assert [each["new"] for each in oracle("cards", CARD, "--import", sheet, "--json").json["changed"]] == [
        "Pince-Pouce"
    ]
    assert oracle("cards", CARD, "--export", sheet).code == 0


def test_a_simulations_table_is_known_as_ours():
    assert oracle("simulate", "--races", 10, "--cards", "Blank,Blank", "--csv", "simulation.csv").code == 0
