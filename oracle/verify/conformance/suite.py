"""The cases to try. Hypothesis draws positions of powerless racers, and cards are seated in them to meet a goal."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import hypothesis
from hypothesis import strategies as st

from oracle.engine import strategies
from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import Program, Track
from oracle.verify.conformance.coverage import cards_at_work
from oracle.verify.conformance.turns import completed

# Hypothesis keeps nothing on disk, and judges nothing but the examples.
SETTINGS = hypothesis.settings(
    database=None,
    deadline=None,
    derandomize=False,
    suppress_health_check=list(hypothesis.HealthCheck),
    verbosity=hypothesis.Verbosity.quiet,
)

_POSITIONS_OF_A_SIZE = 100
_TURNS_IN_COMPANY = 30
_TURNS_OF_A_PAIR = range(2, 13)
_EAGERNESS = (1, 1, 0.7, 0.3)
# Where the others stand from the racer who plays, in a huddle: on its space, or within a roll.
_HUDDLE = (0, 0, 1, 2, 3, -1, 4, 1, 5, -2)


@dataclass(frozen=True)
class Plan:
    program: Program
    cards: tuple[int, ...]
    tracks: tuple[Track, ...]
    seed: int = 0
    # How many turns with line-ups drawn at random follow the aimed ones.
    random_turns: int = 500


def with_cards(program: Program, case: Case, cards: Sequence[int]) -> Case:
    names = Race.new(program, program.tracks[0], tuple(cards)).names()
    return replace(case, racers=tuple(replace(r, card=name) for r, name in zip(case.racers, names, strict=True)))


class Suite:
    """Small line-ups come first. Each turn is played by the interpreter as it is taken."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._program = plan, plan.program
        self._chance = random.Random(plan.seed)
        self._spaces = range(plan.program.variable_named("space").range.high)
        self._positions: dict[int, list[Case]] = {}
        # What has been learnt so far: the first dice with which each card acted, and who acted out of turn.
        self._lucky_dice: dict[int, list[int | str]] = {}
        self._interfering: set[int] = set()
        self._pairs = list(itertools.combinations(plan.cards, 2))
        self.goals = 1 + len(plan.cards) + len(self._pairs) + plan.random_turns
        self.goals_done = 0

    def __iter__(self) -> Iterator[Outcome]:
        goals = itertools.chain(
            [self._board()],
            map(self._card, self._plan.cards),
            map(self._pair, self._pairs),
            (self._crowd() for _ in range(self._plan.random_turns)),
        )
        numbers = itertools.count(1)
        for goal in goals:
            for outcome in filter(None, goal):
                for card in cards_at_work(outcome):
                    self._lucky_dice.setdefault(card, []).append(outcome.case.dice[0])
                self._interfering |= cards_at_work(outcome) - {outcome.names.race.cards[0]}
                yield replace(outcome, case=replace(outcome.case, id=f"conform-{next(numbers)}"))
            self.goals_done += 1

    # ---- Goals ----

    def _board(self) -> Iterator[Outcome | None]:
        """With no powers, from every space of every track."""
        for track, space, _ in itertools.product(self._plan.tracks, self._spaces, range(3)):
            yield self._turn([], 2, track=track, space=space)

    def _card(self, card: int) -> Iterator[Outcome | None]:
        """It plays from every space, then sits anywhere among others."""
        for space in self._spaces:
            yield self._turn([card], 2, space=space, leads=True)
        for number in range(_TURNS_IN_COMPANY):
            yield self._turn([card], 2 + number % 2)

    def _pair(self, pair: tuple[int, int]) -> Iterator[Outcome | None]:
        """Until both powers act in one turn, if what has been learnt leaves any hope of that."""
        orders = [list(order) for order in (pair, pair[::-1]) if order[1] in self._interfering]
        is_done = not orders or not self._lucky_dice.keys() >= set(pair)
        orders = [list(pair), list(pair[::-1])] if is_done else orders
        for number in range(1, _TURNS_OF_A_PAIR.stop):
            lucky = self._lucky_dice.get(self._chance.choice(pair), [])
            dice = tuple(self._chance.sample(lucky, min(len(lucky), 1)))
            size, leads = 3 if number % 3 == 0 else 2, number % 6 > 0
            yield (outcome := self._turn(orders[number % len(orders)], size, leads=leads, dice=dice))
            is_done |= outcome is not None and cards_at_work(outcome).issuperset(pair)
            if is_done and number >= _TURNS_OF_A_PAIR.start:
                return

    def _crowd(self) -> Iterator[Outcome | None]:
        size = self._chance.choice(self._program.seats)
        yield self._turn(self._chance.sample(self._plan.cards, min(size, len(self._plan.cards))), size)

    # ---- Turns ----

    def _turn(
        self,
        cards: list[int],
        size: int,
        track: Track | None = None,
        space: int | None = None,
        leads: bool = False,
        dice: tuple[int | str, ...] = (),
    ) -> Outcome | None:
        """With `leads`, the first of the cards plays. With `space`, whoever plays stands there."""
        chance, seats = self._chance, self._program.seats
        size = min(max(size, seats[0]), seats[-1])
        line_up = [*cards, *[ir.NO_CARD] * size][:size]
        line_up[leads:] = chance.sample(line_up[leads:], size - leads)
        case = chance.choice(self._drawn(size))
        first, *others = case.racers
        # Hypothesis favours the first spaces, and a race uses them all.
        at = space if space is not None else first.at if chance.random() < 0.3 else chance.choice(self._spaces)
        assert at is not None and first.at is not None
        is_huddle = chance.random() < 0.6
        for seat, racer in enumerate(others):
            if racer.at is not None and racer.at in self._spaces:
                gap = chance.choice(_HUDDLE) if is_huddle else racer.at - first.at
                others[seat] = replace(racer, at=min(max(at + gap, 0), self._spaces[-1]))
        first = replace(first, at=at, tripped=first.tripped and space is None)
        case = replace(case, racers=(first, *others), dice=dice, track=(track or chance.choice(self._plan.tracks)).name)
        return completed(
            self._program, with_cards(self._program, case, line_up), chance.getrandbits(32), chance.choice(_EAGERNESS)
        )

    def _drawn(self, size: int) -> list[Case]:
        if size not in self._positions:
            drawn = self._positions[size] = []

            @hypothesis.seed(self._plan.seed + size)
            @hypothesis.settings(SETTINGS, max_examples=_POSITIONS_OF_A_SIZE, phases=[hypothesis.Phase.generate])
            @hypothesis.given(strategies.positions(self._program, st.just((ir.NO_CARD,) * size)))
            def keep(case: Case) -> None:
                drawn.append(case)

            keep()
        return self._positions[size]
