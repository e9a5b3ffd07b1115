"""Everything that a directive can put on a page, by the name that asks for it."""

from __future__ import annotations

from collections.abc import Callable

from docutils import nodes

from oracle.book import what_if
from oracle.book.appendices import Appendices
from oracle.book.assumption_page import assumption_page
from oracle.book.card_sections import CardSections
from oracle.book.content import Book
from oracle.book.example_blocks import ExampleBlocks
from oracle.book.links import Links
from oracle.book.markup import page, paragraph
from oracle.book.pair_page import PairPage
from oracle.book.rule_sections import RuleSections
from oracle.book.search_page import search_page
from oracle.book.sources import slug
from oracle.language.errors import BadInput, unknown
from oracle.language.text import name_key


class Pages:
    def __init__(self, book: Book, *, on_screen: bool = True, is_html: bool = False) -> None:
        """`is_html` promises that all of the book's pages are written, and as HTML."""
        self.book, self._links = book, Links(book)
        self._examples = ExampleBlocks(book, self._links, on_screen=on_screen, is_html=is_html)
        self._rules = RuleSections(book, self._links, self._examples)
        self._pairs = PairPage(book, self._links, self._examples)
        self._cards = CardSections(book, self._links, self._examples, self._rules, self._pairs)
        self._appendices = Appendices(book, self._links, self._examples, self._rules)

    def build(self, kind: str, name: str) -> nodes.Element:
        book = self.book
        builders: dict[str, Callable[[], nodes.Element]] = {
            "rule": lambda: self._rules.rule(book.contents.rule(name)),
            "card": lambda: self._cards.card(book.card(name)),
            "example": lambda: self._examples.block(book.examples.named(name), is_open=True),
            "track": lambda: self._rules.track(book.program.track_named(name)),
            "chapter": lambda: self._chapter(name),
            "page": lambda: self._page(name),
        }
        return builders[kind]()

    def _chapter(self, name: str) -> nodes.Element:
        chapters = self.book.contents.chapters
        for chapter in chapters:
            if name == chapter.slug or name_key(name) in map(name_key, (chapter.title, chapter.slug.partition("-")[2])):
                return self._rules.chapter(chapter)
        raise BadInput(unknown("chapter", name, [chapter.title for chapter in chapters]))

    def _page(self, name: str) -> nodes.Element:
        pages = {
            "cover": self._appendices.cover,
            "first-race": self._rules.opening,
            "cards": self._cards.gallery,
            "interactions": self._pairs.page,
            "what-if": self._what_if,
            "assumptions": lambda: assumption_page(self.book, self._links),
            "editions": self._appendices.editions,
            "proofs": self._appendices.proofs,
            "search": lambda: search_page(self.book),
            "glossary": self._appendices.glossary,
        }
        if name not in pages:
            raise BadInput(unknown("page", name, pages))
        return pages[name]()

    def _what_if(self) -> nodes.Element:
        say = self.book.language.say
        form = nodes.raw("", what_if.form(self.book), format="html", classes=["no-search"])
        return page("what-if", say("what-if"), paragraph(say("what-if lead")), form)

    def target(self, kind: str, name: str) -> tuple[str, str]:
        """The slug and the title of what a role names."""
        if kind == "term":
            return self.book.contents.term(name).slug, name
        if kind == "example":
            example = self.book.examples.named(name)
            return example.slug, self._examples.caption(example)
        rule = self.book.card(name) if kind == "card" else self.book.contents.rule(name)
        return slug(rule.name), self._links.title(rule)
