"""Two replacements that claim one event, or a verdict that changes with the edition or a reading.

`docs/findings/conflict.md` says which severity it has when.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from oracle.check.evidence import Evidence
from oracle.check.findings import Finding, Severity
from oracle.check.kind import Bench, Kind, Suspicion, Task, proof_of
from oracle.engine.activation import Activation
from oracle.engine.improvising import Silencing, improvise
from oracle.engine.inputs import Inputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.messages import listing, say
from oracle.proofs.alarms import never_meet
from oracle.proofs.verdicts import Obligations, Property, judged
from oracle.search.instruments import Instruments
from oracle.search.monitored import Sighting, Watched

Rivals = tuple[ir.Clause, ir.Clause]


@dataclass(eq=False)
class _Contest(ir.Monitor):
    """One of the two has begun to replace an event for which the conditions of the other hold too."""

    own: ir.Reaction
    other: ir.Reaction


class Conflicts(Kind):
    def instrument(self, instruments: Instruments) -> None:
        self._contests = [instruments.added(_Contest(own.clause.rule, own, other)) for own, other in self._pairs()]
        self.monitors = [*self._contests]
        replaced: dict[ir.Reaction, ir.Event] = {}
        for contest in self._contests:
            for first, second in ((contest.own, contest.other), (contest.other, contest.own)):
                event = replaced.setdefault(first, ir.Event("a replacement begins", first.event.fields))
                instruments.watcher(second, (ir.Alarm(contest),), event)
        for reaction, event in replaced.items():
            fields = tuple(ir.Local(type, slot) for slot, (_, type) in enumerate(event.fields))
            instruments.after_beginning(reaction, ir.Moment((ir.Raise(event, fields),)))

    def _pairs(self) -> Iterator[tuple[ir.Reaction, ir.Reaction]]:
        subject, done = self.subject, list[ir.Rule]()
        for card in subject.examined:
            done.append(card)
            for own in (reaction for reaction in subject.reactions_of(card) if reaction.mode == "instead"):
                for other in subject.scope.web.listeners((own.event, own.mode)):
                    rule, is_open = other.clause.rule, own.clause.stage == other.clause.stage
                    if is_open and rule not in done and (rule.card != ir.NO_CARD or rule in subject.new):
                        yield own, other

    # ---- Findings ----

    def is_explained(self, evidence: Evidence, sighting: Sighting) -> bool:
        contest = sighting.monitor
        assert isinstance(contest, _Contest)
        worst = self._finding((contest.own.clause, contest.other.clause), "", is_harmless=False)
        return not evidence.is_news(worst)

    def may_need_its_race(self, monitor: Watched) -> bool:
        return False

    def suspect(self, evidence: Evidence, sighting: Sighting, outcome: Outcome) -> Suspicion | None:
        monitor = sighting.monitor
        assert isinstance(monitor, _Contest)
        rivals = monitor.own.clause, monitor.other.clause
        if (differs := _contested(outcome, rivals)) is None or not (differs or self.subject.new):
            return None

        def finding(small: Outcome) -> Finding:
            return self._finding(rivals, _begun(small, rivals)[0].rule.name, is_harmless=not differs)

        return Suspicion((monitor, differs), lambda each: _contested(each, rivals) == differs, finding, tries=50)

    def _finding(self, rivals: Rivals, first: str, is_harmless: bool) -> Finding:
        names = [each.rule.name for each in rivals]
        message = say(
            "{who} replace the same event, and here only {first} takes effect", who=listing(names), first=first
        )
        severity: Severity = "warning" if self.subject.new and not is_harmless else "note"
        cards = tuple(each.rule.name for each in rivals if each.rule.card != ir.NO_CARD)
        detail = " ".join(sorted(name for name in names if name not in cards))
        return Finding("conflict", severity, cards, (), message, detail=detail, is_slight=is_harmless)

    # ---- Claims ----

    def _of(self, at: int) -> list[_Contest]:
        rules = self.subject.claimants[at][1]
        return [each for each in self._contests if {each.own.clause.rule, each.other.clause.rule} & {*rules}]

    def tasks(self, evidence: Evidence, is_late: bool) -> Iterator[Task]:
        for at in range(len(self.subject.claimants)):
            if not is_late and self._of(at) and not any(map(evidence.rang, self._of(at))):
                yield Task(("conflict", at), partial(Conflicts._prove, at=at))

    def _prove(self, bench: Bench, *, at: int) -> Obligations:
        obligations = Obligations((scope := self.subject.scope).text)
        all(never_meet(bench.survey(scope), each.own, each.other, obligations) for each in self._of(at))
        return obligations

    def properties(self, evidence: Evidence) -> Iterator[Property]:
        for at, (name, _) in enumerate(self.subject.claimants):
            if self._of(at):
                own = (each for each in evidence.of_kind("conflict") if not name or name in (*each.cards, each.detail))
                claim = say("No other replacement competes with {who} to a different end", who=name or say("a card"))
                yield judged(
                    claim,
                    evidence.trials,
                    proof_of(evidence, ("conflict", at)),
                    is_refuted=any(not each.is_slight for each in own),
                )


class _Noting(Interpreter):
    def __init__(self, race: Race, inputs: Inputs, trace: Trace, limit: int, *, offered: set[ir.Clause]) -> None:
        super().__init__(race, inputs, trace, limit)
        self._offered = offered

    def _is_able(self, activation: Activation) -> bool:
        if (is_able := super()._is_able(activation)) and activation.reaction:
            self._offered.add(activation.reaction.clause)
        return is_able


def _begun(outcome: Outcome | None, rivals: Rivals) -> list[ir.Clause]:
    clauses = {each.reaction.clause for each in outcome.trace.firings} if outcome else set()
    return [each for each in rivals if each in clauses]


def _contested(outcome: Outcome, rivals: Rivals) -> bool | None:
    """Whether the turn ends otherwise with each alone. None unless each would fire, and only one is offered."""
    program, offered = outcome.names.race.program, set[ir.Clause]()
    if len(_begun(outcome, rivals)) != 1:
        return None
    improvise(program, outcome.case, engine=partial(_Noting, offered=offered))
    if len(offered & {*rivals}) != 1:
        return None
    turns = [improvise(program, outcome.case, engine=partial(Silencing, silent=[each.rule])) for each in rivals]
    if not all(_begun(each, rivals) for each in turns):
        return None
    # Not the cards' own memories: whichever is first has spent a use.
    compared = [each for each in program.variables if each.card == ir.NO_CARD and not (each.per_turn or each.is_ghost)]
    one, other = ([turn.names.race.state[x.offset : x.offset + x.size] for x in compared] for turn in turns if turn)
    return one != other
