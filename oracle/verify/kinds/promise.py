"""A claim that the designer made in a `promise` block, and that a turn breaks.

- `error`: always. If the cause is a move of 0 or a warp, the finding takes the kind `zero-move` or `warp`.

A claim about one event is first tried for any line-up. Otherwise the solver plays every turn of the card with each
other card. A promise with a memory of its own speaks of a whole race: the solver then works out which values that
memory can reach from the start of a race, and the witness is a race from Start.
Larger line-ups are tried in simulated races.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice

from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.locations import short_path
from oracle.language.text import listed
from oracle.verify import terms as t
from oracle.verify.findings import Finding, Kind, Property, few
from oracle.verify.frequency import alarm_frequency
from oracle.verify.invariants import learn_about, memory_invariant
from oracle.verify.patrol import RACES, cards_in, in_races, patrol, race_sizes
from oracle.verify.positions import BRONZE_SCOPE, AnyPosition
from oracle.verify.shrinking import shrink
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.summary import Signal
from oracle.verify.survey import Survey
from oracle.verify.trials import tracks_showing, with_witness
from oracle.verify.watching import Watch, watched
from oracle.verify.workers import Plan, Results

_DEEPEST = 2
_MOST_EXAMPLES = 150
_MOST_FINDINGS = 3


@dataclass
class _Attempt:
    """With no findings, `depth` is how deep a chain may be for the proof to hold. 0 is no proof."""

    findings: list[Finding] = field(default_factory=list)
    depth: float = 0
    for_any_cards: bool = False


def plan(subject: Subject) -> Plan:
    results: Results = []
    for number, watch in enumerate(watched(subject).promises):
        (first,) = yield [partial(_first_look, number=number)]
        attempts = {ir.NO_CARD: first}
        if not (first.findings or first.for_any_cards):
            partners = [card for card in subject.pool if card != watch.rule.card]
            jobs = [partial(_with_partner, number=number, partner=partner) for partner in partners]
            attempts |= zip(partners, (yield jobs), strict=True)
        findings = [finding for attempt in attempts.values() for finding in attempt.findings]
        claims = [_property(subject, watch, attempts)]
        if not (findings or first.for_any_cards) and (sizes := race_sizes(subject)):
            (findings,) = yield [partial(_in_races, number=number)]
            races = f"{RACES * len(sizes):,} simulated races of {listed(list(map(str, sizes)), 'or')} racers"
            claim = Property(claims[0].name, "refuted" if findings else "tested", subject.scope(races))
            claims = [claim] if findings else [*claims, claim]
        results += (*findings[:_MOST_FINDINGS], *claims)
    return results


def _promise(watch: Watch) -> ir.Promise:
    assert isinstance(watch.about, ir.Promise)
    return watch.about


def _spans_turns(watch: Watch) -> bool:
    return any(not variable.per_turn for variable in _promise(watch).variables)


def _first_look(subject: Subject, *, number: int) -> _Attempt:
    watch = watched(subject).promises[number]
    with suppress(OutOfEffort, RecursionError):
        if _holds_for_any_cards(subject, watch):
            return _Attempt(depth=math.inf, for_any_cards=True)
    attempt = _with_partner(subject, number=number, partner=ir.NO_CARD)
    if not attempt.findings and not _spans_turns(watch):
        by_cause: dict[tuple[Kind, str], Outcome] = {}
        for outcome in islice(patrol(subject, watch), _MOST_EXAMPLES):
            by_cause.setdefault(_cause(subject, watch, outcome), outcome)
        attempt.findings = [_finding(subject, watch, outcome) for outcome in by_cause.values()]
    return attempt


def _in_races(subject: Subject, *, number: int) -> list[Finding]:
    watch = watched(subject).promises[number]
    return [_finding(subject, watch, outcome) for outcome in islice(in_races(subject, watch), 1)]


def _holds_for_any_cards(subject: Subject, watch: Watch) -> bool:
    promise = _promise(watch)
    if promise.debts:
        return False
    survey = Survey(watched(subject).web([watch]), subject.tracks)
    for reaction in promise.reactions:
        learn_about(survey, reaction)
    for reaction in promise.reactions:
        alarms = (each.guard for each in survey.of_reaction(reaction).records if isinstance(each, Signal))
        broken = t.copy(t.any_of(alarms), 1)
        if survey.prover.possible(broken) and any(
            survey.can_start(c, reaction, broken) for c in survey.causes(reaction)
        ):
            return False
    return True


def _with_partner(subject: Subject, *, number: int, partner: int) -> _Attempt:
    watch, depths = watched(subject).promises[number], []
    blanks = 1 if subject.deep or partner == ir.NO_CARD else 0
    cards = (watch.rule.card, partner, *[ir.NO_CARD] * blanks)
    for track in subject.tracks:
        position = AnyPosition(watched(subject).web([watch], cards, track), track, cards, anyone_active=True)
        outcome, depth = _deepen(subject, watch, position)
        if outcome:
            return _Attempt([_finding(subject, watch, outcome)])
        depths.append(depth)
    return _Attempt(depth=min(depths))


def _deepen(subject: Subject, watch: Watch, position: AnyPosition) -> tuple[Outcome | None, float]:
    reached = 0
    with suppress(OutOfEffort, RecursionError):
        for depth in range(1, _DEEPEST + subject.deep + 1):
            opening, runs = position.start(depth), [position.turn(depth, active=each) for each in position.scene.racers]
            reachable = memory_invariant(position, opening, runs) if _spans_turns(watch) else 1
            for run in (opening, *runs):
                claim = t.both(watch.claim(run), 1 if run is opening else reachable)
                if position.prover.possible(claim):
                    turns = [] if run is opening or _spans_turns(watch) else [position.witness(run, claim)]
                    return next(filter(watch.rings, chain(turns, position.races())), None), 0
            if not position.prover.possible(t.any_of(run.too_deep for run in (opening, *runs))):
                return None, math.inf
            reached = depth
    return None, reached


def _cause(subject: Subject, watch: Watch, outcome: Outcome) -> tuple[Kind, str]:
    for edge in watched(subject).edges:
        if edge.rule is watch.rule and isinstance(edge.about, ir.Edge) and edge.rings(outcome):
            return "warp" if edge.about.kind == "warp" else "zero-move", f": it {edge.about.text}"
    return "promise", ""


def _finding(subject: Subject, watch: Watch, outcome: Outcome) -> Finding:
    program, promise = watched(subject).program, _promise(watch)
    outcome = shrink(program, outcome, watch.rings)
    case: Case = outcome.case
    kind, cause = _cause(subject, watch, outcome)
    tracks = tracks_showing(program, subject.tracks, case, watch.rings)
    finding = Finding(
        kind,
        "error",
        cards_in(program, case, watch.rule),
        tracks,
        f"{watch.rule.name} breaks its promise “{promise.text.removesuffix('.')}”{cause}",
        place=f"{short_path(promise.place.path)}:{promise.place.line}",
        detail=promise.text,
    )
    finding = with_witness(subject.program, finding, case)
    return alarm_frequency(subject, watch, finding)


def _property(subject: Subject, watch: Watch, attempts: dict[int, _Attempt]) -> Property:
    def named(cards: Iterator[int]) -> str:
        return few(list(map(subject.program.card_name, cards)), "cards")

    name = f"{watch.rule.name} keeps its promise “{_promise(watch).text.removesuffix('.')}”"
    if attempts[ir.NO_CARD].for_any_cards:
        return Property(name, "proved", subject.scope(against="with any cards"))
    racers = "3 racers, with any one other card" if subject.deep else "2 racers with any other card, or 3 with none"
    scope = subject.scope(racers, BRONZE_SCOPE)
    if any(attempt.findings for attempt in attempts.values()):
        return Property(name, "refuted", scope)
    if undecided := named(card for card, attempt in attempts.items() if attempt.depth == 0):
        return Property(name, "undecided", f"{scope}: neither a proof nor an example with {undecided}")
    if shallow := named(card for card, attempt in attempts.items() if attempt.depth < math.inf):
        depth = min(attempt.depth for attempt in attempts.values())
        scope += f"; only as long as chains are up to {depth} deep with {shallow}"
    return Property(name, "proved", scope)
