"""One turn under two seatings, in which the last two racers change places."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial

from oracle.compiled.sweep import Positions
from oracle.engine.cases import Case, Json
from oracle.engine.layout import POSITION
from oracle.engine.names import Names
from oracle.engine.outcome import Outcome
from oracle.engine.tables import is_personal, read
from oracle.language import ir
from oracle.verify import terms as t
from oracle.verify.evaluation import pick, seats_between
from oracle.verify.exact import Exact, alike_states
from oracle.verify.positions import AnyPosition
from oracle.verify.renaming import without_power
from oracle.verify.reseating import reseating_suspects
from oracle.verify.scene import single
from oracle.verify.shrinking import shrink
from oracle.verify.solver import OutOfEffort
from oracle.verify.terms import Value
from oracle.verify.trials import improvise

_COMPARED = (*POSITION, "winner", "runner-up")

# What is compared beside the board, since it tells in later turns.
Memory = frozenset[ir.Variable]


class TwoSeatings:
    """From every position of one line-up on one track. It asks whether a card makes them differ."""

    def __init__(self, position: AnyPosition, card: ir.Rule, memory: Memory = frozenset()) -> None:
        self.position, self._card, self._memory = position, card, memory
        self.positions = Positions(position.program, position.track, position.cards)
        # How deep a chain may be for the proof to hold.
        self.depth: float = 0
        # Whether the proof holds only for the memories that simulated races had, and whether it can go no deeper.
        self.is_sampled = self.is_stuck = False
        # Whether the card can make itself felt at all in chains of that depth.
        self.has_acted = False

    def deepen(self) -> Case | None:
        """A conflict, or else it tries to take the proof to chains that are one longer."""
        before, case = self.depth, None
        with suppress(OutOfEffort, RecursionError):
            case = self._compare(int(before) + 1)
        self.is_stuck = self.depth == before
        return case

    def search(self, thorough: bool) -> Case | None:
        """In chains of any length."""
        turns = reseating_suspects(self.positions, thorough) if self.positions.can_be_swept else ()
        return next(filter(None, (confirmed(each, self._card, frozenset()) for each in turns)), None)

    def _compare(self, depth: int) -> Case | None:
        position, card = self.position, self._card
        *others, last_but_one, last = position.scene.racers
        seats = (*others, last, last_but_one)
        one, other = position.turn(depth), position.turn(depth, seats)
        too_deep = t.either(one.too_deep, other.too_deep)
        # A difference on the board makes the plainer witness.
        for memory in dict.fromkeys((frozenset(), self._memory)):
            acts = t.both(t.negate(too_deep), t.either(one.acts(card), other.acts(card)))
            claim = t.both(acts, _differ(one, other, memory))
            has_acted = claim != 0
            if self._can_be(claim):
                if case := confirmed(position.witness(one, claim), card, memory):
                    return case
                plain = position.turn(depth, silent=card), position.turn(depth, seats, silent=card)
                too_deep = t.any_of((too_deep, plain[0].too_deep, plain[1].too_deep))
                claim = t.all_of((claim, t.negate(too_deep), t.negate(_differ(*plain, memory))))
                if self._can_be(claim):
                    return confirmed(position.witness(one, claim), card, memory)
        self.depth, self.has_acted = depth, has_acted
        if not position.prover.possible(too_deep):
            self.depth = math.inf
        return None

    def _can_be(self, claim: Value) -> bool:
        prover = self.position.prover
        if not (self.is_sampled or prover.possible(claim)):
            return False
        is_reached = prover.possible(claim, self.position.as_in_races())
        self.is_sampled |= not is_reached
        return is_reached


def _differ(one: Exact, other: Exact, memory: Memory) -> Value:
    program = one.scene.program
    compared = {*map(program.variable_named, _COMPARED), *memory}
    alike = alike_states(one.final_state(), other.final_state(), compared.__contains__)
    (first, first_claimed), (second, second_claimed) = _next_racer(one), _next_racer(other)
    return t.either(t.negate(alike), t.both(t.either(first_claimed, second_claimed), t.negate(t.equal(first, second))))


def _next_racer(run: Exact) -> tuple[Value, Value]:
    """Who plays next, and whether that is anybody but the next racer clockwise."""
    scene, state = run.scene, run.final_state()
    space = scene.program.variable_named("space")
    upcoming = single(state.at(scene.program.variable_named("active racer")))
    running = tuple(t.within(single(state.at(space, racer)), 0, space.range.high - 1) for racer in scene.racers)
    gap = t.select(t.equal(upcoming, 0), len(scene.cards), seats_between(scene, 0, upcoming))
    skipped = t.any_of(t.both(running[racer], t.less(scene.seats[racer], gap)) for racer in scene.racers[1:])
    return upcoming, t.all_of((run.guard, skipped, pick(scene, upcoming, running, 0)))


def reseated(outcome: Outcome) -> Outcome | None:
    """The same turn, with the last two racers in each other's seats."""
    *others, last_but_one, last = outcome.case.racers
    racers = (*others, last, last_but_one) if others else outcome.case.racers
    return improvise(outcome.names.race.program, replace(outcome.case, racers=racers))


def _ending(outcome: Outcome) -> tuple[dict[str, Json], str | None, bool]:
    summary = outcome.summary()
    finish = outcome.names.race.program.variable_named("space").range.high
    names = outcome.names.racers
    clockwise = next((name for name in (*names[1:], names[0]) if summary["at"][name] not in (None, finish)), None)
    board = {key: summary[key] for key in ("at", "bronze", "places")} | {"tripped": sorted(summary["tripped"])}
    return board, summary["next"], summary["next"] not in (None, clockwise)


def remembered_apart(outcome: Outcome, memory: Memory) -> list[str]:
    """The names of the variables that the turn leaves otherwise once reseated."""

    def entries(names: Names, variable: ir.Variable) -> dict[str | None, Json]:
        seats = enumerate(names.racers) if is_personal(variable) else [(None, None)]
        written = {racer: read(names, seat, variable) for seat, racer in seats}
        return {racer: sorted(each) if isinstance(each, list) else each for racer, each in written.items()}

    other = reseated(outcome) if memory else None
    return sorted(each.name for each in memory if other and entries(outcome.names, each) != entries(other.names, each))


def seating_matters(outcome: Outcome | None, memory: Memory = frozenset()) -> bool:
    if not (outcome and (other := reseated(outcome))):
        return False
    (board, upcoming, claimed), (other_board, other_upcoming, other_claimed) = _ending(outcome), _ending(other)
    is_disputed = (claimed or other_claimed) and upcoming != other_upcoming
    return board != other_board or is_disputed or bool(remembered_apart(outcome, memory))


def is_its_doing(outcome: Outcome, card: ir.Rule, memory: Memory = frozenset()) -> bool:
    """Whether the seating matters, and would not without the card. A house rule has only to fire."""
    if card.card == ir.NO_CARD:
        return any(each.reaction.clause.rule is card for each in outcome.trace.firings) and seating_matters(outcome)
    program = outcome.names.race.program
    blanked = without_power(program, outcome.case, card.name)
    return seating_matters(outcome, memory) and not seating_matters(improvise(program, blanked), memory)


def confirmed(outcome: Outcome | None, card: ir.Rule, memory: Memory) -> Case | None:
    shows = partial(is_its_doing, card=card, memory=memory)
    return shrink(outcome.names.race.program, outcome, shows).case if outcome and shows(outcome) else None
