"""The what-if page's fields for what a game puts on the table: one for each number, truth, racer or kind."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from oracle.engine.race import Race
from oracle.engine.tables import is_personal
from oracle.language import ir
from oracle.language.program import Program

_MOST_ENTRIES = 12


@dataclass(frozen=True)
class Field:
    variable: ir.Variable
    # Its entry in the variable's table, leaving out the racer whose it is.
    entry: tuple[int, ...]

    def label(self, program: Program, lang: str) -> str:
        indices = zip(_indices(self.variable), self.entry, strict=True)
        entry = (program.word(i.type.options[at], lang) if i.type.options else str(at) for i, at in indices)
        return " · ".join([program.word(self.variable.name, lang), *entry])

    @property
    def key(self) -> str:
        return " ".join([self.variable.name, *map(str, self.entry)])


def _indices(variable: ir.Variable) -> tuple[ir.Range, ...]:
    return variable.indices[is_personal(variable) :]


def table_fields(program: Program) -> Iterator[Field]:
    """A large table has none, nor has one that holds groups or cards."""
    for variable in program.table_variables:
        if variable.card != ir.NO_CARD or variable.range.type in (ir.RACERS, ir.CARD):
            continue
        if any(index.type in (ir.RACER, ir.CARD) for index in _indices(variable)):
            continue
        entries = list(product(*(range(index.low, index.high + 1) for index in _indices(variable))))
        yield from (Field(variable, entry) for entry in entries if len(entries) <= _MOST_ENTRIES)


def filled_in(race: Race, seat: int | None) -> dict[str, int]:
    """A racer's fields, or with no seat the game's own, where they differ from their first value."""
    own = (field for field in table_fields(race.program) if is_personal(field.variable) == (seat is not None))
    values = ((field, race.read(field.variable, *([] if seat is None else [seat]), *field.entry)) for field in own)
    return {field.key: value for field, value in values if value != field.variable.initial}
