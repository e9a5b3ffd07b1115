"""What a racer with no power is called in each language. Cases and JSON always call it `Blank`."""

from __future__ import annotations

from collections.abc import Sequence

from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import BLANK, Program
from oracle.language.text import name_key
from oracle.wording.phrases import in_each_language, phrase


def _is_free(program: Program, word: str) -> bool:
    """A card may have taken the word for its own name."""
    return all(name_key(name) != name_key(word) for card in program.cards for name in (card.name, *card.names.values()))


def blank_word(program: Program, lang: str) -> str:
    word = phrase(lang, "blank")
    return word if word == BLANK or _is_free(program, word) else BLANK


def racer_names(race: Race, lang: str, names: Sequence[str] = (), blank: str = "") -> list[str]:
    """By seat. The `names` are those of a case, which may number its blanks in any order."""
    blank = blank or (blank_word(race.program, lang) if ir.NO_CARD in race.cards else BLANK)
    return [
        name.replace(BLANK, blank) if card == ir.NO_CARD else race.program.card_name(card, lang)
        for name, card in zip(names or race.names(), race.cards, strict=True)
    ]


def as_in_a_case(program: Program, typed: str) -> str:
    """A blank can be asked about by the name under which it was shown."""
    word = (key := name_key(typed)).rstrip("0123456789")
    is_a_blank = word in map(name_key, in_each_language("blank")) and _is_free(program, word)
    return f"{BLANK} {key[len(word) :]}".strip() if is_a_blank else typed
