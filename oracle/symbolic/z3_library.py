"""The only module that imports Z3. It loads the installed library, and lets Ctrl-C through."""

from __future__ import annotations

import builtins
import importlib.util
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

Result = TypeVar("Result")

_BEAT_SECONDS = 0.1

# Left to itself, Z3's loader tries the current folder first. The last two places are conda's.
_package = importlib.util.find_spec("z3")
vars(builtins)["Z3_LIB_DIRS"] = [
    *(os.path.join(folder, "lib") for folder in (_package and _package.submodule_search_locations) or ()),
    os.path.join(sys.prefix, "lib"),
    os.path.join(sys.prefix, "Library", "bin"),
]

import z3 as z3  # noqa: E402


def solved(solver: Any, check: Callable[[], Result]) -> Result:
    """Runs one of the solver's searches. Z3 would take Ctrl-C for itself, and answer as if it had run out of steps."""
    solver.set("ctrl_c", False)
    if threading.current_thread() is not threading.main_thread() or not callable(signal.getsignal(signal.SIGINT)):
        return check()
    # Python hears a signal only between two calls of its main thread, so the search gets another.
    with ThreadPoolExecutor(1) as aside:
        search = aside.submit(check)
        try:
            while not wait([search], _BEAT_SECONDS).done:
                pass
        finally:
            while not search.done():
                solver.ctx.interrupt()
                wait([search], _BEAT_SECONDS)
    return search.result()
