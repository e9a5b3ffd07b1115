"""Keeps the repairs that were last shown, so that `--apply` need not search for them again."""

from __future__ import annotations

import pickle
from pathlib import Path

from oracle.check.findings import Report
from oracle.check.subject import Subject
from oracle.language.cache import fingerprint, read_entry, write_entry
from oracle.repair.repairs import Repairs


def key_of(subject: Subject, report: Report, lang: str, version: str) -> str:
    """All that a search depends on, the bytes of each file included."""
    program = subject.program
    rules = (*program.rules, *program.cards, *(track.rule for track in program.tracks))
    files = fingerprint(Path(path) for path in sorted({rule.place.path for rule in rules})).hex()
    asked = [path.resolve() for path in subject.paths], subject.pool, [track.name for track in subject.tracks]
    findings = [(each.id, each.severity, each.accepted) for each in report.findings]
    return repr(("repairs", version, files, program.edition, program.readings, asked, findings, lang))


def remember(key: str, repairs: Repairs) -> None:
    write_entry(key, pickle.dumps(repairs))


def recall(key: str) -> Repairs | None:
    entry = read_entry(key)
    return pickle.loads(entry) if entry else None
