"""A game needs to say only what it has."""

import json

import pytest

from tests.support import ROOT, oracle, write

GAMES = ROOT / "tests" / "games"


@pytest.mark.parametrize("name", ["ladders", "ludo", "goose"])
def test_a_game_with_no_cards_and_no_series_is_played_and_simulated(name):
    result = oracle("play", "bot", "bot", "--game", GAMES / name, "--seed", 3, "--json").json
    (race,) = result["races"]
    assert result["winners"] == [race["racers"][race["places"][0]]]
    simulation = oracle("simulate", "--game", GAMES / name, "--races", 50, "--json").json
    assert sum(seat["first"] for seat in simulation["seats"]) == 50 - simulation["unfinished"] > 0


def test_a_stuck_race_is_called_off_with_no_rule_to_say_so(tmp_path):
    rules = (GAMES / "ladders" / "game.rules").read_text(encoding="utf-8")
    write(
        tmp_path / "game.rules",
        rules.replace("mark jump +10 on 4", "mark jump -9 on 20, 21, 22, 23, 24, 25").replace("+16", "+1"),
    )
    result = oracle("play", "bot", "bot", "--game", tmp_path, "--seed", 1, "--json").json
    assert result["races"][0]["called_off"] and result["winners"] == ["Bot 1", "Bot 2"]


def test_a_side_wins_as_one_and_spares_its_own_pawns(tmp_path):
    spaces = {"Blank": 3, "Blank 2": 5, "Blank 3": 20, "Blank 4": 5, "Blank 5": 0, "Blank 6": 0}
    racers = [{"card": card, "at": at, "owner": "AB"[seat // 3]} for seat, (card, at) in enumerate(spaces.items())]
    move = {"racers": racers, "dice": [2], "choices": [{"by": "Blank", "answer": "Blank"}]}
    move["expect"] = {"at": {"Blank": 5, "Blank 2": 5, "Blank 4": 0}, "next": "Blank 4"}
    home = [racer | {"at": at} for racer, at in zip(racers, (19, 20, 20, 20, 1, 20), strict=True)]
    win = {"racers": home, "dice": [1], "expect": {"points": {"A": 1}, "winners": ["A"]}}
    run = oracle("test", write(tmp_path / "cases.json", json.dumps([move, win])), "--game", GAMES / "ludo")
    assert run.out == "2 passed, 0 failed\n"


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--bare"]])
def test_a_starter_is_played_simulated_and_printed_as_it_stands(options, tmp_path):
    game = ("--game", tmp_path / "mine")
    assert oracle("new", "game", "Mine", *options, "--out", game[1]).code == 0
    assert oracle("play", "bot,bot,bot,bot", *game, "--draft", "--json").json["finished"]
    assert oracle("simulate", *game, "--games", 20, "--json").json["unfinished"] == 0
    assert oracle("book", *game, "--format", "pdf", "--out", tmp_path / "book").code == 0
