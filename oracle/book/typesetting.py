"""Runs one of the Typst templates in `print/` on some data."""

from __future__ import annotations

import json
from pathlib import Path

import typst

from oracle.book.content import Book
from oracle.engine.cases import Json

_TEMPLATES = Path(__file__).parent / "print"


def _compiler(template: str, book: Book, data: dict[str, Json]) -> typst.Compiler:
    lang = book.language.code
    data |= {"title": book.title, "lang": lang if lang.isascii() and lang.isalpha() and len(lang) in (2, 3) else "en"}
    return typst.Compiler(_TEMPLATES / f"{template}.typ", sys_inputs={"data": json.dumps(data)})


def typeset(template: str, book: Book, data: dict[str, Json]) -> bytes:
    pdf = _compiler(template, book, data).compile(format="pdf")
    assert isinstance(pdf, bytes)
    return pdf


def queried(template: str, book: Book, data: dict[str, Json], label: str) -> list[Json]:
    """The values that the template leaves under a label."""
    values: list[Json] = json.loads(_compiler(template, book, data).query(f"<{label}>", field="value"))
    return values
