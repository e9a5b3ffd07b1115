"""What can be told of a file from its lines alone, when it does not parse. Lines count from 0 here."""

from __future__ import annotations

import re

ITEMS = ("card", "rule", "twist", "track", "import", "game", "edition", "reading")
DECLARATIONS = ("kind", "marking", "variable", "remember", "define", "action", "event", "value", "trigger", "lasting")
CLAUSES = ("when", "before", "after", "at", "instead", "modify", "while")
MEMBERS = (
    *CLAUSES,
    *DECLARATIONS,
    "name",
    "text",
    "note",
    "basis",
    "verbs",
    "synonyms",
    "flavour",
    "art",
    "tags",
    "word",
    "policy",
    "promise",
)

_NOT_CODE = re.compile(r'"(?:[^"\\]|\\.)*+"|#.*')


def code(line: str) -> str:
    """Without its comment, and with its quoted texts blanked."""
    return _NOT_CODE.sub(lambda match: "" if match[0][0] == "#" else f'"{" " * (len(match[0]) - 2)}"', line).rstrip()


def indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def first_word(line: str) -> str:
    match = re.match(r" *(\w*)", line)
    return match[1].lower() if match else ""


def opens_item(line: str) -> bool:
    return not indent(line) and first_word(line) in ITEMS


def above(lines: list[str], at: int) -> int:
    """The nearest line before this one that says something, or else this one."""
    return next((line for line in range(at - 1, -1, -1) if code(lines[line])), at)


def run_from(lines: list[str], at: int, least: int) -> list[int]:
    """The lines that say something, from this one on, for as long as they are indented by `least` or more."""
    found = []
    for line in range(at, len(lines)):
        if code(lines[line]):
            if indent(lines[line]) < least:
                break
            found.append(line)
    return found


def statement_around(lines: list[str], at: int) -> tuple[range, bool]:
    """The lines that brackets join to this one, and whether those brackets are ever closed."""
    start = depth = 0
    for line, text in enumerate(lines):
        start = start if depth else line
        if depth or first_word(text) not in ("card", "twist", "game"):
            depth = max(depth + code(text).count("(") - code(text).count(")"), 0)
        if line >= at and not depth:
            return range(start, line + 1), True
    return range(start, start + 1), False
