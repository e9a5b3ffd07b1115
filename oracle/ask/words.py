"""Cuts a typed question into words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace

from oracle.language.errors import BadInput
from oracle.language.text import fold
from oracle.language.typography import INVISIBLE

MAX_LETTERS = 2000
PUNCTUATION = frozenset(",;:.?!()&–—…\n")

# A slot, a dotted name, a number as anyone might write one, a word, or a sign. Apostrophes and hyphens only part words.
_PIECE = re.compile(
    r"\{\w+\}|(?:[^\W\d]\.){2,}(?:[^\W\d]\b)?|(?<![\w])[-−]\d+|\d+(?:\.\d+)?|[^\W\d]+|[^\s\w'’‘\"“”«»‐‑-]|\n",
)
_APOSTROPHES = str.maketrans(dict.fromkeys("ʼ´′`", "'") | {"„": '"'})


@dataclass(frozen=True)
class Word:
    text: str
    # Without case or accents.
    key: str
    # The pronoun that follows it to make a question, as in "avance-t-il".
    inverted: str = ""


def as_typed(text: str) -> str:
    """A question without what a word processor, a phone or a pasted file adds to it."""
    # Bytes that are not UTF-8 reach a command as these code points.
    if re.search("[\ud800-\udfff]", text):
        raise BadInput("the question is not in UTF-8; set the terminal to UTF-8, or leave the accents out")
    text = unicodedata.normalize("NFKC", INVISIBLE.sub("", text).translate(_APOSTROPHES))
    # A dash that touches only a number is a minus, and one that stands alone is a pause.
    text = re.sub(r"(?<= )-(?= )", "–", re.sub(r"(?<= )[–‐‒](?=\d)", "-", text))
    if len(text := "\n".join(text.splitlines()).strip()) > MAX_LETTERS:
        raise BadInput(f"a question has at most {MAX_LETTERS:,} letters")
    return text


def words_of(text: str, inverted: Collection[str] = (), takes_one: Collection[str] = ()) -> list[Word]:
    """An `inverted` pronoun joins the word before it, if a hyphen or a "t" says so, or that word `takes_one`."""
    words: list[Word] = []
    for match in _PIECE.finditer(text):
        key = match[0] if match[0] in PUNCTUATION or match[0][-1].isdigit() else fold(match[0])
        if key in inverted and words:
            has_a_t = words[-1].key == "t" and len(words) > 1
            if has_a_t or text[match.start() - 1] in "-‐‑" or words[-1].key in takes_one:
                del words[len(words) - has_a_t :]
                words[-1] = replace(words[-1], inverted=key)
                continue
        words.append(Word(match[0], key.replace("−", "-")))
    return words
