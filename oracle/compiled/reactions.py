"""Translates a reaction once it applies: its beginning, the loop rule, its body and its happening."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from oracle.compiled import terms
from oracle.compiled.code import Code
from oracle.compiled.dispatch import Raised
from oracle.compiled.expressions import Bindings
from oracle.compiled.frames import Frame, Running, call, copy, first_racer, function_name, push, top
from oracle.compiled.journal import Entry
from oracle.compiled.memory import aligned
from oracle.compiled.protocol import Status
from oracle.compiled.terms import ANY_NUMBER, ANY_TRUTH, NO, NOBODY, YES, Term, fixed
from oracle.language import ir
from oracle.language.walking import nodes

if TYPE_CHECKING:
    from oracle.compiled.statements import Statements

# An entry in the chain begins with two links, its size and whose it is. See wat/kernel.wat.
_ENTRY_HEADER = 16


class Reactions:
    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        self._reach, self._values, self._journal = statements.reach, statements.expressions, statements.journal
        self._names: dict[object, str] = {}
        self.clauses: dict[ir.Clause, int] = {}
        # Reactions set each other off, so their functions are named first and written afterwards.
        self._unwritten: list[Callable[[], str]] = [self._happened]

    def functions(self) -> Iterator[str]:
        while self._unwritten:
            yield self._unwritten.pop()()

    def run(self, reaction: ir.Reaction, at: Bindings, holder: Term) -> Term:
        """Gives the new value for a `modify`, and otherwise whether the reaction began."""
        channels = self._reach.effects(reaction).raises - {self._reach.happening}
        if self._statements.is_light(reaction) and not any(map(self._reach.listeners, channels)):
            return self._react(reaction, Frame(at.code, dict(at.slots), at.me), holder)
        types = dict(enumerate(type for _, type in reaction.event.fields))
        wanted = set(types) | {part.slot for part in nodes(reaction.body) if isinstance(part, ir.Local)}
        wanted |= {binding.slot for binding in reaction.bindings if self._journal.is_kept}
        types |= {binding.slot: binding.value.type for binding in reaction.bindings if binding.slot in wanted}
        bounds = {slot: self._statements.widened(type, at.slots[slot]) for slot, type in types.items()}
        key = (reaction, holder.is_fixed, *bounds.values())
        if key not in self._names:
            name = self._names[key] = function_name(reaction.clause.rule.name, f"reaction{len(self._names)}")
            self._unwritten.append(lambda: self._function(name, reaction, bounds, not holder.is_fixed))
        call(at.code, self._names[key], [at.me, holder, *(at.slots[slot] for slot in bounds)])
        return Term("(global.get $outcome)")

    def _function(self, name: str, reaction: ir.Reaction, bounds: dict[int, Term], is_held: bool) -> str:
        code = Code()
        me, holder = code.parameter(self._values.any_seat), code.parameter(ANY_NUMBER)
        slots = {slot: code.parameter(like) for slot, like in bounds.items()}
        frame = Frame(code, slots, NOBODY if reaction.clause.rule.card == ir.NO_CARD else me)
        outcome = self._react(reaction, frame, holder if is_held else NO)
        if reaction.mode != "when":
            code.do(f"(global.set $outcome {outcome})")
        return code.render(name, NO, every_parameter=True)

    def _react(self, reaction: ir.Reaction, frame: Frame, holder: Term) -> Term:
        code, clause, event = frame.code, reaction.clause, reaction.event
        fields = [frame.slots[slot] for slot in range(len(event.fields))]
        owned = clause.rule.card != ir.NO_CARD
        tracks_effects = self._statements.tracks_effects
        outcome = code.copy(fields[-1] if reaction.mode == "modify" else NO, ANY_NUMBER)
        # Most bodies open with their `Begin`, and need no flag for it.
        begun = YES if reaction.body[:1] == (ir.Begin(),) else code.copy(NO, ANY_TRUTH)
        outer_effects = top(code, "effective")
        if tracks_effects:
            code.do(f"(global.set $effective {NO})")
        frame.enter(reaction.body, self._values)
        with code.block() as skip:
            subject = frame.me if owned else first_racer(event.fields, fields)
            token = self._journal.enter(clause, frame)
            frame.running = Running(reaction, subject, holder, begun, code.copy(NO, ANY_NUMBER), skip, token)
            with code.block() as frame.exit:
                self._statements.block(reaction.body, frame)
            with code.when(begun):
                effective = YES if reaction.mode == "instead" else terms.truth("(global.get $effective)")
                after = YES
                if reaction.mode == "modify" and event.range:
                    after = code.let(terms.clamped(frame.slots[len(fields) - 1], event.range.low, event.range.high))
                    is_changed = terms.negation(terms.equal(after, outcome))
                    effective = terms.either(effective, is_changed)
                    if event.tell:
                        told = Bindings(code, dict(enumerate([*fields[:-1], after, outcome])), frame.me)
                        with code.when(is_changed):
                            self._journal.tell(event.tell, told)
                with code.when(NO if clause.quiet else effective):
                    self._journal.note(code, Entry.ACTED)
                if owned and not clause.quiet:
                    self.happen(frame, effective)
                code.set(outcome, after)
                if self._reach.loop_state(clause) is not None:
                    entry = frame.running.entry
                    code.do(f"(i32.store (i32.load offset=4 {entry}) (i32.load {entry})) (global.set $chain {entry})")
        self._journal.note(code, Entry.LEFT)
        if tracks_effects:
            code.do(f"(global.set $effective {outer_effects})")
        return outcome

    def begin(self, frame: Frame) -> None:
        code, running = frame.code, frame.running
        assert running is not None
        clause = running.reaction.clause
        with code.when(YES if running.begun.is_fixed else terms.negation(running.begun)):
            with code.when("(i32.ge_u (global.get $firings) (global.get $limit))"):
                code.give_up(Status.TOO_MANY_FIRINGS)
            if clause.cap:
                with code.when(
                    terms.equal(self._values.read(clause.cap, [frame.me], code), fixed(clause.cap.range.high))
                ):
                    # To the checker, a power that has had its share is no loop.
                    if not self._reach.scope.is_watched:
                        code.do(f"(call $count_cut {self._number(clause)})")
                    self._journal.note(code, Entry.CAPPED)
                    replace(frame, exit=running.skip).leave()
            if (variables := self._reach.loop_state(clause)) is not None:
                code.set(running.entry, "(global.get $chain)")
                size = self._snapshot(variables, running.entry, code)
                earlier = code.copy(Term(f"(call $repeats {self._number(clause)} {running.subject} {fixed(size)})"))
                with code.when(earlier):
                    self._journal.note(code, Entry.SKIPPED, earlier)
                    if self._reach.scope.is_watched:
                        code.do(f"(call $close_round {earlier})")
                    replace(frame, exit=running.skip).leave()
                if self._reach.scope.is_watched:
                    code.do(f"(i32.store (call $firings_before {running.entry}) (global.get $firings))")
            self._journal.note(code, Entry.BEGAN, running.entry)
            code.do(f"(global.set $firings (i32.add (global.get $firings) {YES}))")
            if self._reach.scope.is_watched and clause.rule.card != ir.NO_CARD and not clause.watching:
                # A borrowed power is the work of its own card too.
                code.do(f"(call $fire {frame.me} {fixed(clause.rule.card)})")
            elif clause.rule in self._reach.scope.house_rules and not clause.watching:
                code.do("(global.set $last_house_firing (global.get $firings))")
            for counter in clause.counters:
                indices = [frame.me] * len(counter.indices)
                used = terms.plus(self._values.read(counter, indices, code), YES)
                self._statements.write(counter, indices, used, code, is_effect=False)
            if not running.begun.is_fixed:
                code.set(running.begun, YES)

    def _number(self, clause: ir.Clause) -> Term:
        return fixed(self.clauses.setdefault(clause, len(self.clauses)))

    def _snapshot(self, variables: list[ir.Variable], entry: Term, code: Code) -> int:
        """Copies the variables into a new entry, and gives its size."""
        at, singles = _ENTRY_HEADER, []
        for variable in variables:
            cells = self._statements.memory.cells[variable]
            if not variable.indices:
                singles.append(f"(i64.extend_i32_u ({cells.load} {NO}))")
                continue
            size = aligned(cells.bytes)
            copy(code, terms.plus(entry, fixed(at)), fixed(cells.address), size)
            at += size
        for low, high in zip(singles[::2], [*singles[1::2], "(i64.const 0)"], strict=False):
            code.do(f"(i64.store offset={at} {entry} (i64.or {low} (i64.shl {high} (i64.const 32))))")
            at += 8
        return at

    def happen(self, frame: Frame, condition: Term = YES) -> None:
        code, running = frame.code, frame.running
        assert running is not None
        if not self._statements.tracks_effects:
            return
        if running.holder.is_fixed:
            with code.when(terms.both(condition, self._statements.dispatch.anyone_listens([self._reach.happening[0]]))):
                call(code, "$happened", [running.token])
        else:
            # Somebody may have gained a power that hears this by the time that it is announced.
            with code.when(condition):
                push(code, "held", [running.holder, running.token])

    def _happened(self) -> str:
        code = Code()
        token = code.parameter(ANY_NUMBER if self._journal.is_kept else self._values.any_seat)
        self._journal.note(code, Entry.HAPPENED, token)
        self._statements.dispatch.resolve([Raised(self._reach.happening[0], [self._journal.owner(code, token)])], code)
        self._journal.note(code, Entry.LEFT)
        return code.render("$happened", NO, every_parameter=True)
