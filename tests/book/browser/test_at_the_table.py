"""The what-if page is easy to work, and loses nothing."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from tests.book.browser.page import by_id, open_page, pawns, position, question, run, text

SAMPLE = position(("Romantic", 0), ("Scoocher", 1), ("Banana", 2), answers=[5])
# Whether all of it is on the screen, with nothing over it.
IN_VIEW = """
    const part = document.querySelector(arguments[0]);
    const { left, right, top, bottom } = part.getBoundingClientRect();
    return [top + 4, bottom - 4].every((y) => part.contains(document.elementFromPoint((left + right) / 2, y)));
"""


def wait_for(browser, condition):
    WebDriverWait(browser, 30, 0.05).until(lambda _: condition())


def over_space(browser, number):
    box = browser.find_element(By.CSS_SELECTOR, f"#board [data-space='{number}'] > :first-child")
    return ActionChains(browser, duration=0).move_to_element(box)


def test_a_question_names_the_power_and_whose_die_it_is(browser, book):
    open_page(browser, book, position(("Alchemist", 3), ("Dicemonger", 9)))
    asked = []
    for answer in ("4", "yes", "2", "yes"):
        asked.append(question(browser))
        run(browser, "press(arguments[0]);", answer)
    assert asked == [
        "Alchemist rolls. What does the die show?",
        "Dicemonger's power. Does Alchemist use it?",
        "Dicemonger's power. Alchemist rolls. What does the die show?",
        "Alchemist's power. Does Alchemist use it?",
    ]


def test_the_dice_of_a_borrowed_power_are_told_apart(browser, book):
    open_page(browser, book, position(("Egg", 3), ("Banana", 3)))
    run(browser, "pick(field(0, 'borrowed power'), 'Duelist'); press('Banana');")
    assert question(browser) == "Duelist's power, which Egg has. Egg rolls. What does the die show?"
    run(browser, "press('6');")
    assert question(browser) == "Duelist's power, which Egg has. What does the die show? (other die)"


def test_a_turn_is_played_and_shared_by_keyboard_alone(browser, book):
    def press(*keys):
        ActionChains(browser).send_keys(*keys).perform()

    def tab_to(selector):
        for _ in range(120):
            press(Keys.TAB)
            if browser.execute_script("return document.activeElement.matches(arguments[0]);", selector):
                return
        pytest.fail("the keyboard does not get there")

    open_page(browser, book, position(("Blank", 0), ("Banana", 2)))
    press(Keys.TAB, Keys.ENTER)
    tab_to("[name=card]")
    press("Alch")
    tab_to("#question button:nth-child(2)")
    press(Keys.ENTER)
    assert question(browser) == "Alchemist's power. Does Alchemist use it?"
    press(Keys.ENTER)
    outcome = "Outcome: Alchemist on 4 (tripped), Banana on 2. Banana plays next."
    assert browser.switch_to.active_element.text == outcome

    link = by_id(browser, "link").get_attribute("value")
    browser.get("about:blank")
    browser.get(link)
    assert text(browser, "outcome") == outcome


def test_every_change_can_be_undone_even_after_a_reload(browser, book):
    open_page(browser, book, SAMPLE)
    changes = [
        "byId('another-turn').click()",
        "press('2')",
        "set(field(1, 'card'), 'Gunk')",
        "set(byId('plays'), 2)",
        "field(0, 'remove').click()",
        "set(byId('edition'), '2025')",
    ]
    state = "[byId('link').value, shown()]"
    before = [run(browser, f"const was = {state}; {change}; return was;") for change in changes]
    wait_for(browser, lambda: run(browser, "return location.href === byId('link').value;"))
    browser.refresh()
    assert [run(browser, f"byId('undo').click(); return {state};") for _ in changes] == before[::-1]
    assert not by_id(browser, "undo").is_enabled()


def test_the_racer_to_move_can_be_chosen(browser, book):
    open_page(browser, book, SAMPLE)
    run(browser, "pick(byId('plays'), 'Banana');")
    assert question(browser) == "Banana rolls. What does the die show?"
    run(browser, "press('3');")
    assert text(browser, "outcome").endswith("Banana on 5. Romantic plays next.")


def test_a_stray_tap_on_the_board_changes_nothing_and_two_move_a_racer(browser, book):
    open_page(browser, book, SAMPLE)
    outcome = text(browser, "outcome")
    over_space(browser, 12).click().perform()
    over_space(browser, 7).double_click().perform()
    assert text(browser, "outcome") == outcome and not by_id(browser, "undo").is_enabled()
    assert text(browser, "holding") == "Tap the space on which Romantic begins."
    over_space(browser, 9).click().perform()
    assert pawns(browser) == {"Ro": 9, "Sc": 1, "Ba": 2}
    assert text(browser, "outcome").startswith("Outcome: Romantic on 14,")


@pytest.mark.parametrize("pointer", ["mouse", "touch"])
def test_a_double_tap_answers_one_question(pointer, phone, book):
    """The next question has its own first button in the same place."""
    open_page(phone, book, position(("Magician", 3), ("Blank", 9), answers=[4]))
    actions = ActionBuilder(phone, mouse=PointerInput(pointer, pointer), duration=0)
    actions.pointer_action.move_to(phone.find_element(By.CSS_SELECTOR, "#question button"))
    actions.pointer_action.pointer_down().pointer_up().pause(0.06).pointer_down().pointer_up()
    run(phone, "window.taps = 0; addEventListener('click', () => window.taps++, true);")
    actions.perform()
    wait_for(phone, lambda: run(phone, "return window.taps;") == 2)
    assert question(phone) == "Magician's power. Magician rolls. What does the die show?"


def test_the_skip_link_keeps_the_position(browser, book):
    open_page(browser, book, position(("Gunk", 7), ("Banana", 12), answers=[4]))
    outcome = text(browser, "outcome")
    ActionChains(browser).send_keys(Keys.TAB, Keys.ENTER).perform()
    assert browser.switch_to.active_element.tag_name == "main"
    browser.refresh()
    assert text(browser, "outcome") == outcome


def test_steps_move_the_pawns_and_back_from_a_rule_returns_to_the_same_step(phone, book):
    open_page(phone, book, SAMPLE)
    assert pawns(phone) == {"Ro": 7, "Sc": 3, "Ba": 2}
    run(phone, "byId('to-start').click();")
    assert pawns(phone) == {"Ro": 0, "Sc": 1, "Ba": 2}
    run(phone, "byId('step-on').click(); byId('step-on').click(); byId('slowly').click();")
    wait_for(phone, lambda: pawns(phone)["Ro"] == 5)
    place = "[byId('current').textContent, Math.round(scrollY), shown()]"
    # At once, before the address has been written in its own time.
    leave = f"""
        byId("slowly").click();
        byId("step-on").click();
        byId("current").scrollIntoView();
        const link = byId("steps").children[1].querySelector("a");
        setTimeout(() => link.click());
        return [link.textContent, {place}];
    """
    rule, left = run(phone, leave)
    wait_for(phone, lambda: "what-if" not in phone.current_url)
    wait_for(phone, lambda: rule in phone.find_element(By.CSS_SELECTOR, ":target").text)
    phone.back()
    wait_for(phone, lambda: run(phone, f"return {place};") == left)
    phone.refresh()
    assert left[0] and text(phone, "current") == left[0]


def test_the_question_the_outcome_and_errors_are_in_view_on_a_phone(phone, book):
    cards = ["Egg", "Rocket Scientist", "Lovable Loser", "Mastermind", "Party Animal", "Third Wheel"]
    open_page(phone, book, position(*zip(cards, range(0, 18, 3), strict=True)))

    def assert_in_view(*selectors):
        for place in ("add-racer", "racers", "board"):
            run(phone, "byId(arguments[0]).scrollIntoView();", place)
            assert [each for each in selectors if not run(phone, IN_VIEW, each)] == [], place

    assert_in_view("#question")
    run(phone, "press('1');")
    assert_in_view("#outcome", "#another-turn", "#undo")
    run(phone, "set(field(1, 'card'), 'Egg');")
    assert_in_view("#problem")


def test_in_doubles_the_page_says_that_the_player_chooses_who_goes_first(browser, book):
    doubles = position(("Coach", 3), ("Gunk", 14), ("Hare", 5), ("Blimp", 8), answers=[2, 2], turns=2)
    for racer, owner in zip(doubles["racers"], (1, 2, 1, 2), strict=True):
        racer["table"] = {"owner": owner}
    open_page(browser, book, doubles)
    assert text(browser, "outcome").endswith(" Gunk or Blimp plays next, as their player chooses.")
    run(browser, "byId('another-turn').click();")
    assert question(browser) == "A turn in doubles. Gunk and Blimp are team-mates. Which of them plays now?"
    run(browser, "press('Blimp'); press('1');")
    assert text(browser, "outcome").endswith(" Gunk plays next.")


def test_a_question_shows_no_name_from_the_formal_text(browser, book):
    open_page(browser, book, position(("Genius", 3), ("Blank", 9)))
    assert question(browser) == "Genius's power. What does Genius choose?"
    run(browser, "set(field(0, 'card'), 'Egg'); set(byId('start'), true);")
    asked = []
    for answer in ("Hare", "Gunk", "Legs", "Gunk"):
        asked.append(question(browser).removeprefix("Egg's power. "))
        run(browser, "press(arguments[0]);", answer)
    drawn = [f"What is drawn? (the {nth} card)" for nth in ("first", "second", "third")]
    assert asked == [*drawn, "What does Egg choose?"]
