"""Where a saved game's rules are, also after their folder or the file has moved."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from oracle.language.errors import BadInput
from oracle.language.locations import game_file
from oracle.language.resources import GAME_FILE, RULES


@dataclass(frozen=True)
class Source:
    """A built-in game's name or an absolute path, and the absolute paths of `--with`."""

    game: str
    extra: tuple[str, ...] = ()

    @classmethod
    def of(cls, game: str, extra: Sequence[Path | str]) -> Source:
        is_built_in = game_file(game).parent.parent == RULES
        return cls(game if is_built_in else os.path.abspath(game), tuple(map(os.path.abspath, extra)))

    def seen_from(self, file: Path) -> dict[str, str]:
        """The way to each path from a saved game's folder. On Windows there is none to another drive."""
        ways = {}
        for path in filter(os.path.isabs, (self.game, *self.extra)):
            with contextlib.suppress(ValueError):
                ways[path] = Path(os.path.relpath(path, os.path.abspath(file.parent))).as_posix()
        return ways

    def found(self, file: Path, ways: dict[str, str], game: str | None, extra: Sequence[Path]) -> Source:
        """`game` and `extra` are where the user says that they are now."""

        def places(path: str) -> Iterator[Path]:
            """If both are there, the folder was copied with the saved game in it, and the copy is meant."""
            moved = [file.parent / ways[path]] if path in ways else []
            name = PureWindowsPath(path).name
            there = [Path(path)] if os.path.isabs(path) else []
            yield from (*(each for each in moved if each.resolve().name == name), *there, *moved)
            yield from (file.parent / name, Path(os.path.abspath(file.parent)).parent / name, Path(name))

        def is_a_game(path: Path) -> bool:
            return os.path.isfile(path / GAME_FILE)

        def missing(path: str, option: str) -> BadInput:
            return BadInput(f"its rules are no longer at {path}; say where they are now, with {option}")

        if game is None and PureWindowsPath(self.game).name != self.game:
            if (folder := next(filter(is_a_game, places(self.game)), None)) is None:
                raise missing(self.game, "--game")
            game = os.path.abspath(folder)
        paths = list(extra)
        for path in () if extra else self.extra:
            if (place := next(filter(os.path.exists, places(path)), None)) is None:
                raise missing(path, "--with, once for each file")
            paths.append(place)
        return Source.of(game or self.game, paths)
