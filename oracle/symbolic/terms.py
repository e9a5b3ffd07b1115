"""Symbolic integers and truths.

A term knows the interval that it lies in, and whatever that decides is worked out at once. Most of a
game folds away like this before a solver sees it. A plain `int` is a constant; a truth is 0 or 1.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping


class Term:
    __slots__ = ("high", "low", "made", "op", "operands")

    def __init__(self, op: str, operands: tuple[Value, ...], low: int, high: int) -> None:
        self.op, self.operands, self.low, self.high = op, operands, low, high
        # The terms built on this one, so that equal terms are one object and die with their unknowns.
        self.made: dict[tuple[object, ...], Term] = {}

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth of its own; ask a solver")


Value = int | Term


def unknown(low: int, high: int, *, shared: bool = False) -> Value:
    """A shared unknown is the same in every `copy` of a term."""
    return low if low == high else Term("shared" if shared else "unknown", (), low, high)


def bounds(value: Value) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else (value.low, value.high)


def signed_width(low: int, high: int) -> int:
    """The bits that any number in the interval needs, with its sign."""
    return max(high, -low - 1, 0).bit_length() + 1


def leaves_first(root: Term, done: Mapping[int, Container[Term]]) -> Iterator[tuple[Term, int]]:
    """Each part that is not done, after its own parts, with the number of its copy. The caller does it at once.

    It keeps a stack of its own, since terms run deeper than Python's.
    """
    stack = [(root, 0)]
    while stack:
        term, number = stack[-1]
        known, size = done[number], len(stack)
        if term in known:
            stack.pop()
            continue
        if term.op == "copy":
            inner, copy = term.operands
            assert isinstance(inner, Term) and isinstance(copy, int) and number == 0
            if inner not in done[copy]:
                stack.append((inner, copy))
        elif term.op == "shared" and number and term not in done[0]:
            stack.append((term, 0))
        else:
            for each in term.operands:
                if isinstance(each, Term) and each not in known:
                    stack.append((each, number))
        if len(stack) == size:
            yield stack.pop()


def _term(op: str, operands: tuple[Value, ...], low: int, high: int) -> Value:
    if low == high:
        return low
    for anchor in operands:
        if isinstance(anchor, Term):
            break
    assert isinstance(anchor, Term)
    key = (op, *operands)
    term = anchor.made.get(key)
    if term is None:
        term = anchor.made[key] = Term(op, operands, low, high)
    return term


def copy(value: Value, number: int) -> Value:
    """The same formula over unknowns of its own. Copy 0 is the original."""
    if isinstance(value, int) or number == 0 or value.op == "shared":
        return value
    return _term("copy", (value, number), value.low, value.high)


def add(left: Value, right: Value) -> Value:
    if left == 0 or right == 0:
        return right if left == 0 else left
    (a, b), (c, d) = bounds(left), bounds(right)
    return _term("add", (left, right), a + c, b + d)


def subtract(left: Value, right: Value) -> Value:
    if right == 0 or left is right:
        return left if right == 0 else 0
    if isinstance(left, Term) and left.op == "add" and left.operands[0] is right:
        return left.operands[1]
    (a, b), (c, d) = bounds(left), bounds(right)
    return _term("subtract", (left, right), a - d, b - c)


def multiply(left: Value, right: Value) -> Value:
    if left == 1 or right == 1:
        return right if left == 1 else left
    for factor, other in ((left, right), (right, left)):
        if isinstance(other, Term) and isinstance(factor, Term) and _has_constant_branch(factor):
            test, then, otherwise = factor.operands
            return select(test, multiply(then, other), multiply(otherwise, other))
    products = [x * y for x in bounds(left) for y in bounds(right)]
    return _term("multiply", (left, right), min(products), max(products))


def divide(left: Value, divisor: int) -> Value:
    low, high = bounds(left)
    return left if divisor == 1 else _term("divide", (left, divisor), low // divisor, high // divisor)


def _has_constant_branch(term: Term) -> bool:
    return term.op == "select" and term.high - term.low < 16 and any(isinstance(x, int) for x in term.operands[1:])


def less(left: Value, right: Value) -> Value:
    (a, b), (c, d) = bounds(left), bounds(right)
    if b < c or a >= d or left is right:
        return int(b < c)
    return _term("less", (left, right), 0, 1)


def equal(left: Value, right: Value) -> Value:
    if isinstance(left, int):
        left, right = right, left
    if isinstance(left, int) or left is right:
        return int(left == right)
    low, high = bounds(right)
    if left.high < low or high < left.low:
        return 0
    if isinstance(right, int):
        if (left.low, left.high) == (0, 1):
            return left if right else negate(left)
        if _has_constant_branch(left):
            test, then, otherwise = left.operands
            return select(test, equal(then, right), equal(otherwise, right))
    return _term("equal", (left, right), 0, 1)


def negate(truth: Value) -> Value:
    if isinstance(truth, int):
        return 1 - truth
    return truth.operands[0] if truth.op == "not" else _term("not", (truth,), 0, 1)


def _opposed(left: Term, right: Term) -> bool:
    return (left.op == "not" and left.operands[0] is right) or (right.op == "not" and right.operands[0] is left)


def both(left: Value, right: Value) -> Value:
    if isinstance(left, int):
        return right if left else 0
    if isinstance(right, int):
        return left if right else 0
    if left is right or (right.op == "and" and right.operands[0] is left):
        return right
    return 0 if _opposed(left, right) else _term("and", (left, right), 0, 1)


def either(left: Value, right: Value) -> Value:
    if isinstance(left, int):
        return 1 if left else right
    if isinstance(right, int):
        return 1 if right else left
    if left is right:
        return left
    return 1 if _opposed(left, right) else _term("or", (left, right), 0, 1)


def implies(condition: Value, consequence: Value) -> Value:
    return either(negate(condition), consequence)


def all_of(truths: Iterable[Value]) -> Value:
    result: Value = 1
    for truth in truths:
        result = both(result, truth)
    return result


def any_of(truths: Iterable[Value]) -> Value:
    result: Value = 0
    for truth in truths:
        result = either(result, truth)
    return result


def total(values: Iterable[Value]) -> Value:
    result: Value = 0
    for value in values:
        result = add(result, value)
    return result


def select(test: Value, then: Value, otherwise: Value) -> Value:
    if isinstance(test, int):
        return then if test else otherwise
    if then == otherwise:
        return then
    (a, b), (c, d) = bounds(then), bounds(otherwise)
    low, high = min(a, c), max(b, d)
    if (low, high) == (0, 1):
        if isinstance(then, int):
            return either(test, otherwise) if then else both(negate(test), otherwise)
        if isinstance(otherwise, int):
            return implies(test, then) if otherwise else both(test, then)
    return _term("select", (test, then, otherwise), low, high)


def within(value: Value, low: Value, high: Value) -> Value:
    return both(negate(less(value, low)), negate(less(high, value)))


def among(value: Value, values: Iterable[int]) -> Value:
    return any_of(equal(value, each) for each in sorted(values))


def clamp(value: Value, low: int, high: int) -> Value:
    a, b = bounds(value)
    if low <= a and b <= high:
        return value
    held = select(less(value, low), low, select(less(high, value), high, value))
    return held if isinstance(held, int) else _term("narrow", (held,), min(max(a, low), high), max(min(b, high), low))
