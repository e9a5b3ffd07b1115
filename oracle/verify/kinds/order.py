"""A turn that ends differently depending on where two waiting racers sit.

When two powers answer the same moment, or change the same number, the game's order of resolution decides
which goes first. That is often the seating, which no player chose. The finding has two witnesses: one
turn, and the same turn with the waiting racers reseated.

- `error`: the card picks "the nearest racer" or the like, two racers can tie, and no rule says which one it is.
- `warning`: a new card is one of the two. Decide whether you want it, or say on the card who goes first.
- `note`: both are printed cards.

Z3 plays both seatings at once, from every position, with the same dice and choices. It compares spaces,
trips, bronze, places and claims on the next turn. It can follow only short chains, so the compiled engine also
looks for a difference in chains of any length.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product

from oracle.engine.cases import Case, Json
from oracle.engine.layout import POSITION
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.program import Program, Track
from oracle.language.text import listed
from oracle.verify import terms as t
from oracle.verify.evaluation import pick, seats_between
from oracle.verify.exact import Exact, alike_states
from oracle.verify.findings import Finding, Property, Severity, few
from oracle.verify.footprints import holdings, rivals
from oracle.verify.frequency import turn_frequency
from oracle.verify.positions import MOST_BRONZE, AnyPosition, starters
from oracle.verify.reseating import reseating_suspects
from oracle.verify.scene import single
from oracle.verify.selections import can_tie
from oracle.verify.shrinking import shrink, without_power
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.survey import survey_of
from oracle.verify.terms import Value
from oracle.verify.trials import improvise, replayed
from oracle.verify.workers import Plan, Results

DEEPEST = 2
# Once the shortest chains are settled, longer ones get this share of Z3's effort.
_SHARE_FOR_DEEPER = 0.01
_SAMPLED = "; only memories that simulated races had"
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
    # Without a case: how deep a chain may be for the proof to hold.
    depth: float = math.inf
    # Whether the proof holds only for the memories that simulated races had.
    is_sampled: bool = False


def plan(subject: Subject) -> Plan:
    cards = [card.card for card in subject.cards]
    waiting = dict(zip(cards, (yield [partial(_waiting, card=card) for card in cards]), strict=True))
    pairs: list[tuple[int, int]] = []
    for card in cards:
        for partner in _partners(subject, card, waiting[card]):
            if (partner, card) not in pairs and (partner not in waiting or waiting[partner].reactions):
                pairs.append((card, partner))
    jobs = [partial(_compare, pair=pair, actives=waiting[pair[0]].actives) for pair in pairs]
    compared: dict[tuple[int, int], _Comparison] = dict(zip(pairs, (yield jobs), strict=True))
    findings = [_finding(subject, pair, each) for pair, each in compared.items() if each.case]
    results: Results = [*findings]
    if subject.new or subject.deep:
        results = yield [partial(turn_frequency, finding=finding, shows=seating_matters) for finding in findings]
    tying = [
        card.card
        for card in subject.cards
        if any(can_tie((each.bindings, each.guard, each.body)) for each in subject.reactions_of(card))
    ]
    results += (each for batch in (yield [partial(_ties, card=card) for card in tying]) for each in batch)
    if not subject.new:
        actives = {active for each in waiting.values() for active in each.actives}
        name = "Seating never decides between two powers"
        return [*results, _property(subject, name, compared, actives)] if cards else []
    for rule in subject.cards:
        name = f"Seating never decides between {rule.name} and another power"
        if own := {pair: each for pair, each in compared.items() if rule.card in pair}:
            results.append(_property(subject, name, own, set(waiting[rule.card].actives)))
        else:
            results.append(Property(name, "proved", subject.scope(against="within a turn, with any cards")))
    return results


def _waiting(subject: Subject, *, card: int) -> _Waiting:
    program, in_a_turn = subject.program, subject.web.in_a_turn()
    kept: list[int] = []
    actives: set[int] = {ir.NO_CARD} if subject.deep else set()
    for reaction in subject.reactions_of(program.cards[card]):
        if reaction in in_a_turn and _can_wait(subject, reaction):
            kept.append(program.reaction_order[reaction])
            with suppress(OutOfEffort, RecursionError):
                actives.update(islice(starters(subject, reaction), None if subject.deep else 1))
    return _Waiting(tuple(kept), tuple(sorted(actives or {ir.NO_CARD})))


def _can_wait(subject: Subject, reaction: ir.Reaction) -> bool:
    """Unless it is proved to fire only in its owner's own turn, where it always goes first."""
    try:
        survey = survey_of(subject)
        out_of_turn = survey.out_of_turn(reaction)
        return survey.prover.possible(t.copy(survey.of_reaction(reaction).begun, 1), out_of_turn) and any(
            survey.can_start(cause, reaction, out_of_turn) for cause in survey.causes(reaction)
        )
    except (OutOfEffort, RecursionError):
        return True


def _partners(subject: Subject, card: int, waiting: _Waiting) -> list[int]:
    """The cards that could answer the same moment, with a power of their own or with this card's."""
    program, web = subject.program, subject.web
    own = [program.reactions[at] for at in waiting.reactions]
    found = [each for reaction in own for each in web.listeners(*rivals(program, (reaction.event, reaction.mode)))]
    found += [each for each in web.in_a_turn() if own and holdings(program) & web.footprint(each).writes]
    return sorted({each.clause.rule.card for each in found} - {card, ir.NO_CARD})


def _compare(subject: Subject, *, pair: tuple[int, int], actives: tuple[int, ...]) -> _Comparison:
    program = subject.program
    proofs: list[_Comparison] = []
    for active, track in product(sorted({ir.NO_CARD if each in pair else each for each in actives}), subject.tracks):
        cards = (active, *pair)
        position = AnyPosition(subject.web_of(cards, track), track, cards)
        # The verdict is that of the shallowest proof, so a deeper one would add nothing to it.
        deepest = DEEPEST + 1 if subject.deep else min(max(_weakest(proofs).depth, 1), DEEPEST)
        proofs.append(_deepen(position, pair[0], subject.deep, deepest, partial(_search, subject, track, cards)))
        if case := proofs[-1].case:
            elsewhere = (improvise(program, replace(case, track=each.name)) for each in subject.tracks)
            return _Comparison(
                case, tuple(each.case.track or "" for each in elsewhere if each and seating_matters(each))
            )
    return _weakest(proofs)


def _search(subject: Subject, track: Track, cards: tuple[int, ...]) -> Case | None:
    turns = reseating_suspects(subject.program, track, cards, thorough=subject.deep)
    return next(filter(None, (_confirmed(each, subject.program.cards[cards[1]]) for each in turns)), None)


def _weakest(proofs: Collection[_Comparison]) -> _Comparison:
    depth = min((each.depth for each in proofs), default=math.inf)
    return _Comparison(depth=depth, is_sampled=any(each.is_sampled for each in proofs))


def _ties(subject: Subject, *, card: int) -> Results:
    """With nothing but blanks to choose among, the seating can matter only by breaking a tie."""
    rule, track, proofs = subject.program.cards[card], subject.tracks[0], []
    name, scope = (
        f"No tie is left to the seating by {rule.name}",
        subject.scope("3 or 4 racers", "among blanks", [track]),
    )
    for cards in ((card, *[ir.NO_CARD] * 2), (ir.NO_CARD, card, *[ir.NO_CARD] * 2)):
        position = AnyPosition(subject.web_of(cards, track), track, cards)
        proofs.append(_deepen(position, card, subject.deep, DEEPEST + subject.deep))
        if case := proofs[-1].case:
            message = f"{rule.name} picks one racer where two can tie, and no rule says which"
            finding = Finding("order", "error", (rule.name,), (track.name,), message, detail="tie")
            return [_with_both_seatings(subject.program, finding, case), Property(name, "refuted", scope)]
    proof = _weakest(proofs)
    scope += f"; only chains up to {proof.depth} deep" if 0 < proof.depth < math.inf else ""
    return [Property(name, "proved" if proof.depth else "undecided", scope + _SAMPLED * proof.is_sampled)]


def _deepen(
    position: AnyPosition, card: int, deep: bool, deepest: float, search: Callable[[], Case | None] = lambda: None
) -> _Comparison:
    """A conflict, or else the depth of chain up to which there is none. It searches once chains prove to be long."""
    rule, proof = position.program.cards[card], _Comparison(depth=0)
    *others, last_but_one, last = position.scene.racers
    reseated = (*others, last, last_but_one)

    def can_be(claim: Value) -> bool:
        nonlocal proof
        if not (proof.is_sampled or position.prover.possible(claim)):
            return False
        is_reached = position.prover.possible(claim, position.as_in_races())
        proof = replace(proof, is_sampled=proof.is_sampled or not is_reached)
        return is_reached

    with suppress(OutOfEffort, RecursionError):
        for depth in range(1, int(deepest) + 1):
            one, other = position.turn(depth), position.turn(depth, reseated)
            too_deep = t.either(one.too_deep, other.too_deep)
            claim = t.all_of((t.negate(too_deep), t.either(one.acts(rule), other.acts(rule)), _differ(one, other)))
            if can_be(claim):
                if case := _confirmed(position.witness(one, claim), rule):
                    return replace(proof, case=case)
                plain = position.turn(depth, silent=rule), position.turn(depth, reseated, silent=rule)
                too_deep = t.any_of((too_deep, plain[0].too_deep, plain[1].too_deep))
                claim = t.all_of((claim, t.negate(too_deep), t.negate(_differ(*plain))))
                if can_be(claim):
                    return replace(proof, case=_confirmed(position.witness(one, claim), rule))
            proof = replace(proof, depth=depth)
            if not position.prover.possible(too_deep):
                return replace(proof, depth=math.inf)
            if depth == 1 and (case := search()):
                return replace(proof, case=case)
            position.prover.allow(1 if deep else _SHARE_FOR_DEEPER)
    return proof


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
    """The same turn, with the last two racers in each other's seats."""
    *others, last_but_one, last = outcome.case.racers
    racers = (*others, last, last_but_one) if others else outcome.case.racers
    return improvise(outcome.names.race.program, replace(outcome.case, racers=racers))


def _ending(outcome: Outcome) -> tuple[dict[str, Json], str | None, bool]:
    summary = outcome.summary()
    finish = outcome.names.race.program.variable_named("space").range.high
    names = outcome.names.racers
    clockwise = next((name for name in (*names[1:], names[0]) if summary["at"][name] not in (None, finish)), None)
    board = {key: summary[key] for key in ("at", "bronze", "places")} | {"tripped": sorted(summary["tripped"])}
    return board, summary["next"], summary["next"] not in (None, clockwise)


def seating_matters(outcome: Outcome | None) -> bool:
    if not (outcome and (other := _reseated(outcome))):
        return False
    (board, upcoming, claimed), (other_board, other_upcoming, other_claimed) = _ending(outcome), _ending(other)
    return board != other_board or ((claimed or other_claimed) and upcoming != other_upcoming)


def holds_under(program: Program, finding: Finding) -> bool:
    return finding.witness is not None and seating_matters(improvise(program, finding.witness))


def _confirmed(outcome: Outcome | None, card: ir.Rule) -> Case | None:
    """A difference that is still there without the card is not its doing."""
    if not outcome:
        return None
    program = outcome.names.race.program

    def shows(outcome: Outcome) -> bool:
        blanked = without_power(program, outcome.case, card.name)
        return seating_matters(outcome) and not seating_matters(improvise(program, blanked))

    return shrink(program, outcome, shows).case if shows(outcome) else None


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
    return _with_both_seatings(program, Finding("order", severity, cards, comparison.tracks, message), case)


def _with_both_seatings(program: Program, finding: Finding, case: Case) -> Finding:
    outcome = improvise(program, case)
    other = outcome and _reseated(outcome)
    assert outcome and other
    witnesses = replayed(program, outcome, finding.id), replayed(program, other, f"{finding.id}-reseated")
    return replace(finding, witness=witnesses[0], other=witnesses[1])


def _property(subject: Subject, name: str, compared: dict[tuple[int, int], _Comparison], actives: set[int]) -> Property:
    def named(pairs: Iterator[tuple[int, int]]) -> str:
        return few([listed(list(map(subject.program.card_name, pair))) for pair in pairs], "pairs")

    active = listed(list(map(subject.program.card_name, sorted(actives))), "or")
    scope = subject.scope(f"3 racers, in a turn of {active}", f"any position with up to {MOST_BRONZE} bronze each")
    if any(each.case for each in compared.values()):
        return Property(name, "refuted", scope)
    if undecided := named(pair for pair, each in compared.items() if each.depth == 0):
        return Property(name, "undecided", f"{scope}: neither a proof nor an example for {undecided}")
    if shallow := named(pair for pair, each in compared.items() if each.depth < math.inf):
        depth = min(each.depth for each in compared.values())
        scope += f"; only chains up to {depth} deep for {shallow}"
    if sampled := named(pair for pair, each in compared.items() if each.is_sampled):
        scope += f"{_SAMPLED} for {sampled}"
    return Property(name, "proved", scope)
