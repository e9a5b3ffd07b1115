"""What a check has played and found so far."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from oracle.check.findings import SEVERITIES, Finding
from oracle.check.printed_game import PrintedGame
from oracle.check.subject import Subject
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.messages import joined, say
from oracle.proofs.scopes import racers_text
from oracle.proofs.verdicts import Method, Trials
from oracle.search.monitored import Burst, Focus, Harvest, MonitoredEngine, Sighting, Watched
from oracle.search.tally import Tally
from oracle.search.workers import cores

# The work of one trial, beyond which a burst stops early. Most take a fifth of it.
_WORK_OF_A_TRIAL = 1500


class Evidence:
    def __init__(self, subject: Subject, engine: MonitoredEngine) -> None:
        self.subject, self.engine, self.program = subject, engine, engine.program
        self.findings: dict[str, Finding] = {}
        self.as_printed = PrintedGame(subject, engine)
        # What would be findings, but the game shows without what is new.
        self.printed: list[Finding] = []
        self.seen = Harvest()
        # Of whole games, by the number of players.
        self.tallies: dict[int, Tally] = {}
        self.games = self.examples = 0
        self.samples: list[Sighting] = []
        # How races of those games began, with what earlier ones had left behind.
        self.openings: list[Race] = []
        # Monitors that rang in a turn that the interpreter could not play again.
        self.doubts: set[Watched] = set()
        # What the solver's jobs gave, by the key of their task.
        self.proofs: dict[Hashable, list[Any]] = {}

    @property
    def focus(self) -> Focus:
        subject = self.subject
        return Focus([card.card for card in subject.cards] if subject.is_of_cards_alone else ())

    def play(self, bursts: Sequence[Burst], focus: Focus | None = None, work: int = _WORK_OF_A_TRIAL) -> list[Harvest]:
        """On every core. Nothing is counted: that is for those searches that a verdict's scope counts."""

        def played(burst: Burst) -> Harvest:
            burst = burst if burst.openings is not None else replace(burst, openings=self.openings)
            burst = burst if burst.others else replace(burst, others=self.subject.plain)
            return self.engine.burst(burst, focus or self.focus, (burst.trials + 50) * work)

        if len(bursts) == 1:
            return [played(bursts[0])]
        with ThreadPoolExecutor(cores()) as threads:
            return list(threads.map(played, bursts))

    def counted(self, harvests: Sequence[Harvest]) -> list[Sighting]:
        for harvest in harvests:
            self.seen.include(harvest)
        return [sighting for harvest in harvests for sighting in harvest.sightings]

    def enter(self, finding: Finding) -> bool:
        """Whether it is news: of two with one id, the worse stays."""
        is_news = self.is_news(finding)
        if is_news:
            self.findings[finding.id] = finding
        return is_news

    def is_news(self, finding: Finding) -> bool:
        known = self.findings.get(finding.id)
        if any(each.explains(finding) for each in self.findings.values()):
            return False
        return known is None or _gravity(finding) > _gravity(known)

    def of_kind(self, *kinds: str) -> list[Finding]:
        return [each for each in self.findings.values() if each.kind in kinds]

    def rang(self, monitor: Watched) -> bool:
        return monitor in self.seen.in_turns

    def doubt(self, monitors: Iterable[Watched]) -> str:
        is_sure = self.doubts.isdisjoint(monitors)
        return "" if is_sure else say("a turn showed otherwise, but is too long to be played again")

    @property
    def trials(self) -> Trials:
        sizes, seen = sorted(self.tallies), self.seen
        players = say("{fewest} to {most}", fewest=sizes[0], most=sizes[-1]) if sizes[1:] else sum(sizes)
        scope = joined((
            say("{games} whole games of {players} players", games=self.games, players=players) if self.games else "",
            say("races and scattered positions of {racers}", racers=racers_text(self.subject.program.seats)),
            say("{count} turns in all", count=seen.turns),
            self.subject.scope.setting,
        ))  # fmt: skip
        methods: tuple[Method, ...] = ("games", "sweep", "hypothesis")
        return Trials(scope, methods[not self.games : 3 - (not self.examples)])

    def cards_of(self, finding: Finding) -> frozenset[int]:
        return frozenset(map(self.program.card_named, finding.cards)) - {ir.NO_CARD}


def _gravity(finding: Finding) -> tuple[int, bool]:
    return -SEVERITIES.index(finding.severity), not finding.is_slight
