"""Findings that a designer has accepted as known, in a file beside the cards."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from oracle.check.findings import SEATING, SEVERITIES, Finding
from oracle.engine.cases import Json
from oracle.engine.json_files import fits
from oracle.engine.saving import Output, refuse_later_format, update_file
from oracle.language.errors import BadInput, unknown
from oracle.language.text import read_text

# Not `.json`, which `oracle test` would take for cases.
FILE_NAME = "accepted.findings"
FORMAT = 1


class _File(TypedDict):
    format: int
    accepted: list[Json]


class _Entry(TypedDict):
    id: str
    reason: str


def acceptance_files(paths: Sequence[Path]) -> list[Path]:
    return [folder / FILE_NAME for folder in [path if path.is_dir() else path.parent for path in paths] or [Path()]]


class Acceptances:
    def __init__(self, paths: Sequence[Path]) -> None:
        """New ones go beside the first path, or with no path, into the current folder."""
        self._files = {file: _read(file) for file in acceptance_files(paths)}

    def refuse_unwritable(self) -> None:
        Output.to_add_to(next(iter(self._files)))

    def accept(self, findings: list[Finding], ids: Sequence[str], reason: str) -> Path:
        by_id, path = {finding.id: finding for finding in findings}, next(iter(self._files))
        seating = [each.id for each in findings if each.kind == "order"]
        ids = [each for id in ids for each in (seating if id == SEATING and seating else [id])]
        for id in ids:
            if id not in by_id:
                raise BadInput(unknown("finding", id, by_id))

        def extended() -> bytes:
            # It is read again, since the check may have taken minutes.
            data = self._files[path] = _read(path)
            for finding in map(by_id.__getitem__, ids):
                entry = next((each for each in data["accepted"] if each["id"] == finding.id), None)
                if entry is None:
                    data["accepted"].append(entry := {})
                entry |= {"id": finding.id, "severity": finding.severity, "message": finding.message, "reason": reason}
            return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")

        update_file(path, extended)
        return path

    def applied_to(self, finding: Finding) -> Finding:
        """An acceptance lapses when the finding gets worse."""
        for entry in (
            entry for data in self._files.values() for entry in data["accepted"] if entry["id"] == finding.id
        ):
            if SEVERITIES.index(finding.severity) >= SEVERITIES.index(entry.get("severity", "error")):
                return replace(finding, accepted=entry["reason"])
        return finding


def _read(path: Path) -> Json:
    if not path.exists() or not (text := read_text(path)).strip():
        return {"format": FORMAT, "accepted": []}
    try:
        data: Json = json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}:{error.lineno}:{error.colno}: this is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        data = None
    if isinstance(data, dict):
        refuse_later_format(path, data.get("format"), FORMAT)
    if not fits(data, _File):
        raise BadInput(f'{path}: it should be an object with `"format": {FORMAT}` and a list called `accepted`')
    for number, entry in enumerate(data["accepted"], start=1):
        if not fits(entry, _Entry):
            raise BadInput(f"{path}: entry {number} needs an `id` and a `reason`, both as texts")
        if entry.get("severity", "error") not in SEVERITIES:
            raise BadInput(f"{path}: entry {number}: `severity` is one of {', '.join(SEVERITIES)}")
    return data
