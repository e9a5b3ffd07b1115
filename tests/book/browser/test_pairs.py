import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from tests.book.browser.page import by_id, pawns, text
from tests.book.tiny import with_four_real_cards
from tests.support import oracle, write

# Its power and Banana's never change one turn.
HERMIT = 'card Hermit\n  text en "I take 1 bronze before the race."\n  before the race: take 1 bronze\n'


@pytest.fixture(scope="session")
def searched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    rules = "--game", with_four_real_cards(folder / "game"), "--with", write(folder / "hermit.rules", HERMIT)
    assert oracle("book", "--out", folder / "out", *rules).code == 0
    return folder / "out"


def answer(browser):
    def shown(_):
        return [each for each in browser.find_elements(By.CSS_SELECTOR, ".pair") if each.is_displayed()]

    (only,) = WebDriverWait(browser, 30, 0.05).until(shown)
    return only


def try_it(browser):
    answer(browser).find_element(By.CSS_SELECTOR, ".try a").click()
    WebDriverWait(browser, 30, 0.05).until(lambda _: by_id(browser, "what-if").is_displayed())


def test_every_cell_leads_to_an_answer(browser, searched):
    browser.get((searched / "interactions.html").as_uri())
    script = """return [...document.querySelectorAll(".matrix td a")].map(
        (cell) => document.querySelector(`${cell.hash} .verdict`).textContent);"""
    verdicts = browser.execute_script(script)
    # Hermit has no partner. The die goes up to 2, so nobody whom Gunk slows gets past Banana.
    assert len(verdicts) == 5 * 4 and sum(each.startswith("Both powers") for each in verdicts) == 2 * 5


def test_a_cell_opens_a_turn_in_which_both_act_and_the_what_if_page_plays_it(browser, searched):
    browser.get((searched / "interactions.html").as_uri())
    browser.find_element(By.CSS_SELECTOR, "a[title^='Suckerfish and Banana']").click()
    assert "Suckerfish goes along with" in answer(browser).text and "Banana trips Suckerfish." in answer(browser).text
    outcome = answer(browser).find_element(By.CLASS_NAME, "outcome").text
    try_it(browser)
    assert text(browser, "outcome") == outcome


def test_two_lists_find_a_pair_on_a_phone(phone, searched):
    phone.get((searched / "interactions.html").as_uri())
    one, other = map(Select, by_id(phone, "pair-picker").find_elements(By.TAG_NAME, "select"))
    one.select_by_visible_text("Gunk")
    other.select_by_visible_text("Coach")
    assert all(f"{card} changes the main move" in answer(phone).text for card in ("Gunk", "Coach"))
    assert 0 <= phone.execute_script("return arguments[0].getBoundingClientRect().top;", answer(phone)) < 200
    assert not phone.execute_script("return document.documentElement.scrollWidth > innerWidth;")


def test_an_expansions_card_with_no_such_turn_says_so_and_lays_the_two_out(browser, searched):
    browser.get((searched / "cards" / "hermit.html").as_uri())
    browser.find_element(By.CLASS_NAME, "partners").find_element(By.LINK_TEXT, "Banana").click()
    assert "No turn was found" in answer(browser).text
    try_it(browser)
    assert pawns(browser) == {"Ba": 0, "He": 2} and text(browser, "problem") == ""
