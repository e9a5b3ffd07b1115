"""Terms as gates. A number is its bits in two's complement, the lowest first; the last is its sign.

A word is just wide enough for its term's interval, so nothing can overflow.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from oracle.verify.gates import OFF, ON, Clause, Gates, Wire
from oracle.verify.terms import Term, Value, leaves_first, signed_width

Word = tuple[Wire, ...]


@cache
def _constant(value: int) -> Word:
    return tuple(ON if value >> at & 1 else OFF for at in range(signed_width(value, value)))


def _resized(word: Word, size: int) -> Word:
    return word[:size] if len(word) >= size else word + word[-1:] * (size - len(word))


def _sign(term: Term) -> Word:
    """Where the interval decides it."""
    return (OFF,) if term.low >= 0 else (ON,) if term.high < 0 else ()


class Circuit(Gates):
    def __init__(self, add: Callable[[Clause], object]) -> None:
        super().__init__(add)
        # For each copy.
        self.words: defaultdict[int, dict[Term, Word]] = defaultdict(dict)

    def truth(self, value: Value) -> Wire:
        if isinstance(value, int):
            return ON if value else OFF
        for term, number in leaves_first(value, self.words):
            self.words[number][term] = self._build(term, number)
        return self.words[0][value][0]

    def _build(self, term: Term, number: int) -> Word:
        op, operands, known = term.op, term.operands, self.words[number]
        if op == "copy":
            inner, copy = operands
            assert isinstance(inner, Term) and isinstance(copy, int)
            return self.words[copy][inner]
        if not operands:
            return self.words[0][term] if op == "shared" and number else self._unknown(term)
        words = [_constant(each) if isinstance(each, int) else known[each] for each in operands]
        if op == "and":
            return self.both(words[0][0], words[1][0]), OFF
        if op == "or":
            return -self.both(-words[0][0], -words[1][0]), OFF
        if op == "not":
            return -words[0][0], OFF
        if op == "less":
            return self._less(*words), OFF
        if op == "equal":
            return self._equal(*words), OFF
        if op == "divide":
            assert isinstance(operands[1], int)
            return self._quotient(term, words[0], operands[1])
        # Sums and products are exact modulo any width, and the result is known to fit its own.
        sign = _sign(term)
        size = signed_width(term.low, term.high) - len(sign)
        one, other = _resized(words[-2 if op == "select" else 0], size), _resized(words[-1], size)
        if op == "select":
            test = words[0][0]
            return (*[self.choose(test, a, b) for a, b in zip(one, other, strict=True)], *sign)
        if op == "narrow":
            return (*one, *sign)
        if op == "multiply":
            return (*self._product(one, other), *sign)
        assert op in ("add", "subtract")
        return (*(self._sum(one, other) if op == "add" else self._difference(one, other)), *sign)

    def _unknown(self, term: Term) -> Word:
        sign = _sign(term)
        word = (*[self.free() for _ in range(signed_width(term.low, term.high) - len(sign))], *sign)
        self._confine(word, term.low, term.high)
        return word

    def _confine(self, word: Word, low: int, high: int) -> None:
        for outside in (self._less(word, _constant(low)), self._less(_constant(high), word)):
            if outside != OFF:
                self.add((-outside,))

    def _less(self, one: Word, other: Word) -> Wire:
        size, less = max(len(one), len(other)), OFF
        one, other = _resized(one, size), _resized(other, size)
        for at in range(size - 1):
            less = self.majority(-one[at], other[at], less)
        return self.majority(one[-1], -other[-1], less)

    def _equal(self, one: Word, other: Word) -> Wire:
        size = max(len(one), len(other))
        return self.all_of([-wire for wire in map(self.differ, _resized(one, size), _resized(other, size))])

    def _sum(self, one: Sequence[Wire], other: Sequence[Wire], carry: Wire = OFF) -> Word:
        bits: list[Wire] = []
        for a, b in zip(one, other, strict=True):
            bits.append(self.differ(self.differ(a, b), carry))
            if len(bits) < len(one):
                carry = self.majority(a, b, carry)
        return tuple(bits)

    def _difference(self, one: Word, other: Word) -> Word:
        return self._sum(one, [-bit for bit in other], carry=ON)

    def _product(self, one: Word, other: Word) -> Word:
        total = [OFF] * len(one)
        for at, bit in enumerate(other):
            total[at:] = self._sum(total[at:], [self.both(bit, each) for each in one[: len(one) - at]])
        return tuple(total)

    def _quotient(self, term: Term, dividend: Word, divisor: int) -> Word:
        """It is the one number that leaves a remainder from 0 to just below the divisor, which is above 0."""
        quotient = self._unknown(term)
        size = max(len(dividend), len(quotient) + len(_constant(divisor))) + 1
        multiple = self._product(_resized(quotient, size), _resized(_constant(divisor), size))
        self._confine(self._difference(_resized(dividend, size), multiple), 0, divisor - 1)
        return quotient
