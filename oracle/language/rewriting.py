"""Copies IR with some of its terms changed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, TypeVar, get_args

from oracle.language import ir
from oracle.language.walking import nodes_with_definitions

Code = TypeVar("Code")
Extras = tuple[ir.Expression, ...]

_FIELDS: dict[type, list[str]] = {
    kind: [each.name for each in fields(kind) if each.name != "written"]
    for kind in (*get_args(ir.Statement), *get_args(ir.Expression), ir.Domain)
}


def mapped(code: Code, change: Callable[[Any], Any]) -> Code:
    """Offers each node to `change`, from the leaves up. It enters no action or definition."""
    result: Any = code
    if isinstance(code, tuple):
        parts = tuple(mapped(part, change) for part in code)
        result = code if all(new is old for new, old in zip(parts, code, strict=True)) else parts
    elif (names := _FIELDS.get(type(code))) is not None:
        inner = {name: mapped(getattr(code, name), change) for name in names}
        changed = {name: new for name, new in inner.items() if new is not getattr(code, name)}
        result = change(replace(result, **changed) if changed else code)
    found: Code = result
    return found


def swapped(code: Code, old: object, new: object) -> Code:
    return mapped(code, lambda node: new if node == old else node)


class Substitution:
    """Changes terms also within the definitions that an expression uses, of which it makes copies.

    The new terms may need values from where the expression stands. Those are the `extras`, and each copy takes them
    as parameters.
    """

    def __init__(
        self, concerns: Callable[[object], bool], swap: Callable[[Any, Extras], ir.Expression], *types: ir.Type
    ) -> None:
        self._concerns, self._swap, self._types = concerns, swap, types
        self._copies: dict[ir.Definition, ir.Definition] = {}

    def __call__(self, code: Code, *extras: ir.Expression) -> Code:
        def change(node: Any) -> Any:
            if self._concerns(node):
                return self._swap(node, extras)
            if isinstance(node, ir.Apply) and (copy := self.definition(node.definition)) is not node.definition:
                return ir.Apply(node.type, copy, (*extras, *node.arguments))
            return node

        return mapped(code, change)

    def definition(self, definition: ir.Definition) -> ir.Definition:
        if definition not in self._copies:
            copy, room = definition, len(self._types)
            if any(map(self._concerns, nodes_with_definitions(definition.body))):
                extras = (ir.Local(type, slot) for slot, type in enumerate(self._types))
                body = self(shifted(definition.body, room), *extras)
                copy = ir.Definition(
                    definition.name, (*self._types, *definition.parameters), body, definition.locals + room
                )
            self._copies[definition] = copy
        return self._copies[definition]


def shifted(expression: ir.Expression, by: int) -> ir.Expression:
    return mapped(
        expression, lambda node: replace(node, slot=node.slot + by) if isinstance(node, ir.Local | ir.Fold) else node
    )


def reading_instead(terms: dict[ir.Variable, Callable[[], ir.Definition]]) -> Substitution:
    """Each of these variables is read through a definition of its indices."""
    return Substitution(
        lambda node: isinstance(node, ir.Read) and node.variable in terms,
        lambda read, _: ir.Apply(read.type, terms[read.variable](), read.indices),
    )
