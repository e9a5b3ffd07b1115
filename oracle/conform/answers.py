"""Reads another implementation's answer, and compares it with the interpreter's."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, replace

from oracle.conform.command import Fault
from oracle.engine.cases import Json, parse_case
from oracle.engine.outcome import Outcome
from oracle.language.errors import BadInput

REQUIRED = ("at", "tripped", "bronze")
COMPARED = (*REQUIRED, "next")

_SHOWN = 200


@dataclass(frozen=True)
class Answer:
    # Ours and theirs, for each key on which they differ. A refusal to play the case differs under `error`.
    differences: dict[str, tuple[Json, Json]] = field(default_factory=dict)
    # Why the implementation passed the case over.
    skipped: str | None = None


def read_answer(line: bytes, ours: Outcome) -> Answer:
    """Raises a `Fault` for rubbish."""
    text = line.decode("utf-8-sig", errors="replace").strip()
    try:
        return _compared(_object(text), ours)
    except BadInput as error:
        raise Fault("rubbish", str(error).split(f"`{ours.case.id}`")[-1].lstrip(",: "), text[:_SHOWN]) from None


def _object(text: str) -> dict[str, Json]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise BadInput("this is not one JSON value on one line") from None
    # `ask` gives a list, even for one case.
    data = data[0] if isinstance(data, list) and len(data) == 1 else data
    if not isinstance(data, dict):
        raise BadInput("an answer is an object in { }")
    return data


def _compared(data: dict[str, Json], ours: Outcome) -> Answer:
    if data.get("id", ours.case.id) != ours.case.id:
        raise BadInput("this answers another case")
    if data.get("skip"):
        return Answer(skipped=str(data["skip"])[:_SHOWN])
    if data.get("error"):
        return Answer({"error": (None, str(data["error"])[:_SHOWN])})
    if missing := [key for key in REQUIRED if key not in data]:
        raise BadInput(f"`{missing[0]}` is missing")
    given = {key: data[key] for key in COMPARED if key in data}
    expect = parse_case({"id": ours.case.id, "racers": [], "expect": given}).expect
    differences = replace(ours, case=replace(ours.case, expect=expect)).differences()
    named = set(map(ours.names.seat, expect["at"]))
    if absent := [name for seat, name in enumerate(ours.names.racers) if seat not in named]:
        raise BadInput(f"`at` leaves out {absent[0]}")
    return Answer({key: (our, their) for key, (their, our) in differences.items()})
