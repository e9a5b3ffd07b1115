"""What `ask` and `test` print."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import partial

from oracle.engine.cases import Json
from oracle.engine.outcome import Outcome, to_move
from oracle.engine.turns import due_to_play
from oracle.language.locations import short_path
from oracle.language.program import BLANK
from oracle.language.text import listed
from oracle.wording.changes import assumed_json, assumed_lines, changes_text
from oracle.wording.phrases import phrase
from oracle.wording.steps import Line, Narrator

# Deeper causes are given by number, or a long chain would run off the screen.
MAX_INDENT = 10


def answer_json(outcome: Outcome, lang: str) -> dict[str, Json]:
    trace = [line.to_json() for line in Narrator(outcome, lang, BLANK).lines()]
    score = {key: value for key, value in outcome.score().items() if value or outcome.case.is_a_moment}
    return {"id": outcome.case.id} | outcome.summary() | score | assumed_json(outcome, lang) | {"trace": trace}


def columns(rows: Sequence[tuple[str, str]]) -> Iterator[str]:
    width = min(max((len(left) for left, right in rows if right), default=0), 78)
    return (f"{left:<{width}}  {right}".rstrip() for left, right in rows)


def _indented(line: Line, lang: str) -> str:
    after = phrase(lang, "after", step=line.cause) if line.depth > MAX_INDENT else ""
    return f"{line.number:>4}. {'  ' * min(line.depth, MAX_INDENT)}{after}{line.text}"


def chain_lines(outcome: Outcome, lang: str) -> Iterator[str]:
    return columns([(_indented(line, lang), f"[{line.rule}]") for line in Narrator(outcome, lang).lines()])


def answer_text(outcome: Outcome, lang: str) -> str:
    race = outcome.names.race
    edition = f", {phrase(lang, 'edition', edition=race.program.edition)}" if race.program.edition else ""
    heading = f"{outcome.case.id} ({race.track.rule.names.get(lang, race.track.name)}{edition})"
    closing = filter(None, (outcome_text(outcome, lang), changes_text(outcome, lang), *assumed_lines([outcome], lang)))
    return "\n".join([heading, *chain_lines(outcome, lang), *(f"  {line}" for line in closing)])


def outcome_text(outcome: Outcome, lang: str) -> str:
    say, summary, racers = partial(phrase, lang), outcome.summary(), []
    shown = Narrator(outcome, lang).shown
    finish = outcome.names.race.program.variable_named("space").range.high
    places = list(zip(("first", "second"), summary["places"], strict=False))
    for name, at in summary["at"].items():
        facts = [say("tripped")] if name in summary["tripped"] else []
        facts += [say("bronze", total=summary["bronze"][name])] if name in summary["bronze"] else []
        facts += [say(place) for place, holder in places if holder == name]
        where = say("eliminated" if at is None else "finished" if at == finish else "on", space=at)
        racers.append(f"{shown[name]} {where}" + (f" ({listed(facts, say('and'))})" if facts else ""))
    ending = next_text(outcome, lang) if summary["next"] else say("over")
    return f"{say('outcome', racers=', '.join(racers))} {ending}"


def next_text(outcome: Outcome, lang: str) -> str:
    """Of team-mates, a case's `next` is the first in line, though their player may choose another."""
    race, shown = outcome.names.race, Narrator(outcome, lang).shown
    if len(due := due_to_play(race)) < 2:
        return phrase(lang, "next", racer=shown[outcome.names.deciders[to_move(race)]])
    names = [shown[outcome.names.racers[seat]] for seat in due]
    return phrase(lang, "next by choice", racers=listed(names, phrase(lang, "or")))


def unasked_text(outcome: Outcome, lang: str) -> str:
    """A case that gives an answer to no question may pass without testing what its author meant."""
    answers = ", ".join(f"{by} {json.dumps(answer, ensure_ascii=False)}" for by, answer in outcome.unasked)
    edition = outcome.names.race.program.edition
    case = outcome.case.id + f" ({edition})" * (len(outcome.case.editions) > 1)
    return phrase(lang, "unasked", file=short_path(outcome.case.file), case=case, answers=answers)


def failure_text(outcome: Outcome, lang: str) -> str:
    """A failed case: what happened, then where that differs from what it expects."""
    lines = [f"{phrase(lang, 'failed', file=outcome.case.file)} {answer_text(outcome, lang)}"]
    for key, pair in outcome.differences().items():
        expected, actual = (json.dumps(value, ensure_ascii=False) for value in pair)
        lines.append(f"  {phrase(lang, 'difference', key=key, expected=expected, actual=actual)}")
    return "\n".join(lines)
