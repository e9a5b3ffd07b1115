"""A clause that can never fire, in any race.

Each `when`, `instead of` and `modify` of a card is looked at by itself.

- `error`: it is proved that nothing in the game sets it off, or that its condition never holds when
  something does. The proof takes in what a card's memory can and cannot come to hold.
- `warning`: there is no proof, but whenever its event came, its racer had already left the track and lost its power.
  Add `even off the track` to the clause.

There is no witness, since nothing happens. A clause is called alive only once the interpreter has played
a turn in which it fires. `--cards` and `--track` do not narrow this check.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import compress, islice

from oracle.engine.cases import Case
from oracle.engine.inputs import Inputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.locations import short_path
from oracle.verify import terms as t
from oracle.verify.findings import Finding, Property, Severity, Verdict
from oracle.verify.invariants import learn_about
from oracle.verify.positions import AnyPosition
from oracle.verify.sampling import Sampler
from oracle.verify.solver import OutOfEffort
from oracle.verify.subject import Subject
from oracle.verify.survey import Cause, Survey, survey_of
from oracle.verify.trials import improvise
from oracle.verify.workers import Plan, Results

_QUICK_TRIALS = 60
_TRIALS = 600
_RACES = 10


def plan(subject: Subject) -> Plan:
    program = subject.program
    rules = subject.new or subject.cards
    first = {each.clause: each for rule in rules for each in reversed(subject.reactions_of(rule))}
    clauses = sorted(first, key=lambda clause: program.reaction_order[first[clause]])
    verdicts = yield [partial(_judge, at=program.reaction_order[first[clause]]) for clause in clauses]
    results: Results = []
    for clause, verdict in zip(clauses, verdicts, strict=True):
        if subject.new or verdict != "proved":
            results += _results(subject.unnarrowed, clause, verdict)
    unseen = [clause for clause, verdict in zip(clauses, verdicts, strict=True) if verdict == "undecided"]
    are_late = yield [partial(_comes_too_late, at=program.reaction_order[first[clause]]) for clause in unseen]
    for clause in compress(unseen, are_late):
        message = f"{clause.rule.name} has left the track and lost its power by the time of `{clause.heading}`"
        results.append(_finding(subject.unnarrowed, clause, "warning", f"{message}; add `even off the track` to it"))
    if clauses and not subject.new and set(verdicts) == {"proved"}:
        results.append(Property("Every clause of every card can fire", "proved", subject.scope(against="by example")))
    return results


def _results(subject: Subject, clause: ir.Clause, verdict: Verdict) -> Results:
    rule, heading = clause.rule, f"`{clause.heading}`"
    if verdict == "proved":
        return [Property(f"{rule.name} can fire: {heading}", verdict, subject.scope(against="by example"))]
    scope = subject.scope(against="with any cards")
    if verdict == "undecided":
        return [Property(f"{rule.name} can fire: {heading}", verdict, f"{scope}: neither a proof nor an example")]
    finding = _finding(subject, clause, "error", f"{rule.name} can never fire: {heading}")
    return [finding, Property(f"{rule.name} never fires: {heading}", "proved", scope)]


def _finding(subject: Subject, clause: ir.Clause, severity: Severity, message: str) -> Finding:
    rule = clause.rule
    headings = dict.fromkeys(each.clause for each in subject.reactions_of(rule))
    return Finding(
        "dead-rule",
        severity,
        (rule.name,) if rule.card != ir.NO_CARD else (),
        tuple(track.name for track in subject.tracks),
        message,
        place=f"{short_path(clause.place.path)}:{clause.place.line}",
        detail=f"{rule.name} {list(headings).index(clause)}" if len(headings) > 1 or rule.card == ir.NO_CARD else "",
    )


def _judge(subject: Subject, *, at: int) -> Verdict:
    """The verdict on "it can fire"."""
    subject, clause = subject.unnarrowed, subject.program.reactions[at].clause
    reactions = [each for each in subject.web.reactions if each.clause is clause]
    if _fires(subject, clause, _anywhere(subject, clause, (), _QUICK_TRIALS, 1)):
        return "proved"
    try:
        survey = survey_of(subject)
        for reaction in reactions:
            learn_about(survey, reaction)
        starts = ((cause, each) for each in reactions for cause in survey.causes(each) if survey.can_start(cause, each))
        possible = []
        # A turn is far cheaper to play than to solve, so each cause is tried that way first.
        for cause, reaction in starts:
            possible.append((cause, reaction))
            if _fires(subject, clause, _anywhere(subject, clause, _card_of(cause), _QUICK_TRIALS // 2, 0)):
                return "proved"
        if not possible:
            return "refuted"
        if any(_fires(subject, clause, _suggested(subject, survey, *each)) for each in possible):
            return "proved"
    except (OutOfEffort, RecursionError):
        pass
    return "proved" if _fires(subject, clause, _in_any_company(subject, clause)) else "undecided"


def _comes_too_late(subject: Subject, *, at: int) -> bool:
    """Whether the clause is seen to fire once it is allowed to off the track."""
    subject, clause = subject.unnarrowed, subject.program.reactions[at].clause
    if clause.outlasting or clause.rule.card == ir.NO_CARD:
        return False
    lasting = replace(clause, outlasting=True)
    reactions = tuple(replace(x, clause=lasting) if x.clause is clause else x for x in subject.program.reactions)
    allowing = replace(subject, program=replace(subject.program, reactions=reactions))
    return _fires(allowing, lasting, _in_any_company(subject, clause))


def _in_any_company(subject: Subject, clause: ir.Clause) -> Iterator[Case]:
    yield from _anywhere(subject, clause, (), _TRIALS, _RACES)
    for card in (card for card in subject.pool if card != clause.rule.card):
        yield from _anywhere(subject, clause, (card,), _TRIALS // 20, 1)


def _after_other_races(race: Race, inputs: Inputs, trace: Trace, limit: int) -> Interpreter:
    """What the game keeps about cards from race to race may be so for any card that is not running."""
    for variable in race.program.variables:
        if [index.type for index in variable.indices] == [ir.CARD] and variable.range.type == ir.TRUTH:
            race.write(variable, (max(set(range(len(race.program.cards))) - set(race.cards), default=-1),), 1)
    return Interpreter(race, inputs, trace, limit)


def _fires(subject: Subject, clause: ir.Clause, cases: Iterator[Case]) -> bool:
    for seed, case in enumerate(cases):
        outcome = improvise(subject.program, case, seed, eagerness=0.8, engine=_after_other_races)
        if outcome and any(firing.reaction.clause is clause for firing in outcome.trace.firings):
            return True
    return False


def _line_up(clause: ir.Clause, others: tuple[int, ...], racers: int) -> tuple[int, ...]:
    cards = tuple(dict.fromkeys(card for card in (clause.rule.card, *others) if card != ir.NO_CARD))
    return cards + (ir.NO_CARD,) * (racers - len(cards))


def _anywhere(subject: Subject, clause: ir.Clause, others: tuple[int, ...], turns: int, races: int) -> Iterator[Case]:
    for track in subject.tracks:
        sampler = Sampler(subject.program, track, _line_up(clause, others, min(3, subject.program.seats[-1])))
        yield from islice(sampler.scattered(), turns)
        yield from (sampler.from_start() for _ in range(races))


def _card_of(cause: Cause) -> tuple[int, ...]:
    return (cause.clause.rule.card,) if isinstance(cause, ir.Reaction) else ()


def _suggested(subject: Subject, survey: Survey, cause: Cause, reaction: ir.Reaction) -> Iterator[Case]:
    """Turns in which the solver finds that it fires, with the cause's card in the race."""
    program, clause = subject.program, reaction.clause
    for racers in range(max(program.seats[0], 2), program.seats[-1] + 1):
        if not survey.can_start(cause, reaction, t.less(survey.scene.count, racers + 1)):
            continue
        cards = _line_up(clause, _card_of(cause), racers)
        for track in subject.tracks:
            for active in dict.fromkeys(cards):
                seated = (active, *cards[: cards.index(active)], *cards[cards.index(active) + 1 :])
                position = AnyPosition(subject.web_of(cards, track), track, seated)
                run = position.turn(depth=2)
                if outcome := position.witness(run, t.both(t.negate(run.too_deep), run.begins(clause))):
                    yield outcome.case
        return
