"""Which seatings `--deep` has to sweep. Cards that are idle while they wait are alike then, so line-ups share them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, combinations

from oracle.language import ir
from oracle.verify.ledger import Ledger, LineUp
from oracle.verify.sightings import SWEPT_RACERS, Bag, seatings_of
from oracle.verify.subject import Subject
from oracle.verify.waiting import tells_idlers_apart

# A job draws each of its cards from so many. A module for few cards plays half as fast again.
_NEIGHBOURS = 3

Seating = tuple[int, ...]
# The work of one job.
Part = list[tuple[LineUp, list[Seating]]]


class Shares:
    """On one track."""

    def __init__(self, subject: Subject, ledger: Ledger, acting: list[int], idlers: set[int]) -> None:
        self.ledger, self._idlers = ledger, sorted(idlers)
        self._telling = {card for card in (ir.NO_CARD, *acting) if tells_idlers_apart(subject, card)}
        examined = {card.card for card in subject.cards}
        line_ups = (
            cards
            for size in range(1, SWEPT_RACERS + 1)
            for cards in combinations(acting, size)
            if not examined.isdisjoint(cards)
            and (cards not in ledger.bags or ledger.bags[cards].turns == 0)
            and not any(each.needs <= set(map(subject.program.card_name, cards)) for each in ledger.found)
        )
        # On a printed board, a seating that is left with no card to examine can hold no new loop.
        is_board_new = bool(subject.house_rules) or subject.is_all_new(ledger.track)
        self._seatings = {
            cards: [each for each in map(self._plainest, seatings_of(cards)) if is_board_new or examined & {*each}]
            for cards in line_ups
        }
        # By the cards that are left in a seating.
        self.bags: dict[LineUp, Bag] = {}

    def _plainest(self, seating: Seating) -> Seating:
        if not self._telling.isdisjoint((ir.NO_CARD, *seating)):
            return seating
        # Not blanks: a note against a card can be a power's only effect, and a blank has no card.
        stand_ins = (card for card in self._idlers if card != seating[0])
        return seating[0], *(next(stand_ins) if card in self._idlers else card for card in seating[1:])

    def parts(self) -> Iterator[Part]:
        wanted: dict[LineUp, list[Seating]] = {}
        for seating in dict.fromkeys(chain.from_iterable(self._seatings.values())):
            wanted.setdefault(_cards_in(seating), []).append(seating)
        parts: dict[tuple[int, ...], Part] = {}
        for cards, seatings in wanted.items():
            parts.setdefault(tuple(card // _NEIGHBOURS for card in cards), []).append((cards, seatings))
        return iter(parts.values())

    def whole_bags(self) -> Iterator[Bag]:
        """One for each line-up. Turns that several share are counted for the first."""
        uncounted = {cards: bag.turns for cards, bag in self.bags.items()}
        for seatings in self._seatings.values():
            shares = dict.fromkeys(map(_cards_in, seatings))
            yield Bag(
                exhausted=all(self.bags[each].exhausted for each in shares),
                turns=sum(uncounted.pop(each, 0) for each in shares),
                sightings=[sighting for each in shares for sighting in self.bags[each].sightings],
            )


def _cards_in(seating: Seating) -> LineUp:
    return tuple(sorted(set(seating) - {ir.NO_CARD}))
