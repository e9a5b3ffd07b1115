"""Every file that a command writes is whole after a full disk or Ctrl-C, and is refused if a later version wrote it."""

import contextlib
import json
import os
import signal
from pathlib import Path

import pytest

from oracle.book.folder import RECORD, Folder
from oracle.engine import saving
from oracle.engine.saving import Output, create_files, write_files
from oracle.language.cache import read_entry, write_entry
from oracle.language.errors import BadInput
from tests.book.tiny import CASE, sack_race
from tests.support import oracle, snapshot, write

# Its text and its rule disagree, which gives a finding to accept.
FIBBER = 'card Fibber\n  text en "I move 3."\n  at the start of my turn, once per race: move me 2\n'
OLD_CASES = json.dumps([CASE | {"id": "older", "dice": [2], "expect": {"at": {"Frog": 3}}}])
WRITERS = {
    "answer": ("out.json", OLD_CASES, ["ask", "Frog on 0, Mole on 5; Frog rolls 1", "--save", "out.json"]),
    "suite": ("out.json", OLD_CASES, ["conform", "--cards", "Frog", "--export", "out.json"]),
    "report": ("out.html", "older", ["check", "fibber.rules", "--cards", "Frog", "--report", "out.html", "--force"]),
    "table": ("out.csv", "older", ["simulate", "--races", "10", "--workers", "1", "--csv", "out.csv", "--force"]),
    "chart": ("out.svg", "older", ["simulate", "--races", "10", "--workers", "1", "--plot", "out.svg", "--force"]),
}


def replace_files(*paths):
    write_files({Output.as_read(path, b"old"): b"new" for path in paths})


@contextlib.contextmanager
def room_for(size):
    """The system itself stops a write half way."""
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.fixture
def full_disk(monkeypatch):
    """Only while a file is written, since the system counts the compiled engine's memory as a file too."""
    monkeypatch.setattr(saving, "_draft", lambda *given, draft=saving._draft: room_for(40)(draft)(*given))


@pytest.fixture(scope="module")
def small_game(tmp_path_factory):
    return sack_race(tmp_path_factory.mktemp("game"))


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "fibber.rules", FIBBER)
    return tmp_path


@pytest.mark.parametrize(("name", "old", "command"), WRITERS.values(), ids=WRITERS)
def test_a_full_disk_leaves_a_commands_old_file(here, full_disk, small_game, name, old, command):
    write(here / name, old)
    before = snapshot(here)
    run = oracle(*command, "--game", small_game)
    assert (run.code, snapshot(here)) == (2, before)
    assert f"{name}: cannot be written: File too large" in run.err


@pytest.mark.slow
def test_a_full_disk_leaves_the_accepted_findings(here, full_disk, small_game):
    check = ("check", "fibber.rules", "--cards", "Frog", "--game", small_game)
    write(here / "accepted.findings", '{"format": 1, "accepted": [{"id": "older", "reason": "Known."}]}')
    before, finding = snapshot(here), oracle(*check, "--json").json["findings"][0]
    run = oracle(*check, "--accept", finding["id"])
    assert (run.code, snapshot(here)) == (2, before)
    assert "accepted.findings: cannot be written" in run.err


def test_a_full_disk_leaves_no_half_of_a_saved_game(here):
    before = snapshot(here)
    with room_for(40):
        run = oracle("play", "bot", "bot", "--save", "game.oracle")
    assert (run.code, snapshot(here)) == (2, before)
    assert "game.oracle: cannot be written" in run.err


def test_a_full_disk_leaves_the_whole_of_the_old_book(tmp_path):
    Folder(tmp_path, "html").write({"a": b"old", "b": b"old"})
    with room_for(2000), pytest.raises(BadInput, match="b: cannot be written"):
        Folder(tmp_path, "html").write({"a": b"new", "b": b"new" * 1000})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.name != RECORD} == {
        "a": b"old",
        "b": b"old",
    }


def test_no_room_for_a_books_scratch_files_is_a_message(here, small_game):
    before = snapshot(here)
    with room_for(40):
        run = oracle("book", "--out", "book", "--no-proofs", "--game", small_game)
    assert (run.code, snapshot(here)) == (2, before)
    assert "no room to write" in run.err


def test_a_full_disk_leaves_an_entry_of_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ORACLE_CACHE", str(tmp_path))
    write_entry("key", b"old")
    with room_for(40):
        write_entry("key", b"new" * 100)
    assert (read_entry("key"), len(list(tmp_path.iterdir()))) == (b"old", 1)


def test_a_full_disk_leaves_no_new_file_or_folder(tmp_path):
    with room_for(40), pytest.raises(BadInput, match="cannot be written"):
        create_files({tmp_path / "a" / "b" / "small": b"1", tmp_path / "a" / "large": b"1" * 100})
    assert snapshot(tmp_path) == {}


@pytest.mark.parametrize(("step", "calls", "left"), [("fsync", 1, "old"), ("fsync", 2, "old"), ("replace", 1, "new")])
def test_ctrl_c_changes_all_files_or_none(tmp_path, monkeypatch, step, calls, left):
    files, usual, made = [write(tmp_path / name, "old") for name in "ab"], getattr(os, step), []

    def interrupted(*arguments):
        made.append(usual(*arguments))
        if len(made) == calls:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(os, step, interrupted)
    # A job in the background is started with Ctrl-C ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            replace_files(*files)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert snapshot(tmp_path) == dict.fromkeys(files, left.encode())


@pytest.mark.parametrize("is_new", [False, True])
def test_a_file_that_a_spreadsheet_holds_leaves_the_whole_set_as_it_was(tmp_path, monkeypatch, is_new):
    first, held, usual = tmp_path / "first", write(tmp_path / "held", "old"), os.replace
    if not is_new:
        write(first, "old")
    before = snapshot(tmp_path)

    def as_on_windows(source, target):
        if Path(target) == held:
            raise PermissionError(13, "Access is denied")
        usual(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    with pytest.raises(BadInput, match=r"held: cannot be written: .*such as a spreadsheet, close it"):
        replace_files(first, held)
    assert snapshot(tmp_path) == before


def test_a_link_stays_a_link_and_a_file_keeps_its_permissions(tmp_path):
    (real := write(tmp_path / "real", "old")).chmod(0o640)
    (link := tmp_path / "link").symlink_to("real")
    replace_files(link)
    assert (link.readlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (Path("real"), b"new", 0o640)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_only_a_plain_file_that_may_be_written_is_replaced(tmp_path):
    (locked := write(tmp_path / "locked", "old")).chmod(0o444)
    os.mkfifo(pipe := tmp_path / "pipe")
    (loop := tmp_path / "loop").symlink_to("loop")
    for path, cause in ((locked, "read-only"), (pipe, "not a plain file"), (loop, "symbolic links")):
        with pytest.raises(BadInput, match=cause):
            replace_files(tmp_path / "first", path)
    assert snapshot(tmp_path) == {locked: b"old", pipe: False, loop: False}


@pytest.mark.parametrize(
    ("name", "content", "command"),
    [
        ("accepted.findings", {"format": 2, "known": {}}, ["check", "fibber.rules"]),
        ("saved", {"oracle game": 3}, ["play", "--resume", "saved"]),
        (RECORD, {"format": 2, "shelves": []}, ["book", "--out", "."]),
    ],
)
def test_a_later_format_is_refused_whatever_its_shape(here, name, content, command):
    write(here / name, json.dumps(content))
    before, run = snapshot(here), oracle(*command)
    assert (run.code, snapshot(here)) == (2, before)
    assert f"{name}: it was saved in format {next(iter(content.values()))}, by a later version of oracle" in run.err
