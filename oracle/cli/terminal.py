"""Printing, and progress for long work."""

from __future__ import annotations

import io
import json
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from oracle.engine.cases import Json

# A card's text is shown, never obeyed: no escape sequence in it reaches the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")

Report = Callable[[str, int, int], None]


class OutputLost(Exception):
    """Nobody reads what is printed, or there is no room for it. Its cause is the system's error."""


def use_utf8() -> None:
    """Left to itself, Windows writes a file or a pipe in a code page, which lacks most letters."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="replace")


def show(text: str, *, error: bool = False, end: str = "\n") -> None:
    stream = sys.stderr if error else sys.stdout
    encoding = stream.encoding or "utf-8"
    try:
        print(_CONTROL.sub("?", text).encode(encoding, "replace").decode(encoding), end=end, file=stream, flush=True)
    except OSError as failure:
        raise OutputLost from failure


def show_json(value: Json) -> None:
    show(json.dumps(value, indent=2))


def pasteable(*words: object) -> str:
    """Part of a command, as this system's shell reads it. cmd.exe knows no single quotes, and splits at `&`."""
    if sys.platform != "win32":
        return shlex.join(map(str, words))
    return " ".join(word if re.fullmatch(r"[\w.:/\\=-]+", word) else f'"{word}"' for word in map(str, words))


@contextmanager
def progress() -> Iterator[Report]:
    """Yields a function of (what, done, total). It draws on standard error, and only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda what, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    # No refresh thread: some commands fork workers while the bar is up.
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("")
        yield lambda what, done, total: bar.update(task, description=what, completed=done, total=total, refresh=True)
