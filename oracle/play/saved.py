"""A game on disk: which rules, who plays, and how it stands. `docs/play.md` gives the format."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from oracle.engine.cases import Json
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
_Fits = Callable[[Json], bool]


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


def _is(kind: type) -> _Fits:
    return lambda value: type(value) is kind and not (isinstance(value, str) and "\0" in value)


def _list_of(fits: _Fits) -> _Fits:
    return lambda value: isinstance(value, list) and all(map(fits, value))


def _table_of(fits: _Fits) -> _Fits:
    return lambda value: isinstance(value, dict) and all(map(fits, value.values()))


def _has(shapes: dict[str, _Fits]) -> _Fits:
    return lambda value: isinstance(value, dict) and all(fits(value.get(key)) for key, fits in shapes.items())


_TEXT, _WHOLE, _TRUTH = _is(str), _is(int), _is(bool)
is_a_state = _has({"track": _TEXT, "cards": _list_of(_TEXT), "over": _TRUTH})
is_a_position = _has({"at": _list_of(_WHOLE), "scores": _list_of(_WHOLE)})
_FORMAT_1 = {
    FORMAT_KEY: lambda value: _WHOLE(value) and 1 <= value <= FORMAT,
    "game": _TEXT,
    "with": _list_of(_TEXT),
    "edition": _TEXT,
    "readings": _table_of(_TEXT),
    "players": _list_of(_has({"name": _TEXT, "bot": _TRUTH})),
    "draft": _TRUTH,
    "tracks": _list_of(_TEXT),
    "seed": _WHOLE,
    "moves": _is(list),
}


def _format_2(players: int) -> dict[str, _Fits]:
    def is_player(value: Json) -> bool:
        return _WHOLE(value) and 0 <= value < players

    def by_player(value: Json) -> bool:
        return _list_of(_WHOLE)(value) and len(value) == players

    result = {"track": _TEXT, "racers": _table_of(lambda value: value is None or is_player(value))}
    result |= {"starter": is_player, "turns": _WHOLE, "called_off": _TRUTH, "places": _list_of(_TEXT)}
    is_result = _has(result | {"points": by_player, "scores": by_player})
    entry = {"phase": lambda value: _TEXT(value) and value in PHASES, "moves": _is(list), "picks": _list_of(_WHOLE)}
    is_entry = _has(entry | {"draws": _WHOLE, "was": _is(dict)})
    history = _list_of(lambda value: is_entry(value) and (value["phase"] != "settle" or is_result(value.get("result"))))
    return {"from here": _table_of(_TEXT), "state": _is(dict), "paused": _TRUTH, "history": history}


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

    def check(shapes: dict[str, _Fits]) -> None:
        for key, fits in shapes.items():
            if not fits(data.get(key)):
                raise BadInput(f"{path}: {damaged(key)}")

    check(_FORMAT_1)
    if data[FORMAT_KEY] > 1:
        check(_format_2(len(data["players"])))
    return data
