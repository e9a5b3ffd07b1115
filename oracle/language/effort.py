"""Bounds the work that one clause can take, so that no back end hangs or runs out of stack on it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from oracle.language import ir
from oracle.language.errors import Mistake, Place

MAX_STEPS = 10_000_000
MAX_SIZE = 200_000
MAX_LEVELS = 100

Part = ir.Expression | ir.Statement


class Effort(NamedTuple):
    """With its definitions and actions written out: its parts, the steps that it takes at worst, and its depth."""

    size: int
    steps: int
    levels: int


class Efforts:
    def __init__(self, seats: int) -> None:
        self._seats = seats
        # Keeping the part keeps its id its own.
        self._known: dict[int, tuple[Part, Effort]] = {}

    def refuse_excess(self, place: Place, *parts: Part) -> None:
        size, steps, levels = self.of(parts)
        if levels > MAX_LEVELS:
            problem = f"is nested more than {MAX_LEVELS} levels deep; use fewer layers of actions, terms or `else if`"
        elif size > MAX_SIZE:
            problem = f"has more than {MAX_SIZE:,} parts; work a term out once, with `let`, and use that"
        elif steps > MAX_STEPS:
            problem = f"can take more than {MAX_STEPS:,} steps; put fewer or shorter rounds inside one another"
        else:
            return
        raise Mistake(place, f"with all that it uses, this {problem}")

    def of(self, parts: Iterable[Part], level: int = 0) -> Effort:
        size = steps = levels = 0
        for part in parts:
            if level > MAX_LEVELS:
                return Effort(1, 1, 1)
            if (known := self._known.get(id(part))) is None:
                known = part, self._measure(part, level + 1)
                # It may have been cut short, so it is not kept.
                if level + known[1].levels > MAX_LEVELS:
                    return known[1]
                self._known[id(part)] = known
            size, steps, levels = size + known[1].size, steps + known[1].steps, max(levels, known[1].levels)
        return Effort(size, steps, levels)

    def _measure(self, part: Part, level: int) -> Effort:
        once, repeated, times = self._within(part)
        first, each = self.of(once, level), self.of(repeated, level)
        return Effort(
            1 + first.size + each.size, 1 + first.steps + times * each.steps, 1 + max(first.levels, each.levels)
        )

    def _within(self, part: Part) -> tuple[tuple[Part, ...], tuple[Part, ...], int]:
        """What it runs once, what it repeats, and how often."""
        match part:
            case ir.Fold():
                return (part.source,), (part.value,), self._seats
            case ir.ForEach():
                return (), (part.domain.condition, *part.keys, *part.body), len(part.domain.range)
            case ir.Choose():
                return (part.decider,), (part.domain.condition,), len(part.domain.range)
            case ir.Draw():
                return (), (part.domain.condition, part.weight or ir.YES), len(part.domain.range)
        return _inner(part), (), 0


def _inner(part: Part) -> tuple[Part, ...]:
    match part:
        case ir.Operation():
            return part.operands
        case ir.Read():
            return part.indices
        case ir.Marking():
            return (part.space,)
        case ir.Apply():
            return (*part.arguments, part.definition.body)
        case ir.Assign():
            return (part.value,)
        case ir.Write():
            return (*part.indices, part.value)
        case ir.If():
            return (part.condition, *part.then, *part.otherwise)
        case ir.May():
            return (part.decider, *part.then, *part.otherwise)
        case ir.Call():
            return (*part.arguments, *(part.action.watched or part.action.body))
        case ir.Together() | ir.Moment():
            return part.body
        case ir.Raise():
            return part.arguments
        case ir.Attempt():
            return (part.raised, *part.body)
        case ir.Adjust():
            return (part.raised,)
        case ir.Tell():
            return tuple(piece for _, wording in part.wordings for piece in wording if not isinstance(piece, str))
    return ()
