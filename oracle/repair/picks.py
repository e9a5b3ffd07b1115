"""Edits about whom a clause picks: nobody, one of several who tie, or each in the order of their seats."""

from __future__ import annotations

import re
from collections.abc import Iterator

from oracle.editing.card_source import CardSource
from oracle.editing.edits import Edit, anew, as_it_is
from oracle.language import ir
from oracle.language.syntax import Node, subtrees
from oracle.repair.clauses import Clause
from oracle.repair.narrowing import condition, guarded
from oracle.repair.terms import Terms

_PICKS = ("choose", "draw")


def _blocks(clause: Clause) -> Iterator[list[Node]]:
    return map(subtrees, clause.source.all("block", within=clause.node))


def _name_and_group(source: CardSource, node: Node) -> tuple[str, str]:
    """As in `choose victim from the racers`, or with no group, `choose a racer ahead of me`."""
    name, *rest = (each for each in subtrees(node) if each.data not in ("decider", "block"))
    return (source.words(name), source.words(rest[0])) if rest else ("that racer", "")


def choices_last(clause: Clause, terms: Terms) -> Iterator[Edit]:
    """What does not need a pick goes before it, or else the pick and what needs it come under an `if`."""
    source = clause.source
    for block in _blocks(clause):
        for at, pick in ((at, each) for at, each in enumerate(block) if each.data in _PICKS):
            name, group = _name_and_group(source, pick)
            if not (free := _without_need(source, block[at + 1 :], [name] if group else [name, "it", "its", "them"])):
                continue
            place = source.place(pick)
            moved = (source.above(pick, "".join(map(source.lines_of, free))), *map(source.without_lines, free))
            yield Edit(f"order {place}", f"`{source.line(free[0])}` before `{source.line(pick)}`", moved, as_it_is)
            group = f"({group})" if re.search(r"\b(?:where|who|except)\b", group) else group
            for test in _tests_of_a_group(group, terms) if group else ():
                if block[-len(free)] is free[0]:
                    edit = guarded(clause, block[at : -len(free)], test, place)
                    yield Edit(edit.family, edit.summary, edit.splices, as_it_is)
                edit = guarded(clause, block[at:], test, f"all {place}")
                yield Edit(edit.family, edit.summary, edit.splices, anew)


def _without_need(source: CardSource, statements: list[Node], names: list[str]) -> list[Node]:
    free = []
    for each in statements:
        if not re.search(rf"(?i)\b(?:{'|'.join(map(re.escape, names))})\b", source.words(each)):
            free.append(each)
        elif each.data in ("let", *_PICKS):
            names = [*names, *map(source.words, subtrees(each, "name"))]
    return free


def _tests_of_a_group(group: str, terms: Terms) -> Iterator[str]:
    return (term.said(group) for term in terms.of(ir.TRUTH, ir.RACERS, varies=False))


def picked_racers(clause: Clause, terms: Terms) -> Iterator[Edit]:
    """A racer that a term picks out may not exist, or may be one of several."""
    source, seen = clause.source, set()
    for phrase in source.all("phrase", "call", within=clause.node):
        for first, last, meaning in clause.terms_in(phrase):
            words, family = source.words(first, last), f"pick {source.place(first)}"
            if words.startswith("(") or not isinstance(meaning, ir.Apply | ir.Fold) or words in seen:
                continue
            seen.add(words)
            if meaning.type == ir.RACERS:
                yield from (condition(clause, test, family) for test in _tests_of_a_group(words, terms))
            if meaning.type != ir.RACER:
                continue
            tests = [f"{words} is not nobody", *(term.said(f"({words})") for term in terms.telling(ir.RACER))]
            yield from (condition(clause, test, family) for test in tests)
            for term in terms.of(ir.RACERS, ir.NUMBER) if phrase.data == "call" else ():
                everyone = term.said(f"({words})'s space")
                yield Edit(f"all {family}", f"`{everyone}` for `{words}`", (source.replacing(first, everyone, last),))
                statement = next((block for block in _blocks(clause) if any(each is phrase for each in block)), None)
                if statement and source.opens_its_line(phrase):
                    line = f"{source.indent(phrase)}choose pick from {everyone}{source.file.line_end}"
                    splices = source.above(phrase, line), source.replacing(first, "pick", last)
                    yield Edit(f"choose {family}", f"choose among those who tie for `{words}`", splices)


def at_once(clause: Clause, terms: Terms) -> Iterator[Edit]:
    """Racers who are taken one by one go together, or only one of them is taken."""
    source = clause.source
    for loop in source.all("for_each", within=clause.node):
        (name, group), body = _name_and_group(source, loop), subtrees(subtrees(loop)[-1])
        family = f"at once {source.place(loop)}"
        yield Edit(family, "all at once, `together`", source.under("together", [loop]))
        call, count = re.subn(rf"\b{re.escape(name)}\b(?!')", group, source.words(body[0]))
        if group and count == 1 and [each.data for each in body] == ["call"]:
            yield Edit(family, f"all at once, `{call}`", (source.replacing(loop, call),))
        if group and source.opens_its_line(body[0]) and source.opens_its_line(loop):
            choice = f"choose {name} from {group}"
            outdented = "".join(source.lines_of(each).removeprefix(source.step) for each in body)
            lines = f"{source.indent(loop)}{choice}{source.file.line_end}{outdented}"
            splices = source.above(loop, lines), source.without_lines(loop)
            yield Edit(f"one {source.place(loop)}", f"`{choice}` for `{source.line(loop)}`", splices)
