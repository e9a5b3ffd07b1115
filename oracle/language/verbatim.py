"""A text file exactly as it was saved, so that a part of it can change and the rest stay byte for byte."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from oracle.language.errors import BadInput
from oracle.language.text import read_bytes

_MARK = "\ufeff"
# A mark of UTF-32 begins like one of UTF-16.
_UNICODE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def unicode_encoding(data: bytes) -> str | None:
    """None for a file in a code page, which its bytes do not name."""
    marked = [encoding for encoding in _UNICODE if data.startswith(_MARK.encode(encoding))]
    even, odd = data[0::2].count(0), data[1::2].count(0)
    encoding = marked[0] if marked else "utf-16-be" if even > odd else "utf-16-le" if odd else "utf-8"
    try:
        data.decode(encoding)
    except UnicodeError:
        return None
    return encoding


@dataclass(frozen=True)
class Verbatim:
    path: Path
    # With its own line ends and accents, but without its byte-order mark.
    text: str = ""
    encoding: str = "utf-8"
    mark: str = ""

    @classmethod
    def read(cls, path: Path) -> Verbatim:
        data = read_bytes(path)
        encoding = unicode_encoding(data) or "cp1252"
        try:
            text = data.decode(encoding)
        except UnicodeError:
            raise BadInput(f"{path}: is not a text file; save it as plain text in UTF-8") from None
        return cls(path, text.removeprefix(_MARK), encoding, _MARK * text.startswith(_MARK))

    @property
    def lines(self) -> list[str]:
        """Each with its end."""
        return _LINE.findall(self.text)

    @property
    def line_end(self) -> str:
        first = re.search(r"\r\n|\r|\n", self.text)
        return first.group() if first else "\n"

    def encoded(self, text: str) -> bytes:
        """Another text, saved the same way."""
        try:
            return (self.mark + text).encode(self.encoding)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise BadInput(f"{self.path}: its encoding has no `{letter}`; save this file as UTF-8 first") from None
