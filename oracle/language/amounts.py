"""Numbers with a comparison, such as `more than 4 spaces`, `5 or 6` and `between 2 and 4`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oracle.language import ir
from oracle.language.ir import NUMBER, TRUTH, Op
from oracle.language.joining import DOWNWARDS, UPWARDS
from oracle.language.kernel import conjunction, disjunction, equality, negation, number, operation
from oracle.language.words import Name, Words, name_of, supplied, texts

if TYPE_CHECKING:
    from oracle.language.expressions import Reader

# Only the front end knows it. Its operands are the lowest and the highest number of each stretch that will do.
AMOUNT = ir.Type("an amount")

_LOW, _HIGH = number(-ir.LARGEST), number(ir.LARGEST)
# How far the lowest and the highest number lie from the one that is named. None is without end.
_BEFORE: dict[Name, tuple[int | None, int | None]] = {
    name_of(words): ends
    for wordings, ends in (
        (("exactly", "just", "only", "equal to", "a"), (0, 0)),
        (("at least", "no less than", "no fewer than"), (0, None)),
        (("at most", "up to", "within", "no more than"), (None, 0)),
        ((*(f"{word} than" for word in UPWARDS), "over", "above", "bigger than"), (1, None)),
        ((*(f"{word} than" for word in DOWNWARDS), "under", "below"), (None, -1)),
    )
    for words in wordings
}
_ALONE = {("no",): (number(0), number(0)), ("any",): (number(1), _HIGH), ("some",): (number(1), _HIGH)}

Stretch = tuple[ir.Expression, ir.Expression]


def amount(reader: Reader, words: Words) -> ir.Operation | None:
    found = _stretches(reader, words)
    if not found and len(words) > 2 and _is_a_unit(reader, words[-1:]):
        found = _stretches(reader, words[:-1])
    return ir.Operation(AMOUNT, Op.OR, tuple(end for stretch in found for end in stretch)) if found else None


def _is_a_unit(reader: Reader, word: Words) -> bool:
    """A word that can follow a number and leave it as it is, as in `2 or more spaces`."""
    found = reader.read(supplied("2", word) + word, NUMBER)
    return isinstance(found, ir.Apply) and isinstance(found.definition.body, ir.Local)


def fixed_stretches(found: ir.Operation) -> tuple[tuple[int, int], ...] | None:
    ends = [end.value for end in found.operands if isinstance(end, ir.Constant)]
    return tuple(zip(ends[::2], ends[1::2], strict=True)) if len(ends) == len(found.operands) else None


def comes_to(value: ir.Expression, found: ir.Expression) -> ir.Expression:
    assert isinstance(found, ir.Operation)
    return disjunction(
        _within(value, *stretch) for stretch in zip(found.operands[::2], found.operands[1::2], strict=True)
    )


def is_within(value: ir.Expression, stretches: tuple[tuple[int, int], ...]) -> ir.Expression:
    return disjunction(_within(value, number(low), number(high)) for low, high in stretches)


def _within(value: ir.Expression, low: ir.Expression, high: ir.Expression) -> ir.Expression:
    if low == high:
        return equality(value, low)
    sides = [(value, low)] * (low != _LOW) + [(high, value)] * (high != _HIGH)
    return conjunction(negation(operation(TRUTH, Op.LESS, *side)) for side in sides)


def _stretches(reader: Reader, words: Words) -> list[Stretch]:
    name = texts(words)

    def read(span: Words) -> ir.Expression | None:
        return reader.read(span, NUMBER) if span else None

    def around(span: Words, below: int | None, above: int | None) -> list[Stretch]:
        if (named := read(span)) is None:
            return []
        low, high = (named if not by else operation(NUMBER, Op.ADD, named, number(by)) for by in (below, above))
        return [(_LOW if below is None else low, _HIGH if above is None else high)]

    if name in _ALONE:
        return [_ALONE[name]]
    if name[-2:-1] == ("or",) and name[-1] in (*UPWARDS, *DOWNWARDS):
        span = words[name[0] == "a" : -2]
        return around(span, 0, None) if name[-1] in UPWARDS else around(span, None, 0)
    for at, word in enumerate(name):
        if word in ("or", ",") and 0 < at < len(name) - 1:
            rest = words[at + 1 + (name[at + 1] == "or") :]
            first, others = _stretches(reader, words[:at]), _stretches(reader, rest) if rest else []
            return first + others if first and others else []
        if word == ("and" if name[0] == "between" else "to"):
            low, high = read(words[name[0] in ("between", "from") : at]), read(words[at + 1 :])
            if low and high:
                return [(low, high)]
    for length in (3, 2, 1):
        if name[:length] in _BEFORE and (found := around(words[length:], *_BEFORE[name[:length]])):
            return found
    return around(words, 0, 0)
