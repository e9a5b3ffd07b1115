"""The words that a question may use: those of `rules/questions/`, and the game's own names."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from oracle.language.errors import BadInput
from oracle.language.program import BLANK, Program
from oracle.language.resources import RULES
from oracle.language.text import fold, name_key, read_text
from oracle.language.typography import INVISIBLE

BREAK, FILLER = "BREAK", "FILLER"

# A dotted name, a number as anyone might write one, a word, or a sign. Apostrophes and hyphens only part words.
_PIECE = re.compile(
    r"(?:[^\W\d]\.){2,}(?:[^\W\d]\b)?|(?<![\w])[-−]\d+|\d+(?:\.\d+)?|[^\W\d]+|[^\s\w'’‘\"“”«»‐‑-]|\n",
)
_PUNCTUATION = frozenset(",;:.?!()&–—…\n")
_APOSTROPHES = str.maketrans(dict.fromkeys("ʼ´′`", "'") | {"„": '"'})
_NUMBER = re.compile(r"[-−]?[0-9]{1,6}")


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Sense:
    """One thing that some words can mean. `kind` is a terminal of the grammar, or FILLER."""

    kind: str
    value: str
    wording: str
    lang: str = ""


def as_typed(text: str) -> str:
    """A question without what a word processor, a phone or a pasted file adds to it."""
    # Bytes that are not UTF-8 reach a command as these code points.
    if re.search("[\ud800-\udfff]", text):
        raise BadInput("the question is not in UTF-8; set the terminal to UTF-8, or leave the accents out")
    text = unicodedata.normalize("NFKC", INVISIBLE.sub("", text).translate(_APOSTROPHES))
    # A dash that touches only a number is a minus, and one that stands alone is a pause.
    text = re.sub(r"(?<= )-(?= )", "–", re.sub(r"(?<= )[–‐‒](?=\d)", "-", text))
    return "\n".join(text.splitlines()).strip()


def words_of(text: str) -> list[Word]:
    return [Word(match[0], *match.span()) for match in _PIECE.finditer(text)]


def _key(words: Sequence[Word]) -> str:
    return "".join(fold(word.text) for word in words if word.text not in _PUNCTUATION)


class Lexicon:
    def __init__(self, program: Program) -> None:
        self._senses: dict[str, list[Sense]] = {}
        self._in_order: list[Sense] = []
        self._longest = 1
        for kind, rules in (("RACER", program.cards), ("TRACK", [track.rule for track in program.tracks])):
            for rule in rules:
                for lang, name in (("en", rule.name), *rule.names.items()):
                    self._add(Sense(kind, rule.name, name, lang))
        for name in (BLANK, *(f"{BLANK} {number}" for number in range(1, program.seats[-1] + 1))):
            self._add(Sense("RACER", name, name))
        for path in (RULES / "questions" / "words.toml", Path(program.folder) / "questions.toml"):
            for sense in _read(path) if path.is_file() else ():
                self._add(sense)

    def _add(self, sense: Sense) -> None:
        words = words_of(sense.wording)
        self._in_order.append(sense)
        self._longest = max(self._longest, len(words))
        for key in dict.fromkeys((_key(words), name_key(sense.wording))):
            self._senses.setdefault(key, []).append(sense)

    def __iter__(self) -> Iterator[Sense]:
        return iter(self._in_order)

    def senses_at(self, words: Sequence[Word], at: int) -> Iterator[tuple[int, list[Sense]]]:
        """How many words from here on have a meaning together, the most first, and what they can mean."""
        text = words[at].text
        if text in _PUNCTUATION:
            yield 1, [Sense(BREAK, "", text)]
            return
        for length in range(min(self._longest, len(words) - at), 0, -1):
            span = words[at : at + length]
            senses = self._senses.get(_key(span), [])
            if marks := [word.text for word in span if word.text in _PUNCTUATION]:
                # Only a name that is written with them may hold punctuation marks.
                senses = [sense for sense in senses if all(mark in sense.wording for mark in marks)]
            if at + length < len(words) and any(sense.kind == FILLER for sense in senses):
                # Before another word, an article is no number.
                is_last = words[at + length].text in _PUNCTUATION
                senses = [sense for sense in senses if is_last or sense.kind != "NUMBER"]
            if senses:
                yield length, senses
        if _NUMBER.fullmatch(text):
            yield 1, [Sense("NUMBER", text.replace("−", "-"), text)]

    def usual(self, kind: str, lang: str) -> str:
        """The first wording of a terminal."""
        senses = [sense for sense in self if sense.kind == kind]
        return next((sense for sense in senses if sense.lang == lang), senses[0]).wording


def _read(path: Path) -> Iterator[Sense]:
    try:
        languages = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path}: {error}") from None
    for lang, table in languages.items():
        happenings = table.pop("happenings", {}) if isinstance(table, dict) else None
        if not isinstance(happenings, dict):
            raise BadInput(f"{path}: words go under a language, such as `[en]` or `[en.happenings]`")
        entries = [(key.upper(), key, wordings) for key, wordings in table.items()]
        for kind, value, wordings in (*entries, *(("HAPPENING", *entry) for entry in happenings.items())):
            if not isinstance(wordings, list) or not all(isinstance(wording, str) for wording in wordings):
                raise BadInput(f"{path}: `{value}` should be a list of texts")
            for at, wording in enumerate(wordings):
                yield Sense(kind, str(at) if kind == "NUMBER" else value, wording, lang)
