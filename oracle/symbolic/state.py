"""The state of a race, as terms. A cell's term is built only if somebody reads it."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from oracle.language import ir
from oracle.symbolic import terms as t
from oracle.symbolic.scene import Scene, Symbolic, merge
from oracle.symbolic.terms import Value

Indices = tuple[int, ...]


class Table:
    """One variable at one time."""

    __slots__ = ("_compute", "_known")

    def __init__(self, compute: Callable[[Indices], Symbolic]) -> None:
        self._compute = compute
        self._known: dict[Indices, Symbolic] = {}

    def at(self, indices: Indices) -> Symbolic:
        found = self._known.get(indices)
        if found is None:
            found = self._known[indices] = self._compute(indices)
        return found


class State:
    """Never changed in place, so a state can be kept as a snapshot."""

    __slots__ = ("scene", "tables")

    def __init__(self, scene: Scene, tables: dict[ir.Variable, Table]) -> None:
        self.scene, self.tables = scene, tables

    @classmethod
    def of(cls, scene: Scene, cell: Callable[[ir.Variable, Indices], Symbolic]) -> State:
        def table(variable: ir.Variable) -> Table:
            return Table(lambda indices: cell(variable, indices))

        return cls(scene, {variable: table(variable) for variable in scene.program.variables})

    def at(self, variable: ir.Variable, *indices: int) -> Symbolic:
        return self.tables[variable].at(indices)

    def read(self, variable: ir.Variable, indices: tuple[Value, ...], known: Indices = ()) -> Symbolic:
        if len(known) == len(indices):
            return self.tables[variable].at(known)
        index, valid = indices[len(known)], self.scene.values_of(variable.indices[len(known)])
        low, high = t.bounds(index)
        result = None if low in valid and high in valid else self.scene.constant(variable.range.type, variable.initial)
        for value in range(max(low, valid.start), min(high + 1, valid.stop)):
            if (hit := t.equal(index, value)) != 0:
                entry = self.read(variable, indices, (*known, value))
                result = entry if result is None else merge(hit, entry, result)
        assert result is not None
        return result

    def in_table(self, variable: ir.Variable, indices: tuple[Value, ...]) -> Value:
        valid = map(self.scene.values_of, variable.indices)
        return t.all_of(t.within(index, each.start, each.stop - 1) for index, each in zip(indices, valid, strict=True))

    def written(self, variable: ir.Variable, indices: tuple[Value, ...], value: Symbolic) -> State:
        before = self.tables[variable]

        def after(cell: Indices) -> Symbolic:
            hit = t.all_of(map(t.equal, indices, cell))
            return value if hit == 1 else merge(hit, value, before.at(cell))

        return State(self.scene, self.tables | {variable: Table(after)})

    def replaced(
        self, variables: Iterable[ir.Variable], cell: Callable[[ir.Variable, Indices, Table], Symbolic]
    ) -> State:
        def table(variable: ir.Variable) -> Table:
            return Table(lambda indices: cell(variable, indices, self.tables[variable]))

        return State(self.scene, self.tables | {variable: table(variable) for variable in variables})

    def merged(self, test: Value, otherwise: State) -> State:
        def table(a: Table, b: Table) -> Table:
            return a if a is b else Table(lambda indices: merge(test, a.at(indices), b.at(indices)))

        if self is otherwise:
            return self
        return State(
            self.scene, {variable: table(a, otherwise.tables[variable]) for variable, a in self.tables.items()}
        )
