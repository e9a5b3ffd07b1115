"""Makes a witness as small as it can be: the fewest racers, then the fewest powers, then the least set-up."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.language.program import BLANK, Program
from oracle.verify.renaming import with_racers, without_power
from oracle.verify.sampling import Sampler
from oracle.verify.trials import improvise


def shrink(program: Program, outcome: Outcome, shows: Callable[[Outcome], bool]) -> Outcome:
    while True:
        outcome = fewest_turns(program, outcome, shows)
        trials = (improvise(program, case) for case in _simpler(program, outcome.case))
        smaller = (each for each in trials if each and _size(each.case) < _size(outcome.case) and shows(each))
        if (found := next(smaller, None)) is None:
            return outcome
        outcome = found


def fewest_turns(program: Program, outcome: Outcome, shows: Callable[[Outcome], bool]) -> Outcome:
    """What has been shown stays shown as a race goes on, so the turn is found by halving."""
    too_few = -1 if outcome.case.start else 0
    while outcome.case.turns - too_few > 1:
        turns = (too_few + outcome.case.turns) // 2
        if (shorter := improvise(program, replace(outcome.case, turns=turns))) and shows(shorter):
            outcome = shorter
        else:
            too_few = turns
    return outcome


def _size(case: Case) -> tuple[int, ...]:
    racers = case.racers
    powers = sum(not racer.card.startswith(BLANK) for racer in racers)
    set_up = sum(racer.tripped + bool(racer.bronze) + len(racer.memory) + (racer.at is None) for racer in racers)
    # Start is a special space, and so a poor place for an example that does not need it.
    on_start = sum(racer.at == 0 for racer in racers)
    return len(racers), powers, set_up, len(case.dice), sum(each is not False for _, each in case.choices), on_start


def _simpler(program: Program, case: Case) -> Iterator[Case]:
    racers = list(case.racers)
    for seat in reversed(range(len(racers))):
        yield with_racers(program, case, racers[:seat] + racers[seat + 1 :])
    for racer in racers:
        yield without_power(program, case, racer.card)
    for seat, racer in enumerate(racers):
        for plainer in (replace(racer, tripped=False), replace(racer, bronze=0), replace(racer, at=racer.at or 0)):
            if plainer != racer:
                yield replace(case, racers=(*racers[:seat], plainer, *racers[seat + 1 :]))
    if any(racer.memory for racer in racers) and case.track:
        cards = [program.card_named(racer.card) for racer in racers]
        plainest = Sampler(program, program.track_named(case.track), cards, quick=True).memories[0]
        yield replace(case, racers=tuple(replace(r, memory=m) for r, m in zip(racers, plainest, strict=True)))
    for gap in (3, 8) if not case.start else ():
        yield replace(case, racers=tuple(r if r.at is None else replace(r, at=r.at + gap) for r in racers))
        yield replace(case, racers=tuple(replace(racer, at=gap) if racer.at == 0 else racer for racer in racers))
    for at, (by, answer) in enumerate(case.choices):
        if answer is not False:
            yield replace(case, choices=(*case.choices[:at], (by, False), *case.choices[at + 1 :]))
