"""One turn under two seatings, on the interpreter, with the same luck for each racer."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from oracle.check.subject import Subject
from oracle.engine import tables
from oracle.engine.activation import Activation
from oracle.engine.cases import Case, Json
from oracle.engine.evaluation import Locals
from oracle.engine.improvising import Improviser, improvise
from oracle.engine.inputs import Inputs, Question
from oracle.engine.interpreter import Interpreter
from oracle.engine.layout import entrants, lay_out
from oracle.engine.names import Names
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.trace import Firing, Trace
from oracle.language import ir
from oracle.language.footprints import holdings, of_reaction
from oracle.language.program import Program
from oracle.language.walking import nodes_with_definitions
from oracle.search.instruments import Instruments

_CLAIMED = "claimed"


def compared_variables(subject: Subject, program: Program) -> list[ir.Variable]:
    """Who plays next follows from the seating without deciding anything. So does a power that a printed card takes."""
    names = {rule.name for rule in subject.new}
    new = {card.card for card in program.cards if card.name in names}
    own = (each for each in program.reactions if each.clause.rule.name in names and not each.clause.watching)
    given = {each for reaction in own for each in of_reaction(reaction, program).writes}
    return [
        each
        for each in program.variables
        if (each.name == _CLAIMED if each.is_ghost else each.card in (ir.NO_CARD, *new))
        and not (each.per_turn or each.of_series or each.name == tables.ACTIVE or each in holdings(program) - given)
    ]


def keep_the_claim(instruments: Instruments) -> None:
    """Who has claimed the next turn is forgotten as the turn ends."""
    for claimant in (each for each in instruments.plain.variables if each.name == "claimant" and each.per_turn):
        claimed = instruments.ghost(claimant.range, per_turn=False, name=_CLAIMED)
        instruments.around("turn", after=(ir.Write(claimed, (), ir.Read(ir.RACER, claimant, ())),))


def for_reseating(subject: Subject, rules: Program) -> tuple[Program, list[ir.Variable]]:
    """Other rules than the check's own, made ready to compare two seatings, and the variables to compare."""
    keep_the_claim(instruments := Instruments(rules))
    return (program := instruments.program()), compared_variables(subject, program)


class Seatings:
    """One turn, and the same with the waiting racers in the opposite order."""

    def __init__(self, one: Outcome, other: Outcome, differing: list[ir.Variable]) -> None:
        self.one, self.other, self._differing = one, other, differing
        places = [
            each
            for each in one.names.race.program.variables
            if each.name in ("winner", "runner-up") and not each.indices
        ]
        finish, racers = one.names.race.program.variable_named("space").range.high, one.case.racers
        before = sum(racer.at == finish for racer in racers)
        taken = (sum(each.names.race.read(place) != ir.NOBODY for place in places) for each in (one, other))
        self.is_at_the_line = max(taken) > before and not self._is_beside_the_line(places)

    def _is_beside_the_line(self, places: list[ir.Variable]) -> bool:
        """The places are the same and the race's end cut no power short, yet what is kept between races differs."""
        one, other = (
            Counter((each.reaction, _owner(run, each)) for each in run.trace.firings) for run in (self.one, self.other)
        )
        return one == other and {*places}.isdisjoint(self._differing) and any(each.is_kept for each in self._differing)

    @classmethod
    def of(cls, outcome: Outcome, compared: list[ir.Variable]) -> Seatings | None:
        """None if they end alike."""
        program, case = outcome.names.race.program, outcome.case
        if len(case.racers) < 3 or case.turns > 1 - case.start:
            return None
        noted: defaultdict[object, deque[Json]] = defaultdict(deque)
        reseated = replace(case, racers=(case.racers[0], *case.racers[:0:-1]), dice=(), choices=())
        one, other = (_OwnLuck(program, each, noted, is_noting=each is case).played() for each in (case, reseated))
        if not (one and other):
            return None
        differing = [each for each in compared if _held(one.names, each) != _held(other.names, each)]
        return cls(one, other, differing) if differing else None

    @property
    def deciding(self) -> set[ir.Rule]:
        """The powers at which the two turns part, with the cards of the racers who have them."""
        runs = (
            [
                (each.reaction.clause, _owner(run, each))
                for each in run.trace.firings
                if not each.reaction.clause.watching
            ]
            for run in (self.one, self.other)
        )
        parting = next((pair for pair in zip_longest(*runs) if pair[0] != pair[1]), ())
        program = self.one.names.race.program
        holders = (program.card_named(each[1]) for each in parting if each and each[1])
        return {each[0].rule for each in parting if each} | {
            program.cards[card] for card in holders if card != ir.NO_CARD
        }

    @property
    def firing(self) -> set[int]:
        """The cards whose powers fire in either turn, with those of the racers who have them."""
        return {
            card
            for run in (self.one, self.other)
            for each in run.trace.firings
            if each.owner != ir.NOBODY and not each.reaction.clause.watching
            for card in (each.reaction.clause.rule.card, run.names.race.cards[each.owner])
        } - {ir.NO_CARD}

    def is_for_a_supply(self, compared: list[ir.Variable]) -> bool:
        """They differ only in what is kept between races, which no power asks about, and not if nobody has any."""
        program, case = self.one.names.race.program, self.one.case
        fired = tuple(
            {each.reaction: each.reaction.code for each in self.one.trace.firings if each.owner != ir.NOBODY}.values()
        )
        asked = {part.variable for part in nodes_with_definitions(fired) if isinstance(part, ir.Read)}
        if not all(each.is_kept and each not in asked for each in self._differing):
            return False
        names = lay_out(program, case)
        for variable in self._differing:
            names.race.state[variable.offset : variable.offset + variable.size] = [variable.initial] * variable.size
        again = improvise(
            program,
            replace(
                case,
                racers=tuple(
                    replace(new, card=old.card) for old, new in zip(case.racers, entrants(names.race), strict=True)
                ),
            ),
        )
        return bool(again) and Seatings.of(again or self.one, compared) is None


def _owner(run: Outcome, firing: Firing) -> str:
    """By name, since the seats differ. Empty for a rule of the game."""
    return run.names.racers[firing.owner] * (firing.owner >= 0)


def _held(names: Names, variable: ir.Variable) -> object:
    """By name, since the seats differ."""

    def unordered(value: Json) -> Json:
        if isinstance(value, dict):
            return {key: unordered(each) for key, each in value.items()}
        return sorted(value) if isinstance(value, list) else value

    if not tables.is_personal(variable):
        return unordered(tables.read(names, None, variable))
    return {racer: unordered(tables.read(names, seat, variable)) for seat, racer in enumerate(names.racers)}


class _OwnLuck:
    """Notes each racer's dice and answers by the place that asks for them, or gives them again in another order."""

    def __init__(self, program: Program, case: Case, noted: defaultdict[object, deque[Json]], is_noting: bool) -> None:
        self._program, self._case, self._noted, self._is_noting = program, case, noted, is_noting
        self._names = lay_out(program, case)
        self._otherwise = Improviser(case, self._names, eagerness=int(is_noting))
        self.drawing: tuple[int, int] = 0, ir.NOBODY

    def played(self) -> Outcome | None:
        return improvise(self._program, self._case, inputs=self, engine=partial(_Telling, luck=self))

    def _taken(
        self, key: object, type: ir.Type, options: tuple[int | None, ...], afresh: Callable[[], int | None]
    ) -> int | None:
        def written(value: int | None) -> Json:
            return None if value is None else self._names.written(type, value)

        if self._is_noting:
            self._noted[key].append(written(value := afresh()))
            return value
        if self._noted[key] and (wanted := self._noted[key].popleft()) in (offered := list(map(written, options))):
            return options[offered.index(wanted)]
        return afresh()

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        place, owner = self.drawing
        key = place, self._names.written(ir.RACER, owner)
        return self._taken(key, type, candidates, partial(self._otherwise.draw, race, type, candidates)) or 0

    def answer(self, race: Race, question: Question) -> int | None:
        key = self._names.deciders[question.decider], question.asker, question.name, question.type
        options = (*question.candidates, *[None] * question.optional)
        return self._taken(key, question.type, options, partial(self._otherwise.answer, race, question))


class _Telling(Interpreter):
    def __init__(self, race: Race, inputs: Inputs, trace: Trace, limit: int, *, luck: _OwnLuck) -> None:
        super().__init__(race, inputs, trace, limit)
        self._luck = luck

    def _candidates(self, domain: ir.Domain, locals: Locals, now: Activation) -> tuple[int, ...]:
        self._luck.drawing = id(domain), now.owner
        return super()._candidates(domain, locals, now)
