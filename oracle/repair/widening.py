"""Edits that bring a dead line to life, or take it away."""

from __future__ import annotations

from collections.abc import Iterator

from oracle.editing.card_source import CardSource
from oracle.editing.edits import Edit, Splice, as_it_is
from oracle.language.syntax import subtrees
from oracle.repair.clauses import Clause
from oracle.repair.terms import Terms

_BEFORE_A_NUMBER = r"(?= *-? *\d)"
_COMPARISONS = {
    r"\bis(?: exactly)?": ("is at least", "is at most"),
    r"\bis (?:more|greater) than": ("is at least", "is less than"),
    r"\bis less than": ("is at most", "is more than"),
    r"(?<![<>!])=": (">=", "<="),
    r">": (">=", "<"),
    r"<": ("<=", ">"),
}


def comparisons(clause: Clause, terms: Terms) -> Iterator[Edit]:
    source = clause.source
    for test in source.all("condition", "if_chain", "else_if", within=clause.node):
        for pattern, others in _COMPARISONS.items():
            for found, start, end in source.matches(pattern + _BEFORE_A_NUMBER, subtrees(test)[0]):
                for other in others:
                    summary = f"`{other}` for `{found[0]}` in `{source.words(subtrees(test)[0])}`"
                    yield Edit(f"comparison {start}", summary, (Splice(start, end, other),))


def fewer_conditions(clause: Clause, terms: Terms) -> Iterator[Edit]:
    source = clause.source
    for option in clause.options("condition", "unless"):
        yield Edit(f"without {source.place(option)}", f"without `{source.words(option)}`", (clause.without(option),))
    for both in source.all("both", within=clause.node):
        for kept, gone in (subtrees(both), subtrees(both)[::-1]):
            splice = source.replacing(both, source.words(kept))
            yield Edit(f"without {source.place(gone)}", f"without `{source.words(gone)}`", (splice,))
        first, second = map(source.words, subtrees(both))
        summary = f"`or` for `and` before `{second}`"
        yield Edit(f"or {source.place(both)}", summary, (source.replacing(both, f"({first} or {second})"),))


def outlasting(clause: Clause, terms: Terms) -> Iterator[Edit]:
    if not clause.options("outlasting"):
        option = "even off the track"
        yield Edit(option, clause.summary(f"`{option}`"), (clause.with_option(option),), as_it_is)


def removals(clause: Clause, terms: Terms) -> Iterator[Edit]:
    source = clause.source
    blocks = (subtrees(block) for block in source.all("block", within=clause.node))
    parts = [each for block in blocks if block[1:] for each in block if each.data == "if_chain"]
    parts += [clause.node] * (not clause.is_the_only_one) + source.all("else_if", "otherwise", within=clause.node)
    for part in parts:
        summary = f"without `{source.line(part)}` and what it leads to"
        yield Edit(f"removal {source.place(part)}", summary, (source.without_lines(part),), is_last_resort=True)


def without_promises(source: CardSource, terms: Terms) -> Iterator[Edit]:
    for promise in subtrees(source.node, "promise"):
        splices = (source.without_lines(promise),)
        yield Edit("promise", f"without the {source.line(promise)}", splices, as_it_is, is_last_resort=True)
