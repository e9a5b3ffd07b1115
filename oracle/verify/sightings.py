"""Loops that were played on the interpreter, and the searches that turn them up in one line-up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise, permutations

from oracle.engine.cases import Case
from oracle.engine.compiled.sweep import Positions, sweep
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.verify.blame import Inquiry, Loop, first_loop
from oracle.verify.footprints import lasting_memory
from oracle.verify.sampling import Sampler
from oracle.verify.shrinking import shrink
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise

SWEPT_RACERS = 3
# A duel that leads to another can go millions of ways. A sweep that meets such a turn is not complete.
_MOST_WAYS = 200


@dataclass(frozen=True)
class Sighting:
    """Cards and rules are given by name."""

    needs: frozenset[str]
    fires: frozenset[str]
    avoidable: bool
    is_new: bool
    case: Case


@dataclass
class Bag:
    """What has come of one line-up on one track."""

    proved: bool = False
    # Every turn of `SWEPT_RACERS` was played, and the loop rule cut none.
    exhausted: bool = False
    out_of_effort: bool = False
    turns: int = 0
    sightings: list[Sighting] = field(default_factory=list)


class Search:
    """Each search says whether it found a loop that settles this line-up."""

    def __init__(self, subject: Subject, cards: tuple[int, ...], track: int, bag: Bag, thorough: bool = True) -> None:
        self._thorough = thorough and subject.deep
        self.subject, self.program, self.cards, self.bag = subject, subject.program, cards, bag
        self.track = subject.program.tracks[track]
        self.sizes = range(max(len(cards), self.program.seats[0]), self.program.seats[-1] + 1)
        self._samplers: dict[int, Sampler] = {}

    def sampler(self, racers: int) -> Sampler:
        if racers not in self._samplers:
            blanks = (ir.NO_CARD,) * (racers - len(self.cards))
            quick = not any(lasting_memory(self.program, rule.card) for rule in self.subject.new)
            self._samplers[racers] = Sampler(self.program, self.track, self.cards + blanks, quick=quick)
        return self._samplers[racers]

    def at_random(self, trials: int) -> bool:
        sizes = [size for size in self.sizes if size > SWEPT_RACERS or not self.bag.exhausted][:2]
        return any(self.among(islice(self.sampler(size).scattered(), trials // len(sizes))) for size in sizes)

    def led_into(self, trials: int, most_cards: int | None = None, around: Sequence[int] = ()) -> bool:
        """A loop may need one more card to set it going, which then has no part in it."""
        reactions = self.subject.web_of(self.cards, self.track).recurring().reactions
        starters = (self.subject.starting_cards(each)[1:] for each in reactions if each.clause.rule.card != ir.NO_CARD)
        others = ([card for card in cards if card not in self.cards][:most_cards] for cards in starters)
        for card in dict.fromkeys(chain.from_iterable(others)) if len(self.cards) < self.sizes[-1] else ():
            blanks = (ir.NO_CARD,) * min(max(len(around), 2) - len(self.cards), self.sizes[-1] - len(self.cards) - 1)
            sampler = Sampler(self.program, self.track, (*self.cards, *blanks, card), seed=card, quick=True)
            spaces = [*around[: len(sampler.cards) - 1], -1] if around else ()
            if self.among(islice(sampler.scattered(spaces), trials)):
                return True
        return False

    def everywhere(self) -> bool:
        """On the compiled engine. It starts from fresh memories, so those must be some that a race can have."""
        if SWEPT_RACERS not in self.sizes or not self.sampler(SWEPT_RACERS).can_be_fresh():
            return False
        self.bag.exhausted = True
        return self.among(self._cut_turns())

    def _cut_turns(self) -> Iterator[Case]:
        for seating in dict.fromkeys(permutations(self.sampler(SWEPT_RACERS).cards)):
            positions = Positions(self.program, self.track, seating)
            every = positions.upright
            # A sweep lists the first cuts that it meets, so it is taken in stretches to see some from all over.
            stretches = 10 if self._thorough else 2
            for low, high in pairwise(len(every) * part // stretches for part in range(stretches + 1)):
                found = sweep(positions, every[low:high], listed=1, most_turns=_MOST_WAYS)
                self.bag.turns += found.turns
                self.bag.exhausted &= not (found.undecided or found.turns_with_a_cut)
                yield from (turn.case() for turn in found.listed)
                if found.undecided:
                    return

    def among(self, cases: Iterable[Case]) -> bool:
        for case in cases:
            self.bag.turns += 1
            outcome = improvise(self.program, case, seed=self.bag.turns)
            if not (outcome and outcome.trace.cuts):
                continue
            self.bag.exhausted = False
            inquiry = Inquiry(outcome, self.subject.new)
            if not self._is_old_news(inquiry) and (loop := inquiry.loop()):
                self._keep(outcome, loop)
                if self._is_new(loop) and (not loop.avoidable or len(loop.needs) >= len(self.cards)):
                    return True
        return False

    def _is_old_news(self, inquiry: Inquiry) -> bool:
        """One printed loop in a line-up is enough to know, and one more if a new card fires along."""
        fires = {rule.name for rule in inquiry.fires}
        known = any(not each.is_new and fires <= each.fires for each in self.bag.sightings)
        return known and inquiry.clears_the_suspects()

    def _is_new(self, loop: Loop) -> bool:
        return self.subject.is_all_new(self.track) or not loop.needs.isdisjoint(self.subject.new)

    def _keep(self, outcome: Outcome, loop: Loop) -> None:
        needs, fires = (frozenset(rule.name for rule in rules) for rules in (loop.needs, loop.fires))
        if any((needs, loop.avoidable) == (s.needs, s.avoidable) and fires <= s.fires for s in self.bag.sightings):
            return
        if self._is_new(loop) or fires:
            outcome = shrink(self.program, outcome, lambda other: first_loop(other, self.subject.new) == loop)
        self.bag.sightings.append(Sighting(needs, fires, loop.avoidable, self._is_new(loop), outcome.case))
