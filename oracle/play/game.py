"""Plays a whole game, in the order and with the numbers that the game's rules define."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Callable, Sequence

from oracle.compiled.glue import RACE_NUMBER, game_variable
from oracle.engine import settings as terms
from oracle.engine.cases import Json
from oracle.engine.inputs import Question
from oracle.engine.interpreter import LimitReached
from oracle.engine.names import Names
from oracle.engine.race import Race
from oracle.engine.turns import Turn
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Track
from oracle.play import events
from oracle.play.bots import best_option
from oracle.play.events import Decision, GameResult, Host, RaceResult
from oracle.play.journal import Journal, Rewound
from oracle.play.rota import Rota
from oracle.play.setup import Setup
from oracle.play.stalls import StallWatch

MOST_TURNS = 2000
MOST_ROLL_OFFS = MOST_FACES = 1000


def play_game(setup: Setup, journal: Journal, host: Host) -> GameResult:
    """Goes through what the journal holds, and plays on from there."""
    while True:
        with contextlib.suppress(Rewound):
            return _Game(setup, journal, host).play()


class _Game:
    def __init__(self, setup: Setup, journal: Journal, host: Host) -> None:
        self._setup, self._journal, self._host = setup, journal, host
        self._program, self._term = setup.program, setup.terms
        self._players = range(len(setup.players))
        self._deck = list(range(len(self._program.cards)))
        self._teams: list[list[int]] = [[] for _ in self._players]
        self._results: list[RaceResult] = []
        self._eliminated: list[int] = []
        self._draws = 0
        self._is_repeating = False
        self._turn: Turn

    def play(self) -> GameResult:
        if self._setup.draft:
            self._draft()
        else:
            self._teams = [self._drawn(self._setup.team_size) for _ in self._players]
        for number in range(1, len(self._setup.tracks) + 1):
            self._results.append(self._race(number))
            self._tell(self._results[-1])
        scores = self._results[-1].scores
        best = [player for player in self._players if scores[player] == max(scores)]
        result = GameResult(
            tuple(self._results), tuple(best if self._term(terms.SHARED_WIN) else [self._roll_off(best)])
        )
        if self._journal.is_replaying:
            raise self._journal.misfit()
        self._tell(result)
        return result

    # ---- Chance and decisions ----

    def _tell(self, news: events.News) -> None:
        if not self._journal.is_replaying:
            self._host.tell(news)

    def _by_chance(self, options: Sequence[Json]) -> int:
        """Luck depends only on the seed and the number of draws so far, so an undo is no reroll."""
        self._draws += 1
        return self._journal.settle(
            options, lambda: random.Random(f"{self._setup.seed} {self._draws}").randrange(len(options))
        )

    def _decide(
        self, decision: Decision, options: Sequence[Json], bot: Callable[[random.Random], int] | None = None
    ) -> int:
        """A bot with no better way picks by lot."""
        if len(options) == 1:
            return 0
        if self._setup.players[decision.player].is_bot:
            chance = random.Random(f"{self._setup.seed} bot {self._journal.at}")
            return self._journal.settle(options, lambda: bot(chance) if bot else chance.randrange(len(options)))
        if isinstance(decision, events.DraftPick | events.EntryPick):
            self._journal.mark_stop()
        return self._journal.settle(options, lambda: self._host.decide(decision))

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        names = Names(race, race.names())
        value = candidates[self._by_chance([names.written(type, each) for each in candidates])]
        self._turn.inputs.append(value)
        return value

    def answer(self, race: Race, question: Question) -> int | None:
        names, player = Names(race, race.names()), self._setup.player_of(question.decider)
        options: list[int | None] = [*question.candidates, *[None] * question.optional]

        def bot(chance: random.Random) -> int:
            return best_option(self._setup, self._turn, player, options, chance)

        written = [None if each is None else names.written(question.type, each) for each in options]
        # Bots who each do their best can undo one another for ever, so in a position met before they draw lots.
        index = self._decide(
            events.PowerPick(player, self._turn, question), written, None if self._is_repeating else bot
        )
        self._turn.inputs.append(options[index])
        return options[index]

    def _roll_off(self, players: Sequence[int]) -> int:
        faces = range(1, self._term.count(terms.FACES, most=MOST_FACES) + 1)
        for _ in range(MOST_ROLL_OFFS):
            if len(players) == 1:
                return players[0]
            rolls = {player: faces[self._by_chance(faces)] for player in players}
            self._tell(events.RolledOff(rolls))
            worths = {player: self._term(terms.ROLL_WORTH, roll) for player, roll in rolls.items()}
            players = [player for player in players if worths[player] == max(worths.values())]
        raise LimitReached(f"{MOST_ROLL_OFFS:,} roll-offs in a row were tied")

    def _first_among(self, players: Sequence[int]) -> int:
        return players[0] if self._term.get(terms.NO_ROLL_OFF) else self._roll_off(players)

    # ---- Teams ----

    def _names(self, cards: Sequence[int]) -> list[str]:
        return [self._program.card_name(card) for card in cards]

    def _drawn(self, count: int) -> list[int]:
        return sorted(self._deck.pop(self._by_chance(self._names(self._deck))) for _ in range(count))

    def _draft(self) -> None:
        count, size = len(self._players), self._setup.team_size
        first, laps = self._first_among(self._players), self._term.count(terms.LAPS, count, most=size)
        for round, held in enumerate(range(0, size, laps)):
            offer = self._drawn(min(laps, size - held) * count)
            self._tell(events.LaidOut(tuple(offer)))
            for pick in range(len(offer)):
                lap, step = divmod(pick, count)
                player = (first + self._term(terms.DRAFTER, step, lap, round, count)) % count
                card = offer.pop(self._decide(events.DraftPick(player, tuple(offer)), self._names(offer)))
                self._teams[player].append(card)
                self._tell(events.Drafted(player, card))
        if any(len(team) != size for team in self._teams):
            raise BadInput(f"by `{terms.DRAFTER}`, the players do not all get {size} cards")

    def _entries(self, player: int, ahead: events.RaceAhead) -> list[int]:
        team, entered = self._teams[player], list[int]()
        for _ in range(self._setup.entries):
            decision = events.EntryPick(
                player, tuple(team), tuple(entered), ahead, bool(self._term(terms.SECRET_PICKS))
            )
            # The last two of a team both run, and it matters little which is named first unless their order is fixed.
            is_forced = len(team) + len(entered) == self._setup.entries and not self._term(terms.FIXED_ORDER)
            entered.append(team.pop(0 if is_forced else self._decide(decision, self._names(team))))
        return entered

    # ---- A race ----

    def _race(self, number: int) -> RaceResult:
        setup, track = self._setup, self._setup.tracks[number - 1]
        before = self._results[-1].scores if self._results else (0,) * len(self._players)
        self._tell(ahead := events.RaceAhead(number, track, before))
        race = self._shared_field(track) if setup.shares_racers else self._teams_field(ahead)
        self._carry_over(race, self._term.race_numbers(len(self._players))[number - 1])
        self._eliminated, self._is_repeating = [], False
        race = self._played(opening := Turn(race, self._program.policies.start))
        rota, watch, call_off = Rota.opening(setup, race), StallWatch(race), self._term.action(terms.CALL_OFF)
        active = opening.before.read(self._program.variable_named("active racer"))
        starter = next(map(setup.player_of, rota.due), 0) if setup.shares_racers else setup.owner(active)
        self._pause(rota.due)
        turns, called_off = 0, False
        while not race.over:
            if watch.is_stalled(race, rota) and call_off:
                race, called_off = self._played(Turn(race, call_off)), True
                self._pause(())
                break
            if (turns := turns + 1) > MOST_TURNS or not rota.due:
                raise LimitReached(f"race {number} is not over after {turns - 1:,} turns, and no rule ends it")
            self._is_repeating, names = watch.is_repeating, Names(race, race.names()).deciders
            pick = events.RacerPick(setup.player_of(rota.due[0]), race, rota.due)
            race = self._played(rota.turn(race, rota.due[self._decide(pick, [names[seat] for seat in rota.due])]))
            rota = rota.after(self._turn)
            self._pause(rota.due)
        scores = self._setup.scores(race)
        points = tuple(now - earlier for now, earlier in zip(scores, before, strict=True))
        return RaceResult(number, race, starter, turns, called_off, points, scores)

    def _teams_field(self, ahead: events.RaceAhead) -> Race:
        cards = tuple(card for player in self._players for card in self._entries(player, ahead))
        self._tell(events.Revealed(cards))
        starter = self._first_among(self._entitled_to_start())
        self._tell(events.Starts(starter))
        return Race.new(self._program, ahead.track, cards, self._setup.seats_of(starter)[0])

    def _shared_field(self, track: Track) -> Race:
        """Every seat is filled, by lot if there are more cards than seats. The rules say who starts."""
        self._deck, most = list(range(len(self._program.cards))), self._program.seats[-1]
        if len(self._deck) > most:
            cards = self._drawn(most)
        else:
            cards, self._deck = self._deck, []
        self._tell(events.Revealed(tuple(cards)))
        return Race.new(self._program, track, tuple(cards))

    def _played(self, turn: Turn) -> Race:
        self._turn = turn
        self._eliminated += turn.play(self).eliminated
        return turn.race.copy()

    def _pause(self, due: tuple[int, ...]) -> None:
        """The position goes into the journal, so that a game is never resumed under rules that play it otherwise."""
        race = self._turn.race
        space = self._program.variable_named("space")

        def wait() -> int:
            self._host.pause(self._turn, due)
            return 0

        self._journal.mark_stop()
        position = {
            "at": [race.read(space, seat) for seat in range(len(race.cards))],
            "scores": [*self._setup.scores(race)],
        }
        self._journal.settle([position], wait)

    def _entitled_to_start(self) -> Sequence[int]:
        if not self._results:
            return self._players
        last = self._results[-1]

        def rank(seat: int) -> int:
            order = self._eliminated.index(seat) + 1 if seat in self._eliminated else 0
            points = last.points[self._setup.owner(seat)]
            return self._term(terms.STARTING_RANK, seat, order, points, len(self._players), race=last.race)

        ranks = [min(map(rank, self._setup.seats_of(player))) for player in self._players]
        return [player for player in self._players if ranks[player] == min(ranks)]

    def _carry_over(self, race: Race, number: int) -> None:
        if variable := game_variable(self._program, RACE_NUMBER):
            race.write(variable, (), number)
        if variable := game_variable(self._program, "was dealt"):
            for card in set(range(len(self._program.cards))) - set(self._deck):
                race.write(variable, (card,), 1)
        for variable in self._program.variables if self._results else ():
            if variable.is_kept:
                cells = slice(variable.offset, variable.offset + variable.size)
                race.state[cells] = self._results[-1].race.state[cells]
