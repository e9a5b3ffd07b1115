"""Sheets of cards to print and cut."""

from __future__ import annotations

from oracle.book.content import Book
from oracle.book.typesetting import queried, typeset
from oracle.engine.cases import Json
from oracle.language.errors import BadInput
from oracle.language.locations import short_path


def card_sheets(book: Book, paper: str) -> bytes:
    language = book.language
    if not book.cards:
        raise BadInput(f"{book.title} has no card to print")
    faces = [{"name": language.name(card), "text": language.text(card)} for card in book.cards]
    data: dict[str, Json] = {"paper": paper, "cards": faces, "advice": language.say("printing")}
    problems = []
    for index, part in sorted(set(map(tuple, queried("cards", book, data, "overflow")))):
        card = book.cards[index]
        place = f"{short_path(card.place.path)}:{card.place.line}"
        problems.append(f"{place}: the {part} of {card.name} does not fit on a card in `{language.code}`; shorten it")
    if problems:
        raise BadInput("\n".join(problems))
    return typeset("cards", book, data)
