"""Parses a question with Lark. Where words can mean several things, the grammar says which one fits."""

from __future__ import annotations

import io
from collections import Counter
from dataclasses import dataclass
from functools import cache

import lark
from lark import Lark, Token, Tree, UnexpectedToken

from oracle.ask.lexicon import BREAK, FILLER, Lexicon, Sense, Word, words_of
from oracle.language.cache import read_entry, write_entry
from oracle.language.resources import GRAMMAR
from oracle.language.text import read_text

_END = "$END"


@dataclass(frozen=True)
class Parsed:
    """A token's value is the tuple of all that its words can mean there."""

    tree: Tree[Token]
    lang: str


@dataclass(frozen=True)
class Stuck:
    """No word means that the question ends too soon."""

    word: Word | None
    expected: frozenset[str]
    lang: str


@cache
def _parser() -> Lark:
    """Building the tables takes longer than answering, so they are kept between runs."""
    grammar, stored = read_text(GRAMMAR.with_name("questions.lark")), io.BytesIO()
    key = f"question parser {lark.__version__} {grammar}"
    if saved := read_entry(key):
        return Lark.load(io.BytesIO(saved))
    parser = Lark(grammar, parser="lalr", lexer="basic", start=["situation", "inquiry"])
    parser.save(stored)
    write_entry(key, stored.getvalue())
    return parser


def _meanings(lexicon: Lexicon, words: list[Word]) -> list[list[Sense]]:
    """Of each run of words, whatever the grammar."""
    found, at = [], 0
    while at < len(words):
        length, senses = next(lexicon.senses_at(words, at), (1, []))
        found.append(senses)
        at += length
    return found


def _language(meanings: list[list[Sense]]) -> str:
    """By its verbs and little words. Names decide only where those do not."""
    votes: Counter[str] = Counter({"en": 1})
    for senses in meanings:
        for lang in dict.fromkeys(sense.lang for sense in senses if sense.lang):
            votes[lang] += 2 if senses[0].kind in ("RACER", "TRACK", FILLER) else 20
    return votes.most_common(1)[0][0]


def parse(lexicon: Lexicon, text: str) -> Parsed | Stuck:
    words = words_of(text)
    meanings = _meanings(lexicon, words)
    is_placed = any(sense.kind in ("NUMBER", "START") for senses in meanings for sense in senses)
    lang, parser = _language(meanings), _parser().parse_interactive(start="situation" if is_placed else "inquiry")

    def terminals() -> dict[str, str]:
        return {name.lstrip("_"): name for name in parser.choices() if name.isupper()}  # type: ignore[no-untyped-call]

    at, has_begun, is_parted = 0, False, False
    try:
        while at < len(words):
            options = list(lexicon.senses_at(words, at))
            if options and all(sense.kind == BREAK for sense in options[0][1]):
                at, is_parted = at + options[0][0], has_begun
                continue
            # A break counts only if something follows it, and a run of them counts once.
            if is_parted and BREAK in terminals():
                parser.feed_token(Token(terminals()[BREAK], ""))
            is_parted, expected = False, terminals()
            for length, senses in options:
                if fitting := [sense for sense in senses if sense.kind in expected]:
                    meant = tuple(sense for sense in fitting if sense.kind == fitting[0].kind)
                    parser.feed_token(Token(expected[meant[0].kind], meant))
                    has_begun = True
                elif all(sense.kind != FILLER for sense in senses):
                    continue
                at += length
                break
            else:
                return Stuck(words[at], frozenset(expected), lang)
        return Parsed(parser.feed_token(Token(_END, "")), lang)
    except UnexpectedToken:
        return Stuck(words[at] if at < len(words) else None, frozenset(terminals()), lang)
