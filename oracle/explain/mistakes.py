"""Shows bad input: the place, the cause, and the line with a caret under it."""

from __future__ import annotations

from pathlib import Path

from oracle.language.errors import BadInput, Mistake
from oracle.language.text import read_text


def mistake_text(error: BadInput) -> str:
    lines = [f"error: {error}"]
    if isinstance(error, Mistake):
        try:
            written = read_text(Path(error.place.path)).split("\n")[error.place.line - 1]
        except (BadInput, IndexError):
            return lines[0]
        content = written.lstrip()
        shown = written[: len(written) - len(content)].expandtabs(4) + content.replace("\t", " ")
        start = max(error.place.column - 80, 0)
        carets = " " * (error.place.column - 1 - start) + "^" * min(error.place.width, 80)
        lines += [f"  {shown[start : start + 160]}", f"  {carets}"]
    return "\n".join(lines)
