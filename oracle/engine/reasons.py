"""Why a card's power fired or did not: every time that the interpreter weighed one of its clauses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from oracle.engine.activation import Activation
from oracle.engine.cases import Case
from oracle.engine.evaluation import Evaluators, Locals
from oracle.engine.inputs import Inputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.layout import case_of, lay_out
from oracle.engine.names import Names
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.script import Script
from oracle.engine.series import Phase
from oracle.engine.trace import Step
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program

Result = Literal["fired", "unmet", "spent", "asleep", "declined", "cut", "idle"]

_EVALUATORS = Evaluators()


@dataclass(frozen=True)
class Test:
    """A condition, with the race and the locals as they were when it was tested."""

    condition: ir.Expression
    holds: bool
    now: Activation
    locals: Locals

    def value(self, expression: ir.Expression) -> int:
        return int(_EVALUATORS[expression](self.now, list(self.locals)))


@dataclass
class Occasion:
    reaction: ir.Reaction
    activation: Activation
    # How many steps came before it.
    after: int
    guard: Test
    branches: list[Test] = field(default_factory=list)
    hindrance: Literal["spent", "asleep"] | None = None

    def result(self, steps: list[Step]) -> Result:
        now = self.activation
        if not self.guard.holds:
            return "unmet"
        if self.hindrance:
            return self.hindrance
        is_declined = bool(now.last_step and now.last_step.kind == "declined")
        if now.firing and (now.effective or (now.last_step and not is_declined) or self.reaction.mode == "instead"):
            return "fired"
        if is_declined:
            return "declined"
        following = steps[now.first_step : now.first_step + 2] if not now.firing else []
        cuts = (step.clause for step in following if step.kind in ("skipped", "capped"))
        return "cut" if self.reaction.clause in cuts else "idle"


@dataclass(frozen=True)
class Reasons:
    outcome: Outcome
    # Those of the card itself, and of each power that its racer has borrowed.
    clauses: dict[ir.Clause, list[Occasion]]
    name: str


class _Witness(Interpreter):
    def __init__(self, names: Names, inputs: Inputs) -> None:
        super().__init__(names.race, inputs)
        self.names, program = names, names.race.program
        self.occasions: dict[Activation, Occasion] = {}
        self._conditions = {id(each) for reaction in program.reactions for each in _conditions(reaction.body)}

    def _value(self, expression: ir.Expression, locals: Locals, now: Activation) -> int:
        value = super()._value(expression, locals, now)
        is_guard = now.reaction is not None and expression is now.reaction.guard and now not in self.occasions
        if now.reaction and (is_guard or (id(expression) in self._conditions and now in self.occasions)):
            test = Test(expression, bool(value), replace(now, race=now.race.copy()), list(locals))
            if is_guard:
                self.occasions[now] = Occasion(now.reaction, now, len(self.trace.steps), test)
            else:
                self.occasions[now].branches.append(test)
        return value

    def _is_able(self, activation: Activation) -> bool:
        is_able, occasion = super()._is_able(activation), self.occasions[activation]
        if not is_able:
            is_awake = activation.owner == ir.NOBODY or self._policy(self.policies.awake, activation.owner)
            occasion.hindrance = "spent" if is_awake or occasion.reaction.clause.outlasting else "asleep"
        return is_able


def _conditions(block: ir.Block) -> Iterator[ir.Expression]:
    for statement in block:
        if isinstance(statement, ir.If):
            yield statement.condition
        for inner in ("then", "otherwise", "body"):
            yield from _conditions(getattr(statement, inner, ()))


def reasons(program: Program, case: Case, name: str) -> Reasons:
    """`case` has all its dice and choices, and `name` is that of one of its racers."""
    names = lay_out(program, case)
    phases = (Phase.START if case.start else Phase.RESUME, *[Phase.TURN] * case.turns)
    return _reasons(_Witness(names, Script(case, names)), phases, case, name)


def reasons_in(before: Race, phase: Phase, inputs: Inputs, name: str) -> Reasons:
    """In one phase of a game, whose state no case could hold."""
    names = Names(before.copy(), before.names())
    return _reasons(_Witness(names, inputs), [phase], case_of(before, turned=False), name)


def _reasons(witness: _Witness, phases: Sequence[Phase], case: Case, name: str) -> Reasons:
    program, seat = witness.race.program, witness.names.seat(name)
    card = witness.race.cards[seat]
    if card == ir.NO_CARD:
        raise BadInput(f"{witness.names.racers[seat]} has no power to explain")
    for phase in phases:
        witness.perform(phase)
    clauses: dict[ir.Clause, list[Occasion]] = {
        reaction.clause: [] for reaction in program.reactions if reaction.clause.rule.card == card
    }
    for now, occasion in witness.occasions.items():
        if now.owner == seat:
            clauses.setdefault(occasion.reaction.clause, []).append(occasion)
    return Reasons(Outcome(case, witness.names, witness.trace), clauses, witness.names.racers[seat])
