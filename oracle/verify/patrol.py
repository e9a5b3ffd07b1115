"""Looks for turns in which a watch rings."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product

from oracle.compiled.sweep import CutTurn, Positions, searching_module, sweep
from oracle.engine.cases import Case
from oracle.engine.interpreter import LimitReached
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.program import Program
from oracle.search.job import Job
from oracle.search.plan import Plan
from oracle.search.replay import race_as_case
from oracle.search.tally import Tally
from oracle.verify.sampling import Sampler, laid_out
from oracle.verify.shrinking import fewest_turns
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise
from oracle.verify.watching import Watch, watched

_TURNS_FOR_A_LINE_UP = 20
_CROWDED_TURNS = 5000
_MOST_WAYS = 50
# Of each size.
RACES = 1000


def patrol(subject: Subject, watch: Watch) -> Iterator[Outcome]:
    """Turns of the card with each other card in turn, then with `--deep`, among more racers."""
    program = watched(subject).program
    pairs = (
        improvise(program, turn.case()) for alarm, turn in _pairs(subject, watch.rule.card) if alarm is watch.alarm
    )
    yield from filter(watch.rings, filter(None, pairs))
    yield from filter(watch.rings, _crowds(subject, watch.rule.card) if subject.deep else ())


def race_sizes(subject: Subject) -> list[int]:
    """Those of the races that `in_races` plays."""
    return [size for size in subject.program.seats if size > 2] if watched(subject).counting else []


def in_races(subject: Subject, watch: Watch) -> Iterator[Outcome]:
    """Among more racers and cards than the solver takes. Only the last turn is given, where that will do."""
    program = watched(subject).program
    for plan, tally in _simulated(subject, watch.rule.card):
        module = searching_module(plan.program)
        firsts = (seen.first for number, seen in tally.cuts.items() if module.clauses[number] is watch.alarm)
        for number in (each for each in firsts if each is not None):
            with suppress(LimitReached):
                race = improvise(program, race_as_case(plan, number, module=module))
                if race and watch.rings(race):
                    race = fewest_turns(program, race, watch.rings)
                    yield next(filter(watch.rings, _last_turn(program, race)), race)


def _last_turn(program: Program, race: Outcome) -> Iterator[Outcome]:
    case = race.case
    if case.turns and (before := improvise(program, replace(case, turns=case.turns - 1))):
        dice, choices = case.dice[len(before.case.dice) :], case.choices[len(before.case.choices) :]
        yield from filter(None, [improvise(program, replace(laid_out(before.names.race), dice=dice, choices=choices))])


@lru_cache(maxsize=1)
def _simulated(subject: Subject, card: int) -> list[tuple[Plan, Tally]]:
    program, featured, played = watched(subject).counting, (card,) if card != ir.NO_CARD else (), []
    for size in race_sizes(subject):
        assert program is not None
        cards = subject.pool + (ir.NO_CARD,) * max(size - len(subject.pool), 0)
        plan = Plan.of(program, RACES, racers=size, cards=cards, featured=featured, tracks=subject.tracks)
        plan = replace(plan, policy="random")
        played.append((plan, Job.of(plan, searching_module(program)).play(range(RACES)).tally))
    return played


@lru_cache(maxsize=1)
def _pairs(subject: Subject, card: int) -> list[tuple[ir.Clause, CutTurn]]:
    """On the compiled engine, from every position."""
    program = watched(subject).counting
    found: list[tuple[ir.Clause, CutTurn]] = []
    if program is None or 2 not in program.seats:
        return []
    for partner in (each for each in (ir.NO_CARD, *subject.pool) if each != card):
        if not Sampler(subject.program, subject.tracks[0], (card, partner)).can_be_fresh():
            continue
        for track, cards in product(subject.tracks, ((card, partner), (partner, card))):
            positions = Positions(program, track, cards)
            for turn in sweep(positions, positions.upright, listed=1, most_turns=_MOST_WAYS).listed:
                found += ((clause, turn) for clause in turn.clauses if clause.watching)
    return found


@lru_cache(maxsize=1)
def _crowds(subject: Subject, card: int) -> list[Outcome]:
    """Only the turns in which some watch fired are kept."""
    return [
        each for each in _crowded_turns(subject, card) if any(x.reaction.clause.watching for x in each.trace.firings)
    ]


def _crowded_turns(subject: Subject, card: int) -> Iterator[Outcome]:
    program, chance = watched(subject).program, random.Random(0)
    others = [each for each in subject.pool if each != card]
    for number in range(_CROWDED_TURNS // _TURNS_FOR_A_LINE_UP):
        size = chance.randint(min(3, program.seats[-1]), program.seats[-1])
        cards = (card, *chance.sample(others, min(size - 1, len(others))))
        track = subject.tracks[number % len(subject.tracks)]
        sampler = Sampler(program, track, cards + (ir.NO_CARD,) * (size - len(cards)), seed=number, quick=True)
        for seed, case in enumerate(islice(sampler.scattered(favourite=0), _TURNS_FOR_A_LINE_UP)):
            if outcome := improvise(program, case, seed, eagerness=0.8):
                yield outcome


def cards_in(program: Program, case: Case, first: ir.Rule) -> tuple[str, ...]:
    present = [program.card_named(racer.card) for racer in case.racers]
    others = [program.card_name(card) for card in sorted(present) if card not in (ir.NO_CARD, first.card)]
    return (first.name, *others) if first.card != ir.NO_CARD else tuple(others)
