"""Types, ranges and domains: what a slot takes, a variable holds and a choice offers."""

from __future__ import annotations

from oracle.language import ir
from oracle.language.amounts import AMOUNT
from oracle.language.errors import unknown
from oracle.language.expressions import THEM, Reader, expression, phrase_words
from oracle.language.kernel import conjunction, operation
from oracle.language.syntax import Node, subtrees
from oracle.language.vocabulary import Scope
from oracle.language.words import Name, Pattern, Words, texts, words_of

MAX_CANDIDATES = 1000

_TYPES = {(type.name,): type for type in (ir.NUMBER, ir.TRUTH, ir.RACER, ir.RACERS, ir.CARD)}
_INTERVAL = Pattern.of(ir.NUMBER, "to", ir.NUMBER)


def interval(words: Words, scope: Scope) -> ir.Range | None:
    # Both ends are fixed, so here a card too means the finish line as it is printed.
    overrides, scope.vocabulary.overrides = scope.vocabulary.overrides, {}
    try:
        ends = _INTERVAL.match(words, Reader(scope).fill)
    finally:
        scope.vocabulary.overrides = overrides
    if ends is None:
        return None
    low, high = ends
    if not (isinstance(low, ir.Constant) and isinstance(high, ir.Constant)):
        raise scope.mistake(words, "both ends of a range are fixed numbers; narrow it afterwards with `where`")
    if low.value > high.value:
        raise scope.mistake(words, "a range runs from its lower end to its higher one; swap the two")
    return ir.Range(ir.NUMBER, low.value, high.value)


def _named_type(words: Words, scope: Scope) -> ir.Type:
    known = _TYPES | scope.kinds
    if texts(words) not in known and (everyday := _everyday_type(texts(words), known, scope)):
        return everyday
    if texts(words) not in known:
        if "to" in texts(words)[1:-1]:
            middle = texts(words).index("to", 1)
            for end in (words[:middle], words[middle + 1 :]):
                Reader(scope).require(end, ir.NUMBER)
        if words[0].text.isdigit():
            raise scope.mistake(words, "a range is two numbers with `to` between them; write it as in `0 to 9`")
        names = [*(type.name for type in known.values()), "0 to 9"]
        raise scope.mistake(words, unknown("type", scope.quote(words), names))
    return known[texts(words)]


def _everyday_type(name: Name, known: dict[Name, ir.Type], scope: Scope) -> ir.Type | None:
    if name == ("amount",) and scope.rule.on_demand:
        return AMOUNT
    return ir.TRUTH if name in (("yes", "no"), ("true", "false")) else known.get(name[name[0] == "a" :])


def _like_a_variable(name: Name, scope: Scope) -> ir.Range | None:
    """`a space` is whatever a racer's space can be."""
    found = scope.vocabulary.expressions.declared(Pattern.of(ir.RACER, "'s", *name[name[0] == "a" :]))
    read = found and name not in _TYPES | scope.kinds and found.meaning(ir.Local(ir.RACER, 0))
    return read.variable.range if isinstance(read, ir.Read) and read.type == ir.NUMBER else None


def initial_of(node: Node, bounds: ir.Range, scope: Scope) -> int:
    """No racer, no card and no space; or else 0."""
    is_a_thing = bounds.type in (ir.RACER, ir.CARD) or bounds is _like_a_variable(texts(words_of(node)), scope)
    return bounds.low if is_a_thing else bounds.clamp(0)


def type_of(node: Node, scope: Scope) -> ir.Type:
    words = phrase_words(node, scope)
    return ir.NUMBER if "to" in texts(words) and interval(words, scope) else _named_type(words, scope)


def range_of(node: Node, scope: Scope, *, with_none: bool) -> ir.Range:
    words = phrase_words(node, scope)
    if bounds := interval(words, scope) or _like_a_variable(texts(words), scope):
        return bounds
    type = _named_type(words, scope)
    if type == ir.NUMBER:
        raise scope.mistake(words, "a number that is kept needs a range, such as `0 to 9`")
    bounds = scope.vocabulary.all_of(type)
    return ir.Range(type, -1, bounds.high) if with_none and type in (ir.RACER, ir.CARD) else bounds


def domain(name: Name, node: Node, scope: Scope) -> ir.Domain:
    """Reads `A to B`, `the cards`, a kind or a group of racers, and declares `name` in the scope."""
    source, test = subtrees(node) if node.data == "where" else (node, None)
    bounds = _listed(phrase_words(source, scope), scope) if source.data == "phrase" else None
    conditions = []
    if bounds is not None:
        if len(bounds) > MAX_CANDIDATES:
            raise scope.source.mistake(source, f"a range to pick from has at most {MAX_CANDIDATES} values; narrow it")
        local = scope.declare(name, bounds.type)
    else:
        group = expression(source, scope, ir.RACERS)
        bounds, local = scope.vocabulary.all_of(ir.RACER), scope.declare(name, ir.RACER)
        conditions.append(operation(ir.TRUTH, ir.Op.MEMBER, local, group))
    if test:
        inner = scope.nested()
        inner.names[THEM] = local
        conditions.append(expression(test, inner, ir.TRUTH))
    return ir.Domain(local.slot, bounds, conjunction(conditions))


def _listed(words: Words, scope: Scope) -> ir.Range | None:
    type = ir.CARD if texts(words) == ("cards",) else scope.kinds.get(texts(words))
    return scope.vocabulary.all_of(type) if type else interval(words, scope)
