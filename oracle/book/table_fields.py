"""The what-if page's fields: all that a position holds beside spaces, trips, bronze and the racer to move.

Every variable that outlasts a turn has one, so a link can hold any position. The form shows a field that is not
offered only once a link has set it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from oracle.engine.cases import Json
from oracle.engine.race import Race
from oracle.engine.tables import ACTIVE, is_personal, position_variables
from oracle.language import ir
from oracle.language.footprints import Footprint, of_reaction, of_routine
from oracle.language.program import Program
from oracle.language.walking import nodes, nodes_with_definitions


@dataclass(frozen=True)
class Field:
    variable: ir.Variable
    # What a link calls it. The indices of a table's entry follow, each after a space.
    key: str
    is_offered: bool
    # The cards whose powers lean on it. While one of them races, the form shows it and the outcome names its value.
    cards: frozenset[int]
    # Those that do so only before the race.
    cards_at_the_start: frozenset[int]
    # Those for which it is bookkeeping. The form then folds it away, and no outcome names it.
    keepers: frozenset[int]

    @property
    def indices(self) -> tuple[ir.Range, ...]:
        """Leaving out the racer whose it is."""
        return self.variable.indices[is_personal(self.variable) :]


@lru_cache(maxsize=16)
def table_fields(program: Program) -> tuple[Field, ...]:
    apart = (*position_variables(program), program.variable_named(ACTIVE))
    lasting = (each for each in program.variables if not (each.per_turn or each.is_ghost or each in apart))
    offered, later = _offered(program), _after_the_start(program)
    relations = (
        [*_leaning(program, later)],
        [*_given(program, set(program.reactions) - later)],
        _bookkeeping(program, later),
    )
    fields: dict[str, Field] = {}
    for variable in sorted(lasting, key=lambda each: (not each.on_table, each.of_series)):
        key = variable.name if variable.card == ir.NO_CARD else f"{program.card_name(variable.card)}: {variable.name}"
        while key in fields:
            key += "'"
        cards = (frozenset(card for card, each in pairs if each is variable and each in offered) for pairs in relations)
        fields[key] = Field(variable, key, variable in offered, *cards)
    return tuple(fields.values())


def in_a_race(program: Program) -> Footprint:
    """What the turns and the reactions can read and write."""
    found = Footprint()
    for part in (of_routine(program.policies.turn), *(of_reaction(each, program) for each in program.reactions)):
        found.absorb(part)
    return found


def _offered(program: Program) -> set[ir.Variable]:
    """What is on the table or in a card's memory, who is whose, and what else a race reads and players can know."""
    racing, start = in_a_race(program), of_routine(program.policies.start)
    worked_out = of_routine(program.policies.resume).writes | (start.writes - racing.writes)
    worked_out |= {program.variable_named("runner-up")}
    bodies = [each.body for each in program.reactions]
    bodies += (action.body for action in (*racing.calls, program.policies.turn) if not _closes_the_race(action))
    closing = racing.writes - {part.variable for part in nodes(tuple(bodies)) if isinstance(part, ir.Write)}
    counters = {counter for each in program.reactions for counter in each.clause.counters}
    read = (each for each in racing.reads | start.reads if not each.of_series and each not in worked_out)
    found = {each for each in read if each.is_kept or each in counters or each not in closing}
    found |= {each for each in program.variables if each.on_table or each.card != ir.NO_CARD}
    return found if program.policies.player else found | {program.series.variables["owner"]}


def _closes_the_race(action: ir.Action) -> bool:
    return any(isinstance(statement, ir.EndRace) for statement in action.body)


def _leaning(program: Program, later: set[ir.Reaction]) -> Iterator[tuple[int, ir.Variable]]:
    """A card leans on its memory, on what it sets for its own racer, and on what it reads of earlier races."""
    # The counter of a before-race power says nothing once the race is on.
    early = {each.clause for each in program.reactions} - {each.clause for each in later}
    spent = {counter for clause in early for counter in clause.counters}
    yield from ((each.card, each) for each in program.variables if each.card != ir.NO_CARD and each not in spent)
    for reaction in program.reactions:
        card, footprint = reaction.clause.rule.card, of_reaction(reaction, program)
        if card != ir.NO_CARD:
            own = footprint.writes - footprint.writes_to_others
            yield from ((card, each) for each in own if each.card == ir.NO_CARD and is_personal(each))
    yield from _given(program, later)


def _given(program: Program, reactions: set[ir.Reaction]) -> Iterator[tuple[int, ir.Variable]]:
    """What these powers read, and was settled before the race."""
    changing = in_a_race(program).writes
    for reaction in (each for each in reactions if each.clause.rule.card != ir.NO_CARD):
        read = {part.variable for part in nodes_with_definitions(reaction.code) if isinstance(part, ir.Read)}
        given = (each for each in read if each.is_kept or not (each in changing or is_personal(each)))
        yield from ((reaction.clause.rule.card, each) for each in given)


def _bookkeeping(program: Program, later: set[ir.Reaction]) -> set[tuple[int, ir.Variable]]:
    """What a card writes only `quietly`, and in answer to nothing that a player sees.

    That is an event of the turn that names nobody, or one that only other bookkeeping raises.
    """
    prints = {each: of_reaction(each, program) for each in program.reactions}
    quiet = {
        each for each in later if each.clause.quiet and not any(isinstance(n, ir.Happen) for n in nodes(each.body))
    }
    unseen = {each for each in quiet if not each.event.fields}
    seen = of_routine(program.policies.turn).raises.union(*(prints[each].raises for each in prints.keys() - unseen))
    unseen |= {each for each in quiet if (each.event, each.mode) not in seen}

    def written(reactions: set[ir.Reaction]) -> set[tuple[int, ir.Variable]]:
        return {(each.clause.rule.card, variable) for each in reactions for variable in prints[each].writes}

    counters = {(each.clause.rule.card, counter) for each in unseen for counter in each.clause.counters}
    return written(unseen) - written(prints.keys() - unseen) - counters


def _after_the_start(program: Program) -> set[ir.Reaction]:
    found: set[ir.Reaction] = set()
    raised = set(of_routine(program.policies.turn).raises)
    while heard := {each for each in program.reactions if (each.event, each.mode) in raised} - found:
        found |= heard
        raised.update(*(of_reaction(each, program).raises for each in heard))
    return found


def written(program: Program, type: ir.Type, value: int) -> Json:
    """A link names a card, since an expansion changes the cards' numbers."""
    if type != ir.CARD:
        return value
    return None if value == ir.NO_CARD else program.card_name(value)


def filled_in(race: Race, seat: int | None) -> dict[str, Json]:
    """A racer's fields, or with no seat the game's own, where they differ from their first value."""
    program, found = race.program, {}
    for field in table_fields(program):
        variable = field.variable
        untouched = race.state[variable.offset : variable.offset + variable.size].count(variable.initial)
        if is_personal(variable) != (seat is not None) or untouched == variable.size:
            continue
        for entry in product(*(range(index.low, index.high + 1) for index in field.indices)):
            if (value := race.read(variable, *([] if seat is None else [seat]), *entry)) != variable.initial:
                place = (written(program, index.type, at) for index, at in zip(field.indices, entry, strict=True))
                key = " ".join([field.key, *("" if each is None else str(each) for each in place)])
                found[key] = written(program, variable.range.type, value)
    return found
