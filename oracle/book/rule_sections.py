"""The chapters of the rulebook."""

from __future__ import annotations

from collections.abc import Iterator

from docutils import nodes

from oracle.book.content import Book
from oracle.book.contents import Chapter
from oracle.book.example_blocks import ExampleBlocks
from oracle.book.links import Links, anchor_of
from oracle.book.markup import (
    SCREEN_ONLY,
    Inline,
    box,
    drawing,
    folded,
    index_entry,
    joined,
    label,
    link,
    paragraph,
    section,
    span,
    target,
)
from oracle.book.sources import Written
from oracle.language import ir
from oracle.language.program import Track

LEXER = "rules"
# Any other basis names a source.
BASES = ("ruling", "reading", "assumed", "convention")


class RuleSections:
    def __init__(self, book: Book, links: Links, examples: ExampleBlocks) -> None:
        self._book, self._links, self._examples = book, links, examples
        self._language, self._say = book.language, book.language.say

    def chapter(self, chapter: Chapter) -> nodes.Element:
        rules = [self.rule(rule) for rule in chapter.rules]
        if chapter.has_tracks:
            tracks = [self.track(track) for track in self._book.program.tracks]
            rules.append(section("tracks", [self._say("tracks")], *tracks))
        return section(f"chapter-{chapter.slug}", [chapter.title], *rules, style="chapter")

    def rule(self, rule: ir.Rule) -> nodes.Element:
        name, anchor, examples = self._language.name(rule), anchor_of(rule), self._book.examples_of(rule)
        # One that is written for several rules lies open under the first of them.
        is_own = rule in self._book.contents.examples or all(
            example.rule_numbers[:1] in ([], [rule.number]) for example in examples[:1]
        )
        shown = section(
            anchor,
            [span(rule.number, style="number"), " ", name] if rule.number else [name],
            index_entry(anchor, name),
            paragraph(*self._links.running(self._language.text(rule), rule), style="rule-text"),
            *self.notes(rule),
            *self.basis(rule),
            *self.variants(rule),
            *(self._examples.block(example, is_open=True) for example in examples[:is_own]),
            box(*map(self._examples.block, examples[is_own:]), style=SCREEN_ONLY),
            *self.formal_text(rule),
            style="rule",
        )
        return target(shown, anchor, self._links.title(rule))

    def track(self, track: Track) -> nodes.Element:
        caption = span(self._language.name(track.rule), style="strong"), " · ", self._language.text(track.rule)
        svg = self._book.boards.whole(track)
        return box(paragraph(*caption), drawing(svg), *self.basis(track.rule), style="track")

    def notes(self, rule: ir.Rule) -> Iterator[nodes.Node]:
        return (paragraph(*self._links.running(note, rule), style="note") for note in self._book.notes(rule))

    def basis(self, rule: ir.Rule) -> Iterator[nodes.Node]:
        if rule.basis:
            words = (self._say(key) if key in BASES else self._say("source", name=key) for key in rule.basis)
            badges = (link("page", "editions", each, style="badge") for each in words)
            yield paragraph(self._say("basis"), " ", *joined(badges, ", "), style="basis no-search")

    def variants(self, rule: ir.Rule) -> Iterator[nodes.Node]:
        """How the other editions and readings have it."""
        sources = self._book.sources
        for variant in sources.variants(rule):
            words: list[Inline] = self._links.running(self._language.text(variant.labels), rule)
            yield box(
                label(self.condition(variant, rule)), paragraph(*words), *self.basis(variant.labels), style="variant"
            )

    def condition(self, variant: Written, rule: ir.Rule) -> str:
        """When this block holds."""
        sources, say = self._book.sources, self._say
        if not (variant.editions or variant.readings):
            others = [each for each in (sources.of(rule), *sources.variants(rule)) if each is not variant]
            taken = {edition for other in others for edition in self._editions(other)}
            left = [edition for edition in self._book.program.editions if edition not in taken]
            return self._under(left) if taken and left else say("usual reading")
        said = self._language.option
        readings = [say("under reading", name=said(name), option=said(option)) for name, option in variant.readings]
        editions = [self._under(self._editions(variant))] if self._editions(variant) else []
        return " · ".join([*editions, *readings])

    def _editions(self, variant: Written) -> list[str]:
        """An edition also has the variants of the readings that it sets."""
        setting = (
            edition.labels.name.lower()
            for edition in self._book.sources.blocks("edition")
            if variant.readings and set(variant.readings) <= set(edition.readings)
        )
        return variant.editions or list(setting)

    def _under(self, editions: list[str]) -> str:
        return self._say(
            "under editions" if editions[1:] else "under edition",
            editions=self._language.listed(map(self._language.option, editions)),
        )

    def formal_text(self, rule: ir.Rule) -> Iterator[nodes.Node]:
        sources = self._book.sources
        first, *amendments = sources.parts(rule)
        amendments = [block for block in amendments if block.members[1:]]
        texts = [first.formal_text_under(amendments)] if first.members else []
        texts += [block.formal_text for block in (*amendments, *sources.variants(rule)) if block.members]
        if text := "\n\n".join(texts):
            code = nodes.literal_block(text, text, language=LEXER)
            yield folded([self._say("formal text")], code, style=f"formal no-search {SCREEN_ONLY}")
