"""`oracle play`, through a real terminal and through pipes."""

import io
import json
import os
import re
import signal
import sys

import pytest

from tests.support import ROOT, oracle
from tests.wording.test_french import ENGLISH

pexpect = pytest.importorskip("pexpect")

SECRET_SCREEN = re.compile(r"\x1b\[\?1049h(.*?)\x1b\[\?1049l", re.DOTALL)


def reply(screen):
    """Takes every option, and the first of each list."""
    if numbers := re.search(r"(?:Type|Tapez) (\d+)[^\n]*\s*(> )?$", screen):
        return numbers[1]
    last = re.split(r"\n(?=\S)", screen.removesuffix("> ").strip())[-1]
    return "y" if re.search("yes or no|oui ou non", last) else "1" if last.startswith(("Type", "Tapez")) else ""


def moves(file):
    saved = json.loads(file.read_text())
    return [*(move for entry in saved["history"] for move in entry["moves"]), *saved["moves"]]


class Terminal:
    def __init__(self, folder, *arguments):
        environment = {"PYTHONPATH": str(ROOT), "TERM": "xterm", "ORACLE_CACHE": os.environ["ORACLE_CACHE"]}
        command = ["-m", "oracle", "play", *map(str, arguments)]
        self.child = pexpect.spawn(sys.executable, command, cwd=folder, env=environment, encoding="utf-8", timeout=120)
        self.child.delaybeforesend = None
        self.seen = ""

    def play(self, prompts=10_000):
        """Answers that many prompts and waits at the next, or plays to the end."""
        for answered in range(prompts + 1):
            has_ended = self.child.expect_exact(["\n> ", pexpect.EOF])
            self.seen += self.child.before + "\n"
            if has_ended:
                self.child.close()
                break
            if answered < prompts:
                self.child.sendline(reply(self.child.before))
        return self


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "options"),
    [(["Ana", "Bo"], ["--draft"]), (["Ana", "bot", "Bo"], []), (["Ana", "Bo", "Cy", "bot", "Di", "Ed"], ["--draft"])],
    ids=["2", "3", "6"],
)
def test_a_whole_game_at_a_terminal(players, options, tmp_path):
    terminal = Terminal(tmp_path, *players, *options, "--seed", 1).play()
    assert terminal.child.exitstatus == 0
    public = SECRET_SCREEN.sub("", terminal.seen)
    assert re.findall(r"== Race (\d) of 4: (\w+)", public) == list(zip("1234", ["mild", "wild"] * 2, strict=True))

    result = oracle("play", "--resume", tmp_path / "oracle-1.game", "--json").json
    assert result["finished"] and len(result["players"]) == len(players)
    assert all(name in public.strip().splitlines()[-1] for name in result["winners"])
    assert f"Total: {max(result['scores'].values())}" in public
    assert sum(race["turns"] for race in result["races"]) == len(re.findall(r" 1\. .* plays, from ", public))

    # Teams are listed only on screens that are wiped, and each of those is for one person.
    assert "pick a racer" not in public
    screens = SECRET_SCREEN.findall(terminal.seen)
    assert len(screens) == public.count("Pass the device to") == 3 * sum(name != "bot" for name in players)
    assert all(len(set(re.findall(r"(\w+), pick a racer", screen))) == 1 and "\x1b[2J" in screen for screen in screens)


def test_a_game_resumes_after_a_crash_where_it_was(tmp_path):
    crashed = Terminal(tmp_path, "Ana", "Bo", "Cy", "Di", "--seed", 2, "--save", "ours.game").play(25)
    crashed.child.kill(signal.SIGKILL)
    crashed.child.close()
    resumed = Terminal(tmp_path, "--resume", "ours.game").play(0)
    last_screen = crashed.child.before.strip().splitlines()
    assert len(last_screen) > 3 and [line for line in last_screen if line.strip() not in resumed.seen] == []
    resumed.child.sendintr()
    assert "The game is saved. To take it up again: oracle play --resume ours.game" in resumed.play().seen
    assert resumed.child.exitstatus == 0


# With this seed, these picks give a first turn in which one power acts.
DOUBLES = ("Ana", "bot", "bot", "--seed", 3, "--reading", "doubles=on")
FIRST_TURN = ["alchemist", "COACH", "", "Alchimiste"]


def after(run, typed):
    return run.out.split(f"> {typed}\n", 1)[1]


def test_a_turn_can_be_questioned(typing):
    run = typing([*FIRST_TURN, "why coach", "why nobody", "read 9.3", "read Sac-a-puces", "dance"], *DOUBLES)
    assert "Coach changes the main move from 4 to 5." in run.out
    assert "`modify the main move of" in after(run, "why coach").splitlines()[1]
    assert after(run, "why nobody").startswith("no racer in this race called `nobody`")
    assert after(run, "read 9.3").startswith("9.3 A turn in doubles: A player plays both")
    assert after(run, "read Sac-a-puces").startswith("Scoocher: Each time")
    assert after(run, "dance").startswith("`dance` is not an answer here.")
    assert run.code == 0 and "The game is saved." in run.out


def test_a_turn_can_be_replayed_a_step_at_a_time(typing):
    steps = after(typing([*FIRST_TURN, "slow", "", "", "", ""], *DOUBLES), "slow").split("> \n")
    assert re.search(r"Alchemist +@\.+\| 0", steps[0])
    assert [step.split(".")[0].strip() for step in steps[1:5]] == ["1", "2", "3", "4"]
    assert "@" not in steps[3] and re.search(r"Alchemist +\.{5}@\.+\| 5", steps[4])


def test_a_turn_and_a_pick_can_be_taken_back(typing, tmp_path):
    run = typing([*FIRST_TURN, "undo", "", "Coach", "undo", "undo", "undo", "undo"], *DOUBLES)
    assert "Coach rolls 4." in after(run, "undo")
    assert run.out.count("Taken back.") == 4 and run.out.count("There is nothing to take back.") == 1
    assert len(moves(tmp_path / "oracle-1.game")) == 24


@pytest.mark.slow
def test_bots_alone_play_through_and_the_seed_decides(typing, tmp_path):
    first, second = (typing([], "bot,bot,bot,bot", "--seed", 8, "--track", "galere", "--json") for _ in range(2))
    assert first == second and first.code == 0
    assert [race["track"] for race in first.json["races"]] == ["wild"] * 4
    assert list(tmp_path.iterdir()) == []


def test_a_game_in_french_has_no_english_word(monkeypatch, tmp_path):
    class Keyboard(io.StringIO):
        def readline(self, limit):
            return reply(sys.stdout.getvalue()[-400:]) + "\n"

    monkeypatch.setattr(sys, "stdin", Keyboard())
    run = oracle("play", "Ana", "Bo", "--draft", "--seed", 5, "--lang", "fr", "--save", tmp_path / "p")
    assert re.search("gagne la partie|se partagent la victoire", run.out)
    assert not ENGLISH.search(run.out.split("\n", 1)[1])


def test_a_new_game_never_takes_the_place_of_a_file(typing, tmp_path):
    (tmp_path / "oracle-1.game").write_text("mine")
    assert "oracle-2.game" in typing([]).out
    refused = typing([], "--save", "oracle-1.game")
    assert refused.code == 2 and "this file exists" in refused.err
    assert (tmp_path / "oracle-1.game").read_text() == "mine"
    assert typing([], "--save", "oracle-1.game", "--force").code == 0
    assert "oracle game" in (tmp_path / "oracle-1.game").read_text()


def test_a_forgotten_window_does_not_roll_the_game_back(typing, tmp_path, monkeypatch):
    typing(FIRST_TURN[:1], *DOUBLES)
    file, later = tmp_path / "oracle-1.game", []

    class Forgotten(io.StringIO):
        def readline(self, limit):
            typing([*FIRST_TURN[1:], "", ""], "--resume", file)
            later.append(file.read_bytes())
            return "COACH\n"

    monkeypatch.setattr(sys, "stdin", Forgotten())
    run = oracle("play", "--resume", file)
    assert (run.code, [file.read_bytes()]) == (2, later) and "went on in another window" in run.err


def test_secrets_leave_a_screen_that_has_no_other_side(typing):
    run = typing(["", "1", "1", ""], "Ana", "Bo", "--seed", 1)
    after_the_last_secret = run.out.split("Pass the device to Bo")[0].rsplit("pick a racer", 1)[1]
    assert "\n" * 100 in after_the_last_secret


@pytest.mark.slow
def test_a_saved_game_keeps_its_rules_and_resumes_from_another_folder(typing, tmp_path, monkeypatch):
    (tmp_path / "mine.rules").write_text('rule "Tailwind"\n  modify the main move of a racer: +1\n')
    options = ("--with", "mine.rules", "--edition", "2025", "--reading", "silver=2334")
    started = typing(FIRST_TURN, *DOUBLES, *options)
    monkeypatch.chdir(tmp_path.parent)
    resumed = typing([], "--resume", tmp_path / "oracle-1.game")
    assert "Alchemist moves from 0 to 6." in started.out and "Alchemist moves from 0 to 6." in resumed.out
    saved = json.loads((tmp_path / "oracle-1.game").read_text())
    assert (saved["oracle game"], saved["edition"], saved["readings"]["silver"]) == (2, "2025", "2334")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"oracle game": 3}, "saved in format 3"),
        ({"players": "Ana"}, "`players` is missing or has the wrong shape"),
        ({"oracle game": 1, "moves": ["Nobody"]}, 'the move "Nobody" does not fit the rules'),
        ({"state": {}}, "`state` is missing or has the wrong shape"),
        ({"history": [{"phase": "turn", "moves": [], "picks": [], "draws": 0, "was": {}}]}, "`history` is missing"),
        ({"tracks": ["moon"]}, "no track `moon`"),
        (None, "this is not a saved game, or it is damaged"),
    ],
)
def test_a_damaged_save_is_refused_and_left_alone(change, message, typing, tmp_path):
    typing([])
    file = tmp_path / "oracle-1.game"
    text = json.dumps(json.loads(file.read_text()) | change) if change else file.read_text()[:90]
    file.write_text(text)
    run = typing([], "--resume", file)
    assert (run.code, file.read_text()) == (2, text) and message in run.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Ana"], "a game is for 2 to 6 players, not 1"),
        (["bot"] * 7, "a game is for 2 to 6 players, not 7"),
        (["Ana", "ana"], "two players are called Ana"),
        (["Ana", "B\x1bo"], "a player's name is 1 to 30 characters"),
        (["--track", "mild"] * 5, "cannot use 5 tracks"),
        (["--resume", "absent.game"], "there is no such file"),
        (["--resume", "any.game", "--draft"], "a saved game brings its own players and rules"),
        (["--save", "absent/ours.game"], "there is no folder absent"),
    ],
)
def test_bad_input(arguments, message, typing, tmp_path):
    run = typing([], *arguments)
    assert run.code == 2 and message in run.err
    assert list(tmp_path.iterdir()) == []
