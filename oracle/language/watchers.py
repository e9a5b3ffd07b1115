"""Promises and edges: what the rules say to the verifier alone. A race runs without them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from oracle.language import ir
from oracle.language.expressions import Reader, phrase_words
from oracle.language.kernel import ME, conjunction
from oracle.language.syntax import Node, subtrees, tokens, unquote
from oracle.language.triggers import subscribe_to
from oracle.language.vocabulary import Scope

EDGE_KINDS = ("zero-move", "warp")

_WATCHING = (ir.Assign, ir.Begin, ir.Stop)


@dataclass
class Expectations:
    """Gathers what the `expect` lines of one promise need."""

    broken: ir.Event
    debts: list[ir.Variable] = field(default_factory=list)
    payments: list[ir.Reaction] = field(default_factory=list)

    def now(self, claim: ir.Expression) -> ir.Statement:
        return ir.If(claim, (), (ir.Moment((ir.Raise(self.broken, ()),)),))

    def later(self, node: Node, scope: Scope) -> ir.Statement:
        """Runs up a debt, which the awaited event pays."""
        card, inner = scope.rule.card, scope.fresh()
        inner.echoes.clear()
        indices = (scope.vocabulary.all_of(ir.RACER),) if card != ir.NO_CARD else ()
        debt = ir.Variable("debt", scope.vocabulary.all_of(ir.TRUTH), indices, 0, True, False, card, is_ghost=True)
        awaited = subscribe_to(subtrees(node)[0], inner)
        clause = ir.Clause(scope.rule, scope.source.place(node), "", quiet=True, outlasting=True, watching=True)
        body = (ir.Begin(), ir.Write(debt, (ME,) * len(indices), ir.Constant(ir.TRUTH, 0)))
        guard, size = conjunction(awaited.guards), inner.frame.size
        self.debts.append(debt)
        self.payments.append(ir.Reaction(clause, "when", awaited.event, tuple(awaited.bindings), guard, body, size))
        return ir.Write(debt, (ME,) * len(indices), ir.YES)


def only_watches(block: ir.Block, own: list[ir.Variable], broken: ir.Event) -> bool:
    def watches(statement: ir.Statement) -> bool:
        match statement:
            case ir.If():
                return only_watches(statement.then + statement.otherwise, own, broken)
            case ir.ForEach():
                return only_watches(statement.body, own, broken)
            case ir.Write():
                return statement.variable in own
            case ir.Moment(body=(ir.Raise(event=event),)):
                return event is broken
        return isinstance(statement, _WATCHING)

    return all(map(watches, block))


def edge(node: Node, scope: Scope, missed: ir.Raise | None) -> ir.Statement:
    kind, text = tokens(node)
    if kind not in EDGE_KINDS:
        raise scope.source.mistake(kind, f"an edge is of the kind {' or '.join(EDGE_KINDS)}")
    shaped = None
    for line in subtrees(node, "shaped_by"):
        shaped = Reader(scope).look_up(phrase_words(line, scope), scope.vocabulary.values)[0]().event
    event = ir.Event(f"{kind} edge", missed.event.fields if missed else (("culprit", ir.RACER),))
    settled = not subtrees(node, "unsettled")
    declared = ir.Edge(scope.rule, str(kind), unquote(text), settled, event, missed.event if missed else None, shaped)
    scope.vocabulary.edges.append(declared)
    return ir.Moment((ir.Raise(event, missed.arguments if missed else (ME,)),))


def without_edges(block: ir.Block, edges: list[ir.Edge]) -> ir.Block:
    """Also without the tests, rounds and calls that served only them."""
    kept: list[ir.Statement] = []
    for statement in block:
        match statement:
            case ir.Moment(body=(ir.Raise(event=event),)) if any(event is each.event for each in edges):
                continue
            case ir.Call(action=ir.Action(body=(), watched=(_, *_))):
                continue
            case ir.If() | ir.May():
                then, otherwise = without_edges(statement.then, edges), without_edges(statement.otherwise, edges)
                if isinstance(statement, ir.If) and not _matters(
                    then + otherwise, statement.then + statement.otherwise
                ):
                    continue
                statement = replace(statement, then=then, otherwise=otherwise)
            case ir.ForEach() | ir.Together() | ir.Attempt():
                body = without_edges(statement.body, edges)
                if isinstance(statement, ir.ForEach) and not body:
                    continue
                statement = replace(statement, body=body)
        kept.append(statement)
    return tuple(kept)


def _matters(stripped: ir.Block, whole: ir.Block) -> bool:
    """Not if all that is left are the names for an edge's details."""
    return stripped == whole or not all(isinstance(each, ir.Assign) and each.declares for each in stripped)
