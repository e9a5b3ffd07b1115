"""Gives the slow work that needs no verifier to a second process, so that it goes on beside the check and the pages."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from oracle.book import pairs, what_if
from oracle.book.content import Book
from oracle.book.sources import Request
from oracle.search.processes import process_pool
from oracle.search.workers import cores

_book: Book


@contextmanager
def helped(book: Book, *, on_screen: bool) -> Iterator[Callable[[], object]]:
    """It yields a call that waits until the what-if page's engines are in the cache. A draft is not worth a process."""
    if not book.request.with_proofs or cores() < 2:
        book.prepare()
        yield lambda: None
        return
    with process_pool(1, _begin, replace(book.request)) as pool:
        parts = {name: pool.submit(_part, name) for name in ("strengths", *["pairs"] * on_screen)}
        engines = pool.submit(_compile, on_screen and book.has("what-if"))
        book.prepare()
        book.progress(pairs.STAGE, 0, 1)
        vars(book).update({name: part.result() for name, part in parts.items()})
        yield engines.result


def _begin(request: Request) -> None:
    global _book
    _book = Book(request)


def _part(name: str) -> object:
    return getattr(_book, name)


def _compile(is_wanted: bool) -> None:
    if is_wanted:
        what_if.engines_of(_book)
