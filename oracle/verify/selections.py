"""Where a card picks out one racer, and there may be none or several."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce

from oracle.language import ir
from oracle.language.ir import TRUTH, Op
from oracle.language.kernel import ME, negation, operation
from oracle.language.walking import nodes

NO = ir.Constant(TRUTH, 0)


def can_tie(code: object) -> bool:
    """Whether it takes the racer with the lowest of something that two racers can share."""
    return any(
        (isinstance(node, ir.Apply) and can_tie(node.definition.body))
        or (isinstance(node, ir.Fold) and node.kind == "best" and getattr(node.value, "op", None) is not Op.SEATS)
        for node in nodes(code)
    )


def _any_of(truths: Iterator[ir.Expression]) -> ir.Expression:
    real = [truth for truth in truths if truth != NO]
    return reduce(partial(operation, TRUTH, Op.OR), real) if real else NO


class EmptyPicks:
    """Makes a reaction raise an event where an effect goes by a number of nobody's, such as nobody's space,
    or the highest space among no racers.

    Each local has a twin that says whether its value came from such a number.
    """

    def __init__(self, reaction: ir.Reaction, event: ir.Event) -> None:
        self._size, self._event = reaction.locals, event
        self._tainted: set[int] = set()
        self.reaction = replace(reaction, body=self._block(reaction.body), locals=2 * reaction.locals)

    def _taint(self, expression: ir.Expression) -> ir.Expression:
        match expression:
            case ir.Local(slot=slot) if slot in self._tainted:
                return ir.Local(TRUTH, slot + self._size)
            case ir.Read(type=ir.NUMBER, indices=indices):
                picked = (index for index in indices if index.type == ir.RACER and index != ME)
                return _any_of(operation(TRUTH, Op.EQUAL, index, ir.Constant(ir.RACER, ir.NOBODY)) for index in picked)
            case ir.Fold(kind="highest" | "lowest", source=source):
                return operation(TRUTH, Op.EQUAL, operation(ir.NUMBER, Op.COUNT, source), ir.Constant(ir.NUMBER, 0))
            case ir.Operation(op=Op.IF, operands=(test, then, otherwise)):
                sides = ((test, self._taint(then)), (negation(test), self._taint(otherwise)))
                return _any_of(operation(TRUTH, Op.AND, taken, taint) for taken, taint in sides if taint != NO)
            case ir.Operation(type=ir.NUMBER, operands=parts) | ir.Apply(type=ir.NUMBER, arguments=parts):
                return _any_of(map(self._taint, parts))
        return NO

    def _block(self, block: ir.Block) -> ir.Block:
        return tuple(each for statement in block for each in self._statement(statement))

    def _statement(self, statement: ir.Statement) -> Iterator[ir.Statement]:
        used: tuple[ir.Expression, ...] = ()
        match statement:
            case ir.Assign(declares=True):
                if (taint := self._taint(statement.value)) != NO:
                    self._tainted.add(statement.slot)
                    yield ir.Assign(statement.slot + self._size, taint, declares=True)
            case ir.Assign() | ir.Write():
                used = (statement.value,)
            case ir.Call():
                used = statement.arguments
            case ir.If() | ir.May():
                statement = replace(
                    statement, then=self._block(statement.then), otherwise=self._block(statement.otherwise)
                )
            case ir.ForEach() | ir.Together() | ir.Attempt():
                statement = replace(statement, body=self._block(statement.body))
        if (taint := _any_of(map(self._taint, used))) != NO:
            yield ir.If(taint, (ir.Moment((ir.Raise(self._event, (ME,)),)),))
        yield statement
