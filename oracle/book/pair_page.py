"""The page that has an answer for each pair of cards, and a matrix that leads to them."""

from __future__ import annotations

from html import escape
from itertools import combinations

from docutils import nodes

from oracle.book.content import Book
from oracle.book.example_blocks import ExampleBlocks
from oracle.book.examples import Example
from oracle.book.links import Links
from oracle.book.markup import Inline, box, bullets, joined, label, link, page, paragraph, span, table, target
from oracle.book.pairs import MOST_CARDS
from oracle.book.positions import Played, played
from oracle.book.sources import slug
from oracle.engine.cases import Case, Entrant
from oracle.engine.layout import lay_out
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import BLANK

# A cell's mark says what its colour says, for those who cannot see the colour.
_MARKS = {"loop": "∞", "order": "⇄", "finding": "!", "both": "●", "example": "✎", "none": "·"}


def _slug(one: ir.Rule, other: ir.Rule) -> str:
    """No slug holds two dashes in a row."""
    return "--".join(sorted((slug(one.name), slug(other.name))))


class PairPage:
    def __init__(self, book: Book, links: Links, examples: ExampleBlocks) -> None:
        self._book, self._links, self._examples = book, links, examples
        self._language, self._say = book.language, book.language.say

    def _written(self, one: ir.Rule, other: ir.Rule) -> list[Example]:
        return self._book.examples.of_pairs.get(frozenset((one.name, other.name)), [])

    def _kind(self, one: ir.Rule, other: ir.Rule) -> str:
        """Empty if there is nothing to say."""
        written, pair = self._written(one, other), frozenset((one.name, other.name))
        if found := [example.finding.kind for example in written if example.finding]:
            return next((kind for kind in _MARKS if kind in found), "finding")
        if self._book.pairs.get(pair):
            return "both"
        return "example" if written else "none" if pair in self._book.pairs else ""

    def _title(self, one: ir.Rule, other: ir.Rule) -> str:
        return self._language.listed(self._book.names[card.name] for card in (one, other))

    def partners(self, card: ir.Rule) -> list[nodes.Node]:
        """For a card's own page: a line of links for each mark."""
        kinds = {other: self._kind(card, other) for other in self._book.cards if other is not card}
        lines = []
        for kind, mark in _MARKS.items():
            others = (other for other in kinds if kinds[other] == kind)
            if links := [link("pair", _slug(card, other), self._book.names[other.name]) for other in others]:
                key = span(mark, style=f"mark {kind}"), " ", span(self._say(f"{kind} key"), style="strong")
                lines.append(paragraph(*key, " · ", *joined(links, ", "), style="partners"))
        return self._examples.quickly(lines) if lines else []

    def page(self) -> nodes.Element:
        say, cards = self._say, self._book.cards
        kinds = {(one, other): self._kind(one, other) for one, other in combinations(cards, 2)}
        kinds |= {(other, one): kind for (one, other), kind in kinds.items()}
        rows: list[list[Inline]] = [
            [self._links.to(one), *(self._cell(one, other, kinds.get((one, other), "")) for other in cards)]
            for one in cards
        ]
        key = (
            [paragraph(span(mark, style=f"mark {kind}"), " ", say(f"{kind} key"))]
            for kind, mark in _MARKS.items()
            if kind in kinds.values()
        )
        is_searched = bool(self._book.pairs) or len(cards) < 2
        return page(
            "interactions",
            say("interactions"),
            paragraph(say("matrix") if is_searched else say("not searched", most=MOST_CARDS)),
            self._picker(),
            box(*(self._answer(*pair) for pair in combinations(cards, 2) if kinds[pair]), style="answers no-search"),
            bullets(key, style="key"),
            *self._examples.quickly([table([say("card"), *map(self._links.to, cards)], rows, "matrix no-search")]),
        )

    def _cell(self, one: ir.Rule, other: ir.Rule, kind: str) -> Inline:
        if not kind:
            return ""
        tooltip = f"{self._title(one, other)} · {self._say(f'{kind} key')}"
        return link("pair", _slug(one, other), _MARKS[kind], style=f"mark {kind}", tooltip=tooltip)

    def _picker(self) -> nodes.Node:
        """`oracle-folds.js` shows it and works it."""
        names = {slug(card.name): escape(self._book.names[card.name]) for card in self._book.cards}
        options = "<option></option>" + "".join(f'<option value="{key}">{name}</option>' for key, name in names.items())
        fields = (
            f"<label>{escape(self._say(key))}<select>{options}</select></label>" for key in ("card", "other card")
        )
        html = f'<form id="pair-picker" hidden>{"".join(fields)}</form>'
        return nodes.raw("", html, format="html", classes=["no-search"])

    def _answer(self, one: ir.Rule, other: ir.Rule) -> nodes.Element:
        say, pair = self._say, frozenset((one.name, other.name))
        parts: list[nodes.Node] = [
            paragraph(span(self._links.to(card), style="strong"), " · ", self._language.text(card))
            for card in (one, other)
        ]
        if case := self._book.pairs.get(pair):
            parts += [
                paragraph(say("both act"), style="verdict"),
                *self._examples.turn(played(self._book.program, case), shows_the_end=False),
            ]
        else:
            parts += [paragraph(say("none found"), style="verdict")] * (pair in self._book.pairs)
            parts += self._examples.invitation(self._laid_out(one, other), say("lay them out"))
        parts = self._examples.quickly(parts)
        if written := self._written(one, other):
            parts += [label(say("about the two")), bullets([self._examples.mention(each)] for each in written)]
        return target(box(*parts, style="pair"), f"pair-{_slug(one, other)}", self._title(one, other))

    def _laid_out(self, one: ir.Rule, other: ir.Rule) -> Played | None:
        """The first is to move, a little behind the second."""
        program = self._book.program
        blanks = [Entrant(f"{BLANK} {at}", 0) for at in range(1, program.seats[0] - 1)]
        ahead = min(2, program.variable_named("space").range.high - 1)
        case = Case("pair", (Entrant(one.name, 0), Entrant(other.name, ahead), *blanks), program.tracks[0].name)
        try:
            return Played(case, lay_out(program, case), Trace(), [])
        except BadInput:
            return None
