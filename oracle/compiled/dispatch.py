"""Translates the offering of events: to whom, in which order, and under which conditions.

Who has which power is kept as a set of racers for each card, so an event that no racer of this race can
hear costs a few loads and one branch.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial, reduce
from typing import TYPE_CHECKING

from oracle.compiled import terms
from oracle.compiled.code import Code
from oracle.compiled.expressions import Bindings
from oracle.compiled.frames import Frame, advance, push, top, word
from oracle.compiled.terms import ANY_NUMBER, ANY_TRUTH, NO, NOBODY, YES, Term, fixed
from oracle.language import ir
from oracle.language.ir import Op
from oracle.language.walking import nodes

if TYPE_CHECKING:
    from oracle.compiled.statements import Statements

Offer = Callable[[ir.Reaction, Bindings], None]


@dataclass
class Raised:
    """An event that was raised at most once, and is kept in locals; or any number of them, listed in memory."""

    event: ir.Event
    fields: list[Term]
    present: Term = YES
    listed: tuple[Term, Term] | None = None


class Dispatch:
    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        self._reach, self._values = statements.reach, statements.expressions
        self._policies = self._reach.program.policies
        events = dict.fromkeys(reaction.event for reaction in self._reach.reactions)
        self._numbers = {event: fixed(number) for number, event in enumerate(events)}
        self._event_words = 1 + max((len(event.fields) for event in events), default=0)

    # ---- `instead of` and `modify` ----

    def replaced(self, raised: ir.Raise, frame: Frame) -> Term:
        code = frame.code
        if not self._reach.listeners((raised.event, "instead")):
            return NO
        fields, replaced = self._values.values(raised.arguments, frame), code.copy(NO, ANY_TRUTH)
        with code.block() as done:

            def offer(reaction: ir.Reaction, at: Bindings) -> None:
                with self._if_able(reaction, at), code.when(self._run(reaction, at, frame)):
                    code.set(replaced, YES)
                    if self._statements.tracks_effects:
                        code.do(f"(global.set $effective {YES})")
                    code.do(f"(br {done})")

            self._offer("instead", [Raised(raised.event, fields)], code, offer)
        return replaced

    def adjusted(self, raised: ir.Raise, frame: Frame) -> Term:
        code, bounds = frame.code, raised.event.range
        assert bounds is not None
        *fields, start = self._values.values(raised.arguments, frame)
        ends = self._values.values([ir.Constant(bounds.type, end) for end in (bounds.low, bounds.high)], frame)
        value = terms.clamped(start, ends[0].low, ends[1].high)
        if not self._reach.listeners((raised.event, "modify")):
            return value
        value = code.copy(value, Term("", ends[0].low, ends[1].high))

        def offer(reaction: ir.Reaction, at: Bindings) -> None:
            with self._if_able(reaction, at):
                code.set(value, self._run(reaction, at, frame))

        self._offer("modify", [Raised(raised.event, [*fields, value])], code, offer)
        return value

    def _run(self, reaction: ir.Reaction, at: Bindings, within: Frame) -> Term:
        holder = Term("(global.get $group)") if within.grouped else NO
        return self._statements.reactions.run(reaction, at, holder)

    # ---- `when` ----

    def moment(self, moment: ir.Moment, frame: Frame) -> None:
        code, heard = frame.code, self._heard(moment.body)
        if not heard:
            return
        if len(moment.body) == 1 and isinstance(only := moment.body[0], ir.Raise):
            self.resolve([Raised(only.event, self._values.values(only.arguments, frame))], code)
            return
        loops = tuple(part for part in nodes(moment.body) if isinstance(part, ir.ForEach))
        listed = {event for event, count in (heard + self._heard(loops)).items() if count > 1}
        base = top(code, "events")
        raised = {
            event: Raised(event, [code.copy(NO, ANY_NUMBER) for _ in event.fields], code.copy(NO, ANY_TRUTH))
            for event in heard
        }
        bounds: dict[ir.Event, list[Term]] = {}

        def note(statement: ir.Raise, inner: Frame) -> None:
            event, fields = statement.event, self._values.values(statement.arguments, inner)
            earlier = zip(bounds.get(event, fields), fields, strict=True)
            bounds[event] = [Term("", min(old.low, new.low), max(old.high, new.high)) for old, new in earlier]
            code.set(raised[event].present, YES)
            if event in listed:
                push(code, "events", [self._numbers[event], *fields], self._event_words)
                return
            for local, value in zip(raised[event].fields, fields, strict=True):
                code.set(local, value)

        self._collect(moment.body, frame, note)
        end = top(code, "events")
        for event, known in bounds.items():
            pairs = zip(raised[event].fields, known, strict=True)
            raised[event].fields = [terms.bounded(local.text, like.low, like.high) for local, like in pairs]
            raised[event].listed = (base, end) if event in listed else None
        self.resolve([raised[event] for event in bounds], code)
        if listed:
            code.do(f"(global.set $events {base})")

    def _heard(self, block: ir.Block) -> Counter[ir.Event]:
        events = (part.event for part in nodes(block) if isinstance(part, ir.Raise))
        return Counter(event for event in events if self._reach.listeners((event, "when")))

    def _collect(self, block: ir.Block, frame: Frame, note: Callable[[ir.Raise, Frame], None]) -> None:
        code = frame.code
        for statement in block:
            if isinstance(statement, ir.Assign):
                self._statements.block((statement,), frame)
            elif not (heard := self._heard((statement,))):
                continue
            elif isinstance(statement, ir.Raise):
                note(statement, frame)
            elif isinstance(statement, ir.If):
                with code.when(self._values.value(statement.condition, frame)):
                    self._collect(statement.then, frame, note)
                with code.otherwise():
                    self._collect(statement.otherwise, frame, note)
            else:
                assert isinstance(statement, ir.ForEach)
                with code.when(self.anyone_listens(list(heard))):
                    self._statements.for_each(statement, frame, partial(self._collect, statement.body, note=note))

    def anyone_listens(self, events: Sequence[ir.Event]) -> Term:
        cards = {reaction.clause.rule.card for event in events for reaction in self._reach.listeners((event, "when"))}
        if ir.NO_CARD in cards:
            return YES
        return terms.nonzero(reduce(terms.union, map(self._values.holders, sorted(cards)), NO))

    def resolve(self, raised: list[Raised], code: Code) -> None:
        def react(reaction: ir.Reaction, at: Bindings) -> None:
            with self._if_able(reaction, at):
                self._statements.reactions.run(reaction, at, NO)

        if not self._policies.latched:
            self._offer("when", raised, code, react)
            return
        waiting: list[tuple[ir.Reaction, Bindings]] = []

        def latch(reaction: ir.Reaction, at: Bindings) -> None:
            push(code, "stack", [fixed(len(waiting)), at.me, *at.slots.values()])
            waiting.append((reaction, at))

        base = top(code, "stack")
        self._offer("when", raised, code, latch)
        record, end = code.copy(base), top(code, "stack")
        with code.repeat(terms.less(record, end)):
            number = word(code, record, 0, ANY_NUMBER)
            for index, (reaction, at) in enumerate(waiting):
                with code.when(terms.equal(number, fixed(index))):
                    me, *values = (word(code, record, n, like) for n, like in enumerate((at.me, *at.slots.values()), 1))
                    advance(code, record, 2 + len(values))
                    react(reaction, Bindings(code, dict(zip(at.slots, values, strict=True)), me))
        code.do(f"(global.set $stack {base})")

    # ---- Every mode ----

    def _offer(self, mode: ir.Mode, raised: list[Raised], code: Code, offer: Offer) -> None:
        """By stage, then by racer, then by reaction in the order written, then by event in the order raised."""
        pairs = [(reaction, each) for each in raised for reaction in self._reach.listeners((each.event, mode))]
        pairs.sort(key=lambda pair: self._reach.program.reaction_order[pair[0]])
        board = [pair for pair in pairs if pair[0].clause.rule.card == ir.NO_CARD]
        powers = [(*pair, self._owners(*pair, code)) for pair in pairs if pair[0].clause.rule.card != ir.NO_CARD]
        stages = sorted({reaction.clause.stage for reaction, _ in pairs})
        # Mostly nobody listens, so it is worked out late, unless an earlier reaction could change it first.
        is_early = self._policies.board_first or len(stages) > 1
        early = code.copy(self._values.policy(self._policies.first, code)) if is_early else None
        for stage in stages:
            at_once = [each for each in powers if each[0].clause.stage == stage]
            self._offer_stage([pair for pair in board if pair[0].clause.stage == stage], at_once, early, code, offer)

    def _offer_stage(
        self,
        board: list[tuple[ir.Reaction, Raised]],
        powers: list[tuple[ir.Reaction, Raised, Term]],
        early: Term | None,
        code: Code,
        offer: Offer,
    ) -> None:
        def offer_to_board() -> None:
            for reaction, each in board:
                with code.when(each.present):
                    self._test(reaction, each, NOBODY, code, offer)

        if self._policies.board_first:
            offer_to_board()
        listening = code.let(reduce(terms.union, (owners for _, _, owners in powers), NO))
        with code.when(listening):
            first = early or self._values.policy(self._policies.first, code)
            with self._values.clockwise(listening, code, first) as owner:
                for reaction, each, owners in powers:
                    with code.when(terms.member(owner, owners) if len(powers) > 1 else YES):
                        self._test(reaction, each, owner, code, offer)
        if not self._policies.board_first:
            offer_to_board()

    def _owners(self, reaction: ir.Reaction, raised: Raised, code: Code) -> Term:
        """Who has this power, less those whom the event's own fields already rule out."""
        owners = terms.among(self._values.holders(reaction.clause.rule.card), terms.minus(NO, raised.present))
        settled = [] if raised.listed else raised.fields[: len(raised.fields) - (reaction.mode == "modify")]
        for condition in _conjuncts(reaction.guard):
            narrow: Callable[[Term, Term], Term] = terms.among
            if isinstance(condition, ir.Operation) and condition.op is Op.NOT:
                narrow, condition = terms.without, condition.operands[0]
            match condition:
                case ir.Operation(op=Op.EQUAL, operands=(ir.Local(slot=slot), ir.Operation(op=Op.ME))):
                    owners = narrow(owners, terms.only(settled[slot])) if slot < len(settled) else owners
        return code.let(owners)

    def _test(self, reaction: ir.Reaction, raised: Raised, owner: Term, code: Code, offer: Offer) -> None:
        with ExitStack() as nested:
            fields = nested.enter_context(self._each_listed(raised, code)) if raised.listed else raised.fields
            at = Bindings(code, dict(enumerate(fields)), owner)
            for binding in reaction.bindings:
                at.slots[binding.slot] = code.let(self._values.value(binding.value, at))
            holds = self._values.value(reaction.guard, at)
            if not holds.is_always(0):
                nested.enter_context(code.when(holds))
                offer(reaction, at)

    @contextmanager
    def _each_listed(self, raised: Raised, code: Code) -> Iterator[list[Term]]:
        assert raised.listed is not None
        record = code.copy(raised.listed[0])
        with code.repeat(terms.less(record, raised.listed[1])):
            current = code.copy(record)
            advance(code, record, self._event_words)
            with code.when(terms.equal(word(code, current, 0, ANY_NUMBER), self._numbers[raised.event])):
                yield [word(code, current, at, like) for at, like in enumerate(raised.fields, 1)]

    @contextmanager
    def _if_able(self, reaction: ir.Reaction, at: Bindings) -> Iterator[None]:
        clause, able = reaction.clause, YES
        if clause.uses:
            used = self._values.read(clause.uses, [at.me] * len(clause.uses.indices), at.code)
            able = terms.less(used, fixed(clause.uses.range.high))
        if clause.rule.card != ir.NO_CARD and not clause.outlasting:
            able = terms.both(able, self._values.policy(self._policies.awake, at.code, at.me))
        with at.code.when(able):
            yield


def _conjuncts(guard: ir.Expression) -> list[ir.Expression]:
    if isinstance(guard, ir.Operation) and guard.op is Op.AND:
        return [part for operand in guard.operands for part in _conjuncts(operand)]
    return [guard]
