"""Runs the real check on one version, and stops it at the first finding that the original did not have."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from oracle.check.checker import run_checks
from oracle.check.findings import SEVERITIES, Finding
from oracle.editing.versions import scratch_file
from oracle.repair.brief import Brief
from oracle.wording.read_back import read_back


@dataclass
class Verdict:
    # Errors and warnings: those of the brief that it still has, and those that it adds.
    left: list[Finding] = field(default_factory=list)
    added: list[Finding] = field(default_factory=list)
    # Whether it ran to its end, and left no more undecided than before.
    is_whole: bool = False
    is_undecided: bool = False
    read_back: list[str] = field(default_factory=list)


class _Enough(Exception):
    pass


def confirm(brief: Brief, block: str, may_leave: frozenset[str], lang: str) -> Verdict:
    """`block` is the edited card, which takes the original's place. It runs in another process."""
    verdict, asked = Verdict(), {each.id: each for each in brief.findings}
    before = {each.id: SEVERITIES.index(each.severity) for each in (*brief.findings, *brief.tolerated)}

    def enter(finding: Finding) -> None:
        if SEVERITIES.index(finding.severity) < before.get(finding.id, SEVERITIES.index("note")):
            verdict.added.append(finding)
        elif finding.severity != "note" and finding.id in asked:
            verdict.left.append(finding)

    def found(finding: Finding) -> None:
        # A smaller one that is still to come may explain it.
        if not any(each.is_like(finding) for each in (*brief.tolerated, *map(asked.__getitem__, may_leave))):
            enter(finding)
        if verdict.added or verdict.left:
            raise _Enough

    with scratch_file() as path:
        path.write_text(block, encoding="utf-8", newline="")
        ruleset = replace(brief.ruleset, revised=(path,))
        subject = replace(brief.subject(ruleset.program, path), paths=brief.paths)
        if not ruleset.program.promises:
            # Only the proof of a promise can find what play does not. The others take up to half of a check.
            subject.budget = subject.budget.times(steps=0)
        subject.printed = replace(brief.subject(brief.ruleset.program), ruleset=brief.ruleset).printed
        try:
            report = run_checks(subject, found=found)
        except _Enough:
            return verdict
        verdict.read_back = read_back(ruleset.program, brief.card, lang)
    for finding in report.findings:
        enter(finding)
    undecided = {each.name for each in report.properties if each.verdict == "undecided"}
    verdict.is_whole, verdict.is_undecided = undecided <= brief.undecided, bool(undecided)
    return verdict
