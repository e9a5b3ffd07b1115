"""Where a card picks out one racer, and there may be none or several."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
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


def _any_of(truths: Iterable[ir.Expression]) -> ir.Expression:
    real = [truth for truth in truths if truth != NO]
    return reduce(partial(operation, TRUTH, Op.OR), real) if real else NO


def _both(one: ir.Expression, other: ir.Expression) -> ir.Expression:
    return NO if NO in (one, other) else operation(TRUTH, Op.AND, one, other)


class EmptyPicks:
    """Makes a reaction raise an event where an effect goes by a number of nobody's, such as nobody's space,
    or the highest space among no racers, or follows from a condition that holds only by such a number.

    Each local has a twin that says whether its value came from such a number.
    """

    def __init__(self, reaction: ir.Reaction, event: ir.Event) -> None:
        self._size, self._event, self._locals = reaction.locals, event, 2 * reaction.locals
        self._tainted: set[int] = set()
        bindings = tuple(each for each in self._block(reaction.bindings, NO) if isinstance(each, ir.Assign))
        kept, doubt = self._kept(self._doubt(reaction.guard, holds=True))
        body = self._block(reaction.body, doubt)
        self.reaction = replace(reaction, bindings=(*bindings, *kept), body=body, locals=self._locals)

    def _kept(self, doubt: ir.Expression) -> tuple[tuple[ir.Assign, ...], ir.Expression]:
        """In a new local, since the board may change between a condition and its effect."""
        if doubt == NO:
            return (), NO
        self._locals += 1
        return (ir.Assign(self._locals - 1, doubt, declares=True),), ir.Local(TRUTH, self._locals - 1)

    def _doubt(self, truth: ir.Expression, holds: bool) -> ir.Expression:
        """That it comes out this way only by a number of nobody's. Such a number plainly equals nothing."""
        comes_out = truth if holds else negation(truth)
        match truth:
            case ir.Operation(op=Op.NOT, operands=(inner,)):
                return self._doubt(inner, not holds)
            case ir.Operation(op=Op.AND | Op.OR, operands=sides):
                doubts = [self._doubt(each, holds) for each in sides]
                if _any_of(doubts) == NO or (truth.op is Op.AND) == holds:
                    return _both(comes_out, _any_of(doubts))
                # One side that is beyond doubt settles it.
                sure = (_both(x if holds else negation(x), negation(d)) for x, d in zip(sides, doubts, strict=True))
                return _both(comes_out, negation(_any_of(sure)))
            case ir.Operation(op=Op.EQUAL) if not holds:
                return NO
            case ir.Operation(operands=parts) | ir.Apply(arguments=parts):
                return _both(comes_out, _any_of(map(self._taint, parts)))
        return NO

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

    def _block(self, block: ir.Block, doubt: ir.Expression) -> ir.Block:
        return tuple(each for statement in block for each in self._statement(statement, doubt))

    def _statement(self, statement: ir.Statement, doubt: ir.Expression) -> Iterator[ir.Statement]:
        """The `doubt` is about the conditions that lead to it."""
        alarms: list[ir.Expression] = []
        match statement:
            case ir.Assign(declares=True):
                if (taint := self._taint(statement.value)) != NO:
                    self._tainted.add(statement.slot)
                    yield ir.Assign(statement.slot + self._size, taint, declares=True)
            case ir.Assign() | ir.Write():
                alarms = [self._taint(statement.value), doubt]
            case ir.Call():
                alarms = [*map(self._taint, statement.arguments), reduce(_both, _somebody(statement.arguments), doubt)]
            case ir.If() | ir.May():
                kept, own = self._kept(self._doubt(statement.condition, True) if isinstance(statement, ir.If) else NO)
                yield from kept
                then = self._block(statement.then, _any_of((doubt, own)))
                statement = replace(statement, then=then, otherwise=self._block(statement.otherwise, doubt))
            case ir.ForEach() | ir.Together() | ir.Attempt():
                statement = replace(statement, body=self._block(statement.body, doubt))
        if (alarm := _any_of(alarms)) != NO:
            yield ir.If(alarm, (ir.Moment((ir.Raise(self._event, (ME,)),)),))
        yield statement


def _somebody(arguments: Iterable[ir.Expression]) -> Iterator[ir.Expression]:
    """That each racer or group is somebody. What is done to nobody needs no rule."""
    for each in arguments:
        if each.type == ir.RACER:
            yield negation(operation(TRUTH, Op.EQUAL, each, ir.Constant(ir.RACER, ir.NOBODY)))
        elif each.type == ir.RACERS:
            yield operation(TRUTH, Op.LESS, ir.Constant(ir.NUMBER, 0), operation(ir.NUMBER, Op.COUNT, each))
