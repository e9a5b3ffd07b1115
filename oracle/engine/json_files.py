"""Reads JSON that a person typed, whatever a word processor made of it."""

from __future__ import annotations

import contextlib
import json
import re
from pathlib import Path
from typing import Any

import msgspec

from oracle.language.errors import BadInput
from oracle.language.text import read_text
from oracle.language.typography import INVISIBLE, plain

MAX_LEVELS = 20

_STRING_OR_KEYWORD = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|\b(?:true|false|null)\b', re.IGNORECASE)
_HABITS = {
    "[“”„«']": 'put each text between two double quotes (")',
    "#|//|/\\*": "it has no comments; put a remark under `why`",
    "```": "remove the ``` lines around it",
    "None": "write `null`",
    "(?i)(yes|no)\\b": "write `true` or `false`",
    "\\+[0-9]": "write the number without its `+`",
    r"\\rtf": "it was saved as rich text; save it as plain text",
}
# By the start of Python's own message.
_CAUSES = {
    "Expecting ','": "a comma or a closing bracket is missing before this",
    "Expecting ':'": "a `:` goes between a key and its value",
    "Expecting property name": 'a key in double quotes belongs here, as in `"at": 4`',
    "Expecting value": "a value belongs here; a name goes in double quotes",
    "Extra data": "something follows the end; several cases go in a list, as in `[{…}, {…}]`",
    "Invalid control": 'a text ends with its `"` on the same line, and holds no tab',
    "Unterminated": "this quotation mark is never closed",
    "Invalid \\": "a `\\` in a text is written `\\\\`",
}


def fits(value: object, shape: object) -> bool:
    """The shape is a type, as msgspec reads it: `list[int]` takes no `true`, and a `TypedDict` allows more keys."""
    try:
        msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError):
        return False
    return True


def read_json(path: Path) -> Any:
    text = INVISIBLE.sub("", read_text(path))
    try:
        with contextlib.suppress(json.JSONDecodeError):
            return _parsed(text, path)
        return _parsed(_STRING_OR_KEYWORD.sub(lambda match: match[1] or match[0].lower(), plain(text)), path)
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}:{error.lineno}:{error.colno}: this is not JSON: {_cause(error)}") from None
    except RecursionError:
        raise BadInput(f"{path}: this JSON is nested too deeply; the limit is {MAX_LEVELS} levels") from None
    except ValueError:
        raise BadInput(f"{path}: this JSON holds a number that is too long") from None


def _parsed(text: str, path: Path) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for key, value in pairs:
            if key in table:
                raise BadInput(f"{path}: the key `{key}` stands twice in one object; keep one")
            table[key] = value
        return table

    level = [data := json.loads(text, object_pairs_hook=without_repeats, parse_float=_whole_if_possible)]
    for _ in range(MAX_LEVELS):
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [value for holder in holders for value in holder]
    if any(isinstance(each, dict | list) for each in level):
        raise RecursionError
    return data


def _whole_if_possible(written: str) -> int | float:
    """Spreadsheets and scripts write 4 as 4.0."""
    number = float(written)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "the file is empty"
    if re.match(r",\s*[]}]", before[-1:] + rest) or re.match(r",\s*[]}]", rest):
        return "remove the comma after the last entry"
    if not rest.strip() and not error.msg.startswith("Invalid"):
        return "the file ends too soon; close each `[` and `{`"
    habits = (advice for start, advice in _HABITS.items() if re.match(start, rest))
    causes = (cause for start, cause in _CAUSES.items() if error.msg.startswith(start))
    return next(habits, None) or next(causes, error.msg)
