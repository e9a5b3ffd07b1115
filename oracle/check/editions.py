"""Whether a finding holds under other rules: another edition or reading.

A variant is named by the option that switches to it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import replace

from oracle.check.findings import Finding, Report
from oracle.check.kind import Kind
from oracle.check.subject import Subject
from oracle.engine.rulesets import Ruleset
from oracle.language.errors import BadInput
from oracle.language.messages import say
from oracle.language.program import Program

REPLAYED = ("loop", "order", "stall")


class Variants:
    """Loading one takes as long as a search does, so that is begun `elsewhere` as soon as one is known to be needed."""

    def __init__(self, subject: Subject, elsewhere: Executor | None = None) -> None:
        switches = subject.ruleset.switches() if subject.ruleset else ()
        self._rulesets = {name: each for name, each in switches if subject.deep or name.startswith("--edition")}
        self._elsewhere = elsewhere
        self._loading: dict[str, Future[Program | None]] = {}

    def foresee(self, finding: Finding) -> None:
        if self._elsewhere and not self._loading and _is_replayed(finding):
            self._loading = {name: self._elsewhere.submit(_loaded, each) for name, each in self._rulesets.items()}

    def __iter__(self) -> Iterator[tuple[str, Program]]:
        for name, ruleset in self._rulesets.items():
            if program := self._loading[name].result() if self._loading else _loaded(ruleset):
                yield name, program


def _loaded(ruleset: Ruleset) -> Program | None:
    try:
        return ruleset.program
    except BadInput:
        # A card of the user's may be written for one edition only.
        return None


def _is_replayed(finding: Finding) -> bool:
    return finding.kind in REPLAYED and finding.witness is not None and finding.severity != "note"


def with_absences(variants: Variants, kinds: Sequence[Kind], findings: Sequence[Finding]) -> Iterator[Finding]:
    """Those that are worse than a note, each with the variants under which its witness does not show it."""
    replayed = list(filter(_is_replayed, findings))
    programs = list(variants) if replayed else []
    for finding in replayed:
        absent = (name for name, program in programs if not all(kind.holds_under(program, finding) for kind in kinds))
        yield replace(finding, absent_under=tuple(absent))


def under_other_rules(
    subject: Subject, known: Sequence[Finding], check: Callable[[Subject], Report]
) -> Iterator[Finding]:
    ids = {finding.id for finding in known if finding.severity != "note"}
    for option, program in Variants(subject):
        for finding in check(subject.under(program)).findings:
            if finding.severity != "note" and finding.id not in ids:
                ids.add(finding.id)
                message = say("Only with `{option}`: {finding}", option=option, finding=finding.message)
                yield Finding(
                    "conflict",
                    "warning",
                    finding.cards,
                    finding.tracks,
                    message,
                    place=finding.place,
                    detail=f"{option} {finding.id}",
                )
