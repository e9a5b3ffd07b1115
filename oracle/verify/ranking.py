"""Proves, for any line-up, that a reaction cannot go on firing.

In an endless chain the state comes round again. A reaction cannot fire in that round if it spends a
use, if it always moves a memory that nothing moves back, or if nothing in the round can set it off.
"""

from __future__ import annotations

from collections.abc import Collection

from oracle.language import ir
from oracle.verify import terms as t
from oracle.verify.footprints import Web
from oracle.verify.scene import single
from oracle.verify.summary import Change, Handover, Signal
from oracle.verify.survey import Survey
from oracle.verify.terms import Value


def recurring(survey: Survey, examined: Collection[ir.Reaction]) -> Web:
    """The reactions that might fire for ever. Z3 is asked only about the `examined` ones."""
    web = Web(survey.program, (each for each in survey.web.reactions if not each.clause.counters)).recurring()
    while True:
        bounded = {each for each in web.reactions if each in examined and _is_bounded(survey, web, each)}
        if not bounded:
            return web
        web = Web(survey.program, (each for each in web.reactions if each not in bounded)).recurring()


def _is_bounded(survey: Survey, web: Web, reaction: ir.Reaction) -> bool:
    written = web.footprint(reaction).writes
    ranks = [v for v in survey.program.variables if v in written and v.card != ir.NO_CARD and _is_ordered(v)]
    if any(_ranks(survey, web, reaction, variable, upwards) for variable in ranks for upwards in (True, False)):
        return True
    return not any(cause in web.reactions and survey.can_start(cause, reaction) for cause in survey.causes(reaction))


def _is_ordered(variable: ir.Variable) -> bool:
    return variable.range.type != ir.RACERS and variable.size <= 1000


def _moves(survey: Survey, change: Change, upwards: bool) -> Value:
    variable = change.variable
    pairs = (
        (change.before.at(variable, *cell), change.after.at(variable, *cell)) for cell in survey.scene.cells(variable)
    )
    moved = (t.less(single(old), single(new)) if upwards else t.less(single(new), single(old)) for old, new in pairs)
    return t.both(change.guard, t.any_of(moved))


def _ranks(survey: Survey, web: Web, reaction: ir.Reaction, variable: ir.Variable, upwards: bool) -> bool:
    source = survey.of_reaction(reaction)
    progress: Value = 0
    lapses = []
    for record in source.records:
        if isinstance(record, Change) and record.variable is variable:
            progress = t.either(progress, _moves(survey, record, upwards))
        elif isinstance(record, Signal | Handover):
            # A chain may never come back from here, so progress made later would not count.
            lapses.append(t.both(record.guard, t.negate(progress)))
    if survey.prover.possible(t.any_of([*lapses, t.both(source.begun, t.negate(progress))])):
        return False
    writers = (survey.of_reaction(each) for each in web.reactions if variable in web.footprint(each).writes)
    records = (record for writer in writers for each in writer.with_callees() for record in each.records)
    changes = [record for record in records if isinstance(record, Change) and record.variable is variable]
    return not survey.prover.possible(t.any_of(_moves(survey, change, not upwards) for change in changes))
