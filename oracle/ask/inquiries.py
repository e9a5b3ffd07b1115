"""Answers a question with no whole position.

Like a player, it takes a question to be about the racers that it names, among racers with no power, on the plain track.
More is brought in only where what is given needs it, or where the question is whether something can happen at all.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Literal

from oracle.ask import clauses as said
from oracle.ask.clauses import Clause, Question, Unread, is_nameless
from oracle.ask.positions import case_id
from oracle.ask.trials import Findings, Setting, Trials, plainest
from oracle.ask.watching import MEASURES, VALUES, Bell, Oddity, Watch
from oracle.engine.improvising import replayed
from oracle.engine.outcome import Outcome, play
from oracle.language import ir
from oracle.language.program import Program
from oracle.proofs.verdicts import Obligations, Property

Verdict = Literal["yes", "no", "depends", "undecided"]

_DOWN = Oddity.PLAYER_IS_DOWN | Oddity.ANOTHER_IS_DOWN


@dataclass
class Investigation:
    question: Question
    answer: Verdict
    # The name of the wording that leads the reply, and what fills it.
    lead: str
    values: dict[str, object] = field(default_factory=dict)
    # Each with the name of the wording that labels it, if any. They have been replayed.
    turns: list[tuple[str, Outcome]] = field(default_factory=list)
    properties: list[Property] = field(default_factory=list)
    # Where it was played.
    settings: list[Setting] = field(default_factory=list)
    is_of_any_cards: bool = False

    @property
    def ways(self) -> list[Outcome]:
        return [outcome for _, outcome in self.turns]


class Inquiry:
    def __init__(self, program: Program, watch: Watch) -> None:
        self.program, self.watch, self.question = program, watch, (question := watch.question)
        self.trials = Trials(watch, examples=6 if question.asked else 30)
        self.tracks = [watch.plain.track_named(question.track)] if question.track else list(watch.plain.tracks)
        named = len(watch.cards) if question.is_closed and len(watch.cards) > 1 else 0
        wanted = max(named or len(question.racers), 2) + (question.ask == "next")
        self.size = min(max(wanted, program.seats[0]), program.seats[-1])
        self.events = [each for each in question.given if not each.is_a_state and not each.is_negated]
        self.has_conditions = any(each.verb not in (said.PRESENT, said.PLAYS) for each in question.given)
        # "Does it get its bonus on 15?" is not about what other cards could make of that.
        self.has_conditions |= (
            question.ask == "does" and question.asked is not None and question.asked.place is not None
        )

    # ---- Where to look ----

    def _setting(self, more: int = 0, track: int = 0) -> Setting:
        return Setting(self.trials.named, self.size + more, self.tracks[track])

    @cached_property
    def everywhere(self) -> Obligations:
        """That what is asked never holds, among any cards."""
        from oracle.ask.proving import NEVER, is_impossible

        proof = Obligations(self.scope(()))
        proof.discharge(NEVER, from_what_reaches_it=lambda: is_impossible(self.watch, self.tracks))
        return proof

    def _with_spares(self, settings: Sequence[Setting]) -> Findings:
        """One more racer with no power, and then two."""
        found = Findings()
        for more in () if self.question.is_closed else (1, 2):
            for setting in settings[:4]:
                if setting.size + more <= self.program.seats[-1] and not found.holds:
                    found += self.trials.within(replace(setting, size=setting.size + more))
        return found

    def _wherever(self, must_hold: bool) -> tuple[Findings, int]:
        """The plainest settings in which enough comes about, and how many turns were played in vain before."""
        trials, spent = self.trials, 0

        def is_enough(found: Findings) -> bool:
            return found.are_enough(must_hold)

        if is_enough(found := trials.within(self._setting())):
            return found, spent
        spent += found.turns
        for more in () if self.question.is_closed else (1, 2)[: self.program.seats[-1] - self.size]:
            if is_enough(found := trials.within(self._setting(more))):
                return found, spent
            spent += found.turns
        if must_hold and not self.has_conditions and self.everywhere.are_discharged:
            return Findings(), spent
        tried = [trials.within(self._setting(track=at)) for at in range(1, len(self.tracks))]
        helpers, size = [] if self.question.is_closed else trials.helpers, max(self.size, len(trials.named) + 1)
        for more in range(2):
            tried.append(found := trials.with_a_helper(size + more, self.tracks[0], helpers, must_hold))
            helpers = [card for card in helpers if all(card not in each.cards for each in found.settings)]
        if is_enough(found := sum((each for each in tried if is_enough(each)), Findings())):
            return found, spent
        spent += sum(each.turns for each in tried)
        for track in self.tracks[1:]:
            if is_enough(found := trials.with_a_helper(size, track, helpers, must_hold)):
                return found, spent
            spent += found.turns
        wider = chain(trials.anywhere(self.tracks, must_hold), trials.with_its_makers(self.tracks) if must_hold else ())
        for found in () if self.question.is_closed else wider:
            if is_enough(found):
                return found, spent
            spent += found.turns
        return Findings(), spent

    def gathered(self) -> tuple[Findings, int]:
        """Turns in which all that is given comes true."""
        asked = self.question.asked
        # "Can a tripped racer use its power?" is not about racers who have none.
        is_of_anyone = not self.trials.named or (asked is not None and _is_anyones_power(asked))
        if asked and (not self.has_conditions or (is_of_anyone and self.question.ask == "can")):
            found, spent = self._wherever(must_hold=True)
            if found.holds or not self.has_conditions:
                return found, spent
        elif asked and _is_anyones_power(asked):
            raise Unread
        return self._wherever(must_hold=False)

    # ---- Yes or no ----

    def verdict(self, found: Findings) -> tuple[Verdict, list[Bell], list[Bell]]:
        """With the bells that show it so, and those that show it otherwise."""
        yes, bells = plainest([each for each in found.bells if each.holds]), found.bells
        if not yes or self.question.ask == "can":
            return ("yes", yes, []) if yes else ("no", [], plainest(bells))
        if not self.events:
            # With nothing to set it off, only those racers' turns count in which it can come about.
            bells = [each for each in bells if each.value in {one.value for one in yes}]
        plain = plainest(bells)
        no = [each for each in plain if not each.holds]
        # If it took more cards than the question has, they are what it depends on.
        has_helpers = not self.has_conditions and found.settings != [self._setting()]
        return (
            "depends" if no or has_helpers else "yes",
            yes,
            no or [each for each in bells if not each.holds and not each.oddity & _DOWN],
        )

    def whether(self) -> Investigation:
        from oracle.ask.denials import denial

        found, spent = self.gathered()
        if self.has_conditions and not found.bells:
            raise Unread("never arises", turns=spent)
        if any(each.link == "before" for each in self.events) and found.settings != [self._setting()]:
            raise Unread("not in one turn")
        spares = Findings()
        if self.has_conditions and not found.holds:
            spares = self._with_spares(found.settings)
            found += spares if spares.holds else Findings()
        answer, yes, no = self.verdict(found)
        if answer == "no":
            return denial(self, found, spent + spares.turns, no)
        self._refuse_if_misleading(found)
        example = self._example(found, yes)
        if self.question.ask == "can":
            extras = [card for card in example.names.race.cards if card in self.trials.helpers]
            lead = "it can with" if extras and self.trials.named else "it can"
            return Investigation(
                self.question, "yes", lead, {"cards": extras}, [("", self.shown(example))], [], found.settings
            )
        turns = [("side yes" if answer == "depends" else "", self.shown(example))]
        if other := self.trials.witness(found.of(no)):
            turns.append(("side no" if answer == "depends" else "exception", self.shown(other)))
        lead = "it depends" if answer == "depends" else "yes but" if other else "it is so"
        tested = Property("It is so in every ordinary turn", "tested", self.scope(found.settings, found.turns))
        return Investigation(self.question, answer, lead, {}, turns, [tested] * (answer == "yes"), found.settings)

    def _refuse_if_misleading(self, found: Findings) -> None:
        """Both things came about in one turn, but not in the way that anyone who asks this has in mind."""
        asked = self.question.asked
        assert asked is not None
        is_own = any(asked.subject in each.racers and each.link != "before" for each in self.events)
        if is_own and not asked.is_a_state and not found.rang[self.watch.prompt]:
            raise Unread("not in one turn")
        if self.watch.tied and self.question.ask == "can" and not found.rang[self.watch.linked]:
            raise Unread("not in one turn")
        # Its power can do what any racer does in its turn, and the question may be about either.
        is_its_turn = all(
            self.watch.racers[each.value] == asked.subject for each in found.bells_that_hold if each.value >= 0
        )
        if (
            self.events
            and is_its_turn
            and not asked.object
            and asked.subject in self.watch.cards
            and found.rang[self.watch.ever_by_power]
            and not found.rang[self.watch.by_power]
        ):
            raise Unread("not by its power")

    def _example(self, found: Findings, bells: Sequence[Bell]) -> Outcome:
        asked, sightings = self.question.asked, found.of(bells)
        assert asked is not None
        if (card := self.watch.cards.get(asked.subject or "")) is not None and found.rang[self.watch.by_power]:
            sightings = [each for each in sightings if card in each.fired] or sightings
        if (example := self.trials.witness(sightings) or self.trials.witness(found.of(found.bells_that_hold))) is None:
            raise Unread
        return example

    # ---- How much ----

    def measured(self) -> Investigation:
        question, (found, spent) = self.question, self.gathered()
        if not found.bells:
            raise Unread("never arises", turns=spent)
        bells = plainest(found.bells)
        values = sorted({each.value for each in bells})
        is_a_racer = question.ask == "next"
        if (
            {*values} & {VALUES[0], VALUES[-1]}
            or (values[1:] and question.ask != "where")
            or (is_a_racer and values[0] < 0)
        ):
            raise Unread("varies")
        sides = dict.fromkeys((values[0], values[-1]))
        examples = [
            self.trials.witness(found.of(each for each in bells if each.value == value), keeps_the_table=is_a_racer)
            for value in sides
        ]
        turns = [("", self.shown(each)) for each in examples if each]
        who = self.watch.racers[values[0]] if is_a_racer else question.about
        lead = f"{question.ask} between" if values[1:] else f"{question.ask} is"
        tested = Property("It is so in every ordinary turn", "tested", self.scope(found.settings, found.turns))
        filled: dict[str, object] = {"racer": who, "count": values[0], "most": values[-1]}
        return Investigation(
            question, "depends" if values[1:] else "yes", lead, filled, turns, [tested], found.settings
        )

    # ---- For the reply ----

    def shown(self, outcome: Outcome) -> Outcome:
        """In the game as it is, with no monitors."""
        return play(self.program, replace(replayed(self.program, outcome.case, case_id(self.question.text)), expect={}))

    def scope(self, settings: Sequence[Setting], turns: int = 0, positions: str = "") -> str:
        """With no settings, it is every line-up."""
        from oracle.language.text import listed
        from oracle.proofs.scopes import tracks_text

        program = self.program
        racers, tracks = f"{program.seats_text} racers, with any cards", [each.name for each in self.tracks]
        if settings:
            named = [program.card_name(card) for card in self.trials.named]
            others = list(
                dict.fromkeys(program.card_name(card) for each in settings for card in each.cards[len(named) :])
            )
            blanks = max(each.size - len(each.cards) for each in settings)
            named += [f"one of {listed(others, 'or')}" if others[1:] else others[0]] if others else []
            named += [f"up to {blanks} racers with no power" if blanks > 1 else "a racer with no power"] * (blanks > 0)
            racers, tracks = (
                f"only {listed(named)} in the race",
                list(dict.fromkeys(each.track.name for each in settings)),
            )
        edition = f"edition {program.edition}" if program.edition else ""
        return ", ".join(
            filter(None, (f"{turns:,} turns" * bool(turns), racers, positions, tracks_text(program, tracks), edition))
        )


def _is_anyones_power(clause: Clause) -> bool:
    is_a_power = clause.verb.kind == "power" or clause.verb == said.USES_ITS_POWER
    return is_a_power and is_nameless(clause.subject or "?")


def investigate(program: Program, watched: Program, probes: Sequence[ir.Reaction], question: Question) -> Investigation:
    from oracle.ask import ways

    if question.ask == "pair":
        return ways.of_a_pair(
            Inquiry(program, Watch(watched, probes, ways.either_affects_the_other(question))), question
        )
    if any(each.verb == said.LOOPS for each in question.clauses):
        return ways.of_a_loop(Inquiry(program, Watch(watched, probes, ways.without_the_loop(question))), question)
    inquiry = Inquiry(program, Watch(watched, probes, question))
    if question.ask in MEASURES:
        return inquiry.measured()
    if question.asked:
        return inquiry.whether()
    if found := ways.of_a_situation(inquiry):
        return found
    if len(inquiry.events) != 1 or any(each.verb != said.PRESENT for each in question.given if each.is_a_state):
        raise Unread("never arises", turns=inquiry.gathered()[1])
    clauses = tuple(replace(each, is_asked=each in inquiry.events) for each in question.clauses)
    return investigate(program, watched, probes, replace(question, ask="can", clauses=clauses))
