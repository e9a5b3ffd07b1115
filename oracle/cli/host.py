"""Hosts a game at the terminal: it shows what happens, and reads what the players type."""

from __future__ import annotations

import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable

from rich.console import Console

from oracle.cli.terminal import show
from oracle.compiled.turns import Picks
from oracle.engine.race import Race
from oracle.engine.reasons import reasons_in
from oracle.engine.trace import Step
from oracle.engine.turns import Turn, running
from oracle.language.errors import BadInput
from oracle.play import events
from oracle.play.journal import Journal, Rewound
from oracle.play.lanes import frames
from oracle.play.narration import Commentator, Menu, answer_key
from oracle.play.phrases import WORDS
from oracle.play.secrets import reads_a_secret
from oracle.play.setup import Setup
from oracle.wording.blanks import as_in_a_case
from oracle.wording.why import why_lines

_LONGEST_ANSWER = 1000
_BLANK_LINES = 200


class Left(Exception):
    """The players stopped before the end."""


class TerminalHost:
    def __init__(self, setup: Setup, journal: Journal, save: Callable[[], None], lang: str, aside: bool) -> None:
        """With `aside`, it speaks on standard error."""
        self._journal, self._save, self._lang, self._aside = journal, save, lang, aside
        self._words = Commentator(setup, lang)
        self._people = sum(not player.is_bot for player in setup.players)
        self._console = Console(stderr=aside)
        # Whose secrets are on the screen.
        self._confidant: int | None = None
        self._has_other_screen = False
        self._last_turn: Turn | None = None
        self._shown: set[Step] = set()
        self._board: list[str] = []
        # What the open screen has of these two, while a secret one covers it.
        self._public = self._shown, self._board

    def tell(self, news: events.News) -> None:
        self.hide_secrets()
        self._print(self._words.news(news))

    def decide(self, decision: events.Decision) -> int:
        if isinstance(decision, events.EntryPick):
            if decision.is_secret and self._confide(decision.player):
                self._print(self._words.briefing(decision.ahead))
        elif isinstance(decision, events.PowerPick):
            secrets = self._words.secrets(decision.turn.race, decision.player)
            if secrets or decision.question.is_secret:
                self._confide(decision.player)
            else:
                self.hide_secrets()
            self._print_new_steps(decision.turn)
            self._print_board(decision.turn.race)
            self._print(secrets)
        elif isinstance(decision, events.RacerPick):
            self._print_board(decision.race)
        return self._ask(self._words.menu(decision))

    def pause(self, turn: Turn | None, race: Race, due: tuple[int, ...]) -> None:
        self.hide_secrets()
        if turn:
            self._print_new_steps(turn)
        self._last_turn, self._shown, self._board = turn, set(), []
        self._print_board(race)
        if self._people:
            self._wait(self._words.pause(race, due))
        else:
            self._save()
            self._print([""])

    # ---- The screen ----

    def _print(self, lines: Iterable[str], wrap: bool = False) -> None:
        width = shutil.get_terminal_size().columns - 1
        for line in lines:
            is_prose = wrap and self._console.is_terminal and len(line) > width
            show(
                textwrap.fill(line, max(width, 20), subsequent_indent=" " * 8) if is_prose else line, error=self._aside
            )

    def _print_new_steps(self, turn: Turn) -> None:
        steps = self._words.steps(turn)
        self._print(line for step, line in steps.items() if step not in self._shown)
        self._shown |= steps.keys()

    def _print_board(self, race: Race) -> None:
        """Unless it is the one that was last printed."""
        if (board := self._words.standings(race)) != self._board:
            self._print(board)
            self._board = board

    def _confide(self, player: int) -> bool:
        """Whether it opened the terminal's other screen, which has no history to scroll back through."""
        if self._people < 2 or self._confidant == player:
            return False
        self.hide_secrets()
        self._wait(self._words.say("pass", player=self._words.players[player]))
        self._confidant, self._public = player, (self._shown, self._board)
        self._shown, self._board = set(), []
        self._has_other_screen = self._console.set_alt_screen(True) and not self._console.is_dumb_terminal
        return True

    def hide_secrets(self) -> None:
        if self._confidant is not None:
            self._confidant, (self._shown, self._board) = None, self._public
            if self._has_other_screen:
                self._console.clear()
                self._console.set_alt_screen(False)
            elif sys.platform == "win32" and self._console.is_terminal:
                # The older console obeys no escape sequence. This also wipes what has scrolled away.
                os.system("cls >CON")
            else:
                self._print([""] * _BLANK_LINES)

    # ---- The keyboard ----

    def _read(self) -> str:
        show("> ", end="", error=self._aside)
        try:
            typed = sys.stdin.readline(_LONGEST_ANSWER) if sys.stdin else ""
        except UnicodeDecodeError:
            return "?"
        if not typed or not sys.stdin.isatty():
            self._print([typed.strip()])
        if not typed:
            raise Left
        return typed.strip()

    def _wait(self, prompt: str) -> None:
        self._ask(Menu([prompt], {"": 0}))

    def _ask(self, menu: Menu) -> int:
        self._save()
        self._print(menu.lines, wrap=True)
        while (index := menu.answers.get(answer_key(typed := self._read()))) is None:
            self._obey(typed)
            self._print(menu.lines[-1:], wrap=True)
        return index

    def _obey(self, typed: str) -> None:
        word, _, name = typed.partition(" ")
        match WORDS.get(word.lower()), name.strip(), self._last_turn:
            case "quit", "", _:
                raise Left
            case "undo", "", _:
                self._undo()
            case "read", name, _ if name:
                self._print(self._words.reading(name), wrap=True)
            case "slow" | "why", _, None:
                self._print([self._words.say("no turn")])
            case "slow", "", Turn() as turn:
                self._replay(turn)
            case "why", name, Turn() as turn if name:
                self._explain(turn, name)
            case "help" | "why" | "read", _, _:
                self._print([self._words.help()])
            case _ if typed:
                self._print([self._words.say("not understood", typed=typed)])

    def _undo(self) -> None:
        try:
            self._journal.undo()
        except Rewound:
            self.hide_secrets()
            self._last_turn, self._shown, self._board = None, set(), []
            self._print([self._words.say("undone"), ""])
            raise
        self._print([self._words.say("nothing to undo")])

    def _replay(self, turn: Turn) -> None:
        """Anything but Enter ends it."""
        # Before a race opens, nobody is on the board.
        lines, board = self._words.steps(turn), self._words.board(turn.before) if running(turn.before) else []
        self._print([*board, self._words.say("next step")])
        for step, race in frames(turn):
            if step in lines:
                if self._read():
                    return
                now = self._words.board(race)
                self._print([lines[step], *(now if now != board else ())])
                board = now

    def _explain(self, turn: Turn, name: str) -> None:
        assert turn.phase is not None
        try:
            found = reasons_in(turn.before, turn.phase, Picks(turn.picks), as_in_a_case(turn.race.program, name))
        except BadInput as error:
            self._print([str(error)])
        else:
            occasions = (occasion for each in found.clauses.values() for occasion in each)
            is_secret = any(reads_a_secret(turn.race.program, each.reaction.code) for each in occasions)
            self._print([self._words.say("secret reason")] if is_secret else why_lines(found, self._lang))
