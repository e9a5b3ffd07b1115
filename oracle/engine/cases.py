"""The case format: one turn from a laid-out position, as JSON. Reading checks its shape, not its names."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from oracle.language.errors import BadInput, unknown
from oracle.language.text import read_text

MAX_TURNS = 10_000

Json = Any
Answer = bool | int | str
Shape = tuple[str, Callable[[Json], bool]]


@dataclass(frozen=True)
class Entrant:
    card: str
    at: int | None
    tripped: bool = False
    bronze: int = 0
    memory: dict[str, Json] = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    id: str
    racers: tuple[Entrant, ...]
    track: str | None = None
    dice: tuple[int | str, ...] = ()
    choices: tuple[tuple[str, Answer], ...] = ()
    turns: int = 1
    editions: tuple[str, ...] = ()
    expect: dict[str, Json] = field(default_factory=dict)
    # With `start`, the race is played from its beginning, before-race powers included.
    start: bool = False
    file: str = ""
    # The game's own variables, by name.
    state: dict[str, Json] = field(default_factory=dict)
    # The readings that it needs, each a name and a value.
    readings: tuple[tuple[str, str], ...] = ()

    def problem(self, message: str) -> BadInput:
        return BadInput(f"{self.file + ': ' if self.file else ''}case `{self.id}`: {message}")

    def to_json(self) -> dict[str, Json]:
        racers = []
        for racer in self.racers:
            extras = {"tripped": racer.tripped, "bronze": racer.bronze, "memory": racer.memory}
            racers.append({"card": racer.card, "at": racer.at} | {key: value for key, value in extras.items() if value})
        optional = {
            "editions": list(self.editions),
            "readings": dict(self.readings),
            "state": self.state,
            "choices": [{"by": by, "answer": answer} for by, answer in self.choices],
            "start": self.start,
            "expect": self.expect,
        }
        data = {"id": self.id, "track": self.track, "racers": racers, "dice": list(self.dice)}
        turns = {} if self.turns == 1 else {"turns": self.turns}
        return data | turns | {key: value for key, value in optional.items() if value}


def _is_whole(value: Json) -> bool:
    return type(value) is int


def _is_text(value: Json) -> bool:
    return isinstance(value, str)


def _list_of(test: Callable[[Json], bool]) -> Callable[[Json], bool]:
    return lambda value: isinstance(value, list) and all(map(test, value))


def _table_of(test: Callable[[Json], bool]) -> Callable[[Json], bool]:
    return lambda value: isinstance(value, dict) and all(map(test, value.values()))


_TEXT: Shape = ("a text", _is_text)
_TRUTH: Shape = ("true or false", lambda value: isinstance(value, bool))
_WHOLE: Shape = ("a whole number", _is_whole)
_SPACE: Shape = ("a space's number, or null", lambda value: value is None or _is_whole(value))
_NAMES: Shape = ("a list of names", _list_of(_is_text))
_LIST: Shape = ("a list", lambda value: isinstance(value, list))
_OBJECT: Shape = ("an object in { }", lambda value: isinstance(value, dict))

_CASE: dict[str, Shape] = {
    "id": ("a text", lambda value: _is_text(value) or _is_whole(value)),
    "why": _TEXT,
    "editions": ("a list of editions", _list_of(lambda value: _is_text(value) or _is_whole(value))),
    "track": ("a text", lambda value: value is None or _is_text(value)),
    "racers": _LIST,
    "dice": ("a list of whole numbers", _list_of(lambda value: _is_whole(value) or _is_text(value))),
    "choices": _LIST,
    "turns": (f"a number from 0 to {MAX_TURNS}", lambda value: _is_whole(value) and 0 <= value <= MAX_TURNS),
    "start": _TRUTH,
    "readings": ("an object of names and values", _table_of(lambda value: _is_text(value) or _is_whole(value))),
    "state": _OBJECT,
    "expect": _OBJECT,
}
_ENTRANT = {"card": _TEXT, "at": _SPACE, "tripped": _TRUTH, "bronze": _WHOLE, "memory": _OBJECT}
_CHOICE = {"by": _TEXT, "answer": ("true, false, a name or a number", lambda value: isinstance(value, int | str))}
_EXPECT: dict[str, Shape] = {
    "at": ("an object of names and spaces", _table_of(_SPACE[1])),
    "tripped": _NAMES,
    "bronze": ("an object of names and totals", _table_of(_is_whole)),
    "next": ("a name, or null", lambda value: value is None or _is_text(value)),
    "loop": _TRUTH,
    "finished": _NAMES,
    "places": _NAMES,
    "memory": ("an object of names and memories", _table_of(_OBJECT[1])),
    "state": _OBJECT,
    "terms": _OBJECT,
}
_JSON_HABITS = {
    "[“”„‘’']": 'use straight double quotes (")',
    "#|//|/\\*": "it has no comments; put a remark under `why`",
    "```": "remove the ``` lines around it",
    "True|False|None": "write `true`, `false` and `null` in lower case",
}


def _checked(data: Json, shapes: dict[str, Shape], required: tuple[str, ...], where: str) -> dict[str, Json]:
    if not isinstance(data, dict):
        raise BadInput(f"{where}: should be an object in {{ }}, not {_shown(data)}")
    for key, value in data.items():
        if key not in shapes:
            raise BadInput(f"{where}: {unknown('key', key, shapes)}")
        if not shapes[key][1](value):
            raise BadInput(f"{where}: `{key}` should be {shapes[key][0]}, not {_shown(value)}")
    for key in required:
        if key not in data:
            raise BadInput(f"{where}: `{key}` is missing")
    return data


def _shown(value: Json) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 40 else text[:39] + "…"


def parse_case(data: Json, file: str = "", number: int = 1) -> Case:
    given = data.get("id") if isinstance(data, dict) else None
    name = f"case-{number}" if given in (None, "") else str(given)
    where = f"{file + ': ' if file else ''}case `{name}`"
    case = _checked(data, _CASE, ("racers",), where)
    needed = ("card",) if case.get("start") else ("card", "at")
    racers = [_checked(racer, _ENTRANT, needed, f"{where}, racer {at}") for at, racer in enumerate(case["racers"], 1)]
    choices = [
        _checked(choice, _CHOICE, ("by", "answer"), f"{where}, choice {at}")
        for at, choice in enumerate(case.get("choices", []), 1)
    ]
    return Case(
        id=name,
        racers=tuple(
            Entrant(at=racer.get("at", 0), **{key: racer[key] for key in racer.keys() - {"at"}}) for racer in racers
        ),
        track=case.get("track"),
        dice=tuple(case.get("dice", ())),
        choices=tuple((choice["by"], choice["answer"]) for choice in choices),
        turns=case.get("turns", 1),
        editions=tuple(map(str, case.get("editions", ()))),
        expect=_checked(case.get("expect", {}), _EXPECT, (), f"{where}, expect"),
        start=case.get("start", False),
        file=file,
        state=case.get("state", {}),
        readings=tuple((name.lower(), str(value).lower()) for name, value in case.get("readings", {}).items()),
    )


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
    for start, advice in _JSON_HABITS.items():
        if re.match(start, rest):
            return advice
    return error.msg


def read_cases(path: Path) -> list[Case]:
    def without_repeats(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        table: dict[str, Json] = {}
        for key, value in pairs:
            if key in table:
                raise BadInput(f"{path}: the key `{key}` stands twice in one object")
            table[key] = value
        return table

    if path.suffix.lower() == ".rules":
        raise BadInput(f"{path}: a .json file of cases goes here; a card's file is for `oracle check` and for --with")
    try:
        data = json.loads(read_text(path), object_pairs_hook=without_repeats, parse_float=_whole_if_possible)
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}:{error.lineno}:{error.colno}: this is not JSON: {_cause(error)}") from None
    except (RecursionError, ValueError):
        raise BadInput(f"{path}: this JSON is nested too deeply, or holds a number that is too long") from None
    return [parse_case(case, str(path), at) for at, case in enumerate(data if isinstance(data, list) else [data], 1)]
