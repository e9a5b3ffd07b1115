"""From several settings of two seatings to one proof, or to a finding with both turns."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from oracle.engine.cases import Case
from oracle.language import ir
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.verify.findings import Finding
from oracle.language.footprints import lasting_memory
from oracle.verify.seatings import Memory, TwoSeatings, is_its_doing, remembered_apart, reseated, seating_matters
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise, replayed, tracks_showing

DEEPEST = 2
# Once the shortest chains are settled, longer ones get this share of the effort.
_SHARE_FOR_DEEPER = 0.025
_SHARE_WITH_DEEP = 0.1
SAMPLED = "; only memories that simulated races had"


@dataclass(frozen=True)
class Comparison:
    case: Case | None = None
    tracks: tuple[str, ...] = ()
    # Without a case: how deep a chain may be for the proof to hold.
    depth: float = math.inf
    # Whether the proof holds only for the memories that simulated races had.
    is_sampled: bool = False
    # Whether the card cannot act in such short chains, so that the search is all there is to go by.
    is_only_searched: bool = False


def memory_of(subject: Subject, rule: ir.Rule) -> Memory:
    return lasting_memory(subject.program, rule.card) if rule in subject.new else frozenset()


def memory_in(program: Program, finding: Finding) -> Memory:
    """The same for a finding, which is a note unless its first card is new."""
    is_new = finding.cards and finding.severity != "note"
    return lasting_memory(program, program.card_named(finding.cards[0])) if is_new else frozenset()


def settle(subject: Subject, settings: Iterable[TwoSeatings], searches: bool, deepens: bool = True) -> Comparison:
    """A conflict, or else the depth of chain up to which there is none. What is quickest is tried first."""
    tried: list[TwoSeatings] = []
    for each in settings:
        tried.append(each)
        if case := each.deepen() or (each.search(subject.deep) if searches and each.depth < math.inf else None):
            return Comparison(case)
    # The verdict is that of the shallowest proof, so the setting in which most can happen goes first.
    tried.sort(key=lambda each: -len(each.position.scene.web.reactions))
    for each in tried:
        each.position.prover.allow(_SHARE_WITH_DEEP if subject.deep else _SHARE_FOR_DEEPER)
    for depth, each in product(range(1, DEEPEST + subject.deep) if deepens else (), tried):
        is_of_use = not any(other.is_stuck and other.depth <= depth for other in tried)
        if each.depth == depth and is_of_use and (case := each.deepen()):
            return Comparison(case)
    proved = min(each.depth for each in tried)
    is_empty = 0 < proved < math.inf and not any(each.has_acted for each in tried)
    is_only_searched = is_empty and all(each.positions.can_be_swept for each in tried)
    return Comparison(
        depth=proved, is_sampled=any(each.is_sampled for each in tried), is_only_searched=is_only_searched
    )


def tracks_of(subject: Subject, rule: ir.Rule, case: Case) -> tuple[str, ...]:
    shows = partial(is_its_doing, card=rule, memory=memory_of(subject, rule))
    return tracks_showing(subject.program, subject.tracks, case, shows)


def with_both_seatings(program: Program, finding: Finding, case: Case) -> Finding:
    outcome = improvise(program, case)
    other = outcome and reseated(outcome)
    assert outcome and other
    if not seating_matters(outcome):
        names = listed([f"`{each}`" for each in remembered_apart(outcome, memory_in(program, finding))])
        finding = replace(finding, message=f"{finding.message}; the board is the same for now, but not {names}")
    witnesses = replayed(program, outcome, finding.id), replayed(program, other, f"{finding.id}-reseated")
    return replace(finding, witness=witnesses[0], other=witnesses[1])
