"""A turn that ends differently depending on where two waiting racers sit.

When two powers answer the same moment, or change the same number, the game's order of resolution decides
which goes first. That is often the seating, which no player chose. The finding has two witnesses: one
turn, and the same turn with the waiting racers reseated.

- `error`: the card picks "the nearest racer" or the like, two racers can tie, and no rule says which one it is.
- `warning`: a new card is one of the two. Decide whether you want it, or say on the card who goes first.
- `note`: both are printed cards.

The solver plays both seatings at once, from every position, with the same dice and choices. It compares spaces,
trips, bronze, places, claims on the next turn, and what a new card carries into later turns. It can follow only
short chains, so the compiled engine also looks for a difference on the board in chains of any length. Where the card
acts only in long chains, the verdict is `tested`. Ties are also looked for in a sample of turns of five racers.
Once a new card has one such finding, only `--deep` solves its longer chains with every other card.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product

from oracle.language import ir
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.language.walking import nodes_with_definitions
from oracle.verify.findings import Finding, Property, Severity, few
from oracle.language.footprints import holdings, is_a_borrower, lasting_memory, rivals
from oracle.verify.frequency import turn_frequency
from oracle.verify.positions import BRONZE_SCOPE, AnyPosition, starters
from oracle.verify.seating_proofs import (
    SAMPLED,
    Comparison,
    memory_in,
    memory_of,
    settle,
    tracks_of,
    with_both_seatings,
)
from oracle.verify.seatings import TwoSeatings, seating_matters
from oracle.verify.selections import can_tie
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Pair, Subject
from oracle.verify.ties import ties
from oracle.verify.trials import improvise
from oracle.verify.waiting import waiting_reactions
from oracle.verify.workers import Job, Plan, Results


@dataclass(frozen=True)
class _Waiting:
    """How a card can come to act in another racer's turn."""

    reactions: tuple[int, ...]
    # The cards to try in the active seat.
    actives: tuple[int, ...]


Comparisons = dict[Pair, Comparison]


def plan(subject: Subject) -> Plan:
    cards = [card.card for card in subject.cards]
    waiting = dict(zip(cards, (yield [partial(_waiting, card=card) for card in cards]), strict=True))
    pairs: list[Pair] = []
    for card in cards:
        for partner in _partners(subject, card, waiting[card]):
            if (partner, card) not in pairs and (partner not in waiting or waiting[partner].reactions):
                pairs.append((card, partner))
    tying = [
        partial(ties, at=at, actives=waiting[rule.card].actives if rule.card in waiting else ())
        for at, rule in enumerate(subject.examined)
        if any(can_tie(each.code) for each in subject.reactions_of(rule))
    ]
    first_pass = {pair: _first_comparison(subject, pair, waiting[pair[0]].actives) for pair in pairs}
    # A tie is the longest job, so it starts first.
    answers = yield [*tying, *first_pass.values()]
    tied, compared = answers[: len(tying)], dict(zip(pairs, answers[len(tying) :], strict=True))
    second_pass = _second_comparisons(subject, first_pass, compared)
    compared |= zip(second_pass, (yield list(second_pass.values())), strict=True)
    findings = [_finding(subject, pair, each) for pair, each in compared.items() if each.case]
    results: Results = [*findings]
    if subject.new or subject.deep:
        results = yield [partial(_with_frequency, finding=finding) for finding in findings]
    results += (each for batch in tied for each in batch)
    if not subject.new:
        actives = {active for each in waiting.values() for active in each.actives}
        name = "Seating never decides between two powers"
        return [*results, *_properties(subject, name, compared, actives)] if cards else []
    for rule in subject.cards:
        name = f"Seating never decides between {rule.name} and another power"
        claims = [Property(name, "proved", subject.scope(against="within a turn, with any cards"))]
        if own := {pair: each for pair, each in compared.items() if rule.card in pair}:
            claims = _properties(subject, name, own, set(waiting[rule.card].actives))
        but = "; not for a power that it borrows" * is_a_borrower(subject.program, rule)
        results += (each if each.verdict == "refuted" else replace(each, scope=each.scope + but) for each in claims)
    return results


def _with_frequency(subject: Subject, *, finding: Finding) -> Finding:
    return turn_frequency(subject, finding, partial(seating_matters, memory=memory_in(subject.program, finding)))


def _first_comparison(subject: Subject, pair: Pair, actives: tuple[int, ...]) -> partial[Comparison]:
    """Longer chains are slow to solve. Once a new card has a conflict, they are left to the search where it will do."""
    is_hurried = bool(subject.new) and not subject.deep and _is_plain(subject, *pair, *actives)
    return partial(_compare, pair=pair, actives=actives, deepens=not is_hurried)


def _second_comparisons(
    subject: Subject, first_pass: dict[Pair, partial[Comparison]], compared: Comparisons
) -> dict[Pair, Job]:
    """The longer chains that were put off, for each new card that has shown no conflict."""
    refuted = {card for pair, each in compared.items() if each.case for card in pair}
    return {
        pair: partial(job, searches=False, deepens=True)
        for pair, job in first_pass.items()
        if not (job.keywords["deepens"] or compared[pair].case)
        and 0 < compared[pair].depth < math.inf
        and any(subject.program.cards[card] in subject.new for card in {*pair} - refuted)
    }


def _is_plain(subject: Subject, *cards: int) -> bool:
    """Whether they go by nothing that the search leaves as a race begins: bronze, trips and memories."""
    program = subject.program
    own = (each for each in program.reactions if each.clause.rule.card in {*cards} - {ir.NO_CARD})
    parts = nodes_with_definitions(tuple(each.code for each in own))
    unvaried = set(map(program.variable_named, ("bronze", "tripped")))
    is_read = any(isinstance(part, ir.Read) and part.variable in unvaried for part in parts)
    return not (is_read or any(lasting_memory(program, card) for card in cards))


def _waiting(subject: Subject, *, card: int) -> _Waiting:
    reactions = waiting_reactions(subject, card)
    actives: set[int] = {ir.NO_CARD} if subject.deep else set()
    for reaction in reactions:
        with suppress(OutOfEffort, RecursionError):
            actives.update(islice(starters(subject, reaction), None if subject.deep else 1))
    numbers = tuple(subject.program.reaction_order[each] for each in reactions)
    return _Waiting(numbers, tuple(sorted(actives or {ir.NO_CARD})))


def _partners(subject: Subject, card: int, waiting: _Waiting) -> list[int]:
    """The cards that could answer the same moment, with a power of their own or with this card's."""
    program, web = subject.program, subject.web
    own = [program.reactions[at] for at in waiting.reactions]
    found = [each for reaction in own for each in web.listeners(*rivals(program, (reaction.event, reaction.mode)))]
    found += [each for each in web.in_a_turn() if own and holdings(program) & web.footprint(each).writes]
    return sorted({each.clause.rule.card for each in found} - {card, ir.NO_CARD})


def _compare(
    subject: Subject, *, pair: Pair, actives: tuple[int, ...], searches: bool = True, deepens: bool = True
) -> Comparison:
    rule = subject.program.cards[pair[0]]
    firsts = sorted({ir.NO_CARD if each in pair else each for each in actives})
    settings = (((active, *pair), track) for active, track in product(firsts, subject.tracks))
    positions = (AnyPosition(subject.web_of(cards, track), track, cards) for cards, track in settings)
    memory = memory_of(subject, rule)
    proof = settle(subject, (TwoSeatings(each, rule, memory) for each in positions), searches, deepens)
    if not (case := proof.case):
        return proof
    return Comparison(case, tracks_of(subject, rule, case))


def holds_under(program: Program, finding: Finding) -> bool:
    outcome = improvise(program, finding.witness) if finding.witness else None
    return seating_matters(outcome, memory_in(program, finding))


def _finding(subject: Subject, pair: Pair, comparison: Comparison) -> Finding:
    program, case = subject.program, comparison.case
    assert case is not None
    present = [program.card_named(racer.card) for racer in case.racers]
    names = [program.card_name(card) for card in pair if card in present]
    cards = (*names, *(program.card_name(card) for card in present if card not in (*pair, ir.NO_CARD)))
    severity: Severity = "warning" if subject.new else "note"
    message = (
        f"The seating decides between {listed(names)}" if names[1:] else f"The seating decides what {names[0]} does"
    )
    return with_both_seatings(program, Finding("order", severity, cards, comparison.tracks, message), case)


def _properties(subject: Subject, name: str, compared: Comparisons, actives: set[int]) -> list[Property]:
    def named(pairs: Iterator[Pair]) -> str:
        return few([listed(list(map(subject.program.card_name, pair))) for pair in pairs], "pairs")

    active = listed(list(map(subject.program.card_name, sorted(actives))), "or")
    scope = subject.scope(f"3 racers, in a turn of {active}", BRONZE_SCOPE)
    if any(each.case for each in compared.values()):
        return [Property(name, "refuted", scope)]
    if undecided := named(pair for pair, each in compared.items() if each.depth == 0):
        return [Property(name, "undecided", f"{scope}: neither a proof nor an example for {undecided}")]
    tested = []
    if searched := named(pair for pair, each in compared.items() if each.is_only_searched):
        where = subject.scope(
            f"3 racers, in a turn of {active}", "a sample of positions with nobody down and no bronze"
        )
        tested.append(Property(name, "tested", f"{where}, for {searched}"))
        compared = {pair: each for pair, each in compared.items() if not each.is_only_searched}
        scope += "; all but the pairs below"
    if shallow := named(pair for pair, each in compared.items() if each.depth < math.inf):
        depth = min(each.depth for each in compared.values())
        scope += f"; only chains up to {depth} deep for {shallow}"
    if sampled := named(pair for pair, each in compared.items() if each.is_sampled):
        scope += f"{SAMPLED} for {sampled}"
    return tested if tested and not compared else [Property(name, "proved", scope), *tested]
