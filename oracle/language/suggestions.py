"""Says why a phrase matched no wording: which part was understood, and which word was not."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from oracle.language import ir
from oracle.language.errors import Mistake, respelt
from oracle.language.kernel import describe
from oracle.language.text import listed
from oracle.language.vocabulary import Phrasebook, Scope
from oracle.language.words import EVERYDAY_WORDS, GROUP, POSSESSIVE, Pattern, Slot, Word, Words, name_of, texts

Read = Callable[[Words, ir.Type | None], ir.Expression | None]
Parts = tuple[tuple[str, ...] | Slot, ...]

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
_MOST_KIN = 3
# They open wordings, but do not tell which one was meant.
_NO_VERBS = _GRAMMAR_WORDS | set(name_of("me at before after make get start being"))
_LIMITS = ("once", "twice")


def explain_mismatch(words: Words, book: Phrasebook[Any], scope: Scope, read: Read) -> Mistake:
    patterns = _patterns(book, scope)
    return (
        _run_on(words, book, scope)
        or _unknown_word(words, book, scope, read)
        or _card_for_racer(words, scope, read)
        or _cut_short(words, patterns, scope, read)
        or _wrong_type(words, patterns, scope, read)
        or _in_part(words, book, scope, read)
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
    known = own | terms | _GRAMMAR_WORDS | (EVERYDAY_WORDS if scope.vocabulary.is_open else set())
    # A slip of the keys comes first: `that racer` may be unknown only because of one in the trigger.
    unnamed = (words[at : at + 2] for at, word in enumerate(words) if word.text == "that" and "that" not in known)
    that = next(unnamed, None)
    for at, word in enumerate(words):
        # A game may have `one` in a wording of its own.
        if word.text in _DIGITS and (word.text not in known or _could_match(_put(words, at, "1"), book, scope, read)):
            return scope.mistake((word,), f"numbers are written in digits; did you mean `{_DIGITS[word.text]}`?")
        if word.text in known or word.text == "that" or word.text.isdigit() or "called" in texts(words[:at]):
            continue
        if advice := next((advice for habit, advice in _HABITS.items() if word.text in habit), None):
            return scope.mistake((word,), advice)
        if card := _card_for_racer(words, scope, read):
            return card
        guess = respelt(word.text, known)
        mended = _put(words, at, guess or "")
        has_more = any(each.text not in known | {"that"} and not each.text.isdigit() for each in mended)
        problem = _understood_but(words, at, book, scope, read)
        if guess and (has_more or _could_match(mended, book, scope, read)):
            return Mistake(scope.source.place(word.node), f"{problem}; did you mean `{guess}`?", guess)
        if texts(words[:at])[-2:] == ("me", POSSESSIVE) and book is not scope.vocabulary.values:
            advice = f"; to keep a value of your own, add a line such as `remember my {word.node}: 0 to 9`"
            return Mistake(scope.source.place(word.node), problem, aside=advice)
        return Mistake(scope.source.place(word.node), problem, aside=_kindred(words, book, scope, read))
    return scope.mistake(that, "the trigger names no such thing; write `a racer` in it first") if that else None


def _put(words: Words, at: int, text: str) -> Words:
    return (*words[:at], Word(text, words[at].node), *words[at + 1 :])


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


# ---- How far a phrase was understood ----


def _fills(span: Words, slot: Slot, read: Read) -> bool:
    is_any = span[0].text in ("a", "any", "another") and texts(span[1:]) == name_of(slot.type.name)
    return is_any or read(span, slot.type) is not None


def _beginnings(words: Words, parts: Parts, read: Read, at: int = 0) -> Iterator[tuple[int, Parts]]:
    """Each count of words that the start of a wording accounts for, with the parts of it that are left."""
    yield at, parts
    if not parts or at == len(words):
        return
    if at and words[at].text == "not" and words[at - 1].text in ("is", "has"):
        yield from _beginnings(words, parts, read, at + 1)
    if isinstance(part := parts[0], Slot):
        ends = [end for end in range(at + 1, len(words) + 1) if _fills(words[at:end], part, read)]
    else:
        ends = [at + 1] * (words[at].text in part)
    for end in ends:
        yield from _beginnings(words, parts[1:], read, end)


def _understood(words: Words, patterns: list[Pattern], read: Read) -> tuple[int, list[Parts]]:
    """How many words begin some wording, and how each such wording goes on."""
    found = [each for pattern in patterns for each in _beginnings(words, pattern.parts, read)]
    most = max((count for count, _ in found), default=0)
    return most, [rest for count, rest in found if count == most]


def _reach(words: Words, book: Phrasebook[Any], scope: Scope, read: Read) -> int:
    """How many words begin some wording, with those that begin a term in its next slot."""
    count, rests = _understood(words, _patterns(book, scope), read)
    if count and any(rest and isinstance(rest[0], Slot) for rest in rests):
        terms = [each for each in _patterns(scope.vocabulary.expressions, scope) if not isinstance(each.parts[0], Slot)]
        more, rests = _understood(words[count:], terms, read)
        # A whole term that the slot did not take is itself the culprit.
        count += more * (all(rests) and count + more < len(words))
    # `my` is two words, and is understood wholly or not at all.
    return count - (0 < count < len(words) and words[count].node is words[count - 1].node)


def _patterns(book: Phrasebook[Any], scope: Scope) -> list[Pattern]:
    return [wording.pattern for wording in book.visible(scope.rule.shelf)]


def _understood_but(words: Words, at: int, book: Phrasebook[Any], scope: Scope, read: Read) -> str:
    count, culprit = min(_reach(words, book, scope, read), at), f"`{scope.quote(words[at : at + 1])}`"
    before = words[:count] or (words[:at] if at and read(words[:at], None) else ())
    ends = (words[start:] for start in range(at + 1, len(words)) if words[start].node is not words[at].node)
    after = next((span for span in ends if not span[0].text.isdigit() and read(span, None)), ())
    parts = [f"`{scope.quote(span)}`" for span in (before, after) if span]
    understood = f"{listed(parts)} {'are' if parts[1:] else 'is'} understood" if parts else ""
    if not at:
        return f"no {book.sort} begins with {culprit}" + (understood and f", though {understood}")
    return f"{understood}, but not {culprit}" if parts else f"{culprit} is not understood"


def _cut_short(words: Words, patterns: list[Pattern], scope: Scope, read: Read) -> Mistake | None:
    count, rests = _understood(words, patterns, read)
    if count < len(words):
        return None
    options = (describe(rest[0].type) if isinstance(rest[0], Slot) else f"`{rest[0][0]}`" for rest in rests if rest)
    wanted = sorted(set(options), key=lambda option: (option[0] == "`", option))
    advice = f"{listed(wanted, 'or')} should follow" if 0 < len(wanted) <= _FEW else "more should follow"
    return scope.mistake(words, f"`{scope.quote(words)}` is understood, but is not whole; {advice}")


def _in_part(words: Words, book: Phrasebook[Any], scope: Scope, read: Read) -> Mistake:
    """Every word is known, but not in this order."""
    count = _reach(words, book, scope, read)
    problem = _understood_but(words, count, book, scope, read) + " here" * bool(count)
    return Mistake(scope.source.place(words[count].node), problem, aside=_kindred(words, book, scope, read))


def _kindred(words: Words, book: Phrasebook[Any], scope: Scope, read: Read) -> str:
    """The end of a message: all the wordings of a game that has few, or those that have the phrase's verb."""
    patterns = _patterns(book, scope)
    turned = {other.shape for pattern in patterns if (other := pattern.turned())}
    patterns = [each for each in patterns if each.shape not in turned]
    if len(patterns) <= _FEW:
        return f"; this game has {_forms(patterns)}" if patterns else f"; this game declares no {book.sort}"
    if book is scope.vocabulary.expressions:
        return ""
    for word in words:
        stems = {word.text, word.text.removesuffix("s")} - _NO_VERBS
        kin = {each: _understood(words, [each], read)[0] for each in patterns if stems & set(each.literals[0])}
        # Of many, only those that the phrase follows furthest say anything.
        closest = [each for each, count in kin.items() if len(kin) <= _MOST_KIN or count == max(kin.values())]
        if kin:
            return f"; `{word.node}` is used as in {_forms(closest)}" if len(closest) <= _MOST_KIN else ""
    return ""


def _forms(patterns: list[Pattern]) -> str:
    forms = (re.sub(r"\(([^()]*)\)", lambda slot: slot[1].upper(), str(each)) for each in patterns)
    return listed(list(dict.fromkeys(f"`{form}`" for form in forms)))
