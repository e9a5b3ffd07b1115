"""The files of a book in each format."""

from __future__ import annotations

from oracle.book.content import Book
from oracle.book.printed_cards import Printed, printed


def pages_of(book: Book) -> list[str]:
    """Those of the web site, which are known before the long work."""
    from oracle.book.site import sources

    return [f"{name}.html" for name in sources(book, on_screen=True)]


def made(book: Book, format: str, paper: str, *, only_new: bool = False) -> Printed:
    if format not in ("html", "pdf"):
        return printed(book, format, paper, only_new=only_new)
    if format == "pdf":
        from oracle.book.booklet import booklet

        return Printed({"rulebook.pdf": booklet(book, paper)})
    from oracle.book.site import html_files

    return Printed(html_files(book))
