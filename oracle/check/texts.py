"""What a card's printed text says, as far as its words tell, in English and French. A formal text reads as English."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

from oracle.wording.index import stem

Topic = TypeVar("Topic")

LANGUAGES = ("en", "fr")
# From 2 up. The words for 1 are articles too.
_NUMBERS = {
    "en": r"two|twice|doubl\w+|hal[fv]\w*|once\smore three|thrice|tripl\w+ four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen",
    "fr": r"deux|doubl\w+|moitié|encore\sune\sfois trois|tripl\w+ quatre cinq six sept huit neuf dix "
    "onze douze treize quatorze quinze seize",
}
# From 2 up. They can stand for a rule's number, but "the second corner" needs none.
_ORDINALS = {"en": "second third fourth fifth sixth", "fr": r"deuxième|seconde? troisième quatrième cinquième sixième"}
_TIMES = r"(?P<times>once|twice|thrice|\w+(?= times| fois))(?: times| fois)?"
_LIMIT = re.compile(
    rf"\b{_TIMES},? (?:a|an|per|each|in a|in each|in the|during the|par|dans la|dans le|à chaque|au cours de la) "
    r"(?:(?P<turn>turn|tour)|race|course|game|partie)\b",
    re.IGNORECASE,
)
# As in "2 de bronze" and "each 1 I roll".
_LINKS = ("de", "i")
_CLAUSE_ENDS = re.compile(r"[\n,.;:]|\b(?:then|and|puis|et)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Limit:
    times: int
    per_turn: bool


def has(pattern: str, text: str) -> bool:
    return re.search(rf"(?<!\w)(?:{pattern})(?!\w)", text, re.IGNORECASE) is not None


def numbers_in(text: str, lang: str) -> set[int]:
    in_words = {value for value, word in enumerate(_NUMBERS.get(lang, "").split(), start=2) if has(word, text)}
    return in_words | set(map(int, re.findall(r"\b([0-9]{1,9})(?:s|nd|rd|th|e)?\b", text)))


def mentions(number: int, text: str, lang: str) -> int:
    return sum(number in numbers_in(word, lang) for word in re.findall(r"\w+", text))


def ordinals_in(text: str, lang: str) -> set[int]:
    return {value for value, word in enumerate(_ORDINALS.get(lang, "").split(), start=2) if has(word, text)}


def limits_in(text: str, lang: str) -> set[Limit]:
    return {
        Limit(min(numbers_in(each["times"], lang), default=1), bool(each["turn"])) for each in _LIMIT.finditer(text)
    }


@cache
def stems(text: str, lang: str) -> tuple[str, ...]:
    """With their accents, which tell "dé" from "de"."""
    return tuple(stem(word, lang) for word in re.findall(r"\w+", text.lower()))


class Topics(Generic[Topic]):
    """Finds what a text speaks of, given the verbs of each topic."""

    def __init__(self, verbs: Mapping[Topic, Sequence[str]], lang: str) -> None:
        self._lang = lang
        self._verbs = {stems(verb, lang): topic for topic, own in verbs.items() for verb in own}

    def _at(self, words: tuple[str, ...], at: int) -> Topic | None:
        return next((topic for verb, topic in self._verbs.items() if verb and words[at:][: len(verb)] == verb), None)

    def of(self, text: str) -> set[Topic]:
        words = stems(text, self._lang)
        return {topic for at in range(len(words)) if (topic := self._at(words, at))}

    def of_numbers(self, text: str) -> Iterator[tuple[int, Topic]]:
        """A number goes with the topic that follows at once, as in "2 bronze", or else with the last before it."""
        for clause in _CLAUSE_ENDS.split(text):
            words, written = stems(clause, self._lang), re.findall(r"\w+", clause)
            for at, word in enumerate(written[: len(words)]):
                is_linked = "".join(written[at + 1 :][:1]).lower() in _LINKS
                near = [at + 1, *[at + 2] * is_linked, *range(at - 1, -1, -1)]
                if topic := next(filter(None, (self._at(words, each) for each in near)), None):
                    yield from ((number, topic) for number in numbers_in(word, self._lang))
