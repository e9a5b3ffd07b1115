"""How often each card wins, from simulated races."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace

from oracle.engine.series import looking_back
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program
from oracle.search.batches import simulate
from oracle.search.estimates import Estimate
from oracle.search.plan import Plan
from oracle.simulate.report import ranking

RACES = 10_000


@dataclass(frozen=True)
class Strength:
    rank: int
    races: int
    first: Estimate
    second: Estimate


@dataclass(frozen=True)
class Strengths:
    racers: int
    by_card: dict[str, Strength]


def strengths(program: Program) -> Strengths:
    pool = (*range(len(program.cards)), *[ir.NO_CARD] * (program.seats[0] - len(program.cards)))
    plan = Plan.of(program, RACES, cards=pool)
    if looking_back(program):
        # Such a card shows what it can do only in whole games.
        with contextlib.suppress(BadInput):
            games = Plan.of(program, 1, whole_games=True, racers=plan.racers, cards=pool)
            plan = replace(games, races=RACES - RACES % games.game_length) if games.racers == plan.racers else plan
    by_card = {
        program.card_name(row.card): Strength(
            row.rank, row.record.races, row.estimates["first"], row.estimates["second"]
        )
        for row in ranking(simulate(plan))
        if row.card != ir.NO_CARD
    }
    return Strengths(plan.racers, by_card)
