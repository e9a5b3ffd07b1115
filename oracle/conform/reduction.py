"""Shrinks a disagreement: the fewest racers, then the fewest powers, then the plainest position and turn."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Callable, Iterator
from dataclasses import replace

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample, Unsatisfiable

from oracle.conform.suite import SETTINGS, Plan
from oracle.conform.turns import SPARE_DICE, completed
from oracle.engine import strategies
from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.engine.renaming import with_racers, without_power
from oracle.language import ir

Test = Callable[[Outcome], bool]

FEW_RACERS = 3

_SEARCHED = 400
_OTHER_LUCK = 12
_STEPS_BACK = (1, 2, 3, -1, -2)


def reduced(plan: Plan, outcome: Outcome, disagrees: Test) -> Outcome:
    outcome = _trimmed(plan, outcome, disagrees)
    if len(outcome.case.racers) > FEW_RACERS >= plan.program.seats[0]:
        outcome = _trimmed(plan, _searched(plan, outcome, disagrees), disagrees)
    return outcome


def size(outcome: Outcome) -> tuple[int, ...]:
    case, race = outcome.case, outcome.names.race
    powers = sum(card != ir.NO_CARD for card in race.cards)
    set_up = sum(racer.tripped + bool(racer.bronze) + (racer.at is None) for racer in case.racers)
    track = race.program.tracks.index(race.track)
    return len(case.racers), powers, track, len(outcome.trace.firings), set_up, len(case.choices), len(case.dice)


def _trimmed(plan: Plan, outcome: Outcome, disagrees: Test) -> Outcome:
    """Takes things away for as long as the two still differ."""
    tried: set[str] = set()
    while True:
        for trial in _simpler(plan, outcome):
            if trial and size(trial) < size(outcome) and repr(trial.case) not in tried:
                tried.add(repr(trial.case))
                if disagrees(trial):
                    outcome = trial
                    break
        else:
            return outcome


def _simpler(plan: Plan, outcome: Outcome) -> Iterator[Outcome | None]:
    program, cards = plan.program, outcome.names.race.cards
    case = replace(outcome.case, dice=outcome.case.dice[:-SPARE_DICE])
    racers = list(case.racers)
    smaller = [with_racers(program, case, racers[:seat] + racers[seat + 1 :]) for seat in reversed(range(len(racers)))]
    smaller += [
        without_power(program, case, r.card) for r, card in zip(racers, cards, strict=True) if card != ir.NO_CARD
    ]
    smaller = [each for each in smaller if len(each.racers) in program.seats]
    plainer = [replace(case, track=track.name) for track in plan.tracks[:1]]
    for seat, racer in enumerate(racers):
        for plain in dict.fromkeys([(False, racer.bronze), (racer.tripped, 0)]):
            changed = replace(racer, tripped=plain[0], bronze=plain[1])
            plainer += [replace(case, racers=(*racers[:seat], changed, *racers[seat + 1 :]))] * (changed != racer)
    for at, (by, _) in enumerate(case.choices):
        plainer.append(replace(case, choices=(*case.choices[:at], (by, False), *case.choices[at + 1 :])))
    yield from (completed(program, each, 0, eagerness) for each in (*smaller, *plainer, case) for eagerness in (0, 1))
    # A racer or a power that only brought others into place is not needed once a roll does that job.
    for each in smaller:
        for seed, variant in enumerate(_replayed_otherwise(each)):
            yield completed(program, variant, seed)


def _replayed_otherwise(case: Case) -> Iterator[Case]:
    first, *others = case.racers
    for back in _STEPS_BACK if first.at is not None else ():
        yield replace(case, racers=(replace(first, at=(first.at or 0) + back), *others))
    for seat, racer in enumerate(case.racers):
        racers = (replace(racer, tripped=False), *case.racers[seat + 1 :], *case.racers[:seat])
        yield from [replace(case, racers=racers, dice=(), choices=())] * _OTHER_LUCK


def _searched(plan: Plan, outcome: Outcome, disagrees: Test) -> Outcome:
    """Hypothesis looks afresh among few racers with the same cards, and shrinks what it finds."""
    program = plan.program
    pool = sorted(set(outcome.names.race.cards) - {ir.NO_CARD})
    line_ups = strategies.line_ups(program, pool=pool, seats=range(program.seats[0], FEW_RACERS + 1))
    positions = strategies.positions(program, line_ups).map(lambda case: replace(case, track=outcome.case.track))
    turns = st.builds(completed, st.just(program), positions, st.integers(0, 255))
    with contextlib.suppress(NoSuchExample, Unsatisfiable, Flaky):
        found = hypothesis.find(
            turns,
            lambda trial: trial is not None and disagrees(trial),
            settings=hypothesis.settings(SETTINGS, max_examples=_SEARCHED),
            random=random.Random(plan.seed),
        )
        return found or outcome
    return outcome
