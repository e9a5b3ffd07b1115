"""The checker is checked: what it proves of a generated card, no search may refute.

`ORACLE_CARDS=500` tries that many cards instead of the quick sample, and `-s` prints how many claims were compared.
"""

import os
import random
from collections import Counter
from itertools import combinations, islice

import pytest

from oracle.language import ir
from oracle.verify.kinds import dead_rule, loop, order
from oracle.verify.renaming import without_power
from oracle.verify.sampling import Sampler
from oracle.verify.sightings import Bag, Search
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise
from tests.support import game
from tests.verify.checking import run, subject_of

# Each trigger, with the racer and the number that it names.
TRIGGERS = [
    ("when another racer moves", "that racer", "the distance"),
    ("when another racer moves exactly {n}", "that racer", "the target"),
    ("when I move backwards", "me", "the distance"),
    ("when a racer moves forwards", "that racer", "the origin"),
    ("when a racer stops on my space", "that racer", "the origin"),
    ("when I stop", "me", "the spot"),
    ("when a racer stops with exactly 1 other racer", "that racer", "the spot"),
    ("when a racer passes me", "that racer", "the origin"),
    ("when I pass a racer", "that racer", "the origin"),
    ("when a racer trips", "that racer", "my space"),
    ("when another racer warps", "that racer", "the target"),
    ("when another racer's power happens", "that racer", "my space"),
    ("when another racer rolls", "that racer", "the roll"),
    ("instead of another racer moving", "that racer", "the distance"),
    ("instead of a racer tripping", "that racer", "my space"),
]
CONDITIONS = [
    *[""] * 5,
    ", if {number} > {n}",
    ", if {number} is even",
    ", if {number} = 0",
    ", if {number} > 28 + {n}",
    ", if {racer} is ahead of me",
    ", if {racer} is in last place",
    ", if my marks < {n}",
    ", if my marks = {n}",
    ", if it is not my turn",
    ", twice per turn",
]
EFFECTS = [
    "move {racer} {n}",
    "move {racer} back {n}",
    "move me {n}",
    "move me back {n}",
    "may move me {n}",
    "warp {racer} to my space",
    "warp me to {racer}'s space - {n}",
    "swap me with {racer}",
    "trip {racer}",
    "stand {racer} up",
    "take 1 bronze",
    "add 1 to my marks",
    "add 2 to my marks",
    "set my marks to 0",
]
DOZEN = 12
PARTNERS = ["Baba Yaga", "Banana", "Centaur", "Copycat", "Huge Baby", "Leaptoad", "Romantic", "Scoocher", "Stickler"]


def written(seed):
    chance = random.Random(seed)
    trigger, racer, number = chance.choice(TRIGGERS)
    effects = chance.sample(EFFECTS, chance.choice((1, 1, 2)))
    lines = [trigger + chance.choice(CONDITIONS) + ":", *(f"  {effect}" for effect in effects)]
    lines = [line.format(racer=racer, number=number, n=chance.randint(1, 3)) for line in lines]
    return "\n  ".join([f"card Made {seed}", "remember my marks: 0 to 3", *lines]) + "\n"


def generated(seed):
    """Cards are loaded and compiled by the dozen, and checked one by one."""
    chance, first = random.Random(f"company {seed}"), seed // DOZEN * DOZEN
    program = game("".join(map(written, range(first, first + DOZEN))), ("fr", "2026")[seed // DOZEN % 2])
    card, *partners = map(program.card_named, (f"Made {seed}", *chance.sample(PARTNERS, 1 + (seed % 4 == 0))))
    pool, track = tuple(sorted((card, *partners))), chance.choice(program.tracks)
    return Subject(program, (program.cards[card],), (), pool, (track,))


@pytest.fixture(autouse=True)
def no_frequencies(monkeypatch):
    """They take longer than the proofs, and claim nothing."""
    monkeypatch.setattr(loop, "loop_frequency", lambda subject, finding: finding)
    monkeypatch.setattr(order, "turn_frequency", lambda subject, finding, shows: finding)


@pytest.fixture(scope="module")
def tally():
    yield (counts := Counter())
    print("", *(f"{count:4} {what}" for what, count in sorted(counts.items())), sep="\n")


def line_ups(subject):
    card = subject.new[0].card
    return [cards for size in (1, 2, 3) for cards in combinations(subject.pool, size) if card in cards]


def turns(subject, cards, count):
    sampler = Sampler(subject.program, subject.tracks[0], cards, seed=1)
    return filter(None, (improvise(subject.program, case) for case in islice(sampler.scattered(), count)))


def checked(kind, subject, tally):
    report = run(kind, subject)
    tally["witnesses replayed"] += sum(bool(each.witness) + bool(each.other) for each in report.findings)
    return report


def assert_no_proved_loop_is_found(subject, tally):
    report, program = checked(loop, subject, tally), subject.program
    tally[f"no loop: {report.properties[0].verdict}"] += 1
    if report.properties[0].verdict != "proved":
        return
    left_out = {each for claim in report.properties for each in claim.line_ups}
    for cards in line_ups(subject):
        if any(all(program.card_name(card) in each for card in cards) for each in left_out):
            continue
        search = Search(subject, cards, program.tracks.index(subject.tracks[0]), Bag())
        search.everywhere()
        search.at_random(6)
        tally["no loop: line-ups searched"] += 1
        for sighting in (each for each in search.bag.sightings if each.is_new):
            assert any(all(name in each for name in sighting.needs) for each in left_out), sighting.case.to_json()


def assert_no_dead_rule_fires(subject, tally):
    if checked(dead_rule, subject, tally).findings:
        tally["dead rule: proved"] += 1
        for outcome in turns(subject, (*subject.pool, ir.NO_CARD), 120):
            assert subject.new[0] not in [each.reaction.clause.rule for each in outcome.trace.firings]


def assert_no_proved_seating_matters(subject, tally):
    claim = checked(order, subject, tally).properties[-1]
    tally[f"seating: {claim.verdict}"] += 1
    if (
        claim.verdict == "proved"
        and "only chains" not in claim.scope
        and ("Blank" in claim.scope or "any cards" in claim.scope)
    ):
        tally["seating: proofs searched"] += 1
        for pair in (cards for cards in line_ups(subject) if len(cards) == 2):
            for outcome in turns(subject, (ir.NO_CARD, *pair), 60):
                if outcome.case.racers[0].card == "Blank" and order.seating_matters(outcome):
                    blanked = without_power(subject.program, outcome.case, subject.new[0].name)
                    assert order.seating_matters(improvise(subject.program, blanked)), outcome.case.to_json()


@pytest.mark.parametrize("seed", range(int(os.environ.get("ORACLE_CARDS", DOZEN))))
def test_what_is_proved_of_a_generated_card_is_not_refuted(seed, tally):
    subject = generated(seed)
    assert_no_proved_loop_is_found(subject, tally)
    assert_no_dead_rule_fires(subject, tally)
    assert_no_proved_seating_matters(subject, tally)


def test_the_search_would_catch_a_false_proof(monkeypatch):
    monkeypatch.setattr("oracle.verify.rounds.Round.prune", lambda self: True)
    subject = subject_of("card Made\n  when I move backwards: move me 4\n", tracks=("wild",))
    with pytest.raises(AssertionError, match="racers"):
        assert_no_proved_loop_is_found(subject, Counter())
