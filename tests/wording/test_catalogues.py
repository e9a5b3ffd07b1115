"""Every message has its translations, and a game can reword one."""

import ast
import pickle
import re

import pytest

from oracle.language.messages import listing, of_the_game, say
from oracle.wording.catalogues import LOCALES, Translator, catalogue
from tests.support import ROOT


def templates():
    nodes = (node for file in (ROOT / "oracle").rglob("*.py") for node in _nodes_if_it_says(file))
    calls = (node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say")
    return {call.args[0].value for call in calls}


def _nodes_if_it_says(file):
    source = file.read_text(encoding="utf-8")
    return ast.walk(ast.parse(source)) if re.search(r"language\.messages import|^def say\(t", source, re.M) else ()


@pytest.mark.parametrize("lang", [file.stem for file in LOCALES.glob("*.po")])
def test_a_catalogue_has_every_message_with_its_holes_and_no_other(lang):
    assert set(catalogue(lang)) == templates()
    for english, own in catalogue(lang).items():
        assert sorted(re.findall(r"\{\w+\}", english)) == sorted(re.findall(r"\{\w+\}", own))


def test_names_and_figures_are_translated_inside_a_message():
    message = say("{who} loops for ever with {others}", who="Hare", others=listing(["Egg", "Twin", "{Odd}"]))
    french = Translator("fr", {"Hare": "Lièvre", "Egg": "Œuf"})
    assert message == "Hare loops for ever with Egg, Twin and {Odd}"
    assert french(pickle.loads(pickle.dumps(message))) == "Lièvre boucle sans fin avec Œuf, Twin et {Odd}"
    assert french(say("{count} turns in all", count=1200)) == "1\u202f200 tours en tout"


def test_a_game_rewords_a_message_under_any_names_for_its_holes():
    lacking = []
    wordings = {"{a} to {b} RACERS": "de {a} à {b} voitures", "{a} can skid": "{a} peut déraper"}
    french = Translator("fr", {}, wordings, lacking.append)
    assert french(say("{fewest} to {most} racers", fewest=2, most=6)) == "de 2 à 6 voitures"
    assert french(of_the_game("can skid", "Red")) == "Red peut déraper"
    assert (french(of_the_game("can fly", "Red")), lacking) == ("Red can fly", ["{who} can fly"])
