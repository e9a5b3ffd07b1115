"""A solver's reading of a turn is the interpreter's, on printed cards and on cards made at random."""

import random
import sys

import pytest

from oracle.check.subject import Subject
from oracle.language import ir
from oracle.symbolic import terms as t
from oracle.symbolic.position import OpenPosition, after, number_in
from oracle.symbolic.scene import same
from oracle.symbolic.smt import Allowance
from tests.compiled.generated import NAMES, write_cards
from tests.support import EDITIONS, game


@pytest.fixture(autouse=True)
def deep_recursion():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(20_000)
    yield
    sys.setrecursionlimit(limit)


def compare_turns(program, cards, chance, depth=2, turns=3):
    """Has the solver make up turns in which the cards act, and gives how many the interpreter played alike."""
    track, compared = chance.choice(program.tracks), 0
    web = Subject.of(program, ()).scope.web_of(cards, track)
    position, space = OpenPosition(web, track, cards, Allowance(10**10)), program.variable_named("space")
    run, before, scene = position.turn(0, depth), position.states[0], position.scene
    compared_cells = [
        (variable, cell, after(run).at(variable, *cell))
        for variable in program.variables
        if not (variable.per_turn or variable.of_series) and variable.size <= 100
        if ir.CARD not in [index.type for index in variable.indices]
        for cell in scene.cells(variable)
    ]
    blanks = (t.equal(each, ir.NO_CARD) for each, card in zip(scene.cards, cards, strict=True) if card == ir.NO_CARD)
    # A case gives only what lies on the board, and the rest is as taking up a race makes it.
    fresh = [
        same(before.at(variable, *cell), scene.constant(variable.range.type, variable.initial))
        for variable in program.variables
        if not variable.per_turn and variable.name not in ("space", "tripped", "active racer", "has had a turn")
        for cell in scene.cells(variable)
    ]
    seasoned = program.variable_named("has had a turn")
    fresh += (before.at(seasoned, seat) for seat in scene.racers)
    running = (t.within(before.at(space, seat), 0, 29) for seat in scene.racers)
    plain = t.all_of((*scene.seated, *blanks, *fresh, *running, t.negate(run.too_deep)))
    for _ in range(turns):
        acts = [run.acts(program.cards[card]) for card in cards if card != ir.NO_CARD]
        start = t.equal(before.at(space, 0), chance.randrange(30))
        for wish in (t.all_of(acts), chance.choice(acts), 1):
            if outcome := position.witness(run, 0, t.all_of((plain, start, wish)), from_start=False):
                for variable, cell, value in compared_cells:
                    expected = number_in(position.prover, value)
                    assert outcome.names.race.read(variable, *cell) == expected, (variable.name, outcome.case.to_json())
                assert bool(outcome.trace.cuts) == bool(position.prover.value(run.cut))
                compared += 1
                break
    return compared


@pytest.mark.parametrize("card", range(len(game().cards)), ids=lambda card: game().card_name(card))
def test_a_printed_card(card):
    chance, program = random.Random(card), game(edition=EDITIONS[card % 3])
    cards = [card, chance.choice([each for each in range(len(program.cards)) if each != card]), ir.NO_CARD]
    assert compare_turns(program, tuple(chance.sample(cards, 3)), chance) > 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_cards_made_at_random(seed):
    chance = random.Random(seed)
    program = game(write_cards(chance), EDITIONS[seed % 3])
    line_ups = [tuple(chance.sample([program.card_named(name), ir.NO_CARD], 2)) for name in NAMES]
    assert sum(compare_turns(program, cards, chance, depth=1) for cards in line_ups) > 0
