"""The rules and cards that bear most on a question, for one that cannot be worked out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from oracle.ask.vocabulary import Vocabulary
from oracle.engine.cases import Json
from oracle.engine.rulesets import Ruleset
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.wording.blanks import blank_word
from oracle.wording.index import Entry, Index
from oracle.wording.replies import colon, say


@dataclass(frozen=True)
class Passage:
    entry: Entry
    # What other editions say in its place, and which.
    otherwise: dict[str, list[str]]


@lru_cache(maxsize=4)
def _index(program: Program, lang: str) -> Index:
    return Index(program, lang)


def passages(ruleset: Ruleset, text: str, typed_in: str, lang: str, most: int = 3) -> list[Passage]:
    program = ruleset.program
    found = [Entry(each.kind, each.rule, lang) for each in _index(program, typed_in).search(text, most)]
    others: dict[str, Program] = {}
    for option, other in ruleset.switches() if found else ():
        # A card of the user's may be written for one edition only.
        with suppress(BadInput):
            others |= {option: other.program} if other.edition != ruleset.edition else {}
    return [Passage(entry, _otherwise(entry, others)) for entry in found]


def _otherwise(entry: Entry, others: dict[str, Program]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for option, program in others.items():
        for rule in (each for each in (*program.rules, *program.cards) if each.name == entry.rule.name):
            if (text := Entry(entry.kind, rule, entry.lang).text) != entry.text:
                found.setdefault(text, []).append(option)
    return found


def passage_lines(found: Sequence[Passage], lang: str) -> Iterator[str]:
    for passage in found:
        entry = passage.entry
        assumed = f" ({say(lang, 'is assumed')})" if ir.ASSUMED in entry.rule.basis else ""
        yield from (
            "",
            f"{entry.rule.number} {entry.name}".strip() + assumed,
            *(f"  {each}" for each in (entry.text, *entry.notes) if each),
        )
        for text, options in passage.otherwise.items():
            yield f"  {say(lang, 'with options', options=listed(options, say(lang, 'or')))}{colon(lang)}{text}"


def passages_json(found: Sequence[Passage]) -> list[dict[str, Json]]:
    return [
        {
            "name": each.entry.name,
            "text": " ".join([each.entry.text, *each.entry.notes]).strip(),
            "number": each.entry.rule.number,
        }
        | {"otherwise": [{"options": options, "text": text} for text, options in each.otherwise.items()]}
        | ({"assumed": True} if ir.ASSUMED in each.entry.rule.basis else {})
        for each in found
    ]


def examples(program: Program, lang: str) -> list[str]:
    """Questions that this game can answer."""
    words = Vocabulary(program, lang if Vocabulary(program, lang).words("on") else "en")
    blank = blank_word(program, lang)
    one, other = [*(program.card_name(card.card, lang) for card in program.cards), blank, f"{blank} 2"][:2]
    on = words.words("on")[0]
    position = f"{one} {on} 2, {other} {on} 1" if program.seats[-1] > 1 else f"{one} {on} 2"
    topics = [each.name for each in _index(program, words.lang).entries if each.kind == "rule" and each.rule.number]
    return [position, *(say(lang, "rule on", name=name) for name in topics[-1:])]
