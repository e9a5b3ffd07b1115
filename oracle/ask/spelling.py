"""Mends the spelling of a word, and nothing more."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from oracle.ask.lexicon import Lexicon
from oracle.ask.words import Word, words_of
from oracle.language.errors import nearest
from oracle.language.text import fold
from oracle.wording.index import Index, stem, stop_words

_SHORTEST = 5
# How alike the two must be, as difflib counts it.
_OF_A_NAME, _OF_A_WORD = 0.79, 0.85


def mended(lexicon: Lexicon, words: Sequence[Word]) -> tuple[list[Word], list[tuple[str, str]]]:
    """A word that the game's own texts use is taken to be spelt rightly."""
    lang, known = lexicon.lang, lexicon.known
    names = {word.key: word.text for *_, name in lexicon.names.values() for word in words_of(name)}
    names |= {key: name for key, (*_, name) in lexicon.names.items() if re.fullmatch(r"\w+", name)}
    odd = [
        each for each in words if len(each.key) >= _SHORTEST and each.key.isalpha() and each.key not in known | names
    ]
    spelt = {*Index(lexicon.program, lang).weights, *(stem(each, lang) for each in known)} if odd else set()
    changes = {}
    for word in odd:
        if word.key in stop_words(lang) or stem(word.key, lang) in spelt:
            continue
        table = names | known
        alike = [each for each in table if each[0] == word.key[0] and abs(len(each) - len(word.key)) <= 1]
        close = [each for each in alike if nearest(word.key, [each], _OF_A_NAME if each in names else _OF_A_WORD)]
        if guess := nearest(word.key, close) or _a_slip_from(word.key, alike):
            changes[word.text] = table[guess]
    return [
        replace(each, text=changes[each.text], key=fold(changes[each.text])) if each.text in changes else each
        for each in words
    ], list(changes.items())


def _a_slip_from(key: str, candidates: Sequence[str]) -> str | None:
    """Two neighbouring letters have changed places."""
    swapped = (key[:at] + key[at + 1] + key[at] + key[at + 2 :] for at in range(len(key) - 1))
    return next((each for each in swapped if each in candidates), None)
