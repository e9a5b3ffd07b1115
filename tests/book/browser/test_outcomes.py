"""The what-if page never states a wrong outcome."""

import json
import random
import re
from dataclasses import replace
from functools import cache
from urllib.parse import unquote

import pytest

from oracle.book.positions import played
from oracle.engine.cases import Case, Entrant, parse_case, read_cases
from oracle.engine.inputs import RandomInputs
from oracle.engine.layout import case_of, lay_out
from oracle.engine.outcome import play
from oracle.engine.script import Recorder, Script
from oracle.language.loader import load
from tests.book.browser.page import assert_links_replay, by_id, open_page, position, question, run, share_of, text, told
from tests.book.tiny import ODD_CARD, ODD_NAME, ODD_TEXT, Page, draft, sack_race, with_a_twist
from tests.support import EDITIONS, ROOT, game

CASES = ROOT / "rules" / "magical-athlete" / "cases"

# Works the form's own fields and buttons.
FILL_IN = """
    return unseen(() => arguments[0].map((position) => {
        buttons("answers")[0]?.click();
        while (byId("racers").children.length > position.racers.length) field(0, "remove").click();
        while (byId("racers").children.length < position.racers.length) byId("add-racer").click();
        set(byId("track"), position.track);
        position.racers.forEach((racer, seat) => {
            const fields = { tripped: false, bronze: 0, ...racer, at: racer.at ?? "out" };
            const held = (name) => String(field(seat, name)[name === "tripped" ? "checked" : "value"]);
            for (const name in fields) if (held(name) !== String(fields[name])) set(field(seat, name), fields[name]);
        });
        set(byId("edition"), position.edition);
        for (const words of position.answers) press(...words);
        return shown();
    }));
"""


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


def answer(racers, dice, choices=(), *, edition="fr", readings=None, **more):
    racers = [{"card": card, "at": at, "memory": dict(memory)} for card, at, *memory in racers]
    choices = [{"by": by, "answer": given} for by, given in choices]
    case = parse_case({"track": "mild", "racers": racers, "dice": dice, "choices": choices} | more)
    return told(play(load(edition=edition, readings=readings), case))


def test_each_case_set_up_in_the_form_gets_what_ask_gets(browser, book):
    """The editions take turns, and are set last, so that a change of edition is tried on every position."""
    positions, expected = [], []
    for number, case in enumerate(share_of(browser, read_cases(CASES / "rules.json"))):
        edition = (case.editions or EDITIONS)[number % len(case.editions or EDITIONS)]
        program = game(edition=edition)
        expected.append(told(play(program, case, buttons := Buttons(Script(case, lay_out(program, case))))))
        positions.append(case.to_json() | {"edition": edition, "answers": buttons.pressed})
    open_page(browser, book)
    for given, shown, right in zip(positions, run(browser, FILL_IN, positions), expected, strict=True):
        assert shown == right, given["id"]


def at_random(program, case, chance):
    outcome = play(program, case, recorder := Recorder(RandomInputs(chance, 0.7)), with_steps=False)
    return replace(case, dice=tuple(recorder.dice), choices=tuple(recorder.choices)), outcome.names.race


@cache
def linked():
    """Cases, then random races and the turns that follow them, from all that those races left in memory."""
    program, chance = game(ODD_CARD), random.Random(5)
    cases = [*read_cases(CASES / "card-notes.json"), *read_cases(CASES / "faults-seen-elsewhere.json")]
    for number in range(24):
        cards = [card.name for card in chance.sample(program.cards, chance.choice(program.seats))]
        cards[0] = extra if (extra := ("Egg", "Copycat", "Mastermind")[number % 3]) not in cards else cards[0]
        owners = [
            f"Player {seat // 2}" if number % 4 == 0 and len(cards) in (4, 6) else "" for seat in range(len(cards))
        ]
        racers = tuple(Entrant(card, 0, owner=owner) for card, owner in zip(cards, owners, strict=True))
        opening, race = at_random(program, Case(f"race-{number}", racers, "wild", turns=9, start=True), chance)
        cases.append(opening)
        if not race.over:
            cases.append(
                at_random(program, replace(case_of(race, f"later-{number}", turned=False), turns=4), chance)[0]
            )
    return [played(program, case) for case in cases if not case.readings]


def test_links_replay_the_other_cases_and_random_races(browser, book):
    positions = [outcome.position for outcome in linked()]
    keys = {key for each in positions for racer in each["racers"] for key in racer.get("table", ())}
    assert {"borrowed power", "Copycat: last options", "Mastermind: tip", "owner"} <= keys
    assert any("plays" in each for each in positions)
    open_page(browser, book)
    assert_links_replay(browser, linked())


def test_the_links_of_a_release_open_the_same_positions(browser, book):
    links = [link for file in (ROOT / "tests" / "released").glob("*/links.txt") for link in file.read_text().split()]
    assert links
    for link in links:
        given = json.loads(unquote(link.partition("#")[2]))
        browser.get("about:blank")
        browser.get(f"{book.as_uri()}/{link}")
        case = {"track": given["track"], "racers": given["racers"], "dice": given["answers"], "turns": given["turns"]}
        assert run(browser, "return shown();") == told(play(game(edition=given["edition"]), parse_case(case)))


def test_another_edition_keeps_the_position_and_shows_its_own_texts(browser, book):
    open_page(browser, book, position(("Hare", 7), ("Banana", 12), answers=[4]))
    for edition in reversed(EDITIONS):
        shown = run(browser, "set(byId('edition'), arguments[0]); return shown();", edition)
        assert shown == answer([("Hare", 7), ("Banana", 12)], [4], edition=edition)
        program = game(edition=edition)
        assert program.cards[program.card_named("Hare")].texts["en"] in text(browser, "racers")


def test_an_answer_is_kept_only_for_the_same_question(browser, book):
    open_page(browser, book, position(("Romantic", 0), ("Banana", 2), answers=[5]))
    run(browser, "set(field(0, 'card'), 'Genius');")
    assert question(browser).startswith("Genius's power. What does Genius choose?")
    assert "5" not in text(browser, "steps") and not text(browser, "outcome")
    # The same die comes back with its racer, and outlasts a change that does not touch it.
    shown = run(browser, "set(field(0, 'card'), 'Romantic'); set(field(1, 'at'), 9); return shown();")
    assert shown == answer([("Romantic", 0), ("Banana", 9)], [5])


def test_a_chosen_racer_is_not_swapped_for_another_in_its_seat(browser, book):
    open_page(browser, book, position(("Hypnotist", 0), ("Banana", 7), ("Blank", 9), answers=[1, 3]))
    assert "Hypnotist chooses Banana." in text(browser, "steps")
    link = run(browser, "return byId('link').value;")
    run(browser, "set(field(1, 'card'), 'Gunk');")
    assert question(browser).startswith("Hypnotist's power.")
    run(browser, "await follow(arguments[0]);", link.partition("#")[2].replace("Banana", "Coach"))
    assert question(browser).startswith("Hypnotist's power.")


@pytest.mark.parametrize("card", ["Egg", "Twin"])
def test_a_borrowed_power_has_a_field_and_is_named_while_it_is_not_set(card, browser, book):
    open_page(browser, book, position((card, 3), ("Blank", 9), answers=[3]))
    assert f"{card} (borrowed power = no card)" in by_id(browser, "granted").text
    assert run(browser, "return field(0, 'borrowed power').checkVisibility();")
    shown = run(browser, "pick(field(0, 'borrowed power'), 'Hare'); return shown();")
    assert shown == answer([(card, 3, ("borrowed power", "Hare")), ("Blank", 9)], [3])
    assert f"{card} on 8" in shown["outcome"] and not text(browser, "granted")
    shown = run(browser, "set(field(0, 'card'), 'Gunk'); press('3'); return shown();")
    assert shown == answer([("Gunk", 3), ("Blank", 9)], [3])


def test_a_tip_goes_on_naming_its_racer_when_another_leaves(browser, book):
    open_page(browser, book, position(("Gunk", 2), ("Mastermind", 4), ("Banana", 28), plays=2))
    script = "pick(field(1, 'Mastermind: tip'), 'Banana'); field(0, 'remove').click(); press('3'); return shown();"
    shown = run(browser, script)
    racers = [("Mastermind", 4, ("tip", "Banana")), ("Banana", 28)]
    assert shown == answer(racers, [3], state={"active racer": "Banana"})
    assert "Mastermind on 4 (second)" in shown["outcome"]


def test_an_entry_of_a_large_table_can_be_set(browser, book):
    open_page(browser, book, position(("Twin", 0), ("Blank", 0), start=True))
    run(browser, "pick(byId('table').querySelector('[data-table=\"has won a race\"]'), 'Hare');")
    assert run(browser, "return buttons('question').map((button) => button.textContent);") == ["Hare", "decline"]


def test_playing_from_the_start_and_back_keeps_the_spaces(browser, book):
    open_page(browser, book, position(("Gunk", 7), ("Banana", 12), answers=[4]))
    shown = run(browser, "set(byId('start'), true); set(byId('start'), false); return shown();")
    assert shown == answer([("Gunk", 7), ("Banana", 12)], [4])


def test_a_reading_can_be_switched_and_a_combination_that_is_not_built_has_no_outcome(browser, book):
    racers = [("Blimp", 20), ("Gunk", 3)]
    open_page(browser, book, position(*racers, answers=[1]))
    usual = run(browser, "return shown();")
    shown = run(browser, "set(document.querySelector('[name=negative-move]'), 'zero'); return shown();")
    assert shown == answer(racers, [1], readings={"negative-move": "zero"})
    assert shown["outcome"] != usual["outcome"]
    run(browser, "set(document.querySelector('[name=bronze]:is(select)'), 'unlimited');")
    assert "--reading negative-move=zero --reading bronze=unlimited" in text(browser, "problem")
    assert not text(browser, "outcome")


def test_a_wrong_position_is_explained(browser, book):
    hare = {"card": "Egg", "at": 0, "table": {"borrowed power": "Nobody's card"}}
    wrong = {
        "Banana is in the race twice.": [position(("Banana", 0), ("Banana", 2))],
        "The racer who plays has": [
            position(("Blank", None), ("Banana", 2)),
            position(("Blank", 1), ("Gunk", 30), plays=1),
        ],
        "Two racers have finished": [position(("Blank", 0), ("Banana", 30), ("Gunk", 30))],
        "This link does not hold a position": [
            position(("Nobody's card", 0), ("Banana", 2)),
            position(("Blank", 99), ("Banana", 2)),
            position(("Blank", 0), ("Banana", 2), plays=2),
            position(("Blank", 0), ("Banana", 2), readings={"conditions": "never"}),
            position(("Blank", 0), ("Banana", 2), table={"no such thing": 1}),
            position() | {"racers": [hare, {"card": "Blank", "at": 0}]},
            {"racers": 3},
        ],
    }
    open_page(browser, book)
    for problem, positions in wrong.items():
        for given in positions:
            run(browser, "await follow(encodeURIComponent(JSON.stringify(arguments[0])));", given)
            assert text(browser, "problem").startswith(problem), given


def test_odd_characters_stay_text(browser, book):
    open_page(browser, book, position((ODD_NAME, 0), ("Blank", 9), answers=[1]))
    assert f"{ODD_NAME} changes the main move from 1 to 3." in by_id(browser, "steps").text
    assert ODD_TEXT in by_id(browser, "racers").text


@pytest.fixture(scope="session")
def french(tmp_path_factory):
    folder = tmp_path_factory.mktemp("french")
    assert draft(folder / "out", "--game", sack_race(folder / "game"), "--lang", "fr").code == 0
    return folder / "out"


def test_the_page_speaks_french_for_another_game(browser, french):
    open_page(browser, french)
    assert text(browser, "outcome") == "Résultat : Grenouille en 2 (à terre), Râteau en 1. Râteau joue ensuite."


def test_a_link_is_not_overwritten_by_the_position_before_it(browser, book):
    """A click on any link makes the page write its address, here between the change of address and its event."""
    open_page(browser, book, position(("Gunk", 7), ("Banana", 12), answers=[4]))
    script = """
        const followed = follow(encodeURIComponent(JSON.stringify(arguments[0])));
        document.querySelector(".skip").click();
        await followed;
        return shown();
    """
    shown = run(browser, script, position(("Hare", 1), ("Banana", 12), answers=[2]))
    assert shown == answer([("Hare", 1), ("Banana", 12)], [2])


@pytest.fixture(scope="session")
def twisted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twisted")
    assert draft(folder / "out", "--game", sack_race(folder / "game"), "--with", with_a_twist(folder / "new")).code == 0
    return folder / "out"


def test_a_link_gives_the_outcome_of_its_example_with_a_twist_or_without(browser, twisted):
    open_page(browser, twisted)
    said = set()
    for page in map(Page, twisted.glob("*/*.html")):
        outcomes = re.findall(r"Outcome: .*? plays next\.", page.text)
        for outcome, link in zip(outcomes, (each for each in page.addresses if "what-if.html#" in each), strict=True):
            run(browser, "await follow(arguments[0]);", link.partition("#")[2])
            assert text(browser, "outcome") == outcome
            said.add(text(browser, "in-force"))
    assert said == {"Played with Tailwind and Tolls.", "Played without Tailwind. Played with Tolls."}


def test_a_twist_can_be_switched_off_and_a_link_that_names_none_has_them_all(browser, twisted):
    open_page(browser, twisted, position(("Frog", 0), ("Rake", 7), edition="", track="lawn", answers=[1]))
    assert text(browser, "outcome").startswith("Outcome: Frog on 3,")
    assert "Tailwind Every main move is +1 <b>." in by_id(browser, "house-rules").text
    script = "const boxes = byId('house-rules').querySelectorAll('input'); boxes[0].click(); return boxes[1].disabled;"
    assert run(browser, script)
    assert text(browser, "outcome").startswith("Outcome: Frog on 2,")
    assert '"without":["Tailwind"]' in unquote(run(browser, "return byId('link').value;"))


def test_from_the_start_the_outcome_says_that_nobody_has_won_a_race(browser, book):
    open_page(browser, book, position(("Twin", 0), ("Hare", 0), start=True, table={"race number": 2}, answers=[3]))
    assert text(browser, "granted").startswith("This takes for granted: has won a race = no card.")
    run(browser, "pick(byId('table').querySelector('[data-table=\"has won a race\"]'), 'Legs');")
    run(browser, "press('decline'); press('3');")
    assert text(browser, "outcome") and not text(browser, "granted")


def test_an_outcome_names_no_bookkeeping(browser, book):
    open_page(browser, book, position(("Gunk", 9), ("Mastermind", 4), ("Copycat", 2), answers=[3]))
    assert text(browser, "granted").startswith("This takes for granted: Mastermind (tip = nobody).")
    assert not run(browser, "return field(2, 'Copycat: last options').checkVisibility();")
