"""Puts the phrases and expressions of one card into plain words, cut up as the language cut them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce

from lark import Token, Tree

from oracle.language import ir
from oracle.language.program import Program
from oracle.language.syntax import Node, subtrees, tokens
from oracle.language.walking import nodes
from oracle.language.words import GROUP, POSSESSIVE, Name, Word, Words, name_of, texts, words_of
from oracle.wording.patterns import ME, ONE, SEVERAL, Catalogue, Entry, Said, entries

THEM = ("them",)
# The parts of the term around a phrase. Only they may fill a hole; None lets any term do so.
Within = frozenset[object] | None

_TYPES = {type.name: type for type in (ir.NUMBER, ir.TRUTH, ir.RACER, ir.RACERS, ir.CARD)}
_JOINS = {"both": "and", "either": "or"}
_RUNS = ("phrase", "operand", "name", "decider", "call", "type")
_ARTICLE = re.compile(r"\bthe +$", re.IGNORECASE)


def supplied(text: str, beside: Words) -> Words:
    """Words that the writer could leave out."""
    return tuple(Word(word, beside[0].node) for word in name_of(text))


def _extent(node: Token | Node) -> tuple[int, int]:
    place = node.meta if isinstance(node, Tree) else node
    return place.start_pos or 0, place.end_pos or 0


class PlainPhrases:
    def __init__(self, program: Program, card: ir.Rule, catalogue: Catalogue, text: str) -> None:
        self._program, self._catalogue, self._text = program, catalogue, text
        self.shaped = catalogue.shaped
        self._card_name = Said(card.names.get(catalogue.lang, card.name))
        self._readings: dict[Name, list[ir.Expression]] = {}
        for name, reading in card.understood:
            self._readings.setdefault(name, []).append(reading)
        self._names: dict[Name | int, Said] = {}
        self._declared: list[Entry] = []
        self._known: dict[tuple[str, Words, Within], Said | None] = {}

    # ---- The card's own words ----

    def declare(self, pattern: Node) -> None:
        """The card's own wording hides the vocabulary's."""
        key = self.written(pattern)
        for at, slot in enumerate(subtrees(pattern, "slot")):
            key = key.replace(self.written(slot), f"{{term{at}}}")
        shown = self._program.word(re.sub(r"/\w+", "", key), self._catalogue.lang)
        is_translated = self._catalogue.lang == "en" or shown != re.sub(r"/\w+", "", key)
        for form in dict.fromkeys((key, re.sub(r"(?i)^my ", "", key))):
            for entry in entries(form, self.shaped("named with holes" if "{" in key else "named", Said(shown)).text):
                self._declared.append(replace(entry, lacking=() if is_translated else (key,)))

    def _translated(self, words: Words) -> Said | None:
        return self.by_table("names", words) or self.by_table("wordings", words)

    def own(self, words: Words) -> Said | None:
        return self._translated(words) or self._first(self._declared, words, None)

    def is_declared(self, words: Words) -> bool:
        return self._first(self._declared, words, None) is not None

    def name(self, words: Words, label: Said | None = None) -> Said:
        """Gives a name its meaning from here on, and says it as it is introduced."""
        written = self._as_written(words)
        word = self._program.word(written, self._catalogue.lang)
        found = self.own(words) or label or (Said(word) if word != written else None)
        quoted = self.shaped("named", found or Said(written))
        if not found and self._catalogue.lang != "en":
            quoted = replace(quoted, lacking=(written,))
        self.bind(texts(words), found or quoted)
        return found if found and self.is_declared(words) else quoted

    @property
    def it(self) -> Said:
        return self._names.get(("it",)) or self.shaped("it")

    @property
    def has_it(self) -> bool:
        return ("it",) in self._names

    def is_term(self, node: Node) -> bool:
        return node.data not in _RUNS or texts(words_of(node)) in self._readings

    def is_group(self, node: Node) -> bool:
        return node.data != "phrase" or self._term(words_of(node), ir.RACERS, None) is not None

    def bind(self, name: Name | int, said: Said) -> None:
        self._names[name] = said
        self._known.clear()

    @contextmanager
    def nested(self) -> Iterator[None]:
        names = dict(self._names)
        yield
        self._names = names
        self._known.clear()

    # ---- Phrases ----

    def by_table(self, table: str, words: Words, within: Within = None) -> Said | None:
        if (key := (table, words, within)) not in self._known:
            # A table that leads back to itself says nothing.
            self._known[key] = None
            self._known[key] = self._first(self._catalogue.tables.get(table, ()), words, within)
        return self._known[key]

    def phrase(self, table: str, words: Words) -> Said | None:
        """A trigger or an effect."""
        if self.is_declared(words):
            return self.own(words)
        return self.by_table(table, words) or self.by_table("wordings", words)

    def effect(self, words: Words, *, is_mine: bool = True) -> Said:
        """Unless `is_mine`, another racer decides, and an order that names nobody may be meant for that one."""
        if self.is_declared(words):
            return self._translated(words) or self.shaped("other effect", self.own(words) or self.verbatim(words))
        if len(words) > 1 and words[-1].text == "instead":
            words = words[:-1]
        if said := self.phrase("effects", words):
            is_guessed = not is_mine and "me" not in texts(words) and said.text[:2] in self.shaped("my openings").text
            return self.quoted(self._as_written(words)) if is_guessed else said
        written = self.verbatim(words)
        if self._catalogue.lang != "en":
            return self.shaped("other effect", written)
        has_subject = written.text.partition(" ")[0].lower() in self.shaped("subjects").text.split()
        if has_subject or any(texts(words[:end]) in self._names for end in range(1, len(words))):
            return written
        return self.shaped("other effect" if is_mine else "named", written)

    def _first(self, found: Sequence[Entry], words: Words, within: Within) -> Said | None:
        present = frozenset(texts(words))
        for entry in found:
            for split in entry.pattern.splits(words) if entry.pattern.fits(present) else ():
                holes, spans = {"me": self._card_name}, dict[str, Name]()
                for span, slot in zip(split, entry.pattern.slots, strict=True):
                    # A hole that comes twice stands for the same words.
                    is_same = spans.setdefault(slot.name[0], texts(span)) == texts(span)
                    if not is_same or (said := self._hole(entry, slot.name[0], span, within)) is None:
                        break
                    holes[slot.name[0]] = said
                else:
                    said = self._catalogue.said(entry.wording, holes)
                    return replace(said, remarks=said.remarks + entry.remarks, lacking=said.lacking + entry.lacking)
        return None

    def _hole(self, entry: Entry, hole: str, words: Words, within: Within) -> Said | None:
        sort = hole.rstrip("0123456789")
        if entry.is_impersonal:
            said = self._term(words, None, within) or self.by_table("wordings", words) or self.by_table("who", words)
            return self._card_name if said and said.person == ME else said
        if sort == "digits":
            return Said(words[0].text) if len(words) == 1 and words[0].text.isdigit() else None
        if sort == "word":
            return self.shaped("named", Said(words[0].text)) if len(words) == 1 and self._is_a_tag(words) else None
        if sort == "name":
            return self._names.get(texts(words))
        if sort == "card_name":
            return self._card_named(words)
        if sort in ("one_who", "all_who"):
            return self._who(words, ONE if sort == "one_who" else SEVERAL, within)
        if sort in self._catalogue.tables:
            return self.by_table(sort, words, within)
        return self._term(words, _TYPES.get(sort), within)

    def _is_a_tag(self, words: Words) -> bool:
        return any(name_of(tag) == texts(words) for card in self._program.cards for tag in getattr(card, "tags", ()))

    def _card_named(self, words: Words) -> Said | None:
        cards = (card for card in self._program.cards if name_of(card.name) == texts(words))
        return next((Said(card.names.get(self._catalogue.lang, card.name)) for card in cards), None)

    def _who(self, words: Words, person: int, within: Within) -> Said | None:
        """`on my space` or `is tripped`, as a relative clause."""
        with self.nested():
            self.bind(THEM, replace(self.shaped("who"), person=person))
            runs = (supplied(subject, words) + words for subject in ("them", "them is"))
            return next(filter(None, (self._term(run, ir.TRUTH, within) for run in runs)), None)

    def _term(self, words: Words, wanted: ir.Type | None, within: Within) -> Said | None:
        """None unless the language read these words so."""
        readings = [
            each
            for each in self._readings.get(texts(words), ())
            if within is None or isinstance(each, ir.Constant) or each in within
        ]
        types = sorted({each.type for each in readings}, key=lambda type: (type != wanted, type == ir.RACERS))
        types = [type for type in types if wanted in (None, type) or (type, wanted) == (ir.RACER, ir.RACERS)]
        if not types:
            return None if texts(words) in self._readings or wanted else self._names.get(texts(words))
        parts = frozenset(part for each in readings if each.type == types[0] for part in nodes(each))
        said = self._said(words, parts) or (types[0] == ir.RACER and self.by_table("one_racer", words, parts))
        said = said or self.verbatim(words)
        is_several = types[0] == ir.RACERS and ir.RACER not in types and words[0].text not in ("them", "every", "each")
        return replace(said, person=SEVERAL) if is_several else said

    def _said(self, words: Words, parts: Within) -> Said | None:
        name = texts(words)
        if name in self._names:
            return self._names[name]
        if name == (GROUP,) and isinstance(group := words[0].node, Tree):
            return self._names.get(id(group)) or self._group(subtrees(group)[0])
        if name == ("me",):
            return Said(self.shaped("me").text, ME, self.shaped("I").text)
        if len(name) == 1 and name[0].isdigit():
            return Said(name[0])
        if self._first(self._declared, words, parts):
            return self.own(words)
        if said := self.by_table("terms", words, parts) or self.by_table("wordings", words, parts):
            return said
        if "not" in name[1:]:
            at = name.index("not", 1)
            rest = self._term(words[: at - (name[at - 1] == "does")] + words[at + 1 :], ir.TRUTH, parts)
            return self._denied(rest) if rest and (rest.denied or self._catalogue.lang != "en") else None
        return None

    def _group(self, inner: Node) -> Said:
        is_plain = inner.data == "phrase" and not subtrees(inner, "sign")
        return self.expression(inner) if is_plain else self.shaped("group", self.expression(inner))

    def _denied(self, said: Said) -> Said:
        return replace(said, text=said.denied, denied=said.text) if said.denied else self.shaped("negated", said)

    def term(self, words: Words, wanted: ir.Type | None = None) -> Said:
        # The language has not kept the words that it read through a synonym.
        said = self._term(words, wanted, None) or self.own(words) or self.by_table("terms", words)
        return said or self.verbatim(words)

    def as_it_stands(self, first: Node | Token, last: Node | Token) -> Said:
        """A stretch of the file, keywords and all."""
        written = " ".join(self._text[_extent(first)[0] : _extent(last)[1]].partition("#")[0].split()).rstrip(":")
        return Said(written) if self._catalogue.lang == "en" else self.quoted(written)

    def quoted(self, written: str) -> Said:
        return replace(self.shaped("named", Said(written)), lacking=(written,))

    def written(self, node: Node | Token) -> str:
        return self._text[slice(*_extent(node))]

    def _as_written(self, words: Words) -> str:
        start, end = _extent(words[0].node)[0], _extent(words[-1].node)[1]
        article = _ARTICLE.search(self._text, max(start - 8, 0), start)
        return " ".join(self._text[article.start() if article else start : end].split())

    def verbatim(self, words: Words) -> Said:
        """The writer's own words, where no catalogue has others."""
        if len(words) > 1 and words[0].node is words[1].node and words[1].text != POSSESSIVE:
            return self.shaped("run on", self.term(words[:1]), self.verbatim(words[1:]))
        written = self._as_written(words)
        if self._catalogue.lang != "en":
            return self.quoted(written)
        for name, said in self._names.items():
            if isinstance(name, tuple) and name not in (THEM, ("it",)):
                written = re.sub(rf"(?i)\b(the )?{re.escape(' '.join(name))}\b", said.text.replace("\\", ""), written)
        return Said(written)

    # ---- Expressions ----

    def expression(self, node: Node, wanted: ir.Type | None = None) -> Said:
        if node.data in _RUNS:
            return self.term(words_of(node), wanted)
        if (run := self._flat(node)) and (said := self.by_table("terms", run)):
            return said
        if node.data == "where":
            return replace(self._where(node), person=SEVERAL)
        types = (ir.TRUTH, wanted, wanted) if node.data == "conditional" else (ir.TRUTH, ir.TRUTH)
        parts = [self.expression(part, type) for part, type in zip(subtrees(node), types, strict=False)]
        if node.data == "negated":
            return self._denied(parts[0])
        if node.data == "either":
            # `and` binds tighter, which a sentence does not show.
            kinds = (part.data for part in subtrees(node))
            parts = [self.shaped("group", part) if next(kinds) == "both" else part for part in parts]
        if node.data in (*_JOINS, "conditional"):
            return replace(self.shaped(node.data, *parts), denied="")
        return self.verbatim(words_of(node))

    def is_a_racer(self, words: Words) -> bool:
        return any(each.type == ir.RACER for each in self._readings.get(texts(words), ()))

    def is_test(self, node: Node) -> bool:
        if node.data == "phrase":
            return any(each.type == ir.TRUTH for each in self._readings.get(texts(words_of(node)), ()))
        return node.data in (*_JOINS, "negated", "compared")

    def _flat(self, node: Node) -> Words:
        """A comparison, or conditions that one word joins, as a run for a pattern to match. Empty for all else."""
        if node.data == "phrase":
            return words_of(node)
        parts = subtrees(node)
        if node.data not in (*_JOINS, "compared") or not all(runs := [self._flat(part) for part in parts]):
            return ()
        return runs[0] + (Word(_JOINS.get(node.data) or str(tokens(node)[0]), runs[0][-1].node),) + runs[1]

    def _where(self, node: Node) -> Said:
        group, test = subtrees(node)
        source = self.expression(group, ir.RACERS)
        if clause := self.relative(test, [THEM], replace(self.shaped("who"), person=SEVERAL)):
            return self.shaped("narrowed", source, clause)
        with self.nested():
            self.bind(THEM, Said(self.shaped("each").text, ONE, self.shaped("each as subject").text))
            return self.shaped("where", source, self.expression(test, ir.TRUTH))

    def relative(self, test: Node, names: Sequence[Name], pronoun: Said) -> Said | None:
        """A condition as a relative clause, if the thing that these names mean is the subject of each of its parts."""
        mark = Said("\0", pronoun.person, "\1")
        with self.nested():
            for name in names:
                self.bind(name, mark)
            whole = self.by_table("terms", run) if (run := self._flat(test)) else None
            parts = [whole] if whole else [self.expression(part, ir.TRUTH) for part in _joined(test, test.data)]
        if not all(part.text.startswith("\1") and not {"\0", "\1"} & set(part.text[1:]) for part in parts):
            return None
        joined = reduce(lambda left, right: self.shaped(test.data, left, right), parts)
        return replace(joined, text=joined.text.replace("\1", pronoun.text))


def _joined(node: Node, join: str) -> list[Node]:
    is_join = node.data == join and join in _JOINS
    return [leaf for part in subtrees(node) for leaf in _joined(part, join)] if is_join else [node]
