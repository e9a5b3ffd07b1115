"""The repairs of every card that a check has findings about."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, replace

from oracle.check.findings import Finding, Report
from oracle.check.subject import Subject
from oracle.editing.card_source import CardSource
from oracle.editing.same_dice import records
from oracle.editing.versions import load_versions, scratch_file
from oracle.engine.limits import LimitReached
from oracle.engine.saving import Output, write_files
from oracle.language.verbatim import Verbatim
from oracle.repair.brief import Brief
from oracle.repair.families import edits_for
from oracle.repair.search import MOST_OFFERED, Candidate, Progress, Search
from oracle.search.processes import process_pool
from oracle.search.tally import CardRecord
from oracle.search.workers import cores

_RACES, _RACES_IF_IT_STALLS = 3000, 1000


@dataclass(frozen=True)
class Repair:
    card: str
    summary: str
    # As it was read, and the text that is to take its place.
    file: Verbatim
    text: str
    read_back: tuple[str, ...]
    # By id, of the errors and warnings about this card.
    removes: tuple[str, ...]
    leaves: tuple[str, ...]
    # What `check` ends with once it is applied.
    exit_code: int
    # The share of races that go otherwise on the same dice.
    differing: float
    before: CardRecord
    after: CardRecord
    # The languages whose printed texts it changes, and those whose texts somebody has to change.
    retold: tuple[str, ...]
    untold: tuple[str, ...]

    def apply(self) -> None:
        write_files({as_read(self.file): self.file.encoded(self.text)})


@dataclass(frozen=True)
class Repairs:
    # By card, and then best first. A repair's number is its place here, from 1.
    offered: tuple[Repair, ...]
    # How many edits of each card were tried.
    tried: dict[str, int]

    def of(self, finding: Finding) -> list[tuple[int, Repair]]:
        found = [(number, each) for number, each in enumerate(self.offered, start=1) if finding.id in each.removes]
        return found[:MOST_OFFERED]


def as_read(file: Verbatim) -> Output:
    return Output.as_read(file.path, file.encoded(file.text))


def needs_repair(finding: Finding) -> bool:
    return finding.severity != "note" and finding.accepted is None


def find_repairs(
    subject: Subject, report: Report, sources: Sequence[CardSource], progress: Progress, lang: str
) -> Repairs:
    """`sources` are the new cards, as they were read before the check."""
    offered, tried = list[Repair](), {}
    briefs = [(each, brief) for each in sources if (brief := brief_for(subject, report, each.card.name)).findings]
    try:
        with process_pool(min(cores(), MOST_OFFERED), _begin) as pool:
            for source, brief in briefs:
                search = Search(brief, source, pool, progress, lang)
                found = search.repairs(edits_for(source, subject.program, brief.findings))
                offered += _measured(subject, brief, source, found, progress)
                tried[brief.card] = search.tried
    except BrokenExecutor:
        raise LimitReached("the system stopped one of the checker's processes, perhaps for lack of memory") from None
    return Repairs(tuple(offered), tried)


def _begin() -> None:
    pass


def brief_for(subject: Subject, report: Report, card: str) -> Brief:
    assert subject.ruleset is not None
    serious = [replace(each, race=None, other=None) for each in report.findings if each.severity != "note"]
    own = tuple(each for each in serious if needs_repair(each) and card in each.cards)
    return Brief(
        card,
        own,
        tuple(each for each in serious if each not in own),
        frozenset(each.name for each in report.properties if each.verdict == "undecided"),
        # Without the program that it has loaded.
        replace(subject.ruleset),
        subject.paths,
        tuple(map(subject.program.card_name, subject.pool)),
        tuple(track.name for track in subject.tracks),
    )


def _measured(
    subject: Subject, brief: Brief, source: CardSource, found: Sequence[Candidate], progress: Progress
) -> Iterator[Repair]:
    if not found:
        return
    with scratch_file() as path:
        versions = load_versions(brief.ruleset, brief.card, [source.members(each.edits) for each in found], path)
    cards = [versions.original, *filter(None, versions.cards)]
    stalls = any(each.kind == "stall" for each in brief.findings)
    plan = brief.plan(subject.program, _RACES_IF_IT_STALLS if stalls else _RACES)
    played = records(plan, versions, cards, lambda done, total: progress(f"Racing {brief.card}", done, total))
    for candidate, card in zip(found, cards[1:], strict=True):
        verdict = candidate.verdict
        assert verdict is not None
        rewritten, texts = candidate.sifted.rewritten, source.texts(candidate.edits)
        is_refused = bool(candidate.faults) or any(map(needs_repair, brief.tolerated))
        yield Repair(
            brief.card,
            "; ".join(each.summary for each in candidate.edits),
            source.file,
            source.whole_file(candidate.edits, rewritten),
            tuple(verdict.read_back),
            tuple(each.id for each in brief.findings if each.id not in candidate.faults),
            tuple(each.id for each in brief.findings if each.id in candidate.faults),
            1 if is_refused else 3 if verdict.is_undecided else 0,
            candidate.sifted.differing,
            played[versions.original],
            played[card],
            tuple(
                lang for lang, old in source.card.texts.items() if lang in rewritten or texts[lang] not in (old, None)
            ),
            tuple(lang for lang, text in texts.items() if text is None and lang not in rewritten),
        )
