"""Bad input, as data: every refusal names its place and its cause."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass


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

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(place, message)
        self.place = place
        self.message = message

    def __str__(self) -> str:
        return f"{self.place.path}:{self.place.line}:{self.place.column}: {self.message}"


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {candidate.casefold(): candidate for candidate in sorted(known)}
    matches = difflib.get_close_matches(word.casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """Words a failed look-up, with the nearest name or else the few that exist."""
    names = list(known)
    if guess := nearest(word, names):
        return f"no {what} `{word}`; did you mean `{guess}`?"
    if 0 < len(names) <= 12:
        return f"no {what} `{word}`; use one of {', '.join(f'`{name}`' for name in names)}"
    return f"no {what} `{word}`"
