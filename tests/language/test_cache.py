"""The cache saves time and never changes an answer."""

import os

import pytest

from oracle.language import assembly
from oracle.language.loader import load
from tests.support import outcome, write


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ORACLE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def cards(tmp_path):
    (folder := tmp_path / "cards").mkdir()
    save(folder / "mine.rules", "card Mine\n  modify my main move: +1\n")
    return folder


def save(path, text):
    """Always with the same date, so that only the content can give an edit away."""
    for each in (write(path, text), path.parent):
        os.utime(each, (1e9, 1e9))


def distance(cards):
    return outcome(load(extra=[cards]), {"Mine": 0, "Blank": 20}, dice=[3]).summary()["at"]["Mine"]


def test_a_second_load_checks_nothing_again(cards, monkeypatch):
    assert distance(cards) == 4
    monkeypatch.delattr(assembly, "assemble")
    assert distance(cards) == 4


def test_an_edit_of_the_same_size_and_date_is_seen(cards):
    assert distance(cards) == 4
    save(cards / "mine.rules", "card Mine\n  modify my main move: +2\n")
    assert distance(cards) == 5


@pytest.mark.slow
def test_a_file_that_comes_and_goes_is_seen(cards):
    assert distance(cards) == 4
    save(cards / "wind.rules", 'rule "Wind"\n  modify a racer\'s main move: +3\n')
    assert distance(cards) == 7
    (cards / "wind.rules").unlink()
    assert distance(cards) == 4


def test_an_edit_of_an_imported_file_is_seen(cards, tmp_path):
    save(cards / "mine.rules", 'import "../boost"\ncard Mine\n  modify my main move: add the boost\n')
    for boost in (1, 2):
        save(tmp_path / "boost.rules", f'rule "Boost"\n  define the boost: {boost}\n')
        assert distance(cards) == 3 + boost


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:-9] + b"\0" * 9],
    ids=["emptied", "truncated", "overwritten"],
)
def test_a_damaged_entry_is_built_again(cards, cache, damage):
    distance(cards)
    entries = list(cache.iterdir())
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    assert entries and distance(cards) == 4


def test_a_cache_that_cannot_be_written_is_done_without(cards, cache):
    cache.write_text("a file stands where the folder would")
    assert [distance(cards), distance(cards)] == [4, 4]


def test_only_its_owner_can_read_the_cache(cards, cache):
    distance(cards)
    assert {path.stat().st_mode & 0o077 for path in (cache, *cache.iterdir())} == {0}
