import re

import pytest

from oracle.engine.cases import read_cases
from oracle.engine.outcome import play
from oracle.language.loader import load
from oracle.wording.answers import answer_text
from tests.support import COOKBOOK, EDITIONS, EXAMPLES, ROOT, game, outcome

ENGLISH = re.compile(
    r"\b(the|and|from|to|is|has|on \d+|after|edition|plays|rolls|moves|power|tripped|finished|first|second)\b"
)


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
