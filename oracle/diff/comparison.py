"""Compares two sets of rules: a proof that they are equivalent, or the smallest position in which they part."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, islice, takewhile
from pathlib import Path
from typing import Literal

from oracle.diff.causes import Cause, causes
from oracle.diff.lockstep import in_lockstep
from oracle.diff.partings import Rivals
from oracle.diff.shapes import Shapes
from oracle.diff.twins import Twins
from oracle.engine.cases import Case
from oracle.engine.improvising import replayed
from oracle.engine.outcome import Outcome, play
from oracle.engine.tables import position_variables
from oracle.language import ir
from oracle.language.footprints import lasting_memory
from oracle.language.program import Program
from oracle.language.text import listed, read_text
from oracle.language.walking import nodes
from oracle.proofs.verdicts import Property
from oracle.verify.layouts import is_closed, room_for_terms, seatings, variable_key
from oracle.verify.sampling import Sampler
from oracle.verify.smallest import size, smallest
from oracle.verify.subject import tracks_text

_CLAIM = "They play alike"
# How many line-ups of each size are tried on the interpreter, and how many turns of each.
_LINE_UPS, _TURNS = 80, 12
_RACES = 60
# Z3 takes line-ups of up to this many racers, if they are few enough.
_MOST_RACERS, _MOST_SEATINGS = 3, 60
_SEEDS = 3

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
        is_one_game = shapes.of_game(left) == shapes.of_game(right)
        # A card changes too when a rule that only it uses does, so every card is looked at.
        cards = [card for card in rivals.cards if is_one_game and not _is_same_card(shapes, rivals, card)]
        if is_one_game and not cards:
            racers = f"{left.seats[0]} to {left.seats[-1]} racers, with any cards"
            return replace(
                result, verdict="equivalent", properties=[Property(_CLAIM, "proved", _scope(rivals, racers))]
            )
        hunt = _Hunt(rivals, cards, pool, progress)
        leads = sorted((case for case, *_ in result.changed), key=lambda case: len(case.racers))
        if case := hunt.find([case for case in leads if pool is None]):
            result.causes = causes(rivals, result.reworded) if left.name != right.name else []
            return replace(result, verdict="different", parting=_smallest_parting(rivals, case))
    is_settled = pool is not None and bool(hunt.proved) and hunt.proved[-1] == hunt.sizes[:2][-1]
    return replace(result, verdict="equivalent" if is_settled else "undecided", properties=hunt.properties())


def _is_same_card(shapes: Shapes, rivals: Rivals, card: int) -> bool:
    one, other = (shapes.of_rule(program, program.cards[card]) for program in (rivals.left, rivals.right))
    return one == other or in_lockstep(shapes, (rivals.left, rivals.right), card)


def _is_beyond_twins(program: Program) -> bool:
    """They lay out no table, and see what a die can show but not how often."""
    code = [each.body for each in program.actions.values()] + [each.body for each in program.reactions]
    return program.has_a_table or any(isinstance(node, ir.Draw) and node.weight for node in nodes(tuple(code)))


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
    found: dict[str, tuple[Outcome, Outcome]] = {}

    def shows(simpler: Case) -> Case | None:
        if parting := next(filter(None, (rivals.parting(simpler, seed) for seed in range(_SEEDS))), None):
            found[repr(parting[0].case)] = parting
        return parting[0].case if parting else None

    first = shows(case)
    assert first is not None
    parting = found[repr(smallest(rivals.left, first, shows))]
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
        self._turns = self._races = 0

    def find(self, leads: Sequence[Case]) -> Case | None:
        for done, racers in enumerate(self.sizes):
            self._progress("Comparing", done, len(self.sizes))
            if case := self._first(self._suspects(racers)):
                return case
            known = self._first(case for case in leads if len(case.racers) == racers)
            found = [case for case in (known, self._first(self._samples(racers))) if case]
            if found:
                return min(found, key=lambda case: size(self._rivals.left, case))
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
        orders = list(islice((order for cards in touched for order in seatings(cards)), _MOST_SEATINGS + 1))
        is_proved = len(orders) <= _MOST_SEATINGS and self._have_same_memory()
        is_proved &= all(is_closed(each, [each.card_named(name) for name in self._names]) for each in (left, right))
        for cards in orders[:_MOST_SEATINGS]:
            for tracks in self._rivals.tracks.values():
                twins = Twins(self._rivals, tracks, cards)
                yield from twins.suspects()
                is_proved &= twins.is_proved
        if is_proved and self.proved == self.sizes[: self.sizes.index(racers)]:
            self.proved.append(racers)

    def _have_same_memory(self) -> bool:
        """Turns that end alike make races that do, only if both sides carry the same things from turn to turn."""
        kept = (
            {variable_key(each, v) for v in each.variables if v.card == ir.NO_CARD and not v.per_turn}
            | {variable_key(each, v) for name in self._names for v in lasting_memory(each, each.card_named(name))}
            for each in (self._rivals.left, self._rivals.right)
        )
        return next(kept) == next(kept)

    def _sampler(self, racers: int, number: int) -> Sampler:
        """Each card of the pool has its turn."""
        chance, pool = self._chance, self._pool
        cards = [chance.choice(self._changed)] if self._changed else []
        others = [pool[number % len(pool)], *chance.sample(pool, min(racers, len(pool)))] if pool else []
        cards = list(dict.fromkeys([*cards, *others]))[:racers]
        track, _ = chance.choice(list(self._rivals.tracks.values()))
        return Sampler(self._rivals.left, track, cards + [ir.NO_CARD] * (racers - len(cards)), number, quick=True)

    def _samples(self, racers: int) -> Iterator[Case]:
        for number in range(_LINE_UPS if racers <= _MOST_RACERS else _LINE_UPS // 4):
            for case in islice(self._sampler(racers, number).scattered(), _TURNS):
                self._turns += 1
                yield case

    def _whole_races(self) -> Iterator[Case]:
        for number in range(_RACES if self.sizes else 0):
            self._races += 1
            yield self._sampler(self.sizes[number % len(self.sizes[:2])], number).from_start()

    def properties(self) -> list[Property]:
        named = listed([*self._names, "blanks"])
        sizes = " or ".join(map(str, self.proved))
        proved = [Property(_CLAIM, "proved", _scope(self._rivals, f"{sizes} racers, only {named}"))] * bool(sizes)
        cards = f"only {named}" if self._is_narrowed else "with any cards"
        tried = f"{self._turns:,} turns and {self._races} races of up to {max(self.sizes, default=0)} racers, {cards}"
        return [*proved, Property(_CLAIM, "tested", _scope(self._rivals, tried))]
