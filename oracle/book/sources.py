"""A game as it is written: what the book needs of the files, beyond the checked program."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from oracle.engine.rulesets import Ruleset
from oracle.language import ir
from oracle.language.files import Files
from oracle.language.locations import game_file
from oracle.language.syntax import Node, Source, subtrees, tokens
from oracle.language.text import fold, name_key
from oracle.language.variants import labelled

_LABELS = ("translation", "text", "note", "basis")
_LONGEST_SLUG = 48


@dataclass(frozen=True)
class Request(Ruleset):
    """Which book is wanted."""

    lang: str = "en"
    with_proofs: bool = True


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
        return [member for member in subtrees(self.node) if member.data not in _LABELS]

    @property
    def editions(self) -> list[str]:
        return [token.lower() for line in subtrees(self.node, "for_edition") for token in tokens(line)]

    @property
    def readings(self) -> list[tuple[str, str]]:
        lines = subtrees(self.node, "for_reading", "setting")
        return [(tokens(line)[0].lower(), tokens(line)[1].lower()) for line in lines]

    @property
    def formal_text(self) -> str:
        """Without its labels, which the book has shown already."""
        labels = {label.meta.line for label in subtrees(self.node, *_LABELS)}
        first = self.node.meta.line
        last = max((token.line or first for token in self.node.scan_values(bool)), default=first)
        lines = self.source.lines
        while last < len(lines) and lines[last].startswith(" "):
            last += 1
        return "\n".join(lines[at - 1].rstrip() for at in range(first, last + 1) if at not in labels).rstrip()


class Sources:
    def __init__(self, request: Request) -> None:
        self._files, main = Files(), game_file(request.game)
        for path in (main, *request.extra):
            self._files.add(path)
        source = self._files.sources[main.resolve()]
        self.game = Written(subtrees(source.tree, "game")[0], source)
        self._blocks = [Written(*item) for item in self._files.items("rule", "card", "track", "edition", "reading")]
        self._by_place = {_place(block.labels): block for block in self._blocks}

    @property
    def paths(self) -> list[Path]:
        return list(self._files.sources)

    def blocks(self, *kinds: str) -> list[Written]:
        return [block for block in self._blocks if block.node.data in kinds]

    def of(self, rule: ir.Rule) -> Written:
        return self._by_place[_place(rule)]

    def variants(self, rule: ir.Rule) -> list[Written]:
        """The other blocks of this name, which hold under another edition or reading."""
        own = self.of(rule)
        rivals = (block for block in self.blocks(own.node.data) if block is not own)
        return [block for block in rivals if name_key(block.labels.name) == name_key(rule.name)]


def _place(rule: ir.Rule) -> tuple[Path, int]:
    return Path(rule.place.path).resolve(), rule.place.line
