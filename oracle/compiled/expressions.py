"""Translates expressions. Definitions are inlined, and whatever is needed twice is put in a local first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from oracle.compiled import lanes, terms
from oracle.compiled.code import Code
from oracle.compiled.memory import LANES, Memory
from oracle.compiled.protocol import Status
from oracle.compiled.reach import Reach, slots_read
from oracle.compiled.terms import ANY_NUMBER, LARGEST, NO, NOBODY, YES, Term, bounded, fixed
from oracle.language import ir
from oracle.language.ir import Op

_MIRRORED = terms.truth("(global.get $mirrored)")


@dataclass
class Bindings:
    """What the names in an expression stand for."""

    code: Code
    slots: dict[int, Term] = field(default_factory=dict)
    me: Term = NOBODY
    # Whether a `together` is open. That is known wherever code is compiled, so it costs nothing to run.
    grouped: bool = False

    def with_slot(self, slot: int, value: Term) -> Bindings:
        return Bindings(self.code, self.slots | {slot: value}, self.me, self.grouped)


class _NoLanes(Exception):
    """This test cannot be made for every seat at once."""


class Expressions:
    def __init__(self, reach: Reach, memory: Memory) -> None:
        self._reach, self._memory = reach, memory
        program, scope = reach.program, reach.scope
        self.most_seats = scope.seats or program.seats[-1]
        self.seats = fixed(scope.seats) if scope.seats else Term("(global.get $seats)", 1, self.most_seats)
        self.everyone = Term("", 0, (1 << program.seats[-1]) - 1)
        self.seated = replace(self.everyone, text="(global.get $seated)")
        if scope.seats:
            self.seated = fixed((1 << scope.seats) - 1)
        self.any_seat = Term("", 0, max(program.seats[-1] - 1, 1))

    def any(self, type: ir.Type) -> Term:
        """The bounds that every value of the type keeps to."""
        known = {
            ir.NUMBER: ANY_NUMBER,
            ir.TRUTH: terms.ANY_TRUTH,
            ir.RACER: replace(self.any_seat, low=ir.NOBODY),
            ir.RACERS: self.everyone,
            ir.CARD: Term("", ir.NO_CARD, len(self._reach.program.cards)),
        }
        return known.get(type) or Term("", 0, len(type.options))

    def value(self, expression: ir.Expression, at: Bindings) -> Term:
        match expression:
            case ir.Constant():
                return self._checked(fixed(expression.value), at.code)
            case ir.Local():
                return at.slots[expression.slot]
            case ir.Read():
                return self.read(expression.variable, self.values(expression.indices, at), at.code)
            case ir.Marking():
                return self._marking(expression.name, self.value(expression.space, at), at.code)
            case ir.Operation():
                return self._operation(expression, at)
            case ir.Apply():
                slots = dict(enumerate(self.values(expression.arguments, at)))
                return self.value(expression.definition.body, Bindings(at.code, slots, at.me, at.grouped))
            case ir.Fold():
                return self._fold(expression, at)

    def values(self, expressions: Sequence[ir.Expression], at: Bindings) -> list[Term]:
        return [at.code.let(self.value(expression, at)) for expression in expressions]

    def policy(self, definition: ir.Definition, code: Code, *arguments: Term) -> Term:
        return code.let(self.value(definition.body, Bindings(code, dict(enumerate(arguments)))))

    # ---- The state and the track ----

    def read(self, variable: ir.Variable, indices: Sequence[Term], code: Code) -> Term:
        cells, bounds = self._memory.cells[variable], variable.range
        if variable is not self._memory.cards and self._reach.is_constant(variable):
            return fixed(variable.initial)
        if cells.is_row and indices[0].shape == "seat":
            return Term(f"(v128.load offset={cells.address} {NO})", bounds.low, bounds.high, "lanes")
        if any(index.shape != "one" for index in indices):
            raise _NoLanes
        if cells.is_row:
            lane = indices[0] if indices[0].low >= 0 else terms.among(fixed(LANES - 1), indices[0])
            return bounded(f"({cells.load} {terms.times(lane, fixed(2))})", bounds.low, bounds.high)
        inside, offset = self.locate(variable, indices, code)
        found = bounded(f"({cells.load} {terms.choice(inside, offset, NO)})", bounds.low, bounds.high)
        return terms.choice(inside, found, fixed(variable.initial))

    def locate(self, variable: ir.Variable, indices: Sequence[Term], code: Code) -> tuple[Term, Term]:
        """Whether the entry is in the table, and if so how many bytes into it."""
        inside, position = YES, "(i32.const 0)"
        for index, bounds in zip(indices, variable.indices, strict=True):
            within = terms.both(terms.less(fixed(bounds.low - 1), index), terms.less(index, fixed(bounds.high + 1)))
            inside = terms.both(inside, within)
            position = f"(i32.add (i32.mul {position} {fixed(len(bounds))}) {terms.minus(index, fixed(bounds.low))})"
        offset = Term(f"(i32.mul {position} {fixed(self._memory.cells[variable].width)})")
        return code.let(inside), offset if indices else NO

    def holders(self, card: int) -> Term:
        """The racers who have the card's power now."""
        return replace(self.everyone, text=f"(i32.load offset={self._memory.holders.start + 4 * (card + 1)} {NO})")

    def _marking(self, name: str, space: Term, code: Code) -> Term:
        tracks = [track.markings.get(name, {}) for track in self._reach.program.tracks]
        in_scope = [tracks[at] for at in self._reach.scope.tracks or range(len(tracks))]
        printed = [value for marks in in_scope for value in marks.values()]
        if not printed:
            return NO
        if space.shape != "one":
            raise _NoLanes
        # Each track's table ends with a 0, which answers for every space outside it.
        beyond, region = max(space for marks in tracks for space in marks) + 1, f"marking {name}"
        if region not in self._memory.regions:
            self._memory.table(region, [marks.get(space, 0) for marks in tracks for space in range(beyond + 1)])
        space = code.let(space)
        column = f"(select {space} {fixed(beyond)} (i32.lt_u {space} {fixed(beyond)}))"
        entry = f"(i32.add (i32.mul (global.get $track) {fixed(beyond + 1)}) {column})"
        text = f"(i32.load offset={self._memory.regions[region].start} (i32.shl {entry} {fixed(2)}))"
        return bounded(text, min(0, *printed), max(0, *printed))

    # ---- Operations ----

    def _operation(self, expression: ir.Operation, at: Bindings) -> Term:
        op, code = expression.op, at.code
        operands = [self.value(operand, at) for operand in expression.operands]
        if op is Op.CARD_OF:
            return self.read(self._memory.cards, [code.let(operands[0])], code)
        if any(operand.shape != "one" for operand in operands):
            if (result := lanes.operation(code, op, operands)) is None:
                raise _NoLanes
            return result
        match op:
            case Op.ME:
                return at.me
            case Op.SEATED:
                return self.seated
            case Op.GROUP:
                return replace(self.everyone, text="(global.get $party)") if at.grouped else NO
            case Op.ADD | Op.SUBTRACT:
                return self._checked((terms.plus if op is Op.ADD else terms.minus)(*operands), code)
            case Op.MULTIPLY:
                product = terms.times(*operands)
                if product.is_within(-LARGEST, LARGEST):
                    return product
                return self._checked(Term(f"(call $multiply {operands[0]} {operands[1]})", high=LARGEST + 1), code)
            case Op.DIVIDE:
                return terms.quotient(code.let(operands[0]), operands[1].low)
            case Op.SEATS:
                start, end = map(code.let, operands)
                if self._reach.scope.is_watched:
                    start, end = (code.let(terms.choice(_MIRRORED, *pair)) for pair in ((end, start), (start, end)))
                steps = terms.plus(terms.minus(end, start), terms.choice(terms.less(end, start), self.seats, NO))
                return terms.choice(terms.both(terms.less(NOBODY, start), terms.less(NOBODY, end)), steps, NO)
            case Op.IF:
                return terms.choice(*operands)
        if op in _UNARY:
            return _UNARY[op](*operands)
        return _BINARY[op](*operands)

    def _checked(self, number: Term, code: Code) -> Term:
        """The interpreter's numbers have no bounds, so the module gives up rather than let one wrap."""
        if number.is_within(-LARGEST, LARGEST):
            return number
        value = code.copy(Term(fixed(LARGEST + 1).text if number.is_fixed else number.text))
        with code.when(f"(i32.gt_u (i32.add {value} {fixed(LARGEST)}) {fixed(2 * LARGEST)})"):
            code.give_up(Status.TOO_LARGE)
        return value

    # ---- Groups of racers ----

    def filter(self, group: Term, slot: int, test: ir.Expression, at: Bindings) -> Term:
        code = at.code
        if group.is_always(0):
            return NO
        for outer in slots_read(test).intersection(at.slots) - {slot}:
            _plain(at.slots[outer])
        with suppress(_NoLanes):
            every_seat = replace(self.any_seat, shape="seat")
            return terms.among(group, lanes.bits(self.value(test, at.with_slot(slot, every_seat))))
        kept = code.copy(NO, self.everyone)
        with self.each(group, code) as racer:
            holds = self.value(test, at.with_slot(slot, racer))
            code.set(kept, f"(i32.or {kept} (i32.shl {holds} {racer}))")
        return kept

    @contextmanager
    def each(self, group: Term, code: Code) -> Iterator[Term]:
        """A loop over the group as it is now, from the lowest seat."""
        left = code.copy(group, ANY_NUMBER)
        with code.repeat(left):
            racer = code.copy(self._lowest_seat(left))
            code.set(left, f"(i32.and {left} (i32.sub {left} {YES}))")
            yield racer

    @contextmanager
    def clockwise(self, group: Term, code: Code, first: Term = NO) -> Iterator[Term]:
        """As `each`, from `first` on. A watched module can be told to go round the table the other way."""
        first = code.let(first)
        left = code.copy(terms.clockwise(code.let(group), first), ANY_NUMBER)
        if not self._reach.scope.is_watched:
            with self.each(left, code) as racer:
                yield racer
            return
        with code.repeat(left):
            bit = code.copy(self._next_bit(left, first))
            code.set(left, f"(i32.xor {left} (i32.shl {YES} {bit}))")
            yield code.copy(replace(self.any_seat, text=f"(i32.and {bit} {fixed(15)})"))

    def _next_bit(self, left: Term, first: Term) -> Term:
        return Term(f"(call $next_in_line {left} {first})")

    def _lowest_seat(self, group: Term) -> Term:
        return replace(self.any_seat, text=f"(i32.and (i32.ctz {group}) {fixed(15)})")

    def _fold(self, fold: ir.Fold, at: Bindings) -> Term:
        code, group = at.code, at.code.let(_plain(self.value(fold.source, at)))
        if fold.kind == "filter":
            return self.filter(group, fold.slot, fold.value, at)
        if fold.kind == "best" and (start := seats_from(fold.value, fold.slot)):
            first = code.let(_plain(self.value(start, at)))
            nearest = self._lowest_seat(in_line := terms.clockwise(group, first))
            if self._reach.scope.is_watched:
                nearest = replace(nearest, text=f"(i32.and {self._next_bit(in_line, first)} {fixed(15)})")
            return terms.choice(terms.nonzero(group), nearest, NOBODY)
        result, best = code.copy(NO, ANY_NUMBER), code.copy(NOBODY, self.any(ir.RACER))
        with (self.clockwise if fold.kind == "best" else self.each)(group, code) as racer:
            value = code.let(_plain(self.value(fold.value, at.with_slot(fold.slot, racer))))
            bounds = Term("", min(value.low, 0), max(value.high, 0))
            if fold.kind == "total":
                bounds = terms.times(bounds, fixed(self.any_seat.high + 1))
                total = terms.plus(result, value)
                if not bounds.is_within(-LARGEST, LARGEST):
                    bounds, total = ANY_NUMBER, self._checked(total, code)
                code.set(result, total)
            else:
                beats = terms.less(result, value) if fold.kind == "highest" else terms.less(value, result)
                better = code.let(terms.either(terms.less(best, NO), beats))
                code.set(result, terms.choice(better, value, result))
                code.set(best, terms.choice(better, racer, best))
        return best if fold.kind == "best" else bounded(result.text, bounds.low, bounds.high)


def seats_from(key: ir.Expression, slot: int) -> ir.Expression | None:
    """The racer to start from, if ordering by this key is simply going clockwise."""
    match key:
        case ir.Operation(op=Op.SEATS, operands=(start, ir.Local() as end)):
            return start if end.slot == slot and slot not in slots_read(start) else None
    return None


def _plain(term: Term) -> Term:
    if term.shape != "one":
        raise _NoLanes
    return term


_UNARY = {Op.NOT: terms.negation, Op.ONLY: terms.only, Op.COUNT: terms.count}
_BINARY = {
    Op.EQUAL: terms.equal,
    Op.LESS: terms.less,
    Op.AND: terms.both,
    Op.OR: terms.either,
    Op.MEMBER: terms.member,
    Op.UNION: terms.union,
    Op.WITHOUT: terms.without,
}
