"""Printing, and progress for long work."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from oracle.engine.cases import Json

# A card's text is shown, never obeyed: no escape sequence in it reaches the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")

Report = Callable[[str, int, int], None]


def show(text: str, *, error: bool = False) -> None:
    stream = sys.stderr if error else sys.stdout
    encoding = stream.encoding or "utf-8"
    print(_CONTROL.sub("?", text).encode(encoding, "replace").decode(encoding), file=stream)


def show_json(value: Json) -> None:
    print(json.dumps(value, indent=2))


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
