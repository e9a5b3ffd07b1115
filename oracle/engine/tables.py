"""Between the variables of a race and what a case writes under `memory` and `state`."""

from __future__ import annotations

from functools import lru_cache
from itertools import product

from oracle.engine.cases import Json
from oracle.engine.names import Names
from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.program import Program
from oracle.language.text import name_key

# What a case says with keys of its own.
POSITION = ("space", "tripped", "bronze")
ACTIVE = "active racer"


def position_variables(program: Program) -> list[ir.Variable]:
    """Those of `POSITION` that the game has."""
    return [variable for name in POSITION if (variable := program.variable_if_any(name))]


def is_personal(variable: ir.Variable) -> bool:
    return bool(variable.indices) and variable.indices[0].type == ir.RACER


def _in_a_case(program: Program) -> list[ir.Variable]:
    """Of the series, only what bears on a race: owners and the order of play. A game's own names win."""
    bearing = (each for each in program.variables if each.of_series and not each.compared)
    return [*bearing, *(each for each in program.variables if not (each.of_series or each.is_ghost))]


@lru_cache(maxsize=512)
def memories(program: Program, card: int) -> dict[str, ir.Variable]:
    """What `memory` can set for a racer. Another card's variable, as for a copied power, is `Card: name`."""
    found = {}
    for variable in filter(is_personal, _in_a_case(program)):
        if variable.name not in POSITION:
            own = variable.card in (card, ir.NO_CARD)
            found[variable.name if own else f"{program.card_name(variable.card)}: {variable.name}"] = variable
    return found


@lru_cache(maxsize=8)
def states(program: Program) -> dict[str, ir.Variable]:
    """What `state` can set."""
    shared = (each for each in _in_a_case(program) if each.card == ir.NO_CARD and not is_personal(each))
    return {each.name: each for each in shared if not each.per_turn}


def variable_for(names: Names, seat: int | None, name: str) -> ir.Variable:
    """With no seat, one of the game's own."""
    program = names.race.program
    known = states(program) if seat is None else memories(program, names.race.cards[seat])
    spellings = (name, name.removeprefix("my "), name.removeprefix("the "))
    keys = set(map(name_key, spellings))
    if matches := [known[each] for each in known if name_key(each) in keys]:
        return matches[-1]
    if seat is None:
        raise BadInput(f"`state` has {unknown('variable', name, known)}")
    suggested = [each for each in known if ":" not in each or ":" in name]
    raise BadInput(f"{names.racers[seat]} has {unknown('memory', name, suggested)}")


def _cells(names: Names, variable: ir.Variable, seat: int | None) -> list[tuple[int, ...]]:
    indices = variable.indices[seat is not None :]
    ranges = (range(len(names.racers)) if i.type == ir.RACER else range(i.low, i.high + 1) for i in indices)
    return [(*([] if seat is None else [seat]), *cell) for cell in product(*ranges)]


def _part(variable: ir.Variable, seat: int | None) -> slice:
    """Where it is in the state, or where one racer's entries are."""
    size = variable.size if seat is None else variable.size // len(variable.indices[0])
    start = variable.offset + (0 if seat is None else (seat - variable.indices[0].low) * size)
    return slice(start, start + size)


def write(names: Names, seat: int | None, name: str, written: Json) -> None:
    """The entries that a table leaves out get the variable's first value."""
    variable, what = variable_for(names, seat, name), "variable" if seat is None else "memory"
    entries: list[tuple[tuple[int, ...], Json]] = [(() if seat is None else (seat,), written)]
    for index in variable.indices[seat is not None :]:
        if not all(isinstance(table, dict) for _, table in entries):
            raise BadInput(f"the {what} `{name}` is a table; write it as an object in {{ }}")
        entries = [((*at, _index(names, index, key)), value) for at, table in entries for key, value in table.items()]
    part = _part(variable, seat)
    names.race.state[part] = [variable.initial] * (part.stop - part.start)
    for cell, entry in entries:
        value = names.value(variable.range.type, entry)
        if variable.range.clamp(value) != value:
            raise BadInput(f"the {what} `{name}` runs from {variable.range.low} to {variable.range.high}, not {value}")
        names.race.write(variable, cell, value)


def _index(names: Names, index: ir.Range, key: str) -> int:
    if index.type == ir.CARD and key != str(None):
        return names.value(index.type, key)
    for value in range(index.low, len(names.racers) if index.type == ir.RACER else index.high + 1):
        if name_key(str(names.written(index.type, value))) == name_key(key) and ("-" in key) == (value < 0):
            return value
    if index.type in (ir.RACER, ir.CARD):
        return names.value(index.type, key)
    raise BadInput(f"`{key}` is outside this memory's table")


def read(names: Names, seat: int | None, variable: ir.Variable) -> Json:
    """Of a table, only the entries that no longer have their first value."""
    indices = variable.indices[seat is not None :]
    table: dict[str, Json] = {}
    for cell in _cells(names, variable, seat):
        value = names.race.read(variable, *cell)
        if not indices:
            return names.written(variable.range.type, value)
        if value != variable.initial:
            *path, last = (str(names.written(i.type, at)) for i, at in zip(indices, cell[-len(indices) :], strict=True))
            inner: Json = table
            for key in path:
                inner = inner.setdefault(key, {})
            inner[last] = names.written(variable.range.type, value)
    return table


def changed(names: Names, seat: int | None, known: dict[str, ir.Variable]) -> dict[str, Json]:
    """Those of the variables that are not as a race begins with them."""
    race = names.race
    return {
        name: read(names, seat, variable)
        for name, variable in known.items()
        if set(race.state[_part(variable, seat)]) != {variable.initial}
        and any(race.read(variable, *cell) != variable.initial for cell in _cells(names, variable, seat))
    }


def on_the_table(names: Names) -> dict[str, Json]:
    """The `memory` and `state` of an answer. A game whose position is only spaces, trips and bronze has neither."""
    variables = names.race.program.table_variables
    personal = [each for each in variables if is_personal(each)]
    memory = {
        racer: {each.name: read(names, seat, each) for each in personal} for seat, racer in enumerate(names.racers)
    }
    state = {each.name: read(names, None, each) for each in variables if not is_personal(each)}
    return ({"memory": memory} if personal else {}) | ({"state": state} if state else {})
