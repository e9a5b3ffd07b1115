"""Two games part at once if their dice differ. This looks further: for each rule, a turn in which it parts them."""

from __future__ import annotations

import random
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

from oracle.diff.partings import Rivals
from oracle.engine.cases import Case, Entrant
from oracle.engine.improvising import improvise, replayed
from oracle.engine.inputs import Question
from oracle.engine.names import Names
from oracle.engine.outcome import Outcome, play
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.footprints import Web
from oracle.language.program import Program
from oracle.language.walking import nodes
from oracle.search.shrink import shrink
from oracle.search.strategies import blank_positions, seated

_LINE_UPS, _TURNS, _RACERS, _POSITIONS = 300, 6, 3, 200


@dataclass(frozen=True)
class Cause:
    rules: tuple[ir.Rule, ...]
    sides: tuple[Outcome, Outcome]


@dataclass(frozen=True)
class _Steady:
    """Every die shows one face and every option is taken, so that it does not matter how often a game asks."""

    seed: int

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        return candidates[self.seed % len(candidates)]

    def answer(self, race: Race, question: Question) -> int | None:
        names = Names(race, race.names())
        ordered = sorted(question.candidates, key=lambda each: str(names.written(question.type, each)))
        return ordered[self.seed % len(ordered)]


def causes(rivals: Rivals, reworded: Collection[ir.Rule]) -> list[Cause]:
    """Each names a rule that no earlier one does. Only rules that the games do not share can."""
    left, right = rivals.left, rivals.right
    shared = {rule.name for rule in left.rules} & {rule.name for rule in right.rules}
    shared -= {rule.name for rule in reworded}
    tracks, chance = next(iter(rivals.tracks.values())), random.Random(0)
    narrow, track = min(zip((left, right), tracks, strict=True), key=lambda side: _length(side[0]))
    pool = [narrow.card_named(left.card_name(card)) for card in rivals.cards]
    if len(pool) < _RACERS or not all(_RACERS in each.seats for each in (left, right)):
        return []

    def both(case: Case, seed: int) -> tuple[Outcome, Outcome] | None:
        sides = [
            improvise(program, replace(case, track=each.name, dice=(), choices=()), inputs=_Steady(seed))
            for program, each in zip((left, right), tracks, strict=True)
        ]
        one, other = (side and play(side.names.race.program, side.case) for side in sides)
        return (one, other) if one and other else None

    def acting(sides: tuple[Outcome, Outcome]) -> dict[str, ir.Rule]:
        rules = [step.rule for side in sides for step in side.trace.steps]
        # A step is told under the card that took it, so the rules whose actions the card uses count too.
        rules += (rule for side in sides for each in side.trace.firings for rule in _tellers(each.reaction))
        return {rule.name: rule for rule in rules if rule.card == ir.NO_CARD and rule.name not in shared}

    plain = both(seated(narrow, Case("plain", (Entrant("", 1),) * _RACERS), [ir.NO_CARD] * _RACERS), 0)
    always = set(acting(plain)) if plain else set()

    def blamed(case: Case, seed: int) -> frozenset[str]:
        sides = both(case, seed)
        return frozenset(set(acting(sides)) - always if sides and _part_on_the_way(sides) else ())

    found: dict[frozenset[str], tuple[Case, int]] = {}
    # Games differ in how they end a chain, and few cards can make a long one, at close quarters.
    recurring = {each.clause.rule.card for each in Web(narrow, narrow.reactions).recurring().reactions}
    chained = [card for card in pool if card in recurring]
    in_a_row = Case("row", tuple(Entrant("", 1 + seat) for seat in range(_RACERS)))
    for number in range(_LINE_UPS):
        cards = chance.sample(chained if number % 2 and len(chained) >= _RACERS else pool, _RACERS)
        for seed, position in enumerate(chance.choices(blank_positions(narrow, _RACERS, _POSITIONS, 0), k=_TURNS)):
            position = in_a_row if number % 2 and seed < _RACERS else position
            case = replace(seated(narrow, position, cards), track=track.name)
            if names := blamed(case, seed):
                found.setdefault(names, (case, seed))

    def shrunk(names: frozenset[str], case: Case, seed: int) -> Cause:
        first = improvise(narrow, case)
        assert first is not None
        sides = both(shrink(narrow, first, lambda each: blamed(each.case, seed) == names).case, seed)
        assert sides is not None
        one, other = (
            play(game, replayed(game, each, "parting")) for game, each in zip((left, right), sides, strict=True)
        )
        return Cause(tuple(rule for name, rule in acting(sides).items() if name in names), (one, other))

    kept: list[frozenset[str]] = []
    for names in sorted(found, key=len):
        kept += [names] * (not names <= frozenset().union(*kept))
    return [shrunk(names, *found[names]) for names in kept]


@cache
def _tellers(code: ir.Reaction | ir.Action) -> tuple[ir.Rule, ...]:
    found: dict[ir.Rule, None] = {}
    for node in nodes(code.body):
        if isinstance(node, ir.Tell):
            found[node.rule] = None
        elif isinstance(node, ir.Call):
            found |= dict.fromkeys(_tellers(node.action))
    return tuple(found)


def _length(program: Program) -> int:
    return program.variable_named("space").range.high


def _part_on_the_way(sides: tuple[Outcome, Outcome]) -> bool:
    """Boards of different lengths part at the line, which tells nothing."""
    one, other = (side.summary() for side in sides)
    return not (one["places"] or other["places"]) and any(one[key] != other[key] for key in ("at", "tripped", "next"))
