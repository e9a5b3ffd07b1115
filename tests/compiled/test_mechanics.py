"""`while`, stages, ties, any die and a moving finish line run alike on all three back ends."""

import random
from functools import cache

import pytest

from oracle.compiled.module import compile_program
from oracle.compiled.reach import Scope
from oracle.engine.cases import parse_case
from tests.compiled.both import assert_engines_agree
from tests.support import game
from tests.symbolic.test_translation import compare_turns, deep_recursion  # noqa: F401

CARDS = {
    "Blanket": "while a racer is ahead of me: silence that racer\n  modify my main move, last: double it",
    "Surveyor": "while I am in last place: the finish line is 3 closer\n  when I roll 6: move the finish line 1 closer",
    "Croupier": "when any die shows 5 or 6, once per turn: trip the leader\n  modify any die, first: +1",
    "Bowler": "after my main move:\n    roll 2 dice\n    if the dice match: move the racers I passed back the highest",
    "Usurper": "instead of another racer winning, once a race: swap with them\n  when I win: take 1 bronze",
    "Jester": "tags fool\n  when a fool passes a racer: turn the leader around\n  when I trip: reverse the turn order",
}


@cache
def program():
    return game("".join(f"card {name}\n  {lines}\n" for name, lines in CARDS.items()))


@pytest.mark.slow
def test_the_compiled_engine_agrees():
    names, chance = [*CARDS, "Copycat", "Gunk", "Banana", "Stickler"], random.Random(0)
    module = compile_program(program(), Scope(frozenset(map(program().card_named, names)), preset=frozenset()))
    for seed in range(25):
        racers = [{"card": name} for name in chance.sample(names, chance.randint(2, 6))]
        assert_engines_agree(program(), parse_case({"racers": racers, "start": True, "turns": 60}), seed, module)


@pytest.mark.parametrize("names", [("Blanket", "Gunk"), ("Croupier", "Bowler"), ("Surveyor", "Usurper")])
def test_the_solver_agrees(names):
    cards = tuple(map(program().card_named, names))
    assert compare_turns(program(), cards, random.Random(0), depth=1, turns=2) > 0
