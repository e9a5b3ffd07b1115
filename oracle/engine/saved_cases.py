"""Adds cases to a file of the user's."""

from __future__ import annotations

import itertools
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from oracle.engine.cases import Case, Json, parse_case, read_cases
from oracle.engine.saving import Output, update_file
from oracle.language.errors import BadInput
from oracle.language.text import MAX_FILE_BYTES, read_text
from oracle.language.verbatim import Verbatim


def saved_cases(path: Path) -> list[Case]:
    """What a file to be added to holds so far. Call it before long work, to refuse a wrong file early."""
    Output.to_add_to(path)
    return read_cases(path) if path.exists() and read_text(path).strip() else []


def save_cases(path: Path, cases: Sequence[dict[str, Json]], readings: Mapping[str, str]) -> list[str]:
    """Adds cases that were played under these switched readings, and returns the ids of those that were new.

    The text that is there stays as its author laid it out. An id that is taken gets a number.
    """
    added: list[dict[str, Json]] = []

    def extended() -> bytes | None:
        known = saved_cases(path)
        ids, contents = {case.id for case in known}, [replace(case, id="", file="") for case in known]
        for data in cases:
            data = data | {"readings": data.get("readings", {}) | dict(readings)} if readings else data
            case = parse_case(data, number=len(contents) + 1)
            if (content := replace(case, id="")) not in contents:
                numbered = (f"{case.id}-{number}" for number in itertools.count(2))
                free = next(name for name in itertools.chain([case.id], numbered) if name not in ids)
                ids.add(free)
                contents.append(content)
                added.append({"id": free} | data | {"id": free})
        return _with(Verbatim.read(path) if known else Verbatim(path, "[]"), added) if added else None

    update_file(path, extended)
    return [case["id"] for case in added]


def _with(old: Verbatim, cases: list[dict[str, Json]]) -> bytes:
    text, end = old.text.strip(), old.line_end
    opening = text[:-1].rstrip() if text.startswith("[") else f"[{end}{text}"
    lines = f",{end}".join(f" {json.dumps(case, ensure_ascii=False)}" for case in cases)
    lines = lines.encode(errors="backslashreplace").decode()
    content = old.encoded(f"{opening}{'' if opening == '[' else ','}{end}{lines}{end}]{end}")
    if len(content) > MAX_FILE_BYTES:
        raise BadInput(f"{old.path}: this would grow past {MAX_FILE_BYTES >> 20} MiB; save into another file")
    return content
