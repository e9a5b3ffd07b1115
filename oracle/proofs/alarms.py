"""Proves, for any line-up and any chain, that something never comes about in a reaction.

The reaction is summarised from any state and any event. Failing that, its memories are narrowed to what they can come
to hold, and its event to what some rule really raises.
"""

from __future__ import annotations

from collections.abc import Callable

from oracle.language import ir
from oracle.language.footprints import of_routine
from oracle.proofs.invariants import learn_about
from oracle.proofs.survey import Source, Survey
from oracle.proofs.verdicts import Obligations
from oracle.symbolic import terms as t
from oracle.symbolic.scene import copied
from oracle.symbolic.summary import Ringing, same_fields
from oracle.symbolic.terms import Value


def never(survey: Survey, reaction: ir.Reaction, so: Callable[[Source], Value], into: Obligations, what: str) -> bool:
    """`so` speaks of copy 1 of the reaction's summary."""

    def from_any_state() -> bool:
        return not survey.prover.possible(so(survey.of_reaction(reaction)))

    def from_its_causes() -> bool:
        given = so(survey.of_reaction(reaction))
        return not any(survey.can_start(cause, reaction, given) for cause in survey.causes(reaction))

    def by_invariants() -> bool:
        learn_about(survey, reaction)
        return from_any_state() or from_its_causes()

    return into.discharge(
        f"`{reaction.clause.heading}` {what}",
        from_any_state=from_any_state,
        from_what_raises_its_event=from_its_causes,
        by_invariants_of_the_variables=by_invariants,
    )


def is_silent(survey: Survey, monitor: ir.Monitor, into: Obligations, what: str) -> bool:
    """One obligation for each reaction that could ring it. One that the turn itself rings is beyond this argument."""
    program = survey.program

    def rings(source: Source) -> Value:
        records = (each for each in source.records if isinstance(each, Ringing) and each.monitor is monitor)
        return t.copy(t.any_of(each.guard for each in records), 1)

    phases = (program.policies.start, program.policies.resume, program.whole_turn)
    if any(monitor in of_routine(phase).rings for phase in phases):
        return into.discharge(f"a whole turn {what}")
    ringing = [each for each in survey.web.reactions if monitor in survey.web.footprint(each).rings]
    return all(never(survey, reaction, rings, into, what) for reaction in ringing)


def is_its_owners_turn(survey: Survey, reaction: ir.Reaction, into: Obligations) -> bool:
    def out_of_turn(source: Source) -> Value:
        return t.both(t.copy(source.begun, 1), survey.out_of_turn(reaction))

    return never(survey, reaction, out_of_turn, into, "never begins while its owner waits")


def never_meet(survey: Survey, own: ir.Reaction, other: ir.Reaction, into: Obligations) -> bool:
    """That no event suits both, whoever holds them."""

    def suits_both(mine: Source) -> Value:
        theirs = survey.of_reaction(other)
        alike = same_fields((copied(each, 1) for each in mine.fields), (copied(each, 2) for each in theirs.fields))
        return t.all_of((t.copy(mine.begun, 1), t.copy(theirs.begun, 2), alike))

    return never(survey, own, suits_both, into, f"never answers an event that {other.clause.rule.name} replaces")
