"""One parsed `.rules` file, and ways to read its tree."""

from __future__ import annotations

import re
from pathlib import Path

from lark import Token, Tree, UnexpectedInput

from oracle.language.drafts import Draft
from oracle.language.errors import Mistake, Place
from oracle.language.mistakes import Mistakes
from oracle.language.parser import parse
from oracle.language.text import read_rules
from oracle.language.typography import plain

Node = Tree[Token]

MAX_DEPTH = 80


class Source:
    """A parsed file, which can say where each of its nodes stands."""

    def __init__(
        self, path: Path, is_assumed: bool = False, mistakes: Mistakes | None = None, lines: list[str] | None = None
    ) -> None:
        """Syntax errors are raised, unless `mistakes` is there to gather them."""
        self.path, self.is_assumed = path, is_assumed
        # Whether it is read only once a line needs its wordings.
        self.on_demand = False
        self.mistakes = Mistakes() if mistakes is None else mistakes
        draft = Draft([plain(line) for line in (read_rules(path) if lines is None else lines)])
        try:
            self.tree: Node = parse("\n".join(draft.lines))
        except UnexpectedInput:
            draft.mend()
            self.tree = parse("\n".join(draft.lines))
        self.lines = draft.lines
        self.mistakes.enter(str(path), draft)
        self._refuse_deep_nesting()
        if mistakes is None:
            self.mistakes.refuse()

    def place(self, first: Node | Token, last: Node | Token | None = None) -> Place:
        start = first.meta if isinstance(first, Tree) else first
        last = first if last is None else last
        end = last.meta if isinstance(last, Tree) else last
        line, column = start.line or 1, start.column or 1
        end_column = end.end_column if end.end_line == line else len(self.lines[line - 1].rstrip()) + 1
        return Place(str(self.path), line, column, max((end_column or 0) - column, 1))

    def text(self, first: Node | Token, last: Node | Token | None = None) -> str:
        place = self.place(first, last)
        return self.lines[place.line - 1][place.column - 1 : place.column - 1 + place.width]

    def mistake(self, node: Node | Token, message: str) -> Mistake:
        return Mistake(self.place(node), message)

    def note(self, node: Node | Token, message: str) -> None:
        """For a mistake that does not stand in the way of finding others."""
        self.mistakes.note(self.mistake(node, message))

    def _refuse_deep_nesting(self) -> None:
        level = [self.tree]
        for _ in range(MAX_DEPTH):
            level = [child for node in level for child in node.children if isinstance(child, Tree)]
        if level := [node for node in level if not node.meta.empty]:
            self.mistakes.is_obscure = True
            self.note(level[0], "this is nested too deeply; move part of it to an action or a definition")


def subtrees(node: Node, *kinds: str) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree) and (not kinds or child.data in kinds)]


def tokens(node: Node) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]


def optional(node: Node, position: int) -> Node | None:
    """The child at a position where the grammar has `[brackets]`."""
    child = node.children[position]
    return child if isinstance(child, Tree) else None


def unquote(token: Token) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1])
