"""The cases to try. Hypothesis draws positions of powerless racers, and cards are seated in them to meet a goal."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from oracle.conform.coverage import cards_at_work
from oracle.conform.turns import SPARE_DICE, completed
from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import Program, Track
from oracle.search import strategies

# Hypothesis keeps nothing on disk, and judges nothing but the examples.
_POSITIONS_OF_A_SIZE = 60
_TURNS_IN_COMPANY = 30
_OTHER_LUCK = 24
_TURNS_OF_A_PAIR = range(2, 20)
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
        # For each card, the turns in which it acted with little company.
        self._showcases: dict[int, list[Outcome]] = {card: [] for card in plan.cards}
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
                yield replace(outcome, case=replace(outcome.case, id=f"conform-{next(numbers)}"))
            self.goals_done += 1

    # ---- Goals ----

    def _board(self) -> Iterator[Outcome | None]:
        """With no powers, from every space of every track."""
        for track, space, _ in itertools.product(self._plan.tracks, self._spaces, range(3)):
            yield self._turn([], 2, track=track, space=space)

    def _card(self, card: int) -> Iterator[Outcome | None]:
        """It plays from every space, then sits anywhere among others. Turns in which it acted are then varied."""
        turns = [self._turn([card], 2, space=space, leads=True) for space in self._spaces]
        turns += [self._turn([card], 2 + number % 2) for number in range(_TURNS_IN_COMPANY)]
        others = [other for other in self._plan.cards if other != card]
        if others and not any(turn and card in cards_at_work(turn) for turn in turns):
            # Its power feeds on other powers.
            turns += [self._turn([card, self._chance.choice(others)], 2) for _ in range(2 * _TURNS_IN_COMPANY)]
        yield from turns
        showcases = self._showcases[card] = [turn for turn in turns if turn and card in cards_at_work(turn)]
        if not showcases:
            return
        for track, spot in self._landmarks() * 2:
            yield self._completed(self._ending_on(spot, self._chance.choice(showcases).case, track))
        for _ in range(_OTHER_LUCK):
            case = self._chance.choice(showcases).case
            later_dice = case.dice[1:-SPARE_DICE]
            yield self._completed(replace(case, dice=case.dice[: bool(later_dice)], choices=()))

    def _pair(self, pair: tuple[int, int]) -> Iterator[Outcome | None]:
        """Until both powers act in one turn. That takes one of them to act out of turn."""
        showcases = [self._showcases[card] for card in pair]
        interfering = [[each for each in self._showcases[card] if each.names.race.cards[0] != card] for card in pair]
        is_done = not (all(showcases) and any(interfering))
        for number in range(_TURNS_OF_A_PAIR.stop):
            if is_done and number >= _TURNS_OF_A_PAIR.start:
                return
            one, other, way = number % 2, 1 - number % 2, number // 2 % 4
            if is_done or way == 3:
                outcome = self._turn([pair[one], pair[other]], 2 + (number > 8), leads=True)
            elif way and interfering[other]:
                guest = self._chance.choice(interfering[other])
                outcome = self._spliced(self._chance.choice(showcases[one]), guest, pair[other])
            else:
                outcome = self._joined(self._chance.choice(interfering[one] or showcases[one]), pair[one], pair[other])
            is_done |= outcome is not None and cards_at_work(outcome).issuperset(pair)
            yield outcome

    def _crowd(self) -> Iterator[Outcome | None]:
        size = self._chance.choice(self._program.seats)
        yield self._turn(self._chance.sample(self._plan.cards, min(size, len(self._plan.cards))), size)

    # ---- Turns ----

    def _turn(
        self, cards: list[int], size: int, track: Track | None = None, space: int | None = None, leads: bool = False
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
                others[seat] = replace(racer, at=self._on_the_track(at + gap))
        first = replace(first, at=at, tripped=first.tripped and space is None)
        case = replace(case, racers=(first, *others), track=(track or chance.choice(self._plan.tracks)).name)
        return self._completed(with_cards(self._program, case, line_up))

    def _completed(self, case: Case) -> Outcome | None:
        return completed(self._program, case, self._chance.getrandbits(32), self._chance.choice(_EAGERNESS))

    def _landmarks(self) -> list[tuple[Track, int]]:
        """Each marked space, then the last space, the line and just beyond it."""
        tracks, line = self._plan.tracks, self._spaces.stop
        marked = [(track, space) for track in tracks for values in track.markings.values() for space in values]
        return [*marked, *((tracks[0], line + beyond) for beyond in (-1, 0, 1))]

    def _ending_on(self, spot: int, case: Case, track: Track) -> Case:
        """Everyone is shifted, so that the first die alone would bring whoever plays to the spot."""
        shift = spot - (case.racers[0].at or 0) - (die if isinstance(die := case.dice[0], int) else 0)
        racers = (
            replace(racer, at=self._on_the_track(racer.at + shift))
            if racer.at is not None and racer.at in self._spaces
            else racer
            for racer in case.racers
        )
        return replace(case, racers=tuple(racers), track=track.name)

    def _joined(self, showcase: Outcome, star: int, card: int) -> Outcome | None:
        """The card takes the first seat that is not the star's."""
        cards = list(showcase.names.race.cards)
        if card not in cards:
            cards[(cards[0] == star) % len(cards)] = card
        return self._completed(replace(with_cards(self._program, showcase.case, cards), choices=()))

    def _spliced(self, showcase: Outcome, guest: Outcome, card: int) -> Outcome | None:
        """The card joins in, as far from whoever plays as in the guest turn, and perhaps with its first die."""
        case, cards = showcase.case, showcase.names.race.cards
        if card in cards or len(cards) + 1 not in self._program.seats:
            return None
        racer = guest.case.racers[guest.names.race.cards.index(card)]
        gap = (racer.at or 0) - (guest.case.racers[0].at or 0)
        racer = replace(racer, at=self._on_the_track((case.racers[0].at or 0) + gap))
        dice = self._chance.choice((case.dice, guest.case.dice))[:1]
        return self._completed(replace(case, racers=(*case.racers, racer), dice=dice, choices=()))

    def _on_the_track(self, space: int) -> int:
        return min(max(space, 0), self._spaces[-1])

    def _drawn(self, size: int) -> Sequence[Case]:
        return strategies.blank_positions(self._program, size, _POSITIONS_OF_A_SIZE, self._plan.seed + size)
