"""Proves two wordings of a card equivalent in any line-up.

Each pair of reactions starts from the same unknown state and event. Whatever a reaction hands over to the
game (a move, a choice, a write) is a step. If both take the same steps with the same values, the game
answers both alike, so after each step they go on from the same unknown state again.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from oracle.diff.shapes import Shapes, clause_numbers, memory_of
from oracle.engine.limits import OutOfEffort
from oracle.language import ir
from oracle.language.footprints import Web
from oracle.language.program import Program
from oracle.proofs.survey import Survey
from oracle.symbolic import terms as t
from oracle.symbolic.evaluation import View, pick
from oracle.symbolic.exact import Exact
from oracle.symbolic.execution import Activation, Frame, clamped
from oracle.symbolic.scene import Scene, Symbolic, same
from oracle.symbolic.smt import Allowance
from oracle.symbolic.state import Indices, State
from oracle.symbolic.summary import any_fields, same_fields
from oracle.symbolic.terms import Value

_STEPS = 20_000_000


class _Unsupported(Exception):
    """The card raises events of its own, which are no single step."""


@dataclass(frozen=True)
class _Step:
    guard: Value
    # How many steps came before it.
    number: Value
    kind: object
    values: tuple[Symbolic, ...]


class _Game:
    """What the rest of the game does, unknown but the same for both wordings."""

    def __init__(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self.unknowns: dict[tuple[object, ...], Symbolic] = {}

    def after(self, scene: Scene, steps: int) -> State:
        def cell(variable: ir.Variable, indices: Indices) -> Symbolic:
            if (key := (steps, self.shapes.of(variable), indices)) not in self.unknowns:
                self.unknowns[key] = scene.unknown(variable.range.type, variable.range)
            return self.unknowns[key]

        return State.of(scene, cell)


class _Walk(Exact):
    def __init__(self, game: _Game, scene: Scene, answers: dict[tuple[object, ...], Value]) -> None:
        super().__init__(game.after(scene, 0), depth=0)
        self._game, self._answers = game, answers
        self._public = set(scene.program.actions.values())
        self.steps: list[_Step] = []
        self.count: Value = 0

    def walk(self, reaction: ir.Reaction, owner: Value, fields: Sequence[Symbolic]) -> None:
        applies, locals = self.test(reaction, owner, fields)
        now = Activation(owner, reaction, owner)

        def body() -> None:
            if self.policies.latched and reaction.mode == "when":
                # The heading was tested earlier than the body runs.
                self._step("applies", hands_over=True)
            self.run(reaction.body, Frame(locals, now))
            if reaction.mode == "modify" and (it := locals[len(fields) - 1]) is not None:
                self.branch(now.begun, partial(self._step, "leaves", clamped(it, reaction.event.range)))

        self.branch(applies, body)

    def _step(self, kind: object, *values: Symbolic, hands_over: bool = False) -> None:
        self.steps.append(_Step(self.guard, self.count, kind, values))
        self.count = t.add(self.count, self.guard)
        if hands_over:
            first, last = t.bounds(self.count)
            self.state = self._game.after(self.scene, first)
            for steps in range(first + 1, last + 1):
                self.state = self._game.after(self.scene, steps).merged(t.equal(self.count, steps), self.state)

    def view(self, now: Activation) -> View:
        """Nothing is known of those acting together, so no proof can rest on them."""
        return View(self.state, now.owner, tuple(t.unknown(0, 1) for _ in self.scene.racers))

    def begin(self, frame: Frame) -> None:
        self._step("begins")

    def input(self, statement: ir.Statement, now: Activation, low: int, high: int) -> Value:
        first, last = t.bounds(self.count)
        answers = [self._answers.setdefault((at, low, high), t.unknown(low, high)) for at in range(first, last + 1)]
        result = answers[0]
        for at, answer in enumerate(answers[1:], start=first + 1):
            result = t.select(t.equal(self.count, at), answer, result)
        return result

    def store(self, variable: ir.Variable, indices: tuple[Value, ...], value: Symbolic) -> None:
        self._step(("writes", self._game.shapes.of(variable)), *indices, value)
        super().store(variable, indices, value)

    def _statement(self, statement: ir.Statement, frame: Frame) -> None:
        value = partial(self.view(frame.now).value, locals=frame.locals)
        match statement:
            case ir.Moment() | ir.Attempt() | ir.Adjust():
                raise _Unsupported
            case ir.Call(action=action) if statement.queued or (action in self._public and not _only_renames(action)):
                kind: object = "calls", self._game.shapes.of(action), statement.queued
                return self._step(kind, *map(value, statement.arguments), hands_over=True)
            case ir.Together():
                self._step("opens")
                self._block(statement.body, frame)
                return self._step("closes", hands_over=True)
            case ir.Happen() | ir.EndRace():
                return self._step(type(statement), hands_over=True)
            case ir.May():
                self._step("offers", value(statement.decider))
            case ir.Choose() | ir.Draw():
                members = self.members(statement.domain, (), frame)
                asked = [value(statement.decider), int(statement.optional)] if isinstance(statement, ir.Choose) else []
                weight = self._game.shapes.of(statement.weight) if isinstance(statement, ir.Draw) else None
                kind = type(statement), statement.domain.range, weight, tuple(member[1] for member in members)
                self._step(kind, *asked, *(member[0] for member in members))
        return super()._statement(statement, frame)


def _only_renames(action: ir.Action) -> bool:
    return len(action.body) == 1 and isinstance(action.body[0], ir.Call)


def in_lockstep(shapes: Shapes, programs: tuple[Program, Program], card: int) -> bool:
    """For programs whose games are the same. False proves nothing."""
    left, right = (tuple(r for r in each.reactions if r.clause.rule.card == card) for each in programs)
    memories = {shapes.of(memory_of(each, each.cards[card])) for each in programs}
    headings = {shapes.of(tuple((r.event, r.mode, r.clause) for r in each)) for each in (left, right)}
    if len(memories) > 1 or len(headings) > 1 or clause_numbers(left) != clause_numbers(right):
        return False
    try:
        return all(
            shapes.of(a) == shapes.of(b) or _agree(shapes, programs, (a, b)) for a, b in zip(left, right, strict=True)
        )
    except (_Unsupported, OutOfEffort, RecursionError):
        return False


def _agree(shapes: Shapes, programs: tuple[Program, Program], reactions: tuple[ir.Reaction, ir.Reaction]) -> bool:
    survey = Survey(Web(programs[0], programs[0].reactions), programs[0].tracks, Allowance(_STEPS))
    scene = survey.scene
    game, owner, fields = _Game(shapes), t.unknown(0, len(scene.cards) - 1), any_fields(scene, reactions[0].event)
    scene.facts.append(pick(scene, owner, scene.seated, 0))
    answers: dict[tuple[object, ...], Value] = {}
    one, other = (_Walk(game, replace(scene, program=each, web=Web(each, ())), answers) for each in programs)
    for walk, reaction in zip((one, other), reactions, strict=True):
        walk.walk(reaction, owner, fields)
    mismatches = (
        t.all_of((a.guard, b.guard, t.equal(a.number, b.number), t.negate(_alike(a, b))))
        for a in one.steps
        for b in other.steps
    )
    part = t.either(t.negate(t.equal(one.count, other.count)), t.any_of(mismatches))
    return not survey.prover.possible(part) or not _can_be_raised(survey, reactions[0], fields, part)


def _can_be_raised(survey: Survey, reaction: ir.Reaction, fields: Sequence[Symbolic], part: Value) -> bool:
    """They may part only on an event that the game never raises, such as a racer passing itself."""
    causes = survey.causes(reaction)
    roots = (survey.of_entry(each) if isinstance(each, ir.Action) else survey.of_reaction(each) for each in causes)
    seen = set()
    for source in (source for root in roots for source in root.with_callees() if source not in seen):
        seen.add(source)
        raised = t.any_of(t.both(each.guard, same_fields(each.fields, fields)) for each in source.signals(reaction))
        if survey.prover.possible(part, raised):
            return True
    return False


def _alike(one: _Step, other: _Step) -> Value:
    return t.all_of(map(same, one.values, other.values)) if one.kind == other.kind else 0
