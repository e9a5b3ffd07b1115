"""The racers and the track that a formula speaks of. Any part of them may be unknown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from oracle.language import ir
from oracle.language.footprints import Web, holdings
from oracle.language.program import Program, Track
from oracle.symbolic import terms as t
from oracle.symbolic.terms import Value

# A set of racers is one truth for each racer.
Group = tuple[Value, ...]
Symbolic = Value | Group


@dataclass
class Scene:
    """Racers are known by their number here; `seats` says where each one sits."""

    program: Program
    web: Web
    tracks: tuple[Track, ...]
    cards: tuple[Value, ...]
    seats: tuple[Value, ...]
    seated: Group
    track: Value = 0
    # The racers who might have each card's power. The game's own rules belong to nobody.
    holders: dict[int, tuple[int, ...]] = field(default_factory=dict)
    facts: list[Value] = field(default_factory=list)
    # Of racers who tie, the lowest here comes first. Without it, that is the lowest seat.
    precedence: tuple[Value, ...] = ()
    # Definitions that have been worked out, by their arguments and the tables that they read.
    applied: dict[tuple[object, ...], Symbolic] = field(default_factory=dict, init=False)

    @classmethod
    def fixed(cls, web: Web, track: Track, cards: Sequence[int]) -> Scene:
        scene = cls(web.program, web, (track,), tuple(cards), tuple(range(len(cards))), (1,) * len(cards))
        scene.holders = _holders(web, cards)
        return scene

    @classmethod
    def any_seating(cls, web: Web, tracks: Sequence[Track], cards: Sequence[int], racers: int) -> Scene:
        """These cards, and others up to that many racers whose powers are not in the web, seated in any way."""
        program, spare = web.program, racers - len(cards)
        others = [t.unknown(ir.NO_CARD, len(program.cards) - 1, shared=True) for _ in range(spare)]
        certain = max(len(cards), program.seats[0])
        seated = tuple(1 if racer < certain else t.unknown(0, 1, shared=True) for racer in range(racers))
        seats = (0, *(t.unknown(1, racers - 1, shared=True) for _ in range(1, racers)))
        track = t.unknown(0, len(tracks) - 1, shared=True)
        scene = cls(program, web, tuple(tracks), (*cards, *others), seats, seated, track, _holders(web, cards, racers))
        for racer in range(1, racers):
            scene.facts.append(t.equal(seated[racer], t.less(seats[racer], scene.count)))
            scene.facts += (t.negate(t.equal(seats[racer], seat)) for seat in seats[:racer])
        for racer in range(len(cards), racers):
            scene.facts += (t.negate(t.equal(scene.cards[racer], card)) for card in cards if card != ir.NO_CARD)
        return scene

    @property
    def racers(self) -> range:
        return range(len(self.cards))

    @property
    def tie_order(self) -> tuple[Value, ...]:
        return self.precedence or self.seats

    @property
    def count(self) -> Value:
        return t.total(self.seated)

    def unknown(self, type: ir.Type, bounds: ir.Range | None = None, *, shared: bool = False) -> Symbolic:
        if type == ir.RACERS:
            return tuple(t.both(seated, t.unknown(0, 1, shared=shared)) for seated in self.seated)
        if type == ir.RACER:
            racer = t.unknown(ir.NOBODY, len(self.cards) - 1, shared=shared)
            self.facts += (t.implies(t.equal(racer, each), self.seated[each]) for each in self.racers)
            return racer
        if bounds:
            return t.unknown(bounds.low, bounds.high, shared=shared)
        ranges = {ir.TRUTH: (0, 1), ir.CARD: (ir.NO_CARD, len(self.program.cards) - 1)}
        return t.unknown(*ranges.get(type, (0, len(type.options) - 1)), shared=shared)

    def can_change(self, variable: ir.Variable, indices: tuple[int, ...]) -> bool:
        """Whether some reaction in the web could write this cell."""
        for reaction in self.web.reactions:
            footprint = self.web.footprint(reaction)
            if variable in footprint.writes:
                owners = self.holders[reaction.clause.rule.card]
                if variable in footprint.writes_to_others or not indices or indices[0] in owners:
                    return True
        return False

    def cells(self, variable: ir.Variable) -> list[tuple[int, ...]]:
        return list(product(*map(self.values_of, variable.indices)))

    def constant(self, type: ir.Type, value: int) -> Symbolic:
        return tuple(value >> racer & 1 for racer in self.racers) if type == ir.RACERS else value

    def values_of(self, bounds: ir.Range) -> range:
        return self.racers if bounds.type == ir.RACER else range(bounds.low, bounds.high + 1)


def _holders(web: Web, cards: Sequence[int], racers: int = 0) -> dict[int, tuple[int, ...]]:
    """A card that can change who has which power might give any power in the web."""
    holding = holdings(web.program)
    borrowers: set[int] = set()
    for reaction in web.reactions:
        footprint, card = web.footprint(reaction), reaction.clause.rule.card
        if holding & footprint.writes_to_others:
            borrowers |= set(range(max(racers, len(cards))))
        elif holding & footprint.writes and card in cards:
            borrowers.add(cards.index(card))
    holders: dict[int, tuple[int, ...]] = {ir.NO_CARD: (ir.NOBODY,)}
    for card in {reaction.clause.rule.card for reaction in web.reactions} - {ir.NO_CARD}:
        holders[card] = tuple(sorted(borrowers | {racer for racer, own in enumerate(cards) if own == card}))
    return holders


def merge(test: Value, then: Symbolic, otherwise: Symbolic) -> Symbolic:
    if isinstance(then, tuple) and isinstance(otherwise, tuple):
        return tuple(t.select(test, a, b) for a, b in zip(then, otherwise, strict=True))
    return t.select(test, single(then), single(otherwise))


def same(left: Symbolic, right: Symbolic) -> Value:
    return t.all_of(t.equal(a, b) for a, b in zip(parts(left), parts(right), strict=True))


def parts(value: Symbolic) -> Group:
    return value if isinstance(value, tuple) else (value,)


def copied(value: Symbolic, number: int) -> Symbolic:
    return tuple(t.copy(part, number) for part in value) if isinstance(value, tuple) else t.copy(value, number)


def single(value: Symbolic | None) -> Value:
    assert value is not None and not isinstance(value, tuple)
    return value


def group(value: Symbolic) -> Group:
    assert isinstance(value, tuple)
    return value
