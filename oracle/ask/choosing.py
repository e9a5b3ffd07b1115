"""The ways of choosing of `simulate`, for the choices that a question leaves open."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from oracle.compiled.judgement import Adviser, Judgement
from oracle.compiled.module import Module, compile_program
from oracle.compiled.reach import Scope
from oracle.engine.endings import Chooser
from oracle.engine.inputs import Question
from oracle.engine.race import Race
from oracle.engine.series import Phase
from oracle.language.errors import BadInput, unknown
from oracle.search.pilot import judgement_for
from oracle.search.plan import POLICIES, Plan

# How often an option is taken.
_EAGERNESS = {"random": Fraction(1, 2), "always": Fraction(1), "never": Fraction(0)}


def judgement_in(race: Race, module: Module) -> Judgement:
    return judgement_for(
        Plan.of(race.program, 1, racers=len(race.cards), cards=race.cards, tracks=(race.track,)), module
    )


def chooser(policy: str, race: Race) -> Chooser:
    """For races of these racers on this track. Options that are as good as each other are as likely."""
    if policy not in POLICIES:
        raise BadInput(unknown("policy", policy, POLICIES))

    def by_lot(before: Race, phase: Phase, picks: Sequence[int], question: Question) -> list[Fraction]:
        taken, count = _EAGERNESS[policy] if question.optional else Fraction(1), len(question.candidates)
        return [taken / count] * count + [1 - taken] * question.optional

    @cache
    def adviser() -> Adviser:
        scope = Scope(frozenset(race.cards), len(race.cards), (race.program.tracks.index(race.track),))
        return Adviser(module := compile_program(race.program, scope), judgement_in(race, module))

    known: dict[object, tuple[int, ...]] = {}

    def looking_ahead(before: Race, phase: Phase, picks: Sequence[int], question: Question) -> list[Fraction]:
        if (key := (tuple(before.state), phase, tuple(picks))) not in known:
            known[key] = adviser().best_options(before, phase, picks)
        return [Fraction(at in known[key], len(known[key])) for at in range(len(question.options))]

    return by_lot if policy in _EAGERNESS else looking_ahead
