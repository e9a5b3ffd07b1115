"""The search page. It gets the index that `ask` looks rules up in, and `oracle-search.js` scores it in the same way."""

from __future__ import annotations

import json
from collections.abc import Callable
from html import escape

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx.search import IndexBuilder

from oracle.book.content import Book
from oracle.book.links import anchor_of
from oracle.book.markup import page
from oracle.book.rule_sections import note_anchor, track_anchor
from oracle.wording.index import Entry, Index

SEARCH = "page-search"


def search_page(book: Book) -> nodes.Element:
    def say(key: str) -> str:
        return escape(book.language.say(key))

    html = (
        f'<form id="search" role="search"><input type="search" name="q" aria-label="{say("search")}"'
        f' placeholder="{say("search for")}" autocomplete="off"></form>'
        f"<noscript><p>{say('search needs scripts')}</p></noscript>"
        f'<div id="search-results" aria-live="polite"><ol></ol><p hidden>{say("no result")}</p></div>'
    )
    return page("search", book.language.say("search"), nodes.raw("", html, format="html"))


def search_script(book: Book, env: BuildEnvironment, address_of: Callable[[str], str | None]) -> str:
    index = Index(book.program, book.language.code)

    def shown(entry: Entry) -> dict[str, object]:
        """A result is one of its passages. One that no page holds is never a result."""
        rule = entry.rule
        passages = {track_anchor(rule) if entry.kind == "track" else anchor_of(rule): entry.text}
        passages |= {note_anchor(rule, number): note for number, note in enumerate(book.notes(rule), 1)}
        held = [{"text": text, "address": at} for anchor, text in passages.items() if (at := address_of(anchor))]
        return {"number": rule.number, "name": entry.name, "passages": held}

    data = index.to_json() | {"entries": list(map(shown, index.entries)), "note": book.language.say("a note")}
    stemmer = IndexBuilder(env, index.lang, {}, "").get_js_stemmer_code() if data["stemmer"] else ""
    return f"{stemmer}\nconst ORACLE_INDEX = {json.dumps(data, separators=(',', ':'))};\n"
