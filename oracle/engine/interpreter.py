"""The meaning of the language.

Statements run as generators. A reaction is not called but yielded to the loop in `_drive`, so a chain
of any length costs heap, never Python stack.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Generator, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any

from oracle.engine.activation import Activation, Group
from oracle.engine.audience import Audiences
from oracle.engine.evaluation import Evaluators, Locals, evaluators_of
from oracle.engine.inputs import Inputs, Question
from oracle.engine.limits import MAX_FIRINGS as MAX_FIRINGS
from oracle.engine.limits import MAX_STEPS
from oracle.engine.limits import LimitReached as LimitReached
from oracle.engine.race import Race
from oracle.engine.series import Phase, action_of
from oracle.engine.trace import Cut, Firing, Kind, Step, Trace
from oracle.language import ir
from oracle.language.program import Program

# It bounds the memory of a chain, which keeps the position at each of its links.
_STEPS_OF_A_KEPT_ENTRY = 2

Task = Generator["Task", None, None]
Raised = tuple[ir.Event, list[int]]


class _Stop(Exception):
    pass


class _Skipped(Exception):
    pass


class _RaceOver(Exception):
    pass


@lru_cache(maxsize=8)
def _prepared(program: Program) -> tuple[Evaluators, Audiences, Callable[[list[int]], object]]:
    compared = [v.offset + cell for v in program.variables if v.compared for cell in range(v.size)]
    return evaluators_of(program), Audiences(program), itemgetter(*compared)


class Interpreter:
    """Changes `race` in place, and records why in `trace`."""

    def __init__(self, race: Race, inputs: Inputs, trace: Trace | None = None, limit: int = MAX_FIRINGS) -> None:
        self.race, self.inputs, self.limit = race, inputs, limit
        self.trace = trace or Trace()
        self.policies = race.program.policies
        self._evaluators, self._audiences, self._compared = _prepared(race.program)
        self._chain: dict[object, Firing] = {}
        self._raised: list[Raised] = []
        self._firings_before = self._steps = 0

    def start(self) -> None:
        self._drive(self.policies.start)

    def resume(self) -> None:
        self._drive(self.policies.resume)

    def turn(self) -> None:
        self._drive(self.race.program.whole_turn)

    def perform(self, phase: Phase) -> None:
        self._drive(action_of(self.race.program, phase))

    def play(self, most_turns: int) -> int:
        """Plays until the race is over or the turns run out, and says how many it took."""
        for played in range(most_turns):
            if self.race.over:
                return played
            self.turn()
        return most_turns

    def run(self, action: ir.Action) -> None:
        self._drive(action)

    def _drive(self, action: ir.Action) -> None:
        self._chain, self._firings_before, self._steps = {}, len(self.trace.firings), 0
        stack = [] if self.race.over else [self._perform(action, [], Activation(self.race))]
        try:
            while stack:
                if (task := next(stack[-1], None)) is None:
                    stack.pop()
                else:
                    stack.append(task)
        except _RaceOver:
            self.race.over = True
        for variable in self.race.program.variables:
            if variable.per_turn:
                self.race.state[variable.offset : variable.offset + variable.size] = [variable.initial] * variable.size

    # ---- Values ----

    def _value(self, expression: ir.Expression, locals: Locals, now: Activation) -> int:
        _, evaluate, steps = self._evaluators.entry(expression)
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise LimitReached(f"one turn took more than {MAX_STEPS:,} steps")
        return int(evaluate(now, locals))

    def _values(self, expressions: tuple[ir.Expression, ...], locals: Locals, now: Activation) -> list[int]:
        return [self._value(expression, locals, now) for expression in expressions]

    def _policy(self, definition: ir.Definition, *arguments: int) -> int:
        return self._value(definition.body, [*arguments, *[0] * definition.locals], Activation(self.race))

    def _candidates(self, domain: ir.Domain, locals: Locals, now: Activation) -> tuple[int, ...]:
        (_, holds, steps), found = self._evaluators.entry(domain.condition), []
        self._steps += steps * len(domain.range)
        for value in range(domain.range.low, domain.range.high + 1):
            locals[domain.slot] = value
            if holds(now, locals):
                found.append(value)
        return tuple(found)

    # ---- Statements ----

    def _block(self, block: ir.Block, locals: Locals, now: Activation) -> Task:
        for statement in block:
            if task := _HANDLERS[type(statement)](self, statement, locals, now):
                yield from task

    def _perform(self, action: ir.Action, arguments: list[int], now: Activation) -> Task:
        try:
            yield from self._block(action.body, arguments + [0] * (action.locals - len(arguments)), now)
        except _Stop:
            return

    def _assign(self, statement: ir.Assign, locals: Locals, now: Activation) -> None:
        locals[statement.slot] = self._value(statement.value, locals, now)

    def _write(self, statement: ir.Write, locals: Locals, now: Activation) -> None:
        indices = tuple(self._values(statement.indices, locals, now))
        changed = self.race.write(statement.variable, indices, self._value(statement.value, locals, now))
        now.effective |= changed and not statement.variable.is_ghost

    def _alarm(self, statement: ir.Alarm, locals: Locals, now: Activation) -> None:
        self.trace.alarms.add(statement.monitor)

    def _if(self, statement: ir.If, locals: Locals, now: Activation) -> Task:
        holds = self._value(statement.condition, locals, now)
        return self._block(statement.then if holds else statement.otherwise, locals, now)

    def _for_each(self, statement: ir.ForEach, locals: Locals, now: Activation) -> Task:
        def keys(value: int) -> list[int]:
            locals[statement.domain.slot] = value
            return self._values(statement.keys, locals, now)

        for value in sorted(self._candidates(statement.domain, locals, now), key=keys):
            locals[statement.domain.slot] = value
            yield from self._block(statement.body, locals, now)

    def _call(self, statement: ir.Call, locals: Locals, now: Activation) -> Task | None:
        arguments = self._values(statement.arguments, locals, now)
        if not (statement.queued and now.group):
            return self._perform(statement.action, arguments, now)
        now.group.queue.append((statement.action, arguments))
        if (racer := _first_racer(statement.action.parameters, arguments)) != ir.NOBODY:
            now.group.racers |= 1 << racer
        return None

    def _together(self, statement: ir.Together, locals: Locals, now: Activation) -> Task:
        if now.group:
            yield from self._block(statement.body, locals, now)
            return
        now.group = group = Group()
        yield from self._block(statement.body, locals, now)
        while group.queue:
            yield from self._perform(*group.queue.popleft(), now)
        now.group = None
        for shaper in group.held:
            yield from self._announce_happening(shaper)

    def _raise(self, statement: ir.Raise, locals: Locals, now: Activation) -> None:
        self._raised.append((statement.event, self._values(statement.arguments, locals, now)))

    def _moment(self, statement: ir.Moment, locals: Locals, now: Activation) -> Task:
        raised: list[Raised] = []
        self._raised = raised
        yield from self._block(statement.body, locals, now)
        yield from self._resolve(raised, now.firing, now.latest)

    def _attempt(self, statement: ir.Attempt, locals: Locals, now: Activation) -> Task:
        raised = statement.raised.event, self._values(statement.raised.arguments, locals, now)
        for activation, own_locals in self._offers("instead", [raised], now.firing, now.latest, now.group):
            yield self._react(activation, own_locals)
            if activation.firing:
                now.effective = True
                return
        yield from self._block(statement.body, locals, now)

    def _adjust(self, statement: ir.Adjust, locals: Locals, now: Activation) -> Task:
        event, fields = statement.raised.event, self._values(statement.raised.arguments, locals, now)
        assert event.range is not None
        fields[-1] = event.range.clamp(fields[-1])
        for activation, own_locals in self._offers("modify", [(event, fields)], now.firing, now.latest, now.group):
            yield self._react(activation, own_locals, fields)
        locals[statement.slot] = fields[-1]

    def _may(self, statement: ir.May, locals: Locals, now: Activation) -> Task:
        decider = self._value(statement.decider, locals, now)
        rule = now.reaction.clause.rule if now.reaction else None
        question = Question(
            decider, rule, ir.TRUTH, (1,), True, statement.leads_to_choice, True, statement.rule,
            decider_type=statement.decider.type,
        )  # fmt: skip
        is_declined = self._ask(question, statement.rule, now) is None
        return self._block(statement.otherwise if is_declined else statement.then, locals, now)

    def _choose(self, statement: ir.Choose, locals: Locals, now: Activation) -> None:
        decider, domain = self._value(statement.decider, locals, now), statement.domain
        rule = now.reaction.clause.rule if now.reaction else None
        type, candidates = domain.range.type, self._candidates(domain, locals, now)
        question = Question(
            decider, rule, type, candidates, statement.optional, False, False, statement.rule, statement.name,
            statement.is_secret, statement.decider.type,
        )  # fmt: skip
        if (answer := self._ask(question, statement.rule, now)) is None:
            raise _Stop
        locals[domain.slot] = answer

    def _ask(self, question: Question, asker: ir.Rule, now: Activation) -> int | None:
        if question.decider == ir.NOBODY or not question.candidates:
            return None
        answer = self.inputs.answer(self.race, question)
        now.optional |= question.optional and answer is not None
        # Which of a side's racers goes first is plain from its turn.
        if len(question.options) > 1 and not asker.of_series:
            kind: Kind = "declined" if answer is None else "accepted" if question.is_offer else "chose"
            parts = ir.Constant(question.decider_type, question.decider), ir.Constant(question.type, answer or 0)
            self._note(kind, now, asker, {"": parts})
        return answer

    def _draw(self, statement: ir.Draw, locals: Locals, now: Activation) -> None:
        if not (candidates := self._candidates(statement.domain, locals, now)):
            raise _Stop
        lots: list[int] = []
        for value in candidates:
            locals[statement.domain.slot] = value
            lots += [value] * (self._value(statement.weight, locals, now) if statement.weight else 1)
        locals[statement.domain.slot] = self.inputs.draw(self.race, statement.domain.range.type, tuple(lots))

    def _stop(self, statement: ir.Stop, locals: Locals, now: Activation) -> None:
        raise _Stop

    def _end_race(self, statement: ir.EndRace, locals: Locals, now: Activation) -> None:
        raise _RaceOver

    # ---- Reactions ----

    def _offers(
        self, mode: ir.Mode, raised: list[Raised], parent: Firing | None, cause: Step | None, holder: Group | None
    ) -> Iterator[tuple[Activation, Locals]]:
        """The reactions that apply, each tested as late as the game allows. Who listens is fixed at the start."""
        self._steps += self._audiences.steps_a_racer * len(self.race.cards)
        if not (listeners := self._audiences.of(self.race, mode, tuple([event for event, _ in raised]))):
            return

        def tested() -> Iterator[tuple[Activation, Locals]]:
            for owner, reaction, number in listeners:
                fields = raised[number][1]
                subject = owner if owner != ir.NOBODY else _first_racer(reaction.event.fields, fields)
                activation = Activation(self.race, owner, reaction, subject, parent, holder=holder, cause=cause)
                locals = fields + [0] * (reaction.locals - len(fields))
                for binding in reaction.bindings:
                    self._assign(binding, locals, activation)
                if self._value(reaction.guard, locals, activation):
                    yield activation, locals

        for activation, locals in list(tested()) if self.policies.latched and mode == "when" else tested():
            if self._is_able(activation):
                yield activation, locals

    def _is_able(self, activation: Activation) -> bool:
        assert activation.reaction is not None
        clause, owner = activation.reaction.clause, activation.owner
        if clause.uses and self.race.read(clause.uses, *[owner] * len(clause.uses.indices)) == clause.uses.range.high:
            return False
        return owner == ir.NOBODY or clause.outlasting or bool(self._policy(self.policies.awake, owner))

    def _resolve(self, raised: list[Raised], parent: Firing | None, cause: Step | None) -> Task:
        for activation, locals in self._offers("when", raised, parent, cause, None):
            yield self._react(activation, locals)

    def _react(self, now: Activation, locals: Locals, adjusted: list[int] | None = None) -> Task:
        """`adjusted` is the fields of the value that a `modify` rule works on; the last one is updated."""
        assert now.reaction is not None
        reaction, now.first_step = now.reaction, len(self.trace.steps)
        with contextlib.suppress(_Stop, _Skipped):
            yield from self._block(reaction.body, locals, now)
        if not now.firing:
            return
        if adjusted and reaction.event.range:
            before, adjusted[-1] = adjusted[-1], reaction.event.range.clamp(locals[len(adjusted) - 1])
            now.effective |= before != adjusted[-1]
            if before != adjusted[-1] and reaction.event.tell:
                self._tell(reaction.event.tell, [*adjusted, before] + [0] * reaction.event.tell_locals, now)
        if now.effective or reaction.mode == "instead":
            if not now.last_step and not reaction.clause.quiet:
                self._note("acted", now, reaction.clause.rule)
            if now.owner != ir.NOBODY and not reaction.clause.quiet:
                yield from self._happen(ir.Happen(), locals, now)
        self._chain.pop(now.loop_key, None)

    def _begin(self, statement: ir.Begin, locals: Locals, now: Activation) -> None:
        if now.firing:
            return
        assert now.reaction is not None
        trace, clause = self.trace, now.reaction.clause
        if len(trace.firings) - self._firings_before >= self.limit:
            raise LimitReached(f"one turn set off more than {self.limit:,} powers")
        if clause.cap and self.race.read(clause.cap, now.owner) == clause.cap.range.high:
            trace.capped.append(clause)
            if trace.with_steps and self.policies.cap_rule:
                trace.steps.append(Step("capped", now.latest, self.policies.cap_rule, now.owner, clause))
            raise _Skipped
        key = self._loop_key(now, locals)
        if earlier := self._chain.get(key):
            trace.cuts.append(Cut(earlier, now.parent, len(trace.firings), len(trace.steps)))
            if trace.with_steps:
                trace.steps.append(Step("skipped", now.latest, self.policies.loop_rule, now.owner, clause, {}, earlier))
            raise _Skipped
        now.firing = Firing(
            now.reaction, now.owner, now.subject, now.parent, now.optional, len(trace.firings), now.first_step
        )
        trace.firings.append(now.firing)
        self._chain[key], now.loop_key = now.firing, key
        for counter in clause.counters:
            indices = (now.owner,) * len(counter.indices)
            self.race.write(counter, indices, self.race.read(counter, *indices) + 1)

    def _loop_key(self, now: Activation, locals: Locals) -> object:
        """A reaction is skipped if one further up its chain has the same key."""
        assert now.reaction is not None
        if not self.policies.skip_repeats:
            return object()
        self._steps += _STEPS_OF_A_KEPT_ENTRY * len(self.race.state)
        return now.reaction.clause, now.subject, self._compared(self.race.state)

    def _happen(self, statement: ir.Happen, locals: Locals, now: Activation) -> Task:
        if now.holder:
            now.holder.held.append(now)
        else:
            yield from self._announce_happening(now)

    def _announce_happening(self, power: Activation) -> Task:
        step = Step("happened", power.latest, self.policies.happening_rule, power.owner, needs_effect=True)
        if self.trace.with_steps:
            self.trace.steps.append(step)
        return self._resolve([(self.policies.happening, [power.owner])], power.firing, step)

    # ---- The trace ----

    def _tell(self, statement: ir.Tell, locals: Locals, now: Activation) -> None:
        def worked_out(part: str | ir.Expression) -> str | ir.Constant:
            return part if isinstance(part, str) else ir.Constant(part.type, self._value(part, locals, now))

        if self.trace.with_steps:
            parts = {lang: tuple(map(worked_out, wording)) for lang, wording in statement.wordings}
            self._note("told", now, statement.rule, parts)
            self.trace.steps[-1].needs_effect = statement.needs_effect

    def _note(
        self, kind: Kind, now: Activation, rule: ir.Rule, parts: dict[str, tuple[str | ir.Constant, ...]] | None = None
    ) -> None:
        if self.trace.with_steps:
            clause = now.reaction.clause if now.reaction else None
            now.last_step = Step(kind, now.cause, clause.rule if clause else rule, now.owner, clause, parts or {})
            self.trace.steps.append(now.last_step)
            # Everything in a turn follows from its first step.
            now.cause = now.cause or (None if now.reaction else now.last_step)


def _first_racer(fields: tuple[tuple[str, ir.Type], ...], values: list[int]) -> int:
    return next((value for (_, type), value in zip(fields, values, strict=True) if type == ir.RACER), ir.NOBODY)


_HANDLERS: dict[type, Callable[[Interpreter, Any, Locals, Activation], Task | None]] = {
    ir.Assign: Interpreter._assign,
    ir.Write: Interpreter._write,
    ir.If: Interpreter._if,
    ir.ForEach: Interpreter._for_each,
    ir.Call: Interpreter._call,
    ir.Together: Interpreter._together,
    ir.Raise: Interpreter._raise,
    ir.Moment: Interpreter._moment,
    ir.Attempt: Interpreter._attempt,
    ir.Adjust: Interpreter._adjust,
    ir.May: Interpreter._may,
    ir.Choose: Interpreter._choose,
    ir.Draw: Interpreter._draw,
    ir.Tell: Interpreter._tell,
    ir.Begin: Interpreter._begin,
    ir.Happen: Interpreter._happen,
    ir.Stop: Interpreter._stop,
    ir.EndRace: Interpreter._end_race,
    ir.Alarm: Interpreter._alarm,
}
