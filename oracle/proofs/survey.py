"""Summaries that hold for any line-up: where an event can come from, and what it can set off.

Nothing is assumed about who holds which card, so every `modify` and `instead of` rule may do anything.
An action that moves racers is summarised once, not in every reaction that calls it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from oracle.language import ir
from oracle.language.footprints import Web, of_code, of_routine
from oracle.language.program import Track
from oracle.language.walking import nodes
from oracle.symbolic import terms as t
from oracle.symbolic.execution import Activation, Frame
from oracle.symbolic.prover import Prover
from oracle.symbolic.scene import Scene, Symbolic, copied, parts, same, single
from oracle.symbolic.smt import Z3, Allowance
from oracle.symbolic.state import Indices, State, Table
from oracle.symbolic.summary import CARRIED, Change, Disturb, Handover, Record, Signal, Summary, any_fields, same_fields
from oracle.symbolic.terms import Value

Cause = ir.Reaction | ir.Action


@dataclass(eq=False)
class Source:
    """The summary of a reaction, of an entry point, or of an action for some of its callers."""

    origin: ir.Reaction | ir.Action
    records: list[Record]
    callees: list[Source] = field(default_factory=list)
    start: State | None = None
    # For a reaction: its owner, the fields of its event, and the condition under which it begins.
    owner: Value = ir.NOBODY
    fields: tuple[Symbolic, ...] = ()
    begun: Value = 0
    ends_race: Value = 0

    def with_callees(self) -> Iterator[Source]:
        yield self
        for callee in self.callees:
            yield from callee.with_callees()

    def signals(self, reaction: ir.Reaction) -> list[Signal]:
        channel = (reaction.event, reaction.mode)
        return [record for record in self.records if isinstance(record, Signal) and record.channel == channel]


class _Outline(Summary):
    def __init__(
        self, state: State, disturb: Disturb, anything: Callable[[ir.Variable], Symbolic], root: ir.Action | None
    ) -> None:
        super().__init__(state, disturb)
        self._anything, self._root = anything, root

    def perform(self, action: ir.Action, arguments: Sequence[Symbolic], now: Activation) -> None:
        footprint = of_routine(action)
        is_whole = self._root in (self.policies.turn, self.policies.start)
        # An alarm has to be seen from the reaction that it is about.
        if action is self._root or is_whole or footprint.rings or not footprint.groups:
            return super().perform(action, arguments, now)
        self.records.append(Handover(self.guard, action, tuple(arguments), now.owner))
        self._lose_track(action.body, now)

    def perform_queued(self, action: ir.Action, arguments: Sequence[Symbolic], now: Activation) -> None:
        # Calls that other actions queued in the same group may have run in between.
        assert now.agenda is not None
        self.disturb(self.scene.program.variables)
        now.agenda.racers = tuple(t.either(member, t.unknown(0, 1)) for member in now.agenda.racers)
        self.perform(action, arguments, now)

    def for_each(self, statement: ir.ForEach, frame: Frame, keys: Sequence[ir.Expression] | None = None) -> None:
        """One round, for any member, stands for them all."""
        assigned = (node.slot for node in nodes(statement.body) if isinstance(node, ir.Assign))
        if self._raised is not None or any(frame.locals[slot] is not None for slot in assigned):
            return super().for_each(statement, frame, keys)
        values = self.scene.values_of(statement.domain.range)
        member = t.unknown(values.start, values.stop - 1)
        present = t.any_of(
            t.both(is_in, t.equal(member, v)) for is_in, v, _ in self.members(statement.domain, (), frame)
        )
        self._lose_track(statement.body, frame.now)
        taken = t.both(present, t.unknown(0, 1))
        self.branch(taken, partial(self.iterate, statement, frame, member), locals=frame.locals)
        self._lose_track(statement.body, frame.now)

    def _lose_track(self, block: ir.Block, now: Activation) -> None:
        footprint = of_code(block)
        written = footprint.writes | self.scene.web.consequences(footprint.raises).writes
        self.state = self.state.replaced(written, lambda variable, cell, table: self._anything(variable))
        now.effective = t.either(now.effective, t.unknown(0, 1))


class Survey:
    def __init__(self, web: Web, tracks: Sequence[Track], allowance: Allowance) -> None:
        self.web, self.program, self.allowance = web, web.program, allowance
        self.scene = scene = Scene.any_seating(web, tracks, (), self.program.seats[-1])
        scene.holders = {
            card: tuple(scene.racers) if card != ir.NO_CARD else owners for card, owners in scene.holders.items()
        }
        self.prover = Prover(scene, Z3(allowance), copies=3)
        self._sources: dict[object, Source] = {}
        self._readings: dict[ir.Variable, list[Symbolic]] = {}
        self.values: dict[ir.Variable, set[int]] = {}
        # Each unknown that has stood for what other reactions left in a variable, and what was there before.
        self._disturbed: dict[ir.Variable, list[tuple[Symbolic, Table]]] = {}
        self._never_reset: set[ir.Variable] = set()
        self._starts: dict[tuple[ir.Reaction, Source, Value], bool] = {}
        # A cell that no reaction writes is the same all through a chain.
        self._volatile = {variable for reaction in web.reactions for variable in web.footprint(reaction).writes}
        self.steady = State.of(scene, lambda variable, cell: self._anything(variable, shared=True))

    def _anything(self, variable: ir.Variable, shared: bool = False) -> Symbolic:
        value = self.scene.unknown(variable.range.type, variable.range, shared=shared)
        self._readings.setdefault(variable, []).append(value)
        if variable in self.values:
            self.scene.facts.append(t.among(single(value), self.values[variable]))
        return value

    def _disturb(self, variable: ir.Variable, cell: Indices, table: Table) -> Symbolic:
        if variable not in self._volatile:
            return table.at(cell)
        value = self._anything(variable)
        if variable.per_turn and variable.range.type == ir.NUMBER and not cell:
            self._disturbed.setdefault(variable, []).append((value, table))
            if variable in self._never_reset:
                self._forbid_reset(variable, value, table)
        return value

    def _forbid_reset(self, variable: ir.Variable, value: Symbolic, before: Table) -> None:
        self.scene.facts.append(t.implies(same(value, variable.initial), same(before.at(()), variable.initial)))

    def never_reset(self, variable: ir.Variable) -> None:
        """From now on it is known that no write stores the variable's first value."""
        self._never_reset.add(variable)
        for value, before in list(self._disturbed.get(variable, ())):
            self._forbid_reset(variable, value, before)
        self._forget_possibilities()

    def _forget_possibilities(self) -> None:
        self._starts = {key: possible for key, possible in self._starts.items() if not possible}

    def _outline(self, root: ir.Action | None = None) -> _Outline:
        return _Outline(
            self.steady.replaced(self.program.variables, self._disturb), self._disturb, self._anything, root
        )

    def _finish(self, key: object, source: Source) -> Source:
        self._sources[key] = source
        handovers = (record for record in source.records if isinstance(record, Handover))
        source.callees = list(dict.fromkeys(self._callee(handover) for handover in handovers))
        return source

    def of_reaction(self, reaction: ir.Reaction) -> Source:
        if reaction not in self._sources:
            outline, fields = self._outline(), any_fields(self.scene, reaction.event)
            owner = ir.NOBODY if reaction.clause.rule.card == ir.NO_CARD else self._any_racer()
            start, begun = outline.state, outline.summarise(reaction, owner, fields).begun
            ends_race = t.any_of(guard for guard, _ in outline.endings)
            self._finish(reaction, Source(reaction, outline.records, [], start, owner, fields, begun, ends_race))
        return self._sources[reaction]

    def of_entry(self, action: ir.Action) -> Source:
        if action not in self._sources:
            outline = self._outline(action)
            # An entry point writes cells that chains do not, so `hears` ties its state to the listener's.
            outline.state = State.of(self.scene, lambda variable, cell: self._anything(variable))
            outline.perform(action, (), Activation())
            self._finish(action, Source(action, outline.records))
        return self._sources[action]

    def _any_racer(self) -> Value:
        racer = t.unknown(0, len(self.scene.cards) - 1)
        self.scene.facts += (t.implies(t.equal(racer, each), self.scene.seated[each]) for each in self.scene.racers)
        return racer

    def of_action(self, action: ir.Action) -> Source | None:
        """For any arguments. None if it takes a number, which has no bound, or if it depends on who calls it."""
        bodies = tuple(each.body for each in (action, *of_routine(action).calls))
        is_deferred = any(isinstance(node, ir.Call) and node.queued for node in nodes(bodies))
        if is_deferred or of_routine(action).is_personal or any(type == ir.NUMBER for _, type in action.parameters):
            return None
        arguments = tuple(self.scene.unknown(type) for _, type in action.parameters)
        return self._callee(Handover(1, action, arguments, ir.NOBODY))

    def _callee(self, handover: Handover) -> Source:
        """Callers share a summary if they agree on every kind that they pass, and on being a power."""
        ranges: list[ir.Range | None] = []
        for (_, type), argument in zip(handover.action.parameters, handover.arguments, strict=True):
            low, high = t.bounds(parts(argument)[0])
            wide = ir.Range(type, min(low, CARRIED.low), max(high, CARRIED.high))
            ranges.append(wide if type == ir.NUMBER else ir.Range(type, low, high) if type.options else None)
        key = (handover.action, tuple(ranges), handover.owner == ir.NOBODY)
        if key not in self._sources:
            outline = self._outline(handover.action)
            types = (type for _, type in handover.action.parameters)
            arguments = [self.scene.unknown(type, bounds) for type, bounds in zip(types, ranges, strict=True)]
            outline.perform(handover.action, arguments, Activation(ir.NOBODY if key[2] else self._any_racer()))
            self._finish(key, Source(handover.action, outline.records))
        return self._sources[key]

    def causes(self, reaction: ir.Reaction) -> list[Cause]:
        """The entry points and reactions whose text raises this reaction's event."""
        channel, policies = (reaction.event, reaction.mode), self.program.policies
        entries = [action for action in (policies.turn, policies.start) if channel in of_routine(action).raises]
        return [*entries, *(each for each in self.web.reactions if channel in self.web.footprint(each).raises)]

    def hears(self, reaction: ir.Reaction, signals: list[Signal], copy: int = 1) -> Value:
        """That a copy of the reaction begins on one of these signals."""
        listener = self.of_reaction(reaction)
        fields = [copied(value, copy) for value in listener.fields]
        sent = (
            t.all_of((signal.guard, same_fields(signal.fields, fields), self._agrees(signal.state, reaction)))
            for signal in signals
        )
        return t.both(t.copy(listener.begun, copy), t.any_of(sent))

    def _agrees(self, state: State, reaction: ir.Reaction) -> Value:
        read = self.web.footprint(reaction).reads - self._volatile
        return t.all_of(
            same(state.at(variable, *cell), self.steady.at(variable, *cell))
            for variable in self.program.variables
            if variable in read and variable.size <= len(self.scene.cards)
            for cell in self.scene.cells(variable)
        )

    def can_start(self, cause: Cause, reaction: ir.Reaction, given: Value = 1) -> bool:
        """Unless the solver rules it out as the direct cause. `given` speaks of copy 1 of the reaction's summary."""
        root = self.of_entry(cause) if isinstance(cause, ir.Action) else self.of_reaction(cause)
        for source in root.with_callees():
            if (key := (reaction, source, given)) not in self._starts:
                self._starts[key] = self.prover.possible(self.hears(reaction, source.signals(reaction)), given)
            if self._starts[key]:
                return True
        return False

    def out_of_turn(self, reaction: ir.Reaction) -> Value:
        """That the reaction's owner is not the active racer."""
        source = self.of_reaction(reaction)
        assert source.start is not None
        active = single(source.start.at(self.program.variable_named("active racer")))
        return t.copy(t.negate(t.equal(source.owner, active)), 1)

    def changes(self, variable: ir.Variable) -> list[Change]:
        """Every write to the variable, anywhere in the game."""
        policies = self.program.policies
        entries = [a for a in (policies.turn, policies.start, policies.resume) if variable in of_routine(a).writes]
        writers = [reaction for reaction in self.web.reactions if variable in self.web.footprint(reaction).writes]
        roots = [*map(self.of_entry, entries), *map(self.of_reaction, writers)]
        sources = dict.fromkeys(source for root in roots for source in root.with_callees())
        return [x for source in sources for x in source.records if isinstance(x, Change) and x.variable is variable]

    def readings(self, variable: ir.Variable) -> list[Value]:
        """Every unknown that has stood for one of the variable's cells so far."""
        return list(map(single, self._readings.get(variable, ())))

    def narrow(self, variable: ir.Variable, values: set[int]) -> None:
        """From now on the variable is known to hold one of these values."""
        self.values[variable] = values
        self.scene.facts += (t.among(value, values) for value in self.readings(variable))
        self._forget_possibilities()
