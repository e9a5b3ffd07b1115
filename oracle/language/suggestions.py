"""Says why a phrase matched no wording, and what was probably meant."""

from __future__ import annotations

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import Any

from oracle.language import ir
from oracle.language.errors import Mistake, nearest
from oracle.language.kernel import describe
from oracle.language.vocabulary import Phrasebook, Scope
from oracle.language.words import GROUP, POSSESSIVE, Pattern, Words, name_of, texts

Read = Callable[[Words, ir.Type | None], ir.Expression | None]

# Words that the reader and the triggers understand without any declaration.
_GRAMMAR_WORDS = frozenset(
    name_of("a another anyone someone racer number called who not is does this card them divided by to")
    + name_of("lowest highest total among with")
    + (GROUP, POSSESSIVE, "+", "-", "*")
)
_DIGITS = {word: at for at, word in enumerate(name_of("zero one two three four five six seven eight nine ten"))}


def explain_mismatch(words: Words, book: Phrasebook[Any], scope: Scope, read: Read) -> Mistake:
    patterns = [wording.pattern for wording in book.visible(scope.rule.card)]
    return (
        _unknown_word(words, book, scope)
        or _wrong_type(words, patterns, scope, read)
        or _nearest_wording(words, book.sort, patterns, scope)
    )


def _words_in(book: Phrasebook[Any], scope: Scope) -> set[str]:
    return {word for wording in book.visible(scope.rule.card) for part in wording.pattern.literals for word in part}


def _unknown_word(words: Words, book: Phrasebook[Any], scope: Scope) -> Mistake | None:
    own = _words_in(book, scope)
    terms = _words_in(scope.vocabulary.expressions, scope) | {word for name in scope.names for word in name}
    known = own | terms | _GRAMMAR_WORDS
    for at, word in enumerate(words):
        if word.text in known or word.text.isdigit() or "called" in texts(words[:at]):
            continue
        if word.text in _DIGITS:
            return scope.mistake((word,), f"numbers are written in digits; did you mean `{_DIGITS[word.text]}`?")
        if word.text == "that":
            return scope.mistake(words[at : at + 2], "the trigger names no such thing; write `a racer` in it first")
        if word.text == "it":
            return scope.mistake((word,), "`it` is the value that a `modify` rule changes; name who or what is meant")
        guess = nearest(word.text, known, cutoff=0.7)
        if guess in own and book is not scope.vocabulary.expressions:
            return scope.mistake((word,), f"no {book.sort} `{word.node}`; did you mean `{guess}`?")
        if guess:
            return scope.mistake((word,), f"unknown word `{word.node}`; did you mean `{guess}`?")
        break
    return None


def _wrong_type(words: Words, patterns: list[Pattern], scope: Scope, read: Read) -> Mistake | None:
    for pattern in patterns:
        for split in pattern.splits(words):
            found = [read(span, None) for span in split]
            for span, slot, reading in zip(split, pattern.slots, found, strict=True):
                if reading and all(found) and not read(span, slot.type):
                    problem = f"`{scope.quote(span)}` is {describe(reading.type)}, but `{pattern}` needs"
                    return scope.mistake(span, f"{problem} {describe(slot.type)} here")
    return None


def _nearest_wording(words: Words, sort: str, patterns: list[Pattern], scope: Scope) -> Mistake:
    written = set(texts(words))

    def likeness(pattern: Pattern) -> tuple[float, float]:
        shared = sum(not written.isdisjoint(literal) for literal in pattern.literals if literal != (POSSESSIVE,))
        ratio = SequenceMatcher(None, " ".join(texts(words)), str(pattern)).ratio()
        return shared - 0.4 * (len(pattern.literals) - shared), ratio

    closest = " or ".join(f"`{pattern}`" for pattern in sorted(patterns, key=likeness, reverse=True)[:2])
    return scope.mistake(words, f"no {sort} reads `{scope.quote(words)}`" + (closest and f"; did you mean {closest}?"))
