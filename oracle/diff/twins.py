"""Plays one line-up under two sets of rules at once, as terms: from any position, with the same dice and choices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from oracle.diff.partings import PRIZE, Rivals
from oracle.engine.cases import Case, Entrant
from oracle.engine.limits import OutOfEffort
from oracle.engine.race import Race
from oracle.engine.tables import ACTIVE, POSITION
from oracle.language import ir
from oracle.language.footprints import Web, lasting_memory
from oracle.language.program import Program, Track
from oracle.symbolic import terms as t
from oracle.symbolic.exact import Exact, Inputs
from oracle.symbolic.execution import Activation
from oracle.symbolic.position import OpenPosition
from oracle.symbolic.scene import Scene, Symbolic, same, single
from oracle.symbolic.smt import Allowance
from oracle.symbolic.state import Indices, State
from oracle.symbolic.terms import Value

_DEPTHS = (2, 3)
_GIVEN = (*POSITION, "race number")
_ON_THE_TABLE = (*POSITION, "winner", "runner-up", "active racer", PRIZE)


class _Twin(Exact):
    """Dice are shared in the order in which they are rolled, and answers in the order in which a racer gives them."""

    def __init__(self, state: State, depth: int, inputs: Inputs) -> None:
        super().__init__(state, depth)
        self._shared = inputs
        self._counts: dict[object, Value] = {}

    def input(self, statement: ir.Statement, now: Activation, low: int, high: int) -> Value:
        key = (ir.NOBODY if isinstance(statement, ir.Draw) else now.owner, type(statement), low, high)
        count = self._counts.get(key, 0)
        self._counts[key], (first, last) = t.add(count, self.guard), t.bounds(count)
        result = self._shared.setdefault((*key, first), t.unknown(low, high))
        for at in range(first + 1, last + 1):
            result = t.select(t.equal(count, at), self._shared.setdefault((*key, at), t.unknown(low, high)), result)
        return result


def variable_key(program: Program, variable: ir.Variable) -> tuple[object, ...]:
    """The same for the same variable in another program."""
    return program.card_name(variable.card), variable.name, variable.range, len(variable.indices), variable.of_series


def _web(program: Program, cards: Sequence[int]) -> Web:
    return Web(program, (each for each in program.reactions if each.clause.rule.card in (ir.NO_CARD, *cards)))


class Twins:
    """The first card's racer is to play."""

    def __init__(self, rivals: Rivals, tracks: tuple[Track, Track], cards: Sequence[int], steps: int) -> None:
        left, right, self._cards = rivals.left, rivals.right, tuple(cards)
        self._position = position = OpenPosition(_web(left, cards), tracks[0], cards, Allowance(steps))
        scene, state, space = position.scene, position.states[0], left.variable_named("space")
        spaces = [single(state.at(space, racer)) for racer in scene.racers]
        scene.facts += (*scene.seated, *map(t.equal, scene.cards, cards), *map(t.equal, scene.precedence, scene.racers))
        finished = t.total(t.equal(each, space.range.high) for each in spaces)
        scene.facts += t.within(spaces[0], 0, space.range.high - 1), t.less(finished, 2)
        self._all_run = t.all_of(t.within(each, 0, space.range.high - 1) for each in spaces)
        namesakes = [right.card_named(left.card_name(card)) for card in cards]
        self._scenes = [
            replace(Scene.fixed(_web(program, line_up), track, line_up), facts=scene.facts)
            for program, line_up, track in ((left, cards, tracks[0]), (right, namesakes, tracks[1]))
        ]
        self._own = {variable_key(left, each): each for each in left.variables}
        self._is_proved = False

    def are_alike(self) -> bool:
        """Once the suspects have run out: whether the start and every turn leave the same state, memory included."""
        return self._is_proved

    def suspects(self) -> Iterator[Case]:
        """Cases in which Z3 sees them part."""
        position, prover = self._position, self._position.prover
        try:
            for depth in _DEPTHS:
                one, other = self._runs(depth, at_start=False)
                too_deep = t.either(one.too_deep, other.too_deep)
                parts = t.both(t.negate(too_deep), _differ(one, other, _ON_THE_TABLE))
                found = (position.witness(one, 0, t.both(parts, each), from_start=False) for each in (self._all_run, 1))
                if outcome := next(filter(None, found), None):
                    yield outcome.case
                    return
                if not prover.possible(too_deep):
                    break
            else:
                return
            first, second = self._runs(depth, at_start=True)
            if prover.possible(t.any_of((first.too_deep, second.too_deep, _differ(first, second)))):
                names = Race.new(position.program, position.track, self._cards).names()
                yield Case("found", tuple(Entrant(name, 0) for name in names), position.track.name, turns=0, start=True)
                return
            self._is_proved = not prover.possible(_differ(one, other))
        except (OutOfEffort, RecursionError):
            return

    def _runs(self, depth: int, *, at_start: bool) -> list[_Twin]:
        inputs: Inputs = {}
        runs = [_Twin(self._state(scene, at_start), depth, inputs) for scene in self._scenes]
        for run in runs:
            for phase in [run.policies.start] if at_start else [run.policies.resume, run.policies.turn]:
                run.perform(phase, (), Activation())
        return runs

    def _state(self, scene: Scene, at_start: bool) -> State:
        """Both sides have the open position's cells. Nobody in this line-up has a memory that it could not write."""
        program = scene.program
        memories = frozenset().union(*(lasting_memory(program, card) for card in scene.holders))

        def cell(variable: ir.Variable, indices: Indices) -> Symbolic:
            own = self._own.get(variable_key(program, variable))
            is_open = variable.name in _GIVEN or (variable in memories and scene.can_change(variable, indices))
            if own and (variable.name == ACTIVE or (is_open and not at_start)):
                return self._position.states[0].at(own, *indices)
            return scene.constant(variable.range.type, variable.initial)

        return State.of(scene, cell)


def _differ(one: Exact, other: Exact, names: Sequence[str] | None = None) -> Value:
    """In the variables with these names, or else in any that both have and that outlasts the turn."""
    left, right = one.final_state(), other.final_state()
    theirs = {variable_key(right.scene.program, each): each for each in right.scene.program.variables}
    is_over = [t.any_of(guard for guard, _ in run.endings) for run in (one, other)]
    alike = [t.equal(*is_over)]
    for variable in left.scene.program.variables:
        counts = (variable.name in names and variable.card == ir.NO_CARD) if names else not variable.per_turn
        if counts and (twin := theirs.get(variable_key(left.scene.program, variable))):
            alike += (same(left.at(variable, *cell), right.at(twin, *cell)) for cell in left.scene.cells(variable))
    return t.negate(t.all_of(alike))
