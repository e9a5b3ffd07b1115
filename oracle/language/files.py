"""Finds a game's files and follows their imports."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from oracle.language.errors import BadInput, Mistake, nearest
from oracle.language.locations import is_file_of, rules_files
from oracle.language.mistakes import Mistakes
from oracle.language.resources import RULES
from oracle.language.syntax import Node, Source, subtrees, tokens, unquote
from oracle.language.text import name_key

MAX_IMPORT_DEPTH = 40


@dataclass
class Files:
    """Every file that was read, each after those that it imports."""

    sources: dict[Path, Source] = field(default_factory=dict)
    # Each path that an import could have meant, found or not: the cache watches them all.
    consulted: list[Path] = field(default_factory=list)
    revisions: list[Source] = field(default_factory=list)
    mistakes: Mistakes = field(default_factory=Mistakes)
    # By path: lines to read in place of a file's own.
    rewritten: Mapping[str, list[str]] = field(default_factory=dict)
    # What is imported `on demand`, and those of its files that have been read.
    deferred: list[Path] = field(default_factory=list)
    lent: list[Source] = field(default_factory=list)
    # The keys of the names of rules that are passed over.
    left_out: frozenset[str] = frozenset()

    def add(self, path: Path, importers: tuple[Path, ...] = (), is_assumed: bool = False) -> None:
        self.consulted.append(path)
        for file in rules_files(path):
            if (real := file.resolve()) not in self.sources and real not in importers:
                source = Source(file, is_assumed, self.mistakes, self.rewritten.get(str(file)))
                for node in subtrees(source.tree, "import_file"):
                    try:
                        self._import(node, source, (*importers, real))
                    except Mistake as mistake:
                        self.mistakes.is_obscure = True
                        self.mistakes.note(mistake)
                self.sources[real] = source

    def on_demand(self) -> list[tuple[Node, Source]]:
        """Reads them now. Only their rules count."""
        for path in dict.fromkeys(self.deferred):
            self.consulted.append(path)
            for file in rules_files(path):
                self.lent.append(Source(file, False, self.mistakes, self.rewritten.get(str(file))))
                self.lent[-1].on_demand = True
        self.deferred = []
        return [(node, source) for source in self.lent for node in subtrees(source.tree, "rule")]

    def revise(self, path: Path) -> None:
        known = len(self.sources)
        self.add(path)
        self.revisions += list(self.sources.values())[known:]

    def _import(self, node: Node, source: Source, importers: tuple[Path, ...]) -> None:
        """No message tells whether anything but rules lies at a path."""
        name = unquote(tokens(node)[0].update(value=tokens(node)[0].replace("\\", "/")))
        bases = (source.path.parent, RULES)
        for path in (base / (name + suffix) for base in bases for suffix in ("", ".rules")):
            if not _holds_rules(path):
                self.consulted += [path] * (os.path.isdir(path) or not os.path.exists(path))
                continue
            if path.resolve() in importers:
                return source.note(node, f"`{name}` imports this file in its turn; remove one of the two imports")
            if len(importers) > MAX_IMPORT_DEPTH:
                raise source.mistake(node, f"imports go more than {MAX_IMPORT_DEPTH} files deep; import a folder")
            if subtrees(node, "on_demand"):
                return self.deferred.append(path)
            return self.add(path, importers, source.is_assumed or bool(subtrees(node, "assumed")))
        near = [file.name for base in bases for file in base.glob("*.rules")] + [each.name for each in RULES.iterdir()]
        guess = nearest(name, set(near) - {source.path.name, name}, 0.8) or nearest(f"{name}.rules", near, 0.9)
        advice = f"did you mean `{guess}`?" if guess else "only `.rules` files and folders of them can be imported"
        raise source.mistake(
            node, f"there is no file or folder `{name}` of rules, beside this file or built in; {advice}"
        )

    def items(self, *kinds: str) -> list[tuple[Node, Source]]:
        """A revision stands where the item that it replaces stood."""
        items: list[tuple[Node, Source]] = []
        replaceable: dict[object, int] = {}
        for source in self.sources.values():
            for node in subtrees(source.tree, *kinds):
                if self.left_out and node.data == "rule" and name_key(tokens(node)[-1]) in self.left_out:
                    continue
                if self.revisions and source not in self.revisions:
                    replaceable[_identity(node)] = len(items)
                elif self.revisions and (at := replaceable.pop(_identity(node), None)) is not None:
                    items[at] = node, source
                    continue
                items.append((node, source))
        return items


def _holds_rules(path: Path) -> bool:
    try:
        return bool(rules_files(path)) if os.path.isdir(path) else is_file_of(path, ".rules")
    except BadInput:
        return False


def _identity(node: Node) -> object:
    selectors = (name_key(key) for line in subtrees(node, "for_edition", "for_reading") for key in tokens(line))
    return node.data, name_key(tokens(node)[-1]), bool(subtrees(node, "for_game")), *selectors
