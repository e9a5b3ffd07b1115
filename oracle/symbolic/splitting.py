"""Splits a claim into the ways in which it can hold. Z3 settles many small questions far sooner than one large."""

from __future__ import annotations

from collections.abc import Iterator

from oracle.symbolic import terms as t
from oracle.symbolic.terms import Term, Value


def ways(truth: Value) -> list[Value]:
    """It holds exactly if one of these does."""
    return [each for each in dict.fromkeys(_ways(truth, True)) if each != 0]


def _ways(truth: Value, wanted: bool) -> Iterator[Value]:
    if isinstance(truth, Term):
        if truth.op == "not":
            yield from _ways(truth.operands[0], not wanted)
            return
        if truth.op == ("or" if wanted else "and"):
            for operand in truth.operands:
                yield from _ways(operand, wanted)
            return
        if truth.op == ("less" if wanted else "equal") and (count := _compared_with_zero(truth)) is not None:
            yield from _summands(count)
            return
    yield truth if wanted else t.negate(truth)


def _compared_with_zero(truth: Term) -> Value | None:
    left, right = truth.operands
    count = right if left == 0 else left if right == 0 and truth.op == "equal" else None
    return count if count is not None and t.bounds(count)[0] >= 0 else None


def _summands(count: Value) -> Iterator[Value]:
    """A sum of terms that are never below 0 is above 0 if one of them is."""
    if isinstance(count, Term) and count.op == "add" and all(t.bounds(each)[0] >= 0 for each in count.operands):
        for operand in count.operands:
            yield from _summands(operand)
    else:
        yield t.negate(t.equal(count, 0))
