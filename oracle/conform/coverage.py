"""Which rules, and which pairs of cards, some turns have put to work."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from oracle.engine.outcome import Outcome
from oracle.language import ir


def rules_at_work(outcome: Outcome) -> set[ir.Rule]:
    """The cards and rules that reacted, or that a step cites."""
    trace = outcome.trace
    return {firing.reaction.clause.rule for firing in trace.firings} | {step.rule for step in trace.steps}


def cards_at_work(outcome: Outcome) -> set[int]:
    return {firing.reaction.clause.rule.card for firing in outcome.trace.firings} - {ir.NO_CARD}


class Coverage:
    def __init__(self) -> None:
        self.rules: set[ir.Rule] = set()
        # Pairs of cards, the lower first: those that have raced each other, and those that both acted in one turn.
        self.met: set[tuple[int, int]] = set()
        self.acted: set[tuple[int, int]] = set()
        self._details: set[object] = set()

    def add(self, outcome: Outcome) -> bool:
        """Whether the turn shows anything new."""
        before = self._size()
        self.rules |= rules_at_work(outcome)
        self.met.update(combinations(sorted(set(outcome.names.race.cards) - {ir.NO_CARD}), 2))
        self.acted.update(combinations(sorted(cards_at_work(outcome)), 2))
        self._details.update(_details(outcome))
        return self._size() > before

    def _size(self) -> int:
        return len(self.rules) + len(self.met) + len(self.acted) + len(self._details)


def _details(outcome: Outcome) -> Iterator[object]:
    """Each wording that a rule told, each clause that another set off, and each card's answer to each roll."""
    trace, active = outcome.trace, outcome.names.race.cards[0]
    for step in trace.steps:
        yield step.kind, step.rule, tuple(part for part in step.parts.get("en", ()) if isinstance(part, str))
    for firing in trace.firings:
        yield firing.reaction.clause, firing.parent and firing.parent.reaction.clause
        yield firing.reaction.clause, firing.owner == 0, outcome.case.dice[0]
    yield active, outcome.case.dice[0], active in cards_at_work(outcome)
