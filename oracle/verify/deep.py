"""The slow searches for loops. They owe the solvers nothing but which cards are idle, and so they check them."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import compress, product

from oracle.engine.cases import Case
from oracle.language import ir
from oracle.verify.blame import Inquiry
from oracle.verify.findings import Finding, Property
from oracle.language.footprints import lasting_memory
from oracle.verify.ledger import MOST_CARDS, SWEPT, Ledger
from oracle.verify.sampling import MOST_TURNS
from oracle.verify.shares import Part, Shares
from oracle.verify.sightings import SWEPT_RACERS, Bag, Search, Sighting
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise
from oracle.verify.waiting import is_idle_while_waiting
from oracle.verify.workers import Plan, Results

TURNS = 1500
RACES = 60


def sweep_all(subject: Subject, *, line_ups: Part, track: int) -> list[Bag]:
    pool = [card for cards, _ in line_ups for card in cards]
    searches = [Search(subject, cards, track, Bag(), thorough=False, pool=pool) for cards, _ in line_ups]
    for search, (_, seatings) in zip(searches, line_ups, strict=True):
        search.everywhere(seatings)
    return [search.bag for search in searches]


def crowded(subject: Subject, *, card: int, track: int, whole_races: bool) -> Bag:
    """Hypothesis looks among more racers than can be swept, and shrinks what it finds."""
    from hypothesis import HealthCheck, Phase, find, settings
    from hypothesis import strategies as st
    from hypothesis.errors import NoSuchExample

    from oracle.engine import strategies

    program, bag = subject.program, Bag()
    seats = range(min(SWEPT_RACERS + 1, program.seats[-1]), program.seats.stop)
    line_ups = strategies.line_ups(program, [card] if card >= 0 else [], subject.pool, seats)
    cases = (
        strategies.starts(program, line_ups, MOST_TURNS)
        if whole_races
        else strategies.reached_positions(program, line_ups)
        if lasting_memory(program, card)
        else strategies.positions(program, line_ups)
    )
    search = Search(subject, (), track, bag)

    def played(case: Case, seed: int) -> Case | None:
        bag.turns += 1
        outcome = improvise(program, replace(case, track=search.track.name), seed, eagerness=0.8)
        if not (outcome and outcome.trace.cuts):
            return None
        inquiry = Inquiry(outcome, subject.new)
        is_new = subject.is_all_new(search.track) or not inquiry.clears_the_suspects()
        return outcome.case if is_new and inquiry.is_endless() else None

    limits = settings(
        max_examples=RACES if whole_races else TURNS,
        database=None,
        deadline=None,
        # The others trace every line that is run, for an explanation that nobody sees.
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
    )
    with suppress(NoSuchExample):
        example = find(
            st.tuples(cases, st.integers(0, 999)),
            lambda each: bool(played(*each)),
            settings=limits,
            random=random.Random(0),
        )
        search.among(filter(None, [played(*example)]))
    return bag


def go_deep(subject: Subject, ledgers: list[Ledger]) -> Plan:
    """Sweeps the line-ups that the solver has cleared too, and lets Hypothesis loose on larger ones."""
    acting = sorted({each.clause.rule.card for each in subject.web.in_a_turn()} - {ir.NO_CARD})
    idlers = set(compress(acting, (yield [partial(is_idle_while_waiting, card=card) for card in acting])))
    examined = {card.card for card in subject.cards}
    shares = [Shares(subject, ledger, acting, idlers) for ledger in ledgers]
    parts = [(each, part) for each in shares for part in each.parts()]
    crowds = list(product(ledgers, sorted(examined) if subject.new else [ir.NO_CARD], (False, True)))
    answers = yield [
        *(partial(crowded, card=card, track=each.number, whole_races=whole) for each, card, whole in crowds),
        *(partial(sweep_all, line_ups=part, track=each.ledger.number) for each, part in parts),
    ]
    among_many = [(ledger, bag) for (ledger, _, _), bag in zip(crowds, answers, strict=False)]
    for (each, part), bags in zip(parts, answers[len(crowds) :], strict=True):
        each.bags.update(zip((cards for cards, _ in part), bags, strict=True))
    swept = [(each.ledger, bag) for each in shares for bag in each.whole_bags()]
    results: Results = []
    for ledger, bag in (*swept, *among_many):
        for sighting in (each for each in bag.sightings if each.is_new and each.needs not in ledger.sightings):
            results += _contradiction(subject, ledger, sighting)
            ledger.sightings[sighting.needs] = sighting
    return [*results, *_deep_properties(subject, [bag for _, bag in swept], [bag for _, bag in among_many])]


def _contradiction(subject: Subject, ledger: Ledger, sighting: Sighting) -> Iterator[Finding]:
    cards = tuple(card.card for card in subject.program.cards if card.name in sighting.needs)
    bag, is_known = ledger.bags.get(cards), any(each.needs <= sighting.needs for each in ledger.found)
    if len(cards) <= MOST_CARDS and not is_known and (bag is None or bag.proved):
        message = (
            "This is a fault in oracle: a search found a loop that was proved absent. Trust the loop, and report this"
        )
        yield Finding("invariant", "error", tuple(map(subject.program.card_name, cards)), (ledger.track.name,), message)


def _deep_properties(subject: Subject, swept: list[Bag], among_many: list[Bag]) -> Iterator[Property]:
    name = "The slow searches find no other loop"
    if any(each.is_new for bag in swept for each in bag.sightings):
        yield Property(name, "refuted", subject.scope(f"{SWEPT_RACERS} racers"))
    elif swept:
        whole, rest = [bag for bag in swept if bag.exhausted], [bag for bag in swept if not bag.exhausted]
        if whole:
            yield Property(name, "exhausted", subject.scope(f"{len(whole):,} line-ups of {SWEPT}"))
        if rest:
            reason = "where printed cards loop anyway, a turn goes too many ways, or memories cannot be fresh"
            yield Property(
                name, "tested", f"{sum(bag.turns for bag in rest):,} turns of {len(rest):,} line-ups {reason}"
            )
    is_refuted = any(each.is_new for bag in among_many for each in bag.sightings)
    examples = f"{sum(bag.turns for bag in among_many):,} turns and whole races of more than {SWEPT_RACERS} racers"
    yield Property(name, "refuted" if is_refuted else "tested", subject.scope(examples))
