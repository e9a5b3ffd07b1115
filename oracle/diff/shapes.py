"""Numbers pieces of IR by what they do, so that two programs can be compared without running them.

Texts, places and the names of actions and definitions are left out. Equal numbers mean equal behaviour.
"""

from __future__ import annotations

from dataclasses import fields, is_dataclass

from oracle.language import ir
from oracle.language.program import Program

_IGNORED: dict[type, tuple[str, ...]] = {
    ir.Action: ("name", "locals", "watched"),
    ir.Definition: ("name", "locals"),
    ir.Event: ("tell", "tell_locals"),
    ir.Variable: ("offset",),
    ir.Clause: ("place", "heading"),
    ir.Reaction: ("locals",),
    ir.May: ("rule",),
    ir.Choose: ("rule",),
}


class Shapes:
    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        # Keeping the node keeps its id its own.
        self._known: dict[int, tuple[object, int]] = {}

    def of(self, node: object) -> int:
        if id(node) not in self._known:
            self._known[id(node)] = node, self._numbers.setdefault(self._outline(node), len(self._numbers))
        return self._known[id(node)][1]

    def _outline(self, node: object) -> object:
        if isinstance(node, tuple):
            return tuple(self.of(each) for each in node if not isinstance(each, ir.Tell))
        if isinstance(node, ir.Rule):
            return "card", node.card
        if is_dataclass(node):
            kept = (each.name for each in fields(node) if each.name not in ("written", *_IGNORED.get(type(node), ())))
            return type(node), *(self.of(getattr(node, name)) for name in kept)
        return "plain", node

    def of_rule(self, program: Program, rule: ir.Rule) -> int:
        """Its reactions, which of them share a clause, and a card's memory."""
        reactions = tuple(each for each in program.reactions if each.clause.rule is rule)
        return self.of((reactions, clause_numbers(reactions), memory_of(program, rule)))

    def of_game(self, program: Program) -> int:
        """Everything but the cards' own text."""
        reactions = tuple(each for each in program.reactions if each.clause.rule.card == ir.NO_CARD)
        variables = tuple(each for each in program.variables if each.card == ir.NO_CARD)
        tracks = tuple(
            (track.name, repr(sorted((k, sorted(v.items())) for k, v in track.markings.items())))
            for track in program.tracks
        )
        # A racer with two powers uses them in the order in which they are written.
        cards = tuple(card.name for card in program.cards)
        return self.of(
            (program.policies, reactions, clause_numbers(reactions), variables, tracks, cards, program.seats)
        )


def clause_numbers(reactions: tuple[ir.Reaction, ...]) -> tuple[int, ...]:
    clauses = [each.clause for each in reactions]
    return tuple(map(clauses.index, clauses))


def memory_of(program: Program, rule: ir.Rule) -> tuple[ir.Variable, ...]:
    return tuple(each for each in program.variables if each.card == rule.card != ir.NO_CARD)
