"""A turn that ends differently depending on where two waiting racers sit.

When two powers answer the same moment, or change the same number, the game's order of resolution decides
which goes first. That is often the seating, which no player chose. The finding has two witnesses: one
turn, and the same turn with the waiting racers reseated.

- `warning`: a new card is one of the two. Decide whether you want it, or say on the card who goes first.
- `note`: both are printed cards.

Z3 plays both seatings at once, from every position, with the same dice and choices. It compares spaces,
trips, bronze, places and claims on the next turn.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from oracle.engine.cases import Case, Json
from oracle.engine.layout import POSITION
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.verify import terms as t
from oracle.verify.evaluation import pick, seats_between
from oracle.verify.exact import Exact, alike_states
from oracle.verify.findings import Finding, Property, Severity
from oracle.verify.footprints import holdings, rivals
from oracle.verify.positions import MOST_BRONZE, AnyPosition
from oracle.verify.scene import single
from oracle.verify.shrinking import shrink, without_power
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.survey import survey_of
from oracle.verify.terms import Value
from oracle.verify.trials import improvise, replayed
from oracle.verify.workers import Plan, Results

DEEPEST = 2
_COMPARED = (*POSITION, "winner", "runner-up")


@dataclass(frozen=True)
class _Waiting:
    """How a card can come to act in another racer's turn."""

    reactions: tuple[int, ...]
    # The cards to try in the active seat.
    actives: tuple[int, ...]


@dataclass(frozen=True)
class _Comparison:
    case: Case | None = None
    tracks: tuple[str, ...] = ()
    cut_short: bool = False
    undecided: bool = False


def plan(subject: Subject) -> Plan:
    cards = [card.card for card in subject.cards]
    waiting = dict(zip(cards, (yield [partial(_waiting, card=card) for card in cards]), strict=True))
    pairs = [
        (card, partner)
        for card in cards
        for partner in _partners(subject, card, waiting[card])
        if partner not in waiting
        or (waiting[partner].reactions and card not in _earlier(subject, partner, card, waiting))
    ]
    jobs = [partial(_compare, pair=pair, actives=waiting[pair[0]].actives) for pair in pairs]
    compared: dict[tuple[int, int], _Comparison] = dict(zip(pairs, (yield jobs), strict=True))
    results: Results = [_finding(subject, pair, each) for pair, each in compared.items() if each.case]
    if not subject.new:
        return [*results, _property(subject, "Seating never decides between two powers", compared)] if cards else []
    for card in subject.cards:
        name = f"Seating never decides between {card.name} and another power"
        own = {pair: each for pair, each in compared.items() if card.card in pair}
        results.append(
            _property(subject, name, own) if own else Property(name, "proved", subject.scope(against="with any cards"))
        )
    return results


def _earlier(subject: Subject, partner: int, card: int, waiting: dict[int, _Waiting]) -> list[int]:
    """The partners that a card earlier in the box has been paired with already."""
    return _partners(subject, partner, waiting[partner]) if partner < card else []


def _waiting(subject: Subject, *, card: int) -> _Waiting:
    program, survey = subject.program, survey_of(subject)
    kept, actives = [], {ir.NO_CARD}
    for reaction in subject.reactions_of(program.cards[card]):
        causes = survey.causes(reaction)
        try:
            out_of_turn = survey.out_of_turn(reaction)
            if not survey.prover.possible(t.copy(survey.of_reaction(reaction).begun, 1), out_of_turn):
                continue
            if program.policies.turn in causes and survey.can_start(program.policies.turn, reaction, out_of_turn):
                causes = [program.policies.turn]
            else:
                causes = [each for each in causes if isinstance(each, ir.Reaction)]
                causes = [each for each in causes if survey.can_start(each, reaction, out_of_turn)]
        except (OutOfEffort, RecursionError):
            pass
        actives |= {each.clause.rule.card for each in causes if isinstance(each, ir.Reaction)}
        kept += [program.reaction_order[reaction]] if causes else []
    return _Waiting(tuple(kept), tuple(sorted(actives - {card})))


def _partners(subject: Subject, card: int, waiting: _Waiting) -> list[int]:
    """The cards that could answer the same moment, with a power of their own or with this card's."""
    program, web = subject.program, subject.web
    own = [program.reactions[at] for at in waiting.reactions]
    found = [each for reaction in own for each in web.listeners(*rivals(program, (reaction.event, reaction.mode)))]
    found += [each for each in web.in_a_turn() if own and holdings(program) & web.footprint(each).writes]
    return sorted({each.clause.rule.card for each in found} - {card, ir.NO_CARD})


def _compare(subject: Subject, *, pair: tuple[int, int], actives: tuple[int, ...]) -> _Comparison:
    program, cut_short, undecided = subject.program, False, False
    for active in (active for active in actives if active not in pair):
        for track in subject.tracks:
            cards = (active, *pair)
            try:
                position = AnyPosition(subject.web_of(cards, track), track, cards)
                for depth in range(1, DEEPEST + 1):
                    one, other = position.turn(depth), position.turn(depth, (0, 2, 1))
                    too_deep = t.either(one.too_deep, other.too_deep)
                    if differ := position.prover.possible(claim := t.both(t.negate(too_deep), _differ(one, other))):
                        break
                    if not position.prover.possible(too_deep):
                        break
                else:
                    cut_short = True
                if differ and (case := _confirmed(program, position.witness(one, claim), pair)):
                    shown = (
                        each.name
                        for each in subject.tracks
                        if _matters(improvise(program, replace(case, track=each.name)))
                    )
                    return _Comparison(case, tuple(shown))
                undecided |= differ
            except (OutOfEffort, RecursionError):
                undecided = True
    return _Comparison(cut_short=cut_short, undecided=undecided)


def _differ(one: Exact, other: Exact) -> Value:
    program = one.scene.program
    compared = set(map(program.variable_named, _COMPARED))
    alike = alike_states(one.final_state(), other.final_state(), compared.__contains__)
    (first, first_claimed), (second, second_claimed) = _next_racer(one), _next_racer(other)
    return t.either(t.negate(alike), t.both(t.either(first_claimed, second_claimed), t.negate(t.equal(first, second))))


def _next_racer(run: Exact) -> tuple[Value, Value]:
    """Who plays next, and whether that is anybody but the next racer clockwise."""
    scene, state = run.scene, run.final_state()
    space = scene.program.variable_named("space")
    upcoming = single(state.at(scene.program.variable_named("active racer")))
    running = tuple(t.within(single(state.at(space, racer)), 0, space.range.high - 1) for racer in scene.racers)
    gap = t.select(t.equal(upcoming, 0), len(scene.cards), seats_between(scene, 0, upcoming))
    skipped = t.any_of(t.both(running[racer], t.less(scene.seats[racer], gap)) for racer in scene.racers[1:])
    return upcoming, t.all_of((run.guard, skipped, pick(scene, upcoming, running, 0)))


def _reseated(outcome: Outcome) -> Outcome | None:
    active, *waiting = outcome.case.racers
    return improvise(outcome.names.race.program, replace(outcome.case, racers=(active, *reversed(waiting))))


def _ending(outcome: Outcome) -> tuple[dict[str, Json], str | None, bool]:
    summary = outcome.summary()
    finish = outcome.names.race.program.variable_named("space").range.high
    names = outcome.names.racers
    clockwise = next((name for name in (*names[1:], names[0]) if summary["at"][name] not in (None, finish)), None)
    board = {key: summary[key] for key in ("at", "bronze", "places")} | {"tripped": sorted(summary["tripped"])}
    return board, summary["next"], summary["next"] not in (None, clockwise)


def _matters(outcome: Outcome | None) -> bool:
    if not (outcome and (other := _reseated(outcome))):
        return False
    (board, upcoming, claimed), (other_board, other_upcoming, other_claimed) = _ending(outcome), _ending(other)
    return board != other_board or ((claimed or other_claimed) and upcoming != other_upcoming)


def _confirmed(program: Program, outcome: Outcome | None, pair: tuple[int, int]) -> Case | None:
    """A difference that is still there without the first card is not its doing."""

    def shows(outcome: Outcome) -> bool:
        blanked = without_power(program, outcome.case, program.card_name(pair[0]))
        return _matters(outcome) and not _matters(improvise(program, blanked))

    return shrink(program, outcome, shows).case if outcome and shows(outcome) else None


def _finding(subject: Subject, pair: tuple[int, int], comparison: _Comparison) -> Finding:
    program, case = subject.program, comparison.case
    assert case is not None
    present = [program.card_named(racer.card) for racer in case.racers]
    names = [program.card_name(card) for card in pair if card in present]
    cards = (*names, *(program.card_name(card) for card in present if card not in (*pair, ir.NO_CARD)))
    severity: Severity = "warning" if subject.new else "note"
    message = (
        f"The seating decides between {listed(names)}" if names[1:] else f"The seating decides what {names[0]} does"
    )
    finding = Finding("order", severity, cards, comparison.tracks, message)
    outcome = improvise(program, case)
    assert outcome and (other := _reseated(outcome))
    witnesses = replayed(program, outcome, finding.id), replayed(program, other, f"{finding.id}-reseated")
    return replace(finding, witness=witnesses[0], other=witnesses[1])


def _property(subject: Subject, name: str, compared: dict[tuple[int, int], _Comparison]) -> Property:
    def named(pairs: Iterator[tuple[int, int]]) -> str:
        return "; ".join(listed(list(map(subject.program.card_name, pair))) for pair in pairs)

    scope = subject.scope("3 racers", f"any position with up to {MOST_BRONZE} bronze each")
    if any(each.case for each in compared.values()):
        return Property(name, "refuted", scope)
    if undecided := named(pair for pair, each in compared.items() if each.undecided):
        return Property(name, "undecided", f"{scope}: neither a proof nor an example for {undecided}")
    shallow = named(pair for pair, each in compared.items() if each.cut_short)
    return Property(
        name, "proved", scope + (f"; only chains up to {DEEPEST} powers deep for {shallow}" if shallow else "")
    )
