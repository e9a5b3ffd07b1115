"""A card that has borrowed a power is not to blame for what that power's own card would do in its place."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.footprints import holdings, is_a_borrower
from oracle.verify.renaming import with_another, without_power


def with_originals(outcome: Outcome, suspects: Collection[ir.Rule]) -> Iterator[Case]:
    """The same turn, with a printed card in the seat of a suspect that used its power."""
    race, case = outcome.names.race, outcome.case
    program = race.program
    for seat, card in enumerate(race.cards):
        if card == ir.NO_CARD or program.cards[card] not in suspects or not is_a_borrower(program, program.cards[card]):
            continue
        used = {each.reaction.clause.rule.card for each in outcome.trace.firings if each.owner == seat}
        used |= {race.read(variable, seat) for variable in holdings(program) if len(variable.indices) == 1}
        for original in (program.cards[each] for each in sorted(used - {ir.NO_CARD})):
            if original not in suspects:
                vacated = without_power(program, case, original.name)
                yield replace(with_another(program, vacated, vacated.racers[seat].card, original.name), choices=())
