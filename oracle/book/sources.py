"""A game as it is written: what the book needs of the files, beyond the checked program."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path

from oracle.engine.rulesets import Ruleset
from oracle.language import ir
from oracle.language.files import Files
from oracle.language.loader import load
from oracle.language.locations import game_file
from oracle.language.program import Program
from oracle.language.syntax import Node, Source, subtrees, tokens
from oracle.language.text import fold, name_key
from oracle.language.variants import LABELS, labelled, subject_of

_LONGEST_SLUG = 48


@dataclass(frozen=True)
class Request(Ruleset):
    """Which book is wanted."""

    lang: str = "en"
    with_proofs: bool = True
    # The twists that are not dealt.
    without: tuple[str, ...] = ()

    @cached_property
    def program(self) -> Program:
        return load(self.game, self.edition, self.readings, self.extra, self.revised, without=self.without)


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """Safe in an address and as a file's name. Names that the language keeps apart get different ones."""
    plain = "-".join(re.findall("[a-z0-9]+", fold(name)))[:_LONGEST_SLUG].strip("-")
    if plain and name_key(plain) == name_key(name):
        return plain
    return f"{plain}-{hashlib.sha256(name_key(name).encode()).hexdigest()[:8]}".lstrip("-")


@dataclass(frozen=True)
class Written:
    """One block of a file: a rule, a card, a track, an edition, a reading or the game."""

    node: Node
    source: Source

    @cached_property
    def labels(self) -> ir.Rule:
        return labelled(self.node, self.source)

    @property
    def members(self) -> list[Node]:
        """What it says to the engine, as opposed to people."""
        return [member for member in subtrees(self.node) if member.data not in LABELS]

    @property
    def editions(self) -> list[str]:
        return [token.lower() for line in subtrees(self.node, "for_edition") for token in tokens(line)]

    @property
    def readings(self) -> list[tuple[str, str]]:
        lines = subtrees(self.node, "for_reading", "setting")
        return [(tokens(line)[0].lower(), tokens(line)[1].lower()) for line in lines]

    @property
    def is_amendment(self) -> bool:
        return bool(subtrees(self.node, "for_game"))

    @property
    def formal_text(self) -> str:
        return self.formal_text_under([])

    def formal_text_under(self, amendments: Sequence[Written]) -> str:
        """Without what these replace, and without its labels, which the book has shown already."""
        labels = {label.meta.line for label in subtrees(self.node, *LABELS)}
        replaced = {subject_of(member) for block in amendments for member in block.members}
        first = self.node.meta.line
        last = max((token.line or first for token in self.node.scan_values(bool)), default=first)
        lines = self.source.lines
        while last < len(lines) and lines[last].startswith(" "):
            last += 1
        starts = [*(member.meta.line for member in subtrees(self.node)), last + 1]
        for member, (start, end) in zip(subtrees(self.node), pairwise(starts), strict=True):
            labels.update(range(start, end) if replaced and subject_of(member) in replaced else ())
        return "\n".join(lines[at - 1].rstrip() for at in range(first, last + 1) if at not in labels).rstrip()


class Sources:
    def __init__(self, request: Request) -> None:
        self._files, main = Files(), game_file(request.game)
        self._files.add(main)
        known = len(self._files.sources)
        for path in request.extra:
            self._files.add(path)
        self._added = set(self.paths[known:])
        source = self._files.sources[main.resolve()]
        self.game = Written(subtrees(source.tree, "game")[0], source)
        self._blocks = [Written(*item) for item in self._files.items("rule", "card", "track", "edition", "reading")]
        if borrowed := {_place(rule) for rule in request.program.rules if rule.on_demand}:
            lent = (Written(*item) for item in self._files.on_demand())
            self._blocks += (block for block in lent if _place(block.labels) in borrowed)
        self._by_place = {_place(block.labels): block for block in self._blocks}

    @property
    def paths(self) -> list[Path]:
        return list(self._files.sources)

    def is_added(self, rule: ir.Rule) -> bool:
        """Whether `--with` brings or amends it."""
        return _place(rule)[0] in self._added

    def blocks(self, *kinds: str) -> list[Written]:
        return [block for block in self._blocks if block.node.data in kinds]

    def of(self, rule: ir.Rule) -> Written:
        return self._by_place[_place(rule)]

    def _namesakes(self, rule: ir.Rule) -> list[Written]:
        blocks = self.blocks(self.of(rule).node.data)
        return [block for block in blocks if name_key(block.labels.name) == name_key(rule.name)]

    def parts(self, rule: ir.Rule) -> list[Written]:
        """Its block, or the imported one and then the one `for this game` that amends it."""
        own = self.of(rule)
        usual = [] if own.editions or own.readings else self._namesakes(rule)
        parts = (block for block in usual if not (block.editions or block.readings))
        return sorted(parts, key=lambda block: block.is_amendment) or [own]

    def declaring(self, rules: Iterable[ir.Rule], wording: str) -> ir.Rule | None:
        """The one that gives its own meaning to a definition or an action, which others may have `by default`."""
        found = [
            (bool(subtrees(member, "by_default")), rule)
            for rule in rules
            for part in self.parts(rule)
            for member in part.members
            for pattern in subtrees(member, "pattern")[:1]
            if name_key(part.source.text(pattern)) == name_key(wording)
        ]
        return min(found, key=lambda each: each[0])[1] if found else None

    def variants(self, rule: ir.Rule) -> list[Written]:
        """The other blocks of this name, which hold under another edition or reading."""
        own, namesakes = self.parts(rule), self._namesakes(rule)
        is_amended = any(block.is_amendment for block in namesakes)
        others = (block for block in namesakes if block not in own)
        return [block for block in others if not is_amended or block.is_amendment or block.editions or block.readings]


def _place(rule: ir.Rule) -> tuple[Path, int]:
    return Path(rule.place.path).resolve(), rule.place.line
