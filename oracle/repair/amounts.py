"""Edits of how much: another number, a wider range, a bound on what is worked out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from lark import Token

from oracle.editing.card_source import CardSource
from oracle.editing.edits import Edit, Splice, as_it_is
from oracle.editing.numbers import numbers
from oracle.language import ir
from oracle.language.syntax import Node, subtrees
from oracle.repair.clauses import Clause
from oracle.repair.narrowing import adding, guarded
from oracle.repair.terms import Terms

_WIDER = (12, 30, 99, 999)
_SMALL = (1, 2, 3)


def other_numbers(source: CardSource, terms: Terms) -> Iterator[Edit]:
    for number in numbers(source):
        values = dict.fromkeys(
            (*number.neighbours(), number.value // 2, number.value // 4, *_SMALL[: number.value // 4])
        )
        yield from (number.made(value) for value in values if value not in (0, number.value))


def weaker_promises(source: CardSource, terms: Terms) -> Iterator[Edit]:
    """The promise's words change with its number."""
    for number in numbers(source, of_promises=True):
        told = [(start, end) for _, start, end in source.matches(rf'\b{number.value}\b(?=[^"\n]*")', number.member)]
        for value in number.neighbours() if not number.is_of_a_range and len(told) <= 1 else ():
            edit = number.made(value)
            splices = (*edit.splices, *(Splice(start, end, str(value)) for start, end in told))
            yield replace(edit, family="promise", splices=splices, retold=as_it_is, is_last_resort=True)


def ranges(source: CardSource, terms: Terms) -> Iterator[Edit]:
    for memory in subtrees(source.node, "memory", "variable"):
        name, type = source.words(subtrees(memory)[0]), subtrees(memory, "type")[0]
        if not (ends := re.fullmatch(r"(?i)(.+) to (\d+)", source.words(type))):
            continue
        low, high = ends[1], int(ends[2])
        wider = [f"{low} to {each}" for each in _WIDER if each > high]
        wider += [f"{-each} to {high}" for each in _WIDER if re.fullmatch(r"-? *\d+", low) and low != "0"]
        for words in wider:
            splices = (source.replacing(type, words),)
            yield Edit(f"range {name}", f"a wider range for `{name}`, {words}", splices, as_it_is)
        sentences = {
            "en": f"{name[:1].upper()}{name[1:]} never goes past {high}.",
            "fr": f"Ce compte ne dépasse jamais {high}.",
        }
        yield Edit(f"told {name}", f"say in the text that `{name}` stops at {high}", (), adding(sentences))


def caps(clause: Clause, terms: Terms) -> Iterator[Edit]:
    """An amount that is worked out becomes a small number, or is held to one."""
    source = clause.source
    limits = sorted({*_SMALL, *(each.value for each in numbers(source, of_promises=True))})
    for _, first, last in _amounts(clause):
        for fixed in map(str, _SMALL):
            splice = source.replacing(first, fixed, last)
            yield Edit(f"bound {source.place(first)}", f"{fixed} for `{source.words(first, last)}`", (splice,))
    yield from _bounds(clause, terms, list(map(str, limits)))


def within_the_board(clause: Clause, terms: Terms) -> Iterator[Edit]:
    return _bounds(clause, terms, terms.spaces(0, -2))


def _amounts(clause: Clause) -> Iterator[tuple[Node, Node | Token, Node | Token]]:
    given = [each for part in clause.parts if isinstance(part, ir.Call) for each in part.arguments]
    for call in clause.source.all("call", within=clause.node):
        for first, last, meaning in clause.terms_in(call):
            if meaning.type == ir.NUMBER and not isinstance(meaning, ir.Constant) and meaning in given:
                yield call, first, last


def _bounds(clause: Clause, terms: Terms, limits: Sequence[str]) -> Iterator[Edit]:
    """The amount is held to a limit, or its action waits until it is within it."""
    source = clause.source
    for (call, first, last), limit in product(_amounts(clause), limits):
        amount, family = source.words(first, last), f"bound {source.place(first)}"
        for term in terms.of(ir.NUMBER, ir.NUMBER, ir.NUMBER, varies=False):
            held = term.said(f"({amount})" if re.search("[-+*]", amount) else amount, limit)
            yield Edit(family, f"`{held}` for `{amount}`", (source.replacing(first, f"({held})", last),))
        yield from (guarded(clause, [call], f"{amount} {sign} {limit}", family) for sign in ("<=", ">="))
