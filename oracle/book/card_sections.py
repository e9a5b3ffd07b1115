"""A card's page, the gallery of all cards, and the matrix of their interactions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from docutils import nodes

from oracle.book.content import Book
from oracle.book.example_blocks import ExampleBlocks
from oracle.book.examples import Example
from oracle.book.links import Links, anchor_of
from oracle.book.markup import (
    SCREEN_ONLY,
    Inline,
    box,
    bullets,
    index_entry,
    label,
    link,
    page,
    paragraph,
    section,
    span,
    table,
    target,
)
from oracle.book.rule_sections import RuleSections
from oracle.book.strength import RACES
from oracle.language import ir
from oracle.search.estimates import Estimate
from oracle.wording.read_back import read_back

_MOST_WORTH_KNOWING = 4
# A cell's mark says what its colour says, for those who cannot see the colour.
_MARKS = {"loop": "∞", "order": "⇄", "finding": "!", "example": "●"}


class CardSections:
    def __init__(self, book: Book, links: Links, examples: ExampleBlocks, rules: RuleSections) -> None:
        self._book, self._links, self._examples, self._rules = book, links, examples, rules
        self._language, self._say = book.language, book.language.say

    def card(self, card: ir.Rule) -> nodes.Element:
        name, text, anchor = self._language.name(card), self._language.text(card), anchor_of(card)
        face = box(paragraph(name, style="card-name"), paragraph(*self._links.running(text, card)), style="card-face")
        sentences = read_back(self._book.program, card.name, self._language.code, self._language.lacks)
        plain = box(label(self._say("really says")), *map(paragraph, sentences), style="plain")
        notes = list(self._rules.notes(card))
        shown = section(
            anchor,
            [name],
            index_entry(anchor, name),
            *(index_entry(anchor, term, name) for term in self._links.terms_in(text)),
            box(face, *[plain] * bool(sentences), style="side-by-side"),
            *self._rules.basis(card),
            *self._rules.variants(card),
            *self._rules.formal_text(card),
            *self._part(card, "notes", notes),
            *(self._interactions(card) if self._book.has("interactions") else ()),
            *self._part(card, "strength", list(self._strength(card))),
            style="card",
        )
        return target(shown, anchor, name)

    def _part(self, card: ir.Rule, title: str, content: Sequence[nodes.Node], style: str = "") -> list[nodes.Node]:
        anchor = f"{title.replace(' ', '-')}-of-{anchor_of(card)}"
        return [section(anchor, [self._say(title)], *content, style=style)] if content else []

    def _interactions(self, card: ir.Rule) -> Iterator[nodes.Node]:
        examples, block = self._book.examples, self._examples.block
        met = {example: sorted(pair) for pair, example in examples.meetings.items() if card.name in pair}
        edge_cases, found = examples.edge_cases(card), examples.found_about(card)
        worth = [*found, *(each for each in edge_cases if each in met and len(each.cast) == 2)][:_MOST_WORTH_KNOWING]
        others = [example for example in dict.fromkeys((*found, *met)) if example not in (*worth, *edge_cases)]
        yield from self._part(card, "worth knowing", [block(each) for each in worth])
        yield from self._part(
            card, "edge cases", [block(each) for each in edge_cases if each not in worth], SCREEN_ONLY
        )
        yield from self._part(card, "meetings", [block(each, about=met.get(each, ())) for each in others], SCREEN_ONLY)

    def _percent(self, share: float) -> str:
        return self._say("percent", figure=self._language.figure(100 * share, 1))

    def _rate(self, rate: Estimate) -> str:
        return self._say(
            "rate", rate=self._percent(rate.value), low=self._percent(rate.low), high=self._percent(rate.high)
        )

    def _strength(self, card: ir.Rule) -> Iterator[nodes.Node]:
        strengths = self._book.strengths
        if own := strengths.by_card.get(card.name):
            rank = self._say("rank", rank=own.rank, cards=len(strengths.by_card))
            rates = self._say(
                "wins",
                first=self._rate(own.first),
                second=self._rate(own.second),
                races=self._language.figure(own.races),
                average=self._percent(1 / strengths.racers),
            )
            method = span(link("page", "cards", self._say("method")), style=SCREEN_ONLY)
            yield paragraph(span(rank, style="strong"), " ", rates, " ", method, style="no-search")

    def gallery(self) -> nodes.Element:
        language, strengths = self._language, self._book.strengths
        faces = [
            box(paragraph(self._links.to(card), style="card-name"), paragraph(language.text(card)), style="card-face")
            for card in self._book.cards
        ]
        rows: list[list[Inline]] = [
            [self._links.to_card(name), str(own.rank), self._percent(own.first.value), self._percent(own.second.value)]
            for name, own in strengths.by_card.items()
        ]
        head = [self._say(column) for column in ("card", "rank column", "first place", "second place")]
        method = paragraph(self._say("simulated", races=language.figure(RACES), racers=strengths.racers))
        ranking = section("ranking", [self._say("strength")], method, table(head, rows, "ranking no-search"))
        gallery = box(*faces, style=f"gallery no-search {SCREEN_ONLY}")
        if not self._book.has("strength"):
            return page("cards", self._say("cards"), gallery)
        return page("cards", self._say("cards"), gallery, ranking)

    def matrix(self) -> nodes.Element:
        cards, meetings = self._book.cards, self._book.examples.meetings
        rows: list[list[Inline]] = [[self._links.to(card)] for card in cards]
        for row, one in zip(rows, cards, strict=True):
            for other in cards:
                example = meetings.get(frozenset((one.name, other.name)))
                row.append(self._cell(example, one, other) if example else "")
        key = [
            paragraph(span(mark, style=f"mark {kind}"), " ", self._say(f"{kind} key")) for kind, mark in _MARKS.items()
        ]
        return page(
            "interactions",
            self._say("interactions"),
            paragraph(self._say("matrix")),
            bullets(([entry] for entry in key), style="key"),
            table([self._say("card"), *map(self._links.to, cards)], rows, "matrix no-search"),
        )

    def _cell(self, example: Example, one: ir.Rule, other: ir.Rule) -> nodes.Node:
        kind: str = example.finding.kind if example.finding else "example"
        kind = kind if kind in _MARKS else "finding"
        pair = self._language.listed(map(self._language.name, (one, other)))
        tooltip = f"{pair} · {self._examples.caption(example, (one.name, other.name))}"
        return link("example", example.slug, _MARKS[kind], style=f"mark {kind}", tooltip=tooltip)
