"""A case as a moment of a game, ways of choosing, and secrets that a position leaves out."""

import json

import pytest

from tests.support import oracle, write

SIDES = [("Blank", 28, "Ana"), ("Banana", 30, "Bo"), ("Gunk", 3, "Bo"), ("Legs", 3, "Ana")]
LAST_RACE = {
    "race": 4,
    "points": {"Ana": 9, "bo": 11},
    "racers": [{"card": card, "at": at, "owner": owner} for card, at, owner in SIDES],
    "dice": [6],
}


def asked(tmp_path, case, *options):
    return oracle("ask", "--case", write(tmp_path / "case.json", json.dumps(case)), *options)


def test_an_answer_tells_the_points_and_who_wins_the_game(tmp_path):
    (answer,) = asked(tmp_path, LAST_RACE, "--json").json
    assert [answer[key] for key in ("points", "totals", "winners")] == [{"Ana": 3}, {"Ana": 12, "Bo": 11}, ["Ana"]]
    text = asked(tmp_path, LAST_RACE).out
    assert "(wild," in text and "Points won: Ana 3. Totals: Ana 12, Bo 11. The game is won by Ana." in text
    (earlier,) = asked(tmp_path, LAST_RACE | {"race": 3}, "--json").json
    assert (earlier["totals"], earlier["winners"]) == ({"Ana": 11, "Bo": 11}, [])


def test_a_moment_is_saved_and_can_fail(tmp_path):
    asked(tmp_path, LAST_RACE, "--save", tmp_path / "saved.json")
    assert oracle("test", tmp_path / "saved.json").code == 0
    for wrong in ({"points": {"Ana": 5}}, {"totals": {"Bo": 12}}, {"winners": ["Ana", "Bo"]}):
        assert oracle("test", write(tmp_path / "wrong.json", json.dumps(LAST_RACE | {"expect": wrong}))).code == 1


@pytest.mark.slow
def test_a_typed_question_names_its_race_and_the_rules_give_the_track(tmp_path):
    question = "race 3; Blank on 28, Legs on 3, Gunk on 0; Blank rolls 4"
    (answer,) = oracle("ask", question, "--json").json
    assert (answer["points"], answer["case"]["track"]) == ({"Blank": 4}, "mild")
    wild = write(
        tmp_path / "wild.rules", 'rule "Four races"\n  for this game\n  define the track of race (leg: number): 2\n'
    )
    assert oracle("ask", question, "--json", "--with", wild).json[0]["case"]["track"] == "wild"


def test_a_card_reads_the_points_so_far(tmp_path):
    card = write(tmp_path / "card.rules", "card Tycoon\n  modify my main move: add the score of me\n")
    case = {"points": {"Tycoon": 7}, "racers": [{"card": "Tycoon", "at": 0, "bronze": 2}, {"card": "Blank", "at": 0}]}
    assert asked(tmp_path, case | {"dice": [1]}, "--with", card, "--json").json[0]["at"]["Tycoon"] == 8


def test_team_mates_play_one_after_the_other(tmp_path):
    racers = [{"card": card, "at": 0, "owner": owner} for card, _, owner in SIDES]
    assert asked(tmp_path, {"racers": racers, "dice": [3]}, "--json").json[0]["next"] == "Legs"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"race": 5}, "this game has race 1, 2, 3 or 4, not 5"),
        ({"points": {"Anna": 1}}, "did you mean `Ana`"),
        ({"racers": [{"card": "Gunk", "at": 0}, *LAST_RACE["racers"][:1]]}, "every racer an `owner`, or none"),
    ],
)
def test_a_moment_that_cannot_be_is_refused(change, message, tmp_path):
    run = asked(tmp_path, LAST_RACE | change)
    assert run.code == 2 and message in run.err


@pytest.mark.parametrize(
    ("policy", "chances"),
    [("lookahead", ["1/36", "1/12", "5/36", "7/36", "1/4", "11/36"]), ("random", ["1/6"] * 6)],
)
def test_the_odds_of_two_dice_of_which_one_is_kept(policy, chances):
    question = ("ask", "Blank on 0, Blank 2 on 12", "--game", "office-tower", "--odds")
    (entry,) = oracle(*question, "--policy", policy, "--json").json
    assert {each["at"]["Blank"]: each["probability"] for each in entry["outcomes"]} == dict(enumerate(chances, 1))
    assert "--policy" in oracle(*question).err


def test_a_car_on_the_line_wins_whenever_anyone_owns_it():
    position = "Red on 18, Blue on 3, Green on 2, Yellow on 1, Orange on 0, Purple on 0"
    (entry,) = oracle("ask", position, "--game", "jerrycan-race", "--win", "--json").json
    assert entry["dealt"] == ["car"] and entry["racers"][0]["first"]["chance"] == pytest.approx(4 / 6, abs=0.02)
