"""The check behind two kinds of finding: can a card or a house rule meet an edge case that the game's rules mark?"""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import chain, product
from typing import cast

from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.verify.findings import Finding, Kind, Property, Severity
from oracle.verify.frequency import alarm_frequency
from oracle.verify.patrol import cards_in, in_races, patrol
from oracle.verify.positions import BRONZE_SCOPE, AnyPosition, starter
from oracle.verify.shrinking import shrink
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.trials import tracks_showing, with_witness
from oracle.verify.watching import Watch, watched
from oracle.verify.workers import Plan, Results

_DEPTH = 2


def plan(subject: Subject, kind: Kind) -> Plan:
    rules = dict.fromkeys(watch.rule for watch in _watches(subject, kind))
    batches = yield [partial(_examine_both, at=subject.examined.index(rule)) for rule in rules]
    return [result for batch in batches for result in batch[kind]]


def _examine_both(subject: Subject, *, at: int) -> dict[str, Results]:
    """The two kinds search the same turns, so they share one job."""
    kinds = dict.fromkeys(_edge(watch).kind for watch in watched(subject).edges)
    return {kind: _examine(subject, subject.examined[at], cast(Kind, kind)) for kind in kinds}


def _edge(watch: Watch) -> ir.Edge:
    assert isinstance(watch.about, ir.Edge)
    return watch.about


def _watches(subject: Subject, kind: Kind) -> list[Watch]:
    """Of printed cards, only what the rules leave open is news."""
    of_kind = (watch for watch in watched(subject).edges if _edge(watch).kind == kind)
    return [watch for watch in of_kind if subject.new or not _edge(watch).settled]


def _examine(subject: Subject, rule: ir.Rule, kind: Kind) -> Results:
    program = watched(subject).program
    watches = [watch for watch in _watches(subject, kind) if watch.rule is rule]
    if not watches:
        return []
    seen: dict[Watch, Outcome] = {}
    actives, is_decided = _solve(subject, rule, watches, seen)
    for watch in (watch for watch in watches if watch not in seen and subject.new):
        races = () if _edge(watch).settled else in_races(subject, watch)
        if outcome := next(chain(patrol(subject, watch), races), None):
            seen[watch] = outcome
    shrunk = {watch: shrink(program, seen[watch], watch.rings) for watch in watches if watch in seen}
    # A warp that goes astray because it went by nobody's space has one cause.
    empty = [watch for watch in shrunk if _edge(watch).rule is rule]
    results: Results = [
        _finding(subject, watch, kind, outcome.case)
        for watch, outcome in shrunk.items()
        if watch in empty or _edge(watch).settled or not any(each.rings(outcome) for each in empty)
    ]
    if unsettled := [watch for watch in watches if not _edge(watch).settled]:
        name = f"{rule.name} meets no case that the rules leave open"
        company = " or ".join(program.card_name(each) for each in actives if each != rule.card or each == ir.NO_CARD)
        scope = subject.scope(f"3 racers, with {company}", f"{BRONZE_SCOPE}, chains up to {_DEPTH} deep")
        if any(watch in seen for watch in unsettled):
            # The witness may have more racers than the solver seats.
            return [*results, Property(name, "refuted", subject.scope(against="by example"))]
        results.append(Property(name, "proved" if is_decided else "undecided", scope))
    return results


def _solve(subject: Subject, rule: ir.Rule, watches: list[Watch], seen: dict[Watch, Outcome]) -> tuple[list[int], bool]:
    """Enters what the solver finds. Gives the cards that it tried in the active seat, and whether it answered all."""
    others = [ir.NO_CARD]
    with suppress(OutOfEffort, RecursionError):
        is_open = not all(_edge(watch).settled for watch in watches)
        others += (starter(subject, reaction) for reaction in subject.reactions_of(rule) if is_open)
        others, is_decided = list(dict.fromkeys(others)), True
        for other, track in product(others, subject.tracks if is_open else subject.tracks[:1]):
            cards = (rule.card, other, ir.NO_CARD)
            position = AnyPosition(watched(subject).web(watches, cards, track), track, cards, anyone_active=True)
            opening = position.start(_DEPTH)
            for run in (*(position.turn(_DEPTH, active=active) for active in (0, 1)), opening):
                for watch in watches:
                    if watch not in seen and position.prover.possible(watch.claim(run)):
                        tries = position.races() if run is opening else [position.witness(run, watch.claim(run))]
                        if outcome := next(filter(watch.rings, tries), None):
                            seen[watch] = outcome
                        is_decided &= watch in seen or _edge(watch).settled
        return others, is_decided
    return others, False


def _finding(subject: Subject, watch: Watch, kind: Kind, case: Case) -> Finding:
    program, edge = watched(subject).program, _edge(watch)
    tracks = tracks_showing(program, subject.tracks, case, watch.rings)
    cited = f"rule {edge.rule.number}" if edge.rule.number else edge.rule.name
    message = f"{watch.rule.name} {edge.text}" + (f" ({cited})" if edge.settled else "; no rule says what happens then")
    severity: Severity = "note" if edge.settled else "error"
    detail = edge.text if watch.rule.card != ir.NO_CARD else f"{watch.rule.name} {edge.text}"
    finding = Finding(kind, severity, cards_in(program, case, watch.rule), tracks, message, detail=detail)
    return alarm_frequency(subject, watch, with_witness(subject.program, finding, case))
