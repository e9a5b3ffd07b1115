"""A game on disk: which rules, who plays, and the journal."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from oracle.engine.cases import Json
from oracle.engine.saving import Output, refuse_later_format, write_files
from oracle.language.decoding import decode
from oracle.language.errors import BadInput
from oracle.language.text import normalized, read_bytes
from oracle.play.journal import Journal
from oracle.play.setup import Player, Setup

FORMAT = 1
_FORMAT_KEY = "oracle game"


@dataclass(frozen=True)
class Source:
    """Where the rules came from. Paths are absolute, so that a game resumes from any folder."""

    game: str
    extra: tuple[str, ...] = ()


@dataclass(frozen=True)
class SavedGame:
    source: Source
    edition: str
    readings: dict[str, str]
    players: tuple[Player, ...]
    draft: bool
    tracks: tuple[str, ...]
    seed: int
    moves: list[Json]


class GameFile:
    """Where one sitting keeps its game. It replaces only what it last read or wrote there."""

    def __init__(self, path: Path, force: bool = False) -> None:
        self.path, self._force, self._content = path, force, b""

    def read(self) -> SavedGame:
        self._content = read_bytes(self.path)
        return _parsed(self._content, self.path)

    def write(self, source: Source, setup: Setup, journal: Journal) -> None:
        if (content := _written(source, setup, journal)) != self._content:
            write_files({self.output(): content})
            self._content = content

    def output(self) -> Output:
        if self._content:
            advice = "the game went on in another window; take it up from there with --resume"
            return Output.as_read(self.path, self._content, advice)
        advice = "take it up with --resume, save under another name, or replace it with --force"
        return Output(self.path, lambda _: False, f"this file exists; {advice}", self._force)


def _written(source: Source, setup: Setup, journal: Journal) -> bytes:
    data = {
        _FORMAT_KEY: FORMAT,
        "game": source.game,
        "with": source.extra,
        "edition": setup.program.edition,
        "readings": setup.program.readings,
        "players": [{"name": player.name, "bot": player.is_bot} for player in setup.players],
        "draft": setup.draft,
        "tracks": [track.name for track in setup.tracks],
        "seed": setup.seed,
        "moves": journal.moves,
    }
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in data.items())
    return f"{{\n{lines}\n}}\n".encode()


def _are_texts(values: Json) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) and "\0" not in value for value in values)


def _is_player(value: Json) -> bool:
    return isinstance(value, dict) and isinstance(value.get("name"), str) and isinstance(value.get("bot"), bool)


_SHAPES: dict[str, Callable[[Json], bool]] = {
    _FORMAT_KEY: lambda value: value == FORMAT,
    "game": lambda value: _are_texts([value]),
    "with": _are_texts,
    "edition": lambda value: isinstance(value, str),
    "readings": lambda value: isinstance(value, dict) and _are_texts([*value.values()]),
    "players": lambda value: isinstance(value, list) and all(map(_is_player, value)),
    "draft": lambda value: isinstance(value, bool),
    "tracks": _are_texts,
    "seed": lambda value: type(value) is int,
    "moves": lambda value: isinstance(value, list),
}


def _parsed(content: bytes, path: Path) -> SavedGame:
    try:
        data = json.loads(normalized(decode(content, path)))
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or _FORMAT_KEY not in data:
        raise BadInput(f"{path}: this is not a saved game, or it is damaged")
    refuse_later_format(path, data[_FORMAT_KEY], FORMAT)
    for key, fits in _SHAPES.items():
        if not fits(data.get(key)):
            raise BadInput(f"{path}: this saved game is damaged: `{key}` is missing or has the wrong shape")
    return SavedGame(
        Source(data["game"], tuple(data["with"])),
        data["edition"],
        data["readings"],
        tuple(Player(player["name"], player["bot"]) for player in data["players"]),
        data["draft"],
        tuple(data["tracks"]),
        data["seed"],
        data["moves"],
    )
