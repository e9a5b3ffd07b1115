"""Keeps checked programs between runs, because parsing a game takes longer than answering a question.

An entry is used only if every file that it was built from, and this package, are byte for byte the
same. An entry that is stale, damaged or cannot be written costs time and nothing else.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Iterable
from pathlib import Path

from oracle.language.errors import BadInput
from oracle.language.locations import rules_files
from oracle.language.program import Program
from oracle.language.resources import GRAMMAR
from oracle.language.text import MAX_RULES_BYTES, read_bytes

MAX_ENTRIES = 200

_DIGEST_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    if chosen := os.environ.get("ORACLE_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("rules-oracle")


def read_entry(key: str) -> bytes | None:
    try:
        stored = _path(key).read_bytes()
    except OSError:
        return None
    digest, data = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    return data if hashlib.sha256(data).digest() == digest else None


def write_entry(key: str, data: bytes) -> None:
    path = _path(key)
    partial = path.with_suffix(f".{os.getpid()}.partial")
    with contextlib.suppress(OSError):
        # Unprinted cards are secrets, so only their owner may look in.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            partial.touch(mode=0o600)
            partial.write_bytes(hashlib.sha256(data).digest() + data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        for old in sorted(path.parent.glob("*.oracle-cache"), key=os.path.getmtime)[:-MAX_ENTRIES]:
            old.unlink()


def _path(key: str) -> Path:
    return cache_folder() / f"{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:32]}.oracle-cache"


def fingerprint(paths: Iterable[Path]) -> bytes:
    digest = hashlib.sha256(sys.version.encode())
    for path in (GRAMMAR, *sorted(Path(__file__).parent.glob("*.py")), *paths):
        try:
            for file in rules_files(path):
                digest.update(os.fsencode(file) + hashlib.sha256(read_bytes(file, MAX_RULES_BYTES)).digest())
        except (BadInput, OSError):
            digest.update(b"missing")
    return digest.digest()


def recall(key: str, seen: dict[tuple[str, ...], bytes] | None = None) -> Program | None:
    """Calls that share `seen` look at the same files only once."""
    if (data := read_entry(key)) is None:
        return None
    # The program stays pickled until it is known to come from this version of the code.
    paths, stored_fingerprint, program = pickle.loads(data)
    seen = {} if seen is None else seen
    if tuple(paths) not in seen:
        seen[tuple(paths)] = fingerprint(map(Path, paths))
    if seen[tuple(paths)] != stored_fingerprint:
        return None
    recalled: Program = pickle.loads(program)
    return recalled


def remember(key: str, paths: list[Path], read_as: bytes, program: Program) -> None:
    with contextlib.suppress(RecursionError):
        write_entry(key, pickle.dumps(([str(path) for path in paths], read_as, pickle.dumps(program))))
