"""Turns the names and paths that users give into files."""

from __future__ import annotations

import contextlib
import os
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from oracle.language.errors import BadInput, unknown
from oracle.language.resources import GAME_FILE, RULES

MAX_FOLDER_ENTRIES = 20_000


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
    found = in_order(_walk(path, suffix)) if path.is_dir() else [path]
    if not found:
        raise BadInput(f"{path}: this folder holds no {suffix} file")
    for file in found:
        if file.suffix.lower() == suffix and not is_file_of(file, suffix):
            raise BadInput(f"{file}: leads to something that is not a {suffix} file")
    return found


def in_order(paths: Iterable[Path]) -> list[Path]:
    """The same on every system. Windows compares paths without their case, and macOS may take their accents apart."""
    return sorted(paths, key=lambda path: [unicodedata.normalize("NFC", part) for part in path.parts])


def is_file_of(path: Path, suffix: str) -> bool:
    """An ordinary file that has this suffix, at the end of any links."""
    return os.path.isfile(path) and os.path.realpath(path).lower().endswith(suffix)


def _walk(path: Path, suffix: str) -> Iterator[Path]:
    """Links to folders are not followed."""
    waiting, seen = [path], 0
    while waiting:
        with contextlib.suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if (seen := seen + 1) > MAX_FOLDER_ENTRIES:
                    raise BadInput(f"{path}: holds more than {MAX_FOLDER_ENTRIES:,} entries; name a smaller folder")
                # Word keeps a lock file, `~$…`, beside each file that it has open.
                if entry.name.startswith((".", "~$")):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(Path(entry.path))
                elif entry.name.lower().endswith(suffix):
                    yield Path(entry.path)


def rules_files(path: Path) -> list[Path]:
    return files_under(path, ".rules")


def short_path(path: str) -> str:
    """A built-in file by its place under `rules/`; any other as the user wrote it."""
    return f"rules/{Path(path).relative_to(RULES).as_posix()}" if Path(path).is_relative_to(RULES) else path
