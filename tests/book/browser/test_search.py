import json
from urllib.parse import quote

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from oracle.wording.index import Index, terms
from tests.book.browser.page import by_id
from tests.book.tiny import ODD_CARD, ODD_NAME, ODD_TEXT, draft
from tests.support import ROOT, game

# Whether the top of the element is on the screen, with nothing lying over it.
IN_SIGHT = """
    const { left, top } = arguments[0].getClientRects()[0];
    return arguments[0].contains(document.elementFromPoint(left + 8, top + 8));
"""


@pytest.fixture(scope="session")
def books(book, tmp_path_factory):
    french = tmp_path_factory.mktemp("french")
    assert draft(french, "--lang", "fr").code == 0
    return {"en": book, "fr": french}


def results(browser, book, words):
    browser.get(f"{(book / 'search.html').as_uri()}?q={quote(words)}")
    return by_id(browser, "search-results").find_elements(By.TAG_NAME, "a")


def arrived(browser):
    return WebDriverWait(browser, 30, 0.05).until(
        lambda _: browser.execute_script(
            "return document.readyState == 'complete' && document.querySelector(':target');"
        )
    )


@pytest.mark.parametrize(
    ("lang", "words", "title", "answer"),
    [
        ("en", "teleport", "5.2 Warps", "put it straight on a space"),
        ("en", "infinite loop", "6.6 Loops", "play that infinite loop once"),
        ("en", "mouth", "M.O.U.T.H.", "I eliminate it"),
        ("en", "move of 0", "5.1 Where a move ends", "A move of 0 is no move"),
        ("en", "duelist which die is rolled first", "Duelist", "My die is rolled first"),
        ("en", "doubles: who sits side by side", "9.1 Doubles", "team-mates sit side by side"),
        ("en", "rule 5.4", "5.4 Passing", "To pass a racer"),
        ("en", "do I have to use my power", "6.1 Who has a power", "Every other power is compulsory"),
        ("en", "blank", "6.1 Who has a power", "Blank is a racer with no power"),
        ("fr", "boucle infinie", "6.6 Les boucles", "cette boucle infinie une fois"),
        ("fr", "trebucher", "2.5 Trébucher", "n'interrompt pas un déplacement"),
    ],
)
def test_the_first_result_has_the_answer_and_opens_on_it(lang, words, title, answer, phone, books):
    first, *others = results(phone, books[lang], words)
    assert first.text.startswith(title) and answer in first.text and len(others) < 6
    first.click()
    opened = arrived(phone)
    assert answer in opened.text and phone.execute_script(IN_SIGHT, opened)


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_the_page_ranks_as_ask_does(lang, browser, books):
    index = Index(game(ODD_CARD) if lang == "en" else game(), lang)
    written = json.loads((ROOT / "tests" / "ask" / "players-questions.json").read_text(encoding="utf-8"))
    asked = [each["question"] for each in written if each["lang"] == lang] + [each.text for each in index.entries]
    asked += ["5.4", "rule 6.3.", "1.2.3. x", "may", "have to", "je peux"]
    results(browser, books[lang], "")
    # Firefox runs a test's script apart from the page's own constants.
    script = """const page = window.eval("oracleSearch");
        return arguments[0].map((q) => [[...page.terms(q)], page.search(q).map((r) => r.name)]);"""
    for words, (cut, names) in zip(asked, browser.execute_script(script, asked), strict=True):
        assert set(cut) == set(terms(words, lang)), words
        assert names == [each.name for each in index.search(words, most=6)], words


def test_the_box_is_in_sight_on_a_phone_and_back_keeps_the_results(phone, book):
    phone.get((book / "rules" / "5-moving.html").as_uri() + "#rule-stopping")
    (box,) = (each for each in phone.find_elements(By.NAME, "q") if each.is_displayed())
    assert phone.execute_script("return scrollY;") > 1000 and phone.execute_script(IN_SIGHT, box)
    box.send_keys("xyzzy", Keys.ENTER)
    WebDriverWait(phone, 30, 0.05).until(lambda _: by_id(phone, "search-results").text.startswith("No rule or card"))
    by_id(phone, "search").find_element(By.NAME, "q").send_keys(" overtake")
    by_id(phone, "search-results").find_element(By.TAG_NAME, "a").click()
    assert arrived(phone).get_attribute("id") == "rule-passing"
    phone.back()
    WebDriverWait(phone, 30, 0.05).until(lambda _: by_id(phone, "search-results").text.startswith("5.4 Passing"))


def test_odd_characters_stay_text(browser, book):
    assert results(browser, book, "cash constructor <b>")[0].text == f"{ODD_NAME}\n{ODD_TEXT}"
