"""Cards for the printer: sheets to cut, a page for each face and back, and an expansion's leaflet."""

from __future__ import annotations

import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from oracle.book.clearance import Clearance, cleared, new_among, refusals
from oracle.book.content import Book
from oracle.book.faq import faq
from oracle.book.looks import Look, Looks
from oracle.book.typesetting import Press, press
from oracle.engine.cases import Json
from oracle.language import ir
from oracle.language.errors import BadInput, each_or_refuse
from oracle.language.locations import short_path

_MOST_LETTERS_NAMED = 8


@dataclass
class Printed:
    files: dict[str, bytes]
    warnings: list[str] = field(default_factory=list)
    # The cards that were held back, and a sentence for each error that did it.
    held: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def printed(book: Book, format: str, paper: str, *, only_new: bool) -> Printed:
    """What is wrong with a picture or a text is refused before the checker's long work."""
    cards = [*book.cards, *book.twists]
    cards = new_among(cards, book) if only_new else cards
    if not cards:
        raise BadInput("--with brings no card to print" if only_new else f"{book.title} has no card to print")
    job = _Job(book, cards, paper)
    with press(book, job.assets) as running:
        job.inspect(running)
        clearance = Clearance() if job.is_draft else cleared(book, cards)
        files = {}
        if cards := [card for card in cards if card not in clearance.held]:
            data = job.data(cards) | (job.leaflet(cards, clearance, running) if format == "leaflet" else {})
            pdf = running.pdf(format, data)
            files[f"{format}.pdf"] = _with_bleed_boxes(pdf) if format == "card-pages" else pdf
    warnings = list(dict.fromkeys([*job.looks.remarks, *job.remarks, *clearance.remarks]))
    return Printed(files, warnings, [card.name for card in clearance.held], refusals(clearance))


class _Job:
    def __init__(self, book: Book, cards: list[ir.Rule], paper: str) -> None:
        self._book, self._cards, self._paper = book, cards, paper
        self.is_draft = not book.request.with_proofs
        self.looks = Looks([Path(book.program.folder), *book.request.extra], book.language.code, self.is_draft)
        self._look = {card: self.looks.of(card) for card in cards}
        self._art = dict(zip(cards, each_or_refuse(self.looks.art, cards), strict=True))
        self._distinct: list[Look] = list(dict.fromkeys(self._look.values()))
        self.assets = [*filter(None, self._art.values()), *(each for look in self._distinct for each in look.assets)]
        self.remarks: list[str] = []

    def _face(self, card: ir.Rule) -> dict[str, Json]:
        language, art = self._book.language, self._art[card]
        if card.flavours and language.code not in card.flavours:
            language.lacks(f"the `flavour` of {card.name} ({_place(card)})")
        flavour = card.flavours.get(language.code) or card.flavours.get("en") or next(iter(card.flavours.values()), "")
        return {
            "name": language.name(card),
            "text": language.text(card),
            "flavour": flavour,
            "art": art and art.file,
            "has-art": bool(card.art),
            "kind": language.say("twist") if card.is_twist else "",
            "set": self.looks.name_of(card),
            "look": self._distinct.index(self._look[card]),
        }

    def data(self, cards: list[ir.Rule]) -> dict[str, Json]:
        say = self._book.language.say
        return {
            "paper": self._paper,
            "looks": [look.to_json() for look in self._distinct],
            "cards": list(map(self._face, cards)),
            "advice": say("printing"),
            "draft": self.is_draft and {"mark": say("draft"), "means": say("draft means")},
        }

    def leaflet(self, cards: list[ir.Rule], clearance: Clearance, running: Press) -> dict[str, Json]:
        book = self._book
        notes = [book.notes(card) for card in cards]
        entries = faq(book, cards, clearance)
        words = {key: book.language.say(key) for key in ("new cards", "questions", "no questions")}
        usual = Look().to_json()["font"]
        self._refuse(list(self._boxes(running, "the leaflet", "".join(_texts([notes, entries])), usual)))
        edition = book.program.edition and book.language.say(
            "in edition", edition=book.language.option(book.program.edition)
        )
        subtitle = ", ".join(filter(None, (book.language.say("expansion of", game=book.title), edition)))
        name = next(filter(None, map(self.looks.name_of, cards)), words["new cards"])
        return {"notes": notes, "faq": entries, "words": words, "name": name, "subtitle": subtitle}

    def inspect(self, running: Press) -> None:
        data, code = self.data(self._cards), self._book.language.code
        overflowing = sorted(set(map(tuple, running.queried("card-pages", data, "overflow"))))
        problems = [
            f"{_place(card)}: the {part} of {card.name} does not fit on a card in `{code}`; shorten it"
            for card, part in ((self._cards[index], part) for index, part in overflowing)
        ]
        if problems:
            raise BadInput("\n".join(problems))
        self._refuse(list(self._glyphs(running, data)))

    def _glyphs(self, running: Press, data: dict[str, Json]) -> Iterator[str]:
        """Gives what no font can draw. What only another font can is a remark."""
        parts = {"title-font": ("name", "kind"), "font": ("text", "flavour", "set")}
        for number, look in enumerate(data["looks"]):
            faces = [
                (card, face) for card, face in zip(self._cards, data["cards"], strict=True) if face["look"] == number
            ]
            for role, keys in parts.items():
                texts = {f"{_place(card)}: {card.name}": "".join(face[key] for key in keys) for card, face in faces}
                if role == "title-font" and not look["back-picture"]:
                    texts["the back"] = self._book.title
                lacking = running.without_glyph("".join(texts.values()), look[role], or_any=False)
                nowhere = running.without_glyph("".join(lacking), look[role], or_any=True)
                for where, text in texts.items():
                    if borrowed := _named(text, lacking - nowhere):
                        self.remarks.append(
                            f"{where}: {look[role]['font']} has no glyph for {borrowed}; another font stands in"
                        )
                    if boxes := _named(text, nowhere):
                        yield _no_glyph(where, boxes)

    def _boxes(self, running: Press, where: str, text: str, font: dict[str, Json]) -> Iterator[str]:
        if boxes := _named(text, running.without_glyph(text, font, or_any=True)):
            yield _no_glyph(where, boxes)

    def _refuse(self, problems: list[str]) -> None:
        if problems and not self.is_draft:
            raise BadInput("\n".join(problems))
        self.remarks += problems


def _place(card: ir.Rule) -> str:
    return f"{short_path(card.place.path)}:{card.place.line}"


def _texts(data: Json) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    for part in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _texts(part)


def _named(text: str, letters: set[str]) -> str:
    found = [letter for letter in dict.fromkeys(text) if letter in letters]
    names = [f"{each} (U+{ord(each):04X} {unicodedata.name(each, '').lower()}".rstrip() + ")" for each in found]
    return ", ".join(names[:_MOST_LETTERS_NAMED] + ["…"] * (len(names) > _MOST_LETTERS_NAMED))


def _no_glyph(where: str, letters: str) -> str:
    return f"{where}: no font here has a glyph for {letters}, which would print as a box"


def _with_bleed_boxes(pdf: bytes) -> bytes:
    """Typst writes a TrimBox, and leaves the BleedBox unsaid. Printers' checks ask for both."""
    from pypdf import PdfWriter

    writer, written = PdfWriter(clone_from=io.BytesIO(pdf)), io.BytesIO()
    writer.pdf_header = pdf[: len("%PDF-1.7")]
    for page in writer.pages:
        page.bleedbox = page.mediabox
    writer.write(written)
    return written.getvalue()
