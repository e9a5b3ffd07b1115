"""The slow searches for loops. They owe nothing to Z3, and so they check it."""

from __future__ import annotations

import random
from contextlib import suppress
from dataclasses import replace

from oracle.engine.cases import Case
from oracle.verify.blame import Inquiry
from oracle.verify.footprints import lasting_memory
from oracle.verify.sampling import MOST_TURNS
from oracle.verify.sightings import SWEPT_RACERS, Bag, Search
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise

TURNS = 1500
RACES = 60


def sweep_all(subject: Subject, *, line_ups: list[tuple[int, ...]], track: int) -> list[Bag]:
    searches = [Search(subject, cards, track, Bag(), thorough=False) for cards in line_ups]
    for search in searches:
        search.everywhere()
    return [search.bag for search in searches]


def crowded(subject: Subject, *, card: int, track: int, whole_races: bool) -> Bag:
    """Hypothesis looks among more racers than can be swept, and shrinks what it finds."""
    from hypothesis import HealthCheck, find, settings
    from hypothesis import strategies as st
    from hypothesis.errors import NoSuchExample

    from oracle.engine import strategies

    program, bag = subject.program, Bag()
    seats = range(min(SWEPT_RACERS + 1, program.seats[-1]), program.seats.stop)
    line_ups = strategies.line_ups(program, [card] if card >= 0 else [], subject.pool, seats)
    cases = (
        strategies.starts(program, line_ups, MOST_TURNS)
        if whole_races
        else strategies.reached_positions(program, line_ups)
        if lasting_memory(program, card)
        else strategies.positions(program, line_ups)
    )
    search = Search(subject, (), track, bag)

    def played(case: Case, seed: int) -> Case | None:
        bag.turns += 1
        outcome = improvise(program, replace(case, track=search.track.name), seed, eagerness=0.8)
        if not (outcome and outcome.trace.cuts):
            return None
        inquiry = Inquiry(outcome, subject.new)
        is_new = subject.is_all_new(search.track) or not inquiry.clears_the_suspects()
        return outcome.case if is_new and inquiry.loop() else None

    limits = settings(
        max_examples=RACES if whole_races else TURNS,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    with suppress(NoSuchExample):
        example = find(
            st.tuples(cases, st.integers(0, 999)),
            lambda each: bool(played(*each)),
            settings=limits,
            random=random.Random(0),
        )
        search.among(filter(None, [played(*example)]))
    return bag
