"""Turns bytes into text: UTF-8, or what a byte-order mark says. No encoding is ever guessed."""

from __future__ import annotations

import re

from oracle.language.errors import BadInput

MARK = "\ufeff"

# A mark of UTF-32 begins like one of UTF-16.
_MARKED = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_HOW_TO_SAVE = "save it as plain text in UTF-8 (Notepad: Save As, Encoding; TextEdit: Save As, Plain Text Encoding)"


class Undecodable(BadInput):
    def __init__(self, place: str, encoding: str) -> None:
        super().__init__(place, encoding)
        self.problem = f"{place}: this is not text in {encoding.upper()}"

    def __str__(self) -> str:
        return f"{self.problem}; {_HOW_TO_SAVE}"


def encoding_of(data: bytes, unmarked: str = "utf-8") -> str:
    return next((each for each in _MARKED if data.startswith(MARK.encode(each))), unmarked)


def decode(data: bytes, source: object, unmarked: str = "utf-8") -> str:
    """The text as it was saved, with its mark. `source` names it in a refusal."""
    encoding = encoding_of(data, unmarked)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = data[: error.start].decode(encoding, "replace") + "\0"
    # No text has this in it, but UTF-16 with no mark would pass for UTF-8 that does.
    if (fault := text.find("\0")) >= 0:
        line = len(re.findall(r"\r\n|\r|\n", text[:fault])) + 1
        raise Undecodable(f"{source}:{line}", encoding)
    return text
