"""Changes the names and texts of cards in a `.rules` file, and leaves every other byte as it is."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from oracle.book.sources import Written
from oracle.editing.card_source import quoted
from oracle.engine.saving import Output
from oracle.language.errors import BadInput
from oracle.language.syntax import Node, Source, subtrees, tokens
from oracle.language.typography import first_quoted
from oracle.language.verbatim import Verbatim

NAME, TEXT = "name", "text"


@dataclass(frozen=True, order=True)
class Label:
    kind: str
    lang: str

    def __str__(self) -> str:
        return f"{self.kind} {self.lang}"


@dataclass(frozen=True)
class Change:
    block: Written
    label: Label
    new: str

    @property
    def old(self) -> str | None:
        return labels_of(self.block).get(self.label)


def labels_of(block: Written) -> dict[Label, str]:
    """Those that the block gives itself, and not those that a variant keeps from the plain card."""
    tables = {NAME: block.labels.names, TEXT: block.labels.texts}
    return {Label(kind, lang): text for kind, table in tables.items() for lang, text in table.items()}


def changed_files(changes: Iterable[Change]) -> dict[Output, bytes]:
    by_file: dict[Path, list[Change]] = {}
    for change in changes:
        by_file.setdefault(change.block.source.path, []).append(change)
    contents = {}
    for path, its_changes in by_file.items():
        file = Verbatim.read(path)
        output = Output.as_read(path, file.encoded(file.text))
        if Source(path).lines != its_changes[0].block.source.lines:
            raise BadInput(f"{path}: {output.refusal}")
        contents[output] = _changed(file, its_changes)
    return contents


def _changed(file: Verbatim, changes: list[Change]) -> bytes:
    lines = file.lines
    added: dict[int, list[str]] = {}
    for change in sorted(changes, key=lambda change: change.label.kind):
        card = change.block.node
        alike = subtrees(card, "translation" if change.label.kind == NAME else "text")
        if own := [label for label in alike if tokens(label)[0].lower() == change.label.lang]:
            at = _index(own[-1])
            if not (found := first_quoted(lines[at])):
                raise _unreadable(file)
            lines[at] = lines[at][: found.start()] + quoted(change.new) + lines[at][found.end() :]
        else:
            member = lines[_index(subtrees(card)[0])]
            indent = member[: len(member) - len(member.lstrip())]
            above = (alike or subtrees(card, "translation") or [card])[-1]
            added.setdefault(_index(above), []).append(f"{indent}{change.label} {quoted(change.new)}")
    for at, new_lines in added.items():
        line = lines[at].rstrip("\r\n")
        end = lines[at][len(line) :]
        lines[at] = (end or file.line_end).join([line, *new_lines]) + end
    content = file.encoded("".join(lines))
    if not _reads_back(content, changes):
        raise _unreadable(file)
    return content


def _unreadable(file: Verbatim) -> BadInput:
    return BadInput(f"{file.path}: it would not read back with the new texts, so nothing was imported")


def _reads_back(content: bytes, changes: list[Change]) -> bool:
    """Whether the parser finds the new texts, and all the others as they were."""
    source = changes[0].block.source
    wanted = {id(card): labels_of(Written(card, source)) for card in subtrees(source.tree, "card")}
    for change in changes:
        wanted[id(change.block.node)][change.label] = change.new
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "draft.rules").write_bytes(content)
        try:
            draft = Source(path)
        except BadInput:
            return False
    return [labels_of(Written(card, draft)) for card in subtrees(draft.tree, "card")] == list(wanted.values())


def _index(node: Node) -> int:
    return node.meta.line - 1
