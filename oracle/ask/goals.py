"""What a question with no position asks to see, and how the interpreter and the solver each watch for it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from oracle.ask.reading import ANYONE, Inquiry
from oracle.engine import interpreter
from oracle.engine.activation import Activation, Group
from oracle.engine.cases import Case
from oracle.engine.evaluation import Locals
from oracle.engine.improvising import improvise
from oracle.engine.inputs import Inputs
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.rulesets import Ruleset
from oracle.engine.trace import Firing, Step, Trace
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.kernel import converted
from oracle.language.program import Program, Track
from oracle.language.resources import RULES
from oracle.symbolic import execution
from oracle.symbolic import terms as t
from oracle.symbolic.evaluation import View, pick
from oracle.symbolic.exact import Exact
from oracle.symbolic.scene import Symbolic, group, single
from oracle.symbolic.state import State
from oracle.symbolic.terms import Value


@dataclass(frozen=True, eq=False)
class Goal:
    program: Program
    inquiry: Inquiry
    # Reactions that are no part of the program. The goal is reached when one of them would apply to the subject.
    probes: tuple[ir.Reaction, ...]
    subject: int
    # The second racer's card, if the question names one.
    other: int | None
    # Every racer that the question names.
    cards: tuple[int, ...]
    tracks: tuple[Track, ...]

    @classmethod
    def of(cls, ruleset: Ruleset, inquiry: Inquiry) -> Goal:
        own = Path(ruleset.program.folder) / "questions.rules"
        shared = RULES / "questions" / "happenings.rules"
        file = own if own.is_file() else shared
        try:
            loaded = replace(ruleset, extra=(*ruleset.extra, file)).program
        except BadInput:
            if file == own:
                raise
            raise BadInput(
                f"{ruleset.program.name} has no `questions.rules` to say what can happen in it, so a question needs a "
                "position: say which space each racer is on"
            ) from None
        watched = [each for each in loaded.reactions if Path(each.clause.place.path) in (file, shared)]
        program = replace(loaded, reactions=tuple(each for each in loaded.reactions if each not in watched))
        # Of several meanings, the first that is written is the one for a verb with no object.
        meant = list(dict.fromkeys(each.clause.rule for each in watched if each.clause.rule.name in inquiry.happenings))
        if not meant:
            raise BadInput(f"{file}: there is no rule `{inquiry.happenings[0]}`, which this question needs")
        probes = tuple(each for each in watched if each.clause.rule is meant[0 if inquiry.other is None else -1])
        if inquiry.other is not None and not all(map(others_of, probes)):
            raise BadInput(f"`{probes[0].clause.rule.name.lower()}` is said of one racer; leave the second one out")
        names = dict.fromkeys(filter(None, (inquiry.subject, inquiry.other, *inquiry.company)))
        if len(names) > program.seats[-1]:
            raise BadInput(f"a race has at most {program.seats[-1]} racers, not {len(names)}")
        other = program.card_named(inquiry.other) if inquiry.other else None
        tracks = (program.track_named(inquiry.track),) if inquiry.track else program.tracks
        cards = tuple(map(program.card_named, names))
        return cls(program, inquiry, probes, cards[0], other, cards, tracks)

    def suits(self, is_active: bool) -> bool:
        """Whether a turn counts, by whether it is the subject's."""
        return self.inquiry.turn == "any" or is_active == (self.inquiry.turn == "own")

    def reached_in(self, case: Case) -> Outcome | None:
        """The case as the interpreter plays it, if the goal is reached in it."""
        outcome, lookout = self.watch(case)
        return outcome if lookout.is_reached else None

    def watch(self, case: Case, seed: int = 0, kind: type[Lookout] | None = None) -> tuple[Outcome | None, Lookout]:
        lookouts: list[Lookout] = []

        def engine(race: Race, inputs: Inputs, trace: Trace, limit: int) -> Lookout:
            lookouts.append((kind or Lookout)(self, race, inputs, trace, limit))
            return lookouts[0]

        outcome = improvise(self.program, case, seed, eagerness=0.9, engine=engine)
        return outcome, lookouts[0]

    def applies(self, probe: ir.Reaction, state: State, racer: Value, fields: Sequence[Symbolic]) -> Value:
        """That the probe applies to this racer, as a term."""
        scene, view = state.scene, View(state, racer)
        holds, locals = Exact(state, depth=0).test(probe, racer, fields)
        needs = [holds, t.equal(pick(scene, racer, scene.cards, ir.NO_CARD), self.subject)]
        if self.inquiry.turn != "any":
            is_active = t.equal(single(state.at(self.program.variable_named("active racer"))), racer)
            needs.append(is_active if self.inquiry.turn == "own" else t.negate(is_active))
        if self.inquiry.other is not None and (others := others_of(probe)):
            fitting = (
                t.negate(t.equal(racer, each)) if self.inquiry.other == ANYONE else t.equal(card, self.other or 0)
                for each, card in enumerate(scene.cards)
            )
            needs.append(t.any_of(map(t.both, group(view.value(others, locals)), fitting)))
        return t.all_of(needs)


def others_of(probe: ir.Reaction) -> ir.Expression | None:
    """The racers who take part beside the subject."""
    return next((converted(each.value, ir.RACERS) for each in probe.body if isinstance(each, ir.Assign)), None)


class Lookout(interpreter.Interpreter):
    def __init__(self, goal: Goal, race: Race, inputs: Inputs, trace: Trace, limit: int) -> None:
        super().__init__(race, inputs, trace, limit)
        self.goal, self.is_reached = goal, False

    def _offers(
        self,
        mode: ir.Mode,
        raised: list[interpreter.Raised],
        parent: Firing | None,
        cause: Step | None,
        holder: Group | None,
    ) -> Iterator[tuple[Activation, Locals]]:
        probed = [(each, fields) for each in self.goal.probes for event, fields in raised if each.event is event]
        is_seen = any(self._applies(probe, fields) for probe, fields in probed if probe.mode == mode)
        self.is_reached |= is_seen and mode != "instead"
        yield from super()._offers(mode, raised, parent, cause, holder)
        # Once a power has replaced the event, no more offers are asked for, and this line is never reached.
        self.is_reached |= is_seen

    def _applies(self, probe: ir.Reaction, fields: list[int]) -> bool:
        goal, cards = self.goal, self.race.cards
        active = self.race.read(goal.program.variable_named("active racer"))
        for seat in (seat for seat, card in enumerate(cards) if card == goal.subject and goal.suits(seat == active)):
            now, locals = Activation(self.race, seat), fields + [0] * (probe.locals - len(fields))
            for binding in probe.bindings:
                self._assign(binding, locals, now)
            if not self._value(probe.guard, locals, now):
                continue
            if goal.inquiry.other is None:
                return True
            named = next(each.value for each in probe.body if isinstance(each, ir.Assign))
            value = self._value(named, locals, now)
            others = [at for at in range(len(cards)) if (at == value if named.type == ir.RACER else value >> at & 1)]
            if any(at != seat if goal.other is None else cards[at] == goal.other for at in others):
                return True
        return False


class Spotter(Exact):
    """`reached` is true for the positions, dice and choices in which a `Lookout` sees the goal."""

    def __init__(self, goal: Goal, state: State, depth: int) -> None:
        super().__init__(state, depth)
        self._goal = goal
        self.reached: Value = 0

    def _sees(self, mode: ir.Mode, raised: execution.Raised) -> Value:
        probes = (each for each in self._goal.probes if (each.event, each.mode) == (raised.event, mode))
        racers = [at for at, card in enumerate(self.scene.cards) if card == self._goal.subject]
        sights = (self._goal.applies(probe, self.state, racer, raised.fields) for probe in probes for racer in racers)
        return t.all_of((t.any_of(sights), raised.guard, self.guard))

    def resolve(self, raised: list[execution.Raised], chain: tuple[execution.Activation, ...]) -> None:
        self.reached = t.any_of((self.reached, *(self._sees("when", each) for each in raised)))
        super().resolve(raised, chain)

    def intercept(self, raised: execution.Raised, now: execution.Activation) -> Value:
        sight, replaced = self._sees("instead", raised), super().intercept(raised, now)
        self.reached = t.either(self.reached, t.all_of((sight, self.guard, t.negate(replaced))))
        return replaced

    def modify(self, raised: execution.Raised, now: execution.Activation) -> Symbolic:
        self.reached = t.either(self.reached, self._sees("modify", raised))
        return super().modify(raised, now)
