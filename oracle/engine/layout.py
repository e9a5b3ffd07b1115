"""Lays a case's position out, and reads a race's position back.

A case speaks of the variables that the shared `race` vocabulary declares, and of cards' memory.
"""

from __future__ import annotations

from itertools import product

from oracle.engine.cases import Case, Entrant, Json
from oracle.engine.names import Names
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.program import BLANK, Program
from oracle.language.text import name_key

# What a case says with keys of its own, rather than under `memory`.
POSITION = ("space", "tripped", "bronze")


def lay_out(program: Program, case: Case) -> Names:
    if len(case.racers) not in program.seats:
        raise BadInput(f"a race has {program.seats[0]} to {program.seats[-1]} racers, not {len(case.racers)}")
    track = program.track_named(case.track) if case.track else program.tracks[0]
    race = Race.new(program, track, tuple(program.card_named(racer.card) for racer in case.racers))
    names = Names(race, _racer_names(race, case))
    for seat, racer in enumerate(case.racers):
        _place(race, seat, racer)
        for name, written in racer.memory.items():
            _remember(names, seat, name, written)
    finish = program.variable_named("space").range.high
    if case.start and any(racer.at != 0 for racer in case.racers):
        raise BadInput("with `start`, every racer begins on 0")
    if case.racers[0].at in (None, finish):
        raise BadInput(f"it is the first racer's turn, but {names.racers[0]} is no longer on the track")
    if sum(racer.at == finish for racer in case.racers) > 1:
        raise BadInput("two racers have finished, so this race is already over")
    return names


def _racer_names(race: Race, case: Case) -> list[str]:
    names = race.names()
    numbered = list(names)
    for seat, racer in enumerate(case.racers):
        if race.cards[seat] == ir.NO_CARD:
            numbered[seat] = f"{BLANK} {name_key(racer.card)[len(BLANK) :]}".strip()
        elif names.count(names[seat]) > 1:
            raise BadInput(f"{names[seat]} is in the race twice")
    return numbered if len(set(numbered)) == len(numbered) else names


def _place(race: Race, seat: int, racer: Entrant) -> None:
    space, tripped, bronze = map(race.program.variable_named, POSITION)
    if racer.at is not None and not 0 <= racer.at <= space.range.high:
        spaces = f"spaces run from 0 to {space.range.high - 1}, and {space.range.high} means finished"
        raise BadInput(f"{racer.card} cannot be on {racer.at}: {spaces}")
    if bronze.range.clamp(racer.bronze) != racer.bronze:
        raise BadInput(f"{racer.card} cannot have {racer.bronze} bronze")
    race.write(space, (seat,), space.initial if racer.at is None else racer.at)
    race.write(tripped, (seat,), int(racer.tripped))
    race.write(bronze, (seat,), racer.bronze)


def memories(program: Program, card: int) -> dict[str, ir.Variable]:
    """What `memory` can set for a racer. Another card's variable, as for a copied power, is `Card: name`."""
    found = {}
    for variable in program.variables:
        if variable.indices[:1] and variable.indices[0].type == ir.RACER and variable.name not in POSITION:
            own = variable.card in (card, ir.NO_CARD)
            found[variable.name if own else f"{program.card_name(variable.card)}: {variable.name}"] = variable
    return found


def _remember(names: Names, seat: int, name: str, written: Json) -> None:
    race = names.race
    known = memories(race.program, race.cards[seat])
    matches = [known[each] for each in known if name_key(name) in (name_key(each), name_key(f"my {each}"))]
    if not matches:
        suggested = [each for each in known if ":" not in each or ":" in name]
        raise BadInput(f"{names.racers[seat]} has {unknown('memory', name, suggested)}")

    variable = matches[-1]
    entries: list[tuple[tuple[int, ...], Json]] = [((seat,), written)]
    for index in variable.indices[1:]:
        if not all(isinstance(table, dict) for _, table in entries):
            raise BadInput(f"the memory `{name}` is a table; write it as an object in {{ }}")
        entries = [((*at, _index(names, index, key)), value) for at, table in entries for key, value in table.items()]
    for indices, entry in entries:
        value = names.value(variable.range.type, entry)
        if variable.range.clamp(value) != value:
            raise BadInput(f"the memory `{name}` runs from {variable.range.low} to {variable.range.high}, not {value}")
        race.write(variable, indices, value)


def _index(names: Names, index: ir.Range, key: str) -> int:
    for value in range(index.low, len(names.racers) if index.type == ir.RACER else index.high + 1):
        if name_key(str(names.written(index.type, value))) == name_key(key) and ("-" in key) == (value < 0):
            return value
    if index.type in (ir.RACER, ir.CARD):
        return names.value(index.type, key)
    raise BadInput(f"`{key}` is outside this memory's table")


def entrants(race: Race, memory: bool = True) -> tuple[Entrant, ...]:
    """The racers of a case that lays this race out again, by seat."""
    names = Names(race, race.names())
    space, tripped, bronze = map(race.program.variable_named, POSITION)
    return tuple(
        Entrant(
            name,
            None if race.read(space, seat) < 0 else race.read(space, seat),
            bool(race.read(tripped, seat)),
            race.read(bronze, seat),
            _memory_of(names, seat) if memory else {},
        )
        for seat, name in enumerate(names.racers)
    )


def _memory_of(names: Names, seat: int) -> dict[str, Json]:
    race = names.race
    memory: dict[str, Json] = {}
    for name, variable in memories(race.program, race.cards[seat]).items():
        for indices in product(*(range(index.low, index.high + 1) for index in variable.indices[1:])):
            if (value := race.read(variable, seat, *indices)) != variable.initial:
                keys = [
                    str(names.written(index.type, at)) for index, at in zip(variable.indices[1:], indices, strict=True)
                ]
                table, path = memory, [name, *keys]
                for key in path[:-1]:
                    table = table.setdefault(key, {})
                table[path[-1]] = names.written(variable.range.type, value)
    return memory
