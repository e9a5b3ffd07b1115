"""Words a whole game for the people at the table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from oracle.engine.cases import Case, Json
from oracle.engine.layout import entrants
from oracle.engine.names import Names
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.table import events
from oracle.engine.table.setup import Setup
from oracle.engine.table.turns import Turn
from oracle.engine.trace import Step
from oracle.explain.answers import chain_lines
from oracle.explain.lanes import lanes, legend
from oracle.explain.phrases import phrase
from oracle.explain.steps import Narrator, rule_label
from oracle.explain.table_phrases import WORDS, say
from oracle.language import ir
from oracle.language.text import listed, name_key

_PLACES = {"first": "winner", "second": "runner-up"}


@dataclass
class Menu:
    lines: list[str]
    # The index of the option that each answer stands for, by `answer_key`.
    answers: dict[str, int] = field(default_factory=dict)

    def accept(self, index: int, *answers: str) -> None:
        for answer in answers:
            self.answers.setdefault(answer_key(answer), index)


def answer_key(typed: str) -> str:
    return "-" * typed.strip().startswith("-") + name_key(typed)


def as_outcome(turn: Turn) -> Outcome:
    case = Case("turn", entrants(turn.before, memory=False), turn.before.track.name)
    return Outcome(case, Names(turn.race, turn.race.names()), turn.trace)


def _placed(race: Race) -> dict[str, int]:
    seats = {place: race.read(race.program.variable_named(name)) for place, name in _PLACES.items()}
    return {place: seat for place, seat in seats.items() if seat != ir.NOBODY}


def result_json(setup: Setup, result: events.GameResult | None) -> dict[str, Json]:
    """With no result, the game was left before its end."""
    players = [player.name for player in setup.players]
    if result is None:
        return {"finished": False, "seed": setup.seed, "players": players}
    races = [
        {
            "track": each.race.track.name,
            "racers": {name: players[setup.owner(seat)] for seat, name in enumerate(each.race.names())},
            "starter": players[each.starter],
            "turns": each.turns,
            "called_off": each.called_off,
            "places": [each.race.names()[seat] for seat in _placed(each.race).values()],
            "points": dict(zip(players, each.points, strict=True)),
        }
        for each in result.races
    ]
    scores, winners = dict(zip(players, result.races[-1].scores, strict=True)), [players[at] for at in result.winners]
    return {
        "finished": True,
        "seed": setup.seed,
        "players": players,
        "races": races,
        "scores": scores,
        "winners": winners,
    }


class Commentator:
    def __init__(self, setup: Setup, lang: str) -> None:
        self._setup, self._program, self._lang = setup, setup.program, lang
        self.players = [player.name for player in setup.players]
        self.say = partial(say, lang)

    # ---- News ----

    def news(self, news: events.News) -> Iterator[str]:
        match news:
            case events.RolledOff():
                yield self.say("rolled off", rolls=", ".join(f"{self.players[at]} {n}" for at, n in news.rolls.items()))
            case events.LaidOut():
                yield self.say("laid out", cards=self._listed(list(map(self._card, news.cards))))
            case events.Drafted():
                yield self.say("drafted", player=self.players[news.player], card=self._card(news.card))
            case events.RaceAhead():
                track = news.track.rule.names.get(self._lang, news.track.name)
                yield ""
                yield self.say("race ahead", number=news.number, races=len(self._setup.tracks), track=track)
                yield from legend(self._program, news.track, self._lang)
            case events.Revealed():
                for seat, card in enumerate(news.cards):
                    text = self._text(self._program.cards[card])
                    yield self.say("enters", player=self._owner(seat), card=self._card(card), text=text)
            case events.Starts():
                yield self.say("starts", player=self.players[news.player])
            case events.RaceResult():
                yield from [self.say("called off", number=news.number)] * news.called_off
                for place, seat in _placed(news.race).items():
                    racer = news.race.names(self._lang)[seat]
                    yield self.say(place, racer=racer, number=news.number, player=self._owner(seat))
                yield self._scores(news.scores, news.points)
            case events.GameResult():
                winners, score = [self.players[at] for at in news.winners], max(news.races[-1].scores)
                yield ""
                yield self.say("share" if winners[1:] else "wins", players=self._listed(winners), score=score)

    def _scores(self, scores: Sequence[int], gains: Sequence[int] = ()) -> str:
        totals = [f"{name} {score}" for name, score in zip(self.players, scores, strict=True)]
        if gains:
            totals = [f"{total} ({gain:+})" for total, gain in zip(totals, gains, strict=True)]
        return self.say("scores", scores=", ".join(totals))

    # ---- Turns ----

    def steps(self, turn: Turn) -> dict[Step, str]:
        """So far, if the turn is still going on."""
        outcome = as_outcome(turn)
        steps = (line.step for line in Narrator(outcome, self._lang).lines())
        return dict(zip(steps, chain_lines(outcome, self._lang), strict=True))

    def board(self, race: Race) -> list[str]:
        return list(lanes(race, [self._owner(seat) for seat in range(len(race.cards))], self._lang))

    def standings(self, race: Race) -> list[str]:
        return ["", *self.board(race), f"  {self._scores(self._setup.scores(race))}"]

    def pause(self, race: Race, due: Sequence[int]) -> str:
        if not due:
            return self.say("last pause")
        racers = listed([race.names(self._lang)[seat] for seat in due], self.say("or"))
        return self.say("pause", player=self._owner(due[0]), racers=racers)

    def reading(self, name: str) -> list[str]:
        """A card or a rule, by its name in any language or by its number."""
        for rule in (*self._program.cards, *self._program.rules):
            names = (rule.name, *rule.names.values(), rule_label(rule, self._lang))
            if name == rule.number or name_key(name) in map(name_key, names):
                notes = rule.notes.get(self._lang, rule.notes.get("en", []))
                return [self._power(rule), *(f"  {note}" for note in notes)]
        return [self.say("no such rule", name=name)]

    def help(self) -> str:
        return self.say("help", number=next((rule.number for rule in self._program.rules if rule.number), "1"))

    # ---- Questions ----

    def menu(self, decision: events.Decision) -> Menu:
        player = self.players[decision.player]
        match decision:
            case events.DraftPick():
                return self._cards([self.say("draft pick", player=player)], decision.cards)
            case events.EntryPick():
                entered = self._listed(list(map(self._card, decision.entered)))
                lines = [self.say("next entry pick" if entered else "entry pick", player=player, entered=entered)]
                return self._cards(lines, decision.cards)
            case events.RacerPick():
                return self._racers([self.say("racer pick", player=player)], decision.race, decision.seats)
            case events.PowerPick():
                return self._question(decision)

    def briefing(self, ahead: events.RaceAhead) -> list[str]:
        """What a player needs to know behind the secret screen."""
        return [*self.news(ahead), self._scores(ahead.scores)]

    def _question(self, decision: events.PowerPick) -> Menu:
        question, race = decision.question, decision.turn.race
        racer, candidates = race.names(self._lang)[question.decider], question.candidates
        lines = [f"  {self._power(question.rule)}"] if question.rule else []
        lines.append(
            self.say("offer" if question.is_offer else "choice", player=self.players[decision.player], racer=racer)
        )
        if question.is_offer:
            menu = Menu([*lines, self.say("yes or no")])
        elif question.type == ir.RACER:
            menu = self._racers(lines, race, candidates)
        elif question.type == ir.CARD:
            menu = self._cards(lines, candidates)
        elif question.type == ir.NUMBER:
            menu = Menu([*lines, self.say("a number", numbers=listed(list(map(str, candidates)), self.say("or")))])
            menu.answers = {answer_key(str(number)): index for index, number in enumerate(candidates)}
        else:
            narrator = Narrator(as_outcome(decision.turn), self._lang)
            names = [narrator.part(ir.Constant(question.type, each)) for each in candidates]
            menu = self._numbered(lines, [(name, [name]) for name in names])
        if question.optional:
            menu.lines[-1] += "" if question.is_offer else f" {self.say('or decline')}"
            menu.accept(len(candidates), *(word for word, meaning in WORDS.items() if meaning == "no"))
        if len(candidates) == 1:
            menu.accept(0, *(word for word, meaning in WORDS.items() if meaning == "yes"))
        return menu

    def _cards(self, lines: list[str], cards: Sequence[int]) -> Menu:
        return self._numbered(lines, [(self._power(self._program.cards[at]), self._spellings(at)) for at in cards])

    def _racers(self, lines: list[str], race: Race, seats: Sequence[int]) -> Menu:
        space, options = self._program.variable_named("space"), []
        for seat in seats:
            name, where = race.names(self._lang)[seat], phrase(self._lang, "on", space=race.read(space, seat))
            options.append((f"{name} ({self._owner(seat)}), {where}", self._spellings(race.cards[seat])))
        return self._numbered(lines, options)

    def _numbered(self, lines: list[str], options: Sequence[tuple[str, Sequence[str]]]) -> Menu:
        menu = Menu([*lines, *(f"{at:>4}) {label}" for at, (label, _) in enumerate(options, 1)), self.say("a line")])
        menu.answers = {str(index + 1): index for index in range(len(options))}
        for index, (_, names) in enumerate(options):
            menu.accept(index, *names)
        return menu

    # ---- Names ----

    def _card(self, card: int) -> str:
        return self._program.card_name(card, self._lang)

    def _spellings(self, card: int) -> list[str]:
        return [self._program.cards[card].name, *self._program.cards[card].names.values()]

    def _text(self, rule: ir.Rule) -> str:
        return rule.texts.get(self._lang, rule.texts.get("en", ""))

    def _power(self, rule: ir.Rule) -> str:
        return self.say("power", name=rule_label(rule, self._lang), text=self._text(rule))

    def _owner(self, seat: int) -> str:
        return self.players[self._setup.owner(seat)]

    def _listed(self, names: list[str]) -> str:
        return listed(names, phrase(self._lang, "and"))
