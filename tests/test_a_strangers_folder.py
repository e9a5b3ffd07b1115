"""A command that is run inside a stranger's folder runs and obeys nothing of it, and leaves nothing there."""

import importlib.metadata
import subprocess
import sys

import pytest

from tests.book.tiny import sack_race
from tests.support import finished, snapshot, write

SPAWN = "import oracle.search.processes as processes\nprocesses.START_METHOD = 'spawn'"
# Python tells of each file that is opened, and each library that is loaded.
WATCHED = """
import os, sys
HERE = os.getcwd()
def watch(event, arguments):
    if event in ("ctypes.dlopen", "open") and isinstance(arguments[0], str):
        path = os.path.abspath(arguments[0])
        if path.startswith(HERE) and os.path.isfile(path) and not path.endswith(".rules"):
            open("../was-read", "w").write(path)
sys.addaudithook(watch)
"""
COMMANDS = {
    "check": ["check", "ox.rules", "--cards", "Frog", "--deep"],
    "diff": ["diff", "ox.rules", "ox.rules"],
    "simulate": ["simulate", "--races", "10", "--plot", "../chart.png"],
    "book": ["book", "--out", "../book", "--no-proofs"],
    "conform": ["conform", "--cards", "Frog", "--random", "5", "--export", "../suite.json"],
}


@pytest.fixture(scope="module")
def small_game(tmp_path_factory):
    return sack_race(tmp_path_factory.mktemp("game"))


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "expansion").mkdir()
    write(tmp_path / "precious", "mine")
    write(folder / "ox.rules", 'card Ox\n  text en "+1 to my main move."\n  modify my main move: +1\n')
    write(folder / "docutils.conf", "[general]\nrecord_dependencies: ../precious\n")
    write(folder / "matplotlibrc", "no such key: 1\n")
    write(folder / "html4css1.css", "")
    (folder / "locales/en/LC_MESSAGES").mkdir(parents=True)
    write(folder / "locales/en/LC_MESSAGES/sphinx.js", "alert(1)")
    version = ".".join(importlib.metadata.version("z3-solver").split(".")[:2])
    for name in ("libz3.so", f"libz3.so.{version}", "libz3.dylib", "libz3.dll"):
        write(folder / name, "no library")
    for name in ("signal", "pickle", "json", "multiprocessing", "typer"):
        write(folder / f"{name}.py", "open('../was-read', 'w').write(__file__)")
    return folder


def assert_untouched(folder, before):
    assert not (folder.parent / "was-read").exists(), (folder.parent / "was-read").read_text()
    assert (snapshot(folder), (folder.parent / "precious").read_text()) == (before, "mine")


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_no_dependency_looks_at_it(folder, small_game, command):
    before = snapshot(folder)
    run = finished(*command, "--game", small_game, before=WATCHED, cwd=folder)
    assert run.code == 0, run.err
    assert_untouched(folder, before)


@pytest.mark.slow
def test_a_check_with_spawned_workers_as_on_windows_and_macos(folder, small_game):
    before, command = snapshot(folder), ("check", "ox.rules", "--game", small_game, "--json")
    spawned, forked = finished(*command, before=SPAWN, cwd=folder), finished(*command, cwd=folder)
    assert (spawned.code, spawned.err, spawned.json["properties"]) == (0, "", forked.json["properties"])
    assert_untouched(folder, before)


def test_nor_does_python_m(folder):
    before = snapshot(folder)
    subprocess.run([sys.executable, "-m", "oracle", "--version"], cwd=folder, check=True, capture_output=True)
    assert_untouched(folder, before)
