"""Reads files as people save them, and compares names as people type them."""

from __future__ import annotations

import codecs
import os
import unicodedata
from pathlib import Path

from oracle.language.errors import BadInput
from oracle.language.typography import INVISIBLE, with_plain_indent

MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_RULES_BYTES = 1024 * 1024
MAX_LINES = 20_000
MAX_LINE_LETTERS = 10_000

_OWN_SUFFIXES = (".rules", ".json", ".toml")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    if path.suffix.lower() in _OWN_SUFFIXES and not os.path.realpath(path).lower().endswith(path.suffix.lower()):
        # A message shows the faulty line, so a link in a stranger's folder must not lead to a private file.
        raise BadInput(f"{path}: leads to something that is not a {path.suffix} file")
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file") from None
    except OSError as error:
        raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > most:
        raise BadInput(f"{path}: is larger than {most >> 20} MiB; split it into several files")
    return data


def read_text(path: Path, most: int = MAX_FILE_BYTES) -> str:
    """The file's text with Unix line ends and composed accents."""
    data = read_bytes(path, most)
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    raise BadInput(f"{path}: is not a text file; save it as plain text in UTF-8")


def read_rules(path: Path) -> list[str]:
    """The lines of a `.rules` file, as columns are counted in them."""
    lines = INVISIBLE.sub("", read_text(path, MAX_RULES_BYTES)).split("\n")
    if len(lines) > MAX_LINES:
        raise BadInput(f"{path}: has more than {MAX_LINES:,} lines; split it into several files")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LETTERS:
            raise BadInput(f"{path}:{number}: a line has at most {MAX_LINE_LETTERS:,} letters; split this one")
    return list(map(with_plain_indent, lines))


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return (encoding,)
    if b"\0" in data[:2]:
        return ("utf-16-be" if data[0] == 0 else "utf-16-le",)
    return ("utf-8", "cp1252")


def fold(text: str) -> str:
    """Lower case, with no accents or dots."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text.casefold().replace("œ", "oe").replace("æ", "ae"))
        text = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return text.lower().replace(".", "")


def name_key(name: str) -> str:
    """What is left of a name when case, accents, spaces and punctuation are set aside."""
    return "".join(letter for letter in fold(name) if letter.isalnum()) or name.strip()


def hyphenated(name: str) -> str:
    """A name as one plain word that still matches it, for a file or a command line."""
    return "-".join("".join(letter if letter.isalnum() else " " for letter in fold(name)).split())


def listed(items: list[str], last_word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last_word} {items[-1]}" if len(items) > 1 else "".join(items)
