"""Runs one of the Typst templates in `print/` on some data, in a folder that holds only them and their pictures."""

from __future__ import annotations

import json
import shutil
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typst

from oracle.book.artwork import Asset
from oracle.book.content import Book
from oracle.engine.cases import Json

_TEMPLATES = Path(__file__).parent / "print"
# No font has this one.
_NO_LETTER = "\U0010fffd"


class Press:
    def __init__(self, book: Book, folder: Path) -> None:
        lang = book.language.code
        lang = lang if lang.isascii() and lang.isalpha() and len(lang) in (2, 3) else "en"
        self._folder, self._data = folder, {"title": book.title, "lang": lang}
        self._fonts = typst.Fonts(font_paths=[folder])

    def _compiler(self, template: str, data: dict[str, Json]) -> typst.Compiler:
        inputs = {"data": json.dumps(self._data | data)}
        return typst.Compiler(self._folder / f"{template}.typ", font_paths=self._fonts, sys_inputs=inputs)

    def pdf(self, template: str, data: dict[str, Json]) -> bytes:
        pdf = self._compiler(template, data).compile(format="pdf")
        assert isinstance(pdf, bytes)
        return pdf

    def queried(self, template: str, data: dict[str, Json], label: str) -> list[Json]:
        """The values that the template leaves under a label."""
        values: list[Json] = json.loads(self._compiler(template, data).query(f"<{label}>", field="value"))
        return values

    def without_glyph(self, text: str, font: dict[str, Json], *, or_any: bool) -> set[str]:
        """Those of its letters that the font, `or_any` other at hand, draws as it draws one that does not exist."""
        letters = sorted({each for each in text if unicodedata.category(each) not in ("Zs", "Cc", "Cf", "Mn")})
        if not letters:
            return set()
        data = {"letters": [_NO_LETTER, *letters], "font": font, "fallback": or_any}
        pages = self._compiler("glyphs", data).compile(format="svg")
        assert isinstance(pages, list)
        return {letter for letter, page in zip(letters, pages[1:], strict=True) if page == pages[0]}


@contextmanager
def press(book: Book, assets: Iterable[Asset] = ()) -> Iterator[Press]:
    with tempfile.TemporaryDirectory(prefix="oracle-print-") as name:
        for template in _TEMPLATES.glob("*.typ"):
            shutil.copyfile(template, Path(name, template.name))
        for asset in assets:
            Path(name, asset.file).write_bytes(asset.content)
        yield Press(book, Path(name))


def typeset(template: str, book: Book, data: dict[str, Json]) -> bytes:
    with press(book) as running:
        return running.pdf(template, data)
