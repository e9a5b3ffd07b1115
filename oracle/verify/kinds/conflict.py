"""Two replacements that claim one event, or a verdict that changes with the edition or a reading.

Only the first `instead of` in the order of resolution takes effect, and the other is lost.

- `warning`: the turn ends differently depending on which of the two it is. Say on the card which one wins.
- `note`: they come to the same thing, or both are printed cards.

Most pairs are proved never to answer the same event. The solver plays the others with a third racer: a blank, and
a card that can bring the event about. It follows only short chains, and tries longer ones on the interpreter.

Every witness of a loop or an order conflict is also replayed under the game's other editions, and the finding says
where it does not hold. With `--deep` the whole check is run again under each other edition and reading, and what is
found only there is reported as a `warning` of this kind.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import permutations, product

from oracle.engine.activation import Activation
from oracle.engine.inputs import Inputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.text import listed
from oracle.verify import terms as t
from oracle.verify.exact import alike_states
from oracle.verify.findings import Finding, Property, Severity, few
from oracle.language.footprints import is_a_borrower
from oracle.verify.frequency import turn_frequency
from oracle.verify.positions import BRONZE_SCOPE, AnyPosition, starters
from oracle.verify.scene import copied
from oracle.verify.shrinking import shrink
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.summary import same_fields
from oracle.verify.survey import survey_of
from oracle.verify.trials import Silencing, improvise, tracks_showing, with_witness
from oracle.verify.workers import Plan, Results

_DEPTH = 1

Rivals = tuple[ir.Clause, ir.Clause]


@dataclass
class _Contest:
    finding: Finding | None = None
    # The cards that were tried as the third racer. None is needed for two that never meet.
    thirds: list[int] = field(default_factory=list)
    # How deep a chain may be for the proof to hold. 0 is no proof.
    depth: float = math.inf


class _Noting(Interpreter):
    def __init__(self, race: Race, inputs: Inputs, trace: Trace, limit: int, *, offered: set[ir.Clause]) -> None:
        super().__init__(race, inputs, trace, limit)
        self._offered = offered

    def _is_able(self, activation: Activation) -> bool:
        if (is_able := super()._is_able(activation)) and activation.reaction:
            self._offered.add(activation.reaction.clause)
        return is_able


def plan(subject: Subject) -> Plan:
    program, pairs = subject.program, list(_pairs(subject))
    jobs = [partial(_examine, pair=(program.reaction_order[a], program.reaction_order[b])) for a, b in pairs]
    contests = list(zip(((a.clause.rule, b.clause.rule) for a, b in pairs), (yield jobs), strict=True))
    results: Results = [each.finding for _, each in contests if each.finding]
    for card in subject.examined if subject.new else ():
        if own := [(rules[rules[0] is card].name, each) for rules, each in contests if card in rules]:
            results.append(_property(subject, card, own))
    return results


def _pairs(subject: Subject) -> Iterator[tuple[ir.Reaction, ir.Reaction]]:
    done: list[ir.Rule] = []
    for card in subject.examined:
        done.append(card)
        for own in (reaction for reaction in subject.reactions_of(card) if reaction.mode == "instead"):
            for other in subject.web.listeners((own.event, own.mode)):
                if (rule := other.clause.rule) not in done and (rule.card != ir.NO_CARD or rule in subject.new):
                    yield own, other


def _examine(subject: Subject, *, pair: tuple[int, int]) -> _Contest:
    own, other = (subject.program.reactions[at] for at in pair)
    if not _can_meet(subject, own, other):
        return _Contest()
    contest, rivals, harmless = _Contest(), (own.clause, other.clause), None
    try:
        for third in _thirds(subject, own, other):
            contest.thirds.append(third)
            for position, active in _settings(subject, rivals, third):
                outcome, depth = _solve(position, rivals, active)
                if outcome and differ(alternatives(outcome, rivals)):
                    return replace(contest, finding=_finding(subject, outcome, rivals, is_harmless=False))
                harmless, contest.depth = harmless or outcome, min(contest.depth, depth)
    except (OutOfEffort, RecursionError):
        contest.depth = 0
    if harmless and subject.new:
        contest.finding = _finding(subject, harmless, rivals, is_harmless=True)
    return contest


def _can_meet(subject: Subject, own: ir.Reaction, other: ir.Reaction) -> bool:
    """Unless it is proved, for any cards and any chain, that no event suits both."""
    with suppress(OutOfEffort, RecursionError):
        survey = survey_of(subject)
        mine, theirs = survey.of_reaction(own), survey.of_reaction(other)
        alike = same_fields((copied(each, 1) for each in mine.fields), (copied(each, 2) for each in theirs.fields))
        # A printed borrower has one other power at a time. A new one could bring the two together in one racer.
        can_share = any(is_a_borrower(subject.program, rule) for rule in (*subject.new, other.clause.rule))
        apart = (
            1
            if can_share or own.clause.rule.card == ir.NO_CARD
            else t.negate(t.equal(t.copy(mine.owner, 1), t.copy(theirs.owner, 2)))
        )
        suits_both = t.all_of((t.copy(theirs.begun, 2), alike, apart))
        return any(survey.can_start(cause, own, suits_both) for cause in survey.causes(own))
    return True


def _thirds(subject: Subject, own: ir.Reaction, other: ir.Reaction) -> Iterator[int]:
    """A blank, and for each of the two the first card that can set it off, or with `--deep` every such card."""
    tried = {ir.NO_CARD, own.clause.rule.card, other.clause.rule.card}
    yield ir.NO_CARD
    for reaction in (own, other):
        for card in starters(subject, reaction):
            if card not in tried:
                tried.add(card)
                yield card
            if not subject.deep:
                break


def _settings(subject: Subject, rivals: Rivals, third: int) -> Iterator[tuple[AnyPosition, int]]:
    """Both seatings, since a claim on the next turn shows only if its racer was not next anyway."""
    for seating, track in product(permutations(each.rule.card for each in rivals), subject.tracks):
        cards = (*seating, third)
        position = AnyPosition(subject.web_of(cards, track), track, cards, anyone_active=True)
        yield from ((position, active) for active in position.scene.racers)


def _solve(position: AnyPosition, rivals: Rivals, active: int) -> tuple[Outcome | None, float]:
    """A turn in which they compete, to a different end if it can. With it, the depth up to which none does."""
    own, other = rivals
    runs = both, first, second = [position.turn(_DEPTH, silent=x, active=active) for x in (None, other.rule, own.rule)]
    too_deep = t.any_of(run.too_deep for run in runs)
    only_one = t.any_of(t.both(both.begins(a), t.negate(both.is_offered(b))) for a, b in permutations(rivals))
    claim = t.all_of((first.begins(own), second.begins(other), only_one))
    unlike = t.negate(alike_states(first.final_state(), second.final_state(), _is_compared))
    if position.prover.possible(claim, t.negate(too_deep), unlike):
        return position.witness(both, t.all_of((claim, t.negate(too_deep), unlike))), 0
    if not position.prover.possible(too_deep):
        return position.witness(both, claim), math.inf
    # The solver can still say how a longer chain begins.
    tries = (position.witness(both, t.both(claim, each)) for each in (too_deep, t.negate(too_deep)))
    return next((each for each in tries if each and alternatives(each, rivals)), None), _DEPTH


def _is_compared(variable: ir.Variable) -> bool:
    """Not the cards' own memories: whichever is first has spent a use."""
    return variable.card == ir.NO_CARD and not variable.per_turn


def _begun(outcome: Outcome | None, rivals: Rivals) -> list[ir.Clause]:
    clauses = {each.reaction.clause for each in outcome.trace.firings} if outcome else set()
    return [each for each in rivals if each in clauses]


def alternatives(outcome: Outcome, rivals: Rivals) -> list[Outcome]:
    """The turn with each of the two alone, if each fires then, and as it is only one gets its chance."""
    program, engines = outcome.names.race.program, (partial(Silencing, silent=[each.rule]) for each in rivals[::-1])
    offered: set[ir.Clause] = set()
    improvise(program, outcome.case, engine=partial(_Noting, offered=offered))
    turns = [improvise(program, outcome.case, engine=each) for each in engines]
    compete = len(offered & {*rivals}) == 1 and _begun(outcome, rivals) and all(_begun(each, rivals) for each in turns)
    return list(filter(None, turns)) if compete else []


def differ(turns: list[Outcome]) -> bool:
    def ending(race: Race) -> str:
        return repr([race.state[x.offset : x.offset + x.size] for x in race.program.variables if _is_compared(x)])

    return len({ending(each.names.race) for each in turns}) > 1


def _finding(subject: Subject, outcome: Outcome, rivals: Rivals, *, is_harmless: bool) -> Finding | None:
    def shows(each: Outcome) -> bool:
        return bool(turns := alternatives(each, rivals)) and differ(turns) != is_harmless

    program = subject.program
    if not shows(outcome):
        return None
    outcome, names = shrink(program, outcome, shows), (rivals[0].rule.name, rivals[1].rule.name)
    (first,) = _begun(outcome, rivals)
    message = f"{names[0]} and {names[1]} replace the same event, and here only {first.rule.name} takes effect"
    severity: Severity = "warning" if subject.new and not is_harmless else "note"
    tracks = tracks_showing(program, subject.tracks, outcome.case, shows)
    cards = tuple(each.rule.name for each in rivals if each.rule.card != ir.NO_CARD)
    detail = " ".join(sorted(name for name in names if name not in cards))
    finding = with_witness(program, Finding("conflict", severity, cards, tracks, message, detail=detail), outcome.case)
    return turn_frequency(subject, finding, shows, [each.rule for each in rivals])


def _property(subject: Subject, card: ir.Rule, contests: list[tuple[str, _Contest]]) -> Property:
    """Each contest comes with the name of the other card."""

    def named(depth: float) -> str:
        return few(list(dict.fromkeys(other for other, each in contests if each.depth == depth)), "cards")

    name = f"No other replacement competes with {card.name} to a different end"
    thirds = sorted({third for _, each in contests for third in each.thirds})
    if not thirds and not named(0):
        return Property(name, "proved", subject.scope(against="with any cards"))
    company = listed(list(map(subject.program.card_name, thirds)), "or")
    scope = subject.scope(f"3 racers, with {company}", BRONZE_SCOPE)
    if any(each.finding and each.finding.severity != "note" for _, each in contests):
        return Property(name, "refuted", scope)
    if undecided := named(0):
        return Property(name, "undecided", f"{scope}: neither a proof nor an example with {undecided}")
    shallow = named(_DEPTH)
    return Property(name, "proved", scope + (f"; only chains up to {_DEPTH} deep for {shallow}" if shallow else ""))
