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

_MOST_KEPT = 20_000


class Audiences:
    """The answer depends only on who has which power and who is first, which seldom change, so it is kept."""

    def __init__(self, program: Program) -> None:
        policies, evaluators = program.policies, evaluators_of(program)
        read = {variable for policy in (policies.first, *policies.powers) for variable in variables_read(policy)}
        cells = [each.offset + cell for each in program.variables if each in read for cell in range(each.size)]
        self._cells = itemgetter(*cells or [0])
        self._kept: dict[object, tuple[Listener, ...]] = {}
        # Counted whether or not the answer was kept, so that a limit is met at the same point in every run.
        self.steps_a_racer = sum(evaluators.entry(power.body)[2] for power in policies.powers)

    def of(self, race: Race, mode: ir.Mode, events: tuple[ir.Event, ...]) -> tuple[Listener, ...]:
        key = (mode, events, race.track.name, race.cards, self._cells(race.state))
        if (found := self._kept.get(key)) is None:
            if len(self._kept) >= _MOST_KEPT:
                self._kept.clear()
            found = self._kept[key] = _in_order(race, mode, events)
        return found


def _in_order(race: Race, mode: ir.Mode, events: tuple[ir.Event, ...]) -> tuple[Listener, ...]:
    """By stage, then by racer, then by reaction in the order written, then by event in the order raised."""
    program, policies, seats = race.program, race.program.policies, len(race.cards)
    tables = [program.listeners[event] for event in events if event in program.listeners]
    first = value_in(race, policies.first)
    racers = sorted(range(seats), key=lambda seat: seats_between(first, seat, seats))
    found: list[Listener] = []
    for owner in [ir.NOBODY, *racers] if policies.board_first else [*racers, ir.NOBODY]:
        if owner == ir.NOBODY:
            cards = {ir.NO_CARD}
        else:
            cards = {value_in(race, power, owner) for power in policies.powers} - {ir.NO_CARD}
        held = {each for table in tables for card in cards for each in table.get(card, ()) if each.mode == mode}
        for reaction in sorted(held, key=program.reaction_order.__getitem__):
            found += ((owner, reaction, at) for at, event in enumerate(events) if reaction.event is event)
    return tuple(sorted(found, key=lambda listener: listener[1].clause.stage))
