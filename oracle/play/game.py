"""Plays a whole game, phase by phase. The rules say what happens; this finds each die and each decision."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Sequence

from oracle.engine import series
from oracle.engine.cases import Json
from oracle.engine.inputs import Question
from oracle.engine.interpreter import LimitReached
from oracle.engine.race import Race
from oracle.engine.series import Phase
from oracle.engine.turns import Turn, due_to_play
from oracle.language import ir
from oracle.play import events
from oracle.play.bots import Bots
from oracle.play.events import Host
from oracle.play.journal import PAUSED_AFTER, Journal, Rewound, upcoming
from oracle.play.moves import played_again, written
from oracle.play.results import GameResult, race_result
from oracle.play.setup import Setup
from oracle.play.stalls import StallWatch

MOST_TURNS = 2000


def play_game(setup: Setup, journal: Journal, host: Host) -> GameResult:
    """Plays on from where the journal stands."""
    bots = Bots(setup.table)
    while True:
        with contextlib.suppress(Rewound):
            return _Game(setup, journal, host, bots).play()


class _Game:
    def __init__(self, setup: Setup, journal: Journal, host: Host, bots: Bots) -> None:
        self._setup, self._table, self._journal, self._host, self._bots = setup, setup.table, journal, host, bots
        self._draws = journal.history[-1].draws if journal.history else 0
        self._watch = StallWatch(bots, (each.race for each in journal.this_race[:-1]))
        self._turn: Turn
        # What the table has heard of the phase in hand: how many of its steps, which cards, and which race.
        self._steps_told, self._laid_out, self._is_announced = 0, set[int](), False

    def play(self) -> GameResult:
        journal = self._journal
        if journal.is_paused:
            self._pause(played_again(self._table, journal.history))
        phase, race = upcoming(self._table, journal.history)
        while phase is not None:
            self._perform(self._turn_or_call_off(race) if phase is Phase.TURN else phase, race)
            phase, race = upcoming(self._table, journal.history)
        result = GameResult(journal.results, tuple(chair - 1 for chair in series.winners(race)))
        self._host.tell(result)
        return result

    def _turn_or_call_off(self, race: Race) -> Phase:
        if self._watch.is_stalled(race):
            return Phase.CALL_OFF
        if len(self._journal.this_race) > MOST_TURNS:
            number = series.read(race, "leg")
            raise LimitReached(f"race {number} is not over after {MOST_TURNS:,} turns, and no rule ends it")
        return Phase.TURN

    def _perform(self, phase: Phase, race: Race) -> None:
        if phase is Phase.START:
            self._watch = StallWatch(self._bots)
        self._steps_told, self._is_announced = 0, False
        self._turn = turn = Turn.of(race, phase)
        race, result = turn.play(self).race.copy(), None
        series.refuse_if_given_up(race, turn.trace)
        if phase is Phase.LINE_UP:
            self._announce(race)
            self._tell(events.Revealed(self._table.after(phase, race)[1]))
        elif phase is Phase.SETTLE:
            this_race = self._journal.this_race
            result = race_result(self._setup, this_race[0].race, [each.phase for each in this_race], race)
            self._tell(events.RaceOver(race, result))
        self._tell_steps()
        self._journal.close(phase, race, self._draws, result)
        if phase in PAUSED_AFTER:
            self._pause(turn)

    def _pause(self, turn: Turn | None) -> None:
        last = self._journal.history[-1]
        self._host.pause(turn, last.race, () if last.phase is Phase.CALL_OFF else due_to_play(last.race))
        self._journal.is_paused = False

    # ---- News ----

    def _tell(self, news: events.News) -> None:
        if not self._journal.is_replaying:
            self._host.tell(news)

    def _tell_steps(self) -> None:
        """Those of a race are shown with its board."""
        turn = self._turn
        if turn.phase not in PAUSED_AFTER:
            for step in turn.trace.steps[self._steps_told :]:
                if step.kind == "told":
                    self._tell(events.Told(turn.race, step))
            self._steps_told = len(turn.trace.steps)

    def _ahead(self, race: Race) -> events.RaceAhead:
        totals = tuple(series.read(race, "earlier total of", chair) for chair in series.chairs(race))
        return events.RaceAhead(series.read(race, "leg"), self._table.coming_track(race), totals)

    def _announce(self, race: Race) -> None:
        if not self._is_announced:
            self._is_announced = True
            self._tell(self._ahead(race))

    # ---- Chance and decisions ----

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        """Luck depends only on the seed and the number of draws so far, so an undo is no reroll."""
        self._draws += 1
        luck = random.Random(f"{self._setup.seed} {self._draws}")
        options = written(race, type, candidates)
        return candidates[self._journal.settle(options, lambda: luck.randrange(len(options)), self._object)]

    def answer(self, race: Race, question: Question) -> int | None:
        decision, options = self._decision(race, question), written(race, question.type, question.options)
        return question.options[self._decide(decision, options) if len(options) > 1 else 0]

    def _object(self) -> None:
        self._host.tell(events.PlayedAnew())

    def _decision(self, race: Race, question: Question) -> events.Decision:
        player, cards = self._setup.player_of(race, question.decider, question.decider_type), question.candidates
        if self._turn.phase is Phase.TEAMS and question.type == ir.CARD:
            self._tell_steps()
            if not self._laid_out.issuperset(cards):
                self._laid_out.update(cards)
                self._tell(events.LaidOut(cards))
            return events.DraftPick(player, cards)
        if self._turn.phase is Phase.LINE_UP and question.type == ir.CARD:
            self._announce(race)
            place = series.read(race, "field size")
            earlier = range(place - (place - 1) % series.term(race, "entries"), place)
            entered = tuple(series.read(race, "entrant in", at) for at in earlier)
            return events.EntryPick(player, cards, entered, self._ahead(race), question.is_secret)
        if question.asker and question.asker.of_series and question.type == ir.RACER:
            return events.RacerPick(player, race, question.candidates)
        return events.PowerPick(player, self._turn, question)

    def _decide(self, decision: events.Decision, options: Sequence[Json]) -> int:
        journal = self._journal
        if not self._setup.players[decision.player].is_bot:
            if isinstance(decision, events.DraftPick | events.EntryPick):
                journal.mark_pick()
            return journal.settle(options, lambda: self._host.decide(decision), self._object)

        def bot() -> int:
            chance = random.Random(f"{self._setup.seed} bot {len(journal.history)} {journal.at}")
            # Bots who each do their best can undo one another for ever, so in a position met before they draw lots.
            if self._turn.phase is Phase.TURN and self._watch.is_repeating:
                return chance.randrange(len(options))
            return self._bots.best_option(self._turn, len(options), chance)

        return journal.settle(options, bot, self._object)
