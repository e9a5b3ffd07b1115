"""What the search for loops has learnt about each track, and the verdicts that follow from it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from oracle.language import ir
from oracle.language.program import Track
from oracle.language.text import listed
from oracle.verify.findings import Property, Verdict, few
from oracle.language.footprints import Web
from oracle.verify.sightings import SWEPT_RACERS, Bag, Sighting
from oracle.verify.subject import Subject

MOST_CARDS = 3
SWEPT = f"{SWEPT_RACERS} racers, nobody down, memories fresh: every position, seating, die and choice"

LineUp = tuple[int, ...]


@dataclass
class Ledger:
    """What is known so far about one track."""

    track: Track
    number: int
    sightings: dict[frozenset[str], Sighting] = field(default_factory=dict)
    bags: dict[LineUp, Bag] = field(default_factory=dict)

    def enter(self, cards: LineUp, bag: Bag) -> None:
        self.bags[cards] = bag
        for sighting in bag.sightings:
            known = self.sightings.setdefault(sighting.needs, sighting)
            self.sightings[sighting.needs] = min(known, sighting, key=_weight)

    @property
    def found(self) -> list[Sighting]:
        """The new loops, without those that only add cards to a loop that is as bad."""
        new = [each for each in self.sightings.values() if each.is_new]
        return [a for a in new if not any(b.needs < a.needs and b.avoidable <= a.avoidable for b in new)]

    def is_hopeful(self, cards: LineUp) -> bool:
        """A line-up is no easier to prove than a part of it."""
        return all(bag.proved for fewer, bag in self.bags.items() if set(fewer) < set(cards))

    @property
    def has_error(self) -> bool:
        return any(not each.avoidable for each in self.found)


def _weight(sighting: Sighting) -> tuple[bool, int, int]:
    return sighting.avoidable, -len(sighting.fires), len(sighting.case.racers)


def loop_properties(subject: Subject, web: Web, ledgers: list[Ledger]) -> Iterator[Property]:
    for rule in subject.new:
        name = f"{rule.name} adds no endless loop"
        is_seen = any(rule.name in each.needs for ledger in ledgers for each in ledger.found)
        if is_seen or any(reaction.clause.rule is rule for reaction in web.reactions):
            yield from _about_a_rule(subject, name, rule, ledgers)
        elif subject.reactions_of(rule):
            yield Property(name, "proved", subject.scope(against="with any cards"))
    if unknown := [ledger for ledger in ledgers if subject.is_all_new(ledger.track)]:
        name = "Every chain ends"
        if refuted := [ledger for ledger in unknown if ledger.found]:
            yield Property(name, "refuted", _scope(subject, refuted))
            name = "Every chain ends, in line-ups that hold none of these loops"
        yield from _verdicts(subject, name, unknown, ir.NO_CARD, refuted=bool(refuted))


def _scope(subject: Subject, ledgers: list[Ledger]) -> str:
    return subject.scope(against=f"loops of up to {MOST_CARDS} cards", tracks=[each.track for each in ledgers])


def _about_a_rule(subject: Subject, name: str, rule: ir.Rule, ledgers: list[Ledger]) -> Iterator[Property]:
    refuted = [ledger for ledger in ledgers if any(rule.name in each.needs for each in ledger.found)]
    if refuted:
        yield Property(name, "refuted", _scope(subject, refuted))
    left, new = [ledger for ledger in ledgers if ledger not in refuted], {each.name for each in subject.new}
    if stopped := [ledger for ledger in left if any(x.needs & new and not x.avoidable for x in ledger.found)]:
        yield Property(name, "undecided", f"{_scope(subject, stopped)}: another new card loops there; mend it first")
    if clear := [ledger for ledger in left if not ledger.found]:
        yield from _verdicts(subject, name, clear, rule.card)
    if noisy := [ledger for ledger in left if ledger not in (*stopped, *clear)]:
        has_error = any(ledger.has_error for ledger in noisy)
        yield from _verdicts(subject, f"{name}, in line-ups that hold none of these loops", noisy, rule.card, has_error)


def _verdicts(
    subject: Subject, name: str, ledgers: list[Ledger], card: int, refuted: bool = False
) -> Iterator[Property]:
    """The proof, and then a verdict for each line-up that it leaves out. It is about all line-ups with the card."""
    left: dict[Verdict, dict[str, Bag]] = {"exhausted": {}, "tested": {}, "undecided": {}}
    for ledger in ledgers:
        for cards, bag in ledger.bags.items():
            if card in (ir.NO_CARD, *cards) and not bag.proved and not any(each.is_new for each in bag.own):
                names = listed([subject.program.card_name(each) for each in cards]) or "no card"
                is_tested = bag.own or refuted or (bag.too_many_ways and not (bag.out_of_effort or bag.suspected))
                verdict: Verdict = "exhausted" if bag.exhausted else "tested" if is_tested else "undecided"
                left[verdict][f"{names} on {ledger.track.name}"] = bag
    others = sum(map(len, left.values()))
    exceptions = f"; all but the {others} line-up{'s' * (others > 1)} below" if others else ""
    yield Property(name, "proved", _scope(subject, ledgers) + exceptions)
    timed_out = any(bag.out_of_effort for bag in left["undecided"].values())
    reasons = {
        "exhausted": SWEPT,
        "tested": f"{sum(bag.turns for bag in left['tested'].values()):,} turns",
        "undecided": "the solver reached its limit" if timed_out else "neither a proof nor an example",
    }
    for verdict, bags in left.items():
        if bags:
            yield Property(name, verdict, f"{reasons[verdict]}, for {few(list(bags), 'line-ups')}", tuple(bags))
