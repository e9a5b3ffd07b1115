"""Loops that were played on the interpreter, and the searches that turn them up in one line-up."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise, permutations

from oracle.compiled.sweep import CutTurn, Positions, Sweep, sweep
from oracle.compiled.turns import Picks
from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.verify.blame import Inquiry, Loop, first_loop
from oracle.verify.cuts import MOST_WAYS, most_telling
from oracle.language.footprints import lasting_memory
from oracle.verify.sampling import Sampler
from oracle.verify.shrinking import shrink
from oracle.verify.subject import Subject
from oracle.verify.trials import MOST_FIRINGS, improvise

SWEPT_RACERS = 3
# A trial is one seating and one set of memories, with the waiting racers in so many arrangements.
_ARRANGEMENTS = 30
# Where there are too many positions to number, the interpreter plays so many turns instead.
_TURNS_A_TRIAL = 7
# Telling what a cut needs is slow, so a search looks into only so many.
_PATIENCE = 8
_SHORT = 60
# Where positions are only sampled, one that has more ways than this gets so many tries by chance.
_FEW_WAYS = 18
_TRIES = 6
_LISTED = 4
_STRETCHES = 15


@dataclass(frozen=True)
class Sighting:
    """Cards and rules are given by name."""

    needs: frozenset[str]
    fires: frozenset[str]
    avoidable: bool
    is_new: bool
    # Whether the line-up holds all that it needs. If not, it says nothing about the line-up's own loops.
    is_own: bool
    case: Case


@dataclass
class Bag:
    """What has come of one line-up on one track."""

    proved: bool = False
    # Every turn of `SWEPT_RACERS` was played, and the loop rule cut none.
    exhausted: bool = False
    # The sweep met a turn that it could not play in every way.
    too_many_ways: bool = False
    out_of_effort: bool = False
    # The solver has described a cycle, whether or not any turn was found that plays it.
    suspected: bool = False
    turns: int = 0
    sightings: list[Sighting] = field(default_factory=list)

    @property
    def own(self) -> list[Sighting]:
        return [each for each in self.sightings if each.is_own]


def seatings_of(cards: tuple[int, ...]) -> list[tuple[int, ...]]:
    """With blanks to make up a sweep. The first racer is the one who plays."""
    return list(dict.fromkeys(permutations(cards + (ir.NO_CARD,) * (SWEPT_RACERS - len(cards)))))


class Search:
    """Each search says whether it found a loop that settles this line-up."""

    def __init__(
        self,
        subject: Subject,
        cards: tuple[int, ...],
        track: int,
        bag: Bag,
        thorough: bool = True,
        pool: Sequence[int] = (),
        known: Sequence[Sighting] = (),
    ) -> None:
        """A `pool` is the cards of many searches, which then share a quicker module.

        The `known` loops of other line-ups have their witnesses, and are not kept again.
        """
        self._known = known
        self._thorough, self._pool = thorough and subject.deep, frozenset(pool) or None
        self.subject, self.program, self.cards, self.bag = subject, subject.program, cards, bag
        self.track = subject.program.tracks[track]
        self.sizes = range(max(len(cards), self.program.seats[0]), self.program.seats[-1] + 1)
        self._is_quick = not any(lasting_memory(self.program, rule.card) for rule in subject.new)
        self._samplers: dict[int, Sampler] = {}

    def sampler(self, racers: int) -> Sampler:
        if racers not in self._samplers:
            blanks = (ir.NO_CARD,) * (racers - len(self.cards))
            self._samplers[racers] = Sampler(self.program, self.track, self.cards + blanks, quick=self._is_quick)
        return self._samplers[racers]

    def at_random(self, trials: int) -> bool:
        """With racers down, with memories from races, and among more racers than can be swept."""
        sizes = [size for size in self.sizes if size <= SWEPT_RACERS + 2] or self.sizes[:1]
        # One racer more is where most of what a sweep misses is found.
        shares = [4 if size == SWEPT_RACERS + 1 else 1 for size in sizes]
        counts = (max(trials * share // sum(shares), 1) for share in shares)
        return any(self.scattered(self.sampler(size), count) for size, count in zip(sizes, counts, strict=True))

    def led_into(self, trials: int, most_cards: int | None = None, around: Sequence[int] = ()) -> bool:
        """A loop may need one more card to set it going, which then has no part in it."""
        reactions = self.subject.web_of(self.cards, self.track).recurring().reactions
        starters = (self.subject.starting_cards(each)[1:] for each in reactions if each.clause.rule.card != ir.NO_CARD)
        # Those that can fire in no loop themselves make the best, since they add no noise.
        restless = {each.clause.rule.card for each in self.subject.web.recurring().reactions}
        ranked = (sorted(cards, key=restless.__contains__) for cards in starters)
        others = ([card for card in cards if card not in self.cards][:most_cards] for cards in ranked)
        leaders = list(dict.fromkeys(chain.from_iterable(others))) if len(self.cards) < self.sizes[-1] else []
        for card in leaders:
            blanks = (ir.NO_CARD,) * min(max(len(around), 2) - len(self.cards), self.sizes[-1] - len(self.cards) - 1)
            sampler = Sampler(self.program, self.track, (*self.cards, *blanks, card), seed=card, quick=self._is_quick)
            spaces = [*around[: len(sampler.cards) - 1], -1] if around else ()
            if self.scattered(sampler, trials, spaces, is_noisy=restless.issuperset(leaders)):
                return True
        return False

    def scattered(self, sampler: Sampler, trials: int, around: Sequence[int] = (), is_noisy: bool = False) -> bool:
        """Among the noise of other loops, it looks through more turns, and so only through short ones."""
        if not Positions(self.program, self.track, sampler.cards).can_be_swept:
            return self.among(islice(sampler.scattered(around), trials * _TURNS_A_TRIAL))
        limit, most = (_SHORT, _PATIENCE * 6) if is_noisy else (MOST_FIRINGS, _PATIENCE)
        settings = sampler.rows(trials, _ARRANGEMENTS, around)
        sweeps = (
            self._sweep(replace(each, pool=self._pool), *rows, most_turns=_FEW_WAYS, limit=limit, tries=_TRIES)
            for each, rows in settings
        )
        return self._among_cuts([turn for each in sweeps for turn in each.listed], most)

    def everywhere(self, seatings: Sequence[tuple[int, ...]] = ()) -> bool:
        """On the compiled engine, in these seatings or in all. A race must be able to begin with fresh memories."""
        if SWEPT_RACERS not in self.sizes or not self.sampler(SWEPT_RACERS).can_be_fresh():
            return False
        self.bag.exhausted = True
        for seating in seatings or seatings_of(self.cards):
            if self._among_cuts(
                self._cuts_in(Positions(self.program, self.track, seating, pool=self._pool)), _PATIENCE // 2
            ):
                return True
        return False

    def _cuts_in(self, positions: Positions) -> list[CutTurn]:
        # A sweep lists the first cuts that it meets, so it is taken in stretches to see some from all over.
        ends = (len(positions.upright) * part // _STRETCHES for part in range(_STRETCHES + 1))
        stretches, cuts = [range(low, high) for low, high in pairwise(ends)], []
        if self.subject.deep or not self.bag.too_many_ways:
            found = self._sweep(positions, *stretches, most_turns=MOST_WAYS, gives_up=True)
            self.bag.exhausted &= not (found.undecided or found.turns_with_a_cut)
            if not found.undecided:
                return found.listed
            self.bag.too_many_ways, cuts = True, found.listed
        return cuts + self._sweep(positions, *stretches, most_turns=0, tries=_TRIES if self.subject.deep else 1).listed

    def _sweep(
        self,
        positions: Positions,
        *stretches: range,
        most_turns: int,
        limit: int = MOST_FIRINGS,
        tries: int = 0,
        gives_up: bool = False,
    ) -> Sweep:
        found = sweep(
            positions, *stretches, listed=_LISTED, most_turns=most_turns, limit=limit, tries=tries, gives_up=gives_up
        )
        self.bag.turns += found.turns
        return found

    def _among_cuts(self, turns: list[CutTurn], most: int) -> bool:
        ranked = most_telling(turns, self.cards, [rule.card for rule in self.subject.new])
        return any(
            self._settles(improvise(self.program, turn.positions.case(turn.position), inputs=Picks(turn.picks)))
            for turn in islice(ranked, most * (3 if self._thorough else 1))
        )

    def among(self, cases: Iterable[Case]) -> bool:
        for case in cases:
            self.bag.turns += 1
            if self._settles(improvise(self.program, case, seed=self.bag.turns)):
                return True
        return False

    def _settles(self, outcome: Outcome | None) -> bool:
        if not (outcome and outcome.trace.cuts):
            return False
        inquiry = Inquiry(outcome, self.subject.new)
        # A loop that needs the card that was only to lead in has a line-up of its own, unless that is too large.
        among = self.cards if 0 < len(self.cards) < SWEPT_RACERS else None
        if self._is_old_news(inquiry) or not (loop := inquiry.loop(among)):
            return False
        self._keep(outcome, loop)
        self.bag.exhausted &= not self._is_own(loop)
        return self._is_new(loop) and self._is_own(loop) and (not loop.avoidable or len(loop.needs) >= len(self.cards))

    def _is_own(self, loop: Loop) -> bool:
        return all(rule.card in (ir.NO_CARD, *self.cards) for rule in loop.needs)

    def _is_old_news(self, inquiry: Inquiry) -> bool:
        """One printed loop in a line-up is enough to know, and one more if a new card fires along."""
        fires = {rule.name for rule in inquiry.fires}
        known = any(not each.is_new and fires <= each.fires for each in self.bag.sightings)
        return known and inquiry.clears_the_suspects()

    def _is_new(self, loop: Loop) -> bool:
        return self.subject.is_all_new(self.track) or not loop.needs.isdisjoint(self.subject.new)

    def _keep(self, outcome: Outcome, loop: Loop) -> None:
        needs, fires = (frozenset(rule.name for rule in rules) for rules in (loop.needs, loop.fires))
        kept = chain(self.bag.sightings, () if self._is_own(loop) else self._known)
        if any((needs, loop.avoidable) == (each.needs, each.avoidable) and fires <= each.fires for each in kept):
            return
        if self._is_new(loop) or fires:
            outcome = shrink(self.program, outcome, lambda other: first_loop(other, self.subject.new) == loop)
        sighting = Sighting(needs, fires, loop.avoidable, self._is_new(loop), self._is_own(loop), outcome.case)
        self.bag.sightings.append(sighting)
