"""Bad input, as data: every refusal names its place and its cause."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

MAX_MISTAKES = 100
_LONG_WORD = 8

Item = TypeVar("Item")
Result = TypeVar("Result")
# Loads the same rules again, with other lines in place of some files.
Reload = Callable[[Mapping[str, list[str]]], object]


@dataclass(frozen=True)
class Place:
    """A stretch of one line of a file. Lines and columns count from 1."""

    path: str
    line: int
    column: int = 1
    width: int = 1


class BadInput(Exception):
    """Something that the user can mend. The command line prints it and exits with 2."""


class Mistake(BadInput):
    """A mistake at a known place in a `.rules` file."""

    def __init__(self, place: Place, message: str, meant: str | None = None, aside: str = "") -> None:
        """`meant` is what a slip of the keys has spoilt here. `aside` ends the message, unless a line is offered."""
        super().__init__(place, message, meant, aside)
        self.place, self.message, self.meant, self.aside = place, message + aside, meant, aside
        # The files that were read with this one, and a way to load them again.
        self.files: tuple[str, ...] = ()
        self.reload: Reload | None = None

    def __str__(self) -> str:
        return f"{self.place.path}:{self.place.line}:{self.place.column}: {self.message}"


class Several(BadInput):
    """All that one run found wrong, each on a line."""

    def __init__(self, errors: Sequence[BadInput]) -> None:
        super().__init__(errors)
        self.errors = tuple(errors[:MAX_MISTAKES])
        if len(errors) > MAX_MISTAKES:
            self.errors += (BadInput(f"there are more than {MAX_MISTAKES} mistakes; mend these first"),)

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))


def each_of(error: BadInput) -> tuple[BadInput, ...]:
    return error.errors if isinstance(error, Several) else (error,)


def refuse_all(errors: Iterable[BadInput]) -> None:
    """Raises them as one, if there are any."""
    if distinct := list({str(each): each for error in errors for each in each_of(error)}.values()):
        raise (distinct[0] if len(distinct) == 1 else Several(distinct)) from None


def each_or_refuse(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Goes on past a bad item, so that all of them are reported."""
    results, errors = [], list[BadInput]()
    for item in items:
        try:
            results.append(work(item))
        except BadInput as error:
            errors += each_of(error)
            if len(errors) > MAX_MISTAKES:
                break
    refuse_all(errors)
    return results


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {candidate.casefold(): candidate for candidate in sorted(known)}
    matches = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def respelt(word: str, known: Collection[str]) -> str | None:
    """The one known word of which this is a slip of the keys. Unlike `nearest`, it never makes `trip` of `untrip`."""
    word = word.casefold()
    for most in (1, 2) if len(word) >= _LONG_WORD else (1,):
        alike = (each for each in known if each[:1] == word[:1] or each[:2] == word[1::-1])
        if near := {each for each in alike if each != word and _is_within(word, each, most)}:
            # Of `pass` and `passes`, the writer of `pases` meant the one that keeps all of its letters.
            near = {each for each in near if set(word) <= set(each)} or near
            return min(near, key=lambda each: (-len(each), each)) if len({each[:4] for each in near}) == 1 else None
    return None


def _is_within(one: str, other: str, slips: int) -> bool:
    """A slip adds, drops or changes a letter, or swaps two."""
    while one and one[:1] == other[:1]:
        one, other = one[1:], other[1:]
    if not slips or not one or not other:
        return max(len(one), len(other)) <= slips
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    rests += [(one[2:], other[2:])] * (one[:2] == other[1::-1])
    return any(_is_within(*rest, slips - 1) for rest in rests)


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """Words a failed look-up, with the nearest name or else the few that exist."""
    names, word = list(known), word if len(word) <= 80 else word[:79] + "…"
    if guess := nearest(word, names):
        return f"no {what} `{word}`; did you mean `{guess}`?"
    if 0 < len(names) <= 12:
        return f"no {what} `{word}`; use one of {', '.join(f'`{name}`' for name in names)}"
    return f"no {what} `{word}`"
