"""Statements as terms: the counterpart of `oracle.engine.interpreter`.

Both sides of a branch are run and their states merged. `guard` is the condition under which the
current point is reached. What happens when an event is raised is left to subclasses: `Exact` follows
it, `Summary` writes it down and assumes the worst.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from oracle.language import ir
from oracle.symbolic import terms as t
from oracle.symbolic.evaluation import Locals, View, in_order
from oracle.symbolic.scene import Group, Symbolic, merge, same, single
from oracle.symbolic.state import State
from oracle.symbolic.terms import Value

DECLINED = -(1 << 14)


@dataclass(frozen=True)
class Raised:
    guard: Value
    event: ir.Event
    fields: tuple[Symbolic, ...]


@dataclass
class Agenda:
    """An open `together`."""

    racers: Group
    queue: deque[tuple[Value, ir.Action, list[Symbolic]]] = field(default_factory=deque)
    held: list[tuple[Value, Activation]] = field(default_factory=list)


@dataclass(eq=False)
class Activation:
    owner: Value = ir.NOBODY
    reaction: ir.Reaction | None = None
    subject: Value = ir.NOBODY
    # The reactions under way further up the chain.
    chain: tuple[Activation, ...] = ()
    holder: Agenda | None = None
    agenda: Agenda | None = None
    begun: Value = 0
    effective: Value = 0
    # Whether anybody could hear it happen. If not, its effects need not be tracked.
    audible: bool = False
    state_at_start: State | None = None


@dataclass
class Frame:
    locals: Locals
    now: Activation
    exits: list[tuple[Value, State, Locals]] = field(default_factory=list)


def first_racer(fields: tuple[tuple[str, ir.Type], ...], values: Sequence[Symbolic]) -> Value:
    return next((single(v) for (_, type), v in zip(fields, values, strict=True) if type == ir.RACER), ir.NOBODY)


class Execution(ABC):
    def __init__(self, state: State) -> None:
        self.state, self.scene = state, state.scene
        self.policies = self.scene.program.policies
        self.guard: Value = 1
        # Where the race ended, and in which state.
        self.endings: list[tuple[Value, State]] = []
        self._raised: list[Raised] | None = None

    @abstractmethod
    def resolve(self, raised: list[Raised], chain: tuple[Activation, ...]) -> None:
        """Lets `when` rules react to a moment."""

    @abstractmethod
    def intercept(self, raised: Raised, now: Activation) -> Value:
        """Lets `instead of` rules act, and says whether one did."""

    @abstractmethod
    def modify(self, raised: Raised, now: Activation) -> Symbolic:
        """Lets `modify` rules act, and gives the value that they leave."""

    @abstractmethod
    def begin(self, frame: Frame) -> None:
        """Called where a reaction begins."""

    def input(self, statement: ir.Statement, now: Activation, low: int, high: int) -> Value:
        return t.unknown(low, high)

    def asked(self, answer: Value) -> None:  # noqa: B027
        """Called with each die and each answer; one that is declined is DECLINED."""

    def ring(self, monitor: ir.Monitor) -> None:  # noqa: B027
        """Called where an alarm is reached."""

    # ---- Control ----

    def view(self, now: Activation) -> View:
        return View(self.state, now.owner, now.agenda.racers if now.agenda else None)

    def branch(
        self,
        test: Value,
        then: Callable[[], object],
        otherwise: Callable[[], object] | None = None,
        locals: Locals | None = None,
    ) -> None:
        locals = [] if locals is None else locals
        guard, state, before = self.guard, self.state, list(locals)
        results = []
        unbroken = True
        for side, run in ((test, then), (t.negate(test), otherwise)):
            self.guard = entered = t.both(guard, side)
            self.state, locals[:] = state, before
            if entered != 0 and run:
                run()
            unbroken &= self.guard == entered
            results.append((self.guard, self.state, list(locals)))
        (then_guard, then_state, then_locals), (else_guard, else_state, else_locals) = results
        test = 0 if then_guard == 0 else 1 if else_guard == 0 else test
        self.guard = guard if unbroken else t.either(then_guard, else_guard)
        self.state = then_state if test == 1 else else_state if test == 0 else then_state.merged(test, else_state)
        locals[:] = _merged_locals(test, then_locals, else_locals, before)

    def run(self, block: ir.Block, frame: Frame) -> None:
        """Runs the body of an action or a reaction, and joins the paths that left it early."""
        guard, endings, before = self.guard, len(self.endings), list(frame.locals)
        self._block(block, frame)
        for exit_guard, state, locals in frame.exits:
            test = 1 if self.guard == 0 else exit_guard
            self.state = state if test == 1 else state.merged(test, self.state)
            frame.locals[:] = _merged_locals(test, locals, frame.locals, before)
            self.guard = t.either(self.guard, exit_guard)
        if len(self.endings) == endings:
            self.guard = guard

    def perform(self, action: ir.Action, arguments: Sequence[Symbolic], now: Activation) -> None:
        self.run(action.body, Frame([*arguments, *[None] * (action.locals - len(arguments))], now))

    def stop(self, frame: Frame) -> None:
        frame.exits.append((self.guard, self.state, list(frame.locals)))
        self.guard = 0

    def _block(self, block: ir.Block, frame: Frame) -> None:
        for statement in block:
            if self.guard == 0:
                return
            self._statement(statement, frame)

    def _either_block(self, test: Value, then: ir.Block, otherwise: ir.Block, frame: Frame) -> None:
        if any(not isinstance(statement, ir.Tell) for statement in then + otherwise):
            self.branch(test, partial(self._block, then, frame), partial(self._block, otherwise, frame), frame.locals)

    def _statement(self, statement: ir.Statement, frame: Frame) -> None:
        now, locals = frame.now, frame.locals
        view = self.view(now)
        match statement:
            case ir.Assign():
                locals[statement.slot] = view.value(statement.value, locals)
            case ir.If():
                self._either_block(view.single(statement.condition, locals), statement.then, statement.otherwise, frame)
            case ir.Call():
                self._call(statement, [view.value(argument, locals) for argument in statement.arguments], now)
            case ir.Write():
                indices = tuple(view.single(index, locals) for index in statement.indices)
                self._write(statement.variable, indices, view.value(statement.value, locals), now)
            case ir.ForEach():
                self.for_each(statement, frame)
            case ir.Together():
                self._together(statement, frame)
            case ir.Raise():
                assert self._raised is not None
                self._raised.append(self._raise(statement, frame))
            case ir.Moment():
                self._raised = []
                self._block(statement.body, frame)
                raised, self._raised = self._raised, None
                self.resolve(raised, (*now.chain, now))
            case ir.Attempt():
                replaced = self.intercept(self._raise(statement.raised, frame), now)
                now.effective = t.either(now.effective, t.both(self.guard, replaced))
                self._either_block(replaced, (), statement.body, frame)
            case ir.Adjust():
                raised_value = self._raise(statement.raised, frame)
                start = clamped(raised_value.fields[-1], raised_value.event.range)
                locals[statement.slot] = self.modify(
                    Raised(1, raised_value.event, (*raised_value.fields[:-1], start)), now
                )
            case ir.May():
                self._may(statement, frame)
            case ir.Choose() | ir.Draw():
                self._pick(statement, frame)
            case ir.Begin():
                self.branch(t.negate(now.begun), partial(self._begin, frame))
            case ir.Alarm():
                self.ring(statement.monitor)
            case ir.Happen():
                self.happen(now)
            case ir.Stop():
                self.stop(frame)
            case ir.EndRace():
                self.endings.append((self.guard, self.state))
                self.guard = 0

    def _raise(self, statement: ir.Raise, frame: Frame) -> Raised:
        view = self.view(frame.now)
        return Raised(self.guard, statement.event, tuple(view.value(x, frame.locals) for x in statement.arguments))

    def _write(self, variable: ir.Variable, indices: tuple[Value, ...], value: Symbolic, now: Activation) -> None:
        value = clamped(value, variable.range)
        if now.audible and not variable.is_ghost:
            differs = t.negate(same(self.state.read(variable, indices), value))
            changed = t.both(self.state.in_table(variable, indices), differs)
            now.effective = t.either(now.effective, t.both(self.guard, changed))
        self.store(variable, indices, value)

    def store(self, variable: ir.Variable, indices: tuple[Value, ...], value: Symbolic) -> None:
        self.state = self.state.written(variable, indices, value)

    def members(
        self, domain: ir.Domain, keys: Sequence[ir.Expression], frame: Frame
    ) -> list[tuple[Value, Value, list[Value]]]:
        view = self.view(frame.now)
        found: list[tuple[Value, Value, list[Value]]] = []
        for value in self.scene.values_of(domain.range):
            frame.locals[domain.slot] = value
            if (present := view.single(domain.condition, frame.locals)) != 0:
                ranks = [view.single(key, frame.locals) for key in keys]
                ties = [self.scene.tie_order[value]] if keys and domain.range.type == ir.RACER else []
                found.append((present, value, ranks + ties))
        frame.locals[domain.slot] = None
        return found

    def for_each(self, statement: ir.ForEach, frame: Frame, keys: Sequence[ir.Expression] | None = None) -> None:
        members = self.members(statement.domain, statement.keys if keys is None else keys, frame)
        for present, value in in_order(members):
            self.branch(present, partial(self.iterate, statement, frame, value), locals=frame.locals)

    def iterate(self, statement: ir.ForEach, frame: Frame, value: Value) -> None:
        frame.locals[statement.domain.slot] = value
        self._block(statement.body, frame)

    def _call(self, statement: ir.Call, arguments: list[Symbolic], now: Activation) -> None:
        if not (statement.queued and now.agenda):
            return self.perform(statement.action, arguments, now)
        racer = first_racer(statement.action.parameters, arguments)
        now.agenda.queue.append((self.guard, statement.action, arguments))
        joined = (t.both(self.guard, t.equal(racer, each)) for each in self.scene.racers)
        now.agenda.racers = tuple(map(t.either, now.agenda.racers, joined))

    def _together(self, statement: ir.Together, frame: Frame) -> None:
        now = frame.now
        if now.agenda:
            return self._block(statement.body, frame)
        now.agenda = agenda = Agenda((0,) * len(self.scene.cards))
        self._block(statement.body, frame)
        while agenda.queue:
            guard, action, arguments = agenda.queue.popleft()
            self.branch(guard, partial(self.perform_queued, action, arguments, now))
        now.agenda = None
        for guard, shaper in agenda.held:
            self.branch(guard, partial(self._announce_happening, shaper.owner, (*now.chain, now)))

    def perform_queued(self, action: ir.Action, arguments: Sequence[Symbolic], now: Activation) -> None:
        self.perform(action, arguments, now)

    # ---- Choice and chance ----

    def _may(self, statement: ir.May, frame: Frame) -> None:
        somebody = t.less(ir.NOBODY, self.view(frame.now).single(statement.decider, frame.locals))
        accepted = self.input(statement, frame.now, 0, 1)
        self.branch(somebody, partial(self.asked, t.select(accepted, 1, DECLINED)))
        self._either_block(t.both(somebody, accepted), statement.then, statement.otherwise, frame)

    def _pick(self, statement: ir.Choose | ir.Draw, frame: Frame) -> None:
        """An input that is no candidate stands for the first one, and one below them all for "no"."""
        candidates = self.members(statement.domain, (), frame)
        values = self.scene.values_of(statement.domain.range)
        optional = isinstance(statement, ir.Choose) and statement.optional
        wanted = self.input(statement, frame.now, values.start - optional, values.stop - 1)
        fallback: Value = values.start
        for present, value, _ in reversed(candidates):
            fallback = t.select(present, value, fallback)
        valid = t.any_of(t.both(present, t.equal(wanted, value)) for present, value, _ in candidates)
        everything = len(candidates) == len(values) and all(present == 1 for present, _, _ in candidates)
        picked = t.clamp(wanted if everything else t.select(valid, wanted, fallback), values.start, values.stop - 1)
        offered = t.any_of(present for present, _, _ in candidates)
        if isinstance(statement, ir.Choose):
            offered = t.both(offered, t.less(ir.NOBODY, self.view(frame.now).single(statement.decider, frame.locals)))
        declined = t.less(wanted, values.start)
        self.branch(offered, partial(self.asked, t.select(declined, DECLINED, picked)))
        self.branch(t.either(t.negate(offered), declined), partial(self.stop, frame))
        frame.locals[statement.domain.slot] = picked

    # ---- Reactions ----

    def _begin(self, frame: Frame) -> None:
        now = frame.now
        assert now.reaction is not None
        if cap := now.reaction.clause.cap:
            self.branch(t.equal(single(self.state.read(cap, (now.owner,))), cap.range.high), partial(self.stop, frame))
        self.begin(frame)
        now.begun = t.either(now.begun, self.guard)
        for counter in now.reaction.clause.counters:
            indices = (now.owner,) * len(counter.indices)
            self.store(counter, indices, clamped(t.add(single(self.state.read(counter, indices)), 1), counter.range))

    def happen(self, now: Activation) -> None:
        if now.holder:
            now.holder.held.append((self.guard, now))
        else:
            self._announce_happening(now.owner, (*now.chain, now))

    def _announce_happening(self, owner: Value, chain: tuple[Activation, ...]) -> None:
        self.resolve([Raised(1, self.policies.happening, (owner,))], chain)


def clamped(value: Symbolic, bounds: ir.Range | None) -> Symbolic:
    if isinstance(value, tuple) or bounds is None or bounds.type != ir.NUMBER:
        return value
    return t.clamp(value, bounds.low, bounds.high)


def _merged_locals(test: Value, then: Locals, otherwise: Locals, before: Locals) -> Locals:
    """Names that were declared inside a block end with it."""
    return [
        None if old is None or a is None or b is None else a if a is b else merge(test, a, b)
        for old, a, b in zip(before, then, otherwise, strict=True)
    ]
