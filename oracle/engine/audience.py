"""Who listens to a moment, and in which order."""

from __future__ import annotations

from operator import itemgetter

from oracle.engine.evaluation import evaluators_of, seats_between, value_in
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import Program
from oracle.language.walking import variables_read

# An owner, a reaction, and the number of the event within the moment.
Listener = tuple[int, ir.Reaction, int]
# The racers and the board in the order of resolution, each with the cards whose powers it has.
Holders = list[tuple[int, set[int]]]

_MOST_KEPT = 1000


class Audiences:
    """The answer depends only on who has which power and who is first, which seldom change, so it is kept."""

    def __init__(self, program: Program) -> None:
        policies, evaluators = program.policies, evaluators_of(program)
        read = {variable for policy in (policies.first, *policies.powers) for variable in variables_read(policy)}
        cells = [each.offset + cell for each in program.variables if each in read for cell in range(each.size)]
        self._cells = itemgetter(*cells or [0])
        self._kept: dict[object, tuple[Holders, dict[object, tuple[Listener, ...]]]] = {}
        # Counted whether or not the answer was kept, so that a limit is met at the same point in every run.
        self.steps_a_racer = sum(evaluators.entry(power.body)[2] for power in policies.powers)

    def of(self, race: Race, mode: ir.Mode, events: tuple[ir.Event, ...]) -> tuple[Listener, ...]:
        key = race.track.name, race.cards, self._cells(race.state)
        if key not in self._kept:
            if len(self._kept) >= _MOST_KEPT:
                self._kept.clear()
            self._kept[key] = _holders(race), {}
        holders, audiences = self._kept[key]
        if (found := audiences.get((mode, events))) is None:
            found = audiences[mode, events] = _in_order(race.program, holders, mode, events)
        return found


def _holders(race: Race) -> Holders:
    policies, seats = race.program.policies, len(race.cards)
    first, board = value_in(race, policies.first), (ir.NOBODY, {ir.NO_CARD})
    racers = [
        (racer, {value_in(race, power, racer) for power in policies.powers} - {ir.NO_CARD})
        for racer in sorted(range(seats), key=lambda seat: seats_between(first, seat, seats))
    ]
    return [board, *racers] if policies.board_first else [*racers, board]


def _in_order(program: Program, holders: Holders, mode: ir.Mode, events: tuple[ir.Event, ...]) -> tuple[Listener, ...]:
    """By stage, then by racer, then by reaction in the order written, then by event in the order raised."""
    tables = [program.listeners[event] for event in events if event in program.listeners]
    found: list[Listener] = []
    for owner, cards in holders:
        held = {each for table in tables for card in cards for each in table.get(card, ()) if each.mode == mode}
        for reaction in sorted(held, key=program.reaction_order.__getitem__):
            found += ((owner, reaction, at) for at, event in enumerate(events) if reaction.event is event)
    return tuple(sorted(found, key=lambda listener: listener[1].clause.stage))
