"""Writes CSV in which text stays text: no cell is one that a spreadsheet would run as a formula."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Apostrophes are looked past, so that a text's own is not mistaken for the guard when it is read back.
_FORMULA = r"[\s\"']*[-=+@＝＋－＠]"


def printable(text: str) -> str:
    return _CONTROL.sub("?", text)


def guarded(text: str, separator: str = ",") -> str:
    """A spreadsheet may cut a line at the other separator, where the quotes do not hold, so that is guarded too."""
    other = ";" if separator == "," else ","
    return re.sub(rf"((?:^|{other})(?={_FORMULA})|{separator}(?='{_FORMULA}))", r"\1'", printable(text))


def unguarded(cell: str) -> str:
    return re.sub(rf"(^|[,;])'(?={_FORMULA})", r"\1", cell)


def csv_file(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    """Every `str` is guarded, so give figures as numbers."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [guarded(cell, separator) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Without the byte order mark, Excel misreads accents.
    return text.getvalue().encode("utf-8-sig")
