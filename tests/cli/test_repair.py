"""`benchmarks/repair.py` repairs cards with every kind of finding, against the whole box."""

import pytest

from oracle.check import checker
from tests.support import oracle

CARD = """\
# Mine.
card Battery
  text en "I add each of my main rolls to my charge. As my turn starts I may spend it all, to move that far."
  remember my charge: 0 to 6   # enough?
  when I roll:
    add the roll to my charge
  at the start of my turn, if my charge > 0:
    may:
      let spent be my charge
      set my charge to 0
      move me spent
"""
SAVED = ("\ufeff" + CARD.replace("\n", "\r\n")).encode()
NARROW = ("--cards", "Blank", "--track", "mild")


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "battery.rules").write_bytes(SAVED)
    return path


@pytest.mark.slow
def test_a_repair_is_written_only_when_it_is_picked_and_then_passes(path):
    run = oracle("check", path, *NARROW, "--repair", "--json")
    (finding,) = run.json["findings"]
    assert (run.code, finding["kind"], path.read_bytes()) == (1, "range", SAVED)
    told, wider = finding["repairs"][:2]
    assert (told["change"], told["before"], told["texts_changed"]) == (0, told["after"], ["en"])
    assert told["text"] == CARD.replace('far."', 'far. My charge never goes past 6."').replace("\n", "\r\n")
    assert "wider range" in wider["summary"] and wider["texts_changed"] == []

    run = oracle("check", path, *NARROW, "--apply", 9)
    assert (run.code, path.read_bytes()) == (2, SAVED) and "there is no repair 9" in run.err
    run = oracle("check", path, *NARROW, "--apply", wider["number"])
    assert (run.code, path.read_bytes()) == (0, ("\ufeff" + wider["text"]).encode())
    assert "-  remember my charge: 0 to 6   # enough?" in run.out and "With it, check passes." in run.out
    run = oracle("check", path, *NARROW, "--repair")
    assert run.code == 0 and "There is no error or warning to repair." in run.out


def test_a_file_that_is_saved_meanwhile_is_left_alone(path, monkeypatch):
    def saved_meanwhile(subject, *_):
        path.write_bytes(SAVED + b"# more")
        return checker.Report(subject.program)

    monkeypatch.setattr(checker, "run_checks", saved_meanwhile)
    run = oracle("check", path, *NARROW, "--apply", 1)
    assert (run.code, path.read_bytes()) == (2, SAVED + b"# more") and "has changed since it was read" in run.err


@pytest.mark.parametrize(
    ("options", "words"),
    [(("--apply", 0), "from 1"), (("--repair", "--deep"), "--deep"), (("--apply", 1, "--watch"), "--watch")],
)
def test_options_that_do_not_go_with_it(path, options, words):
    run = oracle("check", path, *options)
    assert run.code == 2 and words in run.err


def test_the_printed_cards_are_not_repaired():
    assert "name their file" in oracle("check", "--repair").err
