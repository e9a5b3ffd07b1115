"""Writes into the user's folder. A file there is replaced or deleted only if it is, byte for byte, one of ours."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from oracle.engine.locking import locked
from oracle.engine.saving import Output, folders_for, refuse_later_format, update_file, write_files
from oracle.language.errors import BadInput

# Under `books`, for each format of book: each file that it wrote, with the digests that the file may have.
RECORD = ".oracle-book.json"
RECORD_FORMAT = 1

Written = dict[str, list[str]]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Folder:
    def __init__(self, path: Path, format: str, force: bool = False) -> None:
        self._path, self._format, self._force = path, format, force
        for each in (path, *path.parents):
            if os.path.lexists(each) and not os.path.isdir(each):
                raise BadInput(f"{each}: this is not a folder")
        self._record = self._read_record()

    @property
    def _written(self) -> Written:
        return self._record.get(self._format, {})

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
        return self._content(name) in self._written.get(name, []) and self._is_inside(name)

    def _output(self, name: str) -> Output:
        advice = "move it away, give --out another folder, or replace it with --force"
        refusal = f"`oracle book` did not write this, or it has been changed since; {advice}"
        if not self._is_inside(name):
            raise BadInput(f"{self._path / name}: `oracle book` did not write this link, and follows none; remove it")
        return Output(self._path / name, lambda old: _digest(old) in self._written.get(name, []), refusal, self._force)

    def refuse_foreign(self, names: Iterable[str]) -> None:
        """Before the long work. What an earlier build wrote is likely to be written again, so that is looked at too."""
        for name in (*names, *filter(self._is_inside, self._written)):
            if os.path.lexists(self._path / name) or not self._is_inside(name):
                self._output(name).checked()

    def write(self, files: Mapping[str, bytes]) -> None:
        digests = {name: _digest(content) for name, content in files.items()}
        changed = {name: self._output(name) for name in files if self._content(name) != digests[name]}
        with folders_for(*(self._path / name for name in files)), locked(self._path / RECORD):
            # It is read again, since another build may have ended meanwhile.
            self._record = self._read_record()
            for output in changed.values():
                output.checked()
            earlier = self._written
            stale = [name for name in earlier if name not in files and self._is_ours(name)]
            # Should the command be killed half way, the old files and the new are both known as ours.
            self._note(earlier | {name: [*earlier.get(name, []), digests[name]] for name in changed})
            write_files({output: files[name] for name, output in changed.items()})
            kept = {name: [digest] for name, digest in sorted(digests.items())}
            for name in stale:
                try:
                    (self._path / name).unlink()
                except OSError:
                    # The new book is whole without it, and the next build tries again.
                    kept[name] = earlier[name]
            self._note(kept)

    def _note(self, written: Written) -> None:
        self._record[self._format] = written
        record = {"format": RECORD_FORMAT, "books": self._record}
        update_file(self._path / RECORD, lambda: json.dumps(record, indent=1).encode())
