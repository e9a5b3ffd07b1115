import re
import shlex
from pathlib import Path

import pytest

from oracle.language.resources import RULES
from tests.support import oracle, powerless, write

GAMES = sorted(file.parent.name for file in RULES.glob("*/game.rules"))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def everything():
    return {str(file): file.is_file() and file.read_bytes() for file in Path().rglob("*")}


def follow(run, *skipped):
    """Types the commands that were printed, and gives their exit codes."""
    assert run.code == 0, run.err
    steps = [shlex.split(line)[1:] for line in run.out.split("Next:\n")[1].splitlines()]
    return {step[0]: oracle(*step).code for step in steps if step[0] not in skipped}


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_new_card_passes_as_it_stands(game):
    assert follow(oracle("new", "card", "Heel", "Nipper", "--game", game)) == {"ask": 0, "test": 0, "check": 0}
    assert sorted(everything()) == ["heel-nipper.json", "heel-nipper.rules"]


def test_the_suggestions_in_the_comments_are_understood():
    oracle("new", "card", "Mine")
    text = Path("mine.rules").read_text()
    clauses = re.findall(r"#   (.*:) +(.*)", text)
    assert len(clauses) == 4
    write(Path("mine.rules"), text + "".join(f"  {trigger} {effect}\n" for trigger, effect in clauses))
    assert oracle("cards", "mine.rules").code == 0


@pytest.mark.slow
@pytest.mark.parametrize("like", [None, "banane", "Huge Baby", "Duelist", "Genius", "Egg", "counter", "Sprinter"])
def test_the_case_fails_once_the_power_is_gone(like):
    run = oracle("new", "card", "Mine", *(["--like", like] if like else []))
    assert follow(run, "check") == {"ask": 0, "test": 0}
    write(Path("mine.rules"), powerless(Path("mine.rules").read_text(encoding="utf-8")))
    assert oracle("cards", "mine.rules").code == 0
    assert oracle("test", "mine.json", "--with", "mine.rules").code != 0


def test_a_copy_has_the_power_and_the_texts_but_not_the_names():
    oracle("new", "card", "Peau d’Orange", "--like", "banana", "--out", "my cards")
    original, copy = oracle("cards", "banana", "my cards", "--json").json
    assert (copy["card"], copy["names"], copy["basis"]) == ("Peau d'Orange", {}, [])
    assert copy["texts"] == original["texts"]
    assert copy["rules"].endswith(original["rules"].removeprefix("card Banana"))


def test_a_file_can_be_copied_whatever_its_indent():
    write(
        Path("old.rules"),
        'card Old\n\ttext en "A \\"1\\"."\n\twhen I roll 1:\n\t\ttake (1\n\t\t) bronze\nrule "X"\n\tdefine x: 1',
    )
    assert follow(oracle("new", "card", "Mine", "--like", "old.rules"), "check") == {"ask": 0, "test": 0}
    assert oracle("cards", "mine.rules", "--json").json[0]["text"] == 'A "1".'


@pytest.mark.parametrize("name", ["Œil de Lynx", "=1+1 $(x) it's", "兔子", "7", "A, B & C"])
def test_any_printable_name_will_do(name):
    assert follow(oracle("new", "card", name), "check") == {"ask": 0, "test": 0}
    assert [card["card"] for card in oracle("cards", ".", "--json").json] == [name]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["card", "Mine"], "mine.json: this exists already"),
        (["game", "Mine"], "game.rules: this exists already"),
        (["card", "banane"], "banana.rules:1 has this name already"),
        (["card", "Blank 2"], "kept for a racer with no power"),
        (["card", "../up"], "cannot have '/'"),
        (["card", "No. #1"], "cannot have '#'"),
        (["card", "x.rules"], "without `.rules`"),
        (["game", "..."], "needs a letter"),
        (["card", "x" * 300], "at most 60"),
        (["card", "Other", "--like", "bananna"], "did you mean `Banana`"),
        (["card", "Other", "--like", "new-track"], "is no card"),
        (["card", "Other", "--like", "Blimp", "--game", RULES / "starters" / "race"], "no card or recipe `Blimp`"),
        (["card", "Other", "--like", "Downhiller", "--game", RULES / "starters" / "race"], "does not fit Starter"),
        (["card", "Other", "--out", "mine.json"], "cannot be written"),
    ],
)
def test_a_refusal_changes_nothing(arguments, message):
    write(Path("mine.json"), "my own")
    Path("mine").mkdir()
    write(Path("mine/game.rules"), "my own")
    before, run = everything(), oracle("new", *arguments)
    assert (run.code, everything()) == (2, before)
    assert message in run.err


@pytest.mark.slow
def test_a_new_game_passes_as_it_stands_and_takes_in_new_cards():
    assert follow(oracle("new", "game", "Snail Derby")) == {"test": 0, "check": 0, "simulate": 0}
    run = oracle("new", "card", "Slug", "--like", "reroll", "--game", "snail-derby", "--json")
    assert list(map(Path, run.json["files"])) == [
        Path("snail-derby/cards/slug.rules"),
        Path("snail-derby/cases/slug.json"),
    ]
    assert oracle("test", "--game", "snail-derby").out == "4 passed, 0 failed\n"
    assert oracle("play", "bot", "bot", "bot", "--draft", "--seed", 1, "--game", "snail-derby").code == 0


def test_a_new_game_is_not_mistaken_for_a_built_in_one():
    assert "--game ./magical-athlete" in oracle("new", "game", "Magical Athlete").out


@pytest.mark.slow
def test_a_bare_game_passes_as_it_stands_and_takes_a_card():
    assert follow(oracle("new", "game", "Lanes", "--bare")) == {"test": 0, "check": 0, "simulate": 0}
    assert follow(oracle("new", "card", "Mine", "--game", "lanes")) == {"ask": 0, "test": 0, "check": 0}
