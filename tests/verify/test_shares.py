"""`--deep` sweeps a seating once for all the line-ups in which its turns are the same."""

import random

import pytest

from oracle.compiled.sweep import Positions, samples
from oracle.language import ir
from oracle.verify.deep import sweep_all
from oracle.verify.ledger import Ledger
from oracle.verify.shares import Shares
from oracle.verify.sightings import Bag
from oracle.verify.subject import Subject
from oracle.verify.waiting import is_idle_while_waiting, tells_idlers_apart
from tests.support import game
from tests.verify.checking import subject_of


def test_an_idler_changes_no_turn_but_its_own():
    program, chance = game(), random.Random(0)
    subject = Subject.of(program, (), None, ())
    idlers = [card for card in subject.pool if is_idle_while_waiting(subject, card=card)]
    others = [card for card in subject.pool if not tells_idlers_apart(subject, card)]
    assert {"Hare", "Cheerleader"} <= set(map(program.card_name, idlers))
    assert not {"Gunk", "Banana", "Mastermind"} & set(map(program.card_name, idlers))
    assert set(map(program.card_name, set(subject.pool) - set(others))) == {"Copycat", "Huge Baby"}

    def boards(*cards):
        positions = Positions(program, program.track_named("wild"), cards)
        rows = [positions.row((0, at, at + gap), ()) for at in (5, 10, 22) for gap in (0, 1, 4)]
        return samples(positions, *rows, tries=6, swapped=False, limit=600)

    for active in others:
        third = chance.choice([each for each in others if each != active])
        one, other = chance.sample([each for each in idlers if each not in (active, third)], 2)
        assert boards(active, one, third) == boards(active, other, third)
    hare, legs, copycat = map(program.card_named, ("Hare", "Legs", "Copycat"))
    assert boards(copycat, hare, ir.NO_CARD) != boards(copycat, legs, ir.NO_CARD)


@pytest.mark.parametrize(
    ("clause", "tells"),
    [
        ("when a racer passes me: move me 1", False),
        ("when a racer passes me, if that racer's card is the card Hare: move me 1", True),
        ("when a racer passes me: set the active racer to that racer", True),
        ("after my main move: take the power of the card Copycat", True),
        ("when a racer passes me: set (that racer's card) has won a race to yes", False),
        ("when a racer passes me: set the card Hare has won a race to yes", True),
        ("when a racer passes me, if (that racer's card) has won a race: move me 1", True),
    ],
)
def test_what_tells_idlers_apart(clause, tells):
    subject = subject_of(f"card Mine\n  {clause}\n", "Hare")
    assert tells_idlers_apart(subject, subject.cards[0].card) is tells


def test_a_turn_that_goes_on_after_it_is_handed_over_tells_idlers_apart():
    rule = """rule "Who plays next"
  for this game
  event (runner: racer) get/gets the die
  action hand over the die:
    set the active racer to the racer after the active racer
    announce the active racer gets the die
card Eager
  when I get the die, if it is my turn: move me 1
"""
    assert tells_idlers_apart(subject_of(rule), ir.NO_CARD)


def test_a_loop_that_needs_an_idler_to_have_a_card_is_found():
    cards = """card Tagger
  variable (model: card) is tagged: truth
  when another racer's power happens:
    for each rival in ((the racers on 7 except me) except that racer) except the active racer:
      set rival's card is tagged to yes
      set rival's card is tagged to no
card Blinker
  remember my lamp: truth
  after my main move or when another racer's power happens:
    set my lamp to yes
    set my lamp to no
"""
    subject = subject_of(cards, "Legs", ("mild",))
    legs = subject.program.card_named("Legs")
    parts = Shares(subject, Ledger(subject.tracks[0], 0), list(subject.pool), {legs}).parts()
    bags = (bag for part in parts for bag in sweep_all(subject, line_ups=part, track=0))
    assert {each.needs for bag in bags for each in bag.sightings} == {frozenset({"Tagger", "Blinker"})}


def test_under_a_house_rule_no_seating_is_left_out():
    rules = 'rule "House"\n  when a racer passes a racer: pause\ncard Mine\n  after my main move: move me 1\n'
    subject = subject_of(rules, "Legs,Gunk", ("mild",))
    gunk, legs, mine = subject.pool
    shares = Shares(subject, Ledger(subject.tracks[0], 0), list(subject.pool), {legs, mine})
    assert (gunk, legs, ir.NO_CARD) in [each for part in shares.parts() for _, seatings in part for each in seatings]


@pytest.mark.parametrize(
    "lines",
    [
        "define my idol: the card Copycat",
        "remember my idol: card, initially the card Copycat",
        "remember my idol: card\n  before the race: set my idol to the card Copycat",
    ],
)
def test_a_card_whose_power_is_taken_by_name_is_in_play(lines):
    subject = subject_of(f"card Mimic\n  {lines}\n  after my main move: take the power of my idol\n", "Legs")
    assert list(map(subject.program.card_name, subject.pool)) == ["Copycat", "Legs", "Mimic"]


def test_a_line_up_is_exhausted_only_if_all_its_seatings_are():
    subject = subject_of("card Mine\n  when a racer passes me: move me 1\n", "Hare,Legs", ("mild",))
    hare, legs, mine = subject.pool
    shares = Shares(subject, Ledger(subject.tracks[0], 0), list(subject.pool), {hare, legs})
    wanted = dict(each for part in shares.parts() for each in part)
    assert {cards: len(seatings) for cards, seatings in wanted.items()} == {
        (mine,): 3,
        (hare, mine): 6,
        (legs, mine): 2,
        (hare, legs, mine): 5,
    }
    shares.bags = {cards: Bag(exhausted=cards != (hare, mine), turns=1) for cards in wanted}
    bags = list(shares.whole_bags())
    assert [bag.exhausted for bag in bags] == [True, False, False, True]
    assert sum(bag.turns for bag in bags) == 4
