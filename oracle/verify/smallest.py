"""Makes a position as small as it can be while it still shows something: few racers, low dice, close together."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from oracle.engine.cases import Case, Entrant
from oracle.engine.renaming import with_racers, without_power
from oracle.language import ir
from oracle.language.program import Program

_NEARBY = (1, 2, 0, 3, -1, 4, 5, 6, 7)


def smallest(program: Program, case: Case, shows: Callable[[Case], Case | None]) -> Case:
    """`shows` plays a case, and returns it with all its dice and choices if it is still an example."""
    tried = set()
    while True:
        for simpler in _simpler(program, case):
            if repr(simpler) in tried or not _is_playable(program, simpler):
                continue
            tried.add(repr(simpler))
            if (played := shows(simpler)) and size(program, played) < size(program, case):
                case = played
                break
        else:
            return case


def size(program: Program, case: Case) -> tuple[int, ...]:
    racers = case.racers
    spaces = [racer.at for racer in racers if racer.at is not None]
    return (
        len(racers),
        sum(program.card_named(racer.card) != ir.NO_CARD for racer in racers),
        case.turns,
        sum(racer.tripped + bool(racer.bronze) + len(racer.memory) + (racer.at is None) for racer in racers),
        program.tracks.index(program.track_named(case.track)) if case.track else 0,
        len(case.dice),
        sum(answer is not False for _, answer in case.choices),
        # Start is a special space, and so a poor place for an example that does not need it.
        spaces.count(0),
        max(spaces) - min(spaces),
        sum(die for die in case.dice if isinstance(die, int)),
        sum(spaces),
        sum(racer.bronze for racer in racers),
    )


def _is_playable(program: Program, case: Case) -> bool:
    finish, spaces = program.variable_named("space").range.high, [racer.at for racer in case.racers]
    in_range = all(0 <= space <= finish for space in spaces if space is not None)
    return len(spaces) in program.seats and in_range and spaces[0] not in (None, finish) and spaces.count(finish) < 2


def _simpler(program: Program, case: Case) -> Iterator[Case]:
    racers = list(case.racers)

    def changed(seat: int, racer: Entrant) -> Case:
        return replace(case, racers=(*racers[:seat], racer, *racers[seat + 1 :]))

    def shifted(by: int, first: int = 0) -> Case:
        moved = (each if each.at is None else replace(each, at=each.at + by) for each in racers[first:])
        return replace(case, racers=(*racers[:first], *moved))

    yield from (
        replace(case, turns=turns) for turns in (0, case.turns // 2, case.turns - 1) if case.start and turns >= 0
    )
    for seat in reversed(range(len(racers))):
        yield with_racers(program, case, racers[:seat] + racers[seat + 1 :])
    yield from (without_power(program, case, racer.card) for racer in racers)
    yield replace(case, track=program.tracks[0].name)
    for at, (by, _) in enumerate(case.choices):
        yield replace(case, choices=(*case.choices[:at], (by, False), *case.choices[at + 1 :]))
    if case.start:
        return
    origin = racers[0].at or 0
    for seat, racer in enumerate(racers):
        yield from (changed(seat, replace(racer, tripped=False)), changed(seat, replace(racer, memory={})))
        yield from (
            changed(seat, replace(racer, bronze=less)) for less in (0, racer.bronze // 2, racer.bronze - 1) if less >= 0
        )
    lowest = min(racer.at for racer in racers if racer.at is not None)
    yield from (shifted(by) for by in (1 - lowest, 2 - lowest, 3 - lowest, -4, -1))
    for seat, racer in enumerate(racers[1:], start=1):
        yield from (changed(seat, replace(racer, at=origin + gap)) for gap in _NEARBY)
        yield from (changed(seat, replace(racer, at=max(each.at or 0 for each in racers if each != racer) - 1)),)
    for at, die in enumerate(case.dice):
        for less in range(die - 1, 0, -1) if isinstance(die, int) else ():
            dice = (*case.dice[:at], int(die) - less, *case.dice[at + 1 :])
            # A lower roll ends on the same space if it starts nearer, with the others or without them.
            variants = (case, changed(0, replace(racers[0], at=origin + less)), shifted(-less, first=1), shifted(less))
            yield from (replace(each, dice=dice) for each in variants[: 1 if at else None])
