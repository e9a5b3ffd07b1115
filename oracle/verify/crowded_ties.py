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
from oracle.verify.waiting import is_idle_while_waiting

RACERS = 5
TURNS = 2400
_NEARBY = 4


def turns(subject: Subject, rule: ir.Rule) -> Iterator[Case]:
    """The last two racers do nothing, and mostly share a space."""
    causes = _setting_off(subject, rule)
    # Blanks are all alike to a power that goes by a racer's card.
    others = (card for card in subject.pool if card not in (rule.card, *causes))
    idlers = list(islice((card for card in others if is_idle_while_waiting(subject, card=card)), 2))
    pairs = [[f"{BLANK} {RACERS - 1}", f"{BLANK} {RACERS}"]]
    pairs += [list(map(subject.program.card_name, idlers))] if len(idlers) == 2 else []
    supplies = [_supply(subject, rule, card, track, pairs) for card in causes for track in subject.tracks]
    return map(next, islice(cycle(supplies), TURNS if RACERS in subject.program.seats else 0))


def _setting_off(subject: Subject, rule: ir.Rule) -> list[int]:
    reactions = [each for each in subject.reactions_of(rule) if each in subject.web.reactions]
    cards = {card for each in reactions for card in subject.starting_cards(each)}
    with suppress(OutOfEffort, RecursionError):
        survey = survey_of(subject)
        causes = (cause for each in reactions for cause in survey.causes(each) if survey.can_start(cause, each))
        cards &= {each.clause.rule.card for each in causes if isinstance(each, ir.Reaction)}
    return sorted({ir.NO_CARD, *cards})


def _supply(subject: Subject, rule: ir.Rule, card: int, track: Track, pairs: list[list[str]]) -> Iterator[Case]:
    sampler = Sampler(subject.program, track, (rule.card, card, ir.NO_CARD), seed=card)
    chance, program = sampler.chance, subject.program
    for case in sampler.scattered():
        near = (chance.choice(case.racers).at or 0) + chance.randint(-_NEARBY, 2 * _NEARBY)
        spaces = sampler.on_track([near, near + chance.choice((0, 0, 0, 2, 4))])
        yield with_racers(program, case, [*case.racers, *map(Entrant, chance.choice(pairs), spaces)])
