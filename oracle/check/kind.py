"""What the checker asks of each kind of finding."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from oracle.check.evidence import Evidence
from oracle.check.findings import Finding
from oracle.check.subject import Subject
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.program import Program
from oracle.proofs.alarms import is_silent
from oracle.proofs.scopes import Scope
from oracle.proofs.survey import Survey
from oracle.proofs.verdicts import Obligations, Property, judged
from oracle.search.instruments import Instruments
from oracle.search.monitored import Sighting, Watched
from oracle.search.shrink import Shows
from oracle.symbolic.smt import Allowance


@dataclass(frozen=True)
class Suspicion:
    """What a kind makes of a turn that was played again on the interpreter."""

    # One with the same key is not looked into again.
    key: Hashable
    # What has to stay so while the turn is shrunk.
    shows: Shows
    # With no witness yet. None if the turn turns out to be no fault of what is checked.
    finding: Callable[[Outcome], Finding | None]
    # Whether it is about a position and all that can follow, and not about one turn.
    lasts: bool = False
    tries: int = 150
    # Whether `shows` is weaker than the finding, so that the turn as it was may have to do.
    may_be_lost: bool = False


class Bench:
    """What the tasks of one job prove with. Each task gets the budget's steps afresh."""

    def __init__(self, subject: Subject, monitored: Program) -> None:
        self.subject, self.monitored = subject, monitored
        self.allowance = Allowance(subject.budget.steps)
        self._surveys: dict[Scope, Survey] = {}

    def survey(self, scope: Scope) -> Survey:
        if scope not in self._surveys:
            self._surveys[scope] = Survey(scope.web, scope.tracks, self.allowance)
        return self._surveys[scope]

    @property
    def watched(self) -> Scope:
        return Scope(self.monitored, self.subject.tracks, self.subject.pool)


@dataclass(frozen=True)
class Task:
    """`work` is one of the kind's own methods, unbound, so that it can be sent to another process."""

    key: Hashable
    work: Callable[[Any, Bench], object]
    # Whether it is long enough to be a job by itself.
    is_long: bool = False


class Kind:
    def __init__(self, subject: Subject, instruments: Instruments) -> None:
        self.subject = subject
        self.monitors: list[Watched] = []
        self.instrument(instruments)

    def instrument(self, instruments: Instruments) -> None:
        """Puts its monitors into the game, and lists them in `monitors`."""

    def is_explained(self, evidence: Evidence, sighting: Sighting) -> bool:
        """Whether what is known already makes it needless to play this turn again."""
        return False

    def lasts(self, monitor: Watched) -> bool:
        """Whether it is about a position, which is then laid out and not played."""
        return False

    def may_need_its_race(self, monitor: Watched) -> bool:
        """Whether a turn that is laid out may show nothing, where its race from Start does."""
        return isinstance(monitor, ir.Monitor) and monitor.rule is not None

    def suspect(self, evidence: Evidence, sighting: Sighting, outcome: Outcome) -> Suspicion | None:
        return None

    def finished(self, evidence: Evidence, finding: Finding) -> Finding:
        """Once it has its witness."""
        return finding

    def at_once(self, evidence: Evidence) -> Iterable[Finding]:
        """What needs no sighting."""
        return ()

    def follow_up(self, evidence: Evidence) -> Iterable[Sighting]:
        """What more play around its findings shows."""
        return ()

    def after_play(self, evidence: Evidence) -> Iterable[Finding]:
        """What the counts of all the searches show. It may play some more."""
        return ()

    def unseen(self, evidence: Evidence) -> Iterable[Finding]:
        """What it would report of all that has not come about yet, if nothing more were played or proved."""
        return ()

    def tasks(self, evidence: Evidence, is_late: bool) -> Iterable[Task]:
        """Asked once the whole games are played, and again once everything is. What is refuted needs none."""
        return ()

    def after_proofs(self, evidence: Evidence) -> Iterable[Finding]:
        return ()

    def properties(self, evidence: Evidence) -> Iterable[Property]:
        return ()

    def holds_under(self, program: Program, finding: Finding) -> bool:
        """Whether its witness shows it under other rules too."""
        return True


@dataclass(eq=False)
class Watch(ir.Monitor):
    """A monitor that is a finding whenever it rings."""

    finding: Finding


class Silent(Kind):
    """A kind whose claim is that none of its monitors ever rings. Only those that are worse than a note count."""

    def claim(self, name: str) -> str:
        """Of a card, or with no name of them all."""
        raise NotImplementedError

    def _watches(self, rules: Sequence[ir.Rule]) -> list[Watch]:
        watches = (each for each in self.monitors if isinstance(each, Watch))
        return [each for each in watches if each.rule in rules and each.finding.severity != "note"]

    def is_explained(self, evidence: Evidence, sighting: Sighting) -> bool:
        return isinstance(sighting.monitor, Watch) and any(
            map(sighting.monitor.finding.is_like, evidence.findings.values())
        )

    def suspect(self, evidence: Evidence, sighting: Sighting, outcome: Outcome) -> Suspicion | None:
        monitor = sighting.monitor
        assert isinstance(monitor, Watch)
        return Suspicion(monitor, partial(rings, monitor), partial(with_company, self.subject, monitor.finding))

    def _is_refuted(self, evidence: Evidence, rules: Sequence[ir.Rule]) -> bool:
        return any(watch.finding.is_like(each) for watch in self._watches(rules) for each in evidence.findings.values())

    def tasks(self, evidence: Evidence, is_late: bool) -> Iterator[Task]:
        for at, (_, rules) in enumerate(self.subject.claimants):
            if not is_late and self._watches(rules) and not any(map(evidence.rang, self._watches(rules))):
                yield Task((type(self).__name__, at), partial(Silent._prove, at=at))

    def _prove(self, bench: Bench, *, at: int) -> Obligations:
        obligations = Obligations(bench.watched.text)
        for watch in self._watches(self.subject.claimants[at][1]):
            if not is_silent(
                bench.survey(bench.watched), watch, obligations, f"never shows this: {watch.finding.message}"
            ):
                break
        return obligations

    def properties(self, evidence: Evidence) -> Iterator[Property]:
        for at, (name, rules) in enumerate(self.subject.claimants):
            if watches := self._watches(rules):
                proof, is_refuted = proof_of(evidence, (type(self).__name__, at)), self._is_refuted(evidence, rules)
                yield judged(
                    self.claim(name), evidence.trials, proof, is_refuted=is_refuted, doubt=evidence.doubt(watches)
                )


def proof_of(evidence: Evidence, key: Hashable) -> Obligations | None:
    return Obligations.together(evidence.proofs[key]) if key in evidence.proofs else None


def rings(monitor: Watched, outcome: Outcome) -> bool:
    return monitor in outcome.trace.alarms


def cards_in(outcome: Outcome) -> frozenset[int]:
    """The racers' own, and those whose powers they used."""
    used = (each.reaction.clause for each in outcome.trace.firings)
    return frozenset((*outcome.names.race.cards, *(each.rule.card for each in used if not each.watching))) - {
        ir.NO_CARD
    }


def with_company(subject: Subject, finding: Finding, outcome: Outcome) -> Finding:
    """With the other cards that its smallest witness needs."""
    others = subject.names(cards_in(outcome).intersection(subject.powers))
    return finding.about(dict.fromkeys((*finding.cards, *others)))
