"""What `check --repair` adds to a check's report."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import unified_diff
from textwrap import fill

from oracle.check.findings import Finding, Report
from oracle.engine.cases import Json
from oracle.language.locations import short_path
from oracle.language.text import listed
from oracle.repair.repairs import Repair, Repairs, needs_repair
from oracle.search.tally import CardRecord

_WIDTH = 110


def repairs_json(repairs: Repairs, finding: Finding) -> list[dict[str, Json]]:
    return [
        {
            "summary": repair.summary,
            "file": str(repair.file.path),
            "text": repair.text,
            "number": number,
            "card": repair.card,
            "diff": "\n".join(_diff(repair, context=3)) + "\n",
            "read_back": list(repair.read_back),
            "removes": list(repair.removes),
            "leaves": list(repair.leaves),
            "change": round(repair.differing, 3),
            "before": {"races": repair.before.races, "first": repair.before.first},
            "after": {"races": repair.after.races, "first": repair.after.first},
            "texts_changed": list(repair.retold),
            "texts_to_change": list(repair.untold),
        }
        for number, repair in repairs.of(finding)
    ]


def repairs_text(repairs: Repairs, report: Report) -> str:
    if not (wanted := list(filter(needs_repair, report.findings))):
        return "There is no error or warning to repair."
    blocks = [repair_text(repairs, number, report) for number in range(1, len(repairs.offered) + 1)]
    unrepaired = (_no_repair(repairs, each) for each in wanted if not repairs.of(each))
    closing = "Nothing was written. To take a repair, run this again with --apply and its number."
    return "\n\n".join(filter(None, [*blocks, "\n".join(unrepaired), closing * bool(blocks)]))


def repair_text(repairs: Repairs, number: int, report: Report) -> str:
    repair = repairs.offered[number - 1]
    messages = {each.id: each.message for each in report.findings}
    outcome = {0: "check passes", 3: "check finds nothing, but leaves something undecided"}.get(
        repair.exit_code, f"check finds nothing more about {repair.card}"
    )
    if repair.leaves:
        outcome = f"check finds nothing new, but still: {'; '.join(messages[id] for id in repair.leaves)}"
    remarks = (
        f"Reads back as: {' '.join(repair.read_back[:-1])}",
        f"With it, {outcome}.",
        f"On the same dice, {repair.differing:.0%} of races go otherwise. It comes first in {_rate(repair.before)} of"
        f" its races before, and {_rate(repair.after)} after.",
        *_texts(repair),
    )
    heading = _wrapped(f"Repair {number}, for {repair.card}: {repair.summary}", "")
    return "\n".join([heading, *(f"  {line}" for line in _diff(repair)[3:]), *(_wrapped(each) for each in remarks)])


def _texts(repair: Repair) -> Iterator[str]:
    if repair.retold:
        yield f"The printed text must change too. The diff has a draft of it in {listed(list(repair.retold))}."
    if repair.untold:
        yield f"The printed text in {listed(list(repair.untold))} must change too, and is left to you."


def _no_repair(repairs: Repairs, finding: Finding) -> str:
    if cards := [card for card in finding.cards if card in repairs.tried]:
        tried = f"{sum(map(repairs.tried.__getitem__, cards))} edits of {listed(cards)}"
        return _wrapped(f"No repair was found among {tried} for this: {finding.message}.", "")
    return _wrapped(f"No repair was sought for this, since it is about no new card: {finding.message}.", "")


def _diff(repair: Repair, context: int = 1) -> list[str]:
    old, new = (text.replace("\r\n", "\n").replace("\r", "\n").splitlines() for text in (repair.file.text, repair.text))
    name = short_path(str(repair.file.path))
    return [
        line.expandtabs(4) if context == 1 else line
        for line in unified_diff(old, new, name, name, n=context, lineterm="")
    ]


def _rate(record: CardRecord) -> str:
    return f"{record.first / max(record.races, 1):.1%}"


def _wrapped(text: str, indent: str = "  ") -> str:
    return fill(text, _WIDTH, initial_indent=indent, subsequent_indent=f"{indent}  ", break_on_hyphens=False)
