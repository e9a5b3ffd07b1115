"""Reads the TOML files in which a game arranges its book, and words and translates its rules."""

from __future__ import annotations

import tomllib
from collections.abc import Collection
from pathlib import Path

from oracle.language.errors import BadInput, unknown
from oracle.language.text import read_text

Table = dict[str, str]


def read_tables(path: Path, known: Collection[str], *, has_others: bool = False) -> dict[str, Table]:
    """Every such file is a few named tables of texts. A file or a table that is not there is empty."""
    try:
        tables = tomllib.loads(read_text(path)) if path.is_file() else {}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path}: this is not TOML: {error}") from None
    for name, table in tables.items():
        if name not in known and not has_others:
            raise BadInput(f"{path}: {unknown('table', name, known)}")
        if not isinstance(table, dict) or not all(isinstance(text, str) for text in table.values()):
            raise BadInput(f'{path}: under [{name}], each line should read "name" = "text"')
    return {name: tables.get(name, {}) for name in (*known, *tables)}


def items(text: str) -> list[str]:
    """A list that is written with commas."""
    return [item.strip() for item in text.split(",") if item.strip()]
