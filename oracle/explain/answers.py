"""What `ask` and `test` print."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from oracle.engine.cases import Json
from oracle.engine.outcome import Outcome
from oracle.explain.steps import Line, Narrator, listed

# Deeper causes are given by number, or a long chain would run off the screen.
MAX_INDENT = 10


def answer_json(outcome: Outcome, lang: str) -> dict[str, Json]:
    trace = [line.to_json() for line in Narrator(outcome, lang).lines()]
    return {"id": outcome.case.id} | outcome.summary() | {"trace": trace}


def columns(rows: Sequence[tuple[str, str]]) -> Iterator[str]:
    width = min(max((len(left) for left, right in rows if right), default=0), 78)
    return (f"{left:<{width}}  {right}".rstrip() for left, right in rows)


def _indented(line: Line) -> str:
    after = f"(after {line.cause}) " if line.depth > MAX_INDENT else ""
    return f"{line.number:>4}. {'  ' * min(line.depth, MAX_INDENT)}{after}{line.text}"


def answer_text(outcome: Outcome, lang: str) -> str:
    race, narrator = outcome.names.race, Narrator(outcome, lang)
    edition = f", edition {race.program.edition}" if race.program.edition else ""
    heading = f"{outcome.case.id} ({race.track.rule.names.get(lang, race.track.name)}{edition})"
    steps = columns([(_indented(line), f"[{line.rule}]") for line in narrator.lines()])
    return "\n".join([heading, *steps, f"  {outcome_text(outcome, lang)}"])


def outcome_text(outcome: Outcome, lang: str) -> str:
    summary, racers = outcome.summary(), []
    shown = dict(zip(outcome.names.racers, Narrator(outcome, lang).racers, strict=True))
    finish = outcome.names.race.program.variable_named("space").range.high
    for name, at in summary["at"].items():
        facts = ["tripped"] * (name in summary["tripped"])
        facts += [f"{summary['bronze'][name]} bronze"] if name in summary["bronze"] else []
        facts += [
            place for place, holder in zip(("first", "second"), summary["places"], strict=False) if holder == name
        ]
        where = "eliminated" if at is None else "finished" if at == finish else f"on {at}"
        racers.append(f"{shown[name]} {where}" + (f" ({listed(facts)})" if facts else ""))
    ending = f"{shown[summary['next']]} plays next." if summary["next"] else "The race is over."
    return f"Outcome: {', '.join(racers)}. {ending}"


def differences_text(differences: dict[str, tuple[Json, Json]]) -> Iterator[str]:
    for key, pair in differences.items():
        expected, actual = (json.dumps(value, ensure_ascii=False) for value in pair)
        yield f"  {key}: expected {expected}, got {actual}"
