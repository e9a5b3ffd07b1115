import json
import random
from dataclasses import replace
from urllib.parse import quote, unquote

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from oracle.book.positions import played
from oracle.engine.cases import Case, Entrant, parse_case, read_cases
from oracle.engine.inputs import RandomInputs
from oracle.engine.layout import lay_out
from oracle.engine.outcome import play
from oracle.engine.script import Recorder, Script
from oracle.wording.answers import answer_json, outcome_text
from tests.book.tiny import ODD_CARD, ODD_NAME, ODD_TEXT, draft, sack_race
from tests.support import EDITIONS, ROOT, game, oracle

CASES = ROOT / "rules" / "magical-athlete" / "cases"

HELPERS = """
    const byId = (id) => document.getElementById(id);
    const shown = () => ({
        steps: [...byId("steps").children].map((step) => [
            step.querySelector(".said").textContent,
            Number(step.dataset.cause) || null,
            step.querySelector(".cited a").textContent,
        ]),
        outcome: byId("outcome").textContent,
    });
"""
# Works the form's own fields and buttons. One call for a whole case is many times quicker than one for each.
FILL_IN = """
    const [position] = arguments;
    const set = (field, value) => {
        field[field.type === "checkbox" ? "checked" : "value"] = value;
        field.dispatchEvent(new Event("change", { bubbles: true }));
    };
    const buttons = (id) => byId(id).querySelectorAll("button");
    buttons("answers")[0]?.click();
    while (byId("racers").children.length > position.racers.length) buttons("racers")[0].click();
    while (byId("racers").children.length < position.racers.length) byId("add-racer").click();
    set(byId("edition"), position.edition);
    set(byId("track"), position.track);
    position.racers.forEach((racer, seat) => {
        const fields = { tripped: false, bronze: 0, ...racer, at: racer.at ?? "out" };
        for (const name in fields) set(byId("racers").children[seat].querySelector(`[name=${name}]`), fields[name]);
    });
    for (const words of position.answers) {
        [...buttons("question")].find((button) => words.includes(button.textContent)).click();
    }
    return shown();
"""
FOLLOW = """
    const changed = new Promise((go) => addEventListener("hashchange", go, { once: true }));
    location.hash = arguments[0];
    await changed;
    return shown();
"""


def run(browser, script, *arguments):
    return browser.execute_script(f"return (async () => {{ {HELPERS} {script} }})();", *arguments)


def open_page(browser, book, position=None):
    browser.get((book / "what-if.html").as_uri() + (f"#{quote(json.dumps(position))}" if position else ""))
    WebDriverWait(browser, 30, 0.05).until(lambda _: by_id(browser, "what-if").is_displayed())


def by_id(browser, name):
    return browser.find_element(By.ID, name)


def told(answer, outcome, lang="en"):
    steps = [[step["text"], step["cause"], step["rule"]] for step in answer["trace"]]
    return {"steps": steps, "outcome": outcome_text(outcome, lang)}


class Buttons(Recorder):
    """The words on the button for each die and choice that the page asks for."""

    def __init__(self, inputs):
        super().__init__(inputs)
        self.pressed = []

    def draw(self, race, type, candidates):
        value = super().draw(race, type, candidates)
        self.pressed.append([str(self.dice[-1])])
        return value

    def answer(self, race, question):
        value = super().answer(race, question)
        if question.optional or len(question.candidates) > 1:
            answer = self.choices[-1][1]
            self.pressed.append(["yes"] if answer is True else ["no", "decline"] if answer is False else [str(answer)])
        return value


@pytest.mark.parametrize("edition", EDITIONS)
def test_each_case_set_up_in_the_form_gets_what_ask_gets(edition, browser, book, tmp_path):
    cases = [case for case in read_cases(CASES / "rules.json") if edition in case.editions]
    (tmp_path / "cases.json").write_text(json.dumps([case.to_json() for case in cases]))
    answers = oracle("ask", "--case", tmp_path / "cases.json", "--edition", edition, "--json").json
    open_page(browser, book)
    for case, answer in zip(cases, answers, strict=True):
        program = game(edition=edition)
        outcome = play(program, case, buttons := Buttons(Script(case, lay_out(program, case))))
        position = case.to_json() | {"edition": edition, "answers": buttons.pressed}
        assert run(browser, FILL_IN, position) == told(answer, outcome), case.id


def random_races(program, count):
    chance = random.Random(5)
    for number in range(count):
        cards = chance.sample(program.cards, chance.choice(program.seats))
        case = Case(f"race-{number}", tuple(Entrant(card.name, 0) for card in cards), "wild", turns=12, start=True)
        play(program, case, recorder := Recorder(RandomInputs(chance, 0.7)), with_steps=False)
        yield replace(case, dice=tuple(recorder.dice), choices=tuple(recorder.choices))


def test_links_replay_the_other_cases_and_random_races(browser, book):
    program = game(ODD_CARD)
    cases = [*read_cases(CASES / "card-notes.json"), *read_cases(CASES / "faults-seen-elsewhere.json")]
    outcomes = [played(program, case) for case in (*cases, *random_races(program, 25))]
    open_page(browser, book)
    for outcome in (each for each in outcomes if each.address):
        assert run(browser, FOLLOW, outcome.address) == told(answer_json(outcome, "en"), outcome), outcome.case.id


def test_the_page_speaks_french_for_another_game(browser, tmp_path):
    folder = sack_race(tmp_path / "game")
    assert draft(tmp_path / "out", "--game", folder, "--lang", "fr").code == 0
    open_page(browser, tmp_path / "out")
    cases = folder / "cases" / "cases.json"
    (answer,) = oracle("ask", "--case", cases, "--game", folder, "--lang", "fr", "--json").json
    shown = run(browser, "return shown();")
    assert shown["steps"] == [[step["text"], step["cause"], step["rule"]] for step in answer["trace"]]
    assert shown["outcome"] == "Résultat : Grenouille en 2 (à terre), Râteau en 1. Râteau joue ensuite."


def position(*racers, **more):
    return {"edition": "fr", "track": "mild", "racers": [{"card": card, "at": at} for card, at in racers]} | more


def pawns(browser):
    script = "return [...document.querySelectorAll('.pawn')].map((p) => [p.textContent, +p.parentNode.dataset.space]);"
    return dict(browser.execute_script(script))


def test_a_turn_is_played_and_shared_by_keyboard_alone(browser, book):
    def press(*keys):
        ActionChains(browser).send_keys(*keys).perform()

    def tab_to(is_there):
        for _ in range(80):
            press(Keys.TAB)
            if is_there(browser.switch_to.active_element):
                return
        pytest.fail("the keyboard does not get there")

    open_page(browser, book, position(("Blank", 0), ("Banana", 2)))
    tab_to(lambda field: field.get_attribute("name") == "card")
    press("Alch")
    tab_to(lambda field: field.tag_name == "button" and field.text == "2")
    press(Keys.ENTER)
    assert by_id(browser, "question").text.startswith("Does Alchemist take the option?")
    press(Keys.ENTER)
    outcome = "Outcome: Alchemist on 4 (tripped), Banana on 2. Banana plays next."
    assert browser.switch_to.active_element.text == outcome

    link = by_id(browser, "link").get_attribute("value")
    browser.get("about:blank")
    browser.get(link)
    WebDriverWait(browser, 30, 0.05).until(lambda _: by_id(browser, "outcome").text == outcome)


def test_steps_move_the_pawns_and_lead_to_their_rules(browser, book):
    open_page(browser, book, position(("Romantic", 0), ("Scoocher", 1), ("Banana", 2), answers=[5]))
    assert pawns(browser) == {"Ro": 7, "Sc": 3, "Ba": 2}
    by_id(browser, "to-start").click()
    assert pawns(browser) == {"Ro": 0, "Sc": 1, "Ba": 2}
    for _ in range(2):
        by_id(browser, "step-on").click()
    by_id(browser, "slowly").click()
    WebDriverWait(browser, 30, 0.05).until(lambda _: pawns(browser)["Ro"] == 5)
    by_id(browser, "slowly").click()
    browser.find_element(By.LINK_TEXT, "4.4 The roll").click()
    assert browser.find_element(By.CSS_SELECTOR, ":target h2").text.startswith("4.4 The roll")


def test_a_tap_on_the_board_moves_a_racer(browser, book):
    open_page(browser, book, position(("Blank", 0), ("Banana", 2)))
    browser.find_element(By.CSS_SELECTOR, "[data-track=mild] [data-space='9']").click()
    assert pawns(browser) == {"Bl": 9, "Ba": 2}


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        (position(("Banana", 0), ("Banana", 2)), "Banana is in the race twice."),
        (position(("Blank", None), ("Banana", 2)), "The first racer plays"),
        (position(("Blank", 0), ("Banana", 30), ("Gunk", 30)), "Two racers have finished"),
        (position(("Nobody's card", 0), ("Banana", 2)), "This link does not hold a position"),
        (position(("Blank", 99), ("Banana", 2)), "This link does not hold a position"),
        ({"racers": 3}, "This link does not hold a position"),
    ],
)
def test_a_wrong_position_is_explained(given, problem, browser, book):
    open_page(browser, book, given)
    assert by_id(browser, "problem").text.startswith(problem)


def test_odd_characters_stay_text_in_the_page_and_in_search(browser, book):
    open_page(browser, book, position((ODD_NAME, 0), ("Blank", 9), answers=[1]))
    assert f"{ODD_NAME} changes the main move from 1 to 3." in by_id(browser, "steps").text
    assert ODD_TEXT in by_id(browser, "racers").text
    browser.get((book / "search.html").as_uri() + "?q=cash")
    WebDriverWait(browser, 30, 0.05).until(lambda _: ODD_NAME in by_id(browser, "search-results").text)


def test_a_cell_of_the_matrix_opens_its_example(browser, book):
    browser.get((book / "interactions.html").as_uri())
    browser.find_element(By.CSS_SELECTOR, "a[title^='Alchemist and Gunk']").click()
    assert "Gunk changes the main move from 4 to 3." in browser.find_element(By.CSS_SELECTOR, "details:target").text


def test_no_page_is_wider_than_a_phone(browser, book):
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    too_wide = []
    for page in (*book.glob("*.html"), book / "rules" / "6-moving.html", book / "cards" / "copycat.html"):
        browser.get(page.as_uri())
        if page.name == "what-if.html":
            open_page(browser, book)
        browser.execute_script("document.querySelectorAll('details').forEach((fold) => (fold.open = true));")
        too_wide += [page.name] * browser.execute_script("return document.documentElement.scrollWidth > innerWidth;")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert too_wide == []


def test_the_links_of_a_release_open_the_same_positions(browser, book):
    links = (ROOT / "tests" / "released" / "9b7494f" / "links.txt").read_text(encoding="utf-8").split()
    assert links
    for link in links:
        given = json.loads(unquote(link.partition("#")[2]))
        browser.get("about:blank")
        browser.get(f"{book.as_uri()}/{link}")
        WebDriverWait(browser, 30, 0.05).until(lambda _: by_id(browser, "outcome").text)
        case = {"track": given["track"], "racers": given["racers"], "dice": given["answers"], "turns": given["turns"]}
        outcome = play(game(edition=given["edition"]), parse_case(case))
        assert run(browser, "return shown();") == told(answer_json(outcome, "en"), outcome)
