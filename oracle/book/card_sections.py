"""A card's page, and the gallery of all cards."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from docutils import nodes

from oracle.book.content import Book
from oracle.book.example_blocks import ExampleBlocks
from oracle.book.links import Links, anchor_of
from oracle.book.markup import (
    SCREEN_ONLY,
    Inline,
    box,
    folded,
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
from oracle.book.pair_page import PairPage
from oracle.book.rule_sections import RuleSections
from oracle.book.strength import RACES
from oracle.language import ir
from oracle.search.estimates import Estimate
from oracle.wording.read_back import read_back

_MOST_WORTH_KNOWING, _MOST_IN_PRINT = 4, 2


class CardSections:
    def __init__(self, book: Book, links: Links, examples: ExampleBlocks, rules: RuleSections, pairs: PairPage) -> None:
        self._book, self._links, self._examples, self._rules, self._pairs = book, links, examples, rules, pairs
        self._language, self._say = book.language, book.language.say

    def card(self, card: ir.Rule) -> nodes.Element:
        name, text, anchor = self._language.name(card), self._language.text(card), anchor_of(card)
        face = box(paragraph(name, style="card-name"), paragraph(*self._links.running(text, card)), style="card-face")
        notes = list(self._rules.notes(card))
        notes += [paragraph(self._say("our reading"), style="small")] * bool(notes and "reading" in card.basis)
        filed = self._language.filed(name)
        shown = section(
            anchor,
            [name],
            index_entry(anchor, filed),
            *(index_entry(anchor, self._language.filed(term), filed) for term in self._links.terms_in(text)),
            box(face, *self._read_back(card), style="side-by-side"),
            *self._rules.annotations(card),
            *self._part(card, "notes", notes),
            *(self._interactions(card) if self._book.has("interactions") else ()),
            *self._part(card, "strength", list(self._strength(card))),
            style="card",
        )
        return target(shown, anchor, name)

    def _read_back(self, card: ir.Rule) -> list[nodes.Node]:
        """A `quietly` is read back in the engine's terms, so such a rule is folded away, and left out on paper."""
        program, title = self._book.program, self._say("really says")
        if not (said := list(map(paragraph, read_back(program, card.name, self._language.code, self._language.lacks)))):
            return []
        if not any(each.clause.quiet for each in program.reactions if each.clause.rule is card):
            return [box(label(title), *said, style="plain")]
        return [folded([title], *said, style=f"annotations plain {SCREEN_ONLY}")]

    def _part(self, card: ir.Rule, title: str, content: Sequence[nodes.Node]) -> list[nodes.Node]:
        anchor = f"{title.replace(' ', '-')}-of-{anchor_of(card)}"
        return [section(anchor, [self._say(title)], *content)] if content else []

    def _interactions(self, card: ir.Rule) -> Iterator[nodes.Node]:
        book, blocks = self._book, self._examples
        found, cases = book.examples.found_about(card), book.examples.edge_cases(card)
        own = [each for each in cases if each.is_under(book.program)]
        worth = [*found, *(each for each in own if len(each.cast) == 2)]
        worth = sorted(worth, key=lambda each: each.is_of_seating)[:_MOST_WORTH_KNOWING]
        if not blocks.on_screen:
            # The findings have a chapter of their own.
            yield from self._part(card, "edge cases", [blocks.block(each) for each in own[:_MOST_IN_PRINT]])
            return
        yield from self._part(card, "worth knowing", [blocks.block(each) for each in worth])
        yield from self._part(card, "edge cases", [blocks.block(each) for each in own if each not in worth])
        yield from self._part(card, "meetings", self._pairs.partners(card))
        yield from self._part(card, "more findings", [blocks.mention(each) for each in found if each not in worth])
        yield from self._part(card, "other rules", [blocks.block(each) for each in cases if each not in own])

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
        rows: list[list[Inline]] = [
            [self._links.to_card(name), str(own.rank), self._percent(own.first.value), self._percent(own.second.value)]
            for name, own in strengths.by_card.items()
        ]
        head = [self._say(column) for column in ("card", "rank column", "first place", "second place")]
        method = paragraph(self._say("simulated", races=language.figure(RACES), racers=strengths.racers))
        ranking = section("ranking", [self._say("strength")], method, table(head, rows, "ranking no-search"))
        parts: list[nodes.Node] = [self._faces(self._book.cards)]
        if twists := self._book.twists:
            parts.append(section("twists", [self._say("twists")], self._faces(twists), style=SCREEN_ONLY))
        return page("cards", self._say("cards"), *parts, *[ranking] * self._book.has("strength"))

    def _faces(self, cards: Sequence[ir.Rule]) -> nodes.Element:
        faces = (
            box(
                paragraph(self._links.to(card), style="card-name"),
                paragraph(self._language.text(card)),
                style="card-face",
            )
            for card in cards
        )
        return box(*faces, style=f"gallery no-search {SCREEN_ONLY}")
