"""How often a finding comes up in simulated races, and a race from Start that reaches it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from oracle.compiled.sweep import searching_module
from oracle.engine.cases import Case
from oracle.engine.inputs import Inputs, RandomInputs
from oracle.engine.interpreter import Interpreter, LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.outcome import Outcome, play
from oracle.engine.race import Race
from oracle.engine.script import Recorder
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.program import Program
from oracle.search.job import Job
from oracle.search.plan import Plan
from oracle.search.replay import race_as_case
from oracle.search.tally import Occurrence, Tally
from oracle.verify.findings import Finding, Frequency
from oracle.verify.sampling import Sampler, laid_out
from oracle.verify.shrinking import fewest_turns
from oracle.verify.subject import Subject
from oracle.verify.trials import MOST_FIRINGS, improvise, replayed
from oracle.verify.watching import Watch, watched

_RACES = 2000
_SLOW_RACES = 6
_RACERS = 4


def _line_up(program: Program, finding: Finding) -> tuple[int, ...]:
    """The finding's cards, and blanks to make up a usual race."""
    assert finding.witness is not None
    cards = tuple(map(program.card_named, finding.cards))
    size = len(finding.witness.racers) if finding.kind == "stall" else max(len(finding.witness.racers), _RACERS)
    return cards + (ir.NO_CARD,) * (min(size, program.seats[-1]) - len(cards))


def _simulated(
    subject: Subject,
    program: Program,
    finding: Finding,
    count: Callable[[Plan, Tally], Occurrence],
    shows: Callable[[Outcome], bool],
) -> Finding:
    assert finding.witness is not None and finding.witness.track
    if not subject.counts_races:
        return finding
    cards, track = _line_up(program, finding), program.track_named(finding.witness.track)
    plan = Plan.of(program, _RACES, racers=len(cards), cards=cards, tracks=(track,), policy="random")
    module = searching_module(program)
    seen = count(plan, Job.of(plan, module).play(range(plan.races)).tally)
    finding = replace(finding, frequency=Frequency(seen.races, plan.races, len(cards)))
    with suppress(LimitReached):
        if (
            seen.first is not None
            and (outcome := improvise(program, race_as_case(plan, seen.first, module=module)))
            and shows(outcome)
        ):
            return _with_race(subject, finding, fewest_turns(program, outcome, shows).case)
    return finding


def _with_race(subject: Subject, finding: Finding, race: Case) -> Finding:
    return replace(finding, race=replayed(subject.program, race, f"{finding.id}-from-start"))


def loop_frequency(subject: Subject, *, finding: Finding) -> Finding:
    """Counts the races in which the loop rule cuts the clause that it cuts in the witness."""
    assert finding.witness is not None
    cut = play(subject.program, finding.witness, with_steps=False).trace.cuts[0].start.reaction.clause
    return _simulated(
        subject,
        subject.program,
        finding,
        lambda plan, tally: _cuts(plan, tally, cut),
        lambda outcome: any(each.start.reaction.clause is cut for each in outcome.trace.cuts),
    )


def _cuts(plan: Plan, tally: Tally, clause: ir.Clause) -> Occurrence:
    clauses = searching_module(plan.program).clauses
    return next((seen for number, seen in tally.cuts.items() if clauses[number] is clause), Occurrence())


def stall_frequency(subject: Subject, finding: Finding, is_stalled: Callable[[Outcome], bool]) -> Finding:
    return _simulated(subject, subject.program, finding, lambda plan, tally: tally.endless, is_stalled)


def alarm_frequency(subject: Subject, watch: Watch, finding: Finding) -> Finding:
    if watch.along_with:
        # The compiled engine counts by the race, so it cannot tell whether two clauses began in one turn.
        watching = watched(subject).program
        return turn_frequency(subject, finding, lambda turn: watch.rings(improvise(watching, turn.case)), [watch.rule])
    if (program := watched(subject).counting) is None:
        return finding
    return _simulated(subject, program, finding, lambda plan, tally: _cuts(plan, tally, watch.alarm), watch.rings)


def turn_frequency(
    subject: Subject, finding: Finding, shows: Callable[[Outcome], bool], rules: Collection[ir.Rule] = ()
) -> Finding:
    """For what only the interpreter can tell, turn by turn. So there are few races.

    A turn is tried if one of the `rules` fired in it, or with none given, the power of a racer who waits.
    """
    assert finding.witness is not None and finding.witness.track
    if not subject.counts_races:
        return finding
    program, races = subject.program, _SLOW_RACES * (20 if subject.deep else 1)
    cards = tuple(program.card_named(racer.card) for racer in finding.witness.racers)
    track, hits, first = program.track_named(finding.witness.track), 0, None
    for seed in range(races):
        sampler = Sampler(program, track, cards, seed)
        start = sampler.from_start()
        names = lay_out(program, start)
        recorder = Recorder(RandomInputs(sampler.chance), names)
        for turns, turn in _turns_to_try(names.race, recorder, start.turns, rules):
            if (outcome := improvise(program, turn)) and shows(outcome):
                so_far = replace(start, turns=turns, dice=tuple(recorder.dice), choices=tuple(recorder.choices))
                hits, first = hits + 1, first or improvise(program, so_far)
                break
    finding = replace(finding, frequency=Frequency(hits, races, len(cards)))
    return _with_race(subject, finding, first.case) if first else finding


def _turns_to_try(
    race: Race, inputs: Inputs, most_turns: int, rules: Collection[ir.Rule]
) -> Iterator[tuple[int, Case]]:
    """Each with its number, as a case of its own."""
    active = race.program.variable_named("active racer")
    with suppress(LimitReached):
        Interpreter(race, inputs, Trace(with_steps=False), MOST_FIRINGS).start()
        for number in range(1, most_turns + 1):
            if race.over:
                return
            before, recorder, trace = race.copy(), Recorder(inputs), Trace(with_steps=False)
            Interpreter(race, recorder, trace, MOST_FIRINGS).turn()
            not_waiting = (ir.NOBODY, before.read(active))
            if any(x.reaction.clause.rule in rules if rules else x.owner not in not_waiting for x in trace.firings):
                yield number, replace(laid_out(before), dice=tuple(recorder.dice), choices=tuple(recorder.choices))
