"""The page that sets out what the source leaves open, and what was taken in its place."""

from __future__ import annotations

from docutils import nodes

from oracle.book.content import Book
from oracle.book.links import Links
from oracle.book.markup import joined, page, paragraph, section, span
from oracle.language import ir


def assumption_page(book: Book, links: Links) -> nodes.Element:
    language, say, program = book.language, book.language.say, book.program
    tracks = [track.rule for track in program.tracks if ir.ASSUMED in track.rule.basis]
    assumed = [rule for rule in book.contents.rules if ir.ASSUMED in rule.basis]
    borrowed = [rule for rule in assumed if book.sources.of(rule).source.is_assumed]

    def entry(rule: ir.Rule) -> list[nodes.Node]:
        title = say("on track", track=language.name(rule)) if rule in tracks else links.to(rule)
        notes = (paragraph(note, style="note") for note in book.notes(rule))
        return [paragraph(span(title, style="strong"), " · ", language.text(rule)), *notes]

    def named(rules: list[ir.Rule]) -> list[nodes.Node]:
        return [paragraph(*joined(map(links.to, rules), " · "))] if rules else []

    read = [rule for rule in (*book.contents.rules, *book.cards) if "reading" in rule.basis]
    parts = {
        "gaps": [node for rule in (*assumed, *tracks) if rule not in borrowed for node in entry(rule)],
        "assumed cards": named([card for card in book.cards if ir.ASSUMED in card.basis]),
        "borrowed rules": named(borrowed),
        "ambiguities": [node for rule in read for node in entry(rule)],
    }
    sections = (section(name.replace(" ", "-"), [say(name)], *part) for name, part in parts.items() if part)
    return page("assumptions", say("assumptions"), paragraph(say("assumptions lead")), *sections)
