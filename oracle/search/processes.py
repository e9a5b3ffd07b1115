"""Worker processes that end with their parent, however that ends, and import nothing from the current folder."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any

# Forking is quicker, but safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


@contextmanager
def process_pool(size: int, prepare: Callable[..., None], *arguments: object) -> Iterator[Executor]:
    """Each worker calls `prepare` first. An error in the block, such as Ctrl-C, ends them all in mid-job."""
    context = multiprocessing.get_context(START_METHOD)
    stop, order = context.Pipe(duplex=False)
    with stop, order, safe_path(), ProcessPoolExecutor(size, context, _begin, (stop, prepare, arguments)) as pool:
        try:
            yield pool
        except BaseException:
            # Nobody reads it, so every worker sees it.
            order.send_bytes(b"stop")
            raise


def _begin(stop: Any, prepare: Callable[..., None], arguments: tuple[object, ...]) -> None:
    follow_parent(stop)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    prepare(*arguments)


def follow_parent(*others: Any) -> None:
    """Ends this process as soon as its parent is gone, or one of these pipes is written to. Ctrl-C is the parent's."""
    parent = multiprocessing.parent_process()
    assert parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow() -> None:
        wait([parent.sentinel, *others])
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()


@contextmanager
def safe_path() -> Iterator[None]:
    """Or a Python that is spawned looks in the current folder first, and runs any `signal.py` that lies there."""
    usual, os.environ["PYTHONSAFEPATH"] = os.environ.get("PYTHONSAFEPATH"), "1"
    try:
        yield
    finally:
        if usual is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = usual
