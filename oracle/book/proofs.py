"""Runs the verifier for the book, and only on what has changed.

Checking a whole box takes minutes, so results are kept under the formal text that they were drawn from. A new
label or comment changes nothing. When a few cards differ from those of the last whole check, only they are
checked, and the book says which claims leave them out.
"""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from lark import Tree

import oracle
from oracle.book.sources import Request, Sources, Written
from oracle.check.findings import Finding
from oracle.language.cache import read_entry, write_entry
from oracle.language.locations import rules_files
from oracle.language.program import Program
from oracle.proofs.verdicts import Property

Progress = Callable[[str, int, int], None]
Kept = TypeVar("Kept")

_MOST_CHECKED_ALONE = 3
# No other card can lean on these, so they change nothing but their own card.
_PRIVATE = ("reaction", "memory", "promise")


@dataclass(frozen=True)
class Check:
    """One run of the verifier."""

    findings: list[Finding]
    properties: list[Property]
    # The cards that it is about; none for the whole box.
    about: tuple[str, ...] = ()
    # Cards that have changed, come or gone since. It says nothing of races with them.
    without: tuple[str, ...] = ()


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def code_digest(*patterns: str) -> str:
    """Of the engine, and of those other files of this package on which a result depends."""
    root, patterns = Path(oracle.__file__).parent, ("language/*.py", "engine/*.py", "compiled/*.py", *patterns)
    return digest([file.read_bytes() for pattern in patterns for file in sorted(root.glob(pattern))])


def remembered(key: str, work: Callable[[], Kept]) -> Kept:
    if (stored := read_entry(key)) is not None:
        recalled: Kept = pickle.loads(stored)
        return recalled
    write_entry(key, pickle.dumps(result := work()))
    return result


def meaning(program: Program, blocks: Iterable[Written]) -> str:
    """The same for any two texts that the engine cannot tell apart."""
    said = [(block.labels.name, _plain(block.members)) for block in blocks]
    return digest(program.edition, program.readings, said)


def _plain(nodes: Sequence[object]) -> list[object]:
    """A tree's own `repr` depends on whether the parser was built or came from the cache."""
    return [(str(node.data), _plain(node.children)) if isinstance(node, Tree) else str(node) for node in nodes]


def blocks_in_force(program: Program, sources: Sources) -> list[Written]:
    parts = (part for rule in (*program.rules, *program.cards) for part in sources.parts(rule))
    return [sources.game, *sources.blocks("track"), *parts]


def meanings(program: Program, sources: Sources, cards: Sequence[Written]) -> tuple[str, dict[str, str]]:
    """Of all that these cards have in common, and of each of them by its name."""
    own = {
        name: meaning(program, (card for card in cards if card.labels.name == name))
        for name in (card.labels.name for card in cards)
    }
    shared = [member for card in cards for member in card.members if member.data not in _PRIVATE]
    others = meaning(program, (block for block in blocks_in_force(program, sources) if block not in cards))
    return digest(others, _plain(shared)), own


def checks(request: Request, progress: Progress) -> list[Check]:
    """The box, then what the expansion adds to it."""
    box = _checks(replace(request, extra=()), (), progress)
    return box + _checks(request, request.extra, progress) if request.extra else box


def _checks(request: Request, paths: Sequence[Path], progress: Progress) -> list[Check]:
    program, sources = request.program, Sources(request)
    files = {file.resolve() for path in paths for file in rules_files(path)}
    examined = [
        block for block in blocks_in_force(program, sources) if not paths or block.source.path.resolve() in files
    ]
    if not examined:
        return []
    common, now = meanings(program, sources, [block for block in examined if block.node.data == "card"])
    code = code_digest(
        "check/**/*.py", "proofs/*.py", "symbolic/*.py", "search/*.py", "compiled/wat/*", "book/proofs.py"
    )
    setting = digest(code, common, bool(paths))
    about = tuple(block.labels.name for block in examined) if paths else ()

    def run(only: Sequence[str] = ()) -> Check:
        from oracle.check.checker import run_checks
        from oracle.check.subject import Subject

        # With its ruleset, the checker can tell what the box shows anyway.
        subject = Subject.of(program, paths, ruleset=request if paths else None)
        if only:
            subject = replace(subject, new=tuple(card for card in program.cards if card.name in only), new_tracks=())
        report = run_checks(subject, progress)
        # Those about wording depend on the texts, which the key leaves out, and are for the designer alone.
        findings = [finding for finding in report.findings if finding.kind != "wording"]
        return Check(findings, report.properties, tuple(only) or about)

    whole_key, last_key = f"whole check {digest(setting, now)}", f"last check {setting} {program.folder}"
    if read_entry(whole_key) is None and (stored := read_entry(last_key)):
        before, earlier = pickle.loads(stored)
        changed = tuple(name for name in before | now if before.get(name) != now.get(name))
        if len(changed) <= min(_MOST_CHECKED_ALONE, len(now) // 2):
            standing = [finding for finding in earlier.findings if not _involves(finding, changed)]
            present = [name for name in changed if name in now]
            key = f"part check {digest(setting, now, present)}"
            fresh = [remembered(key, lambda: run(present))] if present else []
            return [replace(earlier, findings=standing, without=changed), *fresh]
    check = remembered(whole_key, run)
    write_entry(last_key, pickle.dumps((now, check)))
    return [check]


def _involves(finding: Finding, cards: Sequence[str]) -> bool:
    """A witness may also hold a card as a bystander, or as a power that is borrowed."""
    racers = [racer for case in (finding.witness, finding.other) if case for racer in case.racers]
    named = [*finding.cards, *(name for racer in racers for name in (racer.card, *racer.memory.values()))]
    return any(card in named for card in cards)
