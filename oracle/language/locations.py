"""Turns the names and paths that users give into files."""

from __future__ import annotations

import os
from pathlib import Path

from oracle.language.errors import BadInput, unknown
from oracle.language.resources import GAME_FILE, RULES


def game_file(game: str) -> Path:
    """A built-in game by name, or a folder of one's own."""
    built_in = sorted(path.parent.name for path in RULES.glob(f"*/{GAME_FILE}"))
    if game.lower() in built_in:
        return RULES / game.lower() / GAME_FILE
    if os.path.isfile(Path(game) / GAME_FILE):
        return Path(game) / GAME_FILE
    if os.path.isdir(game):
        raise BadInput(f"{game}: a game's folder needs a file called {GAME_FILE}")
    raise BadInput(unknown("game", game, built_in))


def files_under(path: Path, suffix: str) -> list[Path]:
    """A file itself, or those of a folder and its subfolders, hidden ones aside."""
    # Unlike `Path.exists`, this says no to a name that is too long or may not be looked at.
    if not os.path.exists(path):
        raise BadInput(f"{path}: there is no such file or folder")
    if not path.is_dir():
        return [path]
    found = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() == suffix
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not found:
        raise BadInput(f"{path}: this folder holds no {suffix} file")
    return found


def rules_files(path: Path) -> list[Path]:
    return files_under(path, ".rules")


def short_path(path: str) -> str:
    """A built-in file by its place under `rules/`; any other as the user wrote it."""
    return f"rules/{Path(path).relative_to(RULES).as_posix()}" if Path(path).is_relative_to(RULES) else path
