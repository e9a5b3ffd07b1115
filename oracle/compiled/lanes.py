"""Tests every seat at once, with one vector lane or one bit for each.

Each function gives None for what has no such form. The filter then falls back on a loop.
"""

from __future__ import annotations

from dataclasses import replace

from oracle.compiled import terms
from oracle.compiled.code import Code
from oracle.compiled.terms import NARROW, NO, NOBODY, Term
from oracle.language.ir import Op

SEAT_NUMBERS = "(v128.const i16x8 0 1 2 3 4 5 6 7)"
_NO_LANES = "(v128.const i64x2 0 0)"


def operation(code: Code, op: Op, operands: list[Term]) -> Term | None:
    match op, operands:
        case Op.NOT, [test] if test.shape == "flags":
            return replace(test, text=f"(v128.not {test})")
        case Op.NOT, [test]:
            return Term(f"(i32.xor {bits(test)} {NOBODY})", 0, 1, "bits")
        case Op.AND | Op.OR, [left, right]:
            for one, other in ((left, right), (right, left)):
                if one.is_fixed:
                    return other if bool(one.low) == (op is Op.AND) else one
            if left.shape == right.shape == "flags":
                return Term(f"(v128.{op.value} {left} {right})", 0, 1, "flags")
            return Term(f"(i32.{op.value} {bits(left)} {bits(right)})", 0, 1, "bits")
        case Op.MEMBER, [racer, group] if (racer.shape, group.shape) == ("seat", "one"):
            return Term(group.text, 0, 1, "bits")
        case Op.EQUAL, [left, right] if {left.shape, right.shape} == {"seat", "one"}:
            return Term(terms.only(left if left.shape == "one" else right).text, 0, 1, "bits")
        case Op.EQUAL | Op.LESS, [left, right]:
            return _comparison(code, op, left, right)
        case Op.ADD | Op.SUBTRACT | Op.MULTIPLY, [left, right]:
            combine = {Op.ADD: terms.plus, Op.SUBTRACT: terms.minus, Op.MULTIPLY: terms.times}[op]
            result = combine(Term("", left.low, left.high), Term("", right.low, right.high))
            first, second = _vector(left), _vector(right)
            if first and second and result.low in NARROW and result.high in NARROW:
                return Term(f"(i16x8.{op.value[:3]} {first} {second})", result.low, result.high, "lanes")
    return None


def _comparison(code: Code, op: Op, left: Term, right: Term) -> Term | None:
    def narrowed(term: Term, other: Term) -> Term:
        # Just outside the other side's bounds, a number compares as any beyond it would.
        too_wide = term.shape == "one" and not (term.low in NARROW and term.high in NARROW)
        return terms.clamped(code.let(term), other.low - 1, other.high + 1) if too_wide else term

    one, other = _vector(narrowed(left, right)), _vector(narrowed(right, left))
    if not (one and other):
        return None
    return Term(f"(i16x8.{'eq' if op is Op.EQUAL else 'lt_s'} {one} {other})", 0, 1, "flags")


def _vector(term: Term) -> str | None:
    if term.shape == "one" and term.low in NARROW and term.high in NARROW:
        return f"(v128.const i16x8{f' {term.low}' * 8})" if term.is_fixed else f"(i16x8.splat {term})"
    return {"seat": SEAT_NUMBERS, "lanes": term.text}.get(term.shape)


def bits(test: Term) -> Term:
    """A truth of any shape, as one bit a seat. The bits above the last seat mean nothing."""
    if test.shape == "one":
        return terms.minus(NO, test)
    if test.shape == "bits":
        return Term(test.text)
    flags = test.text if test.shape == "flags" else f"(i16x8.gt_s {test} {_NO_LANES})"
    return Term(f"(i16x8.bitmask {flags})")
