"""Finds a turn that shows a card at work, by racing it, and writes that turn down as a case."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator
from dataclasses import replace

from oracle.engine.cases import Case, Entrant
from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import Interpreter, LimitReached
from oracle.engine.layout import entrants, table_case
from oracle.engine.outcome import Outcome, play
from oracle.engine.race import Race
from oracle.engine.script import Recorder
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import BLANK, Program

_RACES = 40
# Other cards come in only for a power that the races among blanks did not show.
_RACES_AMONG_BLANKS = 12
_MOST_TURNS = 100
_MOST_FIRINGS = 2000
_EAGERNESS = 0.9
_PURSE = 3


def first_case(program: Program, card: ir.Rule) -> Case:
    """A turn that would end otherwise without the power; failing that, one in which it fires; failing that, any."""
    has_power = any(reaction.clause.rule is card for reaction in program.reactions)
    found: dict[bool, Case] = {}
    for position, chance in _positions(program, card):
        with contextlib.suppress(BadInput, LimitReached):
            recorder = Recorder(RandomInputs(chance, _EAGERNESS))
            outcome = play(program, position, recorder, with_steps=False, limit=_MOST_FIRINGS)
            fires = any(firing.reaction.clause.rule is card for firing in outcome.trace.firings)
            if fires or fires not in found:
                case = _expecting(
                    replace(position, dice=tuple(recorder.dice), choices=tuple(recorder.choices)), outcome
                )
                if not play(program, case, with_steps=False).differences():
                    if not has_power or (fires and _needs(program, case, card)):
                        return case
                    found.setdefault(fires, _remembering(case, outcome, card))
    if not found:
        raise BadInput(f"no turn of {program.name} could be played with this card")
    return found[max(found)]


def _positions(program: Program, card: ir.Rule) -> Iterator[tuple[Case, random.Random]]:
    others = [each.card for each in program.cards if each is not card]
    for seed in range(_RACES):
        chance = random.Random(seed)
        seats = program.seats[min(seed // 4 % 3, len(program.seats) - 1)]
        rivals = chance.sample(others, min(seats - 1, len(others))) if seed >= _RACES_AMONG_BLANKS else []
        cards = (card.card, *rivals, *[ir.NO_CARD] * (seats - 1 - len(rivals)))
        track = chance.choice(program.tracks) if seed % 4 == 3 else program.tracks[0]
        race = Race.new(program, track, cards)
        interpreter = Interpreter(race, RandomInputs(chance, _EAGERNESS), Trace(False), _MOST_FIRINGS)
        with contextlib.suppress(LimitReached):
            interpreter.start()
            for _ in range(_MOST_TURNS):
                if race.over:
                    break
                yield _with_bronze(table_case(race)) if seed % 4 == 2 else table_case(race), chance
                interpreter.turn()
        yield Case("", tuple(Entrant(name, 0) for name in race.names()), race.track.name, start=True), chance


def _with_bronze(case: Case) -> Case:
    """Some powers have to be paid for, and a race seldom brings the means."""
    return replace(case, racers=tuple(replace(racer, bronze=_PURSE) for racer in case.racers))


def _remembering(case: Case, outcome: Outcome, card: ir.Rule) -> Case:
    """For a power that changes nothing on the board in this turn."""
    memory = entrants(outcome.names.race)[outcome.names.seat(card.name)].memory
    return replace(case, expect=case.expect | {"memory": {card.name: memory}}) if memory else case


def _expecting(case: Case, outcome: Outcome) -> Case:
    summary = outcome.summary()
    notable = {key: summary[key] for key in ("tripped", "bronze", "places") if summary[key]}
    return replace(case, expect={"at": summary["at"], **notable, "next": summary["next"]})


def _needs(program: Program, case: Case, card: ir.Rule) -> bool:
    """Whether the same dice give another outcome when a blank sits in the card's place."""
    names = [racer.card for racer in case.racers]
    blank = f"{BLANK} {len(names) + 1}"
    racers = tuple(replace(racer, card=blank, memory={}) if racer.card == card.name else racer for racer in case.racers)
    choices = tuple((by, blank if answer == card.name else answer) for by, answer in case.choices if by != card.name)
    # A power may have spared a roll.
    without = replace(case, racers=racers, choices=choices, dice=(*case.dice, 1))
    try:
        outcome = play(program, without, with_steps=False)
    except BadInput:
        return False
    outcome.names.racers[names.index(card.name)] = card.name
    return bool(outcome.differences())
