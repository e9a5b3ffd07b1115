"""Translates statements, and decides which actions are inlined and which become functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from oracle.compiled import terms
from oracle.compiled.code import Code
from oracle.compiled.dispatch import Dispatch
from oracle.compiled.expressions import Expressions, seats_from
from oracle.compiled.frames import (
    UNWIND,
    Frame,
    Function,
    advance,
    call,
    first_racer,
    function_name,
    push,
    top,
    word,
)
from oracle.compiled.journal import Journal
from oracle.compiled.lanes import SEAT_NUMBERS
from oracle.compiled.memory import Memory
from oracle.compiled.protocol import Trouble
from oracle.compiled.questions import Questions
from oracle.compiled.reach import Reach, channels_of
from oracle.compiled.reactions import Reactions
from oracle.compiled.terms import ANY_NUMBER, NO, NOBODY, YES, Term, fixed
from oracle.language import ir
from oracle.language.walking import nodes

# An action of up to this weight is inlined everywhere; a heavier one only if it is called from one place.
_LIGHT = 12
_DISPATCH_WEIGHT = 8
# Numbers within these bounds can be added and multiplied without a check, and fit a vector's lane.
_SMALL = Term("", -4095, 4095)


class Statements:
    def __init__(self, reach: Reach, memory: Memory) -> None:
        self.reach, self.memory = reach, memory
        self.expressions = Expressions(reach, memory)
        self.journal = Journal(self.expressions, reach.scope.is_traced)
        self.questions = Questions(self.expressions, self.journal, reach)
        self.reactions = Reactions(self)
        self.dispatch = Dispatch(self)
        self.texts: list[str] = []
        self.tracks_effects = self.journal.is_kept or bool(reach.listeners(reach.happening))
        self._functions: dict[object, Function] = {}
        self._weights: dict[ir.Action | ir.Reaction, int] = {}

    def block(self, block: ir.Block, frame: Frame) -> None:
        for statement in block:
            if frame.code.has_left:
                return
            self._statement(statement, frame)

    def _statement(self, statement: ir.Statement, frame: Frame) -> None:
        values, code = self.expressions, frame.code
        match statement:
            case ir.Assign():
                frame.assign(statement.slot, values.value(statement.value, frame))
            case ir.Write():
                *indices, value = values.values((*statement.indices, statement.value), frame)
                is_effect = self.tracks_effects and (frame.me.high >= 0 or self.journal.is_kept)
                self.write(statement.variable, indices, value, code, is_effect and not statement.variable.is_ghost)
            case ir.Alarm():
                code.do(f"(call $ring {fixed(len(Trouble) + self.reach.program.monitors.index(statement.monitor))})")
            case ir.If():
                self._branch(values.value(statement.condition, frame), statement.then, statement.otherwise, frame)
            case ir.ForEach():
                if not self._copies_a_row(statement, frame):
                    self.for_each(statement, frame, lambda inner: self.block(statement.body, inner))
            case ir.Call():
                self._call(statement, frame)
            case ir.Together():
                self._together(statement, frame)
            case ir.Moment():
                self.dispatch.moment(statement, frame)
            case ir.Attempt():
                self._branch(self.dispatch.replaced(statement.raised, frame), (), statement.body, frame)
            case ir.Adjust():
                frame.assign(statement.slot, self.dispatch.adjusted(statement.raised, frame))
            case ir.May():
                self._branch(self.questions.accepted(statement, frame), statement.then, statement.otherwise, frame)
            case ir.Choose() | ir.Draw():
                frame.assign(statement.domain.slot, self.questions.picked(statement, frame))
            case ir.Begin():
                self.reactions.begin(frame)
            case ir.Happen():
                self.reactions.happen(frame)
            case ir.Stop():
                frame.leave()
            case ir.EndRace():
                code.do(f"(call $end_race) {UNWIND}")
            case _:
                assert isinstance(statement, ir.Tell)
                self.journal.tell(statement, frame)

    def _branch(self, condition: Term, then: ir.Block, otherwise: ir.Block, frame: Frame) -> None:
        if condition.is_fixed:
            self.block(then if condition.low else otherwise, frame)
            return
        with frame.code.when(condition):
            self.block(then, frame)
        with frame.code.otherwise():
            self.block(otherwise, frame)

    def write(self, variable: ir.Variable, indices: Sequence[Term], value: Term, code: Code, is_effect: bool) -> None:
        cells = self.memory.cells[variable]
        value = code.let(terms.clamped(code.let(value), variable.range.low, variable.range.high))
        inside, offset = self.expressions.locate(variable, indices, code)
        if is_effect:
            self.journal.wrote(code, variable, indices, value)
            changed = terms.negation(terms.equal(self.expressions.read(variable, indices, code), value))
            code.do(f"(global.set $effective (i32.or (global.get $effective) {terms.both(inside, changed)}))")
        if cells.is_row:
            # The whole row is stored, because a vector load just after a narrower store has to wait for it.
            row, lane = f"offset={cells.address} {NO}", f"(i16x8.eq (i16x8.splat {indices[0]}) {SEAT_NUMBERS})"
            code.do(f"(v128.store {row} (v128.bitselect (i16x8.splat {value}) (v128.load {row}) {lane}))")
        else:
            with code.when(inside):
                code.do(f"({cells.store} {offset} {value})")
        if variable in self.reach.power_sources:
            code.do("(call $find_holders)")

    def _copies_a_row(self, loop: ir.ForEach, frame: Frame) -> bool:
        """Translates a loop that only copies one entry of each racer's to another, for all of them at once."""
        values, racer = self.expressions, (ir.Local(ir.RACER, loop.domain.slot),)
        match loop.body:
            case (ir.Write(to, indices, ir.Read(_, source, read_at)),) if indices == read_at == racer:
                row, other = self.memory.cells[to], self.memory.cells[source]
            case _:
                return False
        is_heard = frame.me.high >= 0 or self.journal.is_kept or to in self.reach.power_sources
        if is_heard or not (row.is_row and other.is_row):
            return False
        members = values.filter(values.seated, loop.domain.slot, loop.domain.condition, frame)
        lanes = f"(v128.and (i16x8.splat {members}) (v128.const i16x8 1 2 4 8 16 32 64 128))"
        value = f"(i16x8.min_s (v128.load offset={other.address} {NO}) (i16x8.splat {fixed(to.range.high)}))"
        value = f"(i16x8.max_s {value} (i16x8.splat {fixed(to.range.low)}))"
        at, others = f"offset={row.address} {NO}", f"(i16x8.eq {lanes} (v128.const i64x2 0 0))"
        frame.code.do(f"(v128.store {at} (v128.bitselect (v128.load {at}) {value} {others}))")
        return True

    def for_each(self, loop: ir.ForEach, frame: Frame, body: Callable[[Frame], None]) -> None:
        values, code, domain = self.expressions, frame.code, loop.domain
        start = seats_from(loop.keys[0], domain.slot) if len(loop.keys) == 1 else None
        if domain.range.type == ir.RACER and start:
            members = values.filter(values.seated, domain.slot, domain.condition, frame)
            if not members.is_always(0):
                with values.clockwise(members, code, values.value(start, frame)) as racer:
                    frame.slots[domain.slot] = racer
                    body(frame)
            return
        if not loop.keys and domain.condition == ir.YES:
            with self.questions.each_candidate(domain, frame) as value:
                frame.slots[domain.slot] = value
                body(frame)
            return
        base, words = top(code, "stack"), len(loop.keys) + 1
        with self.questions.each_candidate(domain, frame) as value:
            push(code, "stack", [*values.values(loop.keys, frame.with_slot(domain.slot, value)), value])
        record, end = code.copy(base), top(code, "stack")
        if loop.keys:
            code.do(f"(call $sort {base} {end} {fixed(4 * words)})")
        with code.repeat(terms.less(record, end)):
            frame.slots[domain.slot] = word(code, record, words - 1, value)
            advance(code, record, words)
            body(replace(frame, stack_mark=frame.stack_mark or base))
        code.do(f"(global.set $stack {base})")

    # ---- Actions ----

    def _call(self, statement: ir.Call, frame: Frame) -> None:
        action, code = statement.action, frame.code
        arguments = self.expressions.values(statement.arguments, frame)
        if statement.queued and frame.grouped:
            function = self.function(action, frame.me, arguments, grouped=True)
            if not function.is_empty:
                kept = [term for term, used in zip(arguments, function.parameters[1:], strict=True) if used]
                push(code, "queue", [fixed(function.number), *kept])
                frame.queues |= {function: None} | function.queues
            if (racer := first_racer(action.parameters, arguments)).high >= 0:
                code.do(f"(global.set $party (i32.or (global.get $party) {terms.only(racer)}))")
        elif self._is_inlined(action):
            self._perform(action, Frame(code, dict(enumerate(arguments)), frame.me, frame.grouped, queues=frame.queues))
        else:
            function = self.function(action, frame.me, arguments, frame.grouped)
            function.call(code, [frame.me, *arguments])
            frame.queues |= function.queues

    def _perform(self, action: ir.Action, frame: Frame) -> None:
        frame.enter(action.body, self.expressions)
        with frame.code.block() as frame.exit:
            self.block(action.body, frame)

    def function(self, action: ir.Action, me: Term, arguments: Sequence[Term], grouped: bool) -> Function:
        bounds = [self.widened(type, term) for (_, type), term in zip(action.parameters, arguments, strict=True)]
        key = (action, grouped, me.is_always(ir.NOBODY), *bounds)
        if key not in self._functions:
            code = Code()
            owner = code.parameter(self.expressions.any_seat)
            frame = Frame(code, dict(enumerate(map(code.parameter, bounds))), NOBODY if key[2] else owner, grouped)
            self._perform(action, frame)
            number = len(self._functions)
            self.texts.append(code.render(name := function_name(action.name, f"action{number}"), NO))
            used = [term if kept else None for term, kept in zip((owner, *bounds), code.parameters_used, strict=True)]
            self._functions[key] = Function(name, number, used, code.is_empty, frame.queues)
        return self._functions[key]

    def widened(self, type: ir.Type, term: Term) -> Term:
        """Bounds for a parameter. They are coarse, so that few versions of a function are made."""
        return _SMALL if type == ir.NUMBER and term.is_within(_SMALL.low, _SMALL.high) else self.expressions.any(type)

    def _is_inlined(self, action: ir.Action) -> bool:
        return self.reach.call_sites[action] == 1 or self.is_light(action)

    def is_light(self, source: ir.Action | ir.Reaction) -> bool:
        return self._weight(source) <= _LIGHT

    def _weight(self, source: ir.Action | ir.Reaction) -> int:
        if source not in self._weights:
            weight = 0
            for part in nodes(source.body):
                match part:
                    case ir.Call():
                        weight += self._weight(part.action) if self._is_inlined(part.action) else 1
                    case ir.Moment() | ir.Attempt() | ir.Adjust():
                        weight += _DISPATCH_WEIGHT * sum(len(self.reach.listeners(each)) for each in channels_of(part))
                    case ir.Together():
                        weight += _DISPATCH_WEIGHT
                    case ir.Write() | ir.ForEach() | ir.May() | ir.Choose() | ir.Draw():
                        weight += 2
            self._weights[source] = weight
        return self._weights[source]

    def _together(self, statement: ir.Together, frame: Frame) -> None:
        if frame.grouped:
            self.block(statement.body, frame)
            return
        code, inner = frame.code, replace(frame, grouped=True, queues={})
        party, base, held, group = (top(code, name) for name in ("party", "queue", "held", "group"))
        code.do(f"(global.set $party {NO})")
        if self.tracks_effects:
            code.do(f"(global.set $group (i32.add {group} {YES}))")
        self.block(statement.body, inner)
        record = code.copy(base)
        with code.repeat(f"(i32.lt_u {record} (global.get $queue))"), code.block() as done:
            number = word(code, record, 0, ANY_NUMBER)
            for function in inner.queues:
                with code.when(terms.equal(number, fixed(function.number))):
                    arguments, words = [frame.me], 1
                    for bounds in function.parameters[1:]:
                        arguments.append(word(code, record, words, bounds) if bounds else NO)
                        words += bool(bounds)
                    advance(code, record, words)
                    function.call(code, arguments)
                    code.do(f"(br {done})")
        code.do(f"(global.set $queue {base}) (global.set $party {party})")
        if self.tracks_effects:
            with code.when(f"(i32.ne {held} (global.get $held))"):
                call(code, "$release", [held])
            code.do(f"(global.set $group {group})")
