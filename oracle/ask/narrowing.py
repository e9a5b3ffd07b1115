"""Keeps the endings of a position in which all that a question gives comes true, and says in which the asked holds."""

from __future__ import annotations

from dataclasses import dataclass, replace

from oracle.ask import clauses as said
from oracle.ask.clauses import Unread
from oracle.ask.positions import Situation
from oracle.ask.situations import bounded_endings
from oracle.engine.cases import Case
from oracle.engine.endings import Ending, as_seen
from oracle.engine.outcome import Outcome, play
from oracle.engine.rulesets import Ruleset
from oracle.language.errors import BadInput


@dataclass(frozen=True)
class Narrowed:
    case: Case
    endings: list[Ending]
    # For each of them.
    holds: list[bool]


def narrowed(ruleset: Ruleset, found: Situation, *, open_choices: bool) -> Narrowed:
    """If the question does not say whose turn it is, it is the first racer's in whose turn its words make sense."""
    from oracle.ask.sites import with_probes
    from oracle.ask.watching import Bell, Watch

    places = [each for each in found.question.given if each.verb == said.SPACE and not each.is_negated]
    places = [each for each in places if any(each.subject in one.racers for one in found.watched)]
    ask = found.question.ask if found.question.asked else "what"
    question = replace(
        found.question, ask=ask, about=None, race=None, is_closed=False, clauses=(*places, *found.watched)
    )
    program = Watch(*with_probes(ruleset), question).for_play()

    def verdict(outcome: Outcome) -> bool | None:
        rung = [each.holds for each in outcome.trace.alarms if isinstance(each, Bell)]
        return any(rung) if rung else None

    tried, racers = [], found.case.racers
    for first in range(len(racers) - found.extras) if found.has_any_player else [0]:
        case = replace(found.case, racers=(*racers[first:], *racers[:first]))
        try:
            every = bounded_endings(program, case, open_choices, lambda each: (as_seen(each), verdict(each)))
        except BadInput:
            if first == 0 and not found.has_any_player:
                raise
            continue
        if kept := [each for each in every if verdict(each.outcome) is not None]:
            whole = sum(each.chance for each in kept)
            plain = [
                replace(each, outcome=play(ruleset.program, each.outcome.case), chance=each.chance / whole)
                for each in kept
            ]
            tried.append(Narrowed(case, plain, [bool(verdict(each.outcome)) for each in kept]))
    if not tried:
        raise Unread("not from there")
    return min(tried, key=lambda each: (all(ending.spare for ending in each.endings), not any(each.holds)))
