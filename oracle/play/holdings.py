"""Words the variables that a game puts on the table, for the board and for a player's own eyes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from oracle.compiled.glue import RACE_NUMBER
from oracle.engine.race import Race
from oracle.engine.tables import is_personal
from oracle.language import ir
from oracle.play.secrets import Entry, entries
from oracle.wording.steps import Narrator


def in_view(race: Race) -> list[Entry]:
    """A race's number is in its heading already."""
    variables = (each for each in race.program.table_variables if each.on_table == "in view")
    return [entry for each in variables if each.name != RACE_NUMBER for entry in entries(race, each)]


def beside_racer(race: Race, seat: int, narrator: Narrator, lang: str) -> list[str]:
    """What is 0 or does not hold is left out, to keep a lane short."""
    own = [
        (variable, at)
        for variable, at in in_view(race)
        if is_personal(variable) and at[0] == seat
        if variable.range.type not in (ir.NUMBER, ir.TRUTH) or race.read(variable, *at)
    ]
    return list(worded(race, own, narrator, lang, of_one_holder=True))


def beside_board(race: Race, narrator: Narrator, lang: str) -> list[str]:
    return list(worded(race, [entry for entry in in_view(race) if not is_personal(entry[0])], narrator, lang))


def worded(
    race: Race, shown: Iterable[Entry], narrator: Narrator, lang: str, of_one_holder: bool = False
) -> Iterator[str]:
    """One text a variable, as `lap 2` or `hand (1: 3, 2: 0)`. With `of_one_holder`, the first index goes unsaid."""
    for variable, group in groupby(shown, key=lambda entry: entry[0]):
        name, values = race.program.word(variable.name, lang), {}
        for _, at in group:
            indices = [ir.Constant(index.type, each) for index, each in zip(variable.indices, at, strict=True)]
            key = " ".join(map(narrator.part, indices[of_one_holder:]))
            values[key] = ir.Constant(variable.range.type, race.read(variable, *at))
        if "" not in values:
            yield f"{name} ({', '.join(f'{key}: {narrator.part(value)}' for key, value in values.items())})"
        elif of_one_holder and values[""] == ir.Constant(ir.TRUTH, 1):
            yield name
        else:
            yield f"{name} {narrator.part(values[''])}"
