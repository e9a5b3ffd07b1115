"""A host that writes everything down, and games whose cards or rules a test chooses."""

import random
from functools import cache

from oracle.engine.series import Phase
from oracle.engine.turns import Turn
from oracle.language.loader import load
from oracle.play import events
from oracle.play.game import play_game
from oracle.play.journal import Journal
from oracle.play.setup import Player, Setup
from tests.support import ROOT

RULES = ROOT / "rules" / "magical-athlete"


def option_count(decision):
    match decision:
        case events.PowerPick(question=question):
            return len(question.candidates) + question.optional
        case events.RacerPick():
            return len(decision.seats)
    return len(decision.cards)


class Scribe:
    """Its people choose by lot."""

    def __init__(self, journal):
        self.journal, self.log = journal, []

    def tell(self, news):
        self.log.append(news)

    def decide(self, decision):
        self.log.append(decision)
        return random.Random(f"{len(self.journal.history)} {self.journal.at}").randrange(option_count(decision))

    def pause(self, turn, race, due):
        self.log.append(turn)

    def all(self, kind):
        return [entry for entry in self.log if isinstance(entry, kind)]

    def told(self, words):
        """The values in each sentence between races that has these words."""
        sentences = (news.step.parts["en"] for news in self.all(events.Told))
        values = (parts for parts in sentences if any(words in part for part in parts if isinstance(part, str)))
        return [tuple(part.value for part in parts if not isinstance(part, str)) for parts in values]

    def races(self):
        """The turns of each race, without its opening."""
        races = []
        for turn in self.all(Turn):
            if turn.phase is Phase.START:
                races.append([])
            elif turn.phase is Phase.TURN:
                races[-1].append(turn)
        return races

    def settled(self):
        return [news.race for news in self.all(events.RaceOver)]


def mover(turn):
    chosen = [change.value for change in turn.changes if change.variable.name == "racer in play"]
    return chosen[0] if chosen else turn.before.read(turn.before.program.variable_named("active racer"))


def moves(journal):
    return [*(move for checkpoint in journal.history for move in checkpoint.moves), *journal.moves]


def seated(program, count, seed=0, bots=False, **agreed):
    return Setup.of(program, [Player(f"P{number}", bots) for number in range(count)], seed, **agreed)


def played(setup, journal=None, host=Scribe):
    scribe = host(journal or Journal())
    return play_game(setup, scribe.journal, scribe), scribe


@cache
def doubles():
    return load(readings={"doubles": "on"})


@cache
def printed_game(count, draft):
    setup = seated(doubles(), count, seed=count, draft=draft)
    return setup, *played(setup)


def plain_game(folder, changes=(), extra="", edition=None):
    """The printed rules, with each (old, new) of `changes` made, and 24 cards that have no power."""
    for file in RULES.glob("*.rules"):
        text = file.read_text(encoding="utf-8")
        for old, new in changes:
            text = text.replace(old, new)
        (folder / file.name).write_text(text, encoding="utf-8")
    (folder / "cards").mkdir()
    cards = "".join(f'card Plain {letter}\n  text en "No power."\n' for letter in "ABCDEFGHIJKLMNOPQRSTUVWX")
    (folder / "cards" / "plain.rules").write_text(cards + extra, encoding="utf-8")
    return load(str(folder), edition, {"doubles": "on"})
