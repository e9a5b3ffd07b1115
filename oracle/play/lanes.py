"""Draws a whole race in text, one lane a racer, and a turn as the positions that it went through."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oracle.engine.layout import entrants
from oracle.engine.race import Race
from oracle.engine.trace import Step
from oracle.engine.turns import Change, Turn
from oracle.language import ir
from oracle.language.program import Program, Track
from oracle.play.phrases import say
from oracle.wording.blanks import racer_names
from oracle.wording.board import marking_rules
from oracle.wording.phrases import phrase

_SYMBOLS = "*!~%&$"
_NUMBERED_EVERY = 5


def lanes(race: Race, owners: Sequence[str], notes: Sequence[Sequence[str]], lang: str) -> Iterator[str]:
    """A racer is `@`, or `_` while it is down. Its notes follow its space."""
    space, racers = race.program.variable_named("space"), entrants(race, memory=False)
    finish, names, marks = space.range.high, racer_names(race, lang), _marks(race.track)
    name_width, owner_width = max(map(len, names)), max(map(len, owners))
    scale = "".join(f"{at:<{_NUMBERED_EVERY}}" for at in range(0, finish, _NUMBERED_EVERY))
    yield f"  {'':<{name_width + owner_width + 3}} {scale}".rstrip()
    for seat, (name, owner) in enumerate(zip(names, owners, strict=True)):
        at, cells = race.read(space, seat), [*(marks.get(each, ".") for each in range(finish)), "|"]
        is_down = 0 <= at < finish and racers[seat].tripped
        if at >= 0:
            cells[at] = "_" if is_down else "@"
        where = phrase(lang, "eliminated" if at < 0 else "finished") if at < 0 or at == finish else str(at)
        where += f", {phrase(lang, 'tripped')}" if is_down else ""
        yield f"  {owner:<{owner_width}}  {name:<{name_width}}  {''.join(cells)} {', '.join([where, *notes[seat]])}"


def _symbol(order: int, values: dict[int, int], value: int) -> str:
    is_signed = set(values.values()) != {1}
    return (">" if value > 0 else "<") if is_signed else _SYMBOLS[order % len(_SYMBOLS)]


def _marks(track: Track) -> dict[int, str]:
    markings = enumerate(track.markings.values())
    return {space: _symbol(order, values, value) for order, values in markings for space, value in values.items()}


def legend(program: Program, track: Track, lang: str) -> Iterator[str]:
    for order, (marking, values) in enumerate(track.markings.items()):
        rule, is_signed = marking_rules(program).get(marking), set(values.values()) != {1}
        symbols = "".join(sorted({_symbol(order, values, value) for value in values.values()}))
        spaces = ", ".join(f"{at} ({values[at]:+})" if is_signed else str(at) for at in sorted(values))
        name = rule.names.get(lang, rule.name) if rule else program.word(marking, lang)
        yield "  " + say(lang, "marking", symbols=f"{symbols:<2}", name=name, spaces=spaces)


def frames(turn: Turn) -> Iterator[tuple[Step, Race]]:
    """The race as each step leaves it."""
    race, steps = turn.before.copy(), turn.trace.steps
    changes: dict[int, list[Change]] = {}
    for change in turn.changes:
        # A rule may tell of a change before or after making it, so it goes with the step that names the racer.
        follows = change.step < len(steps) and change.indices and _names(steps[change.step], change.indices[0])
        is_told_before = change.variable.range.type == ir.TRUTH and change.value
        changes.setdefault(change.step if follows and not is_told_before else max(change.step - 1, 0), []).append(
            change
        )
    for at, step in enumerate(steps):
        for change in changes.get(at, ()):
            race.write(change.variable, change.indices, change.value)
        yield step, race.copy()


def _names(step: Step, racer: int) -> bool:
    return any(ir.Constant(ir.RACER, racer) in parts for parts in step.parts.values())
