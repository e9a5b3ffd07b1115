"""Words what a turn changed on the table beside spaces, trips and bronze, and what it takes on trust."""

from __future__ import annotations

from collections.abc import Iterator

from oracle.engine.assumptions import assumed_in
from oracle.engine.cases import Json
from oracle.engine.layout import lay_out
from oracle.engine.outcome import Outcome
from oracle.engine.tables import on_the_table
from oracle.language import ir
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.wording.memories import Memories
from oracle.wording.phrases import phrase
from oracle.wording.steps import Narrator, rule_label


def facts(outcome: Outcome, table: dict[str, Json], lang: str) -> dict[tuple[str, str], str]:
    """Each value of a `memory` and `state` in words, by its racer, if it has one, and its name."""
    words = Memories(outcome, lang)
    owners = {words.shown[racer]: memory for racer, memory in table.get("memory", {}).items()}
    owners[""] = table.get("state", {})
    return {
        (owner, words.name(name)): words.value(value)
        for owner, values in owners.items()
        for name, value in values.items()
    }


def changes(outcome: Outcome, lang: str) -> dict[tuple[str, str], str]:
    program = outcome.names.race.program
    if not program.table_variables:
        return {}
    before = facts(outcome, on_the_table(lay_out(program, outcome.case)), lang)
    return {key: now for key, now in facts(outcome, on_the_table(outcome.names), lang).items() if now != before[key]}


def changes_text(outcome: Outcome, lang: str) -> str:
    """Some sentences, or nothing."""
    by_owner: dict[str, list[str]] = {}
    for (owner, name), value in changes(outcome, lang).items():
        by_owner.setdefault(owner, []).append(f"{name} = {value}")
    parts = (f"{owner} ({', '.join(values)})" if owner else ", ".join(values) for owner, values in by_owner.items())
    return " ".join([*[phrase(lang, "changes", changes=", ".join(parts))] * bool(by_owner), *_points(outcome, lang)])


def _points(outcome: Outcome, lang: str) -> Iterator[str]:
    """Short of a stated moment of a game, only where a place has paid more than the one point of a plain win."""
    race, case = outcome.names.race, outcome.case
    if not case.is_a_moment and race.read(race.program.variable_named("winner")) == ir.NOBODY:
        return
    score, shown = outcome.score(), Narrator(outcome, lang).shown
    bronze = sum(outcome.summary()["bronze"].values()) - sum(racer.bronze for racer in case.racers)
    is_plain = sum(score["points"].values()) == bronze or (
        outcome.summary()["places"][1:] == [] and [*score["points"].values()] == [1]
    )
    for key in ("points", "totals") if case.is_a_moment or not is_plain else ():
        if score.get(key):
            yield phrase(lang, key, points=", ".join(f"{shown.get(side, side)} {n}" for side, n in score[key].items()))
    if score.get("winners"):
        names = listed([shown.get(side, side) for side in score["winners"]], phrase(lang, "and"))
        yield phrase(lang, "winners", names=names)


def labels(program: Program, rules: list[ir.Rule], lang: str) -> list[str]:
    tracks = {track.rule for track in program.tracks}
    return [
        phrase(lang, "track", track=rule_label(rule, lang)) if rule in tracks else rule_label(rule, lang)
        for rule in rules
    ]


def assumed_lines(outcomes: list[Outcome], lang: str) -> Iterator[str]:
    if rules := list(dict.fromkeys(rule for outcome in outcomes for rule in assumed_in(outcome))):
        yield phrase(lang, "rests on", rules=", ".join(labels(outcomes[0].names.race.program, rules, lang)))


def assumed_json(outcome: Outcome, lang: str) -> dict[str, Json]:
    rules = assumed_in(outcome)
    return {"assumed": labels(outcome.names.race.program, rules, lang)} if rules else {}
