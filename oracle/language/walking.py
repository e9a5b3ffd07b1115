"""Walks over the IR."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields
from typing import get_args

from oracle.language import ir

# Fields of these types hold no part, and are most of all fields.
_PLAIN = ("int", "bool", "str", "Type", "Op", "Range", "Variable", "Definition", "Action", "Event", "Written | None")
_FIELDS: dict[type, list[str]] = {
    kind: [each.name for each in reversed(fields(kind)) if each.type not in _PLAIN]
    for kind in (*get_args(ir.Statement), *get_args(ir.Expression), ir.Domain)
} | {ir.Tell: []}


def nodes(node: object) -> Iterator[object]:
    """Every statement and expression within this one. It enters no action, definition or `tell`."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, tuple):
            pending += reversed(node)
        elif (names := _FIELDS.get(type(node))) is not None:
            yield node
            for name in names:
                pending.append(getattr(node, name))


def nodes_with_definitions(node: object) -> Iterator[object]:
    """As `nodes`, and those of each definition that they use."""
    seen, pending = set(), [node]
    while pending:
        for part in nodes(pending.pop()):
            yield part
            if isinstance(part, ir.Apply) and part.definition not in seen:
                seen.add(part.definition)
                pending.append(part.definition.body)


def variables_read(definition: ir.Definition) -> set[ir.Variable]:
    return {part.variable for part in nodes_with_definitions(definition.body) if isinstance(part, ir.Read)}
