"""Lays a case's position out, and reads a race's position back.

A case speaks of the variables that the shared `race` vocabulary declares, of cards' memory, and of the game's own.
"""

from __future__ import annotations

from dataclasses import replace

from oracle.engine import tables
from oracle.engine.cases import Case, Entrant
from oracle.engine.evaluation import value_in
from oracle.engine.moments import take_up, track_of
from oracle.engine.names import Names
from oracle.engine.race import Race
from oracle.engine.tables import POSITION
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import BLANK, Program
from oracle.language.text import name_key
from oracle.language.walking import nodes


def lay_out(program: Program, case: Case) -> Names:
    if len(case.racers) not in program.seats:
        raise BadInput(f"a race has {program.seats_text} racers, not {len(case.racers)}")
    for name, value in case.readings:
        if program.readings.get(name) != value:
            raise BadInput(f"it needs `--reading {name}={value}`")
    race = Race.new(program, track_of(program, case), tuple(program.card_named(racer.card) for racer in case.racers))
    names = Names(race, _racer_names(race, case))
    for seat, racer in enumerate(case.racers):
        _place(race, seat, racer)
        for name, written in racer.memory.items():
            tables.write(names, seat, name, written)
    for name, written in case.state.items():
        tables.write(names, None, name, written)
    if case.is_a_moment:
        take_up(names, case)
    if case.start and any(racer.at != 0 for racer in case.racers):
        raise BadInput("with `start`, every racer begins on 0")
    if not case.start:
        _refuse_illegal(names, case)
    return names


def _refuse_illegal(names: Names, case: Case) -> None:
    program = names.race.program
    finish = program.variable_named("space").range.high
    if program.policies.player is None:
        active = max(names.race.read(program.variable_named(tables.ACTIVE)), 0)
        if case.racers[active].at in (None, finish):
            raise BadInput(f"it is the first racer's turn, but {names.racers[active]} is no longer on the track")
        if sum(racer.at == finish for racer in case.racers) > 1 and _has_a_runner_up(program):
            raise BadInput("two racers have finished, so this race is already over")
    if law := broken_law(names.race):
        raise BadInput(f"this position goes against the rule “{law.rule.name}”: {law.text}")


def _has_a_runner_up(program: Program) -> bool:
    """If not, any number of racers may be home, as where a side has to bring all of its own."""
    second, bodies = program.variable_named("runner-up"), tuple(action.body for action in program.actions.values())
    return any(isinstance(part, ir.Write) and part.variable is second for part in nodes(bodies))


def broken_law(race: Race) -> ir.Promise | None:
    laws = (law for law in race.program.laws if race.track.name in (law.tracks or [race.track.name]))
    return next((law for law in laws if not all(value_in(race, claim) for claim in law.always)), None)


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
    space = race.program.variable_named("space")
    if racer.at is not None and not 0 <= racer.at <= space.range.high:
        spaces = f"spaces run from 0 to {space.range.high - 1}, and {space.range.high} means finished"
        raise BadInput(f"{racer.card} cannot be on {racer.at}: {spaces}")
    race.write(space, (seat,), space.initial if racer.at is None else racer.at)
    for key, value, refusal in (
        ("tripped", int(racer.tripped), "be tripped in this game"),
        ("bronze", racer.bronze, f"have {racer.bronze} bronze"),
    ):
        variable = race.program.variable_if_any(key)
        if value != (variable.range.clamp(value) if variable else 0):
            raise BadInput(f"{racer.card} cannot {refusal}")
        if variable:
            race.write(variable, (seat,), value)


def entrants(race: Race, memory: bool = True) -> tuple[Entrant, ...]:
    """The racers of a case that lays this race out again, by seat."""
    names = Names(race, race.names())
    space, tripped, bronze = race.program.variable_named("space"), *map(race.program.variable_if_any, POSITION[1:])
    return tuple(
        Entrant(
            name,
            None if race.read(space, seat) < 0 else race.read(space, seat),
            bool(tripped and race.read(tripped, seat)),
            race.read(bronze, seat) if bronze else 0,
            tables.changed(names, seat, tables.memories(race.program, race.cards[seat])) if memory else {},
        )
        for seat, name in enumerate(names.racers)
    )


def case_of(race: Race, name: str = "position", *, start: bool = False, turned: bool = True) -> Case:
    """The race with all that its variables hold, and the table `turned` so that the active racer comes first."""
    program, names, racers = race.program, Names(race, race.names()), entrants(race)
    state = tables.changed(names, None, tables.states(program))
    first = max(race.read(program.variable_named(tables.ACTIVE)), 0) if turned and not program.policies.player else 0
    if race.read(program.variable_named(tables.ACTIVE)) == first:
        del state[tables.ACTIVE]
    racers = tuple(replace(racer, at=0) for racer in racers) if start else racers
    return Case(name, (*racers[first:], *racers[:first]), race.track.name, state=state, start=start)


def table_case(race: Race, name: str = "position") -> Case:
    """The turn that a race is about to play, with what its game puts on the table and what its cards remember."""
    program, names, racers = race.program, Names(race, race.names()), []
    for seat, racer in enumerate(entrants(race, memory=False)):
        known = tables.memories(program, race.cards[seat]).items()
        kept = {key: variable for key, variable in known if variable.on_table or variable.card != ir.NO_CARD}
        racers.append(replace(racer, memory=tables.changed(names, seat, kept)))
    shared = {
        key: variable for key, variable in tables.states(program).items() if variable.on_table and key != tables.ACTIVE
    }
    first = 0 if program.policies.player else race.read(program.variable_named(tables.ACTIVE))
    return Case(name, (*racers[first:], *racers[:first]), race.track.name, state=tables.changed(names, None, shared))
