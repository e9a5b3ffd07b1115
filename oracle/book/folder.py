"""Writes into the user's folder. A file there is replaced or deleted only if it is, byte for byte, one of ours."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from oracle.engine.saving import refuse_later_format, replace_file, replace_files
from oracle.language.errors import BadInput

# Under `books`, for each format of book: each file that it wrote, with the digests that the file may have.
RECORD = ".oracle-book.json"
RECORD_FORMAT = 1

Written = dict[str, list[str]]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Folder:
    def __init__(self, path: Path, format: str) -> None:
        self._path, self._format = path, format
        for each in (path, *path.parents):
            if os.path.lexists(each) and not os.path.isdir(each):
                raise BadInput(f"{each}: this is not a folder")
        self._record = self._read_record()

    def _read_record(self) -> dict[str, Written]:
        file = self._path / RECORD
        if not os.path.lexists(file):
            return {}
        with contextlib.suppress(OSError, ValueError, AttributeError, KeyError, TypeError, RecursionError):
            if not file.is_symlink():
                record = json.loads(file.read_bytes())
                refuse_later_format(file, record.get("format"), RECORD_FORMAT)
                # A record with no version holds the books alone.
                formats = (record["books"] if "format" in record else record).items()
                return {format: {name: list(known) for name, known in files.items()} for format, files in formats}
        raise BadInput(f"{file}: this record of the book's files is damaged; give --out another folder")

    def _is_inside(self, name: str) -> bool:
        """No link leads a file of the book elsewhere."""
        return Path(os.path.realpath(self._path / name)) == self._path.resolve() / name and not os.path.isabs(name)

    def _content(self, name: str) -> str | None:
        try:
            return _digest((self._path / name).read_bytes()) if (self._path / name).is_file() else None
        except (OSError, ValueError):
            return None

    def _is_ours(self, name: str) -> bool:
        return self._content(name) in self._record.get(self._format, {}).get(name, []) and self._is_inside(name)

    def refuse_foreign(self, names: Iterable[str]) -> None:
        for name in names:
            if not self._is_inside(name) or (os.path.lexists(self._path / name) and not self._is_ours(name)):
                advice = "move it away, or give --out another folder"
                raise BadInput(
                    f"{self._path / name}: `oracle book` did not write this, and will not replace it; {advice}"
                )

    def write(self, files: Mapping[str, bytes]) -> None:
        digests = {name: _digest(content) for name, content in files.items()}
        changed = [name for name in files if self._content(name) != digests[name]]
        self.refuse_foreign(changed)
        earlier = self._record.get(self._format, {})
        stale = [name for name in earlier if name not in files and self._is_ours(name)]
        try:
            for folder in {(self._path / name).parent for name in files}:
                folder.mkdir(parents=True, exist_ok=True)
            # Should the command be stopped half way, the old files and the new are both known as ours.
            self._note(earlier | {name: [*earlier.get(name, []), digests[name]] for name in changed})
            replace_files({self._path / name: files[name] for name in changed})
            for name in stale:
                (self._path / name).unlink()
        except OSError as error:
            raise BadInput(f"{error.filename}: cannot be written: {error.strerror}") from None
        self._note({name: [digest] for name, digest in sorted(digests.items())})

    def _note(self, written: Written) -> None:
        self._record[self._format] = written
        replace_file(
            self._path / RECORD, json.dumps({"format": RECORD_FORMAT, "books": self._record}, indent=1).encode()
        )
