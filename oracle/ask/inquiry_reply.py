"""The reply to a question with no position."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oracle.ask.editions import Difference
from oracle.ask.inquiries import Investigation
from oracle.ask.situations import Because
from oracle.ask.understanding import Paraphrase
from oracle.engine.cases import Json
from oracle.engine.outcome import Outcome
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.wording.answers import answer_json
from oracle.wording.changes import assumed_lines
from oracle.wording.properties import properties_json, property_lines
from oracle.wording.replies import colon, say
from oracle.wording.turns import sentence, setting, told
from oracle.wording.witnesses import position_text


def inquiry_json(result: Investigation, others: Sequence[Difference], why: list[Because], lang: str) -> dict[str, Json]:
    ways = [answer_json(way, lang) | {"case": way.case.to_json()} for way in result.ways]
    for way, because in zip(ways, why, strict=False):
        way["why"] = because.json
    for way, (label, _) in zip(ways, result.turns, strict=True):
        way |= {"holds": label == "side yes"} if label in ("side yes", "side no", "exception") else {}
    otherwise = [
        {"options": list(each.options), "outcome": each.outcome and each.outcome.summary()}
        | ({"answer": each.answer} if each.answer else {})
        for each in others
    ]
    measure = {"least": result.values["count"], "most": result.values["most"]} if result.question.about else {}
    return (
        {"question": result.question.text, "answer": result.answer, "ways": ways}
        | measure
        | {"properties": properties_json(result.properties), "otherwise": otherwise}
    )


def _lead(program: Program, result: Investigation, lang: str) -> str:
    values = dict(result.values)
    if isinstance(cards := values.get("cards"), list):
        values["cards"] = listed([program.card_name(card, lang) for card in cards], say(lang, "and"))
    if isinstance(racer := values.get("racer"), str):
        name = Paraphrase(program, result.question, lang).name(racer)
        values["racer"] = name[0].upper() + name[1:]
    return say(lang, result.lead, **values)


def opening(outcome: Outcome, lang: str) -> str:
    return f"{position_text(outcome, lang)}. {setting(outcome, lang)}."


def inquiry_lines(
    program: Program, result: Investigation, others: Sequence[Difference], why: list[Because], lang: str
) -> Iterator[str]:
    yield _lead(program, result, lang)
    for at, (name, way) in enumerate(result.turns):
        label = say(lang, name, number=at + 1) + colon(lang) if name else ""
        yield from ("", label + opening(way, lang), sentence(way, lang), *told(way, lang))
        yield from ("", *why[at].lines) if why else ()
    notes = [*(_difference(each, len(result.turns), lang) for each in others), *assumed_lines(result.ways, lang)]
    yield from ("", *notes) if notes else ()
    yield from property_lines(result.properties)


def _difference(other: Difference, turns: int, lang: str) -> str:
    options, outcome = listed(list(other.options), say(lang, "or")), other.outcome
    if other.answer:
        example = [opening(outcome, lang), sentence(outcome, lang)] if outcome else []
        return " ".join([say(lang, f"edition {other.answer}", options=options), *example])
    assert outcome is not None
    when = say(lang, "in turn", number=other.turn) if turns > 1 else ""
    return say(lang, "otherwise", options=options, when=when, sentence=sentence(outcome, lang))
