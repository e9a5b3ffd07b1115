"""Any position at all, as terms: every variable that outlasts a turn is unknown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from oracle.engine.improvising import Dictated, improvise
from oracle.engine.layout import table_case
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.tables import ACTIVE
from oracle.language import ir
from oracle.language.footprints import Web
from oracle.language.program import Track
from oracle.symbolic import terms as t
from oracle.symbolic.evaluation import View
from oracle.symbolic.exact import Exact
from oracle.symbolic.execution import DECLINED, Activation
from oracle.symbolic.prover import Prover
from oracle.symbolic.scene import Scene, Symbolic, parts, same
from oracle.symbolic.smt import Z3, Allowance
from oracle.symbolic.state import Indices, State
from oracle.symbolic.terms import Value


def term_in(state: State, definition: ir.Definition) -> Value:
    return View(state, ir.NOBODY).policy(definition)


def after(run: Exact) -> State:
    """What a turn leaves for the next one, or for the scores."""
    state = run.final_state()
    forgotten = (variable for variable in state.tables if variable.per_turn)
    return state.replaced(forgotten, lambda each, cell, _: state.scene.constant(each.range.type, each.initial))


def has_ended(run: Exact) -> Value:
    return t.any_of(guard for guard, _ in run.endings)


def dictated(prover: Prover, runs: Sequence[Exact]) -> Dictated:
    """The dice and choices of the solver's last model."""
    answers = [prover.value(answer) for run in runs for asked, answer in run.answers if prover.value(asked)]
    return Dictated([None if answer == DECLINED else answer for answer in answers])


def number_in(prover: Prover, value: Symbolic) -> int:
    bits = [prover.value(part) for part in parts(value)]
    return sum(bit << at for at, bit in enumerate(bits)) if isinstance(value, tuple) else bits[0]


class OpenPosition:
    def __init__(self, web: Web, track: Track, line_up: Sequence[int], allowance: Allowance) -> None:
        """By seat. NO_CARD is any card whose power is left out, or an empty seat at the end of the table."""
        self.program, self.track, program = web.program, track, web.program
        fewest = max(program.seats[0], *(seat + 1 for seat, card in enumerate(line_up) if card != ir.NO_CARD), 1)
        self.scene = scene = replace(
            Scene.fixed(web, track, line_up),
            cards=tuple(
                t.unknown(ir.NO_CARD, len(program.cards) - 1) if card == ir.NO_CARD else card for card in line_up
            ),
            seated=tuple(1 if seat < fewest else t.unknown(0, 1) for seat in range(len(line_up))),
            # Only ties can tell where the seats are counted from, so with ties open, the table can be turned at will.
            precedence=tuple(t.unknown(0, len(line_up) - 1) for _ in line_up),
        )
        scene.facts += map(t.implies, scene.seated[1:], scene.seated)
        self.prover = Prover(scene, Z3(allowance))
        self._active = program.variable_named(ACTIVE)
        self._cells: dict[tuple[ir.Variable, Indices], Symbolic] = {}
        state, actives = State.of(scene, self._cell), scene.racers if set(line_up) != {ir.NO_CARD} else [0]
        self.states = [state.written(self._active, (), racer) for racer in actives]

    def _initial(self, variable: ir.Variable, cell: Indices) -> Symbolic:
        return self.scene.constant(variable.range.type, variable.initial)

    def _cell(self, variable: ir.Variable, cell: Indices) -> Symbolic:
        if variable.per_turn:
            return self._initial(variable, cell)
        value = self._cells[variable, cell] = self.scene.unknown(variable.range.type, variable.range)
        for index, at in zip(variable.indices, cell, strict=True):
            if index.type == ir.RACER:
                self.scene.facts.append(t.either(self.scene.seated[at], same(value, self._initial(variable, cell))))
        return value

    def turn(self, active: int, depth: int) -> Exact:
        run = Exact(self.states[active], depth)
        run.perform(self.program.policies.turn, (), Activation())
        return run

    def opening(self, first: int, depth: int) -> Exact:
        """What happens before the first turn."""
        run = Exact(State.of(self.scene, self._initial).written(self._active, (), first), depth)
        run.perform(self.program.policies.start, (), Activation())
        return run

    def witness(self, run: Exact, active: int, claim: Value, *, from_start: bool) -> Outcome | None:
        """The plainest turn in which the claim holds, played on the interpreter."""
        scene, prover = self.scene, self.prover
        twins = (t.both(t.equal(a, b), t.less(ir.NO_CARD, a)) for a, b in combinations(scene.cards, 2))
        # A case seats the active racer first.
        places = (
            t.select(t.less(racer, active), t.add(scene.count, racer - active), racer - active)
            for racer in scene.racers
        )
        in_order = map(t.implies, scene.seated, map(t.equal, scene.precedence, places))
        wishes = [t.all_of((claim, t.negate(t.any_of(twins)), *in_order))]
        if not prover.possible(*wishes):
            return None
        plain = [same(value, self._initial(*cell)) for cell, value in self._cells.items()]
        open_wishes = [*map(t.negate, scene.seated[::-1]), *plain]
        while open_wishes:
            # What the solver's answer grants anyway needs no question.
            granted = {wish: prover.value(wish) for wish in open_wishes}
            wishes += (wish for wish in open_wishes if granted[wish])
            open_wishes = [wish for wish in open_wishes if not granted[wish]]
            while open_wishes and not prover.possible(*wishes, open_wishes[0]):
                del open_wishes[0]
        prover.possible(*wishes)
        race = Race.new(
            self.program, self.track, tuple(map(prover.value, scene.cards[: prover.value(scene.count)])), active
        )
        for (variable, cell), value in {} if from_start else self._cells.items():
            race.write(variable, cell, number_in(prover, value))
        case = table_case(race)
        if from_start:
            case = replace(case, racers=tuple(replace(racer, at=0) for racer in case.racers), start=True, turns=0)
        return improvise(self.program, case, inputs=dictated(prover, [run]))
