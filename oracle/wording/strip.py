"""Draws the stretch of track that a turn touches, in text: one row a racer, from `o` to `@`."""

from __future__ import annotations

from collections.abc import Iterator

from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.program import Program
from oracle.language.walking import nodes
from oracle.wording.steps import Narrator

_CELL = 3


def strip(outcome: Outcome, lang: str) -> Iterator[str]:
    """A racer who is eliminated leaves an `x` where it began."""
    race, names = outcome.names.race, Narrator(outcome, lang).racers
    finish = race.program.variable_named("space").range.high
    paths = list(zip((racer.at for racer in outcome.case.racers), outcome.summary()["at"].values(), strict=True))
    touched = [space for path in paths for space in path if space is not None]
    spaces = range(max(min(touched) - 1, 0), min(max(touched) + 1, finish) + 1)
    margin = max(map(len, names)) + 2
    yield " " * margin + "".join(f"{'|' if space == finish else space:>{_CELL}}" for space in spaces)
    for name, (before, after) in zip(names, paths, strict=True):
        if before is not None:
            yield f"  {name:<{margin - 2}}{_row(spaces, before, after)}"
    for marking, values in race.track.markings.items():
        is_signed = set(values.values()) != {1}
        cells = (" " if space not in values else f"{values[space]:+}" if is_signed else "^" for space in spaces)
        if (row := "".join(f"{cell:>{_CELL}}" for cell in cells)).strip():
            yield f"{' ' * margin}{row}  {_marking_name(race.program, marking, lang)}"


def _row(spaces: range, before: int, after: int | None) -> str:
    row = list(f"{'.':>{_CELL}}" * len(spaces))
    start, end = ((space - spaces.start + 1) * _CELL - 1 for space in (before, before if after is None else after))
    for at in range(min(start, end), max(start, end)):
        row[at] = "-"
    if start != end:
        row[start], row[end - 1 if start < end else end + 1] = "o", ">" if start < end else "<"
    row[end] = "x" if after is None else "@"
    return "".join(row)


def _marking_name(program: Program, marking: str, lang: str) -> str:
    """That of the rule that acts on it."""
    for reaction in program.reactions:
        tests = (node for node in nodes(reaction.guard) if isinstance(node, ir.Marking))
        if reaction.clause.rule.card == ir.NO_CARD and any(test.name == marking for test in tests):
            return reaction.clause.rule.names.get(lang, reaction.clause.rule.name)
    return marking
