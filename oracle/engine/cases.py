"""The case format: one turn from a laid-out position, as JSON. Reading checks its shape, not its names."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from oracle.engine.json_files import read_json
from oracle.language.errors import MAX_MISTAKES, BadInput, each_or_refuse, nearest, refuse_all, unknown
from oracle.language.text import name_key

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
    owner: str = ""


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
    why: str = field(default="", compare=False)
    # In a typed question, who rolls each of the dice. Their order then counts only among one racer's.
    rollers: tuple[str, ...] = field(default=(), compare=False)
    # Which race of a game it is, and the points so far of each player, or of each racer if none has an owner.
    race: int | None = None
    points: dict[str, int] = field(default_factory=dict)

    @property
    def is_a_moment(self) -> bool:
        """Of a whole game."""
        return bool(self.race or self.points or any(racer.owner for racer in self.racers))

    def problem(self, message: str) -> BadInput:
        return BadInput(f"{self.file + ': ' if self.file else ''}case `{self.id}`: {message}")

    def to_json(self) -> dict[str, Json]:
        racers = []
        for racer in self.racers:
            extras = {"tripped": racer.tripped, "bronze": racer.bronze, "memory": racer.memory, "owner": racer.owner}
            racers.append({"card": racer.card, "at": racer.at} | {key: value for key, value in extras.items() if value})
        optional = {
            "editions": list(self.editions),
            "readings": dict(self.readings),
            "race": self.race,
            "points": self.points,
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
_POINTS: Shape = ("an object of names and points", _table_of(lambda value: _is_whole(value) and abs(value) <= 9999))
_OWNER: Shape = ("a name or a number", lambda value: _is_whole(value) or (_is_text(value) and bool(name_key(value))))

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
    "race": ("a number from 1 on", lambda value: _is_whole(value) and value > 0),
    "points": _POINTS,
    "expect": _OBJECT,
}
_ENTRANT = {"card": _TEXT, "at": _SPACE, "tripped": _TRUTH, "bronze": _WHOLE, "memory": _OBJECT, "owner": _OWNER}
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
    "points": _POINTS,
    "totals": _POINTS,
    "winners": _NAMES,
}


def _checked(
    data: Json, shapes: dict[str, Shape], required: tuple[str, ...], where: str, problems: list[str]
) -> dict[str, Json]:
    """The entries that are sound, with their keys in lower case."""
    if not isinstance(data, dict):
        problems.append(f"{where}: should be an object in {{ }}, not {_shown(data)}")
        return {}
    sound, meant = {}, set[str | None]()
    for written, value in data.items():
        key = str(written).strip().lower()
        if key not in shapes:
            problems.append(f"{where}: {unknown('key', str(written), shapes)}")
        elif key in sound:
            problems.append(f"{where}: the key `{key}` stands twice in one object; keep one")
        elif not shapes[key][1](value):
            problems.append(f"{where}: `{key}` should be {shapes[key][0]}, not {_shown(value)}")
        else:
            sound[key] = value
        meant.add(key if key in shapes else nearest(key, shapes))
        if len(problems) > MAX_MISTAKES:
            refuse_all(map(BadInput, problems))
    problems += (f"{where}: `{key}` is missing" for key in required if key not in meant)
    return sound


def _shown(value: Json) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 40 else text[:39] + "…"


def parse_case(data: Json, file: str = "", number: int = 1) -> Case:
    given = (
        next((data[key] for key in data if str(key).strip().lower() == "id"), None) if isinstance(data, dict) else None
    )
    name = str(given) if _is_whole(given) or (given and _is_text(given)) else f"case-{number}"
    where, problems = f"{file + ': ' if file else ''}case `{name}`", list[str]()
    case = _checked(data, _CASE, ("racers",), where, problems)
    needed = ("card",) if case.get("start") else ("card", "at")
    racers = [
        _checked(racer, _ENTRANT, needed, f"{where}, racer {at}", problems)
        for at, racer in enumerate(case.get("racers", []), 1)
    ]
    choices = [
        _checked(choice, _CHOICE, ("by", "answer"), f"{where}, choice {at}", problems)
        for at, choice in enumerate(case.get("choices", []), 1)
    ]
    expect = _checked(case.get("expect", {}), _EXPECT, (), f"{where}, expect", problems)
    refuse_all(map(BadInput, problems))
    for racer in racers:
        if _is_whole(racer.get("owner")):
            racer["owner"] = f"Player {racer['owner']}"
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
        expect=expect,
        why=case.get("why", ""),
        start=case.get("start", False),
        file=file,
        state=case.get("state", {}),
        race=case.get("race"),
        points=case.get("points", {}),
        readings=tuple((name.lower(), str(value).lower()) for name, value in case.get("readings", {}).items()),
    )


def read_cases(path: Path) -> list[Case]:
    if path.suffix.lower() == ".rules":
        raise BadInput(f"{path}: a .json file of cases goes here; a card's file is for `oracle check` and for --with")
    data = read_json(path)
    numbered = enumerate(data if isinstance(data, list) else [data], 1)
    return each_or_refuse(lambda entry: parse_case(entry[1], str(path), entry[0]), numbered)
