"""What is to be repaired, in a form that can be sent to another process."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from oracle.check.findings import Finding
from oracle.check.subject import Subject
from oracle.engine.rulesets import Ruleset
from oracle.engine.series import Table, looking_back, table_sizes, term
from oracle.language import ir
from oracle.language.program import Program
from oracle.search.plan import Plan

_USUAL_RACERS = 5


@dataclass(frozen=True)
class Brief:
    card: str
    findings: tuple[Finding, ...]
    # The check's other errors and warnings: those that were accepted, and those of other cards.
    tolerated: tuple[Finding, ...]
    undecided: frozenset[str]
    ruleset: Ruleset
    paths: tuple[Path, ...]
    pool: tuple[str, ...]
    tracks: tuple[str, ...]

    def subject(self, program: Program, *also: Path) -> Subject:
        """The plain check, with the same cards and tracks."""
        subject = Subject.of(program, (*self.paths, *also), None, self.tracks)
        return replace(subject, pool=tuple(sorted(map(program.card_named, self.pool))))

    def plan(self, program: Program, races: int = 1, policy: str = "lookahead") -> Plan:
        """As `simulate` would play the card: in whole games, if it looks back at earlier races."""
        card, cards = program.card_named(self.card), tuple(map(program.card_named, self.pool))
        players = min(table_sizes(program), key=lambda size: abs(size - _USUAL_RACERS))
        table = Table(program, players)
        is_of_games = card in looking_back(program) and table.races > 1
        needed = term(table.opening(), "cards needed") if is_of_games else min(_USUAL_RACERS, program.seats[-1])
        # Blanks fill a table for which there are too few.
        blanks = (ir.NO_CARD,) * (needed - len(cards))
        planned = partial(Plan.of, whole_games=True, racers=players) if is_of_games else Plan.as_asked
        return planned(
            program,
            max(races // 2, 1) if is_of_games else races,
            cards=None if len(cards) == len(program.cards) and not blanks else (*cards, *blanks),
            featured=(card,),
            tracks=tuple(map(program.track_named, self.tracks)) * (len(self.tracks) < len(program.tracks)),
            policy=policy,
        )
