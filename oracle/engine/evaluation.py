"""The value of an expression. Each is turned once into a closure, which is then run many times."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from oracle.engine.limits import held
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.effort import Efforts
from oracle.language.ir import Op
from oracle.language.program import Program


class Context(Protocol):
    race: Race
    owner: int

    @property
    def acting_together(self) -> int: ...


Locals = list[int]
Evaluator = Callable[[Context, Locals], int]

_STEPS_OF_A_STATEMENT = 20
_BINARY: dict[Op, Callable[[int, int], int]] = {
    Op.ADD: lambda left, right: held(left + right),
    Op.SUBTRACT: lambda left, right: held(left - right),
    Op.MULTIPLY: lambda left, right: held(left * right),
    Op.DIVIDE: operator.floordiv,
    Op.MEMBER: lambda racer, group: racer >= 0 and group >> racer & 1,
    Op.UNION: operator.or_,
    Op.WITHOUT: lambda group, others: group & ~others,
}


class Evaluators:
    def __init__(self, seats: int = 1) -> None:
        self._efforts = Efforts(seats)
        # Keeping the expression keeps its id its own.
        self._built: dict[int, tuple[ir.Expression, Evaluator, int]] = {}

    def __getitem__(self, expression: ir.Expression) -> Evaluator:
        return self.entry(expression)[1]

    def entry(self, expression: ir.Expression) -> tuple[ir.Expression, Evaluator, int]:
        """With the steps that it takes at worst, and those of the statement around it."""
        entry = self._built.get(id(expression))
        if entry is None:
            steps = self._efforts.of([expression]).steps + _STEPS_OF_A_STATEMENT
            entry = self._built[id(expression)] = expression, self._build(expression), steps
        return entry

    def _build(self, expression: ir.Expression) -> Evaluator:
        match expression:
            case ir.Constant(value=constant):
                return lambda context, locals: constant
            case ir.Local(slot=slot):
                return lambda context, locals: locals[slot]
            case ir.Marking(name=name):
                space = self[expression.space]
                return lambda context, locals: context.race.track.markings.get(name, {}).get(space(context, locals), 0)
            case ir.Read(indices=(ir.Local(slot=slot),)):
                return _read_at_local(expression.variable, slot)
            case ir.Read():
                return _read(expression.variable, [self[index] for index in expression.indices])
            case ir.Operation(op=Op.LESS, operands=(left, ir.Constant(value=bound))):
                value = self[left]
                return lambda context, locals: value(context, locals) < bound
            case ir.Operation(op=Op.EQUAL, operands=(left, ir.Constant(value=wanted))):
                value = self[left]
                return lambda context, locals: value(context, locals) == wanted
            case ir.Operation():
                return _operation(expression.op, [self[operand] for operand in expression.operands])
            case ir.Apply(definition=definition):
                return _apply(definition, self[definition.body], [self[each] for each in expression.arguments])
            case ir.Fold():
                return _fold(expression, self[expression.source], self[expression.value])


@dataclass
class _Onlooker:
    race: Race
    owner: int = ir.NOBODY
    acting_together: int = 0


@lru_cache(maxsize=8)
def evaluators_of(program: Program) -> Evaluators:
    return Evaluators(program.seats[-1])


def value_in(race: Race, definition: ir.Definition, *arguments: int) -> int:
    """One of the game's own terms, outside any reaction."""
    evaluate = evaluators_of(race.program)[definition.body]
    return int(evaluate(_Onlooker(race), [*arguments, *[0] * definition.locals]))


def _read(variable: ir.Variable, indices: list[Evaluator]) -> Evaluator:
    if not indices:
        offset = variable.offset
        return lambda context, locals: context.race.state[offset]
    return lambda context, locals: context.race.read(variable, *[index(context, locals) for index in indices])


def _read_at_local(variable: ir.Variable, slot: int) -> Evaluator:
    """Most reads are of one racer's entry, and are worth a short cut."""
    low, high = variable.indices[0].low, variable.indices[0].high
    base, initial = variable.offset - low, variable.initial
    return lambda context, locals: context.race.state[base + at] if low <= (at := locals[slot]) <= high else initial


def _operation(op: Op, operands: list[Evaluator]) -> Evaluator:
    match op, operands:
        case Op.ME, []:
            return lambda context, locals: context.owner
        case Op.SEATED, []:
            return lambda context, locals: (1 << len(context.race.cards)) - 1
        case Op.GROUP, []:
            return lambda context, locals: context.acting_together
        case Op.NOT, [test]:
            return lambda context, locals: not test(context, locals)
        case Op.ONLY, [racer]:
            return lambda context, locals: 1 << seat if (seat := racer(context, locals)) >= 0 else 0
        case Op.COUNT, [group]:
            return lambda context, locals: group(context, locals).bit_count()
        case Op.CARD_OF, [racer]:
            return lambda c, locals: c.race.cards[seat] if (seat := racer(c, locals)) >= 0 else ir.NO_CARD
        case Op.AND, [left, right]:
            return lambda context, locals: left(context, locals) and right(context, locals)
        case Op.OR, [left, right]:
            return lambda context, locals: left(context, locals) or right(context, locals)
        case Op.EQUAL, [left, right]:
            return lambda context, locals: left(context, locals) == right(context, locals)
        case Op.LESS, [left, right]:
            return lambda context, locals: left(context, locals) < right(context, locals)
        case Op.SEATS, [left, right]:
            return lambda c, locals: seats_between(left(c, locals), right(c, locals), len(c.race.cards))
        case Op.IF, [test, then, otherwise]:
            return lambda c, locals: then(c, locals) if test(c, locals) else otherwise(c, locals)
    binary, (left, right) = _BINARY[op], operands
    return lambda context, locals: binary(left(context, locals), right(context, locals))


def seats_between(start: int, end: int, seats: int) -> int:
    return (end - start) % seats if start >= 0 and end >= 0 else 0


def _apply(definition: ir.Definition, body: Evaluator, arguments: list[Evaluator]) -> Evaluator:
    spare = [0] * (definition.locals - len(arguments))
    match arguments:
        case []:
            return lambda context, locals: body(context, [*spare])
        case [only]:
            return lambda context, locals: body(context, [only(context, locals), *spare])
        case [first, second]:
            return lambda context, locals: body(context, [first(context, locals), second(context, locals), *spare])
    return lambda context, locals: body(context, [argument(context, locals) for argument in arguments] + spare)


@lru_cache(maxsize=4096)
def _seats_in(group: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(group.bit_length()) if group >> seat & 1)


def _fold(fold: ir.Fold, source: Evaluator, value: Evaluator) -> Evaluator:
    slot = fold.slot

    def kept(context: Context, locals: Locals) -> int:
        group = source(context, locals)
        for seat in _seats_in(group):
            locals[slot] = seat
            if not value(context, locals):
                group ^= 1 << seat
        return group

    if fold.kind == "filter":
        return kept
    results: dict[str, Callable[[dict[int, int]], int]] = {
        "lowest": lambda values: min(values.values(), default=0),
        "highest": lambda values: max(values.values(), default=0),
        "total": lambda values: held(sum(values.values())),
        "best": lambda values: min(values, key=values.__getitem__, default=ir.NOBODY),
    }
    result = results[fold.kind]

    def evaluate(context: Context, locals: Locals) -> int:
        values = {}
        for seat in _seats_in(source(context, locals)):
            locals[slot] = seat
            values[seat] = value(context, locals)
        return result(values)

    return evaluate
