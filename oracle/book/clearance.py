"""Checks the cards that are about to be printed, and holds back those with an error that was not accepted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from oracle.book.content import Book
from oracle.book.proofs import code_digest, digest, remembered
from oracle.check.acceptance import Acceptances
from oracle.check.findings import Finding
from oracle.language import ir
from oracle.language.locations import rules_files
from oracle.language.resources import RULES
from oracle.language.text import listed, read_rules

# The checker reads neither, so a new one costs no check.
_ONLY_PRINTED = re.compile(r'\s*(art|flavou?r \S+) "')


@dataclass
class Clearance:
    findings: list[Finding] = field(default_factory=list)
    # By card, why it is not printed.
    held: dict[ir.Rule, list[str]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def new_among(cards: Sequence[ir.Rule], book: Book) -> list[ir.Rule]:
    """Those that `--with` brings or amends."""
    files = {file.resolve() for path in book.request.extra for file in rules_files(path)}
    return [card for card in cards if Path(card.place.path).resolve() in files]


def cleared(book: Book, cards: Sequence[ir.Rule]) -> Clearance:
    """As `oracle check` would have it. The cards of a built-in game are printed as they were published."""
    clearance, new, folder = Clearance(), new_among(cards, book), Path(book.program.folder)
    if new:
        _check(
            book, book.request.extra, new, [*book.request.extra, *(Path(card.place.path) for card in new)], clearance
        )
    if (own := [card for card in cards if card not in new]) and not folder.is_relative_to(RULES):
        _check(book, (), own, [folder, Path()], clearance)
    return clearance


def _check(book: Book, paths: Sequence[Path], cards: list[ir.Rule], homes: list[Path], clearance: Clearance) -> None:
    from oracle.check.checker import run_checks
    from oracle.check.subject import Subject

    request, acceptances = replace(book.request, extra=tuple(paths)), Acceptances(homes)
    program = book.program if paths else request.program

    def run() -> tuple[list[Finding], list[str]]:
        report = run_checks(Subject.of(program, paths, ruleset=request), book.progress)
        return report.findings, [each.name for each in report.properties if each.verdict == "undecided"]

    lines = (line for path in book.sources.paths for line in read_rules(path))
    texts = [line for line in lines if line.strip() and not _ONLY_PRINTED.match(line)]
    code = code_digest("check/**/*.py", "proofs/*.py", "symbolic/*.py", "search/*.py", "compiled/wat/*")
    about = [card.name for card in new_among([*program.cards, *program.rules], book)]
    findings, undecided = remembered(f"clearance {digest(book.meaning, code, texts, bool(paths), about)}", run)
    clearance.remarks += [f"the checker could not decide this: {name}" for name in undecided]
    for finding in map(acceptances.applied_to, findings):
        clearance.findings.append(finding)
        if finding.accepted is None and finding.severity == "warning":
            clearance.remarks.append(f"{finding.message} ({finding.id}, not accepted)")
        elif finding.accepted is None and finding.severity == "error":
            blamed = concerned(finding, cards)
            # A twist's error, or a new track's, was in every race that the other cards were checked in.
            for card in blamed if blamed and not any(each.is_twist for each in blamed) else cards:
                clearance.held.setdefault(card, []).append(f"{finding.message} ({finding.id})")


def concerned(finding: Finding, cards: Sequence[ir.Rule]) -> list[ir.Rule]:
    """A twist is in every race, so a finding does not list it among its cards, and names it only in its words."""
    return [
        card
        for card in cards
        if card.name in (f"{finding.message} {finding.detail}" if card.is_twist else finding.cards)
    ]


def refusals(clearance: Clearance) -> list[str]:
    by_error: dict[str, list[str]] = {}
    for card, errors in clearance.held.items():
        for error in errors:
            by_error.setdefault(error, []).append(card.name)
    return [f"not printed: {listed(names)}: {error}" for error, names in by_error.items()]
