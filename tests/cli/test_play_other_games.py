"""`oracle play` in the tower, the jerrycan race and the biathlon."""

import io
import re
import sys

import pytest

from tests.cli.test_play import SECRET_SCREEN, Terminal, moves, reply
from tests.support import oracle


@pytest.fixture
def playing(monkeypatch, tmp_path):
    """Gives `reply` to that many prompts, but never stops short, and then types the lines."""
    monkeypatch.chdir(tmp_path)

    def run(prompts, lines, *arguments):
        script = iter([*[None] * prompts, *lines])

        class Keyboard(io.StringIO):
            def readline(self, limit):
                typed, screen = next(script, "quit"), sys.stdout.getvalue()
                usual = "no" if "stop short" in screen.split("\n> ")[-2:][0] else reply(screen[-400:])
                return (usual if typed is None else typed) + "\n"

        monkeypatch.setattr(sys, "stdin", Keyboard())
        return oracle("play", *arguments)

    return run


def test_two_in_the_tower_draft_and_run_the_second_and_fourth_races():
    run = oracle("play", "bot,bot", "--game", "office-tower", "--seed", 1, "--track", "plain", "--json")
    assert "Laid out for the draft" in run.err
    for race, prizes in zip(run.json["races"], [(6, 2), (12, 4)], strict=True):
        due = dict.fromkeys(race["points"], 0)
        for racer, prize in zip(race["places"], prizes, strict=True):
            due[race["racers"][racer]] += prize
        # Only this card takes bronze on plain floors.
        exact = set(due) - {race["racers"].get("Lovable Loser")}
        assert len(race["racers"]) == 4 and all(race["points"][player] == due[player] for player in exact)


def test_the_tower_shows_where_each_die_leads(playing):
    run = playing(30, [], "Ana", "Bo", "Cy", "--game", "office-tower", "--seed", 4)
    assert (
        "Ana, choose for Alchemist: the die to keep.\n"
        "  Where each leads:\n"
        "    1: Alchemist on 1; or, by a later choice, Alchemist on 7 (tripped)\n"
        "    5: Alchemist on 5 (tripped)\n"
    ) in run.out


def test_bots_ski_to_the_end():
    result = oracle("play", "bot,bot", "--game", "biathlon", "--edition", "easy", "--seed", 1, "--json").json
    (race,) = result["races"]
    assert result["winners"] == [race["racers"][race["places"][0]]] and race["starter"] == "Bot 1"


@pytest.mark.parametrize("count", [2, 5])
def test_the_owner_of_the_winning_car_wins(count):
    result = oracle("play", *["bot"] * count, "--game", "jerrycan-race", "--seed", count, "--json").json
    (race,) = result["races"]
    assert len(race["racers"]) == 6 and sorted(filter(None, race["racers"].values())) == result["players"]
    assert result["winners"] == [race["racers"][race["places"][0]]]


def test_a_car_is_seen_by_its_owner_alone_until_the_end(tmp_path):
    terminal = Terminal(tmp_path, "Ana", "Bo", "bot", "--game", "jerrycan-race", "--seed", 1).play()
    before, after = SECRET_SCREEN.sub("", terminal.seen).split(" wins race 1.")
    cars = dict(re.findall(r"Secret of ([\w ]+): car (\w+)", after))
    assert list(cars) == ["Ana", "Bo", "Bot 1"] and "Secret" not in before and "Points" not in before
    assert "Ana takes jerrycan 1." in before and "Player" not in before
    screens = SECRET_SCREEN.findall(terminal.seen)
    assert len(screens) == before.count("Pass the device to") > 2
    for screen in screens:
        (player,) = re.findall(r"(\w+), choose the car that gets this jerrycan", screen)
        assert re.findall(r"Secret of ([\w ]+): car (\w+)", screen) == [(player, cars[player])]


def test_a_hand_is_seen_by_its_player_alone(tmp_path):
    terminal = Terminal(tmp_path, "Ana", "Bo", "--game", "biathlon", "--seed", 1).play(20)
    terminal.child.sendline("quit")
    public = SECRET_SCREEN.sub("", terminal.play().seen)
    athletes = dict(re.findall(r"(\w+) enters (\w+ \d)", public))
    assert "hand (" not in public and "deck (" not in terminal.seen
    assert re.search(r"lane \w+, lap 1", public) and re.search("wind (yes|no)", public)
    for screen in SECRET_SCREEN.findall(terminal.seen):
        (player,) = set(re.findall(r"(\w+), (?:choose for|does)", screen))
        assert set(re.findall(r"Secret of (\w+ \d): hand", screen)) == {athletes[player]}
    assert len(SECRET_SCREEN.findall(terminal.seen)) == public.count("Pass the device to") > 2


def test_a_question_in_the_biathlon_says_what_is_chosen(playing):
    run = playing(70, [], "Ana", "Bo", "--game", "biathlon", "--seed", 1)
    asked = set(re.findall(r"choose for \w+ \d: (\w+ \w+ \w+)", run.out))
    assert asked == {"a card to", "how many steps", "another lane to", "how many shots"}


@pytest.mark.parametrize("game", ["office-tower", "jerrycan-race", "biathlon"])
def test_a_game_is_saved_taken_back_and_resumed(game, playing, tmp_path):
    table = ("Ana", "Bo", "bot", "--game", game, "--seed", 2)
    playing(20, [], *table, "--save", "straight")
    assert "Taken back." in playing(14, ["undo", "undo"], *table, "--save", "undone").out
    assert 0 < len(moves(tmp_path / "undone")) < len(moves(tmp_path / "straight"))
    assert playing(20, [], "--resume", "undone").code == 0
    assert moves(tmp_path / "undone")[: len(moves(tmp_path / "straight"))] == moves(tmp_path / "straight")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["jerrycan-race", *["bot"] * 6], "a game is for 2 to 5 players, not 6"),
        (["jerrycan-race", "bot,bot", "--reading", "players=3"], "a game is for 3 players, not 2"),
        (["jerrycan-race", "--draft"], "has no teams to draft"),
        (["biathlon", *["bot"] * 5, "--reading", "team=3"], "a game is for 2 to 4 players, not 5"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(arguments, message, playing):
    run = playing(0, [], "--game", *arguments)
    assert run.code == 2 and message in run.err
