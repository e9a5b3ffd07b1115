"""Brings a version's printed texts into line with its rule, by its read-back."""

from __future__ import annotations

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from oracle.check.kinds.wording import disagreements
from oracle.check.subject import Subject
from oracle.language import ir
from oracle.wording.read_back import read_back

# By language: how a read-back joins a condition on, and the sentence that says it alone.
_CONDITIONS = {
    "en": (r"(?:, )?(?:and|if|provided that) (.+?)(?: [,:].*)?", "Only if {}."),
    "fr": (r"(?:, )?(?:et (?:si )?|si |s'(?=il))(.+?)(?: [,:].*)?", "Seulement si {}."),
}


@dataclass(frozen=True)
class TextNeeds:
    # The languages whose texts have to be written anew.
    stale: frozenset[str] = frozenset()
    has_a_new_condition: bool = False
    # Whether a text that disagrees with the rule has to stay.
    stay: bool = False


def with_sentence(text: str, sentence: str) -> str:
    return f"{text.rstrip()}{'.' * text.rstrip()[-1:].isalnum()} {sentence}"


def rewrite_texts(subject: Subject, original: ir.Rule, card: ir.Rule, needs: TextNeeds) -> dict[str, str]:
    """Changes them in the card, and gives the new ones by language. The designer's words stay if they can."""
    before, stale = dict(card.texts), set(needs.stale)
    for lang in (each for each in _CONDITIONS if each in before and each not in stale and needs.has_a_new_condition):
        if sentence := _new_conditions(subject, original, card, lang):
            card.texts[lang] = with_sentence(before[lang], sentence)
        else:
            stale.add(lang)
    # What is left unsaid makes a long text, so it is tried last.
    for end in -1, None:
        stale |= set() if needs.stay else {each.detail for each in disagreements(subject, card)}
        for lang in (each for each in _CONDITIONS if each in stale):
            card.texts[lang] = " ".join(read_back(subject.program, card.name, lang)[:end])
        stale = set()
    return {lang: text for lang, text in card.texts.items() if text != before[lang]}


def _new_conditions(subject: Subject, original: ir.Rule, card: ir.Rule, lang: str) -> str:
    joint, sentence = _CONDITIONS[lang]
    old, new = (
        re.findall(r"[^\s,:]+|[,:]", read_back(subject.program, each.name, lang)[0]) for each in (original, card)
    )
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    added = (re.fullmatch(joint, " ".join(new[start:end])) for how, _, _, start, end in changes if how == "insert")
    return " ".join(sentence.format(each[1]) for each in added if each).replace(" si il", " s'il")
