"""What `diff` prints."""

from __future__ import annotations

from collections.abc import Iterator

from oracle.diff.comparison import Comparison
from oracle.diff.partings import prizes
from oracle.engine.cases import Json
from oracle.engine.outcome import Outcome
from oracle.language.text import listed
from oracle.wording.answers import answer_json
from oracle.wording.properties import properties_json, property_lines
from oracle.wording.replies import colon, say
from oracle.wording.steps import rule_label
from oracle.wording.turns import sentence, setting, shown_names, told
from oracle.wording.witnesses import position_text

_MOST_CASES = 20


def comparison_json(result: Comparison, labels: tuple[str, str], lang: str) -> dict[str, Json]:
    causes = [
        {"rules": [rule.name for rule in each.rules], "parting": _sides_json(each.sides, lang)}
        for each in result.causes
    ]
    changed = [
        {"id": case.id, "file": case.file, "outcomes": [side and side.summary() for side in sides]}
        for case, *sides in result.changed
    ]
    return {
        "sides": list(labels),
        "verdict": result.verdict,
        "reworded": [rule.name for rule in result.reworded],
        "parting": result.parting and _sides_json(result.parting, lang),
        "properties": properties_json(result.properties),
        "cases": result.saved,
        "changed": changed,
    } | ({"causes": causes} if causes else {})


def _sides_json(sides: tuple[Outcome, Outcome], lang: str) -> list[Json]:
    return [answer_json(side, lang) | {"prizes": prizes(side), "case": side.case.to_json()} for side in sides]


def _sides_lines(sides: tuple[Outcome, Outcome], labels: tuple[str, str], lang: str) -> Iterator[str]:
    one, other = sides
    yield f"{position_text(one, lang)}. {setting(one, lang, with_edition=False)}."
    for label, side in zip(labels, sides, strict=True):
        paid = [_prizes(side, lang)] if prizes(one) != prizes(other) else []
        yield from ("", f"{label}{colon(lang)}{sentence(side, lang)}", *paid, *told(side, lang))


def comparison_lines(result: Comparison, labels: tuple[str, str], lang: str) -> Iterator[str]:
    yield say(lang, {"equivalent": "same", "different": "different", "undecided": "no difference"}[result.verdict])
    if result.parting:
        yield from _sides_lines(result.parting, labels, lang)
    for cause in result.causes:
        rules = listed([rule_label(rule, lang) for rule in cause.rules], say(lang, "and"))
        yield from ("", say(lang, "also part", rules=rules), *_sides_lines(cause.sides, labels, lang))
    yield from property_lines(result.properties)
    yield from [""] * bool(result.reworded or result.saved)
    if result.reworded:
        yield say(lang, "reworded", rules=listed([rule_label(r, lang) for r in result.reworded], say(lang, "and")))
    if result.saved:
        yield say(
            lang, "cases change" if result.changed else "no case changes", count=len(result.changed), total=result.saved
        )
    for at, (case, *sides) in enumerate(result.changed):
        yield f"  {case.id}"
        for label, ending in zip(labels, sides, strict=True) if at < _MOST_CASES else ():
            yield f"    {label}{colon(lang)}{sentence(ending, lang) if ending else say(lang, 'unplayable')}"


def _prizes(outcome: Outcome, lang: str) -> str:
    shown = shown_names(outcome, lang)
    won = ", ".join(f"{shown[name]} {points}" for name, points in prizes(outcome).items())
    return say(lang, "prizes", prizes=won or say(lang, "nobody"))
