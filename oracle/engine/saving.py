"""Writes files so that a crash, or a second writer, loses nothing that was in them."""

from __future__ import annotations

import contextlib
import errno
import itertools
import json
import os
import signal
import stat
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from oracle.engine.cases import Case, Json, parse_case, read_cases
from oracle.language.errors import BadInput
from oracle.language.text import read_text
from oracle.language.verbatim import Verbatim


def replace_file(path: Path, content: bytes) -> None:
    """The file is either as it was or wholly new, whenever the command is stopped."""
    replace_files({path: content})


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """No file is touched until every new one is on the disk, so Ctrl-C or a full disk changes all or none.

    A link stays a link, and a file keeps its owner and its permissions.
    """
    targets = {path: Path(os.path.realpath(path)) for path in contents}
    drafts = {path: target.with_name(f".oracle-{os.urandom(8).hex()}.partial") for path, target in targets.items()}
    try:
        for path, content in contents.items():
            with _writing(path):
                _draft(drafts[path], targets[path], content)
        with _uninterrupted():
            for path, draft in drafts.items():
                with _writing(path):
                    draft.replace(targets[path])
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


def create_files(contents: Mapping[Path, bytes]) -> None:
    """Makes all of these files and their folders, or none. Nothing that exists is replaced."""
    for path in contents:
        if os.path.lexists(path):
            raise BadInput(f"{path}: this exists already, so nothing was written")
    with _uninterrupted(), contextlib.ExitStack() as undo:
        for path in contents:
            with _writing(path):
                for folder in reversed([each for each in path.parents if not os.path.lexists(each)]):
                    if not folder.is_dir():
                        folder.mkdir()
                        undo.callback(folder.rmdir)
                # Taking the name first shuts out whoever has the same idea at the same time.
                path.touch(exist_ok=False)
                undo.callback(path.unlink)
        replace_files(contents)
        undo.pop_all()


def _draft(draft: Path, target: Path, content: bytes) -> None:
    old = target.stat() if os.path.lexists(target) else None
    if old and not stat.S_ISREG(old.st_mode):
        raise OSError(errno.EINVAL, "it is not a plain file")
    # Swapping a file for another asks only for a right to its folder.
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only")
    with draft.open("xb") as file:
        if old:
            if sys.platform != "win32":
                for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                    with contextlib.suppress(OSError):
                        os.chown(draft, owner, group)
            draft.chmod(stat.S_IMODE(old.st_mode))
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """A request to stop is obeyed once the block is over."""
    heard: list[int] = []
    try:
        with contextlib.ExitStack() as handlers:
            # Only the main thread may set a handler, and only that one is interrupted.
            with contextlib.suppress(ValueError):
                for request in (signal.SIGINT, signal.SIGTERM):
                    usual = signal.signal(request, lambda number, _: heard.append(number))
                    handlers.callback(signal.signal, request, usual)
            yield
    finally:
        for number in heard:
            signal.raise_signal(number)


def refuse_later_format(path: Path, found: Json, known: int) -> None:
    """Call it before looking at anything else in the file, since a later format may have any shape."""
    if type(found) is int and found > known:
        later = f"it was saved in format {found}, by a later version of oracle"
        raise BadInput(f"{path}: {later}; this one reads format {known}, so upgrade it")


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
    with alone_with(path):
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
            replace_file(path, _extended(Verbatim.read(path) if known else Verbatim(path, "[]"), added))
    return [case["id"] for case in added]


def _extended(old: Verbatim, cases: list[dict[str, Json]]) -> bytes:
    text, end = old.text.strip(), old.line_end
    opening = text[:-1].rstrip() if text.startswith("[") else f"[{end}{text}"
    # JSON has escapes for the letters that a code page lacks.
    lines = f",{end}".join(f" {json.dumps(case, ensure_ascii=old.encoding == 'cp1252')}" for case in cases)
    lines = lines.encode(errors="backslashreplace").decode()
    return old.encoded(f"{opening}{'' if opening == '[' else ','}{end}{lines}{end}]{end}")


@contextlib.contextmanager
def alone_with(path: Path) -> Iterator[None]:
    """For reading a file and writing it back. It locks the folder, as the file is swapped; not every system can."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                handle = os.open(Path(os.path.realpath(path)).parent, os.O_RDONLY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield
