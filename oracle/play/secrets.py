"""The variables that a game marks `secret`: who holds each entry, who sees it, and what depends on them."""

from __future__ import annotations

from functools import lru_cache
from itertools import product

from oracle.engine import settings as terms
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import Program
from oracle.language.walking import nodes
from oracle.play.setup import Setup

Entry = tuple[ir.Variable, tuple[int, ...]]


def secret_variables(program: Program) -> list[ir.Variable]:
    return [variable for variable in program.table_variables if variable.on_table == "secret"]


def entries(race: Race, variable: ir.Variable) -> list[Entry]:
    """Without those of empty seats."""
    ranges = (range(len(race.cards)) if i.type == ir.RACER else range(i.low, i.high + 1) for i in variable.indices)
    return [(variable, indices) for indices in product(*ranges)]


def held_by(setup: Setup, race: Race, player: int) -> list[Entry]:
    """An entry is held by the one who decides for its first index. Any other secret is nobody's."""
    return [
        (variable, indices)
        for variable in secret_variables(setup.program)
        if variable.indices and variable.indices[0].type == setup.program.policies.decider_type
        for _, indices in entries(race, variable)
        if indices[0] in ([player] if setup.shares_racers else setup.seats_of(player))
    ]


def seen_by(setup: Setup, race: Race, player: int) -> list[Entry]:
    held = held_by(setup, race, player)
    return [entry for entry in held if not setup.terms.get(terms.FACE_DOWN.format(entry[0].name))]


def reads_a_secret(node: object) -> bool:
    """Judged from the text alone, so the answer gives nothing away."""
    return any(
        (isinstance(part, ir.Read) and part.variable.on_table == "secret")
        or (isinstance(part, ir.Apply) and _is_secret(part.definition))
        for part in nodes(node)
    )


@lru_cache(maxsize=1024)
def _is_secret(definition: ir.Definition) -> bool:
    return reads_a_secret(definition.body)
