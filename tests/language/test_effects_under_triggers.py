"""Every effect of the vocabulary, under every trigger, makes a difference in some turn or is refused.

A seeded few of the triggers are tried. `ORACLE_EXHAUSTIVE=1` tries them all.
"""

import os
import random
import re

import pytest

from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import Interpreter, LimitReached
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.language.errors import BadInput, each_of
from tests.support import game
from tests.test_manual import wordings

TRIGGERS = [
    "before the race",
    "before the first turn",
    "after the race",
    "at the start of a racer's turn",
    "after a racer's main move",
    "at the end of a racer's turn",
    "when a step of the turn begins",
    "before a racer rolls",
    "when a racer rolls",
    "when a racer moves",
    "when another racer crosses the line",
    "when a racer warps",
    "when a racer passes me",
    "when a racer passes a bunch",
    "when a racer stops",
    "when a racer trips",
    "when a racer stands up",
    "when another racer is eliminated",
    "when another racer wins",
    "when a racer's main move is worth a number",
    "when a racer takes bronze",
    "when another racer's power happens",
    "instead of a racer's turn",
    "instead of a racer's main move",
    "instead of a racer's roll",
    "instead of a racer rolling 3",
    "instead of a racer keeping a roll",
    "instead of a racer moving",
    "instead of a racer warping",
    "instead of a racer stopping",
    "instead of a racer tripping",
    "instead of a racer standing up",
    "instead of a racer taking bronze",
    "instead of another racer being eliminated",
    "instead of another racer winning",
    "modify a racer's roll",
    "modify a racer's main move",
    "modify a racer's path",
    "modify a racer's landing",
    "modify the racers making way for a racer",
    "modify a racer's escort",
]
# Some effects only signal, so they are given someone who listens. And not everyone is on Start before the race.
LISTENERS = """
rule "Listeners"
  when a racer slips away from a racer or a racer's power is offered again: give that racer 1 bronze
  when a racer trips, if the culprit is not nobody: give the culprit 1 bronze
  when a racer gets ready, first, once per race:
    for each runner in the racers: move runner 1 + 2 * the seats from that racer to runner
"""
OTHERS = ("Centaur", "Banana", "M.O.U.T.H.", "Hypnotist", "Gunk")
# Under `instead of`, to say this is to say what happens anyway.
CANCELLING = ("cancel the main move",)


def accepted(trigger, effects):
    """The program has a card for each effect that is not refused, and first one that does nothing."""
    while True:
        cards = (
            f"card Mine {at}\n  {trigger}, at most 4 times per turn: {effect}\n" for at, effect in enumerate(effects)
        )
        try:
            return game("".join(cards) + LISTENERS), effects
        except BadInput as error:
            assert all("can have no effect" in each.message for each in each_of(error))
            refused = {each.place.line // 2 - 1 for each in each_of(error)}
            effects = [effect for at, effect in enumerate(effects) if at not in refused]


def turn(program, card, seed, is_opening):
    """From a crowded position, in which anyone may be down or have lost its power."""
    chance = random.Random(seed)
    race = Race.new(program, chance.choice(program.tracks), (card, *map(program.card_named, OTHERS)), seed % 6)
    engine = Interpreter(race, RandomInputs(chance), Trace(with_steps=False), 60)
    near = chance.choice((3, 12, 25))
    for seat in range(6):
        values = {"space": near + chance.randrange(5), "bronze": 2, "tripped": chance.random() < 0.25}
        values["silenced"] = seat > 0 and chance.random() < 0.25
        for name, value in values.items():
            race.write(program.variable_named(name), (seat,), value)
    if chance.random() < 0.2 and seed % 6 != 4:
        race.write(program.variable_named("space"), (4,), 30)
    try:
        engine.start() if is_opening else (engine.resume(), engine.turn())
    except LimitReached:
        return None
    has_run = any(firing.reaction.clause.rule.card == card for firing in engine.trace.firings)
    kept = (each for each in program.variables if all(i.type.name != "card" for i in each.indices))
    return has_run and [race.over, *(race.state[each.offset : each.offset + each.size] for each in kept)]


@pytest.mark.parametrize("trigger", TRIGGERS if os.environ.get("ORACLE_EXHAUSTIVE") else TRIGGERS[8::18])
def test_each_effect_makes_a_difference_or_is_refused(trigger):
    other = "that racer" if re.search("(a|another) racer", trigger) else "the racer after me"
    listed = [effect.replace("that racer", other) for effect, _ in wordings("Effects")]
    program, effects = accepted(trigger, ["do nothing", *listed])
    idle, is_opening = program.card_named("Mine 0"), trigger.startswith("before the")
    waiting = {idle + at: effect for at, effect in enumerate(effects) if at}
    if trigger.startswith("instead"):
        waiting = {card: effect for card, effect in waiting.items() if effect not in CANCELLING}
    if "power happens" in trigger:
        # It takes another power that silences that racer first.
        waiting = {card: effect for card, effect in waiting.items() if effect != "restore that racer"}
    for seed in range(1500):
        if waiting and (plain := turn(program, idle, seed, is_opening)):
            waiting = {card: each for card, each in waiting.items() if turn(program, card, seed, is_opening) == plain}
    assert list(waiting.values()) == []
