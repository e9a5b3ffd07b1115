"""Finds the meaning and the type of an expression.

A phrase can often be cut up in several ways. Types decide: the reader keeps one reading for each
type, and the place where the phrase stands picks among them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NoReturn, TypeVar

from lark import Tree

from oracle.language import amounts, ir, phrasing, ties
from oracle.language.errors import Mistake
from oracle.language.ir import NUMBER, RACER, RACERS, TRUTH, Op
from oracle.language.kernel import converted, describe, negation, operation
from oracle.language.leniency import Unread, leniently, respelled
from oracle.language.suggestions import example, explain_mismatch
from oracle.language.syntax import Node, subtrees, tokens
from oracle.language.vocabulary import Phrasebook, Scope
from oracle.language.words import GROUP, POSSESSIVE, Pattern, Slot, Word, Words, texts, words_of

Meaning = TypeVar("Meaning")

MAX_NUMBER = 9999
MAX_WORDS = 48
_MOST_TRIES = 20_000
THEM = ("them",)

_NOBODY = ir.Constant(RACER, ir.NOBODY)
_JOINS = {"both": Op.AND, "either": Op.OR}
_SIGNS = ({"+": Op.ADD, "-": Op.SUBTRACT}, {"*": Op.MULTIPLY})
_DIVISION = Pattern.of(NUMBER, "divided by", NUMBER)
_FOLDS: tuple[tuple[Literal["lowest", "highest", "total", "best"], ir.Type, Pattern], ...] = (
    ("lowest", NUMBER, Pattern.of("lowest", NUMBER, "among", RACERS)),
    ("highest", NUMBER, Pattern.of("highest", NUMBER, "among", RACERS)),
    ("total", NUMBER, Pattern.of("total", NUMBER, "among", RACERS)),
    ("best", RACER, Pattern.of("racer with lowest", NUMBER, "among", RACERS)),
)


def phrase_words(node: Node, scope: Scope) -> Words:
    words = words_of(node)
    if not words:
        raise scope.source.mistake(node, "a word is missing after `the`")
    if len(words) > MAX_WORDS:
        raise scope.mistake(words, f"a phrase has at most {MAX_WORDS} words; name a part of it with `let`")
    return respelled(words, scope) if scope.vocabulary.is_open else words


def expression(node: Node, scope: Scope, wanted: ir.Type | None = None) -> ir.Expression:
    if node.data in ("phrase", "operand", "decider"):
        return leniently(scope, node, lambda: Reader(scope).require(phrase_words(node, scope), wanted))
    found = _compound(node, scope, wanted)
    if wanted is None:
        return found
    if (result := converted(found, wanted)) is None:
        raise scope.source.mistake(node, f"this is {describe(found.type)}, but {describe(wanted)} belongs here")
    return result


def condition(node: Node, scope: Scope, after: Node | None = None) -> ir.Expression:
    """A mistake in it is noted, so that what depends on it is still checked. `after` is the condition before it."""
    if node.data in _JOINS:
        left, right = subtrees(node)
        return operation(TRUTH, _JOINS[node.data], condition(left, scope, after), condition(right, scope, left))
    with scope.noting():
        holds = leniently(scope, node, lambda: _elided(node, scope, after) or expression(node, scope, TRUTH))
        ties.echo_witnesses(holds, scope)
        return holds
    return ir.YES


def _elided(node: Node, scope: Scope, after: Node | None) -> ir.Expression | None:
    """`I am alone and in the lead`."""
    if not (scope.vocabulary.is_open and after and after.data == node.data == "phrase"):
        return None
    reader, words, before = Reader(scope), phrase_words(node, scope), phrase_words(after, scope)
    verb = next((at for at, word in enumerate(before) if word.text in ("is", "has")), 0)
    # After `a racer`, the second part would be about another one.
    subject = before[:verb] and reader.read(before[:verb])
    if not subject or ties.candidates(subject) or "not" in texts(before) or reader.read(words, TRUTH):
        return None
    return reader.read(before[:verb] + words, TRUTH) or reader.read(before[: verb + 1] + words, TRUTH)


def _compound(node: Node, scope: Scope, wanted: ir.Type | None) -> ir.Expression:
    parts = subtrees(node)
    if node.data == "negated":
        return negation(expression(parts[0], scope, TRUTH))
    if node.data in _JOINS:
        return operation(TRUTH, _JOINS[node.data], *(expression(part, scope, TRUTH) for part in parts))
    if node.data == "where":
        source, inner = expression(parts[0], scope, RACERS), scope.nested()
        them = inner.declare(THEM, RACER)
        return ir.Fold(RACERS, "filter", them.slot, source, expression(parts[1], inner, TRUTH))
    if node.data == "conditional":
        then = expression(parts[1], scope, wanted)
        otherwise = expression(parts[2], scope, then.type)
        return operation(then.type, Op.IF, expression(parts[0], scope, TRUTH), then, otherwise)
    sign = tokens(node)[0]
    left = expression(parts[0], scope, None if sign in ("=", "!=") else NUMBER)
    right = expression(parts[1], scope, left.type)
    if sign in (">", "<="):
        left, right = right, left
    comparison = ties.quantified(operation(TRUTH, Op.EQUAL if sign in ("=", "!=") else Op.LESS, left, right), scope)
    return negation(comparison) if sign in ("!=", "<=", ">=") else comparison


class Reader:
    """Reads the parts of one phrase, in one scope."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._known: dict[Words, dict[ir.Type, ir.Expression]] = {}
        self._about_them: Reader | None = None
        # A mistake in brackets matters only if no other way to cut the phrase works.
        self._deferred: list[Mistake] = []
        self._is_open = scope.vocabulary.is_open
        self._stand_ins: dict[Word, ir.Expression] = {}

    def read(self, words: Words, wanted: ir.Type | None = None) -> ir.Expression | None:
        readings = self.readings(words)
        if wanted is None:
            # "The first of A except B" is one racer, although it can be cut up to mean a group.
            return min(readings.values(), key=lambda reading: reading.type == RACERS, default=None)
        return readings.get(wanted) or next(filter(None, (converted(r, wanted) for r in readings.values())), None)

    def require(self, words: Words, wanted: ir.Type | None = None) -> ir.Expression:
        if found := self.read(words, wanted):
            return found
        if not self.scope.vocabulary.explains:
            self.refuse(words, self.scope.vocabulary.expressions)
        if wanted and (other := self.read(words)):
            quoted = self.scope.quote(words)
            problem = f"`{quoted}` is {describe(other.type)}, but {describe(wanted)} belongs here"
            raise self.scope.mistake(words, problem + example(wanted, other.type, quoted))
        self.refuse(words, self.scope.vocabulary.expressions)

    def refuse(self, words: Words, book: Phrasebook[Meaning]) -> NoReturn:
        if not self.scope.vocabulary.explains:
            raise Unread(self.scope.source.place(words[0].node, words[-1].node), "")
        raise self._deferred[-1] if self._deferred else explain_mismatch(words, book, self.scope, self.read)

    def fill(self, words: Words, slot: Slot) -> ir.Expression | None:
        if slot.type == amounts.AMOUNT:
            return amounts.amount(self, words)
        found = self.read(words, slot.type)
        if found is None and self._is_open and slot.type == RACER and (group := self.readings(words).get(RACERS)):
            return ties.picked(group, ir.Pick("all"), self.scope)
        return found

    def _fill_exactly(self, words: Words, slot: Slot) -> ir.Expression | None:
        found = self.readings(words).get(slot.type)
        return None if self._is_open and found and ties.is_several(found) else found

    def matches(self, words: Words, book: Phrasebook[Meaning]) -> Iterator[tuple[Meaning, tuple[ir.Expression, ...]]]:
        """The wordings that the phrase can use, and what stands in their slots. An exact fit beats a conversion."""
        candidates = book.candidates(words, self.scope.rule.shelf)
        for fill in (self._fill_exactly, self.fill):
            for wording in candidates:
                if (arguments := wording.pattern.match(words, fill)) is not None:
                    yield wording.meaning, arguments

    def look_up(self, words: Words, book: Phrasebook[Meaning]) -> tuple[Meaning, tuple[ir.Expression, ...]]:
        return next(self.matches(words, book), None) or self.refuse(words, book)

    def standing_for(self, value: ir.Expression, near: Words) -> Words:
        """A word of no language, which this reader takes to mean the value."""
        word = Word("#", near[0].node)
        self._stand_ins[word] = value
        return (word,)

    def about_them(self, words: Words, wanted: ir.Type, *subjects: str) -> tuple[int, ir.Expression] | None:
        """Reads words that describe each racer of a group, trying each way to supply the subject."""
        if self._about_them is None:
            inner = self.scope.nested()
            inner.declare(THEM, RACER)
            self._about_them = Reader(inner)
            self._about_them._deferred, self._about_them._stand_ins = self._deferred, self._stand_ins
        them = self._about_them.scope.names[THEM]
        assert isinstance(them, ir.Local)
        for subject in subjects:
            supplied = tuple(Word(text, words[0].node) for text in subject.split())
            if found := self._about_them.read(supplied + words, wanted):
                return them.slot, found
        return None

    def readings(self, words: Words) -> dict[ir.Type, ir.Expression]:
        self.scope.vocabulary.tries += 1
        if self.scope.vocabulary.tries > _MOST_TRIES:
            raise self.scope.mistake(words, "this line can be read in too many ways; name a part of it with `let`")
        if words not in self._known:
            found: dict[ir.Type, ir.Expression] = {}
            for way in self._ways():
                for reading in way(words):
                    found.setdefault(reading.type, reading)
            if TRUTH in found and self.scope.vocabulary.has_picks:
                found[TRUTH] = ties.quantified(found[TRUTH], self.scope)
            self._known[words] = found
            if self.scope.rule.card != ir.NO_CARD or self.scope.rule.is_twist:
                self.scope.rule.understood += ((texts(words), reading) for reading in found.values())
        return self._known[words]

    def _ways(self) -> tuple[Callable[[Words], Iterator[ir.Expression]], ...]:
        """Of two readings of one type, the earlier way's stands."""
        own = (self._arithmetic, self._filtered, self._declared, self._folded, self._judged)
        if not self._is_open:
            return self._simple, *own
        first, last = partial(phrasing.first_readings, self), partial(phrasing.last_readings, self)
        return self._simple, first, *own, partial(self._declared, is_everyday=True), last

    def _simple(self, words: Words) -> Iterator[ir.Expression]:
        name = texts(words)
        if len(words) == 1 and words[0] in self._stand_ins:
            yield self._stand_ins[words[0]]
        elif name in self.scope.frame.clashes:
            problem = f"`{self.scope.quote(words)}` is a memory, and also something that this trigger gives"
            raise self.scope.mistake(words, f"{problem}; begin the memory's wording with `my`")
        elif name in self.scope.names:
            yield self.scope.names[name]
        elif name == ("this", "card") and self.scope.rule.card != ir.NO_CARD:
            yield ir.Constant(ir.CARD, self.scope.rule.card)
        elif len(words) == 1 and name[0].isascii() and name[0].isdigit():
            if len(name[0].lstrip("0")) > len(str(MAX_NUMBER)):
                raise self.scope.mistake(words, f"numbers go up to {MAX_NUMBER}; use a smaller one")
            yield ir.Constant(NUMBER, int(name[0].lstrip("0") or 0))
        elif len(words) == 1 and name == (GROUP,) and isinstance(group := words[0].node, Tree):
            try:
                inner = subtrees(group)[0]
                if inner.data != "phrase":
                    yield expression(inner, self.scope)
                else:
                    self.require(inside := phrase_words(inner, self.scope))
                    yield from self.readings(inside).values()
            except Mistake as mistake:
                self._deferred.append(mistake)

    def _arithmetic(self, words: Words) -> Iterator[ir.Expression]:
        for signs in _SIGNS:
            for at in range(len(words) - 2, 0, -1):
                if op := signs.get(words[at].text):
                    left, right = self.read(words[:at], NUMBER), self.read(words[at + 1 :], NUMBER)
                    if left and right:
                        result = operation(NUMBER, op, left, right)
                        if isinstance(result, ir.Constant) and abs(result.value) > ir.LARGEST:
                            raise self.scope.mistake(words, f"this comes to more than {ir.LARGEST:,}; use less")
                        yield result
                        return
        if operands := _DIVISION.match(words, self.fill):
            if not isinstance(operands[1], ir.Constant) or operands[1].value <= 0:
                raise self.scope.mistake(words, "only a fixed number above 0 can divide; write one in digits")
            yield operation(NUMBER, Op.DIVIDE, *operands)
        if words[0].text in _SIGNS[0] and words[1:] and (operand := self.read(words[1:], NUMBER)):
            yield operation(NUMBER, _SIGNS[0][words[0].text], ir.Constant(NUMBER, 0), operand)

    def _filtered(self, words: Words) -> Iterator[ir.Expression]:
        for at in range(1, len(words) - 1):
            if words[at].text == "who" and (source := self.readings(words[:at]).get(RACERS)):  # noqa: SIM102
                if test := self.about_them(words[at + 1 :], TRUTH, "them"):
                    yield ir.Fold(RACERS, "filter", test[0], source, test[1])

    def _declared(self, words: Words, *, is_everyday: bool = False) -> Iterator[ir.Expression]:
        for wording in self.scope.vocabulary.expressions.candidates(words, self.scope.rule.shelf):
            if (
                wording.is_everyday == is_everyday
                and (arguments := wording.pattern.match(words, self.fill)) is not None
            ):
                definer, rule = self.scope.vocabulary.definers.get(wording.place), self.scope.rule
                if definer and definer not in rule.rests_on:
                    rule.rests_on.append(definer)
                is_overridden = rule.card != ir.NO_CARD or rule.is_twist
                meaning = (is_overridden and self.scope.vocabulary.overrides.get(wording.place)) or wording.meaning
                found = meaning(*arguments)
                if found.type != TRUTH or _NOBODY not in arguments or "nobody" not in texts(words):
                    yield found
                elif self._is_open and (none := phrasing.no_racer(self, words)):
                    # `Nobody is ahead of me` speaks of every racer, and not of one who is nowhere.
                    yield meaning(*(none if each == _NOBODY else each for each in arguments))

    def _folded(self, words: Words) -> Iterator[ir.Expression]:
        for kind, type, pattern in _FOLDS:
            for measure, group in pattern.splits(words):
                source = self.read(group, RACERS)
                if source and (value := self.about_them(measure, NUMBER, f"them {POSSESSIVE}", "")):
                    yield ir.Fold(type, kind, value[0], source, value[1])

    def _judged(self, words: Words) -> Iterator[ir.Expression]:
        """`not` inside a phrase denies it, and `is` between two things of one type compares them."""
        name = texts(words)
        # In `the number of racers who are not tripped is 2`, the `not` belongs to one side.
        for at in range(1, len(words) - 1):
            if name[at] == "is":
                for type, left in self.readings(words[:at]).items():
                    if right := self.read(words[at + 1 :], type):
                        yield operation(TRUTH, Op.EQUAL, left, right)
        if "not" in name[1:]:
            at = name.index("not", 1)
            start = at - 1 if name[at - 1] == "does" else at
            if (rest := words[:start] + words[at + 1 :]) and (denied := self.read(rest, TRUTH)):
                yield negation(denied)
