"""Which of a game's assumptions a result rests on. They are the rules, cards and tracks whose basis is `assumed`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.program import Program, Track


def assumptions(program: Program, tracks: Iterable[Track]) -> list[ir.Rule]:
    rules = (*program.rules, *(track.rule for track in tracks), *program.cards)
    return [rule for rule in rules if ir.ASSUMED in rule.basis]


def assumed_in(outcome: Outcome) -> list[ir.Rule]:
    """The track, the rules that acted, and those whose definitions these use, needed in this turn or not."""
    race, trace = outcome.names.race, outcome.trace
    if not (candidates := assumptions(race.program, [race.track])):
        return []
    used = [race.track.rule, *(step.rule for step in trace.steps if step.kind != "happened")]
    used += (firing.reaction.clause.rule for firing in trace.firings)
    if any(count > 1 for count in Counter(firing.parent for firing in trace.firings).values()):
        used.append(race.program.policies.order_rule)
    return assumed_among(candidates, used)


def assumed_among(candidates: Iterable[ir.Rule], rules: Iterable[ir.Rule]) -> list[ir.Rule]:
    """Those that are one of the rules, or whose definitions these use."""
    used, seen = list(rules), set()
    while used:
        if (rule := used.pop()) not in seen:
            seen.add(rule)
            used += rule.rests_on
    return [rule for rule in candidates if rule in seen]
