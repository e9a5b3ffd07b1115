"""Typesets the book's own pages as a booklet. They reach Typst as data, so no word of a user's is read as code."""

from __future__ import annotations

import re

from docutils import nodes

from oracle.book.content import Book
from oracle.book.markup import fold
from oracle.book.site import built, sources
from oracle.book.typesetting import typeset
from oracle.engine.cases import Json

_UNPRINTED = ("index", "toctree", "compound", "colspec", "comment")


def _tree(node: nodes.Node, level: int = 0) -> Json:
    if not isinstance(node, nodes.Element):
        return node.astext()
    tree: dict[str, Json] = {"tag": node.tagname, "styles": node["classes"], "ids": node["ids"], "level": level}
    if isinstance(node, nodes.raw):
        width, height = map(int, re.findall(r'viewBox="0 0 (\d+) (\d+)"', node.astext())[0])
        # At full width, it would leave no room on its page for a heading.
        tree["is_tall"] = height > 0.9 * width
        # The booklet's own face is the one font that every machine is sure to have.
        return tree | {"svg": node.astext().replace('font-family="sans-serif"', 'font-family="Libertinus Serif"')}
    if isinstance(node, nodes.reference):
        tree["to"] = node.get("refid") or node["refuri"].partition("#")[2]
    if isinstance(node, fold):
        tree["is_open"] = node["is_open"]
    level += isinstance(node, nodes.section)
    children = [_tree(child, level) for child in node.children if _is_printed(child)]
    return tree | {"depth": node.get("depth", 0), "children": children}


def _is_printed(node: nodes.Node) -> bool:
    return not isinstance(node, nodes.Element) or node.tagname not in _UNPRINTED


def booklet(book: Book, paper: str) -> bytes:
    pages = sources(book, on_screen=False)
    with built(book, pages, on_screen=False) as app:
        trees = [
            _tree(app.env.get_and_resolve_doctree(name, app.builder, tags=app.tags)[0], int(name.startswith("cards/")))
            for name in pages
        ]
    words = {key: book.language.say(key) for key in ("contents", "rulebook", "colophon")}
    return typeset("booklet", book, {"paper": paper, "words": words, "cover": trees[0], "pages": trees[1:]})
