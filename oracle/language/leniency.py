"""A line is read by the game's own wordings first, and with the everyday ones only if that fails.

So no everyday wording can change what a line already meant, and a game that uses none pays nothing for them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from oracle.language import ir
from oracle.language.errors import Mistake
from oracle.language.joining import NUMBERS
from oracle.language.syntax import Node
from oracle.language.vocabulary import Manner, Scope
from oracle.language.words import EVERYDAY_WORDS, Name, Slot, Word, Words, name_of, texts, words_of

Result = TypeVar("Result")

_SAME: dict[str, Name] = {word: (str(value),) for value, word in enumerate(NUMBERS)} | {
    word: name_of(meant)
    for words, meant in {
        "you yourself": "me",
        "your": "my",
        "he him she himself herself themselves itself": "them",
        "his its": "their",
        "everybody": "everyone",
        "anybody": "anyone",
        "somebody": "someone",
        "no-one": "nobody",
        "did": "does",
        "whom": "who",
    }.items()
    for word in words.split()
}
_POINTING = frozenset(name_of("that it he him his she her"))


class Unread(Mistake):
    """A phrase fits no wording. It says no more, since another manner of reading is still to be tried."""


def leniently(scope: Scope, node: Node, build: Callable[[], Result]) -> Result:
    """`build` must note no mistake, and leave nothing behind if it fails."""
    vocabulary = scope.vocabulary
    if vocabulary.manner:
        return build()
    found: list[Mistake] = []
    manners: tuple[Manner, ...] = ("strict", "everyday")
    for manner in manners:
        try:
            with vocabulary.afresh(manner, explains=False):
                return build()
        except Mistake as mistake:
            found.append(mistake)
    for known in found:
        if not isinstance(known, Unread):
            raise known
    try:
        with vocabulary.afresh("strict"):
            return build()
    except Mistake as mistake:
        if not _blames_an_everyday_word(mistake, words_of(node), scope):
            raise
    with vocabulary.afresh("everyday"):
        return build()


def _blames_an_everyday_word(mistake: Mistake, words: Words, scope: Scope) -> bool:
    """If so, the mistake lies elsewhere."""

    def known(manner: Manner) -> set[str]:
        with scope.vocabulary.afresh(manner):
            patterns = (each.pattern for book in scope.vocabulary.books for each in book.visible(scope.rule.shelf))
            return {word for pattern in patterns for forms in pattern.literals for word in forms}

    blamed = {word.text for word in words if scope.source.place(word.node) == mistake.place}
    if not scope.echoes.get(("them",)):
        blamed -= _POINTING
    respelt = set(texts(words)) - set(texts(respelled(words, scope)))
    return not (blamed - known("strict")).isdisjoint(known("everyday") | respelt | EVERYDAY_WORDS)


def respelled(words: Words, scope: Scope) -> Words:
    """With each synonym in its usual form. The writer's own words are left alone."""
    vocabulary = scope.vocabulary
    if scope.rule.on_demand:
        return words
    own = {word for name in scope.names for word in name}.union(
        *(vocabulary.own_words.get(shelf, ()) for shelf in (scope.rule.shelf, ir.NO_CARD))
    )
    plain: list[Word] = []
    for at, word in enumerate(words):
        following = words[at + 1].text if at + 1 < len(words) else ""
        is_a_pronoun = word.text == "one" and (following == "of" or texts(words[:at])[-1:] in (("no",), ("that",)))
        same = _SAME.get(word.text) if word.text not in own and not is_a_pronoun else None
        plain += (Word(text, word.node) for text in same) if same else [word]
    result, at = list[Word](), 0
    while at < len(plain):
        length, meant = _synonym(texts(plain[at:]), own, scope)
        if length:
            result += (Word(text, plain[at + min(index, length - 1)].node) for index, text in enumerate(meant))
        else:
            result.append(plain[at])
        at += length or 1
    return tuple(result) or words


def _synonym(rest: Name, own: set[str], scope: Scope) -> tuple[int, Name]:
    """The longest that these words begin with."""
    best: tuple[int, Name] = 0, ()
    for pattern, meant in scope.vocabulary.synonyms.get(rest[0], ()):
        parts = pattern.parts
        if best[0] < len(parts) <= len(rest) and (len(parts) > 1 or rest[0] not in own):  # noqa: SIM102
            if all(not isinstance(part, Slot) and word in part for part, word in zip(parts, rest, strict=False)):
                best = len(parts), meant
    return best
