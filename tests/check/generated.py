"""Cards made from a seed: one clause and one promise each."""

import random

from oracle.verify.subject import Subject
from tests.support import game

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
    ("instead of another racer crossing the line", "that racer", "the distance"),
    ("instead of me keeping a roll", "me", "the roll"),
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
    "warp me to (the nearest racer behind me)'s space",
    "swap me with {racer}",
    "trip {racer}",
    "stand {racer} up",
    "take 1 bronze",
    "add 1 to my marks",
    "add 2 to my marks",
    "set my marks to 0",
]
PROMISES = [
    "when I move, if the culprit is me: expect the distance < {n}",
    "when I move backwards: expect the culprit is not me",
    "when a racer warps, if the culprit is me: expect the target > {n}",
    "when a racer trips, if the culprit is me: expect that racer is not me",
    "when I take bronze: expect I am not tripped",
    "when I stop: expect my marks < {n}",
    "when my power happens: expect it is my turn",
    "when my power happens: expect later this turn: I stop",
    "remember my deeds: 0 to 3\n    when my power happens:\n      add 1 to my deeds\n      expect my deeds < {n}",
]
DOZEN = 12
PARTNERS = ["Baba Yaga", "Banana", "Centaur", "Copycat", "Huge Baby", "Leaptoad", "Romantic", "Scoocher", "Stickler"]
# For a replacement, the printed card that replaces the same event.
RIVALS = {"moving": "Stickler", "crossing": "Stickler", "keeping": "Dicemonger"}


def written(seed):
    chance = random.Random(seed)
    trigger, racer, number = chance.choice(TRIGGERS)
    effects = chance.sample(EFFECTS, chance.choice((1, 1, 2)))
    lines = [trigger + chance.choice(CONDITIONS) + ":", *(f"  {effect}" for effect in effects)]
    lines += ['promise "It holds.":', f"  {chance.choice(PROMISES)}"]
    lines = [line.format(racer=racer, number=number, n=chance.randint(1, 3)) for line in lines]
    return "\n  ".join([f"card Made {seed}", "remember my marks: 0 to 3", *lines]) + "\n"


def generated(seed):
    """Cards are loaded and compiled by the dozen, and checked one by one."""
    chance, first = random.Random(f"company {seed}"), seed // DOZEN * DOZEN
    program = game("".join(map(written, range(first, first + DOZEN))), ("fr", "2026")[seed // DOZEN % 2])
    names = chance.sample(PARTNERS, 1 + (seed % 4 == 0))
    names[0] = next((name for event, name in RIVALS.items() if event in written(seed)), names[0])
    card, *partners = map(program.card_named, (f"Made {seed}", *names))
    pool, track = tuple(sorted({card, *partners})), chance.choice(program.tracks)
    return Subject(program, (program.cards[card],), (), pool, (track,))
