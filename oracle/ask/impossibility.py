"""Proves that a goal is out of reach in any line-up: nothing in the game raises its event in a way that fits."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from itertools import combinations

from oracle.ask.goals import Goal
from oracle.engine.limits import OutOfEffort
from oracle.language import ir
from oracle.language.footprints import Web, holdings, of_routine
from oracle.proofs.survey import Source, Survey
from oracle.symbolic import terms as t
from oracle.symbolic.evaluation import pick
from oracle.symbolic.smt import Allowance
from oracle.symbolic.terms import Value
from oracle.verify.layouts import borrowers

_STEPS = 5_000_000


def is_impossible(goal: Goal, cards: Collection[int] | None = None) -> bool:
    """With `cards`, no racer has any other power. False proves nothing."""
    in_play = (
        each for each in goal.program.reactions if cards is None or each.clause.rule.card in (ir.NO_CARD, *cards)
    )
    # A summary notes only the events that somebody listens to.
    program = replace(goal.program, reactions=(*in_play, *goal.probes))
    survey = Survey(Web(program, program.reactions), goal.tracks, Allowance(_STEPS))
    scene = survey.scene
    for one, other in combinations(scene.cards, 2):
        scene.facts.append(t.implies(t.equal(one, other), t.equal(one, ir.NO_CARD)))
    subject = t.unknown(0, len(scene.cards) - 1)
    scene.facts.append(pick(scene, subject, scene.seated, 0))
    try:
        for probe in goal.probes:
            for cause in survey.causes(probe):
                root = survey.of_entry(cause) if isinstance(cause, ir.Action) else survey.of_reaction(cause)
                for source in root.with_callees():
                    signals = source.signals(probe)
                    fits = t.any_of(t.both(s.guard, goal.applies(probe, s.state, subject, s.fields)) for s in signals)
                    if survey.prover.possible(fits, _is_entitled(survey, source)):
                        return False
    except (OutOfEffort, RecursionError):
        return False
    return True


def _is_entitled(survey: Survey, source: Source) -> Value:
    """A racer has a power that is not its own only if its own card takes one, or if some rule hands powers out."""
    if not isinstance(source.origin, ir.Reaction) or (card := source.origin.clause.rule.card) == ir.NO_CARD:
        return 1
    program = survey.program
    handing_out = (survey.web.footprint(each).writes_to_others for each in survey.web.reactions)
    phases = (of_routine(each).writes for each in (program.policies.start, program.policies.turn))
    if any(holdings(program) & writes for writes in (*handing_out, *phases)):
        return 1
    return t.among(pick(survey.scene, source.owner, survey.scene.cards, ir.NO_CARD), {card, *borrowers(program)})
