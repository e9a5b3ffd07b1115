"""`--out` loses nothing that the user put there."""

import hashlib
import json

import pytest

from oracle.book.folder import RECORD, Folder
from oracle.language.errors import BadInput


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_only_its_own_stale_files_go(tmp_path):
    Folder(tmp_path, "html").write({"index.html": b"1", "cards/old.html": b"2", "cards/edited.html": b"3"})
    Folder(tmp_path, "cards").write({"cards.pdf": b"4"})
    (tmp_path / "cards" / "mine.html").write_bytes(b"mine")
    (tmp_path / "cards" / "edited.html").write_bytes(b"edited")
    Folder(tmp_path, "html").write({"index.html": b"5"})
    kept = {"index.html": b"5", "cards.pdf": b"4", "cards/mine.html": b"mine", "cards/edited.html": b"edited"}
    assert contents(tmp_path) == kept


def test_nothing_is_written_if_a_file_of_the_users_is_in_the_way(tmp_path):
    (tmp_path / "glossary.html").write_bytes(b"mine")
    with pytest.raises(BadInput, match=r"glossary\.html: `oracle book` did not write this"):
        Folder(tmp_path, "html").write({"index.html": b"1", "glossary.html": b"2"})
    assert contents(tmp_path) == {"glossary.html": b"mine"}


def test_a_record_or_a_link_leads_to_no_other_folder(tmp_path):
    out, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    out.mkdir()
    elsewhere.mkdir()
    (elsewhere / "notes").write_bytes(b"mine")
    (out / "cards").symlink_to(elsewhere)
    names = ("../elsewhere/notes", "cards/notes", str(elsewhere / "notes"))
    claimed = {name: [hashlib.sha256(b"mine").hexdigest()] for name in names}
    (out / RECORD).write_text(json.dumps({"format": 1, "books": {"html": claimed}}))
    Folder(out, "html").write({"index.html": b"1"})
    with pytest.raises(BadInput, match="did not write this"):
        Folder(out, "html").write({"cards/new.html": b"2"})
    assert contents(elsewhere) == {"notes": b"mine"}


def test_a_record_without_a_version_is_still_read(tmp_path):
    (tmp_path / "a").write_bytes(b"1")
    (tmp_path / RECORD).write_text(json.dumps({"html": {"a": [hashlib.sha256(b"1").hexdigest()]}}))
    Folder(tmp_path, "html").write({"a": b"2"})
    assert contents(tmp_path) == {"a": b"2"}


def test_a_build_that_was_stopped_can_be_run_again(tmp_path, monkeypatch):
    Folder(tmp_path, "html").write({"a": b"1", "b": b"1"})

    def stop_at_b(files):
        (tmp_path / "a").write_bytes(b"2")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("oracle.book.folder.write_files", stop_at_b)
        Folder(tmp_path, "html").write({"a": b"2", "b": b"2"})
    Folder(tmp_path, "html").write({"a": b"3", "b": b"3"})
    assert contents(tmp_path) == {"a": b"3", "b": b"3"}


def test_two_builds_at_once_keep_each_others_record(tmp_path):
    site, cards = Folder(tmp_path, "html"), Folder(tmp_path, "cards")
    site.write({"index.html": b"1"})
    cards.write({"cards.pdf": b"1"})
    Folder(tmp_path, "html").write({"index.html": b"2"})
    assert contents(tmp_path) == {"index.html": b"2", "cards.pdf": b"1"}


def test_an_edited_page_is_refused_before_the_build_and_replaced_by_force(tmp_path):
    Folder(tmp_path, "html").write({"index.html": b"1", "cards/ox.html": b"1"})
    (tmp_path / "cards" / "ox.html").write_bytes(b"edited")
    with pytest.raises(BadInput, match=r"ox\.html: .* changed since"):
        Folder(tmp_path, "html").refuse_foreign(["index.html"])
    Folder(tmp_path, "html", force=True).write({"index.html": b"2", "cards/ox.html": b"2"})
    assert contents(tmp_path) == {"index.html": b"2", "cards/ox.html": b"2"}
