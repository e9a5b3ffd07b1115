"""The what-if page's form, and the script that holds its game."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import jinja2

from oracle.book.content import Book
from oracle.book.page_engines import page_engines
from oracle.book.proofs import digest, remembered
from oracle.compiled.journal import Entry
from oracle.compiled.protocol import Status
from oracle.engine.cases import Json
from oracle.engine.series import Phase
from oracle.language.messages import of_the_game
from oracle.language.program import BLANK
from oracle.wording.board import PAWN_COLOURS, inks_for
from oracle.wording.phrases import phrases_of

STYLES = ("oracle-what-if.css",)
SCRIPTS = ("oracle-position.js", "oracle-race.js", "oracle-form.js", "oracle-board.js", "oracle-what-if.js")

_FORM = Path(__file__).parent / "templates" / "what-if.html"


def form(book: Book) -> str:
    template = jinja2.Template(_FORM.read_text(encoding="utf-8"), autoescape=True)
    html: str = template.render(say=book.language.say, phrases=phrases_of(book.language.code))
    return html


def _digest(book: Book) -> str:
    request, files = book.request, [file.read_bytes() for file in book.files]
    return digest(book.meaning, files, book.language.code, request.switched, request.with_proofs)


def engines_of(book: Book) -> list[dict[str, Json]]:
    return remembered(f"engines {_digest(book)}", lambda: page_engines(book))


def game_script(book: Book, addresses: Mapping[str, str]) -> str:
    language, engines = book.language, engines_of(book)
    # Most parts are the same in every engine, and stand once.
    parts: dict[str, int] = {}
    numbered = [{key: parts.setdefault(json.dumps(part), len(parts)) for key, part in each.items()} for each in engines]
    laws = (law["text"] for engine in engines for law in engine["laws"])
    game = {
        "digest": _digest(book),
        "parts": list(map(json.loads, parts)),
        "engines": numbered,
        "editions": [
            {"key": edition, "name": language.option(edition), "readings": program.readings}
            for edition, program in book.editions.items()
        ],
        "readings": [_reading(book, name, options) for name, options in book.program.reading_options.items()],
        "addresses": addresses,
        "phrases": phrases_of(language.code) | {"blank": language.say("blank")},
        "words": language.table("book"),
        "elides": language.code == "fr",
        "blank": BLANK,
        "colours": PAWN_COLOURS,
        "cardColours": {name: [colour, *inks_for(colour)] for name, colour in book.boards.colours.items()},
        "lane": book.boards.lane_name,
        "laws": {law: book.verifier_says(of_the_game(law.removesuffix("."))) for law in laws},
        "opening": _opening(book),
        "protocol": {names.__name__: {each.name: each.value for each in names} for names in (Entry, Phase, Status)},
    }
    return f"const ORACLE_GAME = {json.dumps(game, separators=(',', ':'))};\n"


def _reading(book: Book, name: str, options: list[str]) -> dict[str, Json]:
    language = book.language
    blocks = (block.labels for block in book.sources.blocks("reading") if block.labels.name.lower() == name)
    return {
        "key": name,
        "name": language.option(name),
        "text": next(map(language.text, blocks), ""),
        "options": [[option, language.option(option)] for option in options],
    }


def _opening(book: Book) -> dict[str, Json]:
    """The page opens on the game's first example, or else on racers with no power."""
    chosen = (example for rule in book.contents.examples for example in book.examples_of(rule))
    own = (each for each in (*chosen, *book.cases) if each.is_under(book.program) and not each.case.readings)
    # With every twist, as a link that names none.
    positions = (replace(each.outcomes[0], without=()).position for each in own)
    racers = [{"card": BLANK, "at": 0}] * book.program.seats[0]
    return next(positions, {"edition": book.program.edition, "track": book.program.tracks[0].name, "racers": racers})
