"""Shows bad input: the place, the cause, the line with a caret under it, and a line that would load."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from textwrap import indent

from oracle.language.errors import BadInput, Mistake, each_of
from oracle.language.text import read_rules


def mistake_text(error: BadInput, *, with_offers: bool = True) -> str:
    lines_of, errors = cache(read_rules), each_of(error)
    lines = [(each.place.path, each.place.line - 1) if isinstance(each, Mistake) else ("", 0) for each in errors]
    offered = {}
    if with_offers and any(isinstance(each, Mistake) for each in errors):
        from oracle.language.offers import offers

        offered = offers(error)
    shown = [_shown(each, lines_of, line in offered) for each, line in zip(errors, lines, strict=True)]
    # An offer mends a whole line, so it follows that line's last mistake.
    for line, at in {line: at for at, line in enumerate(lines) if line in offered}.items():
        shown[at] += "\n  This would load:\n" + indent(offered[line], "    ")
    return "\n".join(shown)


def _shown(error: BadInput, lines_of: Callable[[Path], list[str]], has_offer: bool) -> str:
    heading = f"error: {error}"
    if not isinstance(error, Mistake):
        return heading
    heading = heading.removesuffix(error.aside) if has_offer else heading
    try:
        written = lines_of(Path(error.place.path))[error.place.line - 1].replace("\t", " ")
    except (BadInput, IndexError):
        return heading
    start = max(error.place.column - 80, 0)
    carets = " " * (error.place.column - 1 - start) + "^" * min(error.place.width, 80)
    return f"{heading}\n  {written[start : start + 160]}\n  {carets}"
