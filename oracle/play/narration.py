"""Words a whole game for the people at the table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from oracle.engine import series
from oracle.engine.cases import Case, Entrant
from oracle.engine.names import Names
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.trace import Step, Trace
from oracle.engine.turns import Turn
from oracle.language import ir
from oracle.language.text import listed, name_key
from oracle.play import events
from oracle.play.holdings import beside_board, beside_racer, worded
from oracle.play.lanes import lanes, legend
from oracle.play.phrases import WORDS, say
from oracle.play.preview_text import preview_lines
from oracle.play.previews import preview
from oracle.play.results import GameResult, placed
from oracle.play.secrets import secret_variables, seen_by
from oracle.play.setup import Setup
from oracle.wording.answers import chain_lines
from oracle.wording.blanks import blank_word, racer_names
from oracle.wording.phrases import phrase
from oracle.wording.steps import Narrator, rule_label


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


class Commentator:
    def __init__(self, setup: Setup, lang: str) -> None:
        self._setup, self._program, self._lang = setup, setup.program, lang
        self.players = [player.name for player in setup.players]
        self.say = partial(say, lang)
        # Where the rules have names for the players, those of the people stand in for them.
        kinds = (self._program.series.players, self._program.policies.decider_type)
        seated = (pair for kind in kinds for pair in zip(kind.options, self.players, strict=False))
        words = {name_key(option): {lang: name} for option, name in seated}
        self._named = replace(self._program, words=self._program.words | words)

    def _outcome(self, race: Race, trace: Trace) -> Outcome:
        case = Case("turn", tuple(Entrant(name, 0) for name in race.names()), race.track.name)
        return Outcome(case, Names(replace(race.copy(), program=self._named), race.names()), trace)

    def _narrator(self, race: Race) -> Narrator:
        return Narrator(self._outcome(race, Trace()), self._lang)

    # ---- News ----

    def news(self, news: events.News) -> Iterator[str]:
        match news:
            case events.Told():
                trace = Trace(steps=[replace(news.step, cause=None)])
                yield from (line.text for line in Narrator(self._outcome(news.race, trace), self._lang).lines())
            case events.PlayedAnew():
                yield self.say("played anew")
            case events.LaidOut():
                yield self.say("laid out", cards=self._listed(list(map(self._card, news.cards))))
            case events.RaceAhead():
                track = news.track.rule.names.get(self._lang, news.track.name)
                yield ""
                yield self.say("race ahead", number=news.number, races=self._setup.table.races, track=track)
                yield from legend(self._program, news.track, self._lang)
            case events.Revealed(race):
                for seat, card in enumerate(race.cards):
                    if card != ir.NO_CARD and self._setup.shares_racers:
                        yield self._power(self._program.cards[card])
                    elif card != ir.NO_CARD:
                        player, text = (
                            self.players[seat // series.term(race, "entries")],
                            self._text(self._program.cards[card]),
                        )
                        yield self.say("enters", player=player, card=self._card(card), text=text)
            case events.RaceOver(race, result):
                number = series.read(race, "leg")
                yield from [self.say("called off", number=number)] * result.called_off
                for place, seat in placed(race).items():
                    wording = f"shared {place}" if self._setup.shares_racers else place
                    racer = racer_names(race, self._lang)[seat]
                    yield self.say(wording, racer=racer, number=number, player=self._owner(race, seat))
                for holder in range(len(self.players)):
                    yield from self.secrets(race, holder)
                yield self._scores(result.scores, result.points)
            case GameResult():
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
        outcome = self._outcome(turn.race, turn.trace)
        steps = (line.step for line in Narrator(outcome, self._lang).lines())
        return dict(zip(steps, chain_lines(outcome, self._lang), strict=True))

    def board(self, race: Race) -> list[str]:
        seats, narrator = range(len(race.cards)), self._narrator(race)
        notes = [beside_racer(race, seat, narrator, self._lang) for seat in seats]
        common = ", ".join(beside_board(race, narrator, self._lang))
        return [
            *lanes(race, [self._owner(race, seat) for seat in seats], notes, self._lang),
            *[f"  {common}"] * bool(common),
        ]

    def standings(self, race: Race) -> list[str]:
        """A running score could give a secret away."""
        scores = [] if secret_variables(self._program) else [f"  {self._scores(series.totals(race))}"]
        return ["", *self.board(race), *scores]

    def secrets(self, race: Race, player: int) -> list[str]:
        """What only this player sees, in a line for each holder."""
        seen, narrator, lines = seen_by(self._setup, race, player), self._narrator(race), []
        for holder in sorted({at[0] for _, at in seen}):
            facts = worded(race, [each for each in seen if each[1][0] == holder], narrator, self._lang, True)
            name = narrator.part(ir.Constant(self._program.policies.decider_type, holder))
            lines.append(self.say("secrets", holder=name, facts=", ".join(facts)))
        return lines

    def pause(self, race: Race, due: Sequence[int]) -> str:
        if not due:
            return self.say("last pause")
        if self._setup.shares_racers:
            return self.say("shared pause", player=self.players[self._setup.player_of(race, due[0])])
        racers = listed([racer_names(race, self._lang)[seat] for seat in due], self.say("or"))
        return self.say("pause", player=self._owner(race, due[0]), racers=racers)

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
        candidates, narrator, rule = question.candidates, self._narrator(race), question.rule or question.asker
        names = [narrator.part(ir.Constant(question.type, each)) for each in candidates]
        lines = [*([f"  {self._power(rule)}"] if rule else []), self._request(decision, narrator)]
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
            menu = self._numbered(lines, [(name, [name]) for name in names])
        declining: list[tuple[str, int | None]] = [(phrase(self._lang, "no"), None)] * question.optional
        options = [*zip(names, candidates, strict=True), *declining]
        previews = [(name, preview(decision.turn, option)) for name, option in options]
        menu.lines[-1:-1] = preview_lines(race, previews, self._lang)
        if question.optional:
            menu.lines[-1] += "" if question.is_offer else f" {self.say('or decline')}"
            menu.accept(len(candidates), *(word for word, meaning in WORDS.items() if meaning == "no"))
        if len(candidates) == 1:
            menu.accept(0, *(word for word, meaning in WORDS.items() if meaning == "yes"))
        return menu

    def _request(self, decision: events.PowerPick, narrator: Narrator) -> str:
        """It says what is being chosen if a `word` line of the game does, and the question is no card's own."""
        question = decision.question
        is_a_cards = question.asker is not None and question.asker.card != ir.NO_CARD
        words = {} if is_a_cards else self._program.words.get(name_key(question.name), {})
        what = words.get(self._lang, words.get("en"))
        wording = "offer" if question.is_offer else "named choice" if what else "choice"
        racer = narrator.part(ir.Constant(self._program.policies.decider_type, question.decider))
        player = self.players[decision.player]
        return self.say(
            f"own {wording}" if self._setup.shares_racers else wording, player=player, racer=racer, what=what
        )

    def _cards(self, lines: list[str], cards: Sequence[int]) -> Menu:
        return self._numbered(lines, [(self._power(self._program.cards[at]), self._spellings(at)) for at in cards])

    def _racers(self, lines: list[str], race: Race, seats: Sequence[int]) -> Menu:
        space, options = self._program.variable_named("space"), []
        for seat in seats:
            name, where = racer_names(race, self._lang)[seat], phrase(self._lang, "on", space=race.read(space, seat))
            label = name if self._setup.shares_racers else f"{name} ({self._owner(race, seat)})"
            options.append((f"{label}, {where}", [name, *self._spellings(race.cards[seat])]))
        return self._numbered(lines, options)

    def _numbered(self, lines: list[str], options: Sequence[tuple[str, Sequence[str]]]) -> Menu:
        menu = Menu([*lines, *(f"{at:>4}) {label}" for at, (label, _) in enumerate(options, 1)), self.say("a line")])
        menu.answers = {str(index + 1): index for index in range(len(options))}
        for index, (_, names) in enumerate(options):
            menu.accept(index, *names)
        return menu

    # ---- Names ----

    def _card(self, card: int) -> str:
        if card == ir.NO_CARD:
            return blank_word(self._program, self._lang)
        return self._program.card_name(card, self._lang)

    def _spellings(self, card: int) -> list[str]:
        return [] if card == ir.NO_CARD else [self._program.cards[card].name, *self._program.cards[card].names.values()]

    def _text(self, rule: ir.Rule) -> str:
        return rule.texts.get(self._lang, rule.texts.get("en", ""))

    def _power(self, rule: ir.Rule) -> str:
        return self.say("power", name=rule_label(rule, self._lang), text=self._text(rule))

    def _owner(self, race: Race, seat: int) -> str:
        """Shared racers are shown as nobody's."""
        return "" if self._setup.shares_racers else self.players[self._setup.player_of(race, seat)]

    def _listed(self, names: list[str]) -> str:
        return listed(names, phrase(self._lang, "and"))
