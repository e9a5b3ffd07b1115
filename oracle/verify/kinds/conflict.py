"""Two replacements that claim one event, or a verdict that changes with the edition or a reading.

Only the first `instead of` in the order of resolution takes effect, and the other is lost.

- `warning`: the turn ends differently depending on which of the two it is. Say on the card which one wins.
- `note`: they come to the same thing, or both are printed cards.

Every witness of a loop or an order conflict is also replayed under the game's other editions, and the finding says
where it does not hold. With `--deep` the whole check is run again under each other edition and reading, and what is
found only there is reported as a `warning` of this kind.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import permutations, product

from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.verify import terms as t
from oracle.verify.exact import alike_states
from oracle.verify.findings import Finding, Property, Severity, few
from oracle.verify.positions import BRONZE_SCOPE, AnyPosition
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.trials import with_witness
from oracle.verify.workers import Plan, Results

_DEPTH = 1


def plan(subject: Subject) -> Plan:
    program, pairs = subject.program, list(_pairs(subject))
    jobs = [partial(_examine, pair=(program.reaction_order[a], program.reaction_order[b])) for a, b in pairs]
    answers = dict(zip(pairs, (yield jobs), strict=True))
    results: Results = [answer for answer in answers.values() if isinstance(answer, Finding)]
    for card in subject.cards if subject.new else ():
        if own := {pair: answer for pair, answer in answers.items() if card in (each.clause.rule for each in pair)}:
            scope = subject.scope("3 racers", f"the two cards and a blank, {BRONZE_SCOPE}")
            is_refuted = any(isinstance(each, Finding) and each.severity != "note" for each in own.values())
            left = few([pair[1].clause.rule.name for pair, answer in own.items() if answer == "undecided"], "cards")
            name = f"No other replacement competes with {card.name} to a different end"
            results.append(Property(name, "refuted" if is_refuted else "undecided" if left else "proved", scope))
    return results


def _pairs(subject: Subject) -> Iterator[tuple[ir.Reaction, ir.Reaction]]:
    done: list[ir.Rule] = []
    for card in subject.cards:
        done.append(card)
        for own in (reaction for reaction in subject.reactions_of(card) if reaction.mode == "instead"):
            for other in subject.web.listeners((own.event, own.mode)):
                if other.clause.rule.card != ir.NO_CARD and other.clause.rule not in done:
                    yield own, other


def _examine(subject: Subject, *, pair: tuple[int, int]) -> Finding | str:
    program = subject.program
    own, other = (program.reactions[at].clause for at in pair)
    # Both seatings, since a claim on the next turn shows only if its racer was not next anyway.
    seatings, harmless = [(*each, ir.NO_CARD) for each in permutations((own.rule.card, other.rule.card))], None
    # Not the cards' own memories: whichever is first has spent a use.
    compared = {each for each in program.variables if each.card == ir.NO_CARD and not each.per_turn}
    with suppress(OutOfEffort, RecursionError):
        for cards, track in product(seatings, subject.tracks):
            position = AnyPosition(subject.web_of(cards, track), track, cards, anyone_active=True)
            for active in position.scene.racers:
                both, first, second = (
                    position.turn(_DEPTH, silent=each, active=active) for each in (None, other.rule, own.rule)
                )
                only_one = t.negate(t.equal(both.begins(own), both.begins(other)))
                shallow = t.negate(t.any_of(run.too_deep for run in (both, first, second)))
                claim = t.all_of((shallow, first.begins(own), second.begins(other), only_one))
                differ = t.negate(alike_states(first.final_state(), second.final_state(), compared.__contains__))
                if position.prover.possible(claim, differ):
                    outcome = position.witness(both, t.both(claim, differ))
                    return _finding(subject, outcome, own, other, "warning" if subject.new else "note")
                harmless = harmless or position.witness(both, claim)
        return _finding(subject, harmless, own, other, "note") if harmless and subject.new else "proved"
    return "undecided"


def _finding(
    subject: Subject, outcome: Outcome | None, own: ir.Clause, other: ir.Clause, severity: Severity
) -> Finding | str:
    began = (
        [each.reaction.clause for each in outcome.trace.firings if each.reaction.clause in (own, other)]
        if outcome
        else []
    )
    if not (outcome and began):
        return "undecided"
    names = (own.rule.name, other.rule.name)
    message = f"{names[0]} and {names[1]} replace the same event, and here only {began[0].rule.name} takes effect"
    finding = Finding("conflict", severity, names, (outcome.names.race.track.name,), message)
    return with_witness(subject.program, finding, outcome.case)
