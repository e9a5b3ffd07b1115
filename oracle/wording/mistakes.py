"""Shows bad input: the place, the cause, and the line with a caret under it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path

from oracle.language.errors import BadInput, Mistake, each_of
from oracle.language.text import read_rules


def mistake_text(error: BadInput) -> str:
    lines_of = cache(read_rules)
    return "\n".join(_shown(each, lines_of) for each in each_of(error))


def _shown(error: BadInput, lines_of: Callable[[Path], list[str]]) -> str:
    heading = f"error: {error}"
    if not isinstance(error, Mistake):
        return heading
    try:
        written = lines_of(Path(error.place.path))[error.place.line - 1].replace("\t", " ")
    except (BadInput, IndexError):
        return heading
    start = max(error.place.column - 80, 0)
    carets = " " * (error.place.column - 1 - start) + "^" * min(error.place.width, 80)
    return f"{heading}\n  {written[start : start + 160]}\n  {carets}"
