"""What `check`, `diff` and `ask` show about the three other games."""

import json

import pytest

from oracle.engine.cases import parse_case
from oracle.engine.outcome import play
from oracle.language.loader import load
from tests.support import ROOT, oracle

CARS = ("Red", "Blue", "Green", "Yellow", "Orange", "Purple")


def checked(game, *arguments):
    report = oracle("check", "--game", game, "--json", *arguments).json
    return {each["name"]: each for each in report["properties"]}, report


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "piece", "options", "kind"),
    [
        ("office-tower", "annex", ("--track", "annex", "--cards", "Gunk"), "loop"),
        ("jerrycan-race", "slick", ("--track", "slick"), "loop"),
        ("biathlon", "sprinter", (), "promise"),
    ],
)
def test_the_planted_defect_is_found(game, piece, options, kind):
    path = ROOT / "rules" / game / "examples" / f"{piece}.rules"
    properties, report = checked(game, path, *options)
    (error,) = (each for each in report["findings"] if each["severity"] == "error")
    assert error["kind"] == kind
    assert play(load(game, extra=[path]), parse_case(error["witness"])).differences() == {}
    assert "refuted" in [each["verdict"] for each in properties.values()]


@pytest.mark.slow
def test_every_cascade_of_the_tower_ends():
    properties, report = checked("office-tower", "--cards", "Huge Baby,Scoocher,Romantic,Centaur")
    ends = properties["With a cap of 2 a turn, every cascade ends"]
    assert (ends["verdict"], "both tracks" in ends["scope"]) == ("proved", True)
    assert "track office" in report["assumed"]


@pytest.mark.slow
def test_the_tower_parts_from_magical_athlete_by_a_teleport_and_by_a_loop():
    causes = oracle("diff", "magical-athlete", "office-tower", "--json").json["causes"]
    assert {rule for cause in causes for rule in cause["rules"]} == {"Warps", "Loops", "Twice a turn"}
    for cause in causes:
        games = zip(("magical-athlete", "office-tower"), cause["parting"], strict=True)
        one, other = (play(load(game), parse_case(side["case"])).summary() for game, side in games)
        assert (one["at"], one["tripped"]) != (other["at"], other["tripped"])


@pytest.mark.slow
@pytest.mark.parametrize(("players", "most"), [(2, 37), (4, 13)])
def test_every_jerrycan_race_ends_within_its_bounds(players, most):
    properties, report = checked("jerrycan-race", "--track", "basic", "--reading", f"players={players}")
    assert [name for name, each in properties.items() if each["verdict"] != "proved"] == ["Every game can be completed"]
    assert {"Every race ends", f"When a race ends, the round is from 4 to {most}"} <= set(properties)
    program = load("jerrycan-race", readings={"players": str(players)})
    ends = [play(program, parse_case(each["witness"])).summary() for each in report["findings"]]
    assert sorted((end["state"]["round"], end["next"]) for end in ends) == [(4, None), (most, None)]


@pytest.mark.slow
def test_the_laws_of_the_biathlon_are_proved_and_an_athlete_can_be_stuck():
    properties, report = checked("biathlon")
    for start in ("Nobody takes more than 8 steps", "No two athletes are on one white", "Each miss costs one penalty"):
        (law,) = (each for name, each in properties.items() if name.startswith(start))
        assert (law["verdict"], law["scope"].startswith("2 to 12 racers")) == ("proved", True)
    assert [(each["kind"], each["severity"]) for each in report["findings"]] == [("zero-move", "note")] * 2
    for witness in (each["witness"] for each in report["findings"]):
        assert witness["expect"]["at"][witness["racers"][0]["card"]] == witness["racers"][0]["at"]


def can_win(tmp_path, spaces, owned=()):
    case = {"racers": [{"card": car, "at": at} for car, at in zip(CARS, spaces, strict=True)]}
    case |= {"state": {"car": {f"Player {at}": car for at, car in enumerate(owned, 1)}}} if owned else {}
    (path := tmp_path / "case.json").write_text(json.dumps(case))
    (answer,) = oracle("ask", "--game", "jerrycan-race", "--case", path, "--can-win", "Red", "--json").json
    if "witness" in answer:
        assert play(load("jerrycan-race"), parse_case(answer["witness"])).summary()["places"] == ["Red"]
    return answer


def test_whether_a_car_can_still_win(tmp_path):
    assert can_win(tmp_path, (3, 12, 9, 9, 10, 8), CARS[:4])["can_win"] == "yes"
    assert can_win(tmp_path, (3, 18, 18, 17, 0, 0), CARS[:4])["can_win"] == "no"
    assert can_win(tmp_path, (18, 18, 18, 18, 17, 17), CARS[1:5])["can_win"] == "no"


def test_licences_that_are_left_out_can_lie_in_any_way(tmp_path):
    spaces = (9, 18, 18, 18, 0, 0)
    assert can_win(tmp_path, spaces, CARS[:4])["can_win"] == "no"
    answer = can_win(tmp_path, spaces)
    assert (answer["can_win"], answer["secrets"]) == ("yes", ["car"])


def test_a_verb_that_a_game_does_not_have_is_looked_up():
    run = oracle("ask", "--game", "biathlon", "can White 1 overtake Black 1", "--json")
    assert (run.code, run.json["answer"], "Blockade" in [each["name"] for each in run.json["see"]]) == (3, "see", True)


@pytest.mark.parametrize("question", ["can Flip Flop warp", "Centaur passes Banana"])
def test_the_tower_answers_a_question_with_no_position(question):
    assert oracle("ask", "--game", "office-tower", question, "--json").json["answer"] == "yes"


def test_a_typed_choice_goes_to_the_player_to_move():
    question = ", ".join(f"{car} on 2" for car in CARS) + "; Red chooses Blue"
    (answer,) = oracle("ask", "--game", "jerrycan-race", question, "--json").json
    assert answer["case"]["choices"] == [{"by": "Player 1", "answer": "Blue"}]
