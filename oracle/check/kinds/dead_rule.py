"""A clause, one of its triggers or one of its branches never runs.

`docs/findings/dead-rule.md` says which severity it has when.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from oracle.check import searches
from oracle.check.evidence import Evidence
from oracle.check.findings import Finding, place_of
from oracle.check.kind import Bench, Kind, Task
from oracle.language import ir
from oracle.language.footprints import holdings, of_code
from oracle.language.kernel import ME, operation
from oracle.language.messages import say
from oracle.language.resources import RULES
from oracle.proofs.alarms import is_silent
from oracle.proofs.scopes import Scope
from oracle.proofs.verdicts import Obligations, Property, judged
from oracle.search.instruments import Instruments, Site


@dataclass(eq=False)
class _Reached(ir.Monitor):
    """A clause begins, or a branch is taken."""

    what: str
    written: ir.Written
    # The clause or branch that it stands in.
    within: _Reached | None = None
    # For a clause: it begins for a racer with another card; its conditions hold for one who has no power any more.
    for_a_copy: ir.Monitor | None = None
    too_late: ir.Monitor | None = None


class DeadRules(Kind):
    def instrument(self, instruments: Instruments) -> None:
        self._points: list[_Reached] = []
        for rule in self.subject.examined:
            instruments.rewrite(rule, partial(self._branches, instruments, rule))
            for reaction in self.subject.reactions_of(rule):
                self._clause(instruments, reaction)

    def _point(
        self, instruments: Instruments, rule: ir.Rule, what: str, written: ir.Written, body: ir.Block
    ) -> _Reached:
        self._points.append(point := instruments.added(_Reached(rule, what, written, only_counts=True)))
        for inner in of_code(body).rings:
            if isinstance(inner, _Reached):
                inner.within = inner.within or point
        return point

    def _branches(self, instruments: Instruments, rule: ir.Rule, statement: ir.Statement, site: Site) -> ir.Block:
        if not isinstance(statement, ir.If) or statement.written is None:
            return (statement,)
        # An everyday wording has branches for uses that this card does not make.
        if (path := statement.written.place.path) != rule.place.path and Path(path).is_relative_to(RULES):
            return (statement,)
        text, sides = statement.written.text, []
        for what, body in (
            (say("the lines under `{line}`", line=text), statement.then),
            (say("the `else` of `{line}`", line=text), statement.otherwise),
        ):
            # An `else if` has branches of its own.
            is_a_branch = body and not (body is statement.otherwise and isinstance(body[0], ir.If) and len(body) == 1)
            sides.append(
                (ir.Alarm(self._point(instruments, rule, what, statement.written, body)), *body)
                if is_a_branch
                else body
            )
        return (replace(statement, then=sides[0], otherwise=sides[1]),)

    def _clause(self, instruments: Instruments, reaction: ir.Reaction) -> None:
        clause, rule, program = reaction.clause, reaction.clause.rule, self.subject.program
        siblings = [each for each in self.subject.reactions_of(rule) if each.clause is clause]
        what: str = f"`{clause.heading}`"
        if len(siblings) > 1:
            what = say("trigger {number} of {clause}", number=siblings.index(reaction) + 1, clause=what)
        body = instruments.reactions[reaction].body
        point = self._point(instruments, rule, what, ir.Written(clause.place, clause.heading), body)
        alarm: ir.Statement = ir.Alarm(point)
        # A clause that asks who has which power, or waits for one to change hands, may well be written for a copy.
        asks = holdings(program) & of_code((reaction.bindings, reaction.guard)).reads
        if rule.card != ir.NO_CARD and not asks and all(type != ir.CARD for _, type in reaction.event.fields):
            point.for_a_copy = instruments.added(ir.Monitor(rule, only_counts=True))
            is_its_own = operation(
                ir.TRUTH, ir.Op.EQUAL, operation(ir.CARD, ir.Op.CARD_OF, ME), ir.Constant(ir.CARD, rule.card)
            )
            alarm = ir.If(is_its_own, (alarm,), (ir.Alarm(point.for_a_copy),))
        instruments.after_beginning(reaction, alarm)
        if rule.card != ir.NO_CARD and reaction.mode == "when" and not clause.outlasting and self.subject.new:
            point.too_late = instruments.added(ir.Monitor(rule, only_counts=True))
            is_asleep = operation(ir.TRUTH, ir.Op.NOT, ir.Apply(ir.TRUTH, program.policies.awake, (ME,)))
            instruments.watcher(reaction, (ir.If(is_asleep, (ir.Alarm(point.too_late),)),), outlasting=True)

    def _unreached(self, evidence: Evidence) -> list[_Reached]:
        """The outermost only. The other triggers of a clause share its branches."""

        def is_reached(point: _Reached) -> bool:
            return evidence.rang(point) or any(
                evidence.rang(each) for each in self._points if (each.written, each.what) == (point.written, point.what)
            )

        return [
            each
            for each in self._points
            if not is_reached(each) and (each.within is None or evidence.rang(each.within))
        ]

    def after_play(self, evidence: Evidence) -> Iterator[Finding]:
        for rule in dict.fromkeys(each.rule for each in self._unreached(evidence)):
            assert rule is not None
            searches.search_further(evidence, rule)
        yield from ()

    def tasks(self, evidence: Evidence, is_late: bool) -> Iterator[Task]:
        for at in map(self._points.index, self._unreached(evidence) if is_late else ()):
            yield Task(("dead", at), partial(DeadRules._prove, at=at))

    def _prove(self, bench: Bench, *, at: int) -> Obligations:
        program = bench.monitored
        obligations = Obligations((scope := Scope(program, program.tracks, tuple(range(len(program.cards))))).text)
        is_silent(bench.survey(scope), self._points[at], obligations, f"never gets to {self._points[at].what}")
        return obligations

    def unseen(self, evidence: Evidence) -> Iterator[Finding]:
        return (self._finding(evidence, point, is_proved=False) for point in self._unreached(evidence))

    def after_proofs(self, evidence: Evidence) -> Iterator[Finding]:
        for point in self._unreached(evidence):
            yield self._finding(evidence, point, evidence.proofs["dead", self._points.index(point)][0].are_discharged)

    def _finding(self, evidence: Evidence, point: _Reached, is_proved: bool) -> Finding:
        assert point.rule is not None
        who, turns = point.rule.name, evidence.seen.turns
        if is_proved:
            message = say("{who}: {what} can never run", who=who, what=point.what)
        else:
            message = say("{who}: {what} did not run in {count} turns", who=who, what=point.what, count=turns)
        if point.too_late and evidence.rang(point.too_late):
            message = say("{finding}; by then its racer has no power, so add `even off the track`", finding=message)
        elif point.for_a_copy and evidence.rang(point.for_a_copy):
            message = say("{finding}, except for a racer who had copied the power", finding=message)
        cards, tracks = (
            (point.rule.name,) * (point.rule.card != ir.NO_CARD),
            tuple(each.name for each in evidence.program.tracks),
        )
        detail = point.written.text if point.what == f"`{point.written.text}`" else point.what
        return Finding(
            "dead-rule",
            "error" if is_proved else "warning",
            cards,
            tracks,
            message,
            place=place_of(point.written),
            detail=detail,
        )

    def properties(self, evidence: Evidence) -> Iterator[Property]:
        unreached = self._unreached(evidence)
        for name, rules in self.subject.claimants:
            if any(each.rule in rules for each in self._points):
                dead = {
                    each.what: evidence.proofs["dead", self._points.index(each)][0]
                    for each in unreached
                    if each.rule in rules
                }
                proofs = {what: proof for what, proof in dead.items() if proof.are_discharged}
                claim = say("Every line of {who} can run", who=name or say("every card"))
                doubt = say("one never ran, and is not proved dead") if dead else ""
                yield judged(claim, evidence.trials, is_refuted=bool(proofs), doubt=doubt)
                for what, proof in proofs.items():
                    never = say("{who} never fires: {what}", who=name or say("a card"), what=what)
                    yield judged(never, evidence.trials, proof)
