"""Makes a disagreement small: the fewest racers, then the fewest powers, then the plainest position and turn."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from oracle.conform.suite import Plan
from oracle.conform.turns import completed
from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.search import strategies
from oracle.search.shrink import shrink

Test = Callable[[Outcome], bool]

FEW_RACERS = 3

_SEARCHED = 300


def reduced(plan: Plan, outcome: Outcome, disagrees: Test) -> Outcome:
    program, verdicts = plan.program, {repr(outcome.case): True}

    def sent(case: Case) -> Outcome | None:
        """The case as the other engine gets it, if that plays it otherwise."""
        for trial in filter(None, (completed(program, case, 0, eagerness) for eagerness in (1, 0))):
            if (key := repr(trial.case)) not in verdicts:
                verdicts[key] = disagrees(trial)
            if verdicts[key]:
                return trial
        return None

    def shows(each: Outcome) -> bool:
        return each.case.turns == 1 and each.names.race.track in plan.tracks and bool(sent(each.case))

    def shrunk(large: Outcome) -> Outcome:
        return sent(shrink(program, large, shows).case) or large

    outcome = shrunk(outcome)
    # A racer who only brought others into place is not needed once they stand otherwise.
    while (fewer := min(len(outcome.case.racers) - 1, FEW_RACERS)) in program.seats:
        pool = sorted(set(outcome.names.race.cards) - {ir.NO_CARD})
        line_ups = strategies.line_ups(program, pool=pool, seats=range(program.seats[0], fewer + 1))
        positions = strategies.positions(program, line_ups).map(partial(replace, track=outcome.case.track))
        case = strategies.found(
            strategies.scripted(program, positions), lambda each: bool(sent(each)), _SEARCHED, plan.seed
        )
        if not (smaller := case and sent(case)):
            break
        outcome = shrunk(smaller)
    return outcome


def size(outcome: Outcome) -> tuple[int, ...]:
    case, race = outcome.case, outcome.names.race
    powers = sum(card != ir.NO_CARD for card in race.cards)
    return len(case.racers), powers, race.program.tracks.index(race.track), len(outcome.trace.firings)
