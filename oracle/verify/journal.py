"""The results of the jobs that a long check has finished, so that it can resume after an interruption."""

from __future__ import annotations

import hashlib
import pickle
from pathlib import Path
from typing import Any

from oracle.language.cache import fingerprint, read_entry, write_entry
from oracle.verify.subject import Subject

_LAYERS = (Path(__file__).parent, Path(__file__).parent.with_name("engine"))


class Journal:
    """It is kept in the cache, under everything that a result could depend on. Only `--deep` keeps one."""

    def __init__(self, subject: Subject) -> None:
        self._key = _key(subject) if subject.deep else ""
        stored = read_entry(self._key) if self._key else None
        self.results: dict[str, Any] = pickle.loads(stored) if stored else {}

    def enter(self, job: object, result: object) -> None:
        if self._key:
            self.results[repr_of(job)] = result
            write_entry(self._key, pickle.dumps(self.results))


def repr_of(job: object) -> str:
    function = getattr(job, "func", job)
    return f"{function.__module__}.{getattr(function, '__name__', '')} {getattr(job, 'keywords', {})}"


def _key(subject: Subject) -> str:
    program = subject.program
    rules = (*program.rules, *program.cards, *(track.rule for track in program.tracks))
    files = sorted({Path(program.folder), *(Path(rule.place.path) for rule in rules)})
    code = hashlib.sha256(
        b"".join(
            file.read_bytes()
            for file in sorted(file for layer in _LAYERS for file in layer.rglob("*.*"))
            if file.suffix in (".py", ".wat")
        )
    )
    names = [
        [each.name for each in chosen] for chosen in (program.cards, subject.new, subject.new_tracks, subject.tracks)
    ]
    options = (program.edition, program.readings, names, subject.pool, subject.effort)
    return f"journal {code.hexdigest()} {fingerprint(files).hex()} {options}"
