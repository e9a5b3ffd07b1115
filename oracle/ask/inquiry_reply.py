"""The reply to a question with no position."""

from __future__ import annotations

from collections.abc import Iterator

from oracle.ask.inquiries import Investigation
from oracle.ask.situations import Because
from oracle.engine.cases import Json
from oracle.engine.outcome import Outcome
from oracle.wording.answers import answer_json
from oracle.wording.properties import properties_json, property_lines
from oracle.wording.replies import colon, say
from oracle.wording.turns import sentence, setting, told
from oracle.wording.witnesses import position_text


def inquiry_json(result: Investigation, why: list[Because], lang: str) -> dict[str, Json]:
    ways = [answer_json(way, lang) | {"case": way.case.to_json()} for way in result.ways]
    for way, because in zip(ways, why, strict=False):
        way["why"] = because.json
    properties = properties_json(result.properties)
    return {"question": result.inquiry.text, "answer": result.answer, "ways": ways, "properties": properties}


def _lead(result: Investigation, lang: str) -> str:
    if result.answer != "yes" or result.inquiry.whether:
        return say(lang, {"yes": "it can", "no": "it cannot", "undecided": "not known"}[result.answer])
    name = ("one way" if len(result.ways) == 1 else "ways") + ("" if result.is_complete else " at least")
    return say(lang, name, count=len(result.ways))


def opening(outcome: Outcome, lang: str) -> str:
    return f"{position_text(outcome, lang)}. {setting(outcome, lang)}."


def inquiry_lines(result: Investigation, why: list[Because], lang: str) -> Iterator[str]:
    yield _lead(result, lang)
    for at, way in enumerate(result.ways):
        label = say(lang, "way", number=at + 1) + colon(lang) if len(result.ways) > 1 else ""
        yield from ("", label + opening(way, lang), sentence(way, lang), *told(way, lang))
        yield from ("", *why[at].lines) if why else ()
    yield from property_lines(result.properties)
