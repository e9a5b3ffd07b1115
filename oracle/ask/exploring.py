"""Looks for a goal among line-ups that are too many for the solver, by trying turns on the interpreter.

A turn is kept if a power that could lead to the goal met more of its conditions in it, or met them down
a new chain. Kept turns are varied, the closest and the least tried first. It proves nothing.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle, islice

from oracle.ask.goals import Goal, Lookout
from oracle.engine.activation import Activation
from oracle.engine.cases import Case, Entrant
from oracle.engine.evaluation import Locals
from oracle.engine.inputs import Inputs
from oracle.engine.race import Race
from oracle.engine.renaming import with_racers
from oracle.engine.trace import Firing, Trace
from oracle.language import ir
from oracle.language.footprints import Web, lasting_memory, of_routine

TRIALS = 5_000

_FACES = range(1, 7)
# Where others stand, from where the roll would end. Powers need company.
_OFFSETS = (0, 0, 0, 0, 0, 0, 1, 2, 2, -1, -1, -2, 3, 4, -4, 7)
_CHAIN = 3
_RACE_EVERY, _RACE_TURNS = 8, 12
# A longer turn is given up: it would cost as much as many short ones.
_MOST_FIRINGS = 24

Mark = tuple[int, ir.Reaction, tuple[ir.Clause, ...]]


@dataclass
class _Kept:
    case: Case
    promise: float
    tries: int = 0


@lru_cache(maxsize=1)
def _leads(goal: Goal) -> dict[ir.Reaction, list[ir.Expression]]:
    """The reactions whose text raises the goal's event, each with its conditions. None, if any turn may raise it."""
    web, channels = Web(goal.program, ()), {(probe.event, probe.mode) for probe in goal.probes}
    if channels & of_routine(goal.program.policies.turn).raises:
        return {}
    leading = (each for each in goal.program.reactions if channels & web.footprint(each).raises)
    return {reaction: list(_conditions(reaction.guard)) for reaction in leading}


def _conditions(guard: ir.Expression) -> Iterator[ir.Expression]:
    if isinstance(guard, ir.Operation) and guard.op is ir.Op.AND:
        for operand in guard.operands:
            yield from _conditions(operand)
    else:
        yield guard


def _chain(firing: Firing | None) -> tuple[ir.Clause, ...]:
    clauses: list[ir.Clause] = []
    while firing and len(clauses) < _CHAIN:
        clauses, firing = [*clauses, firing.reaction.clause], firing.parent
    return tuple(clauses)


class _Scout(Lookout):
    def __init__(self, goal: Goal, race: Race, inputs: Inputs, trace: Trace, limit: int) -> None:
        super().__init__(goal, race, inputs, trace, min(limit, _MOST_FIRINGS))
        self.marks: list[Mark] = []

    def _value(self, expression: ir.Expression, locals: Locals, now: Activation) -> int:
        value = self._evaluators[expression](now, locals)
        if now.reaction and expression is now.reaction.guard and (tests := _leads(self.goal).get(now.reaction)):
            met = next((at for at, test in enumerate(tests) if not self._evaluators[test](now, locals)), len(tests))
            self.marks += [(met, now.reaction, _chain(now.parent))] * (met > 0)
        return int(value)


class Explorer:
    def __init__(self, goal: Goal) -> None:
        self._goal, self._program, self._chance = goal, goal.program, random.Random(0)
        self._last = goal.program.variable_named("space").range.high - 1
        self._kept: dict[Mark, _Kept] = {}
        web, leads = Web(goal.program, ()), _leads(goal)
        self._pool = [] if goal.inquiry.company else [c.card for c in goal.program.cards if c.card not in goal.cards]
        self._leaders = sorted({each.clause.rule.card for each in leads} & set(self._pool))
        awaited = {(each.event, each.mode) for each in leads}
        helping = {each.clause.rule.card for each in goal.program.reactions if awaited & web.footprint(each).raises}
        # Cards that can set a lead off are drawn more often.
        self._pool += sorted(helping & set(self._pool)) * 3
        self._rota = cycle(self._pool)
        self._remembers = any(lasting_memory(goal.program, card) for card in goal.cards)

    def find(self) -> Case | None:
        for trial in range(TRIALS):
            is_varied = self._kept and self._chance.random() < self._appetite()
            outcome, scout = self._goal.watch(self._varied(trial) if is_varied else self._fresh(trial), trial, _Scout)
            if outcome and scout.is_reached:
                return outcome.case
            assert isinstance(scout, _Scout)
            for mark in scout.marks:
                if outcome and not outcome.case.start and mark not in self._kept:
                    self._kept[mark] = _Kept(outcome.case, mark[0] * len(mark[2]) ** 2 + 1)
        return None

    def _appetite(self) -> float:
        """The share of trials that vary a kept turn. It falls as those are used up."""
        return min(0.85, 2.5 * max(each.promise / (each.tries + 10) for each in self._kept.values()))

    def _fresh(self, trial: int) -> Case:
        goal, chance, seats = self._goal, self._chance, self._program.seats
        extra = [chance.choice(self._leaders)] if self._leaders else []
        extra += islice(self._rota, 1)
        extra += [chance.choice([*self._pool, ir.NO_CARD]) for _ in range(chance.choice((0, 0, trial * 4 // TRIALS)))]
        cards = [*goal.cards, *dict.fromkeys(card for card in extra if self._pool)][: seats[-1]]
        cards += [ir.NO_CARD] * (max(seats[0], 2) - len(cards))
        chance.shuffle(cards)
        while not goal.suits(cards[0] == goal.subject) and len(set(cards)) > 1:
            chance.shuffle(cards)
        origin, die, track = chance.randint(0, self._last), chance.choice(_FACES), chance.choice(goal.tracks)
        spaces = [origin, *(self._held(origin + die + chance.choice((*_OFFSETS, -die))) for _ in cards[1:])]
        names = Race.new(self._program, track, tuple(cards)).names()
        racers = [Entrant(name, at, chance.random() < 0.02) for name, at in zip(names, spaces, strict=True)]
        if self._remembers and trial % _RACE_EVERY == 0:
            # Only a race gives a card a memory that it can really have.
            return Case("trial", tuple(Entrant(name, 0) for name in names), track.name, turns=_RACE_TURNS, start=True)
        return Case("trial", tuple(racers), track.name, (die,))

    def _held(self, space: int) -> int:
        return min(max(space, 0), self._last)

    def _varied(self, trial: int) -> Case:
        chance, kept = self._chance, list(self._kept.values())
        (chosen,) = chance.choices(kept, [each.promise / (each.tries + 10) ** 2 for each in kept])
        chosen.tries += 1
        case, racers, kind = chosen.case, list(chosen.case.racers), chance.randrange(7 + (trial > TRIALS // 5))
        seat = chance.randrange(len(racers))
        if kind < 4:
            by = chance.randint(0, self._last) - (racers[0].at or 0)
            racers = [replace(each, at=self._held((each.at or 0) + by)) for each in racers]
            case = replace(case, track=chance.choice(self._goal.tracks).name)
        elif kind < 7:
            racers[seat] = replace(racers[seat], at=self._held((racers[seat].at or 0) + chance.randint(-4, 4)))
            # What follows the first roll is left to chance again.
            case = replace(case, dice=case.dice[:1], choices=())
        elif self._pool and len(racers) < self._program.seats[-1]:
            name = self._program.card_name(chance.choice(self._pool))
            if all(name != each.card for each in racers):
                racers.insert(seat + 1, Entrant(name, self._held((racers[seat].at or 0) + chance.choice(_OFFSETS))))
        return with_racers(self._program, case, racers)
