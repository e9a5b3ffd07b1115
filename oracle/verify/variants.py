"""Which findings depend on the edition or on a reading. A variant is named by the option that switches to it."""

from __future__ import annotations

from collections.abc import Callable

from oracle.language.errors import BadInput
from oracle.language.program import Program
from oracle.verify.findings import Finding
from oracle.verify.kinds import loop, order, stall
from oracle.verify.subject import Subject

_REPLAYS: dict[str, Callable[[Program, Finding], bool]] = {
    "loop": loop.holds_under,
    "order": order.holds_under,
    "stall": stall.holds_under,
}


def variants(subject: Subject) -> list[str]:
    options = [option for option, _ in subject.ruleset.switches()] if subject.ruleset else []
    return [option for option in options if subject.deep or option.startswith("--edition")]


def switched(subject: Subject, option: str) -> Program | None:
    """None if the cards are not written for it."""
    assert subject.ruleset is not None
    try:
        return dict(subject.ruleset.switches())[option].program
    except BadInput:
        return None


def can_replay(finding: Finding) -> bool:
    return finding.kind in _REPLAYS and finding.severity != "note"


def absences(subject: Subject, *, option: str, findings: list[Finding]) -> set[str]:
    """The ids of those whose witness shows nothing under the variant."""
    program = switched(subject, option)
    return {each.id for each in findings if program and not _REPLAYS[each.kind](program, each)}


def only_under(option: str, finding: Finding) -> Finding:
    """Its witness needs the variant's rules, so it is left to a check under them."""
    message, detail = f"Only with `{option}`: {finding.message}", f"{option} {finding.id}"
    return Finding("conflict", "warning", finding.cards, finding.tracks, message, place=finding.place, detail=detail)
