"""Hypothesis picks what races seldom reach: crowds, the last spaces, full purses, late memories.

Each of its examples is a burst for the compiled engine, which plays some hundred turns around it.
"""

from __future__ import annotations

import random
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from oracle.compiled.protocol import Source
from oracle.language import ir
from oracle.language.program import Program, Track
from oracle.search.hypothesis_library import HealthCheck, NoSuchExample, Phase, find, settings, st
from oracle.search.monitored import Burst, Cell

# The values worth trying in each variable that may be set at will, the plainest first.
Values = Mapping[ir.Variable, Sequence[int]]


def bursts(
    program: Program,
    tracks: Sequence[Track],
    examined: Sequence[int],
    pool: Sequence[int],
    values: Values,
    guarded: Mapping[int, Collection[ir.Variable]],
) -> st.SearchStrategy[Burst]:
    """One of the `examined` cards sits first, if there are any. What a card has `guarded` is not set for its racer."""
    finish = program.variable_named("space").range.high

    # A strategy that is built for each draw is also validated for each, which takes longer than the draw.
    sizes, seeds = st.integers(program.seats[0], program.seats[-1]), st.integers(0, 2**20)
    own_cards, any_track = st.sampled_from(examined or [ir.NO_CARD]), st.sampled_from(tracks)
    edited = {variable: st.none() | st.sampled_from(options) for variable, options in values.items()}
    policies, warm_rounds = st.sampled_from((Source.RANDOM, Source.ALWAYS)), st.sampled_from((0, 1, 12))
    centres = st.none() | st.sampled_from((0, finish - 2)) | st.integers(0, finish - 1)
    spreads, is_alike = st.sampled_from((None, 0, 1, finish)), st.sampled_from((True, False, False))

    @st.composite
    def burst(draw: st.DrawFn) -> Burst:
        size, chance = draw(sizes), random.Random(draw(seeds))
        cards = [draw(own_cards)] if examined else []
        others = [card for card in pool if card not in cards]
        cards += chance.sample(others, min(draw(st.integers(0, size - len(cards))), len(others)))
        cards += [ir.NO_CARD] * (size - len(cards))
        edits: list[tuple[Cell, int]] = []
        for variable, setting in edited.items():
            # The first racer, and all the others, each get a value or are left as the race had them.
            first = draw(setting)
            rest = first if draw(is_alike) else draw(setting)
            for seat, value in enumerate([first, *[rest] * (size - 1)] if variable.indices else [first]):
                if value is not None and variable not in guarded.get(cards[seat], ()):
                    edits.append(((variable, (seat,) * len(variable.indices)), value))
        return Burst(
            [tuple(cards)],
            range(size, size + 1),
            [draw(any_track)],
            trials=6,
            policy=draw(policies),
            seed=chance.getrandbits(20),
            is_seated_as_given=True,
            scatters=24,
            warm_turns=size * draw(warm_rounds),
            centre=draw(centres),
            spread=draw(spreads),
            edits=edits,
        )

    return burst()


def examples_of(strategy: st.SearchStrategy[Burst], examples: int) -> list[Burst]:
    """No example fails, since one finding must not end the search for others. So all can be played at once."""
    drawn: list[Burst] = []

    def is_the_last(burst: Burst) -> bool:
        drawn.append(burst)
        return False

    plan = settings(
        database=None,
        max_examples=examples,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    with suppress(NoSuchExample):
        find(strategy, is_the_last, settings=plan, random=random.Random(0))
    return drawn
