"""Edits that make a clause run less often: a limit, a `may`, a condition, a narrower trigger; or at another time."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from oracle.check.texts import LANGUAGES
from oracle.editing.edits import Edit, Retelling, Splice, anew
from oracle.editing.numbers import LIMITS, limit_words
from oracle.language import ir
from oracle.language.syntax import Node, subtrees
from oracle.repair.clauses import Clause
from oracle.repair.printed_texts import with_sentence
from oracle.repair.terms import ME, Term, Terms

_TIMES = (1, 2, 3)
_FRENCH = {1: "d'une", 2: "de deux", "turn": "tour", "race": "course"}
_STAGES = {
    "first": {"en": "My power goes before any other.", "fr": "Mon pouvoir passe avant tous les autres."},
    "last": {"en": "My power goes after any other.", "fr": "Mon pouvoir passe après tous les autres."},
}
_UNHEARD = {"en": "No other power reacts to mine.", "fr": "Aucun autre pouvoir ne réagit au mien."}


def adding(sentences: Mapping[str, str]) -> Retelling:
    return lambda text, lang: with_sentence(text, sentences[lang]) if lang in sentences else None


def _adding(clause: Clause, sentences: Mapping[str, str]) -> Retelling:
    return adding(sentences) if clause.is_the_only_one else anew


def limit(clause: Clause, times: int, period: str) -> Edit:
    words, source = limit_words(times, period), clause.source
    family = f"limit {source.place(clause.node)}"
    for old in clause.options(*LIMITS):
        return Edit(family, f"`{words}` for `{source.words(old)}`", (source.replacing(old, words),))
    # Not "at most", which the check would set against an "at least" of the rule.
    french = f"Pas plus {_FRENCH.get(times, f'de {times}')} fois par {_FRENCH[period]}."
    sentences = {"en": f"No more than {words.removeprefix('at most ')}.", "fr": french}
    return Edit(family, clause.summary(words), (clause.with_option(words),), _adding(clause, sentences))


def limits(clause: Clause, terms: Terms) -> Iterator[Edit]:
    return (limit(clause, times, period) for period in ("turn", "race") for times in _TIMES)


def optional(clause: Clause, terms: Terms) -> Iterator[Edit]:
    source, (first, *rest) = clause.source, clause.statements
    if source.all("may", within=clause.node) or first.data == "nothing":
        return
    splices: tuple[Splice, ...] = source.under("may", clause.statements)
    if not (rest or source.all("block", within=first)) or first.data == "choose":
        splices = (source.before(first, "may "),)
    yield Edit(f"may {source.place(first)}", clause.summary("make it a `may`"), splices)


def quiet(clause: Clause, terms: Terms) -> Iterator[Edit]:
    if not clause.options("quietly"):
        summary = clause.summary("`quietly`, so that no other power hears it")
        yield Edit(
            f"quietly {clause.source.place(clause.node)}",
            summary,
            (clause.with_option("quietly"),),
            _adding(clause, _UNHEARD),
        )


def stages(clause: Clause, terms: Terms) -> Iterator[Edit]:
    for stage, sentences in _STAGES.items() if not clause.options("stage") else ():
        summary = clause.summary(f"it goes `{stage}` among the powers of its moment")
        yield Edit(
            f"stage {clause.source.place(clause.node)}",
            summary,
            (clause.with_option(stage),),
            _adding(clause, sentences),
        )


def condition(clause: Clause, words: str, family: str) -> Edit:
    summary, splices = clause.summary(f"only if {words}"), (clause.with_condition(words),)
    return Edit(
        f"if {family}", summary, splices, _to_be_added_to if clause.is_the_only_one else anew, adds_a_condition=True
    )


def _to_be_added_to(text: str, lang: str) -> str | None:
    return text if lang in LANGUAGES else None


def guarded(clause: Clause, statements: Sequence[Node], words: str, family: str) -> Edit:
    """They run only if the words hold."""
    source = clause.source
    if [*map(id, statements)] == [*map(id, clause.statements)]:
        return condition(clause, words, family)
    summary = f"`{source.line(statements[0])}` only if {words}"
    return Edit(f"if {family}", summary, source.under(f"if {words}", statements))


def conditions(clause: Clause, terms: Terms) -> Iterator[Edit]:
    """All that the game can say of the event's details and of the racers in it."""
    known = clause.source.words(clause.heading[0], clause.heading[-1]).lower()
    for about, words in dict.fromkeys((*_of_details(clause, terms), *_of_racers(clause, terms))):
        if words.lower() not in known:
            yield condition(clause, words, about)


def _of_details(clause: Clause, terms: Terms) -> Iterator[tuple[str, str]]:
    for name, type in clause.details:
        values = {ir.RACER: (ME, "nobody", *clause.racers), ir.TRUTH: ("yes",)}.get(type, type.options)
        yield from ((name, f"{name} {verb} {value}") for value in values for verb in ("is", "is not"))
        if type == ir.NUMBER and not terms.is_a_space(name):
            yield from ((name, f"{name} {test}") for test in ("> 0", "< 0", "> 1"))
        for end in terms.spaces(0, -1) if type == ir.NUMBER and terms.is_a_space(name) else ():
            yield from ((name, f"{name} {verb} {end}") for verb in ("is", "is not"))
        for term in terms.of(ir.TRUTH, type) if type == ir.NUMBER and terms.is_a_space(name) else ():
            yield from ((name, term.said(name)), (name, term.denied(name)))
        for term in terms.of(ir.TRUTH, type, varies=False) if type == ir.RACERS else ():
            yield name, term.said(name)


def _of_racers(clause: Clause, terms: Terms) -> Iterator[tuple[str, str]]:
    for racer in (*clause.racers, ME):
        pairs: list[tuple[Term, tuple[str, ...]]] = [(term, (racer,)) for term in terms.telling(ir.RACER)]
        pairs += [(term, (racer, ME)) for term in terms.telling(ir.RACER, ir.RACER) if racer != ME]
        for term, fillers in pairs:
            yield from ((f"{racer} {term.wording}", each(*fillers)) for each in (term.said, term.denied))


def triggers(clause: Clause, terms: Terms) -> Iterator[Edit]:
    source = clause.source
    for found, start, end in source.matches(r"\b(?:(?:an?|any) racer|anyone|someone)\b", clause.head):
        summary = clause.summary(f"`another racer` for `{found[0]}`")
        yield Edit(f"trigger {start}", summary, (Splice(start, end, "another racer"),))
    alternatives = subtrees(clause.head, "phrase")
    for at, phrase in enumerate(alternatives if alternatives[1:] else ()):
        following = source.before(alternatives[1], "").start
        gone = (
            source.without(phrase, alternatives[at - 1])
            if at
            else Splice(source.before(phrase, "").start, following, "")
        )
        if at or not re.fullmatch(r"\d+", source.words(alternatives[1])):
            yield Edit(f"trigger {gone.start}", clause.summary(f"not when `{source.words(phrase)}`"), (gone,))
