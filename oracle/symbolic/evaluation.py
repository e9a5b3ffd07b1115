"""Expressions as terms: the counterpart of `oracle.engine.evaluation`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from oracle.language import ir
from oracle.language.footprints import of_routine
from oracle.language.ir import Op
from oracle.symbolic import terms as t
from oracle.symbolic.scene import Group, Scene, Symbolic, group, merge, same, single
from oracle.symbolic.state import State
from oracle.symbolic.terms import Value

Locals = list[Symbolic | None]

_ARITHMETIC = {Op.ADD: t.add, Op.SUBTRACT: t.subtract, Op.MULTIPLY: t.multiply, Op.LESS: t.less}


def pick(scene: Scene, racer: Value, entries: tuple[Value, ...], nobody: int) -> Value:
    """The entry of a racer who may be unknown."""
    if isinstance(racer, int):
        return nobody if racer == ir.NOBODY else entries[racer]
    result: Value = nobody
    for each in scene.racers:
        result = t.select(t.equal(racer, each), entries[each], result)
    return result


def seats_between(scene: Scene, start: Value, end: Value) -> Value:
    gap = t.subtract(pick(scene, end, scene.seats, 0), pick(scene, start, scene.seats, 0))
    clockwise = t.select(t.less(gap, 0), t.add(gap, scene.count), gap)
    return t.select(t.either(t.less(start, 0), t.less(end, 0)), 0, clockwise)


@dataclass
class View:
    """What an expression can see."""

    state: State
    owner: Value
    acting_together: Group | None = None

    def single(self, expression: ir.Expression, locals: Locals) -> Value:
        return single(self.value(expression, locals))

    def policy(self, definition: ir.Definition, *arguments: Value) -> Value:
        return single(self._apply(definition, arguments))

    def _apply(self, definition: ir.Definition, arguments: Sequence[Symbolic]) -> Symbolic:
        footprint, state = of_routine(definition), self.state
        context = (self.owner, self.acting_together) if footprint.is_personal else None
        key = (definition, context, *arguments, *[state.tables[variable] for variable in footprint.reads])
        found = state.scene.applied.get(key)
        if found is None:
            found = state.scene.applied[key] = self.value(definition.body, [*arguments, *[None] * definition.locals])
        return found

    def value(self, expression: ir.Expression, locals: Locals) -> Symbolic:
        match expression:
            case ir.Local():
                found = locals[expression.slot]
                assert found is not None
                return found
            case ir.Operation():
                return self._operation(expression, locals)
            case ir.Apply():
                return self._apply(expression.definition, [self.value(each, locals) for each in expression.arguments])
            case ir.Read():
                indices = tuple([self.single(index, locals) for index in expression.indices])
                return self.state.read(expression.variable, indices)
            case ir.Constant():
                return self.state.scene.constant(expression.type, expression.value)
            case ir.Fold():
                return self._fold(expression, locals)
            case ir.Marking():
                return self._marking(expression.name, self.single(expression.space, locals))

    def _marking(self, name: str, space: Value) -> Value:
        scene = self.state.scene
        result: Value = 0
        for number, track in enumerate(scene.tracks):
            for marked, value in track.markings.get(name, {}).items():
                result = t.select(t.both(t.equal(scene.track, number), t.equal(space, marked)), value, result)
        return result

    def _operation(self, operation: ir.Operation, locals: Locals) -> Symbolic:
        scene, op = self.state.scene, operation.op
        if not operation.operands:
            nobody = (0,) * len(scene.cards)
            return self.owner if op is Op.ME else scene.seated if op is Op.SEATED else self.acting_together or nobody
        first, rest = self.value(operation.operands[0], locals), operation.operands[1:]
        if op is Op.AND:
            return 0 if first == 0 else t.both(single(first), self.single(rest[0], locals))
        if op is Op.OR:
            return 1 if first == 1 else t.either(single(first), self.single(rest[0], locals))
        if op is Op.IF and isinstance(first, int):
            return self.value(rest[0 if first else 1], locals)
        others = [self.value(operand, locals) for operand in rest]
        if op in _ARITHMETIC:
            return _ARITHMETIC[op](single(first), single(others[0]))
        match op:
            case Op.EQUAL:
                return same(first, others[0])
            case Op.NOT:
                return t.negate(single(first))
            case Op.IF:
                return merge(single(first), *others)
            case Op.DIVIDE:
                return t.divide(single(first), t.bounds(single(others[0]))[0])
            case Op.ONLY:
                return tuple(t.equal(single(first), racer) for racer in scene.racers)
            case Op.MEMBER:
                return pick(scene, single(first), group(others[0]), 0)
            case Op.UNION:
                return tuple(map(t.either, group(first), group(others[0])))
            case Op.WITHOUT:
                return tuple(map(t.both, group(first), map(t.negate, group(others[0]))))
            case Op.COUNT:
                return t.total(group(first))
            case Op.CARD_OF:
                return pick(scene, single(first), scene.cards, ir.NO_CARD)
        assert op is Op.SEATS
        return seats_between(scene, single(first), single(others[0]))

    def _fold(self, fold: ir.Fold, locals: Locals) -> Symbolic:
        scene, members = self.state.scene, group(self.value(fold.source, locals))
        values: list[Value] = []
        for racer, member in enumerate(members):
            locals[fold.slot] = racer
            values.append(0 if member == 0 else self.single(fold.value, locals))
        locals[fold.slot] = None
        if fold.kind == "filter":
            return tuple(map(t.both, members, values))
        if fold.kind == "total":
            return t.total(t.select(member, value, 0) for member, value in zip(members, values, strict=True))
        found: Value = 0
        extreme: Value = 0
        best: Value = ir.NOBODY
        for racer, (member, value) in enumerate(zip(members, values, strict=True)):
            better = t.less(extreme, value) if fold.kind == "highest" else t.less(value, extreme)
            if fold.kind == "best":
                earlier = t.less(scene.tie_order[racer], pick(scene, best, scene.tie_order, 0))
                better = t.either(better, t.both(t.equal(value, extreme), earlier))
            wins = t.both(member, t.either(t.negate(found), better))
            found, extreme, best = t.either(found, member), t.select(wins, value, extreme), t.select(wins, racer, best)
        return best if fold.kind == "best" else extreme


def in_order(members: list[tuple[Value, Value, list[Value]]]) -> list[tuple[Value, Value]]:
    """Sorts (present, value, keys) by keys, then as given. Returns (present, value) for each position."""
    members = [member for member in members if member[0] != 0]

    def precedes(one: int, other: int) -> Value:
        result: Value = int(one < other)
        for mine, theirs in zip(reversed(members[one][2]), reversed(members[other][2]), strict=True):
            result = t.either(t.less(mine, theirs), t.both(t.equal(mine, theirs), result))
        return result

    numbers = range(len(members))
    if all(isinstance(key, int) for member in members for key in member[2]):
        return [member[:2] for member in sorted(members, key=lambda member: [t.bounds(key) for key in member[2]])]
    before = {(one, other): precedes(one, other) for one in numbers for other in numbers if one < other}
    before |= {(other, one): t.negate(truth) for (one, other), truth in before.items()}
    ranks = [
        t.total(t.both(members[other][0], before[other, one]) for other in numbers if other != one) for one in numbers
    ]
    count = t.total(member[0] for member in members)
    positions = []
    for position in numbers:
        value = members[0][1]
        for (present, candidate, _), rank in zip(members[1:], ranks[1:], strict=True):
            value = t.select(t.both(present, t.equal(rank, position)), candidate, value)
        positions.append((t.less(position, count), value))
    return positions
