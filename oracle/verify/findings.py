"""What a check reports. These are plain data, and cross from one process to another."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from typing import Literal

from oracle.engine.cases import Case
from oracle.language.program import Program
from oracle.language.text import name_key

_MOST_NAMED = 4

Kind = Literal[
    "invariant", "loop", "stall", "dead-rule", "promise", "zero-move", "warp", "order", "conflict", "wording"
]
Severity = Literal["error", "warning", "note"]
Verdict = Literal["proved", "exhausted", "tested", "refuted", "undecided"]


@dataclass(frozen=True)
class Frequency:
    """In how many simulated races it came up. Their racers are the finding's cards, and blanks."""

    hits: int
    races: int
    racers: int


@dataclass(frozen=True)
class Finding:
    kind: Kind
    severity: Severity
    cards: tuple[str, ...]
    # Every track on which it was shown. The witness is on the first.
    tracks: tuple[str, ...]
    message: str
    witness: Case | None = None
    other: Case | None = None
    place: str = ""
    # What tells it from another finding of the same kind about the same cards.
    detail: str = ""
    frequency: Frequency | None = None
    # A race from Start whose last turn shows it.
    race: Case | None = None
    # The editions and readings under which the witness does not show it.
    absent_under: tuple[str, ...] = ()
    # The designer's reason, if it has been accepted as known.
    accepted: str | None = None

    @property
    def id(self) -> str:
        """It survives a rewording, a move within the file and a different witness."""
        names = sorted(map(name_key, self.cards))
        suffix = [hashlib.sha256(self.detail.encode()).hexdigest()[:6]] if self.detail else []
        return "-".join([self.kind, *names, *suffix])


@dataclass(frozen=True)
class Property:
    name: str
    verdict: Verdict
    scope: str
    # The line-ups that the scope speaks of, in full, where it does.
    line_ups: tuple[str, ...] = ()


def few(items: list[str], what: str) -> str:
    """A list that is short enough to read in a scope."""
    more = len(items) - _MOST_NAMED
    return "; ".join(items) if more < 2 else f"{'; '.join(items[:_MOST_NAMED])}; and {more} more {what}"


@dataclass
class Report:
    program: Program
    findings: list[Finding] = field(default_factory=list)
    properties: list[Property] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        if any(finding.severity != "note" and finding.accepted is None for finding in self.findings):
            return 1
        return 3 if any(each.verdict == "undecided" for each in self.properties) else 0


class BrokenWitness(Exception):
    """A witness did not replay on the interpreter. That is a fault in this program, never in the card."""
