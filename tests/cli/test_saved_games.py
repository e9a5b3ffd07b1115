"""A saved game outlives a correction to its rules, a move of their folder, and its format."""

import json
import re
import shutil

import pytest

from tests.cli.test_play import SECRET_SCREEN, Terminal
from tests.support import ROOT, write

RELEASED = ROOT / "tests" / "released" / "9b7494f"
GAME = """
import "race"
game Stroll
  seats 2 to 4
rule "The board"
  define the finish line: 12
  define the races in a game: 2
  variable (runner: racer)'s fans: 0 to 9, in view
  when a racer rolls: add 1 to that racer's fans
"""
TAILWIND = 'rule "Tailwind"\n  modify the main move of a racer: +1\n'


@pytest.fixture
def stroll(tmp_path):
    (tmp_path / "stroll").mkdir()
    return write(tmp_path / "stroll" / "game.rules", GAME + "  define blanks fill the teams: yes\n")


def last_board(run):
    return re.findall(r"(\w+) +Blank[ \d]* [.@_|]+ (.*)", run.out)[-2:]


def test_a_correction_leaves_the_past_as_it_was_and_holds_from_there(typing, stroll):
    before = typing(["", "", ""], "Ana", "Bo", "--game", "stroll", "--seed", 1)
    new = "  variable (runner: racer)'s luck: 0 to 3\n  variable the wind: truth\n  variable (runner"
    write(stroll, stroll.read_text().replace("  variable (runner", new).replace("line: 12", "line: 40") + TAILWIND)
    after = typing([], "--resume", "oracle-1.game")
    assert last_board(after) == last_board(before) and "fans 2" in after.out
    assert "would now go otherwise: 3. The recorded spaces and scores stand." in after.out
    assert "changes the main move" in typing([""], "--resume", "oracle-1.game").out
    assert last_board(typing(["undo"], "--resume", "oracle-1.game")) == last_board(before)


def test_a_variable_that_is_gone_is_named(typing, stroll):
    typing(["", ""], "Ana", "Bo", "--game", "stroll", "--seed", 1)
    write(stroll, stroll.read_text().replace("fans", "friends"))
    assert "goes on without: game: fans." in typing([], "--resume", "oracle-1.game").out


def test_a_turn_that_no_longer_fits_is_played_anew_from_there(typing, tmp_path, stroll):
    write(stroll, stroll.read_text() + "  when a racer rolls: that racer may move that racer 1\n")
    typing([""], "Ana", "Bo", "--game", "stroll", "--seed", 1)
    write(stroll, stroll.read_text() + "  policy die: 7 to 8\n")
    run = typing([], "--resume", "oracle-1.game")
    assert "goes on anew from here" in run.out and re.search("rolls [78]", run.out)


def test_a_card_that_is_gone_is_asked_for(typing, tmp_path, stroll):
    cards = write(tmp_path / "cards.rules", 'card Ant\n  text en "None."\ncard Bee\n  text en "None."\n')
    typing([], "Ana", "bot", "--game", "stroll", "--with", cards, "--seed", 1)
    saved = (tmp_path / "oracle-1.game").read_bytes()
    write(cards, 'card Bee\n  text en "None."\n')
    run = typing([], "--resume", "oracle-1.game")
    assert (run.code, (tmp_path / "oracle-1.game").read_bytes()) == (2, saved) and "needs the card Ant" in run.err


def test_the_rules_are_found_after_a_move(typing, tmp_path, stroll):
    before = typing(["", ""], "Ana", "Bo", "--game", "stroll", "--seed", 1, "--save", "stroll/ours.game")
    (tmp_path / "stroll").rename(tmp_path / "renamed")
    assert last_board(typing([], "--resume", "renamed/ours.game")) == last_board(before)
    (tmp_path / "renamed" / "ours.game").rename("ours.game")
    assert last_board(typing([], "--resume", "ours.game")) == last_board(before)
    (tmp_path / "renamed").rename(tmp_path / "elsewhere")
    assert "say where they are now, with --game" in typing([], "--resume", "ours.game").err
    assert last_board(typing([], "--resume", "ours.game", "--game", "elsewhere")) == last_board(before)
    assert typing([], "--resume", "ours.game").code == 0


def first_format(tmp_path, name, moves=None, **changes):
    saved = json.loads((RELEASED / name).read_bytes())
    return write(tmp_path / name, json.dumps(saved | {"moves": saved["moves"][:moves]} | changes))


@pytest.mark.slow
def test_a_finished_game_of_format_1_keeps_its_scores_whatever_was_corrected(typing, tmp_path):
    scores = json.loads((RELEASED / "scores.json").read_bytes())
    for name in ("five-1.game", "doubles.game"):
        file = first_format(tmp_path, name)
        saved = file.read_bytes()
        run = typing([], "--resume", file, "--with", write(tmp_path / "wind.rules", TAILWIND), "--json")
        assert run.json["scores"] == scores[name] and "The recorded spaces and scores stand." in run.err
        assert file.read_bytes() == saved


@pytest.mark.slow
def test_three_players_of_format_1_go_on_in_doubles(typing, tmp_path):
    people = [{"name": name, "bot": False} for name in ("Ana", "Bo", "Cy")]
    for moves in (24, 27, 61):
        run = typing(["", ""], "--resume", first_format(tmp_path, "three.game", moves, players=people))
        saved = json.loads((tmp_path / "three.game").read_bytes())
        assert (run.code, saved["oracle game"], saved["readings"]["doubles"]) == (0, 2, "on")
        assert len(saved["state"]["series: holder of"]) == 24
    result = typing([], "--resume", shutil.copy(RELEASED / "three.game", tmp_path), "--json").json
    assert list(result["scores"].values()) == [19, 11, 13]


def test_a_secret_pick_is_made_on_a_screen_of_its_own_and_gives_no_preview_away(tmp_path, stroll):
    bluff = """rule "Bluff"
  when a racer rolls:
    that racer secretly chooses hand from 7 to 8
    the racer after that racer chooses guess from 7 to 8
    if guess is hand: move that racer back 1
"""
    write(stroll, stroll.read_text() + bluff)
    terminal = Terminal(tmp_path, "Ana", "Bo", "--game", "stroll", "--seed", 1).play(4)
    terminal.child.sendline("quit")
    public = SECRET_SCREEN.sub("", terminal.play().seen)
    assert len(SECRET_SCREEN.findall(terminal.seen)) == public.count("chooses in secret.") == 1
    assert len(re.findall("chooses [78]", public)) == public.count("Type 7 or 8") == 1 and "leads" not in public
