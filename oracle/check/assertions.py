"""What a text states of amounts, bounds and who does what. A card's text and its rule's read-back are read alike."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

from oracle.check.texts import Topic, Topics, has, stems

Who = Literal["me", "another"]

_N = r"(?P<n>\d{1,4})\b"
_SPACES = r"(?: (?:spaces?|cases?))?"
# The first that fits a number decides. Some only keep a later one from fitting.
_SIGNS = {
    "en": (
        (0, rf"{_N}{_SPACES} (?:towards?|from|off|or|to \d|(?:less|more|fewer) than)\b|\d ?[-–] ?\d"),
        (-1, rf"{_N}{_SPACES} (?:back(?:wards?)?|shorter|less|fewer)\b"),
        (-1, rf"(?:[-−–] ?|\b(?:back(?:wards?)?|reduce\w*|shorten\w*|subtracts?|loses?|pays?|minus)(?: by)? ){_N}"),
        (1, rf"{_N}{_SPACES} (?:forwards?|longer|more|further|extra)\b"),
        (1, rf"(?:\+ ?|\b(?:forwards?|advances?|adds?|gains?|takes?|earns?|moves?|plus)(?: me| by)? ){_N}"),
    ),
    "fr": (
        (0, rf"{_N}{_SPACES} (?:vers|ou|à \d)\b|\d ?[-–] ?\d"),
        (-1, rf"{_N}{_SPACES} (?:de moins|en moins|en arrière)\b"),
        (-1, rf"(?:[-−–] ?|\b(?:recul|rédui|raccourci|diminu|perd|paie|payer|retire)\w*(?: de)? ){_N}"),
        (1, rf"{_N}{_SPACES} (?:de plus|en plus|en avant)\b"),
        (1, rf"(?:\+ ?|\b(?:avanc|allong|augment|ajout|gagn|prend)\w*(?: de)? ){_N}"),
    ),
}
# By how much the lowest number of the upper side lies above the one that is written.
_BOUNDS = {
    "en": (
        (0, rf"\b(?:at least|no (?:less|fewer) than|(?<!no )(?:less|fewer) than) {_N}"),
        (0, rf"{_N}{_SPACES} or (?:more|higher)\b"),
        (1, rf"\b(?:at most|no more than|(?<!no )(?:more|higher) than) {_N}"),
        (1, rf"{_N}{_SPACES} or (?:less|fewer|lower)\b"),
    ),
    "fr": (
        (0, rf"\b(?:au moins|(?<!pas )moins (?:de|que)) {_N}"),
        (0, rf"{_N}{_SPACES} (?:ou plus|au moins)\b"),
        (1, rf"\b(?:au plus|plus (?:de|que)) {_N}"),
        (1, rf"{_N}{_SPACES} (?:ou moins|au plus)\b"),
    ),
}
_MAY = {"en": r"(?:(?:may|can|then|also) )*", "fr": r"(?:(?:peux|peut|peuvent) )?"}
_SUBJECTS: dict[str, dict[Who, str]] = {
    "en": {"me": r"I ", "another": r"(?:it|they|that racer) "},
    "fr": {"me": r"(?:je |j['’])", "another": r"(?:ils?|elles?|cet athlète) "},
}
# A verb that has an object, as in "I trip it", says nothing of its subject's own lot.
_NO_OBJECT = r"(?= *$| (?:de |d['’])?\d| back| forward| afterwards| too| ensuite| aussi)"
_CONDITION = {
    "en": r"\b(?:when\w*|whatever|if|unless|once|after|before|each time|instead of|rather than|while|until|as)\b",
    "fr": r"\b(?:quand|lorsqu\w*|si|s['’]\w+|qu['’e]\w*|après|avant|tant)\b",
}
_WHEN = {
    "en": r"(?:when|whenever|each time|every time)(?: that)? ",
    "fr": r"(?:quand |(?:lorsqu|chaque fois qu)(?:e |['’]))",
}
_DOERS: dict[str, dict[Who, str]] = {
    "en": {"me": r"I (?:would )?", "another": r"(?:(?:an?|another|any) (?:racer|rival|opponent)|someone) (?:would )?"},
    "fr": {"me": r"(?:je |j['’])", "another": r"un (?:autre )?(?:athlète|coureur|adversaire) (?:me |m['’])?"},
}
_IF = {"en": r"(?P<unless>unless|except if)|if", "fr": r"(?P<unless>sauf si)|si"}
_NOT = {"en": r"not|never|no", "fr": r"ne|n|pas|jamais|aucun\w*"}
_CLAUSE_ENDS = re.compile(r"[,.;:]|\b(?:then|and|puis|et)\b", re.IGNORECASE)


def amounts(text: str, lang: str) -> set[int]:
    """Those that say which way they go: below 0 if back, less or lost."""
    signs: dict[int, int] = {}
    for sign, pattern in _SIGNS[lang]:
        for found in re.finditer(pattern, text, re.IGNORECASE):
            signs.setdefault(found.end("n") if found["n"] else found.end(), sign * int(found["n"] or 0))
    return {*signs.values()} - {0}


def bounds(text: str, lang: str) -> dict[tuple[int, int], str]:
    """By its number and the lowest number of its upper side. "At least 4" and "less than 4" draw the same line."""
    return {
        (int(found["n"]), int(found["n"]) + above): found[0]
        for above, pattern in _BOUNDS[lang]
        for found in re.finditer(pattern, text, re.IGNORECASE)
    }


def conditions(text: str, lang: str) -> dict[tuple[tuple[str, ...], bool], str]:
    """By its words, less any "not", and whether it must hold. What is denied if it holds is left out."""
    found = {}
    for sentence in re.split(r"[.;]", text):
        for each in re.finditer(rf"\b(?:{_IF[lang]}) (?P<words>[^,:]+)", sentence, re.IGNORECASE):
            words = re.findall(r"\w+", each["words"].lower())
            kept = tuple(word for word in words if not re.fullmatch(_NOT[lang], word))
            if not has(rf"{_NOT[lang]}|\w+n['’]t|cannot", sentence.replace(each[0], "")):
                found[kept, (len(kept) == len(words)) != bool(each["unless"])] = each[0]
    return found


def deeds(text: str, lang: str, topics: Topics[Topic]) -> Iterator[tuple[Topic, Who]]:
    """Who moves, trips and so on, in what is an effect and not a condition."""
    return ((topic, who) for verb, who in _effects(text, lang) for topic in topics.of(verb))


def doers(text: str, lang: str) -> dict[tuple[str, bool, Who], str]:
    """Any verb, by its stem, whether it says when, and who does it. It takes two texts of one language to compare."""
    occasions = (
        (found[1], who)
        for who, doer in _DOERS[lang].items()
        for found in re.finditer(rf"\b{_WHEN[lang]}{doer}(\w{{3,}})", text, re.IGNORECASE)
    )
    return {
        (stems(verb, lang)[0], says_when, who): verb
        for says_when, verbs in ((True, occasions), (False, _effects(text, lang)))
        for verb, who in verbs
    }


def _effects(text: str, lang: str) -> Iterator[tuple[str, Who]]:
    for clause in (each for each in _CLAUSE_ENDS.split(text) if not has(_CONDITION[lang], each)):
        for who, subject in _SUBJECTS[lang].items():
            if found := re.search(rf"\b{subject}{_MAY[lang]}(\w+){_NO_OBJECT}", clause, re.IGNORECASE):
                yield found[1], who
