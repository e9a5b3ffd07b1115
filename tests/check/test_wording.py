"""Cards that deserve a finding of the kind `wording`, and close ones that do not."""

import pytest

from oracle.check.kinds.wording import Wording
from oracle.check.subject import Subject
from tests.check.checking import (
    card,
    subject_of,
)
from tests.support import COOKBOOK, EXAMPLES, game


def worded(text):
    return Wording(subject_of(text), None).at_once(None)


def test_plurals_and_ordinals_say_a_number():
    text = card('text en "On 6s I go to the third space."', "when my main roll is 6: warp me to 3")
    assert worded(text) == []


@pytest.mark.parametrize(
    ("text", "power", "fault"),
    [
        ('en "I move 3."', "move me 2", "says 3, which its rule does not use, and leaves out 2"),
        ('fr "J\'avance de trois."', "move me 2", "says 3"),
        ('en "I move on."', "move me 2", "leaves out 2"),
        ('en "I may move 2."', "move me 2", "offers a choice"),
        ('fr "J\'avance de 2."', "may move me 2", "makes it compulsory"),
        ('de "Ich ziehe 4."', "may move me 2", "says 4"),
    ],
)
def test_a_text_that_its_rule_belies(text, power, fault):
    (finding,) = worded(card(f"text {text}", f"before my main move: {power}"))
    assert fault in finding.message


def test_the_texts_that_ship_match_their_rules():
    shipped = "\n".join(
        path.read_text(encoding="utf-8") for path in (*EXAMPLES.glob("*.rules"), *COOKBOOK.glob("*.rules"))
    )
    subject = Subject.of(game(shipped), ())
    assert Wording(subject, None).at_once(None) == []


@pytest.mark.parametrize(
    ("text", "clause", "fault"),
    [
        ('en "On at least 5, I move 3."', "when I roll, if the roll is at least 5: move me 1", "says 3"),
        ('en "On 5 or 6, I move 1."', "when I roll, if the roll is at least 5: move me 1", None),
        ('en "I roll a die, and move 2."', "when I stop:\n    roll my luck\n    move me my luck", "says 2"),
        ('en "I move by two dice."', "when I roll:\n    roll my luck\n    move me my luck", None),
        ('en "It may move 2."', "when I pass a racer: move that racer 2", "offers a choice"),
        ('fr "Il peut avancer de 2."', "when I pass a racer: move that racer 2", "offers a choice"),
        ('en "Before 10, +1."', "modify my main move, if my space is less than 9: +1", "says 10"),
        ('en "From 10 on, +1."', "modify my main move, if my space is more than 9: +1", None),
        ('en "Three times a race, +3."', "modify my main move, once per race: +3", "allows it 3 times"),
        ('fr "Deux fois par course, +3."', "modify my main move, twice per race: +3", None),
        ('fr "En case douze, je gagne 1."', "when I stop on 12: take 1 bronze", None),
    ],
)
def test_a_text_that_is_nearly_right(text, clause, fault):
    messages = [each.message for each in worded(card(f"text {text}", clause))]
    assert len(messages) == bool(fault) and all(fault in each for each in messages)
