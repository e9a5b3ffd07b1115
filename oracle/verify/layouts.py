"""Any laid-out position of a line-up as terms, shared by one program or by two that are being compared."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

from oracle.engine.cases import Case
from oracle.engine.improvising import Dictated, improvise
from oracle.engine.layout import entrants
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.tables import position_variables
from oracle.language import ir
from oracle.language.footprints import Web, holdings, lasting_memory
from oracle.language.program import Program, Track
from oracle.symbolic import terms as t
from oracle.symbolic.exact import Exact
from oracle.symbolic.execution import DECLINED, Activation
from oracle.symbolic.prover import Prover
from oracle.symbolic.scene import Scene, Symbolic, same, single
from oracle.symbolic.smt import Z3, Allowance
from oracle.symbolic.state import Indices, State
from oracle.symbolic.terms import Value

# The share of a check's effort that one line-up gets. Someone is waiting for the answer.
_STEPS = 4_000_000


@lru_cache(maxsize=4)
def borrowers(program: Program) -> frozenset[int]:
    """The cards that can change who has which power. With one, a line-up's own cards are not all that is in play."""
    web, held = Web(program, ()), holdings(program)
    return frozenset(each.clause.rule.card for each in program.reactions if held & web.footprint(each).writes)


def is_closed(program: Program, cards: Sequence[int]) -> bool:
    """Whether a race between these cards has no powers but theirs."""
    return borrowers(program).isdisjoint((ir.NO_CARD, *cards))


def seatings(cards: Sequence[int]) -> list[tuple[int, ...]]:
    return list(dict.fromkeys(permutations(cards)))


def variable_key(program: Program, variable: ir.Variable) -> tuple[object, ...]:
    """The same for the same variable in another program."""
    return program.card_name(variable.card), variable.name, variable.range, len(variable.indices)


class Layout:
    """The first card's racer is to play."""

    def __init__(self, program: Program, track: Track, cards: Sequence[int]) -> None:
        self.program, self.track, self.cards = program, track, tuple(cards)
        self.scene = _scene(program, track, cards)
        self.prover = Prover(self.scene, Z3(Allowance(_STEPS)))
        self._cells: dict[tuple[object, ...], Symbolic] = {}
        # Each is true when a racer's memory is as a race begins with it.
        self._fresh: list[Value] = []
        state = self.state()
        self._position = {
            each: [single(state.at(each, racer)) for racer in self.scene.racers] for each in position_variables(program)
        }
        self.spaces, *others = self._position.values()
        finish = program.variable_named("space").range.high
        running = [t.within(space, 0, finish - 1) for space in self.spaces]
        self.scene.facts += running[0], t.less(t.total(t.equal(space, finish) for space in self.spaces), 2)
        self.is_tidy = t.all_of([*running, *(t.equal(each, 0) for values in others for each in values)])

    def state(self, program: Program | None = None, track: Track | None = None, *, at_start: bool = False) -> State:
        """Under another program, the racers are the cards of the same names."""
        scene = self.scene
        if program and track:
            cards = [program.card_named(self.program.card_name(card)) for card in self.cards]
            scene = replace(_scene(program, track, cards), facts=self.scene.facts)
        program = scene.program
        position = set(position_variables(program))
        memory = frozenset().union(*(lasting_memory(program, card) for card in scene.holders)) - position

        def cell(variable: ir.Variable, indices: Indices) -> Symbolic:
            initial = scene.constant(variable.range.type, variable.initial)
            if variable is program.variable_named("active racer"):
                return 0
            if at_start or not (variable in position or (variable in memory and scene.can_change(variable, indices))):
                return initial
            if (key := (*variable_key(program, variable), indices)) not in self._cells:
                self._cells[key] = scene.unknown(variable.range.type, variable.range)
                self._fresh += [same(self._cells[key], initial)] * (variable in memory)
            return self._cells[key]

        return State.of(scene, cell)

    def witness(self, run: Exact, claim: Value) -> Outcome | None:
        """A turn in which the claim holds, played on the interpreter. Memories are fresh, so a race can get there."""
        fresh = t.all_of(self._fresh)
        if not (self.prover.possible(claim, fresh, self.is_tidy) or self.prover.possible(claim, fresh)):
            return None
        race = Race.new(self.program, self.track, self.cards)
        for variable, values in self._position.items():
            for racer, value in enumerate(values):
                race.write(variable, (racer,), self.prover.value(value))
        answers = [self.prover.value(answer) for asked, answer in run.answers if self.prover.value(asked)]
        inputs = Dictated([None if answer == DECLINED else answer for answer in answers])
        return improvise(self.program, Case("found", entrants(race, memory=False), self.track.name), inputs=inputs)


def play_turn(run: Exact) -> None:
    run.perform(run.policies.resume, (), Activation())
    run.perform(run.policies.turn, (), Activation())


def _scene(program: Program, track: Track, cards: Sequence[int]) -> Scene:
    in_play = (reaction for reaction in program.reactions if reaction.clause.rule.card in (ir.NO_CARD, *cards))
    return Scene.fixed(Web(program, in_play), track, cards)
