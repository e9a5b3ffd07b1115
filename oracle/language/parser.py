"""Lark's parser for `.rules` files."""

from __future__ import annotations

import io
import pickle
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from operator import attrgetter

import lark
from lark import Lark, Token, Tree, UnexpectedInput
from lark.indenter import Indenter
from lark.lexer import PatternStr

from oracle.language.cache import fingerprint, read_entry, write_entry
from oracle.language.joining import rejoin
from oracle.language.resources import GRAMMAR

_FREE_WORDS = ("WORD", "KEY", "TITLE")
# They open a line of a rule or card itself. Further in, they are words like any other, as in an action `tags along`.
_OUTER_KEYWORDS = ("TAGS", "LASTING", "REWORD", "LOOKING")
_TOKEN_FIELDS = attrgetter("type", "value", "start_pos", "line", "column", "end_line", "end_column", "end_pos")
_STAGES = {"BEFORE_OTHERS": "first", "AFTER_OTHERS": "last"}


class Misaligned(UnexpectedInput):
    def __init__(self, line: int, column: int) -> None:
        self.line, self.column = line, column


class RunOn(UnexpectedInput):
    """A word that only begins like a keyword, as `cards` does. Lark would cut it in two."""

    def __init__(self, keyword: Token) -> None:
        self.line, self.column, self.keyword = keyword.line or 1, keyword.column or 1, keyword.type


class _Blocks(Indenter):
    NL_type = "_NL"
    OPEN_PAREN_types = ["LPAR"]  # noqa: RUF012
    CLOSE_PAREN_types = ["RPAR"]  # noqa: RUF012
    INDENT_type = "_INDENT"
    DEDENT_type = "_DEDENT"
    tab_len = 4

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        keyword = None
        for token in super().process(stream):  # type: ignore[no-untyped-call]
            if keyword and keyword.end_pos == token.start_pos and token[:1].isalnum():
                raise RunOn(keyword)
            if token.type in _OUTER_KEYWORDS and len(self.indent_level) > 2:
                token = token.update("WORD")
            elif token.type in _STAGES:
                token = token.update(value=_STAGES[token.type])
            keyword = token if token.type == token.upper() and token.type not in _FREE_WORDS else None
            yield token

    def handle_NL(self, token: Token) -> Iterator[Token]:
        indent = len(token.rsplit("\n", 1)[-1])
        if not self.paren_level and indent < self.indent_level[-1] and indent not in self.indent_level:
            # What is wrong with the line that ends here comes first.
            yield token
            raise Misaligned(token.end_line or 1, indent + 1)
        yield from super().handle_NL(token)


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


@lru_cache(maxsize=2048)
def parse(text: str) -> Tree[Token]:
    """Each edition of a game is built from the same trees, which nothing changes."""
    if stored := _kept_trees().get(text):
        kept: Tree[Token] = pickle.loads(stored)
        return kept
    tree = _parser().parse(text + "\n")
    for node in tree.iter_subtrees():
        # Lark names a node with a token, which is slow to compare.
        node.data = str(node.data)
        rejoin(node)
    return tree


@cache
def _key_of_trees() -> str:
    return f"trees {lark.__version__} {fingerprint(()).hex()}"


@cache
def _kept_trees() -> dict[str, bytes]:
    return pickle.loads(saved) if (saved := read_entry(_key_of_trees())) else {}


def keep_trees(texts: Iterable[str]) -> None:
    """For later runs, in which a card has changed and the game has not."""
    if fresh := [text for text in texts if text not in _kept_trees()]:
        _kept_trees().update({text: _pickled(parse(text)) for text in fresh})
        write_entry(_key_of_trees(), pickle.dumps(_kept_trees()))


def _pickled(tree: Tree[Token]) -> bytes:
    """Left to itself, a token would forget where it ends."""
    pickler = pickle.Pickler(stored := io.BytesIO())
    pickler.dispatch_table = {Token: lambda token: (Token, _TOKEN_FIELDS(token))}
    pickler.dump(tree)
    return stored.getvalue()


def keywords(terminals: set[str]) -> list[str]:
    literal = (terminal for terminal in _parser().terminals if isinstance(terminal.pattern, PatternStr))
    return sorted(terminal.pattern.value for terminal in literal if terminal.name in terminals)
