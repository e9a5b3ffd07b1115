"""Walks over the IR."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields
from typing import get_args

from oracle.language import ir

_FIELDS: dict[type, list[str]] = {
    kind: [each.name for each in reversed(fields(kind))]
    for kind in (*get_args(ir.Statement), *get_args(ir.Expression), ir.Domain)
    if kind is not ir.Tell
}


def nodes(node: object) -> Iterator[object]:
    """Every statement and expression within this one. It enters no action, definition or `tell`."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, tuple):
            pending += reversed(node)
        elif (names := _FIELDS.get(type(node))) is not None:
            yield node
            pending += [getattr(node, name) for name in names]


def variables_read(definition: ir.Definition) -> set[ir.Variable]:
    """By itself, or by the definitions that it uses."""
    found: set[ir.Variable] = set()
    seen, pending = {definition}, [definition]
    while pending:
        for part in nodes(pending.pop().body):
            if isinstance(part, ir.Read):
                found.add(part.variable)
            elif isinstance(part, ir.Apply) and part.definition not in seen:
                seen.add(part.definition)
                pending.append(part.definition)
    return found
