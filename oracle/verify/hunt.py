"""Loops in one line-up on one track: a proof that there is none, or the loop itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.verify.blame import Loop, first_loop
from oracle.verify.footprints import holdings
from oracle.verify.rounds import Round
from oracle.verify.sampling import Sampler
from oracle.verify.shrinking import shrink
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.terms import Value
from oracle.verify.trials import improvise

_LONGEST_CYCLE = 4
_NEARBY_TRIALS = 40
_FIRST_TRIALS = 60
_LAST_TRIALS = 3000
# Beside a printed loop a proof is a bonus, so it gets less of Z3's effort.
_SHARE_BESIDE_A_LOOP = 0.05


@dataclass(frozen=True)
class Sighting:
    """A loop that was played on the interpreter. Cards and rules are given by name."""

    needs: frozenset[str]
    fires: frozenset[str]
    avoidable: bool
    is_new: bool
    case: Case


@dataclass
class Bag:
    """What came of one line-up."""

    proved: bool = False
    out_of_effort: bool = False
    sightings: list[Sighting] = field(default_factory=list)
    trials: int = 0


class Hunt:
    def __init__(self, subject: Subject, cards: tuple[int, ...], track: int) -> None:
        self._subject, self._program, self._cards = subject, subject.program, cards
        self._track = subject.program.tracks[track]
        self._web = subject.web_of(cards, self._track)
        self._everything = subject.is_all_new(self._track)
        self._bag = Bag()
        self._samplers: dict[int, Sampler] = {}

    def run(self) -> Bag:
        bag = self._bag
        try:
            round = Round(self._web, self._track, self._cards, self._program.seats[-1], self._involves)
            bag.proved = not round.is_possible()
            if bag.proved or self._search(self._unguided(_FIRST_TRIALS)):
                return bag
            bag.proved = round.prune()
            if bag.proved or self._search(self._guided(round, range(1, 3))):
                return bag
            if not any(self._joins(each) for each in bag.sightings):
                round.prover.allow(_SHARE_BESIDE_A_LOOP if bag.sightings else 1)
                bag.proved = round.refine()
            if bag.proved or (not bag.sightings and self._search(self._guided(round, range(3, _LONGEST_CYCLE + 1)))):
                return bag
        except (OutOfEffort, RecursionError):
            bag.out_of_effort = True
        self._search(self._unguided(_FIRST_TRIALS if bag.sightings else _LAST_TRIALS))
        return bag

    def _joins(self, sighting: Sighting) -> bool:
        """No proof can succeed then: it would have to show that the new cards fire in no loop at all."""
        return self._everything or any(rule.name in sighting.fires for rule in self._subject.new)

    def _involves(self, reaction: ir.Reaction, owner: Value) -> bool:
        """Whether the new material is at work: its own text, or a power that it handed to this racer."""
        new = self._subject.new
        if self._everything or reaction.clause.rule in new:
            return True
        lenders = (each for each in self._web.reactions if each.clause.rule in new)
        if any(holdings(self._program) & self._web.footprint(each).writes_to_others for each in lenders):
            return True
        return (
            isinstance(owner, int) and 0 <= owner < len(self._cards) and self._program.cards[self._cards[owner]] in new
        )

    def _sampler(self, racers: int) -> Sampler:
        if racers not in self._samplers:
            blanks = (ir.NO_CARD,) * (racers - len(self._cards))
            self._samplers[racers] = Sampler(self._program, self._track, self._cards + blanks)
        return self._samplers[racers]

    def _sizes(self) -> range:
        return range(max(len(self._cards), self._program.seats[0]), self._program.seats[-1] + 1)

    def _guided(self, round: Round, lengths: range) -> Iterator[Case]:
        for cycle in round.cycles(lengths):
            if not round.prover.possible(cycle):
                continue
            racers = next((size for size in self._sizes() if round.prover.possible(cycle, round.roomy(size))), None)
            if racers or round.prover.possible(cycle):
                spaces, tripped = round.position()
                sampler = self._sampler(len(spaces))
                yield from sampler.leading_to(spaces, tripped)
                yield from islice(sampler.scattered(spaces), _NEARBY_TRIALS)
                if self._bag.sightings:
                    return

    def _unguided(self, trials: int) -> Iterator[Case]:
        for racers in self._sizes()[:2]:
            yield from islice(self._sampler(racers).scattered(), trials // 2)

    def _search(self, cases: Iterator[Case]) -> bool:
        """Whether it found a loop that is new, and that nobody can end."""
        for case in cases:
            self._bag.trials += 1
            outcome = improvise(self._program, case, seed=self._bag.trials)
            if outcome and (loop := first_loop(outcome, self._subject.new)):
                self._keep(outcome, loop)
                if self._is_new(loop) and (not loop.avoidable or len(loop.needs) == len(self._cards)):
                    return True
        return False

    def _is_new(self, loop: Loop) -> bool:
        return self._everything or not loop.needs.isdisjoint(self._subject.new)

    def _keep(self, outcome: Outcome, loop: Loop) -> None:
        def signature(loop: Loop | None) -> object:
            return loop and (loop.needs, loop.avoidable, loop.fires.isdisjoint(self._subject.new))

        needs, fires = (frozenset(rule.name for rule in rules) for rules in (loop.needs, loop.fires))
        if any(
            (each.needs, each.avoidable) == (needs, loop.avoidable) and fires <= each.fires
            for each in self._bag.sightings
        ):
            return
        outcome = shrink(
            self._program, outcome, lambda other: signature(first_loop(other, self._subject.new)) == signature(loop)
        )
        self._bag.sightings.append(Sighting(needs, fires, loop.avoidable, self._is_new(loop), outcome.case))


def hunt(subject: Subject, *, cards: tuple[int, ...], track: int) -> Bag:
    return Hunt(subject, cards, track).run()
