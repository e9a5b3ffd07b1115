"""Many versions of a card, loaded as so many cards of one game.

Reading and compiling a game take far longer than one more card does, and longer than a few thousand races.
"""

from __future__ import annotations

import tempfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from oracle.engine.rulesets import Ruleset
from oracle.language import ir
from oracle.language.errors import BadInput, Mistake, each_of
from oracle.language.kernel import conjunction, negation, operation
from oracle.language.program import Program
from oracle.search.instruments import Rewriter, Site


@dataclass(frozen=True)
class Versions:
    program: Program
    original: ir.Rule
    # In the order in which they were given. None for one that does not load.
    cards: tuple[ir.Rule | None, ...]


@contextmanager
def scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder) / "versions.rules"


def load_versions(ruleset: Ruleset, name: str, members: Sequence[str], path: Path) -> Versions:
    """Each is given by the lines under its first. They are written to `path`."""
    names = [f"{name} version {at}" for at in range(len(members))]
    blocks = {at: f"card {names[at]}\n{lines.rstrip()}\n" for at, lines in enumerate(members)}
    while True:
        path.write_text("".join(blocks.values()), encoding="utf-8")
        try:
            program = replace(ruleset, extra=(*ruleset.extra, path)).program
            break
        except BadInput as refusal:
            ends, order = list(accumulate(block.count("\n") for block in blocks.values())), list(blocks)
            places = (each.place for each in each_of(refusal) if isinstance(each, Mistake))
            lines = [min(place.line, ends[-1]) for place in places if place.path == str(path) and ends]
            if not lines:
                raise
            for line in lines:
                blocks.pop(order[bisect_right(ends, line - 1)], None)
    original = program.cards[program.card_named(name)]
    cards = tuple(program.cards[program.card_named(names[at])] if at in blocks else None for at in range(len(names)))
    return Versions(_kept_apart(program, original.card, len(program.cards) - len(blocks)), original, cards)


def _kept_apart(program: Program, original: int, count: int) -> Program:
    """No power that draws or picks a card can come by a version, the original included."""

    def narrowed(statement: ir.Statement, site: Site) -> ir.Block:
        if not isinstance(statement, ir.Choose | ir.Draw) or statement.domain.range.type != ir.CARD:
            return (statement,)
        domain = statement.domain
        is_it = operation(ir.TRUTH, ir.Op.EQUAL, ir.Local(ir.CARD, domain.slot), ir.Constant(ir.CARD, original))
        cards = replace(domain.range, high=min(domain.range.high, count - 1))
        condition = conjunction([negation(is_it), domain.condition])
        return (replace(statement, domain=replace(domain, range=cards, condition=condition)),)

    rewriter = Rewriter(narrowed, enters=lambda action: False)
    return replace(program, reactions=tuple(map(rewriter.reaction, program.reactions)))
