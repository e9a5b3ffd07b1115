"""One round of an endless chain, in one line-up: a proof that there is none.

In a round the state comes back to what it was, so two things hold. Every reaction in it was set off by
another in it. And a number that crosses a boundary one way in it also crosses that boundary the other
way. It strikes out the reactions and boundaries for which the solver shows that this fails, until nothing
more goes. If the power in question is struck out too, it is in no loop.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from oracle.language import ir
from oracle.language.footprints import Channel, Web, holdings
from oracle.language.program import Track
from oracle.symbolic import terms as t
from oracle.symbolic.execution import Activation
from oracle.symbolic.prover import Prover
from oracle.symbolic.scene import Scene, Symbolic, copied, same, single
from oracle.symbolic.smt import Z3, Allowance
from oracle.symbolic.state import Indices, State, Table
from oracle.symbolic.summary import Beginning, Change, Signal, Summary, any_fields, same_fields
from oracle.symbolic.terms import Value

Cell = tuple[ir.Variable, Indices]
Involved = Callable[[ir.Reaction, Value], bool]

# A band that is crossed in more places than this is kept whole.
_MOST_STRETCHES = 5
_MOST_GENERATIONS = 2


@dataclass(frozen=True)
class Band:
    """The boundaries between the values `low` and `high` of one cell."""

    cell: Cell
    low: int
    high: int


@dataclass(eq=False)
class Link:
    """One reaction for one owner. Each condition includes that the round's bounds held on the way there."""

    channel: Channel
    alive: Value
    begins: Value
    involves: Value
    changes: list[tuple[Value, Change]]
    # With each signal: whether it is sent, and whether the power in question has fired by then.
    signals: list[tuple[Value, Value, Signal]]


class _Shaped(Summary):
    """Follows the rules that shape an action, and those that set nothing off."""

    def follows(self, reactions: list[ir.Reaction], chain: tuple[Activation, ...]) -> bool:
        if reactions[0].mode == "when":
            return _are_leaves(self.scene.web, reactions)
        return not any(above.reaction in reactions for above in chain)


def _are_leaves(web: Web, reactions: list[ir.Reaction]) -> bool:
    return not any(web.listeners(*web.footprint(reaction).raises) for reaction in reactions)


class Round:
    def __init__(
        self, web: Web, track: Track, cards: Sequence[int], racers: int, involved: Involved, allowance: Allowance
    ) -> None:
        self.scene = scene = Scene.any_seating(web, (track,), cards, racers)
        self.prover = Prover(scene, Z3(allowance))
        self._cards, self._involved = len(cards), involved
        self._examined = {
            (seat,)
            for seat, card in enumerate(cards)
            if any(each.clause.rule.card == card and involved(each, seat) for each in web.reactions)
        }
        written = {variable for reaction in web.reactions for variable in web.footprint(reaction).writes}
        self._volatile = [
            (variable, cell)
            for variable in web.program.variables
            if variable in written and variable.compared
            for cell in scene.cells(variable)
            if scene.can_change(variable, cell)
        ]
        # The lowest and highest values that each ordered cell takes in the round.
        self._bounds = {
            (variable, cell): tuple(single(scene.unknown(ir.NUMBER, variable.range, shared=True)) for _ in range(2))
            for variable, cell in self._volatile
            if variable.range.type not in (ir.RACERS, ir.CARD)
        }
        self.start = State.of(scene, self._start_value)
        scene.facts.append(t.less(ir.NOBODY, single(self.start.at(web.program.variable_named("active racer")))))
        self._fields: dict[Channel, tuple[Symbolic, ...]] = {}
        self._links = self._all_links()
        self._bands = [band for cell in self._bounds if self._stands_for(cell) for band in _coarse_bands(cell)]
        # For each cell and direction, the two ends of one change that is made in the round.
        self._ends = {(cell, up): _any_ends(cell) for cell in self._bounds for up in (False, True)}

    # ---- The formula ----

    def _start_value(self, variable: ir.Variable, cell: Indices) -> Symbolic:
        scene = self.scene
        initial, changes = scene.constant(variable.range.type, variable.initial), scene.can_change(variable, cell)
        if variable in holdings(scene.program) and not changes:
            return initial
        value = scene.unknown(variable.range.type, variable.range, shared=not changes)
        if cell and variable.indices[0].type == ir.RACER:
            scene.facts.append(t.either(scene.seated[cell[0]], same(value, initial)))
        if bounds := self._bounds.get((variable, cell)):
            scene.facts.append(t.within(single(value), *bounds))
        return value

    def _disturb(self, variable: ir.Variable, cell: Indices, table: Table) -> Symbolic:
        if not self.scene.can_change(variable, cell):
            return table.at(cell)
        return self._start_value(variable, cell)

    def _all_links(self) -> list[Link]:
        web, links = self.scene.web, []
        channels: list[Channel] = [
            (reaction.event, reaction.mode) for reaction in web.recurring().reactions if reaction.mode == "when"
        ]
        channels = [each for each in dict.fromkeys(channels) if not _are_leaves(web, web.listeners(each))]
        # A loop may also be made of replacements alone.
        shapers = Web(web.program, (each for each in web.reactions if each.mode != "when")).recurring()
        channels += dict.fromkeys((reaction.event, reaction.mode) for reaction in shapers.reactions)
        for channel in channels:
            self._fields[channel] = any_fields(self.scene, channel[0])
            for reaction in web.listeners(channel):
                for owner in self.scene.holders[reaction.clause.rule.card]:
                    links.append(link := self._link(reaction, owner))
                    channels += dict.fromkeys(s.channel for _, _, s in link.signals if s.channel not in channels)
        return links

    def _link(self, reaction: ir.Reaction, owner: int) -> Link:
        channel, summary = (reaction.event, reaction.mode), _Shaped(self.start, self._disturb)
        alive = t.unknown(0, 1, shared=True)
        link = Link(channel, alive, summary.summarise(reaction, owner, self._fields[channel]).begun, 0, [], [])
        in_bounds = alive
        for record in summary.records:
            if isinstance(record, Change):
                cells = [cell for variable, cell in self._bounds if variable is record.variable]
                if cells:
                    after = ((single(record.after.at(record.variable, *cell)), cell) for cell in cells)
                    kept = t.all_of(t.within(value, *self._bounds[record.variable, cell]) for value, cell in after)
                    in_bounds = t.both(in_bounds, t.implies(record.guard, kept))
                    link.changes.append((t.both(in_bounds, record.guard), record))
            elif isinstance(record, Signal):
                link.signals.append((t.both(in_bounds, record.guard), link.involves, record))
            elif isinstance(record, Beginning) and self._involved(record.reaction, record.owner):
                link.involves = t.either(link.involves, t.both(in_bounds, record.guard))
        return link

    def _look_back(self, generations: int) -> None:
        """Copy 0 is a reaction in the round, copy 1 the one that set it off, and so on."""
        self.prover.use_copies(generations + 1)
        parented: dict[Channel, Value] = dict.fromkeys(self._fields, 1)
        for number in range(generations, 0, -1):
            parented = {
                channel: t.any_of(
                    t.all_of((
                        parented[link.channel],
                        t.copy(sent, number),
                        same_fields(_copies(signal.fields, number), _copies(fields, number - 1)),
                    ))
                    for link in self._links
                    for sent, _, signal in link.signals
                    if signal.channel == channel
                )
                for channel, fields in self._fields.items()
            }  # fmt: skip
        self._parented = parented
        self._moves = {key: self._any_move(*key) for key in self._ends if self._stands_for(key[0])}

    def _in_round(self, link: Link, condition: Value) -> Value:
        return t.both(self._parented[link.channel], condition)

    def _any_move(self, cell: Cell, upwards: bool) -> Value:
        (variable, indices), ends = cell, self._ends[cell, upwards]

        def moves(link: Link) -> Iterator[Value]:
            for made, change in link.changes:
                if change.variable is variable:
                    old, new = change.before.at(variable, *indices), change.after.at(variable, *indices)
                    if old is not new:
                        yield t.both(made, same_fields(ends, (old, new) if upwards else (new, old)))

        return t.any_of(self._in_round(link, t.any_of(moves(link))) for link in self._links)

    def _crosses(self, band: Band, upwards: bool) -> Value:
        return t.both(self._moves[band.cell, upwards], _overlaps(*self._ends[band.cell, upwards], band))

    def _stands_for(self, cell: Cell) -> list[Cell]:
        """Racers with no power are alike, so what holds for the first holds for them all."""
        variable, indices = cell
        if [index.type for index in variable.indices] != [ir.RACER] or indices[0] < self._cards:
            return [cell]
        others = [(variable, (racer,)) for racer in self.scene.racers[self._cards :]]
        return [other for other in others if other in self._bounds] if indices[0] == self._cards else []

    # ---- The proof ----

    def is_impossible(self) -> bool:
        """Whether the power in question is ruled out. Each look further back makes every question harder."""
        # Where its own racer can go often settles it, and the others' ways are dear to work out.
        for generations, is_its_own in ((0, True), *((each, False) for each in range(_MOST_GENERATIONS + 1))):
            self._look_back(max(generations, 1))
            if not self._is_possible():
                return True
            self._look_back(generations)
            for upwards in (False, True):
                for band in [band for band in self._bands if band.high - band.low > 1]:
                    if generations or is_its_own == (band.cell[1] in self._examined):
                        self._split(band, upwards)
            if generations and self._prune():
                return True
        return False

    def _is_possible(self) -> bool:
        return self.prover.possible(t.any_of(self._in_round(link, link.involves) for link in self._links))

    def _prune(self) -> bool:
        upwards, idle_passes = False, 0
        while self._is_possible():
            if idle_passes == 2:
                return False
            idle_passes = 0 if self._strike_out(upwards) else idle_passes + 1
            upwards = not upwards
        return True

    def _split(self, band: Band, upwards: bool) -> None:
        """Cuts a band down to the stretches that are crossed."""
        unseen = set(range(band.low, band.high))
        for _ in range(_MOST_STRETCHES):
            if not self.prover.possible(t.any_of(self._crosses(each, upwards) for each in _runs(band.cell, unseen))):
                at = self._bands.index(band)
                self._bands[at : at + 1] = _runs(band.cell, set(range(band.low, band.high)) - unseen)
                for uncrossed in _runs(band.cell, unseen):
                    self._forbid(uncrossed)
                return
            unseen -= set(range(*map(self.prover.value, self._ends[band.cell, upwards])))

    def _forbid(self, band: Band) -> None:
        for cell in self._stands_for(band.cell):
            self.prover.require(t.negate(_overlaps(self._bounds[cell][0], self._bounds[cell][1], band)))

    def _strike_out(self, upwards: bool) -> bool:
        claims: dict[Link | Band, Value] = {
            link: self._in_round(link, t.both(link.alive, link.begins)) for link in self._links
        }
        claims |= {band: self._crosses(band, upwards) for band in self._bands}
        while self.prover.possible(t.any_of(claims.values())):
            claims = {item: claim for item, claim in claims.items() if not self.prover.value(claim)}
        for item in claims:
            if isinstance(item, Link):
                self.prover.require(t.negate(item.alive))
                self._links.remove(item)
            else:
                self._bands.remove(item)
                self._forbid(item)
        return bool(claims)


def _copies(values: Sequence[Symbolic], number: int) -> list[Symbolic]:
    return [copied(value, number) for value in values]


def _coarse_bands(cell: Cell) -> list[Band]:
    """The two ends stand apart, since they tend to be points of no return."""
    low, high = cell[0].range.low, cell[0].range.high
    if cell[0].range.type == ir.RACER:
        # Racers with no power are treated as alike, so all that may be told apart is nobody from somebody.
        return [Band(cell, ir.NOBODY, ir.NOBODY + 1)]
    return [Band(cell, *ends) for ends in pairwise(sorted({low, low + 1, high - 1, high}))] if low < high else []


def _runs(cell: Cell, boundaries: set[int]) -> list[Band]:
    """Boundary `n` lies between the values `n` and `n + 1`."""
    lows = sorted(low for low in boundaries if low - 1 not in boundaries)
    highs = sorted(low + 1 for low in boundaries if low + 1 not in boundaries)
    return [Band(cell, low, high) for low, high in zip(lows, highs, strict=True)]


def _any_ends(cell: Cell) -> tuple[Value, Value]:
    bounds = cell[0].range
    return t.unknown(bounds.low, bounds.high), t.unknown(bounds.low, bounds.high)


def _overlaps(low: Value, high: Value, band: Band) -> Value:
    return t.all_of((t.less(low, high), t.less(low, band.high), t.less(band.low, high)))
