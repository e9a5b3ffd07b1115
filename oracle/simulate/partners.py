"""Beside which other cards a new card wins most and least often."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from oracle.engine.cases import Json
from oracle.search.batches import Simulation
from oracle.search.estimates import Estimate, rate

_SHOWN = 3


@dataclass(frozen=True)
class Partner:
    card: int
    # The races in which both ran, and those of them that the new card won.
    races: int
    first: int

    @property
    def rate(self) -> Estimate:
        return rate(self.first, self.races)


def partners(simulation: Simulation, card: int) -> list[Partner]:
    """Best first."""
    tally, own = simulation.tally, simulation.plan.featured.index(card)
    found = (Partner(pair[1], races, tally.won_beside[pair]) for pair, races in tally.beside.items() if pair[0] == own)
    return sorted(found, key=lambda each: (-each.rate.value, each.card))


def partners_json(simulation: Simulation, card: int) -> list[dict[str, Json]]:
    name = simulation.plan.program.card_name
    return [{"card": name(each.card), "races": each.races, "first": each.first} for each in partners(simulation, card)]


def partners_lines(simulation: Simulation, card: int, lang: str) -> Iterator[str]:
    """A card that was in all of its races tells nothing."""
    ranked = [each for each in partners(simulation, card) if each.races < simulation.tally.cards[card].races]
    count = min(_SHOWN, len(ranked) // 2)

    def told(partner: Partner) -> str:
        name, own = simulation.plan.program.card_name(partner.card, lang), partner.rate
        return f"{name} {own.value:.1%} ({100 * own.low:.1f}, {100 * own.high:.1f})"

    for title, some in (("Best", ranked), ("Worst", ranked[::-1])) if count else ():
        yield f"  {title} partner{'s' * (count > 1)}: {', '.join(map(told, some[:count]))}"
