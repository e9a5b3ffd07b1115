"""Parses one `.rules` file with Lark, and words its syntax errors for people who do not program."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import lark
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken
from lark.indenter import Indenter
from lark.lexer import PatternStr

from oracle.language.cache import fingerprint, read_entry, write_entry
from oracle.language.errors import Mistake, Place, nearest
from oracle.language.resources import GRAMMAR
from oracle.language.text import read_text

Node = Tree[Token]

MAX_DEPTH = 80

_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "−": "-", "–": "-", "×": "*", "\t": " "})
_SPACES = re.compile(r"[\u00a0\u2000-\u200a\u202f\u3000]")
_STRING_OR_CODE = re.compile(r'("(?:[^"\\]|\\.)*")|[“„]([^"“”]*)[”“]|(#.*)|([^"“„#]+)')
_DESCRIPTIONS = {
    "WORD": "a word",
    "NUMBER": "a number",
    "KEY": "a short name such as `en`",
    "STRING": "a text in double quotes",
    "TITLE": "a name",
    "_NL": "the end of the line",
    "_INDENT": "an indented line",
}
# Habits from prose and from programming: what stands at the mistake, a token that was expected, and the advice.
_HABITS = (
    (r'["“]', "STRING", "this quotation mark is never closed"),
    (r'["“]', "KEY", 'say which language this is in, as in `text en "…"`'),
    (r"(?<==)=", "WORD", "to compare, write a single `=`"),
    (r"//", "WORD", "a comment starts with `#`"),
    (r"(?<=\d)[.,]\d", "WORD", "numbers are whole; there are no fractions"),
    (r"(?i)(and|then)\b", "_NL", "give each effect a line of its own"),
    (r"\w", "ONCE", "a `:` goes before the effect; after a comma comes `if …`, or a limit such as `once per turn`"),
)


class _Blocks(Indenter):
    NL_type = "_NL"
    OPEN_PAREN_types = ["LPAR"]  # noqa: RUF012
    CLOSE_PAREN_types = ["RPAR"]  # noqa: RUF012
    INDENT_type = "_INDENT"
    DEDENT_type = "_DEDENT"
    tab_len = 4

    def handle_NL(self, token: Token) -> Iterator[Token]:
        indent = len(token.rsplit("\n", 1)[-1])
        if not self.paren_level and indent < self.indent_level[-1] and indent not in self.indent_level:
            raise _Misaligned(token.end_line or 1, indent + 1)
        return super().handle_NL(token)


class _Misaligned(Exception):
    pass


@cache
def _parser() -> Lark:
    """Building the tables takes longer than parsing a game, so they are kept between runs."""
    key = f"parser {lark.__version__} {fingerprint(()).hex()}"
    if saved := read_entry(key):
        return Lark.load(io.BytesIO(saved))
    grammar, stored = GRAMMAR.read_text(encoding="utf-8"), io.BytesIO()
    parser = Lark(grammar, parser="lalr", postlex=_Blocks(), propagate_positions=True, maybe_placeholders=True)
    parser.save(stored)
    write_entry(key, stored.getvalue())
    return parser


@lru_cache(maxsize=512)
def _parse(text: str) -> Node:
    """Each edition of a game is built from the same trees, which nothing changes."""
    return _parser().parse(text)


def _plain_line(line: str) -> str:
    """Undoes a word processor's typography, outside quoted texts."""

    def plain(match: re.Match[str]) -> str:
        quoted, curly, comment, code = match.groups()
        if curly is not None:
            return f'"{curly}"'
        return quoted or comment or _SPACES.sub(" ", code).translate(_TYPOGRAPHY)

    content = line.lstrip()
    indent = _SPACES.sub(" ", line[: len(line) - len(content)]).expandtabs(4)
    return indent + _STRING_OR_CODE.sub(plain, content)


class Source:
    """A parsed file, which can say where each of its nodes stands."""

    def __init__(self, path: Path, is_assumed: bool = False) -> None:
        self.path, self.is_assumed = path, is_assumed
        self.lines = [_plain_line(line) for line in read_text(path).split("\n")]
        try:
            self.tree: Node = _parse("\n".join(self.lines) + "\n")
        except _Misaligned as error:
            raise Mistake(Place(str(path), *error.args), "this line's indent matches no line above it") from None
        except (UnexpectedToken, UnexpectedCharacters) as error:
            raise self._explain(error) from None
        self._refuse_deep_nesting()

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

    def _refuse_deep_nesting(self) -> None:
        level = [self.tree]
        for _ in range(MAX_DEPTH):
            level = [child for node in level for child in node.children if isinstance(child, Tree)]
        if level:
            raise self.mistake(level[0], "this is nested too deeply; move part of it to an action or a definition")

    def _explain(self, error: UnexpectedInput) -> Mistake:
        line, column = min(max(error.line, 1), len(self.lines)), max(error.column, 1)
        if isinstance(error, UnexpectedCharacters):
            message = "this quotation mark is never closed" if error.char in '"“' else f"`{error.char}` has no use here"
            return Mistake(Place(str(self.path), line, column), message)
        assert isinstance(error, UnexpectedToken)
        token, expected = error.token, set(error.accepts or error.expected)
        if token.type == "_INDENT":
            place = Place(str(self.path), token.end_line or line, token.end_column or 1)
            return Mistake(place, "this line is indented, but the line above opens no block; is a `:` missing?")
        if expected == {"_INDENT"}:
            above = line if token.type in ("_DEDENT", "$END") else line - 1
            while above > 1 and not self.lines[above - 1].split("#")[0].strip():
                above -= 1
            place = Place(str(self.path), above, max(len(self.lines[above - 1].rstrip()), 1))
            return Mistake(place, "the lines that belong to this one must follow it, indented further")
        if token.type in ("_NL", "_DEDENT", "$END"):
            wanted = "a `:`" if "COLON" in expected else "a `)`" if "RPAR" in expected else _describe(expected)
            return Mistake(Place(str(self.path), line, column), f"the line ends too soon; {wanted} should follow")
        word = re.match(r"\w+|\S", self.lines[line - 1][column - 1 :])
        found = word.group() if word else str(token)
        place = Place(str(self.path), line, column, len(found))
        if guess := nearest(found, _keywords(expected), cutoff=0.7):
            return Mistake(place, f"`{found}` cannot stand here; did you mean `{guess}`?")
        for habit, wanted_token, advice in _HABITS:
            if wanted_token in expected and re.compile(habit).match(self.lines[line - 1], column - 1):
                return Mistake(place, advice)
        if "WHEN" in expected:
            return Mistake(
                place, f"`{found}` cannot start a line here; an effect goes under a trigger, as in `when …:`"
            )
        return Mistake(place, f"`{found}` cannot stand here; expected {_describe(expected)}")


def _keywords(terminals: set[str]) -> list[str]:
    literal = (terminal for terminal in _parser().terminals if isinstance(terminal.pattern, PatternStr))
    return sorted(terminal.pattern.value for terminal in literal if terminal.name in terminals)


def _describe(terminals: set[str]) -> str:
    described = [text for name, text in _DESCRIPTIONS.items() if name in terminals]
    options = described + [f"`{keyword}`" for keyword in _keywords(terminals)]
    if "WORD" in terminals and len(options) > 8:
        options = described
    return " or ".join(filter(None, [", ".join(options[:-1]), *options[-1:]])) or "something else"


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
