"""Runs every kind of check, and gathers what they report."""

from __future__ import annotations

from typing import get_args

from oracle.verify.findings import Finding, Kind, Property, Report, Severity
from oracle.verify.kinds import dead_rule, loop, order
from oracle.verify.subject import Subject
from oracle.verify.workers import Progress, run_plans

KINDS = (loop, order, dead_rule)


def run_checks(subject: Subject, progress: Progress = lambda what, done, total: None) -> Report:
    results = run_plans(subject, [kind.plan(subject) for kind in KINDS], progress)
    findings = {each.id: each for each in reversed(results) if isinstance(each, Finding)}
    properties = [each for each in results if isinstance(each, Property)]
    return Report(subject.program, sorted(findings.values(), key=_rank), properties)


def _rank(finding: Finding) -> tuple[int, int, int, str]:
    return (
        get_args(Severity).index(finding.severity),
        get_args(Kind).index(finding.kind),
        len(finding.cards),
        finding.id,
    )
