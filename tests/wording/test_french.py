import json
import re
import tomllib

import pytest

from oracle.engine.cases import parse_case, read_cases
from oracle.engine.outcome import play
from oracle.engine.tables import memories, states
from oracle.language.ir import NO_CARD
from oracle.language.loader import load
from oracle.wording.answers import answer_text
from oracle.wording.blanks import as_in_a_case, blank_word
from oracle.wording.memories import Memories
from oracle.wording.witnesses import position_text
from tests.support import COOKBOOK, EDITIONS, EXAMPLES, ROOT, game, oracle, outcome, write

ENGLISH = re.compile(
    r"\b(the|and|from|to|is|has|on \d+|after|edition|plays|rolls|moves|power|tripped|finished|first|second)\b"
)
EVERY_MECHANIC = """
card Meddler
  when I pass a racer, if I had no bronze at the start of the turn:
    add 2 to my main move
    that racer skips their next turn
    that racer loses their power for a turn
    move the finish line 3 spaces closer
    turn that racer around
    reverse the turn order
    if I passed at least 2 racers this turn: move me 1
"""


@pytest.mark.parametrize("edition", EDITIONS)
def test_every_rule_card_and_track_has_its_basis_and_both_languages(edition):
    program = load(edition=edition, extra=[EXAMPLES, COOKBOOK])
    for rule in (*program.rules, *program.cards, *(track.rule for track in program.tracks)):
        assert rule.basis and "fr" in rule.names and rule.texts.keys() >= {"en", "fr"}, rule.name
        assert len(rule.notes.get("en", ())) == len(rule.notes.get("fr", ())), rule.name


def test_every_step_that_a_rule_tells_is_worded_in_the_languages_of_its_game():
    """A starter is the user's to translate."""
    languages = {"biathlon": ["de"], "bare": ["fr", "de"], "starters": []}
    told = [
        (line, languages.get(file.relative_to(ROOT / "rules").parts[0], ["fr"]))
        for file in (ROOT / "rules").rglob("*.rules")
        for line in file.read_text("utf-8").splitlines()
        if re.search(r'\btell \w+ "', line)
    ]
    assert told and [line for line, wanted in told if not all(f' {lang} "' in line for lang in wanted)] == []


@pytest.mark.slow
def test_no_french_answer_has_an_english_word():
    for file in (ROOT / "rules" / "magical-athlete" / "cases").glob("*.json"):
        for case in read_cases(file):
            text = answer_text(play(game(edition=case.editions[0]), case), "fr").removeprefix(case.id)
            assert not ENGLISH.search(text), text


def test_de_is_elided_before_a_name():
    taken = [{"by": "Alchemist", "answer": True}]
    text = answer_text(outcome(game(), {"Alchemist": 4, "Scoocher": 0}, dice=[1], choices=taken), "fr")
    assert "Le pouvoir d'Alchimiste s'est produit." in text
    assert text.endswith("Résultat : Alchimiste en 8, Sac-à-Puces en 1. Sac-à-Puces joue ensuite.")


def test_a_blank_has_the_name_that_the_book_gives_it():
    for lang in ("en", "fr", "de"):
        book = tomllib.loads((ROOT / "oracle" / "book" / "phrases" / f"{lang}.toml").read_text("utf-8"))
        assert blank_word(game(), lang) == book["book"]["blank"]


@pytest.mark.parametrize("blank", ["Blank", "Quidam"])
def test_a_french_answer_calls_a_blank_so_and_its_json_does_not(blank):
    question = f"{blank} sur 3, Coach sur 9, {blank} 2 sur 0 ; {blank} fait 2, où arrive {blank} ?"
    asked = ("ask", question, "--lang", "fr", "--why", "Coach")
    text, as_json = oracle(*asked).out, oracle(*asked, "--json").out
    assert "Quidam arrive en 5" in text and "Quidam 2" in text and "Blank" not in text
    assert json.loads(as_json)[0]["at"] == {"Blank": 5, "Coach": 9, "Blank 2": 0} and "Quidam" not in as_json


def test_a_card_keeps_the_name_that_it_shares_with_a_blank():
    program = game("card Quidam\n  when I roll 6: move me 1\n")
    assert position_text(outcome(program, {"Blank": 1, "Quidam": 4}, dice=[1]), "fr") == "Blank en 1, Quidam en 4"
    assert as_in_a_case(program, "Quidam") == "Quidam" and as_in_a_case(game(), "quidam 2") == "Blank 2"


def test_a_french_game_calls_a_blank_so(tmp_path):
    rules = 'import "bare"\n\ngame Plain\n  seats 2 to 3\n\nrule "Hop"\n  name fr "Saut"\n  text fr "Un saut."\n'
    turn = "  policy turn: hop\n  action hop:\n    crown the active racer\n"
    write(tmp_path / "game.rules", f"{rules}  define the finish line: 5\n{turn}")
    run = oracle("play", "bot", "bot", "--game", tmp_path, "--lang", "fr", "--seed", 1)
    assert run.code == 0 and "Quidam 2" in run.out and "Blank" not in run.out


def test_a_position_is_french_in_all_that_it_holds():
    racers = [
        {"card": "Egg", "at": 1, "memory": {"borrowed power": "Mastermind", "Mastermind: tip": "Blank"}},
        {"card": "Copycat", "at": 2, "memory": {"last options": ["Hare", "Blank"], "model": "Hare"}},
        {"card": "Hare", "at": 5, "memory": {"has had a turn": True}},
        {"card": "Blank", "at": 5},
    ]
    played = play(game(), parse_case({"racers": racers, "state": {"race number": 2}, "turns": 0}))
    assert position_text(played, "fr") == (
        "Œuf en 1 (pouvoir emprunté : Tremplin-Devin et Tremplin-Devin : pronostic : Quidam), "
        "Imichateur en 2 (derniers modèles possibles : Lièvrapide + Quidam et modèle : Lièvrapide), "
        "Lièvrapide en 5 (a déjà joué : oui), Quidam en 5; numéro de la course : 2"
    )


def test_all_that_a_position_can_hold_has_a_french_name():
    program = game(EVERY_MECHANIC)
    words = Memories(outcome(program, {"Blank": 0, "Blank 2": 0}, turns=0), "fr")
    held = [*memories(program, NO_CARD), *states(program)]
    assert {"boost", "sits a turn out", "tape", "Mastermind: tip"} <= set(held)
    assert [key for key in held if words.name(key).endswith(key.rpartition(": ")[2])] == []
