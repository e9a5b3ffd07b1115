"""The one index of a game's rules, cards, notes and synonyms: for `ask`, and as JSON for the rulebook's search.

A text's *terms* are its words, without accents and stop words, as Snowball stems less any final e; and each run of two
or three of those, joined by spaces. A rule's number is one word, and a text of nothing but stop words keeps them.
An entry's score is the sum of its weights for the distinct terms of the query.
"""

from __future__ import annotations

import math
import pickle
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

from oracle.engine.cases import Json
from oracle.language import ir
from oracle.language.cache import read_entry, write_entry
from oracle.language.program import Program
from oracle.language.resources import RULES
from oracle.language.text import fold, read_text

LONGEST_TERM = 3

# What a term is worth in each part of an entry, before its rarity is counted.
_WHOLE_NAME, _IN_A_NAME, _IN_A_SYNONYM, _VERB, _TEXT, _NOTE = 5.0, 1.5, 0.6, 2.0, 1.0, 0.6
_RUN_IN_A_TEXT = 0.4
# Entries that score less than this share of the best are left out.
_FAINT = 0.15
_DOTTED = re.compile(r"\b(?:[^\W\d_]\.){2,}")
_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)+|[^\W_]+")


@dataclass(frozen=True)
class Entry:
    kind: Literal["rule", "card", "track"]
    rule: ir.Rule
    lang: str

    @property
    def name(self) -> str:
        return self.rule.names.get(self.lang, self.rule.name)

    @property
    def text(self) -> str:
        return self.rule.texts.get(self.lang) or self.rule.texts.get("en", "")

    @property
    def notes(self) -> list[str]:
        return self.rule.notes.get(self.lang) or self.rule.notes.get("en", [])


@cache
def _stemmer(lang: str) -> Any:
    import snowballstemmer

    name = _languages().get(lang, {}).get("stemmer")
    return name and snowballstemmer.stemmer(name)


@cache
def _languages() -> dict[str, Any]:
    return tomllib.loads(read_text(RULES / "questions" / "stop-words.toml"))


@cache
def stop_words(lang: str) -> frozenset[str]:
    return frozenset(fold(_languages().get(lang, {}).get("words", "")).split())


@cache
def stem(word: str, lang: str) -> str:
    """Of a folded word. Without its accents, "éliminée" would keep an e that "éliminer" loses."""
    stemmed = str(_stemmer(lang).stemWord(word)) if _stemmer(lang) else word
    return stemmed.rstrip("e") if len(stemmed.rstrip("e")) > 2 else stemmed


def folded_words(text: str) -> list[str]:
    return _WORD.findall(".".join(map(fold, _DOTTED.sub(lambda name: name[0].replace(".", ""), text).split("."))))


def stems(text: str, lang: str) -> list[str]:
    words = folded_words(text)
    return [stem(word, lang) for word in [word for word in words if word not in stop_words(lang)] or words]


def terms(text: str, lang: str) -> list[str]:
    found = stems(text, lang)
    return [
        " ".join(found[at : at + size]) for size in range(1, LONGEST_TERM + 1) for at in range(len(found) - size + 1)
    ]


class Index:
    def __init__(self, program: Program, lang: str = "en") -> None:
        self.lang = lang
        self.entries = [
            *(Entry("rule", rule, lang) for rule in program.rules if rule.number or rule.basis != ("convention",)),
            *(Entry("card", card, lang) for card in program.cards),
            *(Entry("track", track.rule, lang) for track in program.tracks),
        ]

    @cached_property
    def weights(self) -> dict[str, dict[int, float]]:
        """By term, then by the number of an entry. Stemming takes longer than answering, so they are kept."""
        rules = (each.rule for each in self.entries)
        labels = [
            (each.number, each.name, each.names, each.texts, each.notes, each.verbs, each.synonyms) for each in rules
        ]
        key = repr(("index", self.lang, labels, _languages().get(self.lang), Path(__file__).read_bytes()))
        if (stored := read_entry(key)) is None:
            write_entry(key, stored := pickle.dumps(self._weighed()))
        return dict(pickle.loads(stored))

    def _weighed(self) -> dict[str, dict[int, float]]:
        found: defaultdict[str, dict[int, float]] = defaultdict(dict)
        for at, entry in enumerate(self.entries):
            for term, worth in self._worths(entry).items():
                found[term][at] = worth
        return {
            term: {at: round(worth * math.log(1 + len(self.entries) / len(own)), 2) for at, worth in own.items()}
            for term, own in found.items()
        }

    def _worths(self, entry: Entry) -> dict[str, float]:
        rule, lang = entry.rule, self.lang
        # A card is known by its name in every language.
        names = [entry.name, rule.number] if entry.kind == "rule" else [rule.name, *rule.names.values()]
        labelled = [
            *self._of_labels(names, _WHOLE_NAME, _IN_A_NAME),
            *self._of_labels(rule.synonyms.get(lang, ()), _WHOLE_NAME, _IN_A_SYNONYM),
            *self._of_labels(rule.verbs.get(lang, ()), _VERB, 0),
        ]
        worths = dict(sorted(labelled, key=lambda pair: pair[1]))
        for text, worth in ((entry.text, _TEXT), (" ".join(entry.notes), _NOTE)):
            for term, count in Counter(terms(text, lang)).items():
                share = _RUN_IN_A_TEXT if " " in term else 1
                worths[term] = worths.get(term, 0) + worth * share * 2 * count / (count + 1)
        return {term: worth for term, worth in worths.items() if worth}

    def _of_labels(self, labels: Iterable[str], whole: float, part: float) -> Iterator[tuple[str, float]]:
        for label in labels:
            if own := stems(label, self.lang):
                yield " ".join(own[:LONGEST_TERM]), whole
                # The parts of "have to" say nothing.
                is_telling = not stop_words(self.lang).issuperset(folded_words(label))
                yield from ((term, part) for term in own if is_telling)

    def search(self, text: str, most: int = 3) -> Sequence[Entry]:
        """The best first."""
        scores: defaultdict[int, float] = defaultdict(float)
        for term in dict.fromkeys(terms(text, self.lang)):
            for at, weight in self.weights.get(term, {}).items():
                scores[at] += weight
        best = sorted(scores, key=lambda at: (-scores[at], at))[:most]
        return [self.entries[at] for at in best if scores[at] >= _FAINT * scores[best[0]]]

    def to_json(self) -> dict[str, Json]:
        """All that another program needs to search as `search` does, given the Snowball stemmer of that name."""
        return {
            "lang": self.lang,
            "stemmer": _languages().get(self.lang, {}).get("stemmer"),
            "stop_words": sorted(stop_words(self.lang)),
            "longest_term": LONGEST_TERM,
            "entries": [
                {"kind": each.kind, "id": each.rule.name, "number": each.rule.number, "name": each.name}
                | {"text": each.text, "notes": each.notes}
                for each in self.entries
            ],
            "weights": {term: [list(pair) for pair in own.items()] for term, own in sorted(self.weights.items())},
        }
