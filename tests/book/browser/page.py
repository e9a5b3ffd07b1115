"""Works the what-if page, and says what the interpreter would have it show."""

import json
from dataclasses import replace
from urllib.parse import quote

from selenium.webdriver.common.by import By

from oracle.book.example_blocks import with_blanks_called
from oracle.wording.answers import outcome_text
from oracle.wording.changes import assumed_lines
from oracle.wording.steps import Narrator

# One call for many of these is many times quicker than a call for each.
HELPERS = """
    const byId = (id) => document.getElementById(id);
    const buttons = (id) => [...byId(id).querySelectorAll("button")];
    const press = (...words) => buttons("question").find((button) => words.includes(button.textContent)).click();
    const field = (seat, name) => byId("racers").children[seat].querySelector(`[name="${name}"], [data-key="${name}"]`);
    const set = (field, value) => {
        field[field.type === "checkbox" ? "checked" : "value"] = value;
        field.dispatchEvent(new Event("change", { bubbles: true }));
    };
    const pick = (field, words) => set(field, [...field.options].find((option) => option.text === words).value);
    const follow = async (address) => {
        const changed = new Promise((go) => addEventListener("hashchange", go, { once: true }));
        const before = location.href;
        location.hash = address;
        if (location.href !== before) await changed;
    };
    // Laying the page out takes longer than playing a turn.
    const unseen = async (work) => {
        byId("what-if").hidden = true;
        const result = await work();
        byId("what-if").hidden = false;
        return result;
    };
    const shown = () => ({
        steps: [...byId("steps").children].map((step) => [
            step.querySelector(".said").textContent,
            Number(step.dataset.cause) || null,
            step.querySelector(".cited").textContent,
        ]),
        outcome: byId("outcome").textContent,
        assumed: byId("assumed").textContent,
    });
"""
_FOLLOW_ALL = """
    return unseen(async () => {
        const all = [];
        for (const address of arguments[0]) {
            await follow(address);
            all.push(shown());
        }
        return all;
    });
"""


def run(browser, script, *arguments):
    return browser.execute_script(f"return (async () => {{ {HELPERS} {script} }})();", *arguments)


def position(*racers, **more):
    return {"edition": "fr", "track": "mild", "racers": [{"card": card, "at": at} for card, at in racers]} | more


def open_page(browser, book, position=None):
    browser.get((book / "what-if.html").as_uri() + (f"#{quote(json.dumps(position))}" if position else ""))
    assert by_id(browser, "what-if").is_displayed()


def by_id(browser, name):
    return browser.find_element(By.ID, name)


def text(browser, name):
    return run(browser, "return byId(arguments[0]).textContent;", name)


def question(browser):
    return run(browser, "return byId('question').querySelector('legend').textContent;")


def pawns(browser):
    script = "return [...document.querySelectorAll('.pawn')].map((p) => [p.textContent, +p.parentNode.dataset.space]);"
    return dict(browser.execute_script(script))


def told(outcome, lang="en"):
    blank = {"en": "Blank", "fr": "Quidam", "de": "Statist"}[lang]
    outcome = replace(outcome, names=with_blanks_called(outcome.names, blank))
    return {
        "steps": [[line.text, line.cause, line.rule] for line in Narrator(outcome, lang).lines()],
        "outcome": outcome_text(outcome, lang),
        "assumed": "".join(assumed_lines([outcome], lang)),
    }


def share_of(browser, items):
    """The browsers take every other item of a long list."""
    return items[browser.name == "firefox" :: 2]


def assert_links_replay(browser, outcomes, lang="en"):
    by_address = {outcome.address: outcome for outcome in outcomes}
    addresses = share_of(browser, list(by_address))
    # Browsers let the address change only some 200 times in ten seconds, and a new page starts that count anew.
    for first in range(0, len(addresses), 60):
        if first:
            browser.refresh()
        for address, shown in zip(
            addresses[first:], run(browser, _FOLLOW_ALL, addresses[first : first + 60]), strict=False
        ):
            assert shown == told(by_address[address], lang), by_address[address].case.id
