"""Cards that deserve a finding of the kind `wording`, and close ones that do not."""

from functools import cache

import pytest

from oracle.check.kinds.wording import Wording, disagreements
from oracle.check.subject import Subject
from tests.check.checking import (
    card,
    subject_of,
)
from tests.support import COOKBOOK, EXAMPLES, game

# The cards of the tables below share one game, since loading takes far longer than comparing.
TABLED = []


def tabled(rows, trigger=""):
    rows = [(card(f"text {text}", trigger + clause), fault) for text, clause, fault in rows]
    TABLED.extend(text for text, _ in rows)
    return pytest.mark.parametrize(("text", "fault"), rows)


@cache
def all_tabled():
    return subject_of("".join(text.replace("card Mine", f"card Mine {at}") for at, text in enumerate(TABLED)))


def worded(text):
    if text in TABLED:
        return list(disagreements(all_tabled(), all_tabled().new[TABLED.index(text)]))
    return Wording(subject_of(text), None).at_once(None)


def test_plurals_and_ordinals_say_a_number():
    text = card('text en "On 6s I go to the third space."', "when my main roll is 6: warp me to 3")
    assert worded(text) == []


@tabled(
    [
        ('en "I move 3."', "move me 2", "says 3, which its rule does not use, and leaves out 2"),
        ('fr "J\'avance de trois."', "move me 2", "says 3"),
        ('en "I move on."', "move me 2", "leaves out 2"),
        ('en "I may move 2."', "move me 2", "offers a choice"),
        ('fr "J\'avance de 2."', "may move me 2", "makes it compulsory"),
        ('de "Ich ziehe 4."', "may move me 2", "says 4"),
    ],
    trigger="before my main move: ",
)
def test_a_text_that_its_rule_belies(text, fault):
    (finding,) = worded(text)
    assert fault in finding.message


def test_the_texts_that_ship_match_their_rules():
    shipped = "\n".join(
        path.read_text(encoding="utf-8") for path in (*EXAMPLES.glob("*.rules"), *COOKBOOK.glob("*.rules"))
    )
    subject = Subject.of(game(shipped), ())
    assert Wording(subject, None).at_once(None) == []


@tabled(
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
def test_a_text_that_is_nearly_right(text, fault):
    messages = [each.message for each in worded(text)]
    assert len(messages) == bool(fault) and all(fault in each for each in messages)


@tabled(
    [
        ('en "Once per race, I may move 4."', "at the start of my turn: may move me 4", "its rule has no limit"),
        ('fr "Une fois par course, j\'avance de 4."', "at the start of my turn: move me 4", "its rule has no limit"),
        ('en "Once a turn, I move 4."', "at the start of my turn: move me 4", None),
        ('en "As my turn starts, I move 4."', "at the start of my turn, once per race: move me 4", "has no limit"),
        ('en "When I stop, I move 4."', "when I stop, once per turn: move me 4", "has no limit"),
        ('en "Once a race, when I stop, I move 4."', "when I stop, once per turn: move me 4", "allows it once a turn"),
        ('en "The first time that I stop, I move 4."', "when I stop, once per race: move me 4", None),
        ('en "When I roll a 2, I move 6."', "when my main roll is 6: move me 2", "has 2 with “roll”"),
        ('fr "Sur un lancer de 2, j\'avance de 6."', "when my main roll is 6: move me 2", "has 2 with “lancer”"),
        ('en "I move 2 when I roll a 6."', "when my main roll is 6: move me 2", None),
        ('en "I move 3 and take 2 bronze."', "when I trip:\n    move me 2\n    take 3 bronze", "has 2 with “bronze”"),
        ('en "When I trip, I move forward 2."', "when I trip: move me back 2", "says forwards"),
        ('en "When I trip, I move 2."', "when I trip: move me back 2", "says forwards"),
        ('fr "Quand je trébuche, je recule de 2."', "when I trip: move me 2", "says back"),
        ('en "My main move is +2."', "modify my main move: -2", "says forwards"),
        ('en "My main move is -2."', "modify my main move: -2", None),
        ('en "I trip all who are behind me."', "when I stop: trip the racers ahead of me", "says behind"),
        ('fr "Les athlètes en tête trébuchent."', "when I stop: trip the racers in last place", "says the lead"),
        ('en "When I trip, I lose 2 bronze."', "when I trip: take 2 bronze", "says lose"),
        ('en "When I trip, I can move 2."', "when I trip: move me 2", "offers a choice"),
        ('en "I can\'t be tripped."', "instead of me tripping: do nothing", None),
        ('en "Whoever passes me trips."', "when a racer passes me: eliminate that racer", "says “trip”"),
        ('fr "Qui me dépasse trébuche."', "when a racer passes me: eliminate that racer", "says “trébucher”"),
        ('en "Whoever passes me is teleported to Start."', "when a racer passes me: warp that racer to Start", None),
    ],
)
def test_limits_places_of_numbers_directions_and_effects(text, fault):
    messages = [each.message for each in worded(text)]
    assert len(messages) == bool(fault) and all(fault in each for each in messages), messages


ON_PASSING, AT_FIRST = "when I pass a racer:", "at the start of my turn, if I am"
NUTS = "remember my nuts: 0 to 3"
ON_A_TWO, ON_A_SIX = "when my main roll is 2:", "\n  when my main roll is 6:"


@tabled(
    [
        ('en "My main move is -2."', "modify my main move: +2", "has -2, where its rule has +2"),
        ('fr "Mon déplacement est réduit de 2."', "while I am in the lead: add 2 to my main move", "has -2"),
        ('en "On a 2, forward 3. On a 6, back 4."', f"{ON_A_TWO} move me back 3{ON_A_SIX} move me 4", "has +3"),
        ('en "On a 2, I move 1."', f"{ON_A_TWO} move me 2", "has +1, where its rule has +2"),
        ('en "On more than 4, I move 1."', "when I roll, if the roll is at least 4: move me 1", "“more than 4”"),
        ('fr "Sur 3 ou moins, j\'avance de 1."', "when I roll, if the roll < 3: move me 1", "“3 ou moins”"),
        ('en "On a 2, I can move 3. On a 6, I trip."', f"{ON_A_TWO} move me 3{ON_A_SIX} may trip me", "in another"),
        ('en "When I pass a racer, I trip."', "when I pass a racer: trip that racer", "of its own racer"),
        ('fr "Quand je dépasse un athlète, il avance de 2."', "when I pass a racer: move me 2", "of another racer"),
        ('en "On a 2, I move 3 and then I trip."', f"{ON_A_TWO} move me 3", "“trip”, which its rule does not do"),
        ('en "When I pass a racer, I move 2."', "when a racer passes me: move me 2", "“pass” of its own racer"),
        ('fr "Quand un athlète me dépasse, j\'avance de 2."', f"{ON_PASSING} move me 2", "“dépasse” of another"),
        ('fr "Quand je dépasse un athlète, il perd 2 bronze."', f"{ON_PASSING} lose 2 bronze", "“perd” of another"),
        ('en "I steal 2 bronze from those I pass."', f"{ON_PASSING} fine that racer 2 bronze", "nobody gets it"),
        ('en "At the end of my turn, I move 2."', "at the start of my turn: move me 2", "says at the end of a turn"),
        ('fr "Avant mon déplacement, j\'avance de 2."', "after my main move: move me 2", "says before a main move"),
        ('en "On a stop, unless I am alone, I move 2."', "when I stop, if I am alone: move me 2", "“unless I am"),
        ('fr "Si je ne suis pas en tête, j\'avance de 2."', f"{AT_FIRST} in the lead: move me 2", "ne suis pas"),
        ('en "Alone in last place, I move 2."', f"{AT_FIRST} in last place: move me 2", "lets racers tie"),
        ('en "In last place, I move 2."', f"{AT_FIRST} alone in last place: move me 2", "must be alone"),
        # Right, though in other words than the read-back's.
        ('en "Unless I am alone, I move 2."', f"{AT_FIRST} not alone: move me 2", None),
        ('en "I move 2, but not if I am alone."', f"{AT_FIRST} not alone: move me 2", None),
        ('en "As the only one in last place, I move 2."', f"{AT_FIRST} alone in last place: move me 2", None),
        ('en "I move 1 a nut."', f"{NUTS}\n  when I stop:\n    move me my nuts\n    set my nuts to 0", None),
        ('en "When I am passed, I move 2."', "when a racer passes me: move me 2", None),
        ('en "I steal 2 bronze if I pass."', f"{ON_PASSING} fine that racer 2 bronze, then take 2 bronze", None),
        ('en "Each 1 I roll costs 2."', "remember my nuts: 0 to 3\n  when I roll 1: subtract 2 from my nuts", None),
        ('en "On more than 3, I move 1."', "when I roll, if the roll is at least 4: move me 1", None),
        ('en "Unless I roll less than 4, I move 1."', "when I roll, if the roll is at least 4: move me 1", None),
        ('en "On 4-6, I move 1."', "when I roll, if the roll is at least 4: move me 1", None),
        ('en "When I pass a racer, I trip it."', "when I pass a racer: trip that racer", None),
        ('fr "Quand je dépasse un athlète, je le fais trébucher."', "when I pass a racer: trip that racer", None),
        ('en "When I pass a racer, it moves 2 spaces back."', "when I pass a racer: move that racer back 2", None),
        ('en "Whoever I pass, I move back 2 spaces."', "when I pass a racer: move me back 2", None),
        ('en "I take 2 from the main move of each other racer."', "modify the main move of another racer: -2", None),
        ('en "Other racers move 2 less."', "modify the main move of another racer: -2", None),
        ('en "I move 2 extra on my main move."', "modify my main move: +2", None),
        ('fr "Les autres avancent de 2 cases de moins."', "modify the main move of another racer: -2", None),
        ('en "Rather than roll, I may move 5."', "instead of my roll: may make a main move of 5", None),
        ('en "If I pass it, it trips and I move 2."', f"{ON_PASSING} trip that racer, then move me 2", None),
        ('en "If I pass it, it pays me 2."', f"{ON_PASSING} that racer loses 2 bronze, then take 2 bronze", None),
        ('en "On a 2, I move 1 a racer ahead."', f"{ON_A_TWO} move me the number of racers ahead of me", None),
        ('en "I can hold no more than 3."', "remember my nuts: 0 to 3\n  when I stop: add 1 to my nuts", None),
    ],
)  # fmt: skip
def test_signs_bounds_and_who_does_what(text, fault):
    messages = [each.message for each in worded(text)]
    assert len(messages) == bool(fault) and all(fault in each for each in messages), messages


def test_to_be_behind_a_racer_is_to_have_it_ahead():
    power = "when I stop, if there is a racer 1 space ahead of me: move me half my bronze"
    assert worded(card('text en "When I stop 1 space behind a racer, I move half my bronze."', power)) == []


def test_the_text_of_a_twist_is_compared_too():
    power = "modify the main move of a racer, if that racer is in the lead: +2"
    (finding,) = worded(f'twist Breeze\n  text en "In last place, +2."\n  {power}\n')
    assert "says last place, where its rule says the lead" in finding.message
