"""Changes who races in a case. The choices and the memories that name a racer follow."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from oracle.engine.cases import Case, Entrant, Json
from oracle.engine.tables import memories
from oracle.language import ir
from oracle.language.footprints import holdings
from oracle.language.program import BLANK, Program


def with_racers(program: Program, case: Case, racers: list[Entrant]) -> Case:
    """Blanks are numbered anew by seat."""
    blanks = [racer.card for racer in racers if program.card_named(racer.card) == ir.NO_CARD]
    names: dict[object, str] = {old: f"{BLANK} {at}" if at > 1 else BLANK for at, old in enumerate(blanks, start=1)}
    present = {racer.card for racer in racers}
    choices = tuple((names.get(by, by), names.get(answer, answer)) for by, answer in case.choices if by in present)
    return replace(case, racers=tuple(_renamed(program, racer, names) for racer in racers), choices=choices)


def without_power(program: Program, case: Case, name: str) -> Case:
    """The same turn, with a blank in this racer's seat."""
    return with_another(program, case, name, f"{BLANK} 99")


def with_another(program: Program, case: Case, name: str, stand_in: str) -> Case:
    """The stand-in has none of the other's powers, memories or choices. What befell the racer stays, as a lane does."""
    noted = memories(program, program.card_named(name)).items()
    kept = {key for key, variable in noted if variable.card == ir.NO_CARD and variable not in holdings(program)}
    racers = [
        replace(racer, memory={key: value for key, value in racer.memory.items() if key in kept})
        if racer.card == name
        else racer
        for racer in case.racers
    ]
    choices = tuple((by, stand_in if answer == name else answer) for by, answer in case.choices)
    renamed = [_renamed(program, racer, {name: stand_in}) for racer in racers]
    return with_racers(program, replace(case, choices=choices), renamed)


def _renamed(program: Program, racer: Entrant, names: Mapping[object, str]) -> Entrant:
    known, card = memories(program, program.card_named(racer.card)), names.get(racer.card, racer.card)
    variables = {name: known[name] for name in racer.memory if name in known}
    # No race leaves a racer with the power of a blank, so such a memory stays as it is.
    if any(each.range.type == ir.CARD and str(racer.memory[name]) in names for name, each in variables.items()):
        return replace(racer, card=card)

    def entry(written: Json, types: list[ir.Type]) -> Json:
        if isinstance(written, dict) and types[1:]:
            return {entry(key, types[:1]): entry(value, types[1:]) for key, value in written.items()}
        if isinstance(written, list):
            return [entry(each, [ir.RACER]) for each in written]
        return names.get(written, written) if types == [ir.RACER] and isinstance(written, str) else written

    renamed = {
        name: entry(racer.memory[name], [each.type for each in (*variable.indices[1:], variable.range)])
        for name, variable in variables.items()
    }
    return replace(racer, card=card, memory=racer.memory | renamed)
