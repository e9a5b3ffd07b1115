"""A game on disk: which rules, who plays, and how it stands. `docs/play.md` gives the format."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, TypedDict

from msgspec import Meta

from oracle.engine.cases import Json
from oracle.engine.json_files import fits
from oracle.engine.saving import Output, refuse_later_format, write_files
from oracle.engine.series import Phase
from oracle.language.decoding import decode
from oracle.language.errors import BadInput
from oracle.language.text import normalized, read_bytes
from oracle.play.journal import Checkpoint, Journal
from oracle.play.setup import Setup
from oracle.play.sources import Source
from oracle.play.states import state_json

FORMAT = 2
FORMAT_KEY = "oracle game"
PHASES: dict[str, Phase] = {phase.name.lower().replace("_", " "): phase for phase in Phase if phase is not Phase.RESUME}

_PHASE_NAMES = {phase: name for name, phase in PHASES.items()}


class GameFile:
    """Where one sitting keeps its game. It replaces only what it last read or wrote there."""

    def __init__(self, path: Path, force: bool = False) -> None:
        self.path, self._force, self._content = path, force, b""
        # Each checkpoint's state, and its line in the file.
        self._written: dict[Checkpoint, tuple[dict[str, Json], str]] = {}

    def read(self) -> dict[str, Json]:
        """In any format, and known to have that format's shape."""
        self._content = read_bytes(self.path)
        return _parsed(self._content, self.path)

    def write(self, source: Source, setup: Setup, journal: Journal) -> None:
        if (content := self._text(source, setup, journal).encode()) != self._content:
            write_files({self.output(): content})
            self._content = content

    def output(self) -> Output:
        if self._content:
            advice = "the game went on in another window; take it up from there with --resume"
            return Output.as_read(self.path, self._content, advice)
        advice = "take it up with --resume, save under another name, or replace it with --force"
        return Output(self.path, lambda _: False, f"this file exists; {advice}", self._force)

    def _text(self, source: Source, setup: Setup, journal: Journal) -> str:
        state, history = dict[str, Json](), []
        for checkpoint in journal.history:
            if checkpoint not in self._written:
                self._written[checkpoint] = _entry(checkpoint, state)
            state, line = self._written[checkpoint]
            history.append(line)
        data = {
            FORMAT_KEY: FORMAT,
            "game": source.game,
            "with": source.extra,
            "from here": source.seen_from(self.path),
            "edition": setup.program.edition,
            "readings": setup.program.readings,
            "players": [{"name": player.name, "bot": player.is_bot} for player in setup.players],
            "draft": setup.table.drafts,
            "tracks": [track.name for track in setup.table.tracks],
            "seed": setup.seed,
            "state": state,
            "paused": journal.is_paused,
            "moves": journal.moves,
        }
        lines = "".join(f" {json.dumps(key)}: {json.dumps(value)},\n" for key, value in data.items())
        return "".join(["{\n", lines, ' "history": [\n', ",\n".join(history), "\n ]\n}\n"])


def _entry(checkpoint: Checkpoint, before: dict[str, Json]) -> tuple[dict[str, Json], str]:
    state = state_json(checkpoint.race)
    entry = {
        "phase": _PHASE_NAMES[checkpoint.phase],
        "moves": checkpoint.moves,
        "picks": checkpoint.picks,
        "draws": checkpoint.draws,
        "was": {key: before.get(key) for key in before | state if before and before.get(key) != state.get(key)},
    }
    return state, "  " + json.dumps(entry | ({"result": asdict(checkpoint.result)} if checkpoint.result else {}))


# ---- Shapes ----


_Text = Annotated[str, Meta(pattern=r"\A[^\0]*\Z")]


class StateShape(TypedDict):
    track: _Text
    cards: list[_Text]
    over: bool


class PositionShape(TypedDict):
    at: list[int]
    scores: list[int]


class _Player(TypedDict):
    name: _Text
    bot: bool


class _Result(TypedDict):
    track: _Text
    racers: dict[str, int | None]
    starter: int
    turns: int
    called_off: bool
    places: list[_Text]
    points: list[int]
    scores: list[int]


class _Entry(TypedDict):
    phase: str
    moves: list[Any]
    picks: list[int]
    draws: int
    was: dict[str, Any]


_FORMAT_1 = {
    FORMAT_KEY: Annotated[int, Meta(ge=1, le=FORMAT)],
    "game": _Text,
    "with": list[_Text],
    "edition": _Text,
    "readings": dict[str, _Text],
    "players": list[_Player],
    "draft": bool,
    "tracks": list[_Text],
    "seed": int,
    "moves": list,
}
_FORMAT_2 = _FORMAT_1 | {"from here": dict[str, _Text], "state": dict, "paused": bool, "history": list[_Entry]}


def _is_an_entry(entry: Json, players: int) -> bool:
    if entry["phase"] != "settle":
        return entry["phase"] in PHASES
    return fits(result := entry.get("result"), _Result) and (
        {result["starter"], *result["racers"].values()} <= {None, *range(players)}
        and len(result["points"]) == len(result["scores"]) == players
    )


def damaged(key: str) -> BadInput:
    return BadInput(f"this saved game is damaged: `{key}` is missing or has the wrong shape")


def _parsed(content: bytes, path: Path) -> dict[str, Json]:
    try:
        data = json.loads(normalized(decode(content, path)))
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or FORMAT_KEY not in data:
        raise BadInput(f"{path}: this is not a saved game, or it is damaged")
    refuse_later_format(path, data[FORMAT_KEY], FORMAT)
    for key, shape in (_FORMAT_2 if data[FORMAT_KEY] == 2 else _FORMAT_1).items():
        if not fits(data.get(key), shape):
            raise BadInput(f"{path}: {damaged(key)}")
    if data[FORMAT_KEY] == 2 and not all(_is_an_entry(each, len(data["players"])) for each in data["history"]):
        raise BadInput(f"{path}: {damaged('history')}")
    return data
