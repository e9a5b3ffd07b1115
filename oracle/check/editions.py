"""Which findings depend on the edition or on a reading. A variant is named by the option that switches to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from oracle.check.findings import Finding, Report
from oracle.check.kind import Kind
from oracle.check.subject import Subject
from oracle.language.errors import BadInput
from oracle.language.messages import say
from oracle.language.program import Program

REPLAYED = ("loop", "order", "stall")


def _variants(subject: Subject) -> Iterator[tuple[str, Program]]:
    for option, ruleset in subject.ruleset.switches() if subject.ruleset else ():
        if subject.deep or option.startswith("--edition"):
            # A card of the user's may be written for one edition only.
            with suppress(BadInput):
                yield option, ruleset.program


def with_absences(subject: Subject, kinds: Sequence[Kind], findings: Sequence[Finding]) -> Iterator[Finding]:
    """Those that are worse than a note, each with the variants under which its witness does not show it."""
    replayed = [each for each in findings if each.kind in REPLAYED and each.witness and each.severity != "note"]
    variants = list(_variants(subject)) if replayed else []
    for finding in replayed:
        absent = (name for name, program in variants if not all(kind.holds_under(program, finding) for kind in kinds))
        yield replace(finding, absent_under=tuple(absent))


def under_other_rules(
    subject: Subject, known: Sequence[Finding], check: Callable[[Subject], Report]
) -> Iterator[Finding]:
    ids = {finding.id for finding in known if finding.severity != "note"}
    for option, program in _variants(subject):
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
