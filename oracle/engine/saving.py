"""The one way in which a command writes a file: whole, and only over what it may replace.

An `Output` says what that is. It is asked before the long work, and again, under a lock, as the file is swapped.
"""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import signal
import stat
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from oracle.engine.locking import locked
from oracle.language.errors import BadInput
from oracle.language.text import MAX_FILE_BYTES, cause_of


@dataclass(frozen=True)
class Output:
    path: Path
    # Asked of the bytes that lie there, at the end of any links. An empty file has nothing to lose.
    may_replace: Callable[[bytes], bool]
    refusal: str
    force: bool = False

    @classmethod
    def own(cls, path: Path, what: str, is_own: Callable[[bytes], bool], force: bool) -> Output:
        """For a result that can be made again. It refuses at once what it would refuse later."""
        advice = "give another name, or replace it with --force"
        return cls(path, is_own, f"this is not {what} as oracle left it, so it is kept; {advice}", force).checked()

    @classmethod
    def as_read(cls, path: Path, content: bytes, advice: str = "run the command again") -> Output:
        """For a file that is read, changed and written back."""
        return cls(path, content.__eq__, f"this has changed since it was read, so nothing was written; {advice}")

    @classmethod
    def to_add_to(cls, path: Path) -> Output:
        """Refuses at once a file that `update_file` could not write."""
        return cls(path, lambda _: True, f"this is larger than {MAX_FILE_BYTES >> 20} MiB").checked()

    def checked(self) -> Output:
        with _writing(self.path):
            target = Path(os.path.realpath(self.path))
            old = target.stat() if os.path.lexists(target) else None
            if old and not stat.S_ISREG(old.st_mode):
                raise BadInput(f"{self.path}: this is not a plain file")
            # Or a link in a stranger's folder would plant a file anywhere.
            if self.path.is_symlink() and not (old and old.st_size) and not self.force:
                raise BadInput(f"{self.path}: this is a link to {target}, which oracle did not write; remove the link")
            if not target.parent.is_dir():
                raise BadInput(f"{self.path}: there is no folder {self.path.parent}")
            if not os.access(target.parent, os.W_OK):
                raise BadInput(f"{self.path}: cannot be written: its folder is read-only")
            if old:
                self._check_old(target, old)
        return self

    def _check_old(self, target: Path, old: os.stat_result) -> None:
        # Swapping a file for another asks only for a right to its folder.
        if not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
            raise OSError(errno.EROFS, "it is read-only")
        # On Windows, opening it to write fails while a spreadsheet holds it.
        with target.open("r+b") as file:
            if old.st_size and not self.force and (old.st_size > MAX_FILE_BYTES or not self.may_replace(file.read())):
                raise BadInput(f"{self.path}: {self.refusal}")


def write_files(contents: Mapping[Output, bytes]) -> None:
    """All of them or none. A link stays a link, and a file keeps its owner and its permissions."""
    with locked(*(output.path for output in contents)), contextlib.ExitStack() as scratch:
        swaps = []
        for output, content in contents.items():
            target, old = Path(os.path.realpath(output.checked().path)), None
            with _writing(output.path):
                _draft(new := _beside(target, scratch), target, content)
                if len(contents) > 1 and target.exists():
                    shutil.copy2(target, old := _beside(target, scratch))
            swaps.append((output.path, target, new, old))
        with _uninterrupted(), contextlib.ExitStack() as undo:
            for path, target, new, old in swaps:
                with _writing(path):
                    new.replace(target)
                undo.callback(_restore, path, target, old)
            undo.pop_all()


def update_file(path: Path, change: Callable[[], bytes | None]) -> None:
    """`change` reads the file and gives its new content, or None to leave it. Other writers wait meanwhile."""
    with locked(path):
        with _writing(path):
            output = Output.as_read(path, path.read_bytes() if path.is_file() else b"")
        if (content := change()) is not None:
            write_files({output: content})


def create_files(contents: Mapping[Path, bytes]) -> None:
    """Makes these files, in this order, and their folders. What a killed run has made of them is no obstacle."""
    refusal = "this exists already, so nothing was written"
    if all(os.path.isfile(path) and os.path.getsize(path) for path in contents):
        raise BadInput(f"{next(reversed(list(contents)))}: {refusal}")
    with folders_for(*contents):
        write_files({Output(path, content.__eq__, refusal): content for path, content in contents.items()})


@contextlib.contextmanager
def folders_for(*paths: Path) -> Iterator[None]:
    """Makes those that are missing, and removes them again if the block fails."""
    made = []
    try:
        for path in paths:
            for folder in reversed(path.parents):
                if not os.path.isdir(folder):
                    with _writing(path):
                        folder.mkdir(exist_ok=True)
                    made.append(folder)
        yield
    except BaseException:
        for folder in reversed(made):
            with contextlib.suppress(OSError):
                folder.rmdir()
        raise


def refuse_later_format(path: Path, found: object, known: int) -> None:
    """Call it before looking at anything else in the file, since a later format may have any shape."""
    if type(found) is int and found > known:
        later = f"it was saved in format {found}, by a later version of oracle"
        raise BadInput(f"{path}: {later}; this one reads format {known}, so upgrade it")


def _beside(target: Path, scratch: contextlib.ExitStack) -> Path:
    path = target.with_name(f".oracle-{os.urandom(8).hex()}.partial")
    scratch.callback(_discard, path)
    return path


def _discard(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def _draft(draft: Path, target: Path, content: bytes) -> None:
    with draft.open("xb") as file:
        if target.exists():
            old = target.stat()
            if sys.platform != "win32":
                for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                    with contextlib.suppress(OSError):
                        os.chown(draft, owner, group)
            draft.chmod(stat.S_IMODE(old.st_mode))
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _restore(path: Path, target: Path, old: Path | None) -> None:
    with _writing(path):
        if old:
            old.replace(target)
        else:
            target.unlink()


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {cause_of(error)}") from None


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
