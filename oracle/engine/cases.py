"""The case format: one turn from a laid-out position, as JSON. Reading checks its shape, not its names."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from oracle.engine.json_files import fits, read_json
from oracle.language.errors import MAX_MISTAKES, BadInput, each_or_refuse, nearest, refuse_all, unknown

MAX_TURNS = 10_000

Json = Any
Answer = bool | int | str
# What a message calls it, and its type.
Shape = tuple[str, object]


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


_TEXT, _TRUTH, _WHOLE = ("a text", str), ("true or false", bool), ("a whole number", int)
_NAMES, _LIST, _OBJECT = ("a list of names", list[str]), ("a list", list), ("an object in { }", dict)
_POINTS = ("an object of names and points", dict[str, Annotated[int, Meta(ge=-9999, le=9999)]])

_CASE: dict[str, Shape] = {
    "id": ("a text", str | int),
    "why": _TEXT,
    "editions": ("a list of editions", list[str | int]),
    "track": ("a text", str | None),
    "racers": _LIST,
    "dice": ("a list of whole numbers", list[int | str]),
    "choices": _LIST,
    "turns": (f"a number from 0 to {MAX_TURNS}", Annotated[int, Meta(ge=0, le=MAX_TURNS)]),
    "start": _TRUTH,
    "readings": ("an object of names and values", dict[str, str | int]),
    "state": _OBJECT,
    "race": ("a number from 1 on", Annotated[int, Meta(ge=1)]),
    "points": _POINTS,
    "expect": _OBJECT,
}
_ENTRANT: dict[str, Shape] = {
    "card": _TEXT,
    "at": ("a space's number, or null", int | None),
    "tripped": _TRUTH,
    "bronze": _WHOLE,
    "memory": _OBJECT,
    "owner": ("a name or a number", int | Annotated[str, Meta(pattern=r"[^\W_]")]),
}
_CHOICE: dict[str, Shape] = {"by": _TEXT, "answer": ("true, false, a name or a number", bool | int | str)}
_EXPECT: dict[str, Shape] = {
    "at": ("an object of names and spaces", dict[str, int | None]),
    "tripped": _NAMES,
    "bronze": ("an object of names and totals", dict[str, int]),
    "next": ("a name, or null", str | None),
    "loop": _TRUTH,
    "finished": _NAMES,
    "places": _NAMES,
    "memory": ("an object of names and memories", dict[str, dict[str, Any]]),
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
        elif not fits(value, shapes[key][1]):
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
    name = str(given) if fits(given, int | str) and given != "" else f"case-{number}"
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
        if isinstance(racer.get("owner"), int):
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
