"""Which of a sweep's many cut turns are worth the interpreter's time. A known loop must not crowd out a new one."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby, zip_longest

from oracle.compiled.sweep import CutTurn, Positions, with_a_cut
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.verify.trials import MOST_FIRINGS

# A duel that leads to another can go millions of ways. A sweep that meets such a turn is not complete.
MOST_WAYS = 200


def most_telling(turns: list[CutTurn], cards: Sequence[int], new: Sequence[int]) -> Iterator[CutTurn]:
    """First come the positions that have no cut without any one of the cards, and above all without a new one."""
    spare: Counter[tuple[int, int]] = Counter()
    for key, group in groupby(turns, lambda turn: id(turn.positions)):
        listed = list(group)
        for card in cards:
            for number in _cut_without(listed[0].positions, card, {turn.position for turn in listed}):
                spare[key, number] += len(cards) if card in new else 1

    def rank(turn: CutTurn) -> int:
        return spare[id(turn.positions), turn.position]

    for _, alike in groupby(sorted(turns, key=lambda turn: (rank(turn), turn.firings)), rank):
        sorts: dict[object, list[CutTurn]] = defaultdict(list)
        for turn in alike:
            sorts[turn.clauses, turn.firings.bit_length()].append(turn)
        # One of each sort, the shortest first, before a second of any.
        for sort in sorts.values():
            sort[1:] = random.Random(0).sample(sort[1:], len(sort) - 1)
        yield from filter(None, chain.from_iterable(zip_longest(*sorts.values())))


def without_card(positions: Positions, card: int) -> Positions:
    cards = tuple(ir.NO_CARD if each == card else each for each in positions.cards)
    memories = tuple({} if each == ir.NO_CARD else kept for each, kept in zip(cards, positions.memories, strict=False))
    return replace(positions, cards=cards, memories=memories)


def _cut_without(positions: Positions, card: int, numbers: set[int]) -> set[int]:
    # Another racer's memory may name the card.
    with suppress(BadInput):
        return with_a_cut(without_card(positions, card), numbers, most_turns=MOST_WAYS, limit=MOST_FIRINGS)
    return set()
