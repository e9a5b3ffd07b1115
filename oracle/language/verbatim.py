"""A text file exactly as it was saved, so that a part of it can change and the rest stay byte for byte."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from oracle.language.decoding import MARK, decode, encoding_of
from oracle.language.text import read_bytes

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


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
        text = decode(data, path)
        return cls(path, text.removeprefix(MARK), encoding_of(data), MARK * text.startswith(MARK))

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
        return (self.mark + text).encode(self.encoding)
