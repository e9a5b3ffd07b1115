"""Whether the seating breaks a tie in a pick. The solver seats up to four racers, and a sample of turns has five."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import cycle, islice

from oracle.engine.cases import Case, Entrant
from oracle.language import ir
from oracle.language.program import BLANK, Track
from oracle.language.text import listed
from oracle.verify.findings import Finding, Property
from oracle.verify.frequency import turn_frequency
from oracle.verify.positions import BRONZE_SCOPE, AnyPosition
from oracle.verify.renaming import with_racers
from oracle.verify.sampling import Sampler
from oracle.verify.seating_proofs import SAMPLED, memory_of, settle, tracks_of, with_both_seatings
from oracle.verify.seatings import TwoSeatings, confirmed, is_its_doing
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.survey import survey_of
from oracle.verify.trials import improvise
from oracle.verify.waiting import is_idle_while_waiting
from oracle.verify.workers import Results

_RACERS = 5
_TURNS = 2400
_NEARBY = 4


def ties(subject: Subject, *, at: int, actives: tuple[int, ...]) -> Results:
    """For an examined card or house rule. Where two blanks change seats, that can matter only by breaking a tie."""
    rule, blanks = subject.examined[at], (ir.NO_CARD, ir.NO_CARD)
    actives = tuple(dict.fromkeys((ir.NO_CARD, *actives)))
    line_ups = ((rule.card, *blanks), *((active, rule.card, *blanks) for active in actives))
    settings = ((cards, track) for cards in line_ups for track in subject.tracks)
    positions = (AnyPosition(subject.web_of(cards, track), track, cards) for cards, track in settings)
    proof = settle(subject, (TwoSeatings(each, rule, memory_of(subject, rule)) for each in positions), searches=False)
    name, company = f"No tie is left to the seating by {rule.name}", list(map(subject.program.card_name, actives))
    scope = subject.scope(f"3 or 4 racers, with {listed(company, 'or')}", BRONZE_SCOPE)
    crowd = subject.scope(f"{_RACERS} racers", f"{_TURNS:,} turns")
    if case := proof.case or _tie_in_a_crowd(subject, rule):
        message = f"{rule.name} picks one racer where two can tie, and no rule says which"
        cards, detail = ((rule.name,), "tie") if rule.card != ir.NO_CARD else ((), f"tie {rule.name}")
        finding = Finding("order", "error", cards, tracks_of(subject, rule, case), message, detail=detail)
        shows = partial(is_its_doing, card=rule, memory=memory_of(subject, rule))
        return [
            turn_frequency(subject, with_both_seatings(subject.program, finding, case), shows, [rule]),
            Property(name, "refuted", scope if proof.case else crowd),
        ]
    scope += f"; only chains up to {proof.depth} deep" if 0 < proof.depth < math.inf else ""
    claim = Property(name, "proved" if proof.depth else "undecided", scope + SAMPLED * proof.is_sampled)
    return [claim, Property(name, "tested", crowd)] if _RACERS in subject.program.seats else [claim]


def _tie_in_a_crowd(subject: Subject, rule: ir.Rule) -> Case | None:
    turns = (improvise(subject.program, case, seed) for seed, case in enumerate(_crowded_turns(subject, rule)))
    with_it = (each for each in turns if each and any(x.reaction.clause.rule is rule for x in each.trace.firings))
    return next(filter(None, (confirmed(each, rule, memory_of(subject, rule)) for each in with_it)), None)


def _crowded_turns(subject: Subject, rule: ir.Rule) -> Iterator[Case]:
    """The last two racers do nothing, and mostly share a space."""
    causes = _setting_off(subject, rule)
    # Blanks are all alike to a power that goes by a racer's card.
    others = (card for card in subject.pool if card not in (rule.card, *causes))
    idlers = list(islice((card for card in others if is_idle_while_waiting(subject, card=card)), 2))
    pairs = [[f"{BLANK} {_RACERS - 1}", f"{BLANK} {_RACERS}"]]
    pairs += [list(map(subject.program.card_name, idlers))] if len(idlers) == 2 else []
    supplies = [_supply(subject, rule, card, track, pairs) for card in causes for track in subject.tracks]
    return map(next, islice(cycle(supplies), _TURNS if _RACERS in subject.program.seats else 0))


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
