"""Plays, explores and proves, and gathers what the kinds of finding make of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial

from oracle.check import searches
from oracle.check.editions import REPLAYED, Variants, under_other_rules, with_absences
from oracle.check.evidence import Evidence
from oracle.check.findings import Finding, Frequency, Report, in_order
from oracle.check.kind import Kind, Suspicion
from oracle.check.kinds.dead_rule import DeadRules
from oracle.check.kinds.order import Seating
from oracle.check.printed_game import is_so_as_printed
from oracle.check.proving import KINDS, Kinds, Provers, instrumented, provers
from oracle.check.reseating import compared_variables
from oracle.check.subject import Subject
from oracle.check.witnesses import completed, frequency
from oracle.compiled.protocol import Trouble
from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.messages import say
from oracle.language.program import Program
from oracle.proofs.verdicts import CONTRADICTED, Property
from oracle.search.monitored import MonitoredEngine, Sighting
from oracle.search.shrink import shrink
from oracle.search.sightings import played_again

Progress = Callable[[str, int, int], None]
_STAGES = 5
# To shrink a turn by its whole finding, which is slow.
_FEW_TRIES = 6
# How many sightings of one sort are played again: for each new card, or else by whose monitor rang.
_LOOKS, _LOOKS_AT_A_RULE, _LOOKS_AT_A_TROUBLE = 60, 15, 1500


def run_checks(
    subject: Subject,
    progress: Progress = lambda what, done, total: None,
    scheduler: str | None = None,
    found: Callable[[Finding], None] = lambda finding: None,
    kinds: Kinds = KINDS,
) -> Report:
    """`found` hears of each finding as it is made. The report may still drop one that a smaller one explains."""
    with provers(subject, kinds, scheduler) as hired, closing(_Check(subject, kinds, hired, progress, found)) as check:
        report = check.report()
    if subject.deep and subject.new:
        report.findings += under_other_rules(subject, report.findings, partial(run_checks, kinds=kinds))
    is_whole = subject.scope.has_every_card and len(subject.tracks) == len(subject.program.tracks)
    return replace(report, findings=in_order(report.findings), narrowed="" if is_whole else subject.scope.setting)


class _Check:
    def __init__(
        self, subject: Subject, kinds: Kinds, hired: Provers, progress: Progress, found: Callable[[Finding], None]
    ) -> None:
        # The compiled engine plays there, while the interpreter looks into what it has seen before.
        self._aside = ThreadPoolExecutor(1)
        self._variants = Variants(subject, hired.nearby)
        self._frequencies: dict[str, tuple[Finding, Future[Frequency]]] = {}
        self._subject, self._provers, self._progress, self._found = subject, hired, progress, found
        progress("Playing whole games", 0, _STAGES)
        program, self._kinds = instrumented(subject, kinds)
        engine = MonitoredEngine(program, compared_variables(subject, program) if Seating in kinds else (), subject.new)
        self._evidence = Evidence(subject, engine)
        self._kind_of = {monitor: kind for kind in self._kinds for monitor in kind.monitors}
        self._waiting: list[Sighting] = []
        self._keys: set[tuple[Kind, Hashable]] = set()
        self._looks: Counter[Hashable] = Counter()

    def close(self) -> None:
        self._evidence.engine.stop()
        self._aside.shutdown(cancel_futures=True)

    def report(self) -> Report:
        evidence, kinds = self._evidence, self._kinds
        self._enter(finding for kind in kinds for finding in kind.at_once(evidence))
        in_games = searches.whole_games(evidence, self._look_into)
        swept = self._aside.submit(evidence.play, searches.sweeps(evidence))
        self._look_into(in_games, most_fired=2)
        self._provers.begin(kinds, evidence, is_late=False)
        self._progress("Sweeping small line-ups", 1, _STAGES)
        explored = self._aside.submit(evidence.play, searches.explorations(evidence))
        self._look_into(evidence.counted(swept.result()), most_fired=3)
        self._progress("Exploring", 2, _STAGES)
        self._look_into(evidence.counted(explored.result()))
        self._look_into([sighting for kind in kinds for sighting in kind.follow_up(evidence)])
        self._enter(finding for kind in kinds for finding in kind.after_play(evidence))
        self._progress("Proving", 3, _STAGES)
        self._provers.finish(evidence)
        self._provers.begin(kinds, evidence, is_late=True)
        for id, (finding, counted) in self._frequencies.items():
            if evidence.findings[id] is finding:
                evidence.findings[id] = replace(finding, frequency=counted.result())
        absences = with_absences(self._variants, kinds, list(evidence.findings.values()))
        evidence.findings |= {each.id: each for each in absences}
        self._progress("Proving", 4, _STAGES)
        self._provers.finish(evidence)
        self._enter(finding for kind in kinds for finding in kind.after_proofs(evidence))
        coverage_last = sorted(kinds, key=lambda kind: isinstance(kind, DeadRules))
        properties = [each for kind in coverage_last for each in kind.properties(evidence)]
        self._enter(_faults_of_our_own(properties))
        program, findings = self._subject.program, _one_for_each_cause(list(evidence.findings.values()))
        new = tuple(each for each in (*program.cards, *program.twists) if each in self._subject.new)
        return Report(program, findings, properties, new)

    def _enter(self, findings: Iterable[Finding]) -> None:
        tracks = tuple(track.name for track in self._subject.tracks)
        for finding in findings:
            if self._evidence.enter(replace(finding, tracks=finding.tracks or tracks)):
                self._found(finding)

    def _look_into(self, sightings: Sequence[Sighting], most_fired: int = 99) -> None:
        """Those in which fewest powers fired come first, since a small finding explains many larger sightings."""
        pending = [each for each in (*self._waiting, *sightings) if each.monitor in self._kind_of]
        pending.sort(
            key=lambda each: (each.is_of_seating, len(each.fired), not each.is_in_a_race, len(each.cards), each.firings)
        )
        self._waiting = []
        for sighting in pending:
            is_a_cards_own = isinstance(sighting.monitor, ir.Monitor) and sighting.monitor.rule is not None
            if len(sighting.fired) > most_fired and not is_a_cards_own and sighting.monitor is not Trouble.ENDLESS:
                self._waiting.append(sighting)
            else:
                self._look_at(sighting, self._kind_of[sighting.monitor])

    def _may_look(self, sighting: Sighting, kind: Kind) -> bool:
        subject, is_a_trouble = self._subject, isinstance(sighting.monitor, Trouble)
        self._looks[sort := sighting.monitor] += 1
        if len(sighting.fired) <= 2 and (is_a_trouble or subject.is_of_cards_alone):
            return True
        if subject.is_of_cards_alone:
            return self._looks[sort] <= subject.budget.of(_LOOKS * len(subject.cards))
        return self._looks[sort] <= subject.budget.of(_LOOKS_AT_A_TROUBLE if is_a_trouble else _LOOKS_AT_A_RULE)

    def _look_at(self, sighting: Sighting, kind: Kind) -> None:
        evidence, monitor, subject = self._evidence, sighting.monitor, self._subject
        if kind.is_explained(evidence, sighting) or not self._may_look(sighting, kind):
            return
        is_played = False
        for outcome in played_again(sighting, kind.lasts(monitor)):
            is_played = True
            if (suspicion := kind.suspect(evidence, sighting, outcome)) and suspicion.shows(outcome):
                break
            if not kind.may_need_its_race(monitor):
                return
        else:
            evidence.doubts |= set() if is_played else {monitor}
            return
        if (kind, suspicion.key) in self._keys:
            return
        self._keys.add((kind, suspicion.key))

        def shows(each: Outcome) -> bool:
            race = each.names.race
            return race.track in subject.tracks and not subject.lacks_its_cause(race) and suspicion.shows(each)

        small = shrink(evidence.program, outcome, shows, needs=sighting.fired, tries=suspicion.tries)
        if (finding := suspicion.finding(small)) is None and suspicion.may_be_lost:
            if suspicion.finding(outcome) is None:
                return
            small = shrink(
                evidence.program,
                outcome,
                lambda each: bool(suspicion.finding(each)),
                keeps_the_board=True,
                tries=_FEW_TRIES,
            )
            finding = suspicion.finding(small)
        finding = finding and replace(finding, tracks=(small.names.race.track.name,))
        if not (finding and evidence.is_news(finding) and evidence.cards_of(finding) <= {*subject.pool}):
            return
        if self._is_printed(kind, suspicion, small, finding):
            return
        # What is new may only have led into it, which the plainer turn of a race can show.
        is_sure = not self._may_be_printed(finding)
        if is_sure:
            self._announce(replace(finding, witness=small.case))
        finding, small = completed(evidence, sighting, suspicion, small, finding)
        if not is_sure:
            if self._is_printed(kind, suspicion, small, finding):
                return
            self._announce(finding)
        if evidence.enter(finding := kind.finished(evidence, finding)):
            self._frequencies[finding.id] = finding, self._aside.submit(frequency, evidence, sighting, small, finding)

    def _announce(self, finding: Finding) -> None:
        self._found(finding)
        self._variants.foresee(finding)

    def _may_be_printed(self, finding: Finding) -> bool:
        subject = self._subject
        return (
            finding.kind in REPLAYED
            and not subject.is_the_box
            and {*finding.cards}.isdisjoint(rule.name for rule in subject.new)
        )

    def _is_printed(self, kind: Kind, suspicion: Suspicion, outcome: Outcome, finding: Finding) -> bool:
        def holds(program: Program, case: Case) -> bool:
            return kind.holds_under(program, replace(finding, witness=case))

        if is_printed := self._may_be_printed(finding) and is_so_as_printed(
            self._subject, outcome, suspicion.shows, holds
        ):
            self._evidence.printed.append(replace(finding, witness=outcome.case))
        return is_printed


def _faults_of_our_own(properties: Sequence[Property]) -> Iterator[Finding]:
    for each in properties:
        if CONTRADICTED in each.details:
            message = say("This is a fault in oracle: it has both proved and refuted “{claim}”", claim=each.name)
            yield Finding("invariant", "error", (), (), message, detail=each.name)


def _one_for_each_cause(findings: list[Finding]) -> list[Finding]:
    return [each for each in findings if not any(other is not each and other.explains(each) for other in findings)]
