"""Writes files so that a crash, or a second writer, loses nothing that was in them."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from oracle.engine.cases import Case, Json, parse_case, read_cases
from oracle.language.errors import BadInput
from oracle.language.text import read_text


def replace_file(path: Path, content: bytes) -> None:
    """The file is either as it was or wholly new, whenever the command is stopped."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".oracle-{os.getpid()}.partial")
    try:
        try:
            with partial.open("wb") as file:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None


def saved_cases(path: Path) -> list[Case]:
    """What a file to be added to holds so far. Call it before long work, to refuse a wrong file early."""
    if not os.path.exists(path):
        if not os.path.isdir(path.parent):
            raise BadInput(f"{path}: there is no folder {path.parent}")
        return []
    if not os.path.isfile(path):
        raise BadInput(f"{path}: this is not a plain file")
    return read_cases(path) if read_text(path).strip() else []


def save_cases(path: Path, cases: Sequence[dict[str, Json]]) -> list[str]:
    """Adds cases to a file, and returns the ids of those that were not in it yet.

    The text that is there stays as its author laid it out. An id that is taken gets a number.
    """
    with _alone_in(Path(os.path.realpath(path)).parent):
        known = saved_cases(path)
        ids, contents = {case.id for case in known}, [replace(case, id="", file="") for case in known]
        added = []
        for data in cases:
            case = parse_case(data, number=len(contents) + 1)
            if (content := replace(case, id="")) not in contents:
                numbered = (f"{case.id}-{number}" for number in itertools.count(2))
                free = next(name for name in itertools.chain([case.id], numbered) if name not in ids)
                ids.add(free)
                contents.append(content)
                added.append({"id": free} | data | {"id": free})
        if added:
            text = _extended(read_text(path) if known else "[]", added)
            replace_file(path, text.encode(errors="backslashreplace"))
    return [case["id"] for case in added]


def _extended(text: str, cases: list[dict[str, Json]]) -> str:
    text = text.strip()
    opening = text[:-1].rstrip() if text.startswith("[") else f"[\n{text}"
    lines = ",\n".join(f" {json.dumps(case, ensure_ascii=False)}" for case in cases)
    return f"{opening}{'' if opening == '[' else ','}\n{lines}\n]\n"


@contextlib.contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Locks the folder, since the file itself is swapped for another. Not every system can."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield
