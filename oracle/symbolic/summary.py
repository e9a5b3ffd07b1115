"""One reaction or action on its own: what it raises and writes, whatever the others do meanwhile.

A summary over-approximates. Where it hands over to other reactions, every cell that they could write
takes a new unknown value. So whatever cannot happen in a summary cannot happen in a race.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from oracle.engine.limits import OutOfEffort
from oracle.language import ir
from oracle.language.footprints import Channel
from oracle.symbolic import terms as t
from oracle.symbolic.dispatch import Dispatch
from oracle.symbolic.execution import Activation, Frame, Raised
from oracle.symbolic.scene import Scene, Symbolic, parts, same
from oracle.symbolic.state import Indices, State, Table
from oracle.symbolic.terms import Value

# The numbers that an event may carry. A summary that could go past them is refused, not clipped.
CARRIED = ir.Range(ir.NUMBER, -1024, 1023)


@dataclass(frozen=True)
class Signal:
    """An event, handed to reactions that the summary does not follow."""

    guard: Value
    channel: Channel
    fields: tuple[Symbolic, ...]
    state: State
    # Signals that share this number belong to one moment.
    moment: int


@dataclass(frozen=True, eq=False)
class Change:
    guard: Value
    variable: ir.Variable
    value: Symbolic
    before: State
    after: State


@dataclass(frozen=True)
class Beginning:
    guard: Value
    reaction: ir.Reaction
    owner: Value


@dataclass(frozen=True)
class Handover:
    """A call to an action that has a summary of its own."""

    guard: Value
    action: ir.Action
    arguments: tuple[Symbolic, ...]
    owner: Value


@dataclass(frozen=True)
class Ringing:
    guard: Value
    monitor: ir.Monitor


Record = Signal | Change | Beginning | Handover | Ringing
Disturb = Callable[[ir.Variable, Indices, Table], Symbolic]


def any_fields(scene: Scene, event: ir.Event) -> tuple[Symbolic, ...]:
    fields = [scene.unknown(type, CARRIED if type == ir.NUMBER else None) for _, type in event.fields]
    if event.range and event.range.type == ir.NUMBER:
        fields[-1] = scene.unknown(ir.NUMBER, event.range)
    return tuple(fields)


def same_fields(one: Iterable[Symbolic], other: Iterable[Symbolic]) -> Value:
    return t.all_of(map(same, one, other))


class Summary(Dispatch):
    def __init__(self, state: State, disturb: Disturb) -> None:
        """`disturb` gives the value of a cell after other reactions have run."""
        super().__init__(state)
        self.records: list[Record] = []
        self._disturb = disturb

    def follows(self, reactions: list[ir.Reaction], chain: tuple[Activation, ...]) -> bool:
        """Whether these listeners are run as part of the summary."""
        return False

    def summarise(self, reaction: ir.Reaction, owner: Value, fields: Sequence[Symbolic]) -> Activation:
        """Who listens, and under `latched` which conditions hold, may have been settled at an earlier time."""
        state, everything = self.state, self.scene.program.variables
        if reaction.mode == "when" and self.policies.latched:
            self.disturb(everything)
        applies, locals = self.test(reaction, owner, fields)
        self.state = state
        self.disturb(everything)
        listens = self.holds(owner, reaction.clause.rule.card)
        self.state = state
        now = self.activation(reaction, owner, fields, ())
        self.offer(t.both(listens, applies), now, locals)
        return now

    def disturb(self, variables: Iterable[ir.Variable]) -> None:
        self.state = self.state.replaced(variables, self._disturb)

    def _signal(self, mode: ir.Mode, raised: list[Raised]) -> None:
        moment = len(self.records)
        for each in raised:
            for value, (_, type) in zip(
                each.fields[: -1 if mode == "modify" else None], each.event.fields, strict=False
            ):
                low, high = t.bounds(parts(value)[0])
                if type == ir.NUMBER and not CARRIED.low <= low <= high <= CARRIED.high:
                    raise OutOfEffort
            guard = t.both(self.guard, each.guard)
            self.records.append(Signal(guard, (each.event, mode), each.fields, self.state, moment))
        self.disturb(self.scene.web.consequences((each.event, mode) for each in raised).writes)

    def resolve(self, raised: list[Raised], chain: tuple[Activation, ...]) -> None:
        heard = [each for each in raised if self.scene.web.listeners((each.event, "when"))]
        if len(heard) == 1 and self.follows(self.scene.web.listeners((heard[0].event, "when")), chain):
            self.follow_moment(heard, chain)
        elif heard:
            self._signal("when", heard)

    def intercept(self, raised: Raised, now: Activation) -> Value:
        listeners = self.scene.web.listeners((raised.event, "instead"))
        if not listeners or self.follows(listeners, (*now.chain, now)):
            return self.follow_attempt(raised, now)
        self._shaped("instead", raised, now)
        return t.unknown(0, 1)

    def modify(self, raised: Raised, now: Activation) -> Symbolic:
        listeners = self.scene.web.listeners((raised.event, "modify"))
        if not listeners or self.follows(listeners, (*now.chain, now)):
            return self.follow_value(raised, now)
        # A later `modify` rule sees what an earlier one left, so the value handed over is unknown too.
        seen = (
            any_fields(self.scene, raised.event)[-1]
            if len(listeners) > 1 or self._shared(listeners)
            else raised.fields[-1]
        )
        self._shaped("modify", Raised(1, raised.event, (*raised.fields[:-1], seen)), now)
        return any_fields(self.scene, raised.event)[-1]

    def _shared(self, listeners: list[ir.Reaction]) -> bool:
        return len(self.scene.holders[listeners[0].clause.rule.card]) > 1

    def _shaped(self, mode: ir.Mode, raised: Raised, now: Activation) -> None:
        self._signal(mode, [raised])
        if now.agenda:
            # Their happenings may be held until the group is done.
            now.agenda.held.append(
                (t.both(self.guard, t.unknown(0, 1)), Activation(t.unknown(0, len(self.scene.cards) - 1)))
            )

    def for_each(self, statement: ir.ForEach, frame: Frame, keys: Sequence[ir.Expression] | None = None) -> None:
        # The events of a moment are handed over all at once, so their order is not needed.
        super().for_each(statement, frame, () if self._raised is not None else keys)

    def store(self, variable: ir.Variable, indices: tuple[Value, ...], value: Symbolic) -> None:
        before = self.state
        super().store(variable, indices, value)
        self.records.append(Change(self.guard, variable, value, before, self.state))

    def begin(self, frame: Frame) -> None:
        assert frame.now.reaction is not None
        self.records.append(Beginning(self.guard, frame.now.reaction, frame.now.owner))

    def ring(self, monitor: ir.Monitor) -> None:
        self.records.append(Ringing(self.guard, monitor))
