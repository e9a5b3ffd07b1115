"""What a check reports. These are plain data, and cross from one process to another."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from oracle.engine.cases import Case
from oracle.language import ir
from oracle.language.locations import short_path
from oracle.language.program import Program
from oracle.language.text import name_key
from oracle.proofs.verdicts import Property

KindName = Literal[
    "invariant", "loop", "stall", "dead-rule", "promise", "zero-move", "warp", "range", "empty-choice", "balance",
    "conflict", "wording", "order",
]  # fmt: skip
Severity = Literal["error", "warning", "note"]
# What --accept takes for all the findings of the kind `order` at once.
SEATING = "seating"
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


@dataclass(frozen=True)
class Frequency:
    """In how many simulated races it came up. The finding's cards are in each, and printed ones fill the table."""

    hits: int
    races: int
    racers: int


@dataclass(frozen=True)
class Finding:
    kind: KindName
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
    # Of two with one id and one severity, a slight one gives way.
    is_slight: bool = False

    @property
    def id(self) -> str:
        """It survives a rewording, a move within the file and a different witness."""
        names = sorted(map(name_key, self.cards))
        suffix = [hashlib.sha256(self.detail.encode()).hexdigest()[:6]] if self.detail else []
        return "-".join([self.kind, *names, *suffix])

    @property
    def is_reached(self) -> bool:
        return bool(self.race or (self.witness and self.witness.start))

    def about(self, cards: Iterable[str]) -> Finding:
        return replace(self, cards=tuple(cards))

    def is_like(self, other: Finding) -> bool:
        """Whether the other is this one, with or without more cards."""
        return (self.kind, self.detail) == (other.kind, other.detail) and {*self.cards} <= {*other.cards}

    def explains(self, other: Finding) -> bool:
        """A smaller finding that is as bad, or an error that names an edge case as its cause."""
        if other.severity == "note" and self.severity == "error" and other.detail and other.detail in self.message:
            return self.kind == other.kind
        is_as_bad = (
            SEVERITIES.index(self.severity) <= SEVERITIES.index(other.severity) and self.is_slight <= other.is_slight
        )
        # A loop that needs one track, or a position that no race was seen to reach, must not hide a commoner one.
        is_as_common = {*other.tracks} <= {*self.tracks} and self.is_reached >= other.is_reached
        if not (is_as_bad and (is_as_common or self.kind != "loop")):
            return False
        return self.is_like(other) and bool(self.cards or self.kind == "loop") and self.id != other.id


def place_of(written: ir.Written | None) -> str:
    return f"{short_path(written.place.path)}:{written.place.line}" if written else ""


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    def rank(finding: Finding) -> tuple[int, int, bool, int, str]:
        kind = get_args(KindName).index(finding.kind)
        return SEVERITIES.index(finding.severity), kind, finding.is_slight, len(finding.cards), finding.id

    return sorted(findings, key=rank)


@dataclass
class Report:
    program: Program
    findings: list[Finding] = field(default_factory=list)
    properties: list[Property] = field(default_factory=list)
    new_cards: tuple[ir.Rule, ...] = ()
    # What was in play, if that was not the whole game.
    narrowed: str = ""

    @property
    def exit_code(self) -> int:
        if any(finding.severity != "note" and finding.accepted is None for finding in self.findings):
            return 1
        return 3 if any(each.verdict == "undecided" for each in self.properties) else 0
