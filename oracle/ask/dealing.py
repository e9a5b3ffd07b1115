"""Deals out the secrets that a position does not give, as the opening of the race would."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator
from dataclasses import replace

from oracle.engine import tables
from oracle.engine.cases import Case, Entrant, Json
from oracle.engine.endings import branches
from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.names import Names
from oracle.engine.outcome import play
from oracle.language import ir
from oracle.language.program import Program

# With more deals than this, so many are drawn.
_MOST_DEALS, _DRAWN = 1000, 250

# By seat, or None for the game's own.
_Secrets = dict[int | None, list[ir.Variable]]


def left_out(program: Program, case: Case) -> _Secrets:
    """A racer who is given any of its secrets is taken to have all of them given, and so is the game."""
    names = lay_out(program, case)
    given: dict[int | None, dict[str, Json]] = {
        None: case.state,
        **dict(enumerate(each.memory for each in case.racers)),
    }
    secrets, found = [each for each in program.table_variables if each.on_table == "secret" and not case.start], {}
    for seat, written in given.items():
        own = [each for each in secrets if tables.is_personal(each) == (seat is not None)]
        if own and not any(tables.variable_for(names, seat, name) in own for name in written):
            found[seat] = own
    return found


def deals(program: Program, case: Case) -> Iterator[tuple[Case, float]]:
    """The case with each deal, and its weight. Some may go against the position."""
    if not (secrets := left_out(program, case)):
        yield case, 1
        return
    for names, weight in _openings(program, case):
        dealt = {seat: {each.name: tables.read(names, seat, each) for each in own} for seat, own in secrets.items()}
        racers = (replace(racer, memory=racer.memory | dealt.get(seat, {})) for seat, racer in enumerate(case.racers))
        yield replace(case, racers=tuple(racers), state=case.state | dealt.get(None, {})), weight


def _openings(program: Program, case: Case) -> list[tuple[Names, float]]:
    racers = tuple(Entrant(racer.card, 0, owner=racer.owner) for racer in case.racers)
    start = Case(case.id, racers, case.track, turns=0, start=True, race=case.race)
    with contextlib.suppress(LimitReached):
        if next(branches(program, start, open_choices=True)).chance * _MOST_DEALS >= 1:
            ways = branches(program, start, open_choices=True, most=_MOST_DEALS)
            return [(way.outcome.names, float(way.chance)) for way in ways]
    luck = RandomInputs(random.Random(0))
    return [(play(program, start, luck, with_steps=False).names, 1) for _ in range(_DRAWN)]
