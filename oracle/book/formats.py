"""The files of a book in each format."""

from __future__ import annotations

from oracle.book.content import Book


def pages_of(book: Book) -> list[str]:
    """Those of the web site, which are known before the long work."""
    from oracle.book.site import sources

    return [f"{name}.html" for name in sources(book, on_screen=True)]


def files_of(book: Book, format: str, paper: str) -> dict[str, bytes]:
    if format == "cards":
        from oracle.book.printed_cards import card_sheets

        return {"cards.pdf": card_sheets(book, paper)}
    book.prepare()
    if format == "pdf":
        from oracle.book.booklet import booklet

        return {"rulebook.pdf": booklet(book, paper)}
    from oracle.book.site import html_files

    return html_files(book)
