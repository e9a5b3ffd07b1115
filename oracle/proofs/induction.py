"""Proves a game's own promises for one line-up and one track: they hold at the start, and every turn keeps them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from oracle.engine.cases import Case
from oracle.engine.evaluation import value_in
from oracle.engine.layout import lay_out
from oracle.engine.limits import OutOfEffort
from oracle.engine.outcome import Outcome
from oracle.engine.tables import ACTIVE
from oracle.language import ir
from oracle.symbolic import terms as t
from oracle.symbolic.exact import Exact
from oracle.symbolic.position import OpenPosition, after, has_ended, term_in
from oracle.symbolic.scene import single
from oracle.symbolic.splitting import ways
from oracle.symbolic.state import State
from oracle.symbolic.terms import Value
from oracle.symbolic.theories import may_hold

_DEEPEST = 5


@dataclass
class Result:
    """With neither a proof nor a witness, it is undecided."""

    proved: bool = False
    witness: Case | None = None
    # For each of a promise's measures, the least and the most that it can end at.
    ranges: list[tuple[int, int]] = field(default_factory=list)

    def holds(self) -> bool:
        return self.proved


@dataclass(frozen=True)
class _Step:
    """A turn from an open position, or with no state before it, the start of a race."""

    active: int
    before: State | None
    run: Exact


Law = Callable[[State], Value]


class Induction:
    def __init__(self, position: OpenPosition, promises: Sequence[ir.Promise]) -> None:
        self._position, self._prover = position, position.prover
        self._allowance = position.prover.solver.allowance
        self._steps = [
            _Step(active, before, self._deep_enough(partial(position.turn if before else position.opening, active)))
            for active, state in enumerate(position.states)
            for before in (None, state)
        ]
        self._laws: dict[Law, ir.Promise | None] = dict.fromkeys(self._manners())
        self._laws |= {partial(_law, promise): promise for promise in promises if promise.always}
        self._all_laws = list(self._laws)
        self._failures = self._prove_laws()

    def _deep_enough(self, phase: Callable[[int], Exact]) -> Exact:
        for depth in range(1, _DEEPEST + 1):
            if not may_hold(t.both((run := phase(depth)).too_deep, self._facts), self._allowance):
                return run
        raise OutOfEffort

    @property
    def _facts(self) -> Value:
        return t.all_of(self._position.scene.facts)

    def _manners(self) -> Iterator[Law]:
        """What any game is likely to keep to, though no rule says so."""
        active, space, winner = map(self._position.program.variable_named, (ACTIVE, "space", "winner"))
        yield lambda state: t.less(ir.NOBODY, single(state.at(active)))
        yield lambda state: t.within(single(state.read(space, (single(state.at(active)),))), 0, space.range.high - 1)
        yield lambda state: t.equal(single(state.at(winner)), ir.NOBODY)

    def _prove_laws(self) -> dict[ir.Promise | None, Result]:
        """They are proved together, and no proof leans on a law that failed. It gives the failures."""
        failures: dict[ir.Promise | None, Result] = {}
        while broken := next(((law, found) for law in self._laws if (found := self._break(law))), None):
            if broken[0] is self._all_laws[0]:
                # Every step took for granted that some racer is active.
                raise OutOfEffort
            failures[self._laws.pop(broken[0])] = broken[1]
        return failures

    def _given(self, step: _Step, laws: Iterable[Law]) -> Value:
        lawful = (law(step.before) for law in laws) if step.before else ()
        return t.all_of((self._position.scene.seated[step.active], *lawful))

    def _break(self, law: Law) -> Result | None:
        def claims(step: _Step) -> list[Value]:
            # Whatever the turn leaves alone cannot have come to break the law.
            ruled_out = set(ways(t.negate(law(step.before)))) if step.before else set()
            breaches = (way for way in ways(t.negate(law(after(step.run)))) if way not in ruled_out)
            return [t.both(t.negate(has_ended(step.run)), t.any_of(breaches))]

        promise = self._laws[law]
        return self._counterexample(claims, partial(_breaks_law, promise) if promise else None)

    def _counterexample(
        self, claims: Callable[[_Step], list[Value]], shows: Callable[[Outcome], bool] | None
    ) -> Result | None:
        """None if none of the claims can hold, in any step."""
        result = None
        for step, claim in ((each, claim) for each in self._steps for claim in claims(each)):
            if may_hold(t.all_of((claim, self._given(step, self._laws), self._facts)), self._allowance):
                result, legal = Result(), t.both(self._given(step, self._all_laws), claim)
                if shows is None:
                    break
                with suppress(OutOfEffort):
                    outcome = self._position.witness(step.run, step.active, legal, from_start=not step.before)
                    if outcome and shows(outcome):
                        return Result(witness=outcome.case)
        return result

    def silence(self, monitor: ir.Monitor) -> Result:
        """A turn in which it rings, or a proof that there is none."""
        found = self._counterexample(lambda step: [step.run.rings[monitor]], lambda each: monitor in each.trace.alarms)
        return found or Result(proved=True)

    def ends_every_chain(self) -> bool:
        return self._counterexample(lambda step: [step.run.cut], None) is None

    def judge(self, promise: ir.Promise, broken: ir.Monitor) -> Result:
        """Its `always` lines are among the laws, and its clauses ring the monitor."""
        if failure := self._failures.get(promise):
            return failure
        if promise.reactions and not (found := self.silence(broken)).proved:
            return found
        if lapse := self._counterexample(partial(_stands_still, promise), partial(_lacks_progress, promise)):
            return lapse
        with suppress(OutOfEffort):
            return Result(proved=True, ranges=list(map(self._range, promise.measures)))
        return Result()

    def _range(self, measure: ir.Measure) -> tuple[int, int]:
        starts = [(after(step.run), has_ended(step.run)) for step in self._steps if not step.before]
        lows, highs = (
            [t.select(ended, term_in(state, measure.value), term_in(state, bound)) for state, ended in starts]
            for bound in (measure.least, measure.most)
        )
        return -max(self._highest(t.subtract(0, each)) for each in lows), max(map(self._highest, highs))

    def _highest(self, value: Value) -> int:
        best = t.bounds(value)[0]
        while self._prover.possible(t.less(best, value)):
            best = self._prover.value(value)
        return best


def _law(promise: ir.Promise, state: State) -> Value:
    return t.all_of(term_in(state, claim) for claim in promise.always)


def _breaks_law(promise: ir.Promise, outcome: Outcome) -> bool:
    race = outcome.names.race
    return not race.over and not all(value_in(race, claim) for claim in promise.always)


Terms = Callable[[ir.Definition], Value]


def _progress(promise: ir.Promise, now: Terms, then: Terms, ended: Value) -> Value:
    """Every variable is bounded, so what falls in every turn cannot do so for ever. The bounds only ever close in."""
    claims = [t.either(ended, t.less(then(each), now(each))) for each in promise.lowers]
    for measure in promise.measures:
        low, high = (t.select(ended, then(measure.value), then(each)) for each in (measure.least, measure.most))
        claims.append(t.negate(t.either(t.less(low, now(measure.least)), t.less(now(measure.most), high))))
    return t.all_of(claims)


def _stands_still(promise: ir.Promise, step: _Step) -> list[Value]:
    if step.before is None:
        return []
    now, then = partial(term_in, step.before), partial(term_in, after(step.run))
    ended = has_ended(step.run)
    return [
        t.both(case, way)
        for case, is_over in ((ended, 1), (t.negate(ended), 0))
        for way in ways(t.negate(_progress(promise, now, then, is_over)))
    ]


def _lacks_progress(promise: ir.Promise, outcome: Outcome) -> bool:
    race = outcome.names.race
    before = lay_out(race.program, outcome.case).race
    return _progress(promise, partial(value_in, before), partial(value_in, race), int(race.over)) == 0
