"""Any position that a case can lay out, as terms, and the turn that follows from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from oracle.engine.cases import Case
from oracle.engine.layout import POSITION, lay_out
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import Track
from oracle.verify import terms as t
from oracle.verify.exact import Exact, Inputs
from oracle.verify.execution import DECLINED, Activation
from oracle.verify.footprints import Web, lasting_memory
from oracle.verify.prover import Prover
from oracle.verify.sampling import Sampler, laid_out
from oracle.verify.scene import Scene, Symbolic, parts, same, single
from oracle.verify.state import Indices, State
from oracle.verify.terms import Value
from oracle.verify.trials import Dictated, improvise

# With the whole supply in play, any two powers that pay would race for the last coin.
MOST_BRONZE = 5
_MOST_MEMORIES = 40


class AnyPosition:
    """The first card's racer is to play."""

    def __init__(self, web: Web, track: Track, cards: Sequence[int]) -> None:
        self.program, self.track, self.cards = web.program, track, tuple(cards)
        self.scene = Scene.fixed(web, track, cards)
        self.prover = Prover(self.scene)
        self._space, self._tripped, self._bronze = map(self.program.variable_named, POSITION)
        self._memory = frozenset().union(*(lasting_memory(self.program, card) for card in cards))
        self._cells: dict[tuple[ir.Variable, Indices], Symbolic] = {}
        self._inputs: Inputs = {}
        finish = self._space.range.high
        spaces = [single(self._cell(self._space, (racer,))) for racer in self.scene.racers]
        self.scene.facts.append(t.within(spaces[0], 0, finish - 1))
        self.scene.facts.append(t.less(t.total(t.equal(space, finish) for space in spaces), 2))
        self._all_running = t.all_of(t.within(space, 0, finish - 1) for space in spaces)

    def _cell(self, variable: ir.Variable, cell: Indices) -> Symbolic:
        if (variable, cell) not in self._cells:
            value = self.scene.constant(variable.range.type, variable.initial)
            if variable is self._bronze:
                value = t.unknown(0, MOST_BRONZE)
            elif variable in (self._space, self._tripped) or self._is_remembered(variable, cell):
                value = self.scene.unknown(variable.range.type, variable.range)
            elif variable is self.program.variable_named("active racer"):
                value = 0
            self._cells[variable, cell] = value
        return self._cells[variable, cell]

    def _is_remembered(self, variable: ir.Variable, cell: Indices) -> bool:
        return variable in self._memory and self.scene.can_change(variable, cell)

    def turn(self, depth: int, seats: Sequence[int] | None = None, silent: ir.Rule | None = None) -> Exact:
        """Runs under other seatings, or with a card's power left out, share their position, dice and choices."""
        web = Web(self.program, (each for each in self.scene.web.reactions if each.clause.rule is not silent))
        scene = replace(self.scene, seats=tuple(seats or self.scene.seats), web=web)
        run = Exact(State.of(scene, self._cell), depth, self._inputs)
        run.perform(self.program.policies.resume, (), Activation())
        run.perform(self.program.policies.turn, (), Activation())
        return run

    def witness(self, run: Exact, claim: Value) -> Outcome | None:
        """A turn in which the claim holds, played on the interpreter, with memories that a race has had."""
        for reached in self._reached_memories():
            for tidy in (self._all_running, 1):
                if self.prover.possible(claim, reached, tidy):
                    answers = (self.prover.value(answer) for asked, answer in run.answers if self.prover.value(asked))
                    inputs = Dictated([None if answer == DECLINED else answer for answer in answers])
                    return improvise(self.program, self._case(), inputs=inputs)
        return None

    def _reached_memories(self) -> Iterator[Value]:
        if not self._memory:
            yield 1
            return
        sampler = Sampler(self.program, self.track, self.cards)
        options = []
        for memories in sampler.memories[:_MOST_MEMORIES]:
            race = lay_out(self.program, sampler.case([0] * len(self.cards), self.scene.racers, memories)).race
            options.append(
                t.all_of(
                    same(value, self.scene.constant(variable.range.type, race.read(variable, *cell)))
                    for (variable, cell), value in self._cells.items()
                    if variable in self._memory
                )
            )
        yield options[0]
        yield t.any_of(options[1:])

    def _case(self) -> Case:
        race = Race.new(self.program, self.track, self.cards)
        for (variable, cell), value in self._cells.items():
            bits = [self.prover.value(part) for part in parts(value)]
            race.write(
                variable, cell, sum(bit << at for at, bit in enumerate(bits)) if isinstance(value, tuple) else bits[0]
            )
        return laid_out(race)
