"""Finds the rules that a game uses of those that it imports `on demand`. The others add nothing to it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from oracle.language import ir
from oracle.language.resources import RULES
from oracle.language.walking import nodes

Part = ir.Reaction | ir.Action | ir.Definition | ir.Variable | ir.Event | ir.Rule


def is_built_in(rule: ir.Rule) -> bool:
    return rule.place.path.startswith(f"{RULES}{os.sep}")


class Demand:
    def __init__(self, owners: Mapping[object, ir.Rule]) -> None:
        self._owners = owners
        self._seen: set[Part] = set()
        self.rules: set[ir.Rule] = set()

    def of(self, *roots: Part) -> set[ir.Rule]:
        """The rules that these add to the demand. One that only lends its words to others' rules is not among them."""
        found, waiting = set(), list(roots)
        while waiting:
            if (part := waiting.pop()) not in self._seen:
                self._seen.add(part)
                waiting += _used_by(part)
                rule = self._owners.get(part) if isinstance(part, ir.Variable | ir.Event) else part
                if isinstance(rule, ir.Rule) and rule.on_demand and rule not in self.rules:
                    found.add(rule)
        self.rules |= found
        return found

    def keeps(self, variable: ir.Variable) -> bool:
        return not self._owners[variable].on_demand or variable in self._seen


def _used_by(part: Part) -> Iterator[Part]:
    if isinstance(part, ir.Reaction):
        yield part.event
    if isinstance(part, ir.Variable | ir.Event | ir.Rule):
        return
    for node in nodes(part.code if isinstance(part, ir.Reaction) else part.body):
        match node:
            case ir.Read() | ir.Write():
                yield node.variable
            case ir.Apply():
                yield node.definition
            case ir.Call():
                yield node.action
            case ir.Raise():
                yield node.event
            case ir.Tell() | ir.May() | ir.Choose() | ir.Draw() if node.rule:
                yield node.rule
