"""The chapters of the rulebook."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from docutils import nodes

from oracle.book.content import Book
from oracle.book.contents import Chapter
from oracle.book.example_blocks import ExampleBlocks
from oracle.book.examples import Example
from oracle.book.links import Links, anchor_of
from oracle.book.markup import (
    Inline,
    box,
    drawing,
    folded,
    index_entry,
    joined,
    label,
    link,
    page,
    paragraph,
    section,
    span,
    target,
)
from oracle.book.sources import Written, slug
from oracle.language import ir
from oracle.language.program import Track

LEXER = "rules"
# Any other basis names a source.
BASES = ("ruling", "reading", "assumed", "convention")


def track_anchor(rule: ir.Rule) -> str:
    return f"track-{slug(rule.name)}"


def note_anchor(rule: ir.Rule, number: int) -> str:
    return f"note-{number}-of-{anchor_of(rule)}"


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

    def opening(self) -> nodes.Element:
        """The goal and a first race, on one page."""
        book = self._book
        lessons = (
            paragraph(
                span(lesson.title, style="strong"),
                " · ",
                *self._links.running(lesson.text),
                " ",
                span(*joined((self._links.to(rule, rule.number) for rule in lesson.rules), ", "), style="cited"),
                style="lesson",
            )
            for lesson in book.contents.opening
        )
        examples = (
            self._examples.block(each, is_open=True) for each in book.chosen_examples(book.contents.opening_examples)
        )
        return page("first-race", self._say("first-race"), *lessons, *examples)

    def rule(self, rule: ir.Rule) -> nodes.Element:
        book, name, anchor = self._book, self._language.name(rule), anchor_of(rule)
        examples = book.examples_of(rule)
        own = [example for example in examples if example.is_under(book.program)]
        # A rule that reads the same everywhere may come into play only in another edition.
        if not own and not book.sources.variants(rule):
            own = examples
        # One that is written for several rules lies open under the first of them.
        is_open = rule in book.contents.examples or all(
            each.rule_numbers[:1] in ([], [rule.number]) for each in own[:1]
        )
        shown = section(
            anchor,
            [span(rule.number, style="number"), " ", name] if rule.number else [name],
            index_entry(anchor, self._language.filed(name)),
            paragraph(*self._links.running(self._language.text(rule), rule), style="rule-text"),
            *(self._examples.block(example, is_open=True) for example in own[:is_open]),
            *self.on_screen(own[is_open:]),
            *self.annotations(rule, *self.notes(rule), examples=[each for each in examples if each not in own]),
            style="rule",
        )
        return target(shown, anchor, self._links.title(rule))

    def on_screen(self, examples: Sequence[Example]) -> list[nodes.Node]:
        return [self._examples.block(example) for example in examples if self._examples.on_screen]

    def annotations(self, rule: ir.Rule, *notes: nodes.Node, examples: Sequence[Example] = ()) -> list[nodes.Node]:
        """All that a player can do without. The `examples` are of other editions and readings."""
        variants = list(self.variants(rule))
        parts = [*notes, *self.basis(rule), *variants, *self.on_screen(examples), *self.formal_text(rule)]
        if not self._examples.on_screen or not parts:
            return [box(*parts, style="annotations")] * bool(parts)
        flags = [key for key in ("assumed", "reading") if key in rule.basis] + ["differs"] * bool(variants)
        summary: list[Inline] = [
            self._say("annotations"),
            *(span(self._say(key), style="tag assumed") for key in flags),
        ]
        return [folded(joined(summary, " "), *parts, style="annotations")]

    def track(self, track: Track) -> nodes.Element:
        caption = span(self._language.name(track.rule), style="strong"), " · ", self._language.text(track.rule)
        svg = self._book.boards.whole(track)
        shown = box(paragraph(*caption), drawing(svg), *self.basis(track.rule), style="track")
        return target(shown, track_anchor(track.rule), self._language.name(track.rule))

    def notes(self, rule: ir.Rule) -> Iterator[nodes.Node]:
        for number, note in enumerate(self._book.notes(rule), 1):
            shown = paragraph(*self._links.running(note, rule), style="note")
            yield target(shown, note_anchor(rule, number), self._links.title(rule))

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
            notes = [] if variant.source.is_assumed else self._language.notes(variant.labels)
            parts = paragraph(*words), *(paragraph(note, style="note") for note in notes), *self.basis(variant.labels)
            yield box(label(self.condition(variant, rule)), *parts, style="variant")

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
        if self._examples.on_screen and (text := "\n\n".join(texts)):
            code = nodes.literal_block(text, text, language=LEXER)
            yield folded([self._say("formal text")], code, style="formal no-search")
