"""Reads files as people save them, and compares names as people type them."""

from __future__ import annotations

import os
import unicodedata
from functools import lru_cache
from pathlib import Path

from oracle.language.decoding import MARK, decode
from oracle.language.errors import BadInput
from oracle.language.typography import INVISIBLE, with_plain_indent

MAX_FILE_BYTES = 32 * 1024 * 1024
MAX_RULES_BYTES = 1024 * 1024
MAX_LINES = 20_000
MAX_LINE_LETTERS = 10_000

_OWN_SUFFIXES = (".rules", ".json", ".toml")


def cause_of(error: OSError) -> str:
    """Windows says no more than "permission denied" of a file that a spreadsheet has open."""
    held = "; if it is open in another program, such as a spreadsheet, close it there"
    return f"{error.strerror}{held * isinstance(error, PermissionError)}"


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
        raise BadInput(f"{path}: cannot be read: {cause_of(error)}") from None
    if len(data) > most:
        raise BadInput(f"{path}: is larger than {most >> 20} MiB; split it into several files")
    return data


def read_text(path: Path, most: int = MAX_FILE_BYTES) -> str:
    """The file's text with Unix line ends and composed accents."""
    return normalized(decode(read_bytes(path, most), path))


def normalized(text: str) -> str:
    return unicodedata.normalize("NFC", text.removeprefix(MARK)).replace("\r\n", "\n").replace("\r", "\n")


def read_rules(path: Path) -> list[str]:
    """The lines of a `.rules` file, as columns are counted in them."""
    lines = INVISIBLE.sub("", read_text(path, MAX_RULES_BYTES)).split("\n")
    if len(lines) - (not lines[-1]) > MAX_LINES:
        raise BadInput(f"{path}: has more than {MAX_LINES:,} lines; split it into several files")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LETTERS:
            raise BadInput(f"{path}:{number}: a line has at most {MAX_LINE_LETTERS:,} letters; split this one")
    return list(map(with_plain_indent, lines))


def fold(text: str) -> str:
    """Lower case, with no accents or dots."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text.casefold().replace("œ", "oe").replace("æ", "ae"))
        text = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return text.lower().replace(".", "")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What is left of a name when case, accents, spaces and punctuation are set aside."""
    return "".join(letter for letter in fold(name) if letter.isalnum()) or name.strip()


def hyphenated(name: str) -> str:
    """A name as one plain word that still matches it, for a file or a command line."""
    return "-".join("".join(letter if letter.isalnum() else " " for letter in fold(name)).split())


def listed(items: list[str], last_word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last_word} {items[-1]}" if len(items) > 1 else "".join(items)
