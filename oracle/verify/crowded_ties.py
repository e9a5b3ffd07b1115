"""Looks for ties that take more racers than the solver seats: the card, one that sets it off, and three blanks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice

from oracle.engine.cases import Case, Entrant
from oracle.language import ir
from oracle.language.program import BLANK, Track
from oracle.verify.renaming import with_racers
from oracle.verify.sampling import Sampler
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.survey import survey_of

RACERS = 5
TURNS = 2400
_NEARBY = 4


def turns(subject: Subject, rule: ir.Rule) -> Iterator[Case]:
    """The last two racers are blanks, and mostly share a space."""
    supplies = [_supply(subject, rule, card, track) for card in _setting_off(subject, rule) for track in subject.tracks]
    return map(next, islice(cycle(supplies), TURNS if RACERS in subject.program.seats else 0))


def _setting_off(subject: Subject, rule: ir.Rule) -> list[int]:
    reactions = [each for each in subject.reactions_of(rule) if each in subject.web.reactions]
    cards = {card for each in reactions for card in subject.starting_cards(each)}
    with suppress(OutOfEffort, RecursionError):
        survey = survey_of(subject)
        causes = (cause for each in reactions for cause in survey.causes(each) if survey.can_start(cause, each))
        cards &= {each.clause.rule.card for each in causes if isinstance(each, ir.Reaction)}
    return sorted({ir.NO_CARD, *cards})


def _supply(subject: Subject, rule: ir.Rule, card: int, track: Track) -> Iterator[Case]:
    sampler = Sampler(subject.program, track, (rule.card, card, ir.NO_CARD), seed=card)
    chance = sampler.chance
    for case in sampler.scattered():
        near = (chance.choice(case.racers).at or 0) + chance.randint(-_NEARBY, 2 * _NEARBY)
        spaces = sampler.on_track([near, near + chance.choice((0, 0, 0, 2, 4))])
        pair = (Entrant(f"{BLANK} {number}", at) for number, at in enumerate(spaces, start=RACERS - 1))
        yield with_racers(subject.program, case, [*case.racers, *pair])
