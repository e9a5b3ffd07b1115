"""A card where it stands in its file. What an edit does not touch stays byte for byte."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from lark import Token

from oracle.editing.edits import Edit, Splice, retold, spliced
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.locations import short_path
from oracle.language.syntax import Node, Source, subtrees, tokens
from oracle.language.text import normalized
from oracle.language.typography import INVISIBLE, first_quoted
from oracle.language.verbatim import Verbatim

_TEXT_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(#.*)')
# A copy under another name has none of these.
_OF_ITS_IDENTITY = ("translation", "art", "for_game", "for_edition", "for_reading")


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def _downwards(node: Node) -> Iterator[Node]:
    yield node
    for child in subtrees(node):
        yield from _downwards(child)


class CardSource:
    def __init__(self, card: ir.Rule) -> None:
        path = Path(card.place.path)
        self.card, self.file, source = card, Verbatim.read(path), Source(path)
        nodes = [each for each in subtrees(source.tree, "card") if each.meta.line == card.place.line]
        if not nodes:
            raise BadInput(f"{path}: this has changed since it was read; run the command again")
        self.node = nodes[0]
        self._saved, self._parsed = [*self.file.lines, ""], source.lines
        self._saved_starts = [0, *accumulate(map(len, self._saved))]
        self._parsed_starts = [0, *accumulate(len(line) + 1 for line in self._parsed)]
        self._code = _TEXT_OR_COMMENT.sub(lambda it: " " * len(it[0]) if it[1] else it[0], "\n".join(self._parsed))

    # ---- Reading ----

    def all(self, *kinds: str, within: Node | None = None) -> list[Node]:
        """At any depth, in the order of the file. Unless `within` is one, a promise is not entered."""
        roots = [within] if within else [each for each in subtrees(self.node) if each.data != "promise"]
        return [node for root in roots for node in _downwards(root) if node.data in kinds]

    def tokens(self, type: str, within: Node) -> list[Token]:
        found = within.scan_values(lambda value: isinstance(value, Token) and value.type == type)
        return sorted(found, key=lambda token: token.start_pos or 0)

    def words(self, first: Node | Token, last: Node | Token | None = None) -> str:
        """On one line, without comments."""
        return " ".join(self._code[self._from(first) : self._to(first if last is None else last)].split())

    def line(self, node: Node | Token) -> str:
        at = self._line_at(self._from(node))
        return self._code[self._parsed_starts[at] :][: len(self._parsed[at])].strip().removesuffix(":")

    def place(self, node: Node | Token) -> str:
        at = self._line_at(start := self._from(node))
        return f"{short_path(self.card.place.path)}:{at + 1}:{start - self._parsed_starts[at] + 1}"

    def opens_its_line(self, node: Node) -> bool:
        return not self._code[self._parsed_starts[self._line_at(start := self._from(node))] : start].strip()

    def indent(self, node: Node) -> str:
        """Of its line, as it was saved."""
        line = self._saved[self._line_at(self._from(node))]
        return line[: len(line) - len(line.lstrip())]

    @property
    def step(self) -> str:
        """One more level of indentation, in the file's own manner."""
        return self.indent(subtrees(self.node)[0])

    # ---- Splices ----

    def replacing(self, first: Node | Token, text: str, last: Node | Token | None = None) -> Splice:
        end = self._to(first if last is None else last)
        return Splice(self._as_saved(self._from(first)), self._as_saved(end), text)

    def before(self, node: Node | Token, text: str) -> Splice:
        return Splice(at := self._as_saved(self._from(node)), at, text)

    def after(self, node: Node | Token, text: str, rank: int = 0, following: str | None = None) -> Splice:
        return Splice(at := self._as_saved(self._to(node)), at, text, rank, following)

    def without(self, node: Node, previous: Node) -> Splice:
        """With the comma or the word that joins it to the previous one."""
        return Splice(self._as_saved(self._to(previous)), self._as_saved(self._to(node)), "")

    def matches(self, pattern: str, node: Node) -> Iterator[tuple[re.Match[str], int, int]]:
        """Each with its ends, for a splice."""
        for found in re.compile(pattern, re.IGNORECASE).finditer(self._code, self._from(node), self._to(node)):
            yield found, self._as_saved(found.start()), self._as_saved(found.end())

    def lines_of(self, node: Node) -> str:
        """Whole lines, with their comments and their ends."""
        lines = "".join(self._saved[at] for at in self._lines(node, node))
        return lines if lines.endswith(("\r", "\n")) else lines + self.file.line_end

    def without_lines(self, node: Node) -> Splice:
        lines = self._lines(node, node)
        return Splice(self._saved_starts[lines.start], self._saved_starts[lines.stop], "")

    def above(self, node: Node, lines: str) -> Splice:
        return Splice(at := self._saved_starts[self._line_at(self._from(node))], at, lines)

    def below(self, node: Node, line: str) -> Splice:
        last = self._line_at(self._to(node) - 1)
        at = self._saved_starts[last] + len(self._saved[last].rstrip("\r\n"))
        return Splice(at, at, self.file.line_end + line, rank=9)

    def under(self, heading: str, statements: Sequence[Node]) -> tuple[Splice, ...]:
        """Makes a block of them."""
        first = statements[0]
        if not self.opens_its_line(first):
            return (self.before(first, f"{self.file.line_end}{self.indent(first)}{self.step}{heading}: "),)
        lines = (at for at in self._lines(first, statements[-1]) if self._saved[at].strip())
        deeper = (Splice(self._saved_starts[at], self._saved_starts[at], self.step, rank=1) for at in lines)
        return self.above(first, f"{self.indent(first)}{heading}:{self.file.line_end}"), *deeper

    # ---- The card with some edits ----

    def texts(self, edits: Sequence[Edit]) -> dict[str, str | None]:
        """By language. None where it has to be written anew."""
        return {lang: retold(text, lang, edits) for lang, text in self.card.texts.items()}

    def members(self, edits: Sequence[Edit]) -> str:
        """All but its first line and its names, for a copy under another name."""
        texts = {lang: text for lang, text in self.texts(edits).items() if text}
        gone = map(self.without_lines, subtrees(self.node, *_OF_ITS_IDENTITY))
        lines = self._lines(self.node, self.node)
        ends = self._saved_starts[lines.start + 1], self._saved_starts[lines.stop]
        return normalized(spliced(self.file.text, [*self._splices(edits, texts), *gone], *ends))

    def block(self, edits: Sequence[Edit], rewritten: Mapping[str, str]) -> str:
        lines = self._lines(self.node, self.node)
        return self._edited(edits, rewritten, self._saved_starts[lines.start], self._saved_starts[lines.stop])

    def whole_file(self, edits: Sequence[Edit], rewritten: Mapping[str, str]) -> str:
        """A text whose words are lost in the `rewritten` one stays above it, as a comment."""
        return self._edited(edits, rewritten, 0, None)

    def _edited(self, edits: Sequence[Edit], rewritten: Mapping[str, str], start: int, end: int | None) -> str:
        texts = {lang: text for lang, text in self.texts(edits).items() if text} | dict(rewritten)
        lost = (lang for lang, text in rewritten.items() if not text.startswith(self.card.texts[lang].rstrip()))
        labels = filter(None, map(self._labels().get, lost))
        kept = (self.above(each, f"{self.indent(each)}# {self.lines_of(each).lstrip()}") for each in labels)
        return spliced(self.file.text, [*kept, *self._splices(edits, texts)], start, end)

    def _labels(self) -> dict[str, Node]:
        return {tokens(label)[0].lower(): label for label in subtrees(self.node, "text")}

    def _splices(self, edits: Sequence[Edit], texts: Mapping[str, str]) -> Iterator[Splice]:
        yield from (splice for edit in edits for splice in edit.splices)
        labels = self._labels()
        for lang, text in texts.items():
            if text == self.card.texts[lang]:
                continue
            if lang not in labels:
                # A card for one edition has it from the plain one.
                line = f"{self.step}text {lang} {quoted(text)}{self.file.line_end}"
                yield self.above(subtrees(self.node)[0], line)
            elif found := first_quoted(self._saved[at := self._line_at(self._from(labels[lang]))]):
                yield Splice(self._saved_starts[at] + found.start(), self._saved_starts[at] + found.end(), quoted(text))

    # ---- The parser reads a plainer text than was saved ----

    def _from(self, node: Node | Token) -> int:
        start = (node if isinstance(node, Token) else node.meta).start_pos or 0
        return len(self._code) - len(self._code[start:].lstrip())

    def _to(self, node: Node | Token) -> int:
        return len(self._code[: (node if isinstance(node, Token) else node.meta).end_pos].rstrip())

    def _line_at(self, position: int) -> int:
        return bisect_right(self._parsed_starts, position) - 1

    def _lines(self, first: Node, last: Node) -> range:
        return range(self._line_at(self._from(first)), self._line_at(self._to(last) - 1) + 1)

    def _as_saved(self, position: int) -> int:
        """By what follows it on its line, since tabs, accents and invisible marks change the columns."""
        at = self._line_at(position)
        rest, saved = self._parsed_starts[at + 1] - 1 - position, self._saved[at].rstrip("\r\n")
        column = len(saved) - rest
        if not saved.isascii():
            lengths = (len(normalized(INVISIBLE.sub("", saved[cut:]))) for cut in range(len(saved) + 1))
            column = max(cut for cut, length in enumerate(lengths) if length >= rest)
        return self._saved_starts[at] + column
