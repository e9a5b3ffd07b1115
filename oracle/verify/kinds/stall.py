"""A position from which the race cannot end, or a run of extra turns that never hands the die on.

An endless run of bad luck is no stall: it takes a set of positions that no dice and no choices ever leave.

- `error`: nothing can end the race, or a card always keeps the turn.
- `warning`: the race or the run goes on for as long as the players choose, whatever the dice show. Or a
  simulated race would not end, from a position with too many ways on to try them all.
- `note`: a racer cannot move at all for as long as another is on the track, but the race can still end.

The compiled engine plays on from every position of the card with each other card, until it has seen the race end.
It then simulates races from Start. A suspect position is reported only once the interpreter has tried every
way out of it. A stall that the printed cards have anyway is not held against a new card. A printed card that
takes another's power before the race counts as that other card.

Runs of extra turns are looked for in a sample of turns of two racers, on the first half of the track.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from functools import partial
from itertools import combinations, compress
from math import comb
from typing import Any

from oracle.language import ir
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.verify.blocks import blocks
from oracle.verify.extra_turns import extra_turns
from oracle.verify.findings import Finding, Property, Severity, few
from oracle.language.footprints import is_a_borrower
from oracle.verify.frequency import stall_frequency
from oracle.verify.standstills import DRAGGING_TURNS, Scan, Stall, cannot_end, is_news, scan, simulate
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise, tracks_showing, with_witness
from oracle.verify.workers import Job, Plan

_LINE_UPS_A_JOB = 20
_RACES = 10_000
_TRIO = 3
_RACES_A_TRIO = 400
# A race from Start is followed until so few turns show it to be stuck.
_PLAINLY = 200

Scans = dict[tuple[int, ...], Scan]


def plan(subject: Subject) -> Plan:
    holdups: list[Job] = [partial(extra_turns, at=at) for at in range(len(subject.examined))]
    holdups += (partial(blocks, card=card.card) for card in subject.cards)
    held_up = [each for batch in (yield holdups) for each in batch]
    everything = any(map(subject.is_all_new, subject.tracks)) or bool(subject.house_rules)
    pool = tuple(card for card in subject.pool if not _stands_for_another(subject, subject.program.cards[card]))
    examined = set(pool) if everything else {card.card for card in subject.cards}
    scans = yield from _scanned(subject, [()] * everything, 2)
    # If blanks can be stuck, so can any cards.
    examined = set() if any(each.is_stuck for each in scans.values()) else examined
    scans |= yield from _scanned(subject, [(card,) for card in sorted(examined)], 2, _stalls(scans))
    pairs = [pair for pair in combinations(pool, 2) if examined & {*pair}]
    scans |= yield from _scanned(subject, pairs, 3 if subject.deep and not everything else 2, _stalls(scans))
    stalls = _stalls(scans)

    # A card that stalls with no help would hide whatever else the races hold.
    noisy = {card for card in pool if any(stall.cards == {card} and not stall.by_choice for stall in stalls)}
    pool = tuple(card for card in pool if card not in noisy or subject.program.cards[card] in subject.new)
    news = yield from _news(stalls)
    is_refuted = not everything and any(not stall.by_choice for stall in news)
    sizes = [size for size in subject.program.seats if examined & {*pool}]
    sizes = sizes if subject.deep else [] if is_refuted else sizes[:2]
    races = _RACES * (20 if subject.deep else 1)
    searches = [partial(simulate, pool=pool, racers=size, races=races) for size in sizes]
    if _TRIO in sizes and len(meddlers := _meddlers(subject, pool)) < len(pool):
        trios = comb(len(meddlers), _TRIO) if everything else len(examined) * comb(len(meddlers) - 1, _TRIO - 1)
        searches.append(partial(simulate, pool=meddlers, racers=_TRIO, races=max(trios, 1) * _RACES_A_TRIO))
    simulated = yield searches

    new = _smallest(news + (yield from _news([stall for each in simulated for stall in each.stalls])))
    findings = yield [partial(_finding, stall=stall) for stall in new]
    tested = (sum(each.races for each in simulated), sizes)
    rules = [None] if everything else subject.cards
    return [*findings, *(each for rule in rules for each in _properties(subject, rule, scans, new, tested)), *held_up]


def _stalls(scans: Scans) -> list[Stall]:
    return [stall for each in scans.values() for stall in each.stalls]


def _news(stalls: list[Stall]) -> Generator[list[Job], list[Any], list[Stall]]:
    # The same cards stall in many line-ups. Only a borrower's stalls differ from one to the next, by its memory.
    distinct = {
        (each.cards, each.by_choice, each.is_proved, repr([racer.memory for racer in each.case.racers])): each
        for each in stalls[::-1]
    }
    kept = list(distinct.values())[::-1]
    return list(compress(kept, (yield [partial(is_news, stall=stall) for stall in kept])))


def _stands_for_another(subject: Subject, card: ir.Rule) -> bool:
    """A printed card that only takes a power before the race adds nothing to the card that it takes it from."""
    acts = any(each.clause.rule is card for each in subject.web.in_a_turn())
    return card not in subject.new and is_a_borrower(subject.program, card) and not acts


def _meddlers(subject: Subject, pool: tuple[int, ...]) -> tuple[int, ...]:
    """A stall of three is too rare for races of any cards to find. These adjust or forbid, or borrow a power."""
    program, in_a_turn = subject.program, subject.web.in_a_turn()
    rules = {each.clause.rule for each in in_a_turn if each.mode != "when" and not subject.web.footprint(each).writes}
    rules |= {each.clause.rule for each in in_a_turn if is_a_borrower(program, each.clause.rule)}
    return tuple(card for card in pool if program.cards[card] in (*rules, *subject.new))


def _scanned(
    subject: Subject, groups: Sequence[tuple[int, ...]], racers: int, known: Sequence[Stall] = ()
) -> Generator[list[Job], list[Any], Scans]:
    """A stall that is `known` would be found again with any cards. One by choice leaves a worse one to look for."""
    stuck, willing = ([each.cards for each in known if each.by_choice == by_choice] for by_choice in (False, True))
    groups = [cards for cards in groups if not any(each <= {*cards} for each in stuck)]
    line_ups = [cards + (ir.NO_CARD,) * (max(racers, subject.program.seats[0]) - len(cards)) for cards in groups]
    parts = (line_ups[at : at + _LINE_UPS_A_JOB] for at in range(0, len(line_ups), _LINE_UPS_A_JOB))
    batches = yield [partial(scan, line_ups=part, willing=[sorted(each) for each in willing]) for part in parts]
    return dict(zip(line_ups, (each for batch in batches for each in batch), strict=True))


def _smallest(stalls: list[Stall]) -> list[Stall]:
    kept: list[Stall] = []
    for stall in sorted(stalls, key=lambda stall: (not stall.is_proved, stall.by_choice, len(stall.cards))):
        if not any(each.cards <= stall.cards and each.by_choice <= stall.by_choice for each in kept):
            kept.append(stall)
    return kept


def holds_under(program: Program, finding: Finding) -> bool:
    """A holdup, which has a detail, is not tried again."""
    return not finding.witness or bool(finding.detail) or cannot_end(improvise(program, finding.witness), stubborn=True)


def _finding(subject: Subject, *, stall: Stall) -> Finding:
    program = subject.program
    rules = sorted((program.cards[card] for card in sorted(stall.cards)), key=lambda rule: rule not in subject.new)
    names = tuple(rule.name for rule in rules)
    house_rules = subject.house_rules if set(rules).isdisjoint(subject.new) else ()
    culprits = listed([*(rule.name for rule in house_rules), *names]) or "The board"
    if not stall.is_proved:
        message = f"{culprits} can leave a race that shows no sign of ending after {DRAGGING_TURNS} more turns"
        finding = Finding("stall", "warning", names, (stall.case.track or "",), message, detail="drags")
        return with_witness(program, finding, stall.case)
    # Trying every way out is slow, so the position is not shifted.
    tracks = tracks_showing(program, subject.tracks, stall.case, partial(cannot_end, stubborn=stall.by_choice), tries=1)
    severity: Severity = "warning" if stall.by_choice else "error"
    trouble = "a race going for ever, by choice" if stall.by_choice else "a race that no dice and no choices will end"
    message = f"{culprits} can {'keep' if stall.by_choice else 'leave'} {trouble}"
    finding = with_witness(program, Finding("stall", severity, names, tracks, message), stall.case)
    return finding if stall.by_choice else stall_frequency(subject, finding, partial(cannot_end, most=_PLAINLY))


def _properties(
    subject: Subject, rule: ir.Rule | None, scans: Scans, stalls: list[Stall], tested: tuple[int, list[int]]
) -> Iterator[Property]:
    def named(line_ups: list[tuple[int, ...]]) -> str:
        names = (listed(list(map(subject.program.card_name, cards))) for cards in dict.fromkeys(line_ups))
        return few(list(names), "line-ups")

    name = f"With {rule.name}, the race can always end" if rule else "The race can always end"
    own = {cards: each for cards, each in scans.items() if rule is None or rule.card in cards}
    racers = f"{max(map(len, own), default=2)} racers with any {'one other card' if rule else 'cards'}"
    scope = subject.scope(racers, "every position with nobody down, no bronze and memories as a race begins")
    forced = [stall for stall in stalls if not stall.by_choice and (rule is None or rule.card in stall.cards)]
    if refuting := [stall for stall in forced if stall.is_proved]:
        yield Property(name, "refuted", subject.scope(f"{min(len(each.case.racers) for each in refuting)} racers"))
    elif unsettled := [
        *(tuple(sorted(stall.cards)) or (ir.NO_CARD,) for stall in forced),
        *(cards for cards, each in own.items() if not each.exhausted and not each.is_stuck),
    ]:
        yield Property(name, "undecided", f"{scope}: no end, and no proof that there is none, for {named(unsettled)}")
    else:
        others = named([cards for cards, each in own.items() if not each.exhausted])
        yield Property(name, "exhausted", scope + (f"; except {others}, where another card stalls" if others else ""))
        if races := tested[0]:
            sizes = listed(list(map(str, tested[1])), "or")
            yield Property(name, "tested", subject.scope(f"{races:,} simulated races of {sizes} racers"))
