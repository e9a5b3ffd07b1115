"""What a game's `book.toml` says, table by table."""

from __future__ import annotations

from pathlib import Path

from oracle.language.errors import BadInput, unknown
from oracle.wording.tables import Table, items, read_tables

_TABLES = ("book", "opening", "chapters", "terms", "examples", "phrases", "board", "stretches", "colours")
_OPTIONAL_PARTS = ("assumptions", "interactions", "strength", "what-if")


class Arrangement:
    def __init__(self, folder: str) -> None:
        self.file = Path(folder) / "book.toml"
        self.tables = read_tables(self.file, _TABLES)
        book = self.settings("book", "preface", "leave out")
        self.preface, self._left_out = book["preface"], items(book["leave out"])
        for part in self._left_out:
            if part not in _OPTIONAL_PARTS:
                raise self.problem("book", unknown("part", part, _OPTIONAL_PARTS))

    def settings(self, table: str, *known: str) -> Table:
        """One that is not given is empty."""
        for key in self.tables[table]:
            if key not in known:
                raise self.problem(table, unknown("setting", key, known))
        return dict.fromkeys(known, "") | self.tables[table]

    def wants(self, part: str) -> bool:
        return part not in self._left_out

    def problem(self, table: str, message: str) -> BadInput:
        return BadInput(f"{self.file}: under [{table}], {message}")
