"""A turn for a pair in which one card takes a power before the race, made from the turn of another pair.

A search sees few of the powers that such a card can come by, if that hangs on earlier races.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from oracle.book.table_fields import table_fields
from oracle.engine.cases import Case
from oracle.engine.renaming import with_another
from oracle.language import ir
from oracle.language.footprints import holdings
from oracle.language.program import Program
from oracle.search.interactions import Pair, with_both_acting


def with_a_lent_power(program: Program, pair: Pair, found: Mapping[frozenset[str], Case]) -> Case | None:
    cases = (case for borrower, other in (pair, pair[::-1]) for case in _recast(program, borrower, other, found))
    outcomes = filter(None, (with_both_acting(program, case, pair) for case in cases))
    shortest = min(outcomes, key=lambda each: (bool(each.summary()["places"]), len(each.trace.firings)), default=None)
    return shortest.case if shortest else None


def _recast(program: Program, borrower: int, other: int, found: Mapping[frozenset[str], Case]) -> Iterator[Case]:
    """The other card's turns with a third, whose seat and power the borrower takes."""
    fields = (each for each in table_fields(program) if borrower in each.cards - each.keepers)
    powers = [
        each.variable for each in fields if each.variable in holdings(program) and each.variable.range.type == ir.CARD
    ]
    name, partner = program.card_name(borrower), program.card_name(other)
    for variable in powers:
        for (third,), case in ((names - {partner}, case) for names, case in found.items() if partner in names):
            seat = [racer.card for racer in case.racers].index(third)
            power = case.racers[seat].memory.get(variable.name, third)
            # A card that lends its power is not in the race.
            if power in (name, *(racer.card for racer in case.racers if racer.card != third)):
                continue
            racers = list((recast := with_another(program, case, third, name)).racers)
            racers[seat] = replace(racers[seat], memory={variable.name: power})
            choices = tuple(
                (name if by == third else by, name if answer == third else answer) for by, answer in case.choices
            )
            yield replace(recast, racers=tuple(racers), choices=choices)
