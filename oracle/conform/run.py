"""Puts the suite to an implementation, and sorts what differs by the rules to blame."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

from oracle.conform.answers import COMPARED, Answer, read_answer
from oracle.conform.command import Fault
from oracle.conform.coverage import Coverage, rules_at_work
from oracle.conform.reduction import reduced, size
from oracle.conform.suite import Plan, Suite
from oracle.engine.cases import Case, Json
from oracle.engine.outcome import Outcome
from oracle.language import ir

# After this many faults of a kind, the run is given up.
MOST_FAULTS = {"hung": 3, "died": 20, "rubbish": 20}

Progress = Callable[[str, int, int], None]


class Implementation(Protocol):
    def answer(self, case: Json) -> bytes:
        """One line. It may raise a `Fault`."""

    def close(self) -> None:
        """The next case finds it fresh."""


@dataclass
class Disagreement:
    rules: tuple[ir.Rule, ...]
    # The smallest turn that shows it, as we play it.
    outcome: Outcome
    differences: dict[str, tuple[Json, Json]]
    cases: int = 0
    # On which its cases have differed.
    keys: set[str] = field(default_factory=set)


@dataclass
class Breakdown:
    fault: Fault
    # The first that it happened on.
    case: Case
    cases: int = 0


@dataclass
class Report:
    plan: Plan
    sent: int = 0
    agreed: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    disagreements: list[Disagreement] = field(default_factory=list)
    breakdowns: dict[str, Breakdown] = field(default_factory=dict)
    # Of the cases that were answered.
    coverage: Coverage = field(default_factory=Coverage)
    is_cut_short: bool = False


def conform(plan: Plan, implementation: Implementation, progress: Progress = lambda *_: None) -> Report:
    run = _Run(plan, implementation)
    try:
        run.group(run.compare(progress), progress)
    finally:
        implementation.close()
    return run.report


def covering_cases(plan: Plan, progress: Progress = lambda *_: None) -> tuple[list[Case], Coverage]:
    """Those of the suite that show something new, each with what it expects."""
    suite, coverage, cases = Suite(plan), Coverage(), []
    for outcome in suite:
        progress("Generating", suite.goals_done, suite.goals)
        if coverage.add(outcome):
            cases.append(with_expectation(outcome))
    return cases, coverage


def with_expectation(outcome: Outcome) -> Case:
    summary = outcome.summary()
    return replace(_as_sent(outcome), expect={key: summary[key] for key in COMPARED})


def _as_sent(outcome: Outcome) -> Case:
    edition = outcome.names.race.program.edition
    return replace(outcome.case, editions=(edition,) if edition else ())


class _Run:
    def __init__(self, plan: Plan, implementation: Implementation) -> None:
        self._plan, self._implementation = plan, implementation
        self._has_answered = False
        self.report = Report(plan)

    def _ask(self, outcome: Outcome) -> Answer | None:
        """None after a fault."""
        report, case = self.report, _as_sent(outcome)
        if report.is_cut_short:
            return None
        try:
            answer = read_answer(self._implementation.answer(case.to_json()), outcome)
        except Fault as fault:
            # Its answers may be out of step from here on.
            self._implementation.close()
            breakdown = report.breakdowns.setdefault(fault.kind, Breakdown(fault, case))
            breakdown.cases += 1
            report.is_cut_short = not self._has_answered or breakdown.cases >= MOST_FAULTS[fault.kind]
            return None
        self._has_answered = True
        return answer

    def compare(self, progress: Progress) -> list[tuple[Outcome, Answer]]:
        report, suite, differing = self.report, Suite(self._plan), []
        for outcome in suite:
            progress("Comparing", suite.goals_done, suite.goals)
            answer = self._ask(outcome)
            report.sent += 1
            if report.is_cut_short:
                break
            if answer and answer.skipped is not None:
                report.skipped[answer.skipped] += 1
            elif answer:
                report.coverage.add(outcome)
                report.agreed += not answer.differences
                differing += [(outcome, answer)] * bool(answer.differences)
        return differing

    def group(self, differing: list[tuple[Outcome, Answer]], progress: Progress) -> None:
        """The smallest go first. One that a known disagreement can account for is counted there, and not shrunk."""
        groups = self.report.disagreements
        for done, (outcome, answer) in enumerate(sorted(differing, key=lambda each: size(each[0]))):
            progress("Shrinking", done, len(differing))
            if (known := _accounting_for(groups, outcome, answer)) is None:
                found = self._shrunk(outcome, answer)
                known = next((each for each in groups if each.rules == found.rules), found)
                groups += [found] * (known is found)
            known.cases += 1
            known.keys |= answer.differences.keys()
        groups.sort(key=lambda each: (len(each.rules), -each.cases))

    def _shrunk(self, outcome: Outcome, answer: Answer) -> Disagreement:
        answers = {repr(outcome.case): answer}

        def disagrees(trial: Outcome) -> bool:
            if (theirs := self._ask(trial)) is None or not theirs.differences:
                return False
            answers[repr(trial.case)] = theirs
            # A wrong outcome must not slip into a refusal, which says less.
            return "error" in answer.differences or "error" not in theirs.differences

        smallest = reduced(self._plan, outcome, disagrees)
        differences = answers[repr(smallest.case)].differences
        return Disagreement(
            _blamed(smallest), replace(smallest, case=replace(smallest.case, id=outcome.case.id)), differences
        )


def _blamed(outcome: Outcome) -> tuple[ir.Rule, ...]:
    """The cards that it needs and the game's rules that reacted; with neither, the rule of its last step."""
    program, trace = outcome.names.race.program, outcome.trace
    cards = [program.cards[card] for card in sorted(set(outcome.names.race.cards) - {ir.NO_CARD})]
    reacted = {firing.reaction.clause.rule for firing in trace.firings}
    reacted |= {program.policies.loop_rule} if trace.cuts else set()
    return (*cards, *(rule for rule in program.rules if rule in reacted)) or tuple(s.rule for s in trace.steps[-1:])


def _accounting_for(groups: list[Disagreement], outcome: Outcome, answer: Answer) -> Disagreement | None:
    program = outcome.names.race.program
    present = rules_at_work(outcome) | {program.cards[card] for card in outcome.names.race.cards if card != ir.NO_CARD}
    fitting = (each for each in groups if present.issuperset(each.rules) and each.keys.issuperset(answer.differences))
    return next(fitting, None)
