"""Looks, on the compiled engine, for turns of three racers that end differently if the two who wait change seats."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from oracle.engine.compiled.sweep import Positions, endings
from oracle.engine.outcome import Outcome
from oracle.language.errors import BadInput
from oracle.language.program import Program, Track
from oracle.verify.cuts import without_card
from oracle.verify.sampling import Sampler
from oracle.verify.trials import MOST_FIRINGS, improvise

# Two powers mostly answer one moment when their racers stand this close. Other arrangements are only sampled.
_CLOSE = 2
_SHARE_OF_THE_REST = 0.08
_MOST_WAYS = 100
_SUSPECTS_A_PART = 2
_MOST_SUSPECTS = 6
_TRIES = 12

Spaces = tuple[int, int]
# Where the two who wait stand, and the number of the position.
Placing = tuple[Spaces, int]


def reseating_suspects(program: Program, track: Track, cards: tuple[int, ...], thorough: bool) -> Iterator[Outcome]:
    """Turns from positions that can leave other boards once reseated, and cannot without the second card."""
    positions = Positions(program, track, cards)
    if not positions.can_be_swept:
        return
    positions = replace(positions, memories=Sampler(program, track, cards, quick=True).memories[0])
    chance, spaces = random.Random(0), range(program.variable_named("space").range.high)
    arrangements = [
        (one, other)
        for one, other in product(spaces, spaces)
        if thorough or abs(one - other) <= _CLOSE or chance.random() < _SHARE_OF_THE_REST
    ]
    arrangements.sort(key=lambda each: abs(each[0] - each[1]))
    parts = (arrangements[at : at + len(spaces)] for at in range(0, len(arrangements), len(spaces)))
    suspects = (number for part in parts for number in _suspects(positions, part, chance))
    for number in islice(suspects, None if thorough else _MOST_SUSPECTS):
        turns = (improvise(program, positions.case(number), seed, eagerness=0.8) for seed in range(_TRIES))
        yield from filter(None, turns)


def _suspects(positions: Positions, arrangements: Sequence[Spaces], chance: random.Random) -> list[int]:
    found, too_many_ways = _differing(positions, arrangements)
    # Another racer's memory may name the card.
    with suppress(BadInput):
        found -= _differing(without_card(positions, positions.cards[1]), sorted({waiting for waiting, _ in found}))[0]
    # What the sweep could not judge is left to chance.
    found = found or too_many_ways
    return chance.sample(sorted(number for _, number in found), min(len(found), _SUSPECTS_A_PART))


def _differing(positions: Positions, arrangements: Sequence[Spaces]) -> tuple[set[Placing], set[Placing]]:
    """The positions that differ, and those that could not be compared."""
    (active, *waiting), (kept, *memories) = positions.cards, positions.memories
    reseated = replace(positions, cards=(active, *waiting[::-1]), memories=(kept, *memories[::-1]))
    rows = [positions.row((0, *each), ()) for each in arrangements]
    other_rows = [reseated.row((0, *each[::-1]), ()) for each in arrangements]
    ones = endings(positions, *rows, swapped=False, most_turns=_MOST_WAYS, limit=MOST_FIRINGS)
    others = endings(reseated, *other_rows, swapped=True, most_turns=_MOST_WAYS, limit=MOST_FIRINGS)
    numbered = ((each, number) for each, row in zip(arrangements, rows, strict=True) for number in row)
    digests = list(zip(numbered, ones, others, strict=True))
    unplayed = {key for key, one, other in digests if not (one and other)}
    return {key for key, one, other in digests if one != other} - unplayed, unplayed
