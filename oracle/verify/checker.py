"""Runs every kind of check, and gathers what they report."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import get_args

from oracle.verify.confirmed import SolversDisagree
from oracle.verify.findings import Finding, Kind, Property, Report, Severity
from oracle.verify.kinds import conflict, dead_rule, loop, order, promise, stall, warp, wording, zero_move
from oracle.verify.races import cascades
from oracle.verify.races import promises as race_promises
from oracle.verify.subject import Subject
from oracle.verify.variants import absences, can_replay, only_under, switched, variants
from oracle.verify.workers import Plan, Progress, Results, hire

KINDS = (race_promises, cascades, loop, stall, order, conflict, promise, zero_move, warp, dead_rule, wording)
# The other kinds lay out spaces, trips and bronze alone.
TABLE_KINDS = (race_promises, wording)


def run_checks(
    subject: Subject, progress: Progress = lambda what, done, total: None, scheduler: str | None = None
) -> Report:
    try:
        return _report(subject, progress, scheduler)
    except SolversDisagree as fault:
        # No proof can be trusted then, so none is printed.
        message = f"This is a fault in oracle: {fault}. Nothing is established; please report this"
        tracks = tuple(track.name for track in subject.tracks)
        return Report(subject.program, [Finding("invariant", "error", (), tracks, message)])


def _report(subject: Subject, progress: Progress, scheduler: str | None) -> Report:
    with hire(subject, progress, scheduler) as workers:
        results = workers.run([kind.plan(subject) for kind in (TABLE_KINDS if subject.program.has_a_table else KINDS)])
        findings = _findings(workers.run([_with_absences(subject, _findings(results))]))
    if subject.deep and subject.new:
        findings += _under_other_rules(subject, findings, progress, scheduler)
    properties = [each for each in results if isinstance(each, Property)]
    return Report(subject.program, sorted(findings, key=_rank), properties)


def _findings(results: Results) -> list[Finding]:
    """One for each cause: an edge case that breaks a promise is not noted again."""
    found = {each.id: each for each in reversed(results) if isinstance(each, Finding)}.values()
    errors = [each for each in found if each.severity == "error"]
    return [
        each
        for each in found
        if each.severity != "note"
        or not any(each.kind == error.kind and each.detail and each.detail in error.message for error in errors)
    ]


def _with_absences(subject: Subject, findings: list[Finding]) -> Plan:
    replayable = [each for each in findings if can_replay(each)]
    others = variants(subject) if replayable else []
    absent = yield [partial(absences, option=variant, findings=replayable) for variant in others]
    return [
        replace(
            each, absent_under=tuple(variant for variant, ids in zip(others, absent, strict=True) if each.id in ids)
        )
        for each in findings
    ]


def _under_other_rules(
    subject: Subject, known: list[Finding], progress: Progress, scheduler: str | None
) -> Iterator[Finding]:
    ids = {finding.id for finding in known if finding.severity != "note"}
    for variant in variants(subject):
        program = switched(subject, variant)
        for finding in _report(subject.under(program), progress, scheduler).findings if program else ():
            if finding.severity != "note" and finding.id not in ids:
                ids.add(finding.id)
                yield only_under(variant, finding)


def _rank(finding: Finding) -> tuple[int, int, int, str]:
    severity, kind = get_args(Severity).index(finding.severity), get_args(Kind).index(finding.kind)
    return severity, kind, len(finding.cards), finding.id
