"""Makes two commands that write the same file take turns. A lock goes with its process, so none is ever stale."""

from __future__ import annotations

import contextlib
import errno
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

_threads = threading.RLock()
_held: set[tuple[int, int]] = set()


@contextlib.contextmanager
def locked(*files: Path) -> Iterator[None]:
    """It can be nested. Some network drives have no locks, and there the work goes ahead without."""
    with _threads, contextlib.ExitStack() as stack:
        # A file is swapped for another, so it is the folder that is locked.
        for folder in sorted({Path(os.path.realpath(file)).parent for file in files}):
            with contextlib.suppress(OSError):
                stack.callback(os.close, handle := _opened(folder))
                status = os.fstat(handle)
                if (identity := (status.st_dev, status.st_ino)) not in _held:
                    _lock(handle)
                    _held.add(identity)
                    stack.callback(_held.remove, identity)
        yield


if sys.platform == "win32":
    import msvcrt

    def _opened(folder: Path) -> int:
        """Windows cannot lock a folder, so one file stands for them all."""
        return os.open(Path(tempfile.gettempdir(), "rules-oracle.lock"), os.O_RDWR | os.O_CREAT)

    def _lock(handle: int) -> None:
        while True:
            try:
                return msvcrt.locking(handle, msvcrt.LK_LOCK, 1)
            except OSError as error:
                # It gives up every ten seconds.
                if error.errno != errno.EDEADLOCK:
                    raise

else:
    import fcntl

    def _opened(folder: Path) -> int:
        return os.open(folder, os.O_RDONLY | os.O_DIRECTORY)

    def _lock(handle: int) -> None:
        fcntl.flock(handle, fcntl.LOCK_EX)
