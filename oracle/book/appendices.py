"""The cover, and the pages that sum the book up: editions, proofs and the glossary."""

from __future__ import annotations

from collections.abc import Iterator

from docutils import nodes

from oracle.book.content import Book
from oracle.book.example_blocks import ExampleBlocks
from oracle.book.examples import Example
from oracle.book.links import Links
from oracle.book.markup import (
    SCREEN_ONLY,
    Inline,
    box,
    bullets,
    drawing,
    index_entry,
    joined,
    link,
    page,
    paragraph,
    section,
    span,
    target,
)
from oracle.book.proofs import Check
from oracle.book.rule_sections import BASES, RuleSections
from oracle.language import ir
from oracle.wording.board import Pawn

_WAYS_IN = ("first-race", "cards", "what-if")
_OUR_CHOICES = ("assumed", "reading")


class Appendices:
    def __init__(self, book: Book, links: Links, examples: ExampleBlocks, rules: RuleSections) -> None:
        self._book, self._links, self._examples, self._rules = book, links, examples, rules
        self._language, self._say = book.language, book.language.say

    def cover(self) -> nodes.Element:
        book, say = self._book, self._say
        program, finish = book.program, book.program.variable_named("space").range.high
        track = max(program.tracks, key=lambda track: len(track.markings))
        racing = book.cards[:: max(len(book.cards) // 4, 1)][: min(4, program.seats[-1])]
        pawns = [
            Pawn(book.names[card.name], finish * (2 * at + 1) // 10, colour=book.boards.colours.get(card.name, ""))
            for at, card in enumerate(racing)
        ]
        facts = [
            say("racers", fewest=program.seats[0], most=program.seats[-1]),
            say("card count", count=len(book.cards)),
        ]
        facts += [say("in edition", edition=self._language.option(program.edition))] if program.edition else []
        facts += [" = ".join(map(self._language.option, reading)) for reading in book.request.switched.items()]
        ways_in = [link("page", name, say(name), style="button") for name in _WAYS_IN if book.has(name)]
        preface = [self._language.entry("book", "preface", text) for text in [book.arrangement.preface] if text]
        return section(
            "cover",
            [book.title],
            paragraph(self._language.text(book.sources.game.labels), style="tagline"),
            paragraph(" · ".join(facts), style="facts"),
            drawing(book.boards.whole(track, pawns)),
            *(paragraph(text, style="preface") for text in preface),
            paragraph(*joined(ways_in, " "), style=f"ways-in no-search {SCREEN_ONLY}"),
            style="cover",
        )

    def editions(self) -> nodes.Element:
        book, say = self._book, self._say
        bases = [[paragraph(span(say("source", name="…"), style="tag"), " ", say("source means"))]]
        bases += [[paragraph(span(say(key), style="tag"), " ", say(f"{key} means"))] for key in BASES]
        parts: dict[str, list[nodes.Node]] = {
            "edition list": list(self._editions()),
            "readings": list(self._readings()),
            "bases": [bullets(bases, style="key")],
        }
        for key in () if book.has("assumptions") else _OUR_CHOICES:
            resting = [rule for rule in (*book.contents.rules, *book.cards) if key in rule.basis]
            parts[f"{key} list"] = [paragraph(*joined(map(self._links.to, resting), " · "))] if resting else []
        sections = (section(name.replace(" ", "-"), [say(name)], *part) for name, part in parts.items() if part)
        return page("editions", say("editions"), *sections)

    def _changed(self, rules: list[ir.Rule]) -> list[Inline]:
        return [" ", self._say("changes"), " ", *joined(map(self._links.to, rules), ", "), "."] if rules else []

    def _editions(self) -> Iterator[nodes.Node]:
        book = self._book
        for block in book.sources.blocks("edition"):
            name = block.labels.name.lower()
            other = book.editions.get(name, book.program)
            in_force = set(map(book.sources.of, (*other.rules, *other.cards)))
            differing = [rule for rule in (*book.contents.rules, *book.cards) if book.sources.of(rule) not in in_force]
            own = [" ", self._say("this edition")] if name == book.program.edition else []
            yield paragraph(
                span(self._language.option(name), style="strong"),
                " · ",
                self._language.text(block.labels),
                *own,
                *self._changed(differing),
            )

    def _readings(self) -> Iterator[nodes.Node]:
        book, sources, said = self._book, self._book.sources, self._language.option
        for block in sources.blocks("reading"):
            name = block.labels.name.lower()
            options = book.program.reading_options[name]
            switched = [
                rule
                for rule in (*book.contents.rules, *book.cards)
                if any(name in dict(each.readings) for each in (sources.of(rule), *sources.variants(rule)))
            ]
            choice = self._say(
                "options", options=" / ".join(map(said, options)), chosen=said(book.program.readings[name])
            )
            words = self._language.text(block.labels), " ", choice, *self._changed(switched)
            yield paragraph(span(self._language.option(name), style="strong"), " · ", *words)
            yield paragraph(nodes.literal("", f"--reading {name}={'|'.join(options)}"), style=f"small {SCREEN_ONLY}")

    def proofs(self) -> nodes.Element:
        say, checks = self._say, self._book.checks
        if not checks:
            return page("proofs", say("proofs"), paragraph(say("no proofs")))
        verdicts = dict.fromkeys(each.verdict for check in checks for each in check.properties)
        key = ([paragraph(span(say(each), style=f"tag {each}"), " ", say(f"{each} means"))] for each in verdicts)
        claims = [self._claims(check, number) for number, check in enumerate(checks, 1)]
        found = list(self._findings())
        findings = [section("findings", [say("findings")], *found)] if found else []
        return page(
            "proofs", say("proofs"), paragraph(say("proofs lead")), bullets(key, style="key"), *claims, *findings
        )

    def _findings(self) -> Iterator[nodes.Node]:
        """Those about the seating are many and much alike, so the booklet tells a few, and names the others' cards."""
        book, findings = self._book, self._book.examples.findings
        seatings = [] if self._examples.on_screen else [each for each in findings if each.is_of_seating]
        told = self._worth_telling(seatings)
        yield from map(self._examples.block, (*(each for each in findings if each not in seatings), *told))
        casts = (sorted(book.names.get(card, card) for card in each.cast) for each in seatings if each not in told)
        if listed := dict.fromkeys(map(self._language.listed, sorted(casts, key=lambda cast: (len(cast), cast)))):
            yield paragraph(span(self._say("seating list"), style="strong"), " ", " · ".join(listed), style="small")

    def _worth_telling(self, seatings: list[Example]) -> list[Example]:
        """The shortest for each claim that they refute, and any that a list of cards would not explain."""
        told = [each for each in seatings if len(each.cast) < 2]
        shortest = sorted(
            (each for each in seatings if each.outcomes),
            key=lambda each: (len(each.cast) < 2, each.case.start, each.length),
        )
        for check in self._book.checks:
            ids = {finding.id for finding in check.findings}
            own = [each for each in shortest if each.finding and each.finding.id in ids]
            for name in check.about or [""]:
                told += [each for each in own if each.finding and (name in each.cast or name in each.finding.message)][
                    :1
                ]
        return list(dict.fromkeys(told))

    def _claims(self, check: Check, number: int) -> nodes.Element:
        language, say, names = self._language, self._say, self._book.names
        about, without = (
            language.listed(names.get(name, name) for name in each) for each in (check.about, check.without)
        )
        claims = [
            box(
                paragraph(
                    span(say(each.verdict), style=f"tag {each.verdict}"), " ", self._book.verifier_says(each.name)
                ),
                paragraph(say("scope"), " ", self._book.verifier_says(each.scope), style="small"),
                style="claim",
            )
            for each in check.properties
        ]
        caveat = [paragraph(say("checked before", cards=without), style="note")] if without else []
        return section(f"check-{number}", [about or say("the box")], *caveat, *claims)

    def glossary(self) -> nodes.Element:
        """A term means what its rule says."""
        entries: list[nodes.Node] = []
        for term in self._book.contents.terms:
            word, anchor = term.forms[0], f"term-{term.slug}"
            words = span(word, style="strong"), " · ", self._language.text(term.rule), " ", self._links.to(term.rule)
            entries += [
                index_entry(anchor, self._language.filed(word)),
                target(paragraph(*words, style="term"), anchor, word),
            ]
        return page("glossary", self._say("glossary"), *entries)
