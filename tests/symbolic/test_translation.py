"""A solver's reading of a turn is the interpreter's, on printed cards and on cards made at random."""

import random
import sys

import pytest

from oracle.language import ir
from oracle.symbolic import terms as t
from oracle.verify.positions import AnyPosition
from oracle.symbolic.scene import parts
from oracle.verify.subject import Subject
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
    position = AnyPosition(Subject.of(program, (), None, ()).web_of(cards, track), track, cards)
    run, space = position.turn(depth), program.variable_named("space")
    final = run.final_state()
    cells = [
        (variable, cell, parts(final.at(variable, *cell)))
        for variable in program.variables
        if not variable.per_turn and variable.size <= 100 and ir.CARD not in [index.type for index in variable.indices]
        for cell in position.scene.cells(variable)
    ]
    for _ in range(turns):
        acts = [run.acts(program.cards[card]) for card in cards if card != ir.NO_CARD]
        start = t.equal(position.state.at(space, 0), chance.randrange(30))
        for wish in (t.all_of(acts), chance.choice(acts), 1):
            if outcome := position.witness(run, t.all_of((t.negate(run.too_deep), start, wish))):
                for variable, cell, values in cells:
                    expected = sum(position.prover.value(value) << at for at, value in enumerate(values))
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


@pytest.mark.parametrize("seed", range(4))
def test_cards_made_at_random(seed):
    chance = random.Random(seed)
    program = game(write_cards(chance), EDITIONS[seed % 3])
    line_ups = [tuple(chance.sample([program.card_named(name), ir.NO_CARD], 2)) for name in NAMES]
    assert sum(compare_turns(program, cards, chance, depth=1) for cards in line_ups) > 0
