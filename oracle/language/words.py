"""Phrases as lists of words, and the wordings with slots that they are matched against."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from lark import Token, Tree

from oracle.language import ir
from oracle.language.syntax import Node
from oracle.language.text import fold

POSSESSIVE = "'s"
GROUP = "(…)"

# English inflects where the language does not, so these all read as one word. "The" is never needed.
_SAME_WORD = {
    "the": (),
    "i": ("me",),
    "myself": ("me",),
    "my": ("me", POSSESSIVE),
    "they": ("them",),
    "their": ("them", POSSESSIVE),
    "am": ("is",),
    "are": ("is",),
    "were": ("was",),
    "have": ("has",),
    "do": ("does",),
    "an": ("a",),
    "'": (POSSESSIVE,),
    "i'm": ("me", "is"),
    "i've": ("me", "has"),
    "they're": ("them", "is"),
    "can't": ("cannot",),
    **dict.fromkeys(("isn't", "aren't"), ("is", "not")),
    **dict.fromkeys(("wasn't", "weren't"), ("was", "not")),
    **dict.fromkeys(("hasn't", "haven't"), ("has", "not")),
    **dict.fromkeys(("doesn't", "don't", "didn't"), ("does", "not")),
}

# The everyday grammar understands these with no declaration.
EVERYDAY_WORDS = frozenset(
    "every each all everyone else most fewest least exactly between up or and , double triple halve increase reduce "  # noqa: SIM905
    "decrease would pick unless if while either both dice sum higher lower per can cannot".split()
)

Name = tuple[str, ...]
Filling = TypeVar("Filling")


@dataclass(frozen=True, eq=False)
class Word:
    text: str
    node: Token | Node


Words = tuple[Word, ...]


def normal(word: str) -> Name:
    folded = fold(word)
    return _SAME_WORD.get(folded, (folded,))


def name_of(text: str) -> Name:
    return tuple(part for word in text.replace(POSSESSIVE, " 's").split() for part in normal(word))


def words_of(node: Node) -> Words:
    words: list[Word] = []
    for child in node.children:
        if isinstance(child, Tree) and child.data == "group":
            words.append(Word(GROUP, child))
        elif isinstance(child, Tree):
            words += words_of(child)
        elif child is not None:
            words += (Word(text, child) for text in normal(child))
    return tuple(words)


def texts(words: Sequence[Word]) -> Name:
    return tuple(word.text for word in words)


def supplied(text: str, near: Words) -> Words:
    """Words that the writer left out. A mistake in them is shown where `near` begins."""
    return tuple(Word(word, near[0].node) for word in name_of(text))


def find(name: Name, words: Words) -> int | None:
    """Where these words first stand in a row."""
    written = texts(words)
    return next((at for at in range(len(words) - len(name) + 1) if written[at : at + len(name)] == name), None)


@dataclass(frozen=True)
class Slot:
    name: Name
    type: ir.Type


class Pattern:
    """A wording such as `(mover: racer) pass/passes (rival: racer)`."""

    def __init__(self, parts: Sequence[tuple[str, ...] | Slot]) -> None:
        self.parts = tuple(parts)
        self.slots = tuple(part for part in parts if isinstance(part, Slot))
        self.literals = tuple(part for part in parts if not isinstance(part, Slot))

    @classmethod
    def of(cls, *parts: str | ir.Type) -> Pattern:
        built: list[tuple[str, ...] | Slot] = []
        for part in parts:
            built += [(word,) for word in name_of(part)] if isinstance(part, str) else [Slot((part.name,), part)]
        return cls(built)

    def __str__(self) -> str:
        shown = (f"({part.type.name})" if isinstance(part, Slot) else part[0] for part in self.parts)
        return " ".join(shown).replace("me 's", "my").replace(" 's", POSSESSIVE)

    @property
    def shape(self) -> tuple[object, ...]:
        """Two patterns of one shape cannot be told apart."""
        return tuple(part.type if isinstance(part, Slot) else part[0] for part in self.parts)

    def turned(self) -> Pattern | None:
        """`(racer)'s space` may also be written `the space of (racer)`."""
        if len(self.slots) == 1 and self.parts[:2] == (self.slots[0], (POSSESSIVE,)):
            return Pattern([*self.parts[2:], ("of",), self.slots[0]])
        return None

    def fits(self, present: frozenset[str]) -> bool:
        return all(not present.isdisjoint(literal) for literal in self.literals)

    def splits(self, words: Words) -> Iterator[tuple[Words, ...]]:
        """Every way to share the words among the slots."""
        if self.parts and words:
            # Most phrases are told from a wording by their first or last word.
            for part, word in ((self.parts[0], words[0]), (self.parts[-1], words[-1])):
                if not isinstance(part, Slot) and word.text not in part:
                    return iter(())
        return self._splits(words, 0, set())

    def _splits(self, words: Words, first_part: int, dead_ends: set[tuple[int, int]]) -> Iterator[tuple[Words, ...]]:
        if first_part == len(self.parts) or not words:
            if first_part == len(self.parts) and not words:
                yield ()
            return
        part = self.parts[first_part]
        if not isinstance(part, Slot):
            if words[0].text in part:
                yield from self._splits(words[1:], first_part + 1, dead_ends)
            return
        if (first_part, len(words)) in dead_ends:
            return
        rest = None
        longest = len(words) - (len(self.parts) - first_part - 1)
        for length in range(longest if first_part == len(self.parts) - 1 else 1, longest + 1):
            for rest in self._splits(words[length:], first_part + 1, dead_ends):
                yield (words[:length], *rest)
        if rest is None:
            dead_ends.add((first_part, len(words)))

    def match(self, words: Words, fill: Callable[[Words, Slot], Filling | None]) -> tuple[Filling, ...] | None:
        """The first split whose every slot can be filled."""
        for split in self.splits(words):
            filled = []
            for span, slot in zip(split, self.slots, strict=True):
                if (filling := fill(span, slot)) is None:
                    break
                filled.append(filling)
            else:
                return tuple(filled)
        return None
