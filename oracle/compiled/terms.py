"""A WebAssembly expression with the bounds of its value. The bounds fold constants and rule out overflow."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from oracle.language import ir

# Every value stays within this either way, so a sum or a difference of two cannot wrap in 32 bits.
LARGEST = ir.LARGEST
NARROW = range(-(2**15), 2**15)

# one: a plain value. The others hold something for every seat at once: `seat` is the seat itself,
# `lanes` a vector of numbers, `flags` a vector of truths, and `bits` one truth a bit.
Shape = Literal["one", "seat", "lanes", "flags", "bits"]


@dataclass(frozen=True)
class Term:
    text: str
    low: int = -LARGEST
    high: int = LARGEST
    shape: Shape = "one"

    def __str__(self) -> str:
        return self.text

    @property
    def is_fixed(self) -> bool:
        return self.shape == "one" and self.low == self.high

    @property
    def wasm_type(self) -> str:
        return "v128" if self.shape in ("lanes", "flags") else "i32"

    def is_always(self, value: int) -> bool:
        return self.is_fixed and self.low == value

    def is_within(self, low: int, high: int) -> bool:
        return low <= self.low and self.high <= high


def fixed(value: int) -> Term:
    return Term(f"(i32.const {value})", value, value)


def bounded(text: str, low: int, high: int) -> Term:
    return fixed(low) if low == high else Term(text, low, high)


NO, YES, NOBODY = fixed(0), fixed(1), fixed(-1)
ANY_NUMBER = Term("")
ANY_TRUTH = Term("", 0, 1)


def truth(text: str) -> Term:
    return Term(text, 0, 1)


def negation(test: Term) -> Term:
    return bounded(f"(i32.eqz {test})", 1 - test.high, 1 - test.low)


def nonzero(value: Term) -> Term:
    return negation(equal(value, NO))


def both(left: Term, right: Term) -> Term:
    if left.is_fixed or right.is_fixed:
        return NO if 0 in (left.high, right.high) else right if left.is_fixed else left
    return truth(f"(i32.and {left} {right})")


def either(left: Term, right: Term) -> Term:
    if left.is_fixed or right.is_fixed:
        return YES if 1 in (left.low, right.low) else right if left.is_fixed else left
    return truth(f"(i32.or {left} {right})")


def equal(left: Term, right: Term) -> Term:
    if left.high < right.low or right.high < left.low:
        return NO
    return YES if left.text == right.text else truth(f"(i32.eq {left} {right})")


def less(left: Term, right: Term) -> Term:
    return bounded(f"(i32.lt_s {left} {right})", int(left.high < right.low), int(left.low < right.high))


def choice(test: Term, then: Term, otherwise: Term) -> Term:
    if test.is_fixed:
        return then if test.low else otherwise
    return bounded(f"(select {then} {otherwise} {test})", min(then.low, otherwise.low), max(then.high, otherwise.high))


def clamped(value: Term, low: int, high: int) -> Term:
    """`value` is named more than once, so it should be a local."""
    text = choice(less(value, fixed(low)), fixed(low), choice(less(fixed(high), value), fixed(high), value)).text
    return bounded(text, min(max(value.low, low), high), min(max(value.high, low), high))


def plus(left: Term, right: Term) -> Term:
    if left.is_always(0) or right.is_always(0):
        return right if left.is_always(0) else left
    return bounded(f"(i32.add {left} {right})", left.low + right.low, left.high + right.high)


def minus(left: Term, right: Term) -> Term:
    if right.is_always(0):
        return left
    return bounded(f"(i32.sub {left} {right})", left.low - right.high, left.high - right.low)


def times(left: Term, right: Term) -> Term:
    corners = [one * other for one in (left.low, left.high) for other in (right.low, right.high)]
    return bounded(f"(i32.mul {left} {right})", min(corners), max(corners))


def quotient(value: Term, divisor: int) -> Term:
    """Rounded down. `value` should be a local."""
    lowered = minus(value, choice(less(value, NO), fixed(divisor - 1), NO))
    return bounded(f"(i32.div_s {lowered} {fixed(divisor)})", value.low // divisor, value.high // divisor)


# ---- Sets of racers. A shift by nobody is a shift by 31, beyond any seat. ----


def only(racer: Term) -> Term:
    if racer.is_fixed:
        return fixed(1 << racer.low if racer.low >= 0 else 0)
    text = f"(i32.shl {YES} {racer})"
    return Term(text if racer.low >= 0 else f"(i32.and {text} {fixed(0xFFFF)})", 0, 1 << racer.high)


def member(racer: Term, group: Term) -> Term:
    if racer.high < 0 or group.high == 0:
        return NO
    if racer.is_fixed and group.is_fixed:
        return fixed(group.low >> racer.low & 1)
    return truth(f"(i32.and (i32.shr_u {group} {racer}) {YES})")


def union(left: Term, right: Term) -> Term:
    if left.is_fixed and right.is_fixed:
        return fixed(left.low | right.low)
    if 0 in (left.high, right.high):
        return right if left.high == 0 else left
    return Term(f"(i32.or {left} {right})", 0, (1 << (left.high | right.high).bit_length()) - 1)


def among(group: Term, bits: Term) -> Term:
    """The members of the group whose bit is set."""
    if group.is_fixed and bits.is_fixed:
        return fixed(group.low & bits.low)
    if bits.is_fixed and bits.low in (0, -1):
        return group if bits.low else NO
    return bounded(f"(i32.and {group} {bits})", 0, group.high)


def without(group: Term, others: Term) -> Term:
    return among(group, fixed(~others.low) if others.is_fixed else Term(f"(i32.xor {others} {NOBODY})"))


def count(group: Term) -> Term:
    return fixed(group.low.bit_count()) if group.is_fixed else Term(f"(i32.popcnt {group})", 0, group.high.bit_length())


def clockwise(group: Term, first: Term) -> Term:
    """The group, with the seats before `first` moved 16 bits up. Both should be locals."""
    if first.high <= 0:
        return group
    start = clamped(first, 0, first.high)
    return Term(f"(i32.and (i32.mul {group} {fixed(0x10001)}) (i32.shl {fixed(0xFFFF)} {start}))")
