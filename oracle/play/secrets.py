"""The variables that a game marks `secret`: who holds each entry, who sees it, and what depends on them."""

from __future__ import annotations

from itertools import product

from oracle.engine.evaluation import value_in
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.picks import secrets_of
from oracle.language.program import Program
from oracle.language.walking import nodes_with_definitions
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
        if player == (indices[0] if setup.shares_racers else setup.player_of(race, indices[0]))
    ]


def seen_by(setup: Setup, race: Race, player: int) -> list[Entry]:
    def is_face_down(variable: ir.Variable) -> bool:
        term = race.program.terms.get(f"{variable.name} is face down")
        return term is not None and bool(value_in(race, term))

    return [entry for entry in held_by(setup, race, player) if not is_face_down(entry[0])]


def reads_a_secret(program: Program, node: object) -> bool:
    """Or makes one. It is judged from the text alone, so the answer gives nothing away."""
    secrets = secrets_of(program)
    return any(
        (isinstance(part, ir.Read) and part.variable in secrets) or (isinstance(part, ir.Choose) and part.is_secret)
        for part in nodes_with_definitions(node)
    )
