import re
from string import Formatter

import pytest

from oracle.ask.asking import Wishes, reply_to_words
from oracle.engine.cases import read_cases
from oracle.engine.outcome import play
from oracle.engine.reasons import reasons
from oracle.engine.rulesets import Ruleset
from oracle.wording.replies import WORDINGS
from oracle.wording.why import why_json, why_lines
from tests.support import ROOT, game

RULES = Ruleset()


@pytest.mark.parametrize(
    ("card", "question", "reason"),
    [
        ("Banana", "Blank on 1, Banana on 2; Blank rolls 2", "it fired, since `the rival` is Banana"),
        ("Banana", "Blank on 1, Banana on 3; Blank rolls 2", "Nothing of the kind came up"),
        ("Banana", "Blank on 1, Gunk on 2, Banana on 9; Blank rolls 4", "`the rival` is Gunk, not Banana"),
        ("Banana", "Blank on 1, Banana has finished; Blank rolls 4", "Nothing of the kind came up"),
        ("Coach", "Blank on 3, Coach on 9; Blank rolls 2", "does not hold (Blank's space = 3, Coach's space = 9)"),
        ("Alchemist", "Alchemist on 3, Blank on 9; Alchemist rolls 3", "`the main roll` is 3, not 1"),
        ("Alchemist", "Alchemist on 3, Blank on 9; Alchemist rolls 1, declines", "the option was declined"),
        ("Gunk", "Blank on 3, Legs on 9, Gunk is out; Blank rolls 3", "Gunk had no power at that time"),
        ("Magician", "Magician on 1, Blank on 9; Magician rolls 1, rerolls 2, rerolls 3", "it was used up"),
        ("Scoocher", "Scoocher on 1, Huge Baby on 2; Scoocher rolls 1", "the loop rule skipped it"),
        ("Party Animal", "Party Animal on 1, Blank on 9; Party Animal rolls 1", "applied, but changed nothing"),
        (
            "Blimp",
            "Blimp on 20, Blank on 9; Blimp rolls 4",
            "15` does not hold (Blimp's starting space = 20)",
        ),
        ("Copycat", "Blank on 1, Copycat on 2, Banana on 9; Blank rolls 4", "`when a racer passes me`"),
    ],
)
def test_the_reason_is_given_with_its_values(card, question, reason):
    assert reason in reply_to_words(RULES, question, Wishes(why=card)).text


def test_a_power_is_said_to_have_fired_whenever_it_happened():
    happenings = 0
    for case in read_cases(ROOT / "rules" / "magical-athlete" / "cases" / "card-notes.json"):
        program = game(edition=case.editions[0])
        outcome = play(program, case)
        for seat, name in enumerate(outcome.names.racers):
            if not name.startswith("Blank"):
                found = reasons(program, case, name)
                own = [step.kind for step in outcome.trace.steps if step.owner == seat]
                fired = why_json(found, "en")["fired"]
                assert (
                    fired if "happened" in own else own or not fired or seat in (f.owner for f in outcome.trace.firings)
                )
                assert not re.search(r"[{}]|None", "\n".join(why_lines(found, "fr")))
                happenings += "happened" in own
    assert happenings > 50


def test_french_has_every_wording_with_the_same_blanks():
    english, french = (
        {name: {field for _, field, _, _ in Formatter().parse(text)} - {None} for name, text in WORDINGS[lang].items()}
        for lang in ("en", "fr")
    )
    assert english == french
