"""Words a witness: a position to lay out on the table, then numbered steps."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import product

from oracle.engine.cases import Entrant, Json
from oracle.engine.outcome import Outcome
from oracle.language import ir
from oracle.language.text import listed
from oracle.wording.answers import columns
from oracle.wording.memories import Memories
from oracle.wording.phrases import phrase
from oracle.wording.replies import colon
from oracle.wording.steps import Line, Narrator

_MOST_STEPS = 24
_LONGEST_ROUND = 12


def _placed(racer: Entrant, name: str, finish: int, words: Memories, lang: str) -> str:
    facts = [phrase(lang, "tripped")] if racer.tripped else []
    facts += [phrase(lang, "bronze", total=racer.bronze)] if racer.bronze else []
    facts += _entries(racer.memory, words, lang)
    where = phrase(
        lang, "eliminated" if racer.at is None else "finished" if racer.at == finish else "on", space=racer.at
    )
    return f"{name} {where}" + (f" ({listed(facts, phrase(lang, 'and'))})" if facts else "")


def position_text(outcome: Outcome, lang: str) -> str:
    """The racers clockwise, from the one whose turn it is."""
    finish = outcome.names.race.program.variable_named("space").range.high
    racers = zip(outcome.case.racers, Narrator(outcome, lang).racers, strict=True)
    words = Memories(outcome, lang)
    placed = ", ".join(_placed(racer, name, finish, words, lang) for racer, name in racers)
    state = _entries({key: value for key, value in outcome.case.state.items() if value is not None}, words, lang)
    return f"{placed}; {', '.join(state)}" if state else placed


def _entries(values: Mapping[str, Json], words: Memories, lang: str) -> list[str]:
    return [f"{words.name(key)}{colon(lang)}{words.value(value)}" for key, value in values.items()]


def steps(outcome: Outcome, lang: str, until_cut: bool = False) -> tuple[str, list[tuple[str, str]]]:
    """How the turn opens, then each step with the place of the card's or the space's rule."""
    narrator = Narrator(outcome, lang)
    lines, opening = narrator.lines(), ""
    if not outcome.case.start:
        del lines[:1]
        opening = lines.pop(0).text if lines and lines[0].step.clause is None else ""
    numbers: dict[int, int] = {}
    rows: list[tuple[str, str]] = []
    because = ""
    for line in lines:
        if line.step.kind == "happened":
            because = line.text.removesuffix(".") + phrase(lang, "so")
            continue
        numbers[line.number] = len(rows) + 1
        text = _repeat(outcome, line, lines, numbers, lang) if line.step.repeats else because + line.text
        is_a_rules = line.step.clause and line.step.owner == ir.NOBODY and line.step.kind == "told"
        if is_a_rules and not narrator.opens_with_its_rule(line.step):
            text = f"{line.step.rule.names.get(lang, line.step.rule.name)}{colon(lang)}{text}"
        rows.append((f"{len(rows) + 1}. {text}", line.place if line.step.clause and not line.step.repeats else ""))
        because = ""
        if until_cut and line.step.repeats:
            break
    rows = _folded(rows, lang)
    if len(rows) > _MOST_STEPS:
        rows[_MOST_STEPS - 4 : -4] = [("…", "")]
    return opening, rows


def _folded(rows: list[tuple[str, str]], lang: str) -> list[tuple[str, str]]:
    """Of steps that come round three times or more with other numbers, only the first round is told."""
    shapes = [(re.sub(r"[0-9]+", "", text), place) for text, place in rows]
    for start, length in product(range(len(rows)), range(1, _LONGEST_ROUND + 1)):
        rounds, first = 1, shapes[start : start + length]
        while shapes[start + rounds * length :][:length] == first:
            rounds += 1
        if rounds >= 3 and (rounds - 1) * length > 2:
            numbers = [rows[at][0].partition(".")[0] for at in (start + length, start + rounds * length - 1)]
            told = phrase(lang, "and so on", first=numbers[0], last=numbers[1], times=rounds - 1)
            return [*rows[: start + length], (told, ""), *_folded(rows[start + rounds * length :], lang)]
    return rows


def _repeat(outcome: Outcome, line: Line, lines: list[Line], numbers: dict[int, int], lang: str) -> str:
    assert line.step.repeats is not None
    since = set(outcome.trace.steps[line.step.repeats.first_step :])
    step = next(numbers[each.number] for each in lines if each.step in since and each.number in numbers)
    clause = line.step.repeats.reaction.clause
    is_power = line.step.owner != ir.NOBODY
    who = Narrator(outcome, lang).racers[line.step.owner] if is_power else clause.rule.names.get(lang, clause.rule.name)
    return phrase(lang, "back to", who=who, step=step)


def witness_lines(outcome: Outcome, lang: str, label: str, until_cut: bool = False) -> Iterator[str]:
    opening, rows = steps(outcome, lang, until_cut)
    yield f"{label}: {position_text(outcome, lang)}. {opening}".rstrip()
    yield from columns(rows)
