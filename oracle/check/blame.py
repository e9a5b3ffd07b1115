"""What a loop that was seen on the interpreter needs, and whether anybody can end it.

The turn is played again, and once the loop has begun, something is changed: a card falls silent, or
the players and the dice go another way. What only leads into a loop is therefore never blamed for it.
"""

from __future__ import annotations

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from oracle.engine.activation import Activation
from oracle.engine.cases import Case
from oracle.engine.evaluation import Locals
from oracle.engine.improvising import improvise
from oracle.engine.inputs import Inputs, Odometer, Question, RandomInputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.renaming import with_another, without_power
from oracle.engine.trace import Cut, Firing, Trace
from oracle.language import ir
from oracle.language.footprints import holdings, is_a_borrower

_RANDOM_WAYS = 16
_WAYS_IN_ORDER = 48
_MOST_CUTS = 12


@dataclass(frozen=True)
class Loop:
    needs: frozenset[ir.Rule]
    # The suspects that fire in a round, needed or not.
    fires: frozenset[ir.Rule]
    avoidable: bool


class _Altered(Interpreter):
    """Plays as usual until the firing numbered `start` has begun, and cuts only what is truly endless."""

    def __init__(
        self,
        race: Race,
        inputs: Inputs,
        trace: Trace,
        limit: int,
        *,
        start: int,
        silent: Collection[ir.Rule] = (),
        afterwards: Inputs | None = None,
    ) -> None:
        super().__init__(race, self, trace, limit)
        self._start, self._silent = start, silent
        self._before, self._afterwards = inputs, afterwards or inputs

    @property
    def _has_begun(self) -> bool:
        return len(self.trace.firings) > self._start

    def _is_able(self, activation: Activation) -> bool:
        if self._has_begun:
            for seat, variable in _borrowings(self.race):
                if self.race.program.cards[self.race.cards[seat]] in self._silent:
                    self.race.write(variable, (seat,), variable.initial)
        return super()._is_able(activation) and not (
            self._has_begun
            and any(rule in self._silent for rule in _rules_behind(activation.reaction, activation.owner, self.race))
        )

    def _loop_key(self, now: Activation, locals: Locals) -> object:
        # The game's rule also cuts a power that comes round for another event, and would have gone another way.
        assert now.reaction is not None
        return super()._loop_key(now, locals), now.reaction, *locals[: len(now.reaction.event.fields)]

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        return (self._afterwards if self._has_begun else self._before).draw(race, type, candidates)

    def answer(self, race: Race, question: Question) -> int | None:
        return (self._afterwards if self._has_begun else self._before).answer(race, question)


def _borrowings(race: Race) -> list[tuple[int, ir.Variable]]:
    """Others can see that a card holds a second power, so it may matter to a loop without firing in it."""
    held = product(range(len(race.cards)), (each for each in holdings(race.program) if len(each.indices) == 1))
    return [
        (seat, each) for seat, each in held if race.cards[seat] != ir.NO_CARD and race.read(each, seat) != each.initial
    ]


def _rules_behind(reaction: ir.Reaction | None, owner: int, race: Race) -> list[ir.Rule]:
    """A borrowed power is the work of two cards: the one that it is written on, and its holder's."""
    holder = race.cards[owner] if owner != ir.NOBODY else ir.NO_CARD
    return [
        *([reaction.clause.rule] if reaction else []),
        *([race.program.cards[holder]] if holder != ir.NO_CARD else []),
    ]


def _rules_of(firings: list[Firing], race: Race) -> list[ir.Rule]:
    firings = [each for each in firings if not each.reaction.clause.watching]
    return list(dict.fromkeys(rule for each in firings for rule in _rules_behind(each.reaction, each.owner, race)))


class Inquiry:
    """Into one cut of a turn, or the first. The suspects are the new cards and rules."""

    def __init__(self, outcome: Outcome, suspects: Sequence[ir.Rule], cut: Cut | None = None) -> None:
        self._outcome, self._suspects = outcome, suspects
        cut, firings = cut or outcome.trace.cuts[0], outcome.trace.firings
        self._start = cut.start.index
        race = outcome.names.race
        self._heard = _rules_of(firings[self._start :], race)
        held = (race.program.cards[card] for card in race.cards if card != ir.NO_CARD)
        self._heard += (card for card in held if card not in self._heard and is_a_borrower(race.program, card))
        # With those that fire only when the dice or the players go another way.
        self._met = dict.fromkeys(self._heard)
        self.round = _round(outcome, cut)
        self.fires = self.round.intersection(suspects)

    def _loops(self, silent: Collection[ir.Rule] = (), afterwards: Inputs | None = None) -> bool | None:
        """None if the turn cannot be played to its end."""
        engine = partial(_Altered, start=self._start, silent=silent, afterwards=afterwards)
        again = improvise(self._outcome.names.race.program, self._outcome.case, engine=engine)
        if again is None:
            return None
        if afterwards:
            self._met.update(dict.fromkeys(_rules_of(again.trace.firings[self._start :], again.names.race)))
        return any(_descends(each.start, self._start) for each in again.trace.cuts)

    def is_endless(self) -> bool:
        return bool(self._loops())

    def clears_the_suspects(self) -> bool:
        return not any(rule in self._suspects for rule in self._heard) or bool(self._loops(self._suspects))

    def loop(self) -> Loop | None:
        """None if the chain would have ended by itself.

        Where the loop can do without a suspect, that goes first. A card that shuts the last way out is needed too.
        """
        if not self.is_endless():
            return None
        avoidable = self._is_avoidable(())
        involved = self._heard if avoidable else list(self._met)
        # A card that had no part must not step in for one that falls silent, with a loop of its own.
        race = self._outcome.names.race
        seated = (race.program.cards[card] for card in race.cards if card != ir.NO_CARD)
        silent = [card for card in seated if card not in involved]
        outsiders = len(silent)
        blamable = [rule for rule in involved if rule in self._suspects]
        blamable += (rule for rule in involved if rule not in self._suspects and rule.card != ir.NO_CARD)

        def is_as_bad_without(rule: ir.Rule) -> bool:
            return bool(self._loops([*silent, rule])) and (avoidable or not self._is_avoidable([*silent, rule]))

        for rule in blamable:
            if is_as_bad_without(rule):
                silent.append(rule)
        # A suspect may have been needed only to keep one of those cards from ending the loop.
        for rule in (rule for rule in blamable if rule in self._suspects and rule not in silent):
            if silent[outsiders:] and is_as_bad_without(rule):
                silent.append(rule)
        loop = Loop(frozenset(blamable) - frozenset(silent), self.fires, avoidable)
        return self._as_printed(loop) or loop

    def _is_avoidable(self, silent: Collection[ir.Rule]) -> bool:
        """Random ways spread over a long chain; ways in order miss nothing in a short one."""
        if len(self._outcome.case.dice) <= 1 and not self._outcome.case.choices:
            return False
        for seed in range(_RANDOM_WAYS):
            chance = random.Random(seed)
            untouched = chance.getstate()
            if self._loops(silent, RandomInputs(chance, eagerness=seed % 2 / 2)) is False:
                return True
            if seed and chance.getstate() == untouched:
                return False
        odometer = Odometer()
        for _ in range(_WAYS_IN_ORDER):
            if self._loops(silent, odometer) is False:
                return True
            if not odometer.advance():
                break
        return False

    def _as_printed(self, loop: Loop) -> Loop | None:
        """The same loop without the suspect, if that only stands in for a printed card."""
        program = self._outcome.names.race.program
        for case in _with_originals(self._outcome, loop.needs.intersection(self._suspects)):
            printed = first_loop(improvise(program, case), ())
            if printed and printed.needs <= loop.needs - {*self._suspects} and printed.avoidable <= loop.avoidable:
                return replace(printed, fires=loop.fires)
        return None


def _round(outcome: Outcome, cut: Cut) -> frozenset[ir.Rule]:
    return frozenset(_rules_of(outcome.trace.firings[cut.start.index : cut.end], outcome.names.race))


def rules_in_rounds(outcome: Outcome) -> dict[frozenset[ir.Rule], Cut]:
    """The first cut for each set of rules that fire in a round."""
    return {_round(outcome, cut): cut for cut in reversed(outcome.trace.cuts[:_MOST_CUTS])}


def inquiries(outcome: Outcome, suspects: Sequence[ir.Rule]) -> Iterator[Inquiry]:
    """A known loop must not hide a new one in the same turn."""
    return (
        Inquiry(outcome, suspects, cut) for cut in sorted(rules_in_rounds(outcome).values(), key=lambda cut: cut.end)
    )


def _with_originals(outcome: Outcome, suspects: Collection[ir.Rule]) -> Iterator[Case]:
    """The same turn, with a printed card in the seat of a suspect that used its power."""
    race, case = outcome.names.race, outcome.case
    program = race.program
    for seat, card in enumerate(race.cards):
        if card == ir.NO_CARD or program.cards[card] not in suspects or not is_a_borrower(program, program.cards[card]):
            continue
        used = {each.reaction.clause.rule.card for each in outcome.trace.firings if each.owner == seat}
        used |= {race.read(variable, seat) for variable in holdings(program) if len(variable.indices) == 1}
        for original in (program.cards[each] for each in sorted(used - {ir.NO_CARD})):
            if original not in suspects:
                vacated = without_power(program, case, original.name)
                yield replace(with_another(program, vacated, vacated.racers[seat].card, original.name), choices=())


def first_loop(outcome: Outcome | None, suspects: Sequence[ir.Rule]) -> Loop | None:
    return Inquiry(outcome, suspects).loop() if outcome and outcome.trace.cuts else None


def _descends(firing: Firing | None, ancestor: int) -> bool:
    while firing and firing.index > ancestor:
        firing = firing.parent
    return firing is not None and firing.index == ancestor
