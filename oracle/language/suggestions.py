"""Says why a phrase matched no wording, and what was probably meant."""

from __future__ import annotations

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import Any

from oracle.language import ir
from oracle.language.errors import Mistake, nearest
from oracle.language.kernel import describe
from oracle.language.text import listed
from oracle.language.vocabulary import Phrasebook, Scope
from oracle.language.words import GROUP, POSSESSIVE, Pattern, Word, Words, name_of, texts

Read = Callable[[Words, ir.Type | None], ir.Expression | None]

# Words that the reader and the triggers understand without any declaration.
_GRAMMAR_WORDS = frozenset(
    name_of("a another anyone someone racer number called who not is does this card them divided by to")
    + name_of("lowest highest total among with")
    + (GROUP, POSSESSIVE, "+", "-", "*")
)
_DIGITS = {word: at for at, word in enumerate(name_of("zero one two three four five six seven eight nine ten"))}
# Habits from the texts of cards.
_HABITS = {
    name_of(words): advice
    for words, advice in {
        "you your yourself": "a card speaks of its racer as `I`, `me` and `my`; write one of those",
        "he him his she her": "name the racer; write `me`, or `that racer` for the one in the trigger",
        "it": "`it` is the value that a `modify` rule changes; name who or what is meant",
    }.items()
}
_FEW = 8
_LIMITS = ("once", "twice")


def explain_mismatch(words: Words, book: Phrasebook[Any], scope: Scope, read: Read) -> Mistake:
    patterns = [wording.pattern for wording in book.visible(scope.rule.shelf)]
    return (
        _run_on(words, book, scope)
        or _unknown_word(words, book, scope, read)
        or _wrong_type(words, patterns, scope, read)
        or _card_for_racer(words, scope, read)
        or _nearest_wording(words, book.sort, patterns, scope)
    )


def _run_on(words: Words, book: Phrasebook[Any], scope: Scope) -> Mistake | None:
    """Two parts of a line, with nothing between them."""
    is_trigger = book in (scope.vocabulary.events, scope.vocabulary.values)
    for word in words[1:]:
        if is_trigger and word.text in ("if", *_LIMITS):
            return scope.mistake((word,), f"a comma goes before `{word.node}`; add one")
        if word.text in ("if", "unless"):
            form = "when …, if" if is_trigger else "if"
            advice = f"write it as `{form} {'not ' * (word.text == 'unless')}…: EFFECT`"
            return scope.mistake((word,), f"a condition comes before its effect; {advice}")
    return None


def _words_in(book: Phrasebook[Any], scope: Scope) -> set[str]:
    return {word for wording in book.visible(scope.rule.shelf) for part in wording.pattern.literals for word in part}


def _unknown_word(words: Words, book: Phrasebook[Any], scope: Scope, read: Read) -> Mistake | None:
    own = _words_in(book, scope)
    terms = _words_in(scope.vocabulary.expressions, scope) | {word for name in scope.names for word in name}
    known = own | terms | _GRAMMAR_WORDS
    # A slip of the keys comes first: `that racer` may be unknown only because of one in the trigger.
    unnamed = (words[at : at + 2] for at, word in enumerate(words) if word.text == "that" and "that" not in known)
    that = next(unnamed, None)
    for at, word in enumerate(words):
        if word.text in known or word.text == "that" or word.text.isdigit() or "called" in texts(words[:at]):
            continue
        if word.text in _DIGITS:
            return scope.mistake((word,), f"numbers are written in digits; did you mean `{_DIGITS[word.text]}`?")
        if advice := next((advice for habit, advice in _HABITS.items() if word.text in habit), None):
            return scope.mistake((word,), advice)
        guess = nearest(word.text, known, cutoff=0.7)
        mended = tuple(Word(guess or "", each.node) if each is word else each for each in words)
        has_more = any(each.text not in known and not each.text.isdigit() for each in mended)
        if guess and (has_more or _could_match(mended, book, scope, read)):
            what = f"no {book.sort}" if guess in own and book is not scope.vocabulary.expressions else "unknown word"
            return scope.mistake((word,), f"{what} `{word.node}`; did you mean `{guess}`?")
        patterns = [each.pattern for each in scope.vocabulary.expressions.visible(scope.rule.shelf)]
        if at and guess and (holding := [each for each in patterns if any(guess in part for part in each.literals)]):
            return scope.mistake((word,), f"unknown word `{word.node}`; did you mean {_closest(mended, holding)}?")
        if texts(words[:at])[-2:] == ("me", POSSESSIVE) and book is not scope.vocabulary.values:
            advice = f"to keep a value of your own, add a line such as `remember my {word.node}: 0 to 9`"
            return scope.mistake((word,), f"unknown word `{word.node}`; {advice}")
        break
    return scope.mistake(that, "the trigger names no such thing; write `a racer` in it first") if that else None


def _could_match(words: Words, book: Phrasebook[Any], scope: Scope, read: Read) -> bool:
    if book is scope.vocabulary.expressions:
        return read(words, None) is not None
    # The slots of a trigger take more than terms.
    is_action = book is scope.vocabulary.actions
    return any(
        not is_action or all(read(span, None) for span in split)
        for wording in book.candidates(words, scope.rule.shelf)
        for split in wording.pattern.splits(words)
    )


def _card_for_racer(words: Words, scope: Scope, read: Read) -> Mistake | None:
    for start in range(len(words)):
        for end in range(min(start + 4, len(words)), start, -1):
            named = (Word("card", words[start].node), *words[start:end])
            if "card" not in texts(words) and isinstance(read(named, ir.CARD), ir.Constant):
                name = scope.quote(words[start:end])
                advice = f"to single out its racer, write `if that racer's card is the card {name}`"
                return scope.mistake(words[start:end], f"`{name}` is a card, not a racer; {advice}")
    return None


def _wrong_type(words: Words, patterns: list[Pattern], scope: Scope, read: Read) -> Mistake | None:
    for pattern in patterns:
        for split in pattern.splits(words):
            found = [read(span, None) for span in split]
            for span, slot, reading in zip(split, pattern.slots, found, strict=True):
                if reading and all(found) and not read(span, slot.type):
                    problem = f"`{scope.quote(span)}` is {describe(reading.type)}, but `{pattern}` needs"
                    advice = example(slot.type, reading.type, scope.quote(span))
                    return scope.mistake(span, f"{problem} {describe(slot.type)} here{advice}")
    return None


def example(wanted: ir.Type, found: ir.Type, written: str) -> str:
    """The end of a message about a term of the wrong type: how to get one of the right type."""
    owner = "my" if name_of(written) == ("me",) else f"{written}'s"
    examples = {
        (ir.NUMBER, ir.RACER): f"say which of that racer's numbers, as in `{owner} …`",
        (ir.NUMBER, ir.RACERS): f"to count them, write `the number of {written}`",
        (ir.TRUTH, ir.NUMBER): f"compare it, as in `{written} is 3`",
        (ir.TRUTH, ir.RACER): f"say something of that racer, as in `{written} is …`",
        (ir.TRUTH, ir.RACERS): f"to ask if there are any, write `the number of {written} > 0`",
        (ir.RACER, ir.RACERS): f"pick one first, with `choose rival from {written}`",
        (ir.CARD, ir.RACER): f"write `{owner} card`",
    }
    usual = {ir.RACER: "`me` or `that racer`", ir.RACERS: "`me` or `that racer`", ir.TRUTH: "`yes` or `no`"}
    options = usual.get(wanted) or listed([f"`{option}`" for option in wanted.options[:6]], "or")
    return f"; {examples.get((wanted, found)) or 'write one' + (options and f', such as {options}')}"


def _nearest_wording(words: Words, sort: str, patterns: list[Pattern], scope: Scope) -> Mistake:
    advice = f"did you mean {_closest(words, patterns)}?" if patterns else "this game declares none"
    turned = {other.shape for pattern in patterns if (other := pattern.turned())}
    if 0 < len(few := [f"`{each}`" for each in patterns if each.shape not in turned]) <= _FEW:
        advice = f"use {listed(few, 'or')}"
    return scope.mistake(words, f"no {sort} reads `{scope.quote(words)}`; {advice}")


def _closest(words: Words, patterns: list[Pattern]) -> str:
    written = set(texts(words))

    def likeness(pattern: Pattern) -> tuple[float, float]:
        shared = sum(not written.isdisjoint(literal) for literal in pattern.literals if literal != (POSSESSIVE,))
        ratio = SequenceMatcher(None, " ".join(texts(words)), str(pattern)).ratio()
        return shared - 0.4 * (len(pattern.literals) - shared), ratio

    return " or ".join(f"`{pattern}`" for pattern in sorted(patterns, key=likeness, reverse=True)[:2])
