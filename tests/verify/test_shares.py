"""`--deep` sweeps a seating once for all the line-ups in which its turns are the same."""

import random

import pytest

from oracle.engine.compiled.sweep import Positions, samples
from oracle.language import ir
from oracle.verify.ledger import Ledger
from oracle.verify.shares import Shares
from oracle.verify.sightings import Bag
from oracle.verify.subject import Subject
from oracle.verify.waiting import is_idle_while_waiting, tells_idlers_from_blanks
from tests.support import game
from tests.verify.checking import subject_of


def test_an_idler_changes_no_turn_but_its_own():
    program, chance = game(), random.Random(0)
    subject = Subject.of(program, (), None, ())
    idlers = [card for card in subject.pool if is_idle_while_waiting(subject, card=card)]
    others = [card for card in subject.pool if not tells_idlers_from_blanks(subject, card)]
    assert {"Hare", "Cheerleader"} <= set(map(program.card_name, idlers))
    assert not {"Gunk", "Banana", "Mastermind"} & set(map(program.card_name, idlers))
    assert set(map(program.card_name, set(subject.pool) - set(others))) == {"Copycat", "Huge Baby"}

    def boards(*cards):
        positions = Positions(program, program.track_named("wild"), cards)
        rows = [positions.row((0, at, at + gap), ()) for at in (5, 10, 22) for gap in (0, 1, 4)]
        return samples(positions, *rows, tries=6, swapped=False, limit=600)

    for active in others:
        idler, third = (chance.choice([each for each in cards if each != active]) for cards in (idlers, others))
        if idler != third:
            assert boards(active, idler, third) == boards(active, ir.NO_CARD, third)
    hare, copycat = map(program.card_named, ("Hare", "Copycat"))
    assert boards(copycat, hare, ir.NO_CARD) != boards(copycat, ir.NO_CARD, ir.NO_CARD)


@pytest.mark.parametrize(
    ("clause", "tells"),
    [
        ("when a racer passes me: move me 1", False),
        ("when a racer passes me, if that racer's card is the card Hare: move me 1", True),
        ("when a racer passes me: set the active racer to that racer", True),
    ],
)
def test_what_tells_an_idler_from_a_blank(clause, tells):
    subject = subject_of(f"card Mine\n  {clause}\n", "Hare")
    assert tells_idlers_from_blanks(subject, subject.cards[0].card) is tells


def test_a_line_up_is_exhausted_only_if_all_its_seatings_are():
    subject = subject_of("card Mine\n  when a racer passes me: move me 1\n", "Hare,Legs", ("mild",))
    hare, legs, mine = subject.pool
    shares = Shares(subject, Ledger(subject.tracks[0], 0), list(subject.pool), {hare, legs})
    wanted = dict(each for part in shares.parts() for each in part)
    assert {cards: len(seatings) for cards, seatings in wanted.items()} == {
        (mine,): 3,
        (hare, mine): 2,
        (legs, mine): 2,
    }
    shares.bags = {cards: Bag(exhausted=cards != (legs, mine), turns=1) for cards in wanted}
    bags = list(shares.whole_bags())
    assert [bag.exhausted for bag in bags] == [True, True, False, False]
    assert sum(bag.turns for bag in bags) == 3
