"""The what-if page of games with two dice, players apart from racers, lanes and weighted draws."""

import json
import random
from dataclasses import replace
from functools import cache
from urllib.parse import quote

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select

from oracle.book.content import Book
from oracle.book.positions import played
from oracle.book.sources import Request
from oracle.engine.cases import Case, Entrant
from oracle.engine.inputs import RandomInputs
from oracle.engine.outcome import play
from oracle.engine.script import Recorder
from tests.book.browser.page import assert_links_replay, by_id, open_page, question, run, text
from tests.book.tiny import draft

LANGUAGES = {"office-tower": "fr", "jerrycan-race": "fr", "biathlon": "de"}


@pytest.fixture(scope="session")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    for game, lang in LANGUAGES.items():
        assert draft(folder / game, "--game", game, "--lang", lang).code == 0
    return folder


def random_race(program, chance):
    racers = tuple(Entrant(card.name, 0) for card in chance.sample(program.cards, max(program.seats[0], 4)))
    case = Case("race", racers, program.tracks[-1].name, turns=30, start=True)
    play(program, case, recorder := Recorder(RandomInputs(chance, 0.7)), with_steps=False)
    return played(program, replace(case, dice=tuple(recorder.dice), choices=tuple(recorder.choices)))


@cache
def linked(game):
    book, chance = Book(Request(game, with_proofs=False)), random.Random(3)
    outcomes = [example.outcomes[0] for example in book.cases if example.shows_a_turn]
    return outcomes + [random_race(program, chance) for program in book.editions.values() for _ in range(2)]


@pytest.mark.parametrize(("game", "lang"), LANGUAGES.items())
def test_links_replay_every_case_and_random_races_and_name_their_assumptions(game, lang, browser, books):
    open_page(browser, books / game)
    assert_links_replay(browser, linked(game), lang)
    assert text(browser, "assumed")


def offered(browser):
    return by_id(browser, "question").find_elements(By.TAG_NAME, "button")


def test_a_tower_turn_is_two_dice_and_the_kept_face(browser, books):
    racers = [{"card": "Blank", "at": 1}, {"card": "Banana", "at": 5}]
    open_page(browser, books / "office-tower", {"edition": "", "track": "office", "racers": racers})
    run(browser, "press('3'); press('6');")
    assert [button.text for button in offered(browser)] == ["3", "6"]
    assert "(le dé à retenir)" in question(browser)
    offered(browser)[0].click()
    assert by_id(browser, "outcome").text.startswith("Résultat : Quidam en 7 (à terre), Banane en 5.")


def test_lanes_are_set_in_the_form_and_a_weighted_die_shows_each_face_once(browser, books):
    racers = [{"card": "White 1", "at": 1}, {"card": "Black 1", "at": 1}]
    position = {"edition": "medium", "track": "stadium", "racers": racers}
    open_page(browser, books / "biathlon", position)
    assert by_id(browser, "problem").text.endswith("Auf einem weißen Feld stehen nie zwei Athleten.")
    browser.find_element(By.CSS_SELECTOR, "#racers summary").click()
    Select(browser.find_element(By.CSS_SELECTOR, "[data-key=lane]")).select_by_visible_text("links")
    assert by_id(browser, "problem").text == ""
    tops = {pawn.text: pawn.location["y"] for pawn in browser.find_elements(By.CSS_SELECTOR, ".pawn")}
    assert tops["W1"] < tops["S1"]
    assert [button.text for button in offered(browser)] == ["2", "3", "4", "5", "6"]
    run(browser, "for (const at of [1, -1, -1]) buttons('question').at(at).click();")
    assert by_id(browser, "outcome").text.startswith("Ergebnis: Weiß 1 auf 4, Schwarz 1 auf 1.")
    assert by_id(browser, "changes").text == "Jetzt: Weiß 1 (war am Zug = ja)."

    racers[0]["table"] = {"lane": 3}
    run(browser, "await follow(arguments[0]);", quote(json.dumps(position)))
    assert by_id(browser, "problem").text.startswith("Dieser Link enthält keine Stellung")


def test_long_words_keep_within_a_phone(phone, books):
    open_page(phone, books / "biathlon")
    assert by_id(phone, "another-turn").is_displayed()
    assert run(phone, "return document.documentElement.scrollWidth - document.documentElement.clientWidth;") == 0
