"""Looks, on the compiled engine, for turns of three racers that end differently if the two who wait change seats."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from oracle.compiled.sweep import Positions, endings, sampled_picks, samples
from oracle.compiled.turns import Picks
from oracle.engine.outcome import Outcome
from oracle.language.errors import BadInput
from oracle.verify.cuts import without_card
from oracle.verify.sampling import Sampler
from oracle.verify.trials import MOST_FIRINGS, improvise

# Two powers mostly answer one moment when their racers stand this close. Other arrangements are only sampled.
_CLOSE = 2
_SHARE_OF_THE_REST = 0.08
_MOST_WAYS = 24
# From each position, where its turns are known to differ and where they are too many to compare.
_TRIES_IF_SURE = 120
_TRIES = 12
_SUSPECTS_A_PART = 4
_MOST_SUSPECTS = 16

# Where the two who wait stand.
Spaces = tuple[int, int]
# With the space of the one who plays, and the number of the try.
Suspect = tuple[Spaces, int, int]


def reseating_suspects(positions: Positions, thorough: bool) -> Iterator[Outcome]:
    """Turns that leave another board once reseated, and do not without the second card."""
    program, track, cards = positions.program, positions.track, positions.cards
    positions = replace(positions, memories=Sampler(program, track, cards, quick=True).memories[0])
    chance, spaces = random.Random(0), range(program.variable_named("space").range.high)
    arrangements = [
        (one, other)
        for one, other in product(spaces, spaces)
        if thorough or abs(one - other) <= _CLOSE or chance.random() < _SHARE_OF_THE_REST
    ]
    arrangements.sort(key=lambda each: abs(each[0] - each[1]))
    parts = (arrangements[at : at + len(spaces)] for at in range(0, len(arrangements), len(spaces)))
    suspects = (each for part in parts for each in _suspects(positions, part, chance))
    for waiting, at, attempt in islice(suspects, None if thorough else _MOST_SUSPECTS):
        number = positions.row((0, *waiting), ())[at]
        picks = Picks(sampled_picks(positions, number, attempt))
        yield from filter(None, [improvise(program, positions.case(number), inputs=picks)])


def _suspects(positions: Positions, arrangements: Sequence[Spaces], chance: random.Random) -> list[Suspect]:
    differing, too_many_ways = _compared(positions, arrangements)
    # Another racer's memory may name the card.
    with suppress(BadInput):
        differing -= _compared(_without_the_second(positions), sorted({waiting for waiting, _ in differing}))[0]
    sure = sorted({waiting for waiting, _ in differing})
    found = _own_suspects(positions, chance.sample(sure, min(len(sure), _SUSPECTS_A_PART)), _TRIES_IF_SURE)
    found = {each for each in found if each[:2] in differing} or _own_suspects(positions, too_many_ways, _TRIES)
    return chance.sample(sorted(found), min(len(found), _SUSPECTS_A_PART))


def _without_the_second(positions: Positions) -> Positions:
    return without_card(positions, positions.cards[1])


def _both_seatings(
    positions: Positions, arrangements: Sequence[Spaces]
) -> Iterator[tuple[Positions, list[range], bool]]:
    (active, *waiting), (kept, *memories) = positions.cards, positions.memories
    reseated = replace(positions, cards=(active, *waiting[::-1]), memories=(kept, *memories[::-1]))
    yield positions, [positions.row((0, *each), ()) for each in arrangements], False
    yield reseated, [reseated.row((0, *each[::-1]), ()) for each in arrangements], True


def _compared(positions: Positions, arrangements: Sequence[Spaces]) -> tuple[set[tuple[Spaces, int]], list[Spaces]]:
    """The positions whose turns leave other boards, and the arrangements in which not all could be played."""
    ones, others = (
        endings(seated, *rows, swapped=swapped, most_turns=_MOST_WAYS, limit=MOST_FIRINGS)
        for seated, rows, swapped in _both_seatings(positions, arrangements)
    )
    placings = product(arrangements, range(len(positions.row((), ()))))
    digests = list(zip(placings, ones, others, strict=True))
    unplayed = {waiting for (waiting, _), one, other in digests if not (one and other)}
    return {placing for placing, one, other in digests if one and other and one != other}, sorted(unplayed)


def _own_suspects(positions: Positions, arrangements: Sequence[Spaces], tries: int) -> set[Suspect]:
    found = _sampled(positions, arrangements, tries)
    with suppress(BadInput):
        found -= _sampled(_without_the_second(positions), sorted({waiting for waiting, _, _ in found}), tries)
    return found


def _sampled(positions: Positions, arrangements: Sequence[Spaces], tries: int) -> set[Suspect]:
    """The tries in which the same luck leaves another board."""
    ones, others = (
        samples(seated, *rows, tries=tries, swapped=swapped, limit=MOST_FIRINGS)
        for seated, rows, swapped in _both_seatings(positions, arrangements)
    )
    return {
        (waiting, *divmod(at, tries))
        for waiting, one, other in zip(arrangements, ones, others, strict=True)
        if one and other and one != other
        for at, digest in enumerate(one)
        if digest != other[at]
    }
