"""Compares two sets of rules: a proof that they are equivalent, or the smallest position in which they part."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, islice, permutations, takewhile
from pathlib import Path
from typing import Literal

from oracle.diff.causes import Cause, causes
from oracle.diff.lockstep import in_lockstep
from oracle.diff.partings import Rivals
from oracle.diff.shapes import Shapes
from oracle.diff.twins import Twins, variable_key
from oracle.engine.budget import Budget
from oracle.engine.cases import Case, Entrant
from oracle.engine.improvising import replayed
from oracle.engine.outcome import Outcome, play
from oracle.engine.race import Race
from oracle.engine.tables import position_variables
from oracle.language import ir
from oracle.language.footprints import holdings, lasting_memory, of_reaction
from oracle.language.program import Program
from oracle.language.text import listed, read_text
from oracle.language.walking import nodes
from oracle.proofs.scopes import tracks_text
from oracle.proofs.verdicts import Obligations, Property, Trials, judged
from oracle.search.shrink import shrink
from oracle.search.strategies import blank_positions, seated
from oracle.symbolic.room import room_for_terms

_CLAIM = "They play alike"
# How many line-ups of each size are tried on the interpreter, and how many turns of each.
_LINE_UPS, _TURNS = 80, 12
_RACES, _TURNS_OF_A_RACE, _POSITIONS = 60, 150, 100
# Z3 takes line-ups of up to this many racers, if they are few enough.
_MOST_RACERS, _MOST_SEATINGS = 3, 60
_SEEDS = 3
# Somebody is waiting for the answer, so each line-up gets only a part of the usual.
_BUDGET = Budget().times(steps=0.3)

Progress = Callable[[str, int, int], None]


@dataclass
class Comparison:
    verdict: Literal["equivalent", "different", "undecided"] = "undecided"
    # The cards and rules that are written differently.
    reworded: list[ir.Rule] = field(default_factory=list)
    # The same case on each side, replayed.
    parting: tuple[Outcome, Outcome] | None = None
    properties: list[Property] = field(default_factory=list)
    # Between two games, further partings, each with the rules that make it.
    causes: list[Cause] = field(default_factory=list)
    saved: int = 0
    changed: list[tuple[Case, Outcome | None, Outcome | None]] = field(default_factory=list)


def compare(
    left: Program,
    right: Program,
    saved: Sequence[Case] = (),
    pool: Sequence[int] | None = None,
    progress: Progress = lambda what, done, total: None,
) -> Comparison:
    """`pool` is the only other cards in play. With one, a proof for its line-ups of up to three settles it."""
    rivals, shapes, result = Rivals(left, right), Shapes(), Comparison(saved=len(saved))
    result.changed = [(case, *outcomes) for case in saved if (outcomes := rivals.changed(case))]
    with room_for_terms():
        result.reworded = _reworded(rivals)
        alike = Obligations(_scope(rivals, f"{left.seats[0]} to {left.seats[-1]} racers, with any cards"))
        is_one_game = alike.discharge("the game", by_its_text=lambda: shapes.of_game(left) == shapes.of_game(right))
        # A card changes too when a rule that only it uses does, so every card is looked at.
        cards = [card for card in rivals.cards if is_one_game and not _is_same_card(shapes, rivals, card, alike)]
        if alike.are_discharged:
            return replace(result, verdict="equivalent", properties=[judged(_CLAIM, Trials("", ()), alike)])
        hunt = _Hunt(rivals, cards, pool, progress)
        leads = sorted((case for case, *_ in result.changed), key=lambda case: len(case.racers))
        if case := hunt.find([case for case in leads if pool is None]):
            result.causes = causes(rivals, result.reworded) if left.name != right.name else []
            return replace(result, verdict="different", parting=_smallest_parting(rivals, case))
    is_settled = pool is not None and bool(hunt.proved) and hunt.proved[-1] == hunt.sizes[:2][-1]
    return replace(result, verdict="equivalent" if is_settled else "undecided", properties=hunt.properties())


def _is_same_card(shapes: Shapes, rivals: Rivals, card: int, into: Obligations) -> bool:
    one, other = (shapes.of_rule(program, program.cards[card]) for program in (rivals.left, rivals.right))
    return into.discharge(
        rivals.left.card_name(card),
        by_its_text=lambda: one == other,
        in_lockstep=lambda: in_lockstep(shapes, (rivals.left, rivals.right), card),
    )


def _is_beyond_twins(program: Program) -> bool:
    """They lay out no table, and see what a die can show but not how often."""
    code = [each.body for each in program.actions.values()] + [each.body for each in program.reactions]
    return program.has_a_table or any(isinstance(node, ir.Draw) and node.weight for node in nodes(tuple(code)))


def _lends_powers(program: Program, names: Sequence[str]) -> bool:
    """If so, these cards' own powers are not all that is in play."""
    in_play = (
        each for each in program.reactions if each.clause.rule.card in (ir.NO_CARD, *map(program.card_named, names))
    )
    return any(holdings(program) & of_reaction(each, program).writes for each in in_play)


def _reworded(rivals: Rivals) -> list[ir.Rule]:
    left, right = rivals.left, rivals.right
    pairs = (
        (one, other)
        for mine, theirs in ((left.cards, right.cards), (left.rules, right.rules))
        for one in mine
        for other in theirs
        if one.name == other.name and one.place != other.place
    )
    return [one for one, other in pairs if _source(one) != _source(other)]


def _source(rule: ir.Rule) -> list[str]:
    """The words of the lines that are indented under its heading."""
    lines = read_text(Path(rule.place.path)).split("\n")[rule.place.line :]
    return " ".join(takewhile(lambda line: not line[:1].isalpha(), lines)).split()


def _scope(rivals: Rivals, racers: str) -> str:
    left, right = rivals.left, rivals.right
    edition = [f"edition {left.edition}"] if left.edition and left.edition == right.edition else []
    return ", ".join([racers, tracks_text(left, list(rivals.tracks)), *edition])


def _smallest_parting(rivals: Rivals, case: Case) -> tuple[Outcome, Outcome]:
    def parting_of(case: Case) -> tuple[Outcome, Outcome] | None:
        return next(filter(None, (rivals.parting(case, seed) for seed in range(_SEEDS))), None)

    first = parting_of(case)
    assert first is not None

    def shows(each: Outcome) -> bool:
        """A racer with no rival left would be a poor example."""
        return sum(racer.at is not None for racer in each.case.racers) > 1 and bool(parting_of(each.case))

    parting = parting_of(shrink(rivals.left, first[0], shows).case) or first
    one, other = (play(each.names.race.program, replayed(each.names.race.program, each, "parting")) for each in parting)
    return one, other


class _Hunt:
    """Goes by the number of racers: for each, Z3 on the plainest line-ups, then the interpreter on others."""

    def __init__(self, rivals: Rivals, changed: list[int], pool: Sequence[int] | None, progress: Progress) -> None:
        self._rivals, self._changed, self._progress = rivals, changed, progress
        self._is_narrowed, self._chance = pool is not None, random.Random(0)
        self._pool = [card for card in rivals.cards if card not in changed and (pool is None or card in pool)]
        self.sizes = [size for size in rivals.left.seats if size in rivals.right.seats]
        self.proved: list[int] = []
        self._discharged: list[tuple[str, str]] = []
        self._turns = self._races = 0

    def find(self, leads: Sequence[Case]) -> Case | None:
        for done, racers in enumerate(self.sizes):
            self._progress("Comparing", done, len(self.sizes))
            if case := self._first(self._suspects(racers)):
                return case
            if case := self._first(
                chain((each for each in leads if len(each.racers) == racers), self._samples(racers))
            ):
                return case
        return self._first(self._whole_races())

    def _first(self, cases: Iterable[Case]) -> Case | None:
        """The case as it was played, so that it parts again under the first seed."""
        for case in cases:
            parting = self._rivals.parting(case, self._chance.getrandbits(30))
            if parting and any(self._rivals.parting(parting[0].case, seed) for seed in range(_SEEDS)):
                return parting[0].case
        return None

    @property
    def _solved_for(self) -> list[int]:
        return [*self._changed, *self._pool * self._is_narrowed]

    @property
    def _names(self) -> list[str]:
        return [self._rivals.left.card_name(card) for card in self._solved_for]

    def _suspects(self, racers: int) -> Iterator[Case]:
        left, right = self._rivals.left, self._rivals.right
        positions = [[variable_key(each, v) for v in position_variables(each)] for each in (left, right)]
        if racers > _MOST_RACERS or positions[0] != positions[1] or any(map(_is_beyond_twins, (left, right))):
            return
        picks = (pick for count in range(racers + 1) for pick in combinations(self._solved_for, count))
        line_ups = (pick + (ir.NO_CARD,) * (racers - len(pick)) for pick in picks)
        touched = (cards for cards in line_ups if not self._changed or set(cards) & set(self._changed))
        orders = list(
            islice((order for cards in touched for order in dict.fromkeys(permutations(cards))), _MOST_SEATINGS + 1)
        )
        is_covered = len(orders) <= _MOST_SEATINGS and self._have_same_memory()
        is_covered &= not any(_lends_powers(each, self._names) for each in (left, right))
        obligations = Obligations("")
        for cards in orders[:_MOST_SEATINGS]:
            for name, tracks in self._rivals.tracks.items():
                twins = Twins(self._rivals, tracks, cards, _BUDGET.steps)
                yield from twins.suspects()
                obligations.discharge(f"{cards} on {name}", side_by_side=twins.are_alike)
        if is_covered and obligations.are_discharged and self.proved == self.sizes[: self.sizes.index(racers)]:
            self.proved.append(racers)
            self._discharged += obligations.discharged

    def _have_same_memory(self) -> bool:
        """Turns that end alike make races that do, only if both sides carry the same things from turn to turn."""
        kept = (
            {variable_key(each, v) for v in each.variables if v.card == ir.NO_CARD and not v.per_turn}
            | {variable_key(each, v) for name in self._names for v in lasting_memory(each, each.card_named(name))}
            for each in (self._rivals.left, self._rivals.right)
        )
        return next(kept) == next(kept)

    def _line_up(self, racers: int, number: int) -> list[int]:
        """Each card of the pool has its turn."""
        chance, pool = self._chance, self._pool
        cards = [chance.choice(self._changed)] if self._changed else []
        others = [pool[number % len(pool)], *chance.sample(pool, min(racers, len(pool)))] if pool else []
        return [*dict.fromkeys([*cards, *others]), *[ir.NO_CARD] * racers][:racers]

    def _samples(self, racers: int) -> Iterator[Case]:
        left, chance = self._rivals.left, self._chance
        for number in range(_LINE_UPS if racers <= _MOST_RACERS else _LINE_UPS // 4):
            cards, track = self._line_up(racers, number), chance.choice(list(self._rivals.tracks))
            for position in chance.choices(blank_positions(left, racers, _POSITIONS, 0), k=_TURNS):
                self._turns += 1
                yield replace(seated(left, position, chance.sample(cards, racers)), track=track)

    def _whole_races(self) -> Iterator[Case]:
        left, chance = self._rivals.left, self._chance
        for number in range(_RACES if self.sizes else 0):
            self._races += 1
            cards = self._line_up(self.sizes[number % len(self.sizes[:2])], number)
            names = Race.new(left, left.tracks[0], tuple(chance.sample(cards, len(cards)))).names()
            racers, track = tuple(Entrant(name, 0) for name in names), chance.choice(list(self._rivals.tracks))
            yield Case("trial", racers, track, turns=_TURNS_OF_A_RACE, start=True)

    def properties(self) -> list[Property]:
        named = listed([*self._names, "blanks"])
        sizes = " or ".join(map(str, self.proved))
        cards = f"only {named}" if self._is_narrowed else "with any cards"
        tried = f"{self._turns:,} turns and {self._races} races of up to {max(self.sizes, default=0)} racers, {cards}"
        trials = Trials(_scope(self._rivals, tried), ("hypothesis",))
        proof = Obligations(_scope(self._rivals, f"{sizes} racers, only {named}"), discharged=self._discharged)
        return [judged(_CLAIM, trials, proof)] * bool(sizes) + [judged(_CLAIM, trials)]
