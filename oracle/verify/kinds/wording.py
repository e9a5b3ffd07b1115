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
from statistics import median_low

from oracle.language import ir
from oracle.language.locations import short_path
from oracle.language.text import listed
from oracle.language.walking import nodes
from oracle.verify.findings import Finding
from oracle.verify.subject import Subject
from oracle.verify.workers import Plan

# From 2 up. The words for 1 are articles too.
_NUMBERS = {
    "en": r"two|twice|doubl\w+|hal[fv]\w*|once\smore three|thrice|tripl\w+ four five six seven eight nine ten",
    "fr": r"deux|doubl\w+|moitié|encore\sune\sfois trois|tripl\w+ quatre cinq six sept huit neuf dix",
}
# From 2 up. They can stand for a rule's number, but "the second corner" needs none.
_ORDINALS = {"en": "second third fourth fifth sixth", "fr": r"deuxième|seconde? troisième quatrième cinquième sixième"}
# Words that may stand for an option, words that surely do, and words for a pick among several.
_OPTION = {"en": r"may(?! not)|can(?! ?not|'t)|optionally", "fr": r"(?<!ne )(?:peux|peut|peuvent)(?! pas)"}
_CERTAIN_OPTION = {"en": r"I may(?! not| only)", "fr": r"je peux"}
_PICK = {"en": r"choos\w+|pick\w*|names?|choice", "fr": r"choisi\w*|choix|désigne\w*"}


def plan(subject: Subject) -> Plan:
    yield []
    return [finding for card in subject.cards for finding in _findings(subject, card)]


def _findings(subject: Subject, card: ir.Rule) -> Iterator[Finding]:
    rule, tracks = _Rule(subject, card), tuple(track.name for track in subject.tracks)
    for lang, text in card.texts.items():
        if faults := [*rule.number_faults(text, lang), *rule.option_faults(text, lang)]:
            message = f"The `{lang}` text of {card.name} {', and '.join(faults)}"
            place = f"{short_path(card.place.path)}:{card.place.line}"
            yield Finding("wording", "warning", (card.name,), tracks, message, place=place, detail=lang)


def _has(pattern: str, text: str) -> bool:
    return re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE) is not None


class _Rule:
    """What a card's formal text says that its printed text should say too."""

    def __init__(self, subject: Subject, card: ir.Rule) -> None:
        code = [node for each in subject.reactions_of(card) for node in nodes((each.bindings, each.guard, each.body))]
        called = [inner for node in code if isinstance(node, ir.Call) for inner in nodes(node.action.body)]
        self._offers = any(isinstance(node, ir.May) for node in (*code, *called))
        self._picks = [node for node in (*code, *called) if isinstance(node, ir.Choose)]
        # For each number of the rule, those that a text could say it with.
        self._needed = [{2} for _ in re.findall(r"(?i)\btwice\b", card.formal)]
        for comparison, digits in re.findall(r"(?i)(than |[<>] )?\b([0-9]+)\b", card.formal.replace("1 to 6", "")):
            self._needed.append({int(digits) + gap for gap in ((-1, 0, 1) if comparison else (0,))})
        self._allowed = {1}.union(*self._needed, _implied(subject, card, code))

    def number_faults(self, text: str, lang: str) -> Iterator[str]:
        said = set(map(int, re.findall(r"\b([0-9]{1,9})(?:s|nd|rd|th|e)?\b", text)))
        said |= {value for value, word in enumerate(_NUMBERS.get(lang, "").split(), start=2) if _has(word, text)}
        if extra := sorted(said - self._allowed):
            yield f"says {listed(list(map(str, extra)))}, which its rule does not use"
        said |= {value for value, word in enumerate(_ORDINALS.get(lang, "").split(), start=2) if _has(word, text)}
        if missing := sorted({median_low(ways) for ways in self._needed if not ways & {0, 1, *said}}):
            yield f"leaves out {listed(list(map(str, missing)))}, which its rule uses"

    def option_faults(self, text: str, lang: str) -> Iterator[str]:
        if lang not in _OPTION:
            return
        if not (self._offers or any(pick.optional for pick in self._picks)):
            if _has(_CERTAIN_OPTION[lang], text):
                yield "offers a choice, but its rule has no `may`"
        elif not _has(_OPTION[lang], text):
            # A pick that is compulsory in the main may be optional in some corner.
            is_a_pick = not self._offers and not all(pick.optional for pick in self._picks) and _has(_PICK[lang], text)
            if not is_a_pick:
                yield "makes it compulsory, but its rule has a `may`"


def _implied(subject: Subject, card: ir.Rule, code: list[object]) -> Iterator[int]:
    """Numbers that a text may say without the rule spelling them out: a memory's limit, the dice, their faces."""
    yield from (abs(node.value) for node in code if isinstance(node, ir.Constant) and node.type == ir.NUMBER)
    yield from (variable.range.high for variable in subject.program.variables if variable.card == card.card)
    yield from (node.domain.range.high for node in code if isinstance(node, ir.Draw | ir.Choose))
    dice = sum(isinstance(node, ir.Draw) for node in code)
    yield from (dice, dice + 1)
    if _has(r"roll.*(?:at least|than|>=?)", card.formal):
        yield from range(1, 7)
