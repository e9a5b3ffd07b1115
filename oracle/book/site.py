"""Lays a Sphinx project out for a book, and builds it in a folder of its own."""

from __future__ import annotations

import gc
import io
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.docutils import docutils_namespace, patch_docutils

from oracle.book.content import Book
from oracle.book.domain import domain_of
from oracle.book.extension import THEME
from oracle.book.markup import SCREEN_ONLY
from oracle.book.second_core import helped
from oracle.book.sources import slug

_LEFT_OUT = (".buildinfo", ".buildinfo.bak", "searchtools.js", "language_data.js")
_CONFIGURATION = {
    "extensions": ["oracle.book"],
    "html_theme": THEME,
    "smartquotes": False,
    # Or Sphinx copies a script from `locales/` in the current folder into the book.
    "locale_dirs": [],
    "html_copy_source": False,
    "html_permalinks_icon": "§",
}


class BrokenBuild(Exception):
    """Sphinx warned. The pages are ours alone, so that is a fault in this program."""


def _contents(caption: str, names: Sequence[str], *options: str) -> str:
    lines = [*([f":caption: {caption}"] if caption else []), ":titlesonly:", ":maxdepth: 1", *options, "", *names]
    return "\n\n.. toctree::\n" + "".join(f"   {line}\n" for line in lines) if names else ""


def sources(book: Book, *, on_screen: bool) -> dict[str, str]:
    """The pages in reading order. They hold directives and slugs, and no word of a user's."""

    def chapters_that(are_formal: bool) -> dict[str, str]:
        chosen = (each for each in book.contents.chapters if each.is_formal == are_formal)
        return {f"rules/{each.slug}": f".. oracle:chapter:: {each.slug}" for each in chosen}

    opening = {"first-race": ".. oracle:page:: first-race"} if book.has("first-race") else {}
    chapters, formal = opening | chapters_that(False), chapters_that(True) if on_screen else {}
    cards = {f"cards/{slug(card.name)}": f".. oracle:card:: {slug(card.name)}" for card in book.cards}
    at_table = list(filter(book.has, ["cards", *["interactions", "what-if"] * on_screen]))
    reference = list(filter(book.has, ["assumptions", "editions", "proofs", "glossary"]))
    pages = {name: f".. oracle:page:: {name}" for name in (*at_table, *reference)}
    pages["cards"] += _contents("", list(cards), ":hidden:")
    parts = {"learn": list(chapters), "at the table": at_table, "look up": [*reference, *formal]}
    cover = ".. oracle:page:: cover" + "".join(
        _contents(book.language.say(part), names) for part, names in parts.items()
    )
    search = {"search": ":orphan:\n\n.. oracle:page:: search"} if on_screen else {}
    return {"index": cover} | chapters | {"cards": pages["cards"]} | cards | pages | formal | search


def _drop_screen_only(app: Sphinx, tree: nodes.document) -> None:
    for node in [node for node in tree.findall(nodes.Element) if SCREEN_ONLY in node["classes"]]:
        node.parent.remove(node)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Pages are many small objects that live to the end, and searching them for garbage takes seconds."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def built(book: Book, pages: dict[str, str], *, on_screen: bool) -> Iterator[Sphinx]:
    # Unless it is given another folder, docutils obeys a `docutils.conf` in the current one.
    with (
        helped(book, on_screen=on_screen) as engines_are_ready,
        tempfile.TemporaryDirectory(prefix="oracle-book-") as scratch,
        patch_docutils(scratch),
        docutils_namespace(),
    ):
        source, out, trees = (Path(scratch, name) for name in ("source", "out", "trees"))
        for name, text in pages.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / f"{name}.rst").write_text(text + "\n", encoding="utf-8")
        words = {key: book.language.say(key) for key in ("contents", "skip", "rulebook", "colophon")}
        lang = book.language.code if book.language.has_phrases else "en"
        settings = _CONFIGURATION | {"project": book.title, "language": lang, "html_context": {"words": words}}
        # The booklet leaves pages out, and a link to one of those is only its words.
        settings["nitpicky"] = on_screen
        warnings, builder = io.StringIO(), "html" if on_screen else "dummy"
        app = Sphinx(source, None, out, trees, builder, settings, status=None, warning=warnings, freshenv=True)
        domain_of(app.env).command(book, on_screen=on_screen)
        if isinstance(app.builder, StandaloneHTMLBuilder):
            # The book has a search page of its own.
            app.builder.search = False
        done: list[str] = []

        def advance(_: Sphinx, name: str, *rest: object) -> None:
            done.append(name)
            book.progress("Writing pages", min(len(done), 2 * len(pages)), 2 * len(pages))

        for event in ("source-read", "html-page-context"):
            app.connect(event, advance)

        def wait(_: Sphinx, name: str, *rest: object) -> None:
            if name == "what-if":
                engines_are_ready()

        # Before the extension's own handler, which asks for them.
        app.connect("html-page-context", wait, priority=400)
        if not on_screen:
            app.connect("doctree-read", _drop_screen_only)
        with _uncollected():
            app.build()
        yield app
        if warnings.getvalue():
            raise BrokenBuild(warnings.getvalue())


def html_files(book: Book) -> dict[str, bytes]:
    with built(book, sources(book, on_screen=True), on_screen=True) as app:
        files = (file for file in sorted(app.outdir.rglob("*")) if file.is_file() and file.name not in _LEFT_OUT)
        return {file.relative_to(app.outdir).as_posix(): file.read_bytes() for file in files}
