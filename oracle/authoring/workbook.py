"""Rows of texts to and from an `.xlsx` workbook."""

from __future__ import annotations

import io
import itertools
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from oracle.language.errors import BadInput
from oracle.language.text import MAX_FILE_BYTES, read_bytes
from oracle.wording.spreadsheets import guarded, printable, unguarded

_AS_TEXT = "@"
_MOST_COLUMNS = 1000
_SPARE_COLUMNS = 20


class Spoilt(str):
    """A cell that the spreadsheet has made something else of than text: an error, a date, a formula with no result."""


@dataclass(frozen=True)
class Workbook:
    # By the name of each tab: its rows that hold anything, each with its number.
    tabs: dict[str, list[tuple[int, list[str]]]]
    # Whether it has comments, pictures or coloured cells.
    is_marked_up: bool


def workbook_file(rows: Sequence[Sequence[str]]) -> bytes:
    """Cells are formatted as text, and so are the empty columns beside them, or a typed `+1` would be a formula."""
    book = openpyxl.Workbook()
    tab = book.worksheets[0]
    tab.title, tab.freeze_panes = "texts", "B2"
    for number, heading in enumerate([*rows[0], *["text"] * _SPARE_COLUMNS], 1):
        column = tab.column_dimensions[get_column_letter(number)]
        column.width, column.number_format = 60 if heading.startswith("text") else 20, _AS_TEXT
    for line, row in enumerate(rows, 1):
        for number, text in enumerate(row, 1):
            # An import takes a CSV's guards off, since that may have been saved as a workbook.
            cell = tab.cell(line, number, (printable(text) if unguarded(text) == text else guarded(text)) or None)
            cell.data_type, cell.number_format = "s" if text else "n", _AS_TEXT
            cell.alignment, cell.font = Alignment(vertical="top", wrap_text=number < len(row)), Font(bold=line == 1)
    book.save(file := io.BytesIO())
    return file.getvalue()


def read_workbook(path: Path) -> Workbook:
    file = io.BytesIO(read_bytes(path))
    try:
        parts = zipfile.ZipFile(file).infolist()
        if sum(part.file_size for part in parts) > MAX_FILE_BYTES:
            raise BadInput(f"{path}: holds more than {MAX_FILE_BYTES >> 20} MiB; split it into several files")
        with warnings.catch_warnings(action="ignore"):
            results, formulas = (openpyxl.load_workbook(file, read_only=True, data_only=each) for each in (True, False))
            tabs = {tab.title: list(_rows(tab, formulas[tab.title])) for tab in results.worksheets}
            cells = (cell for rows in tabs.values() for _, row in rows for cell, _ in row)
            is_marked_up = any(cell.fill and cell.fill.fill_type for cell in cells)
    except (BadInput, MemoryError):
        raise
    except Exception:
        # openpyxl lets through whatever its zip and XML readers raise.
        raise BadInput(f"{path}: this is not an .xlsx workbook, or it is damaged, or it has a password") from None
    is_marked_up |= any(word in part.filename.lower() for part in parts for word in ("comment", "media"))
    texts = {name: [(line, list(itertools.starmap(_text, row))) for line, row in rows] for name, rows in tabs.items()}
    return Workbook(texts, is_marked_up)


def _rows(results: Any, formulas: Any) -> Iterator[tuple[int, list[tuple[Any, Any]]]]:
    # The size that a file states is often wrong.
    results.reset_dimensions()
    formulas.reset_dimensions()
    for line, (row, typed) in enumerate(zip(results.rows, formulas.values, strict=True), 1):
        if any(each is not None for each in typed):
            yield line, list(itertools.islice(zip(row, typed, strict=True), _MOST_COLUMNS))


def _text(cell: Any, typed: object) -> str:
    if cell.value is None:
        return "" if typed is None or cell.data_type == "str" else Spoilt(typed)
    if cell.data_type == "e" or type(cell.value) not in (str, int):
        return Spoilt(cell.value)
    # Excel writes a carriage return so.
    return str(cell.value).replace("_x000D_", "")
