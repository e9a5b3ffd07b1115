"""Edits that make a rule do what the card's own text, or its promise, says."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from oracle.check.texts import limits_in, numbers_in
from oracle.editing.card_source import CardSource
from oracle.editing.edits import Edit, Splice, as_it_is
from oracle.editing.numbers import LIMITS, numbers
from oracle.language.syntax import subtrees
from oracle.repair.clauses import Clause
from oracle.repair.narrowing import limit, optional
from oracle.repair.terms import Terms

_OPPOSITES = (
    ("ahead of", "behind"),
    ("the lead", "last place"),
    ("even", "odd"),
    ("at least", "at most"),
    ("take", "lose"),
    ("give", "fine"),
    ("+", "-"),
    ("add", "subtract"),
)


def the_text(clause: Clause, terms: Terms) -> Iterator[Edit]:
    edits = (*_limits(clause), *_options(clause, terms), *_opposites(clause, terms))
    return (replace(each, retold=as_it_is, follows_the_text=True) for each in edits)


def _limits(clause: Clause) -> Iterator[Edit]:
    source = clause.source
    said = {each for lang, text in source.card.texts.items() for each in limits_in(text, lang)}
    yield from (limit(clause, each.times, "turn" if each.per_turn else "race") for each in sorted(said, key=repr))
    for option in clause.options(*LIMITS) if not said else ():
        yield Edit(f"limit {source.place(clause.node)}", f"without `{source.words(option)}`", (clause.without(option),))


def _options(clause: Clause, terms: Terms) -> Iterator[Edit]:
    yield from optional(clause, terms)
    for _, start, end in clause.source.matches(r"(?<=[: ])may (?=\w)", clause.node):
        yield Edit(f"may {start}", clause.summary("without `may`"), (Splice(start, end, ""),))


def _opposites(clause: Clause, terms: Terms) -> Iterator[Edit]:
    source = clause.source
    swaps = [(rf"(?<!\w){re.escape(old)}(?![a-z])", new) for pair in _OPPOSITES for old, new in permutations(pair)]
    swaps += [(r"\bback(?:wards?)? (?=\d)| back(?:wards?)?\b(?! \d)", ""), (r"\bforwards?\b", "back")]
    for pattern, new in swaps:
        for found, start, end in source.matches(pattern, clause.node):
            summary = f"`{new}` for `{found[0].strip()}`" if new else f"forwards, without `{found[0].strip()}`"
            yield Edit(f"opposite {start}", clause.summary(summary), (Splice(start, end, new),))
    for call in source.all("call", within=clause.node):
        digits, words = source.tokens("NUMBER", call), source.words(call).lower()
        can_go_back = any(
            name.startswith(f"{words.split()[0]} ") and " back " in name for name in terms.program.actions
        )
        if digits and can_go_back and not re.search(r"\b(?:back|forward)", words):
            summary = f"back, in `{source.words(call)}`"
            yield Edit(f"opposite {source.place(call)}", summary, (source.before(digits[-1], "back "),))


def the_texts_numbers(source: CardSource, terms: Terms) -> Iterator[Edit]:
    said = sorted({each for lang, text in source.card.texts.items() for each in numbers_in(text, lang)})
    for number in (each for each in numbers(source) if not each.period):
        for value in (each for each in said if each != number.value):
            yield replace(number.made(value), retold=as_it_is, follows_the_text=True)


def the_promise(clause: Clause, terms: Terms) -> Iterator[Edit]:
    """It waits for what the promise waits for."""
    source = clause.source
    for promise in subtrees(source.node, "promise"):
        for watcher in subtrees(promise, "reaction"):
            heading = subtrees(watcher)[:-1]
            words = source.words(heading[0], heading[-1])
            splice = source.replacing(clause.head, words, (clause.options("condition") or [clause.head])[-1])
            yield Edit(f"heading {source.place(clause.node)}", f"`{words}`, as the promise has it", (splice,))


def owed_effects(clauses: Sequence[Clause]) -> Iterator[Edit]:
    """What one clause does, and a promise may count on, is also done at the end of a block of another."""
    for giver, taker in permutations(clauses, 2):
        source = giver.source
        for block in map(subtrees, source.all("block", within=taker.node)):
            for call in (each for each in giver.statements if each.data == "call" and source.opens_its_line(block[-1])):
                words, last = source.words(call), block[-1]
                splices = (source.below(last, source.indent(last) + words),)
                yield Edit(f"owed {source.place(call)}", f"`{words}` after `{source.line(last)}`", splices, as_it_is)
