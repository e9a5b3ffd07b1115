"""Which values a card's memory can come to hold, in any race of any line-up.

It starts from the first value alone. The solver then looks for a write that stores another value, given that
all that is read holds one of those found so far, until there is none. What is left is an invariant.
"""

from __future__ import annotations

from collections import Counter
from math import gcd

from oracle.language import ir
from oracle.language.footprints import carried_by, holdings, of_code
from oracle.proofs.survey import Survey
from oracle.symbolic import terms as t
from oracle.symbolic.scene import same, single

# With so many values, a count is guessed to go on by the same steps. With more than the last, nothing is said of it.
_VALUES_FOR_A_GUESS, _MOST_FOUND_ONE_BY_ONE, _MOST_VALUES = 10, 40, 400


def learn_about(survey: Survey, reaction: ir.Reaction) -> None:
    """Tells the survey what the variables that this reaction tests, or is told of, can hold."""
    program = survey.program
    tested = of_code(reaction.code).reads | carried_by(program, reaction.event)
    own = [v for v in program.variables if v.card != ir.NO_CARD and v.card == reaction.clause.rule.card]
    given = holdings(program)
    shared = [v for v in program.variables if v in tested and v.per_turn and not v.indices and v not in given]
    for variables in ([v for v in shared if v.range.type == ir.NUMBER], [v for v in own if _is_plain(v)]):
        for variable, values in _reachable(survey, [v for v in variables if v not in survey.values]).items():
            survey.narrow(variable, values)
            resets = (t.both(each.guard, same(each.value, variable.initial)) for each in survey.changes(variable))
            # A latched condition looks back in time, to when the variable may still have had its first value.
            if variable in shared and not program.policies.latched and not survey.prover.possible(t.any_of(resets)):
                survey.never_reset(variable)


def _is_plain(variable: ir.Variable) -> bool:
    return variable.range.type not in (ir.RACER, ir.RACERS, ir.CARD)


def _reachable(survey: Survey, variables: list[ir.Variable]) -> dict[ir.Variable, set[int]]:
    changes = {variable: survey.changes(variable) for variable in variables}
    stored = {change: t.unknown(*t.bounds(single(change.value))) for each in changes.values() for change in each}
    found = {variable: {variable.initial} for variable in variables}
    rounds = Counter[ir.Variable]()
    while True:
        assumed = [t.among(value, values) for variable, values in found.items() for value in survey.readings(variable)]
        for change in (change for variable in found for change in changes[variable]):
            value, values = stored[change], found[change.variable]
            escapes = t.all_of((change.guard, t.equal(value, single(change.value)), t.negate(t.among(value, values))))
            if survey.prover.possible(escapes, t.all_of(assumed)):
                values.add(survey.prover.value(value))
                rounds[change.variable] += 1
                if rounds[change.variable] == _VALUES_FOR_A_GUESS:
                    values |= _progression(change.variable, values)
                if rounds[change.variable] > _MOST_FOUND_ONE_BY_ONE or len(values) > _MOST_VALUES:
                    del found[change.variable]
                break
        else:
            return found


def _progression(variable: ir.Variable, values: set[int]) -> set[int]:
    """Any guess is safe, since the search goes on until no write leaves the set."""
    step, bounds = gcd(*(value - variable.initial for value in values)), variable.range
    return {*range(bounds.low + (variable.initial - bounds.low) % step, bounds.high + 1, step)} if step > 1 else set()
