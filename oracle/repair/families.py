"""Which families of edits can bear on which kinds of finding."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, zip_longest

from oracle.check.findings import Finding, KindName
from oracle.editing.card_source import CardSource
from oracle.editing.edits import Edit, Splice
from oracle.language.program import Program
from oracle.repair import amounts, following, narrowing, picks, widening
from oracle.repair.clauses import Clause, clauses_of
from oracle.repair.terms import Terms

# What other powers or a long race can make of a card, any of several edits may prevent.
_IN_PLAY: tuple[KindName, ...] = ("loop", "stall", "order", "conflict", "balance")
_AT_AN_EDGE: tuple[KindName, ...] = ("promise", "zero-move", "warp")

_OF_A_CLAUSE: dict[Callable[[Clause, Terms], Iterator[Edit]], tuple[KindName, ...]] = {
    following.the_text: ("wording",),
    narrowing.limits: (*_IN_PLAY, "promise", "range"),
    narrowing.quiet: ("loop", "order", "conflict"),
    narrowing.stages: ("order", "conflict", "loop"),
    narrowing.optional: ("stall", "conflict"),
    narrowing.triggers: (*_IN_PLAY, *_AT_AN_EDGE, "dead-rule"),
    picks.choices_last: ("empty-choice",),
    picks.at_once: ("order",),
    picks.picked_racers: ("order", *_AT_AN_EDGE),
    following.the_promise: _AT_AN_EDGE,
    amounts.caps: ("balance", "loop", "stall", "promise"),
    amounts.within_the_board: _AT_AN_EDGE,
    widening.comparisons: ("dead-rule", *_AT_AN_EDGE),
    widening.fewer_conditions: ("dead-rule", "promise"),
    widening.outlasting: ("dead-rule",),
    widening.removals: ("dead-rule",),
    narrowing.conditions: (*_IN_PLAY, *_AT_AN_EDGE),
}
_OF_A_CARD: dict[Callable[[CardSource, Terms], Iterator[Edit]], tuple[KindName, ...]] = {
    following.the_texts_numbers: ("wording",),
    amounts.ranges: ("range", "dead-rule"),
    amounts.other_numbers: (*_IN_PLAY, *_AT_AN_EDGE, "dead-rule"),
    amounts.weaker_promises: _AT_AN_EDGE,
    widening.without_promises: ("promise",),
}


def edits_for(source: CardSource, program: Program, findings: Sequence[Finding]) -> list[Edit]:
    """Each family has its turn, so that a long list can be cut anywhere."""
    kinds, terms, clauses = {each.kind for each in findings}, Terms(program), clauses_of(source, program)
    families = [family(source, terms) for family, helps in _OF_A_CARD.items() if kinds & {*helps}]
    families += (family(each, terms) for family, helps in _OF_A_CLAUSE.items() if kinds & {*helps} for each in clauses)
    if kinds & {*_AT_AN_EDGE}:
        families.append(following.owed_effects(clauses))
    distinct: dict[tuple[tuple[Splice, ...], str], Edit] = {}
    for edit in filter(None, chain.from_iterable(zip_longest(*families))):
        distinct.setdefault((edit.splices, "" if edit.splices else edit.family), edit)
    return list(distinct.values())
