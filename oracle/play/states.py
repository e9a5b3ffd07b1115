"""A race's state as JSON, by names, so that it can be read back under rules that have been corrected since.

A key is the variable's card, or `game` or `series`, and its name. Whatever has its first value is left out.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import product

from oracle.engine.cases import Json
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import BLANK, Program

# A racer across the line stays there if the line is moved.
_FINISHED = "finished"


@lru_cache(maxsize=8)
def _variables(program: Program) -> dict[str, ir.Variable]:
    named: dict[str, ir.Variable] = {}
    for variable in program.variables:
        home = "series" if variable.of_series else "game"
        key = f"{home if variable.card == ir.NO_CARD else program.card_name(variable.card)}: {variable.name}"
        while key in named:
            key += "'"
        named[key] = variable
    return named


def _written(program: Program, type: ir.Type, value: int) -> Json:
    """Racers go by their seats, from 1, since they keep their points between races, when they have no card."""
    if type == ir.RACER:
        return value + 1
    if type == ir.RACERS:
        return [seat + 1 for seat in range(value.bit_length()) if value >> seat & 1]
    if type == ir.CARD:
        return program.card_name(value)
    return bool(value) if type == ir.TRUTH else type.options[value] if type.options else value


@lru_cache(maxsize=256)
def _entries(program: Program, variable: ir.Variable) -> dict[str, int]:
    """The cell of each entry. A variable that is no table has one, with no name."""
    slots = ([str(_written(program, i.type, at)) for at in range(i.low, i.high + 1)] for i in variable.indices)
    return {" / ".join(key): cell for cell, key in enumerate(product(*slots), variable.offset)}


def state_json(race: Race) -> dict[str, Json]:
    program, space = race.program, race.program.variable_named("space")
    state: dict[str, Json] = {
        "track": race.track.name,
        "cards": [*map(program.card_name, race.cards)],
        "over": race.over,
    }
    for key, variable in _variables(program).items():
        if race.state[variable.offset : variable.offset + variable.size].count(variable.initial) < variable.size:
            values = ((entry, race.state[cell]) for entry, cell in _entries(program, variable).items())
            table = {
                entry: _FINISHED
                if variable is space and value == space.range.high
                else _written(program, variable.range.type, value)
                for entry, value in values
                if value != variable.initial
            }
            state[key] = table if variable.indices else table[""]
    return state


class StateReader:
    def __init__(self, program: Program) -> None:
        self._program, self._space = program, program.variable_named("space")
        # What the rules no longer have a place for.
        self.lost: set[str] = set()

    def race(self, state: dict[str, Json]) -> Race:
        program, variables = self._program, _variables(self._program)
        cards = tuple(self._card(name) for name in state["cards"])
        if len(cards) > program.seats[-1]:
            raise BadInput(f"it has {len(cards)} racers, but a race now has {program.seats_text}")
        race = Race(program, program.track_named(state["track"]), cards, list(program.initial_state), state["over"])
        for key in state.keys() - {"track", "cards", "over"}:
            if (variable := variables.get(key)) is None:
                self.lost.add(key)
                continue
            entries = _entries(program, variable)
            for entry, written in (state[key] if isinstance(state[key], dict) else {"": state[key]}).items():
                if entry not in entries or (value := self._value(variable, written, len(cards))) is None:
                    self.lost.add(entry if entry and entry not in entries and not entry.isdigit() else key)
                else:
                    race.state[entries[entry]] = variable.range.clamp(value)
        return race

    def _card(self, name: str) -> int:
        try:
            return ir.NO_CARD if name == BLANK else self._program.card_named(name)
        except BadInput:
            self.lost.add(name)
            return ir.NO_CARD

    def _value(self, variable: ir.Variable, written: Json, racers: int) -> int | None:
        type, seats = variable.range.type, range(1, (racers or self._program.seats[-1]) + 1)
        match written:
            case bool():
                return int(written) if type == ir.TRUTH else None
            case int() if type == ir.NUMBER:
                return min(written, variable.range.high - (variable is self._space))
            case int() if type == ir.RACER and (written == 0 or written in seats):
                return written - 1
            case list() if type == ir.RACERS:
                return sum(1 << seat - 1 for seat in seats if seat in written)
            case str() if type == ir.CARD:
                return self._card(written)
            case str() if written in type.options:
                return type.options.index(written)
            case str() if variable is self._space and written == _FINISHED:
                return variable.range.high
        return None
