"""Links to rules and cards, and finds terms and cards in a running text."""

from __future__ import annotations

import re

from docutils import nodes

from oracle.book.content import Book
from oracle.book.markup import Inline, link
from oracle.book.sources import slug
from oracle.language import ir


def kind_of(rule: ir.Rule) -> str:
    return "rule" if rule.card == ir.NO_CARD else "card"


def anchor_of(rule: ir.Rule) -> str:
    return f"{kind_of(rule)}-{slug(rule.name)}"


class Links:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._terms = {form.lower(): term for term in book.contents.terms for form in term.forms if form}
        self._cards = {book.language.name(card): card for card in book.cards}
        terms, cards = (
            "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True))) or "(?!)"
            for names in (self._terms, self._cards)
        )
        self._mention = re.compile(rf"(?<!\w)({cards}|(?i:{terms}))(?!\w)")

    def title(self, rule: ir.Rule) -> str:
        return f"{rule.number} {self._book.language.name(rule)}".strip()

    def to(self, rule: ir.Rule, words: str = "") -> nodes.Node:
        title = self.title(rule)
        return link(kind_of(rule), slug(rule.name), words or title, tooltip=title if words else "")

    def to_card(self, name: str) -> nodes.Node:
        return self.to(self._book.card(name))

    def terms_in(self, text: str) -> list[str]:
        found = (self._terms.get(mention.lower()) for mention in self._mention.findall(text))
        return list(dict.fromkeys(term.forms[0] for term in found if term))

    def running(self, text: str, within: ir.Rule | None = None) -> list[Inline]:
        """The first mention of each term or card leads to it, unless the text is that rule's own."""
        parts: list[Inline] = []
        seen = {within}
        for at, piece in enumerate(self._mention.split(text)):
            term = self._terms.get(piece.lower())
            rule = self._cards.get(piece, term.rule if term else None) if at % 2 else None
            parts.append(piece if rule is None or rule in seen else self.to(rule, piece))
            seen.add(rule)
        return parts
