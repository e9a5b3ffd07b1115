"""An edit of a card is a few splices of its file, and what they mean for its printed texts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product

# Of a printed text and its language: the text as it has to be now, or None if it takes more than a word or two.
Retelling = Callable[[str, str], str | None]


def as_it_is(text: str, lang: str) -> str:
    return text


def anew(text: str, lang: str) -> None:
    return None


@dataclass(frozen=True)
class Splice:
    """Its ends count the letters of the file as it was saved."""

    start: int
    end: int
    text: str
    # Of two insertions at one place, the lower comes first.
    rank: int = 0
    # What it says instead if it follows another insertion of its rank there.
    following: str | None = None

    def overlaps(self, other: Splice) -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, eq=False)
class Edit:
    # Edits of one family are variations on one idea.
    family: str
    summary: str
    splices: tuple[Splice, ...]
    retold: Retelling = anew
    # It makes the rule do what the text says, so the text must not give way.
    follows_the_text: bool = False
    # Its condition has still to be added to the texts, in words that only the edited card's read-back has.
    adds_a_condition: bool = False
    # It gives up something that the designer asked for.
    is_last_resort: bool = False

    def goes_with(self, other: Edit) -> bool:
        return not any(one == two or one.overlaps(two) for one, two in product(self.splices, other.splices))


def spliced(text: str, splices: Iterable[Splice], start: int = 0, end: int | None = None) -> str:
    """The stretch of the text from `start` to `end`, which holds all the splices."""
    parts, last = list[str](), None
    for each in sorted(splices, key=lambda each: (each.start, each.end, each.rank)):
        follows = last is not None and (last.start, last.end, last.rank) == (each.start, each.end, each.rank)
        parts += text[start : each.start], each.following if follows and each.following else each.text
        start, last = max(start, each.end), each
    return "".join([*parts, text[start:end]])


def retold(text: str, lang: str, edits: Sequence[Edit]) -> str | None:
    for edit in edits:
        if (changed := edit.retold(text, lang)) is None:
            return None
        text = changed
    return text
