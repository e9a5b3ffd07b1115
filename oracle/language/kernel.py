"""The few terms that the language has before any game declares its own."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import partial, reduce

from oracle.language import ir
from oracle.language.ir import CARD, NUMBER, RACER, RACERS, TRUTH, Op
from oracle.language.vocabulary import Vocabulary
from oracle.language.words import Pattern

ME = ir.Operation(RACER, Op.ME)
SEATED = ir.Operation(RACERS, Op.SEATED)

_FOLDABLE: dict[Op, Callable[..., int]] = {
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.DIVIDE: operator.floordiv,
    Op.NOT: operator.not_,
}


def operation(type: ir.Type, op: Op, *operands: ir.Expression) -> ir.Expression:
    """Constants are worked out here, so that `0 to the finish line - 1` can be a range."""
    constants = [operand.value for operand in operands if isinstance(operand, ir.Constant)]
    if op in _FOLDABLE and len(constants) == len(operands):
        return ir.Constant(type, int(_FOLDABLE[op](*constants)))
    if op is Op.IF and isinstance(operands[0], ir.Constant) and operands[1].type == operands[2].type == type:
        return operands[1 if operands[0].value else 2]
    return ir.Operation(type, op, operands)


def negation(condition: ir.Expression) -> ir.Expression:
    return operation(TRUTH, Op.NOT, condition)


def conjunction(conditions: Iterable[ir.Expression]) -> ir.Expression:
    real = [condition for condition in conditions if condition != ir.YES]
    return reduce(partial(operation, TRUTH, Op.AND), real) if real else ir.YES


def disjunction(conditions: Iterable[ir.Expression]) -> ir.Expression:
    real = list(conditions)
    return reduce(partial(operation, TRUTH, Op.OR), real) if real else ir.Constant(TRUTH, 0)


def number(value: int) -> ir.Constant:
    return ir.Constant(NUMBER, value)


def equality(one: ir.Expression, other: ir.Expression) -> ir.Expression:
    return operation(TRUTH, Op.EQUAL, one, other)


def membership(racer: ir.Expression, group: ir.Expression) -> ir.Expression:
    return operation(TRUTH, Op.MEMBER, racer, group)


def size(group: ir.Expression) -> ir.Expression:
    return operation(NUMBER, Op.COUNT, group)


def has_members(group: ir.Expression) -> ir.Expression:
    return operation(TRUTH, Op.LESS, number(0), size(group))


def without_me(group: ir.Expression) -> ir.Expression:
    return operation(RACERS, Op.WITHOUT, group, ir.Operation(RACERS, Op.ONLY, (ME,)))


def converted(expression: ir.Expression, type: ir.Type) -> ir.Expression | None:
    """One racer may stand wherever several may."""
    if expression.type == RACER and type == RACERS:
        return ir.Operation(RACERS, Op.ONLY, (expression,))
    return expression if expression.type == type else None


def describe(type: ir.Type) -> str:
    descriptions = {RACERS: "a group of racers", TRUTH: "a yes or no"}
    return descriptions.get(type, f"a {type.name}")


def add_kernel_terms(vocabulary: Vocabulary) -> None:
    add = vocabulary.expressions.add
    for wording, type, value in (
        ("yes", TRUTH, 1),
        ("no", TRUTH, 0),
        ("nobody", RACER, ir.NOBODY),
        ("no card", CARD, ir.NO_CARD),
    ):
        add(Pattern.of(wording), partial(ir.Constant, type, value))
    for pattern, type, op in (
        (Pattern.of("me"), RACER, Op.ME),
        (Pattern.of("everyone in the race"), RACERS, Op.SEATED),
        (Pattern.of("those acting together"), RACERS, Op.GROUP),
        (Pattern.of("the number of", RACERS), NUMBER, Op.COUNT),
        (Pattern.of(RACER, "is among", RACERS), TRUTH, Op.MEMBER),
        (Pattern.of(RACERS, "except", RACERS), RACERS, Op.WITHOUT),
        (Pattern.of(RACERS, "along with", RACERS), RACERS, Op.UNION),
        (Pattern.of(RACER, "'s card"), CARD, Op.CARD_OF),
        (Pattern.of("the seats from", RACER, "to", RACER), NUMBER, Op.SEATS),
    ):
        add(pattern, partial(operation, type, op))
