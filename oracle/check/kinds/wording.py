"""A card's text and its rule disagree about a number or a "may".

- `warning`: a text, in any language, has a number that the rule does not use, or offers a choice where the rule has
  none; or the other way round.

Numbers count whether they are written in digits or in words (English and French, up to 16). 0 and 1 in a rule need
not be in the text, nor need the range of a memory. "Less than 3" in a rule matches a 2 or a 3 in the text. This
compares words, not meanings, so it is no proof that the text is right: two numbers that have changed places go
unnoticed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from oracle.check.evidence import Evidence
from oracle.check.findings import Finding
from oracle.check.kind import Kind
from oracle.check.subject import Subject
from oracle.language import ir
from oracle.language.locations import short_path
from oracle.language.text import listed
from oracle.language.walking import nodes

# From 2 up. The words for 1 are articles too.
_NUMBERS = {
    "en": r"two|twice|doubl\w+|hal[fv]\w*|once\smore three|thrice|tripl\w+ four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen",
    "fr": r"deux|doubl\w+|moitié|encore\sune\sfois trois|tripl\w+ quatre cinq six sept huit neuf dix "
    "onze douze treize quatorze quinze seize",
}
# From 2 up. They can stand for a rule's number, but "the second corner" needs none.
_ORDINALS = {"en": "second third fourth fifth sixth", "fr": r"deuxième|seconde? troisième quatrième cinquième sixième"}
# Words that may stand for an option, words that surely do, and words for a pick among several.
_OPTION = {"en": r"may(?! not)|can(?! ?not|'t)|optionally", "fr": r"(?<!ne )(?:peux|peut|peuvent)(?! pas)"}
_CERTAIN_OPTION = {
    "en": r"(?:I|it|they|(?:that|the) racer) may(?! not| only| be)",
    "fr": r"(?:je peux|(?:il|elle) peut|(?:ils|elles) peuvent)(?! être)",
}
# How often it works, and how many dice it rolls.
_LIMIT = r"\b(once|twice|thrice|\w+(?= times| fois))(?: times| fois)? (?:a|per|each|par) (?:race|turn|course|tour)\b"
_DICE = r"\b\w+(?= dice\b| dés\b)"
_PICK = {"en": r"choos\w+|pick\w*|names?|choice", "fr": r"choisi\w*|choix|désigne\w*"}


class Wording(Kind):
    def at_once(self, evidence: Evidence) -> list[Finding]:
        return [finding for card in self.subject.cards for finding in _findings(self.subject, card)]


def _findings(subject: Subject, card: ir.Rule) -> Iterator[Finding]:
    rule, tracks = _Rule(subject, card), tuple(track.name for track in subject.tracks)
    for lang, text in card.texts.items():
        if faults := [*rule.number_faults(text, lang), *rule.option_faults(text, lang)]:
            message = f"The `{lang}` text of {card.name} {', and '.join(faults)}"
            place = f"{short_path(card.place.path)}:{card.place.line}"
            yield Finding("wording", "warning", (card.name,), tracks, message, place=place, detail=lang)


def _has(pattern: str, text: str) -> bool:
    return re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE) is not None


def numbers_in(text: str, lang: str) -> set[int]:
    in_words = {value for value, word in enumerate(_NUMBERS.get(lang, "").split(), start=2) if _has(word, text)}
    return in_words | set(map(int, re.findall(r"\b([0-9]{1,9})(?:s|nd|rd|th|e)?\b", text)))


class _Rule:
    """What a card's formal text says that its printed text should say too."""

    def __init__(self, subject: Subject, card: ir.Rule) -> None:
        code = [node for each in subject.reactions_of(card) for node in nodes(each.code)]
        called = [inner for node in code if isinstance(node, ir.Call) for inner in nodes(node.action.body)]
        self._offers = any(isinstance(node, ir.May) for node in (*code, *called))
        self._picks = [node for node in (*code, *called) if isinstance(node, ir.Choose)]
        # Each number of the rule, with another that a text could say it with.
        self._needed = [(2, 2) for _ in re.findall(r"(?i)\btwice\b", card.formal)]
        numbers = re.findall(
            r"(?i)(?:((?:less|fewer) than |< )|(than |> ))?\b([0-9]+)\b", card.formal.replace("1 to 6", "")
        )
        self._needed += ((int(digits), int(digits) - bool(below) + bool(above)) for below, above, digits in numbers)
        self._dice = sum(isinstance(node, ir.Draw) for node in code)
        self._limits = {each.clause.uses.range.high for each in subject.reactions_of(card) if each.clause.uses}
        self._allowed = {1, self._dice}.union(*self._needed, _implied(subject, card, code))

    def number_faults(self, text: str, lang: str) -> Iterator[str]:
        said, dice = numbers_in(text, lang), numbers_in(" ".join(re.findall(_DICE, text)), lang)
        # The main roll may be counted among the dice.
        if extra := sorted(said - self._allowed - (dice & {self._dice + 1})):
            yield f"says {listed(list(map(str, extra)))}, which its rule does not use"
        elif self._limits and (times := numbers_in(" ".join(re.findall(_LIMIT, text, re.I)), lang) - self._limits):
            yield f"allows it {min(times)} times, where its rule allows {min(self._limits)}"
        said |= {value for value, word in enumerate(_ORDINALS.get(lang, "").split(), start=2) if _has(word, text)}
        if missing := sorted({number for number, other in self._needed if not {number, other} & {0, 1, *said}}):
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
    """Numbers that a text may say without the rule spelling them out: a memory's limit, the faces of a die."""
    yield from (abs(node.value) for node in code if isinstance(node, ir.Constant) and node.type == ir.NUMBER)
    yield from (variable.range.high for variable in subject.program.variables if variable.card == card.card)
    yield from (node.domain.range.high for node in code if isinstance(node, ir.Draw | ir.Choose))
    has_otherwise = any(isinstance(node, ir.If) and node.otherwise for node in code)
    for below, digits in re.findall(
        r"roll\D*?(?:(at most|(?:less|fewer) than|<=?)|at least|than|>=?) (\d+)", card.formal
    ):
        yield from range(1, 7) if has_otherwise else range(1, int(digits)) if below else range(int(digits), 7)
