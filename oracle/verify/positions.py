"""Any position that a case can lay out, as terms, and the turn that follows from it."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from oracle.engine.cases import Case
from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.layout import POSITION, lay_out
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import Track
from oracle.verify import terms as t
from oracle.verify.exact import Exact, Inputs
from oracle.verify.execution import DECLINED, Activation
from oracle.language.footprints import Web, lasting_memory, of_routine, telling_amount
from oracle.verify.prover import Prover
from oracle.verify.sampling import Sampler, laid_out
from oracle.verify.scene import Scene, Symbolic, parts, same, single
from oracle.verify.state import Indices, State
from oracle.verify.subject import Subject
from oracle.verify.terms import Value
from oracle.verify.trials import Dictated, improvise

# With the whole supply in play, any two powers that pay would race for the last coin.
# One racer may have more, where a rule asks about more.
MOST_BRONZE = 5
BRONZE_SCOPE = f"any position with up to {MOST_BRONZE} bronze each"
_RACES = 12


class AnyPosition:
    def __init__(self, web: Web, track: Track, cards: Sequence[int], anyone_active: bool = False) -> None:
        """The first card's racer is to play. With `anyone_active` a run says who is, and it may be a first turn too."""
        self.program, self.track, self.cards = web.program, track, tuple(cards)
        self.scene = Scene.fixed(web, track, cards)
        self.prover = Prover(self.scene)
        self._space, self._tripped, self._bronze = map(self.program.variable_named, POSITION)
        self._memory = frozenset().union(*(lasting_memory(self.program, card) for card in cards))
        self._cells: dict[tuple[ir.Variable, Indices], Symbolic] = {}
        self._inputs: Inputs = {}
        self._most_bronze = max(MOST_BRONZE, telling_amount(web.reactions, self._bronze))
        if self._most_bronze > MOST_BRONZE:
            purses = (single(self._cell(self._bronze, (racer,))) for racer in self.scene.racers)
            self.scene.facts.append(t.less(t.total(t.less(MOST_BRONZE, each) for each in purses), 2))
        finish = self._space.range.high
        spaces = [single(self._cell(self._space, (racer,))) for racer in self.scene.racers]
        self._running = [t.within(space, 0, finish - 1) for space in spaces]
        self.scene.facts += [] if anyone_active else self._running[:1]
        self._is_laid_out = t.unknown(0, 1) if anyone_active else 1
        self._actives: dict[Exact, int] = {}
        self.state = State.of(self.scene, self._cell)
        self.scene.facts.append(t.less(t.total(t.equal(space, finish) for space in spaces), 2))

    def _cell(self, variable: ir.Variable, cell: Indices) -> Symbolic:
        if (variable, cell) not in self._cells:
            value = self.scene.constant(variable.range.type, variable.initial)
            if variable is self._bronze:
                value = t.unknown(0, self._most_bronze)
            elif variable in (self._space, self._tripped) or self._is_remembered(variable, cell):
                value = self.scene.unknown(variable.range.type, variable.range)
            elif variable is self.program.variable_named("active racer"):
                value = 0
            self._cells[variable, cell] = value
        return self._cells[variable, cell]

    def _is_remembered(self, variable: ir.Variable, cell: Indices) -> bool:
        return variable in self._memory and self.scene.can_change(variable, cell)

    def memory_cells(self) -> list[tuple[ir.Variable, Indices]]:
        """Those of the first card."""
        own = lasting_memory(self.program, self.cards[0])
        variables = (variable for variable in self.program.variables if variable in own)
        return [
            (each, cell) for each in variables for cell in self.scene.cells(each) if self._is_remembered(each, cell)
        ]

    def start(self, depth: int) -> Exact:
        """What happens before the first turn of a race."""
        state = State.of(self.scene, lambda variable, cell: self.scene.constant(variable.range.type, variable.initial))
        run = Exact(state.written(self.program.variable_named("active racer"), (), 0), depth, self._inputs)
        run.perform(self.program.policies.start, (), Activation())
        return run

    def turn(
        self, depth: int, seats: Sequence[int] | None = None, silent: ir.Rule | None = None, active: int = 0
    ) -> Exact:
        """Runs under other seatings, or with a card's power left out, share their position, dice and choices."""
        web = Web(self.program, (each for each in self.scene.web.reactions if each.clause.rule is not silent))
        scene = replace(self.scene, seats=tuple(seats or self.scene.seats), web=web)
        state = State.of(scene, self._cell).written(self.program.variable_named("active racer"), (), active)
        run = Exact(state, depth, self._inputs)
        run.perform(self.program.policies.resume, (), Activation())
        if self._is_laid_out != 1:
            run.state, run.guard = (
                run.state.merged(self._is_laid_out, self._in_a_race(run.state)),
                self._running[active],
            )
        run.perform(self.program.policies.turn, (), Activation())
        self._actives[run] = active
        return run

    def _in_a_race(self, state: State) -> State:
        """What the start of a race sets is as it leaves it, and what a laid-out position takes for granted is open."""
        policies, race = self.program.policies, Race.new(self.program, self.track, (ir.NO_CARD,) * len(self.cards))
        Interpreter(race, RandomInputs(random.Random(0))).start()
        kinds = [each for each in of_routine(policies.start).writes if each.range.type.options]
        truths = [each for each in of_routine(policies.resume).writes if each.range.type == ir.TRUTH]
        state = state.replaced(kinds, lambda variable, cell, _: race.read(variable, *cell))
        return state.replaced(
            truths, lambda variable, cell, _: self._inputs.setdefault((variable, cell), t.unknown(0, 1))
        )

    def witness(self, run: Exact, claim: Value) -> Outcome | None:
        """A turn in which the claim holds, played on the interpreter, with memories that a race has had."""
        options = self._reached_memories()
        while options and self._finds(claim, options):
            answers = (self.prover.value(answer) for asked, answer in run.answers if self.prover.value(asked))
            inputs = Dictated([None if answer == DECLINED else answer for answer in answers])
            outcome = improvise(self.program, self._case(self._actives[run]), inputs=inputs)
            if not (outcome and self._has_strangers(outcome)):
                return outcome
            options = [each for each in options if not self.prover.value(each)]
        return None

    def races(self) -> Iterator[Outcome | None]:
        """A few from Start, for what `start` has shown to be possible."""
        sampler = Sampler(self.program, self.track, self.cards)
        return (improvise(self.program, sampler.from_start(), seed, (1, 0.5)[seed % 2]) for seed in range(_RACES))

    def as_in_races(self) -> Value:
        """That the memories which have been read so far are some that a simulated race had."""
        return t.any_of(self._reached_memories())

    def _finds(self, claim: Value, memories: list[Value]) -> bool:
        """It prefers the plainest memories, and everybody on the track."""
        if memories[1:] and not self.prover.possible(claim, self._is_laid_out, t.any_of(memories)):
            return False
        wishes = product((memories[0], t.any_of(memories[1:])), (t.all_of(self._running), 1))
        return any(self.prover.possible(claim, self._is_laid_out, *wish) for wish in wishes)

    def _has_strangers(self, outcome: Outcome) -> bool:
        """A memory may hold a power from outside the line-up. The formula knows nothing of what that does."""
        clauses = (each.reaction.clause for each in outcome.trace.firings)
        return any(not each.watching and each.rule.card not in self.scene.holders for each in clauses)

    def _reached_memories(self) -> list[Value]:
        if not self._memory:
            return [1]
        sampler = Sampler(self.program, self.track, self.cards)
        options = []
        for memories in sampler.memories:
            race = lay_out(self.program, sampler.case([0] * len(self.cards), self.scene.racers, memories)).race
            options.append(
                t.all_of(
                    same(value, self.scene.constant(variable.range.type, race.read(variable, *cell)))
                    for (variable, cell), value in self._cells.items()
                    if variable in self._memory
                )
            )
        return options

    def _case(self, active: int) -> Case:
        race = Race.new(self.program, self.track, self.cards)
        for (variable, cell), value in self._cells.items():
            bits = [self.prover.value(part) for part in parts(value)]
            race.write(
                variable, cell, sum(bit << at for at, bit in enumerate(bits)) if isinstance(value, tuple) else bits[0]
            )
        race.write(self.program.variable_named("active racer"), (), active)
        return laid_out(race)


def starter(subject: Subject, reaction: ir.Reaction) -> int:
    """The first card in whose turn the reaction can fire while its owner waits. A blank will do for most."""
    return next(starters(subject, reaction), ir.NO_CARD)


def starters(subject: Subject, reaction: ir.Reaction) -> Iterator[int]:
    for active in subject.starting_cards(reaction):
        cards, track = (active, reaction.clause.rule.card, ir.NO_CARD), subject.tracks[0]
        position = AnyPosition(subject.web_of(cards, track), track, cards)
        if position.prover.possible(position.turn(depth=2).begins(reaction.clause)):
            yield active
