"""A card's text and its rule disagree about a number or a "may".

- `warning`: a text, in any language, has a number that the rule does not use, or offers a choice where the rule has
  none; or the other way round.

Numbers count whether they are written in digits or in words (English and French). 0 and 1 in a rule need not be in
the text, nor need the range of a memory. "Less than 3" in a rule matches a 2 or a 3 in the text. This compares
words, not meanings, so it is no proof that the text is right.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from oracle.language import ir
from oracle.language.locations import short_path
from oracle.language.text import listed
from oracle.verify.findings import Finding
from oracle.verify.footprints import nodes
from oracle.verify.subject import Subject
from oracle.verify.workers import Plan

# From 2 up. The words for 1 are articles too.
_NUMBERS = {
    "en": "two|twice|double[sd]? three|thrice|triple[sd]? four five six seven eight nine ten eleven twelve",
    "fr": "deux|double[rs]? trois|triple[rs]? quatre cinq six sept huit neuf dix onze douze",
}
# The faces of a die, as in `choose face from 1 to 6`. Keywords are not among a rule's words.
_FACES = r"\b1 to 6\b"
_HALF = {"en": r"hal(?:f|ves?|ved)", "fr": r"moitié"}
_OPTION = {"en": r"may(?! not)|can(?! ?not|'t)|optionally", "fr": r"(?<!ne )(?:peux|peut|peuvent|puis-je)(?! pas)"}
_PICK = {"en": r"choos\w+|pick\w*|names?|choice", "fr": r"choisi\w*|choix|désigne\w*"}
_CERTAIN_OPTION = {"en": r"I may(?! not| only)", "fr": r"je peux"}


def plan(subject: Subject) -> Plan:
    yield []
    return [finding for card in subject.cards for finding in _findings(subject, card)]


def _has(pattern: str, text: str) -> bool:
    return re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE) is not None


def _numbers_in(text: str, lang: str) -> set[int]:
    words = enumerate(_NUMBERS.get(lang, "").split(), start=2)
    halved = {2} if lang in _HALF and _has(_HALF[lang], text) else set()
    return {
        *map(int, re.findall(r"\b[0-9]{1,9}\b", text)),
        *(value for value, word in words if _has(word, text)),
        *halved,
    }


def _ways_to_say(card: ir.Rule) -> list[set[int]]:
    """For each number in the rule, those that a text could say it with."""
    ways = [{2} for _ in re.findall(r"(?i)\btwice\b", card.formal)]
    for comparison, digits in re.findall(r"(?i)(than\s+|[<>]\s*)?\b([0-9]+)\b", re.sub(_FACES, "", card.formal)):
        ways.append({int(digits) + gap for gap in ((-1, 0, 1) if comparison else (0,))})
    return ways


def _findings(subject: Subject, card: ir.Rule) -> Iterator[Finding]:
    code = [node for each in subject.reactions_of(card) for node in nodes((each.bindings, each.guard, each.body))]
    code += (
        inner
        for node in list(code)
        if isinstance(node, ir.Call)
        for inner in nodes(node.action.body)
        if isinstance(inner, ir.May | ir.Choose)
    )
    is_optional = any(isinstance(node, ir.May) or (isinstance(node, ir.Choose) and node.optional) for node in code)
    only_picks = not any(isinstance(node, ir.May) for node in code) and any(
        isinstance(node, ir.Choose) and not node.optional for node in code
    )
    ways = _ways_to_say(card)
    used = {1}.union(
        *ways, (abs(node.value) for node in code if isinstance(node, ir.Constant) and node.type == ir.NUMBER)
    )
    draws = sum(isinstance(node, ir.Draw) for node in code)
    for lang, text in card.texts.items():
        said, faults = _numbers_in(text, lang), []
        if extra := sorted(said - used - {draws}):
            faults.append(f"says {listed(list(map(str, extra)))}, which its rule does not use")
        if missing := sorted({sorted(each)[len(each) // 2] for each in ways if not each & {0, 1, *said}}):
            faults.append(f"leaves out {listed(list(map(str, missing)))}, which its rule uses")
        if (
            lang in _OPTION
            and is_optional
            and not _has(_OPTION[lang] + (f"|{_PICK[lang]}" if only_picks else ""), text)
        ):
            faults.append("makes it compulsory, but its rule has a `may`")
        if lang in _OPTION and not is_optional and _has(_CERTAIN_OPTION[lang], text):
            faults.append("offers a choice, but its rule has no `may`")
        if faults:
            message, place = (
                f"The `{lang}` text of {card.name} {', and '.join(faults)}",
                f"{short_path(card.place.path)}:{card.place.line}",
            )
            yield Finding(
                "wording",
                "warning",
                (card.name,),
                tuple(each.name for each in subject.tracks),
                message,
                place=place,
                detail=lang,
            )
