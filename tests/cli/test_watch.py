import os
import sys

import pytest

from tests.support import ROOT, oracle, write

pexpect = pytest.importorskip("pexpect")

WAITING = "Waiting for the next save"
CARD = 'import "words"\ncard Mine\n  when my main roll is the lucky number:\n    take 1 bronze\n'
WORDS = 'rule "Luck"\n  define the lucky number: {}\n'


@pytest.mark.slow
def test_each_save_is_checked(tmp_path):
    (tmp_path / "my cards").mkdir()
    card = write(tmp_path / "my cards" / "mine.rules", CARD.replace("number:", "number"))
    # A file of the user's is not mistaken for one of Python's.
    write(tmp_path / "json.py", "raise SystemExit(9)")
    game = ROOT / "rules" / "starters" / "race"
    command = ["-P", "-m", "oracle", "check", "--watch", "my cards/mine.rules", "--game", str(game), "--cards", ""]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    terminal = pexpect.spawn(sys.executable, command, cwd=tmp_path, env=environment, encoding="utf-8", timeout=120)

    def report():
        terminal.expect(WAITING)
        return " ".join(terminal.before.split())

    try:
        assert "mine.rules:3:" in report()
        # As editors do it: a new file takes the old one's place.
        write(tmp_path / "draft", CARD).replace(card)
        assert "`words`" in report()
        words = write(tmp_path / "my cards" / "words.rules", WORDS.format(9))
        assert "can never run" in report()
        write(words, WORDS.format(8))
        terminal.expect("Checking")
        write(words, WORDS.format(1))
        terminal.expect("Checking")
        last = report()
        assert "Nothing stands against printing" in last and "only these cards: Mine" in last
        assert "Traceback" not in last
        terminal.sendintr()
        terminal.expect(pexpect.EOF)
    finally:
        terminal.close(force=True)
    assert terminal.exitstatus == 130


@pytest.mark.parametrize(
    ("arguments", "message"), [(["--json"], "neither --json"), (["nowhere.rules"], "no such file or folder")]
)
def test_what_cannot_be_watched_is_refused_at_once(arguments, message):
    run = oracle("check", "--watch", *arguments)
    assert run.code == 2 and message in run.err
