"""Runs a command again whenever one of the files behind it is saved."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NoReturn

import watchfiles

from oracle.cli.launch import launch
from oracle.cli.terminal import show
from oracle.language.cache import fingerprint
from oracle.language.errors import BadInput
from oracle.language.files import Files
from oracle.search.processes import follow_parent, safe_path

_BEAT_MS = 200
# Some shared folders tell nobody of a change, so the files are also looked at every so many beats.
_BEATS_BETWEEN_LOOKS = 10
_GRACE_SECONDS = 2


def run_at_each_save(arguments: Sequence[str], roots: Sequence[Path], others: Sequence[Path]) -> NoReturn:
    """`roots` are rules, whose imports are followed. A run that a save has overtaken is stopped."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    while True:
        consulted = [*roots, *others, *_imported(roots)]
        seen = fingerprint(consulted)
        show(f"== {time.strftime('%H:%M:%S')} Checking.")
        with _running(arguments) as run:
            _wait_for_a_save(consulted, seen, run)


def _imported(roots: Sequence[Path]) -> list[Path]:
    files = Files()
    for root in roots:
        # The run reports any mistake. Reading stops at a file that cannot be read, which is the one to wait for.
        with contextlib.suppress(BadInput, RecursionError):
            files.add(root)
    return files.consulted


def _wait_for_a_save(paths: list[Path], seen: bytes, run: BaseProcess) -> None:
    # Folders are watched, not files, because many editors save by swapping one file for another.
    folders = {folder for path in paths for folder in (path, path.parent) if os.path.isdir(folder)}
    is_running = True
    for beat, changes in enumerate(_changes(folders)):
        if (changes or beat % _BEATS_BETWEEN_LOOKS == 0) and fingerprint(paths) != seen:
            return
        if is_running and not run.is_alive():
            is_running = False
            show("== Waiting for the next save. Ctrl-C ends.\n")


def _changes(folders: set[Path]) -> Iterator[object]:
    with contextlib.suppress(OSError, RuntimeError):
        yield from watchfiles.watch(*folders, recursive=False, rust_timeout=_BEAT_MS, yield_on_timeout=True)
    # A folder has gone, or the system has no watches left.
    while True:
        time.sleep(_BEAT_MS / 1000)
        yield None


@contextlib.contextmanager
def _running(arguments: Sequence[str]) -> Iterator[BaseProcess]:
    """In a process of its own, so that it can be stopped. Its workers then follow it."""
    run = multiprocessing.get_context("spawn").Process(target=_run, args=(list(arguments),))
    with safe_path():
        run.start()
    try:
        yield run
    finally:
        # Asked first, it puts the terminal and its files in order.
        run.terminate()
        run.join(_GRACE_SECONDS)
        run.kill()
        run.join()


def _run(arguments: list[str]) -> None:
    follow_parent()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.argv[1:] = arguments
    launch()
