"""The cards as they are written, for a list, a closer look or a spreadsheet."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from oracle.book.sources import Request, Sources, Written
from oracle.engine.cases import Json
from oracle.engine.rulesets import Ruleset
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.locations import rules_files, short_path
from oracle.language.program import BLANK
from oracle.language.text import name_key
from oracle.wording.columns import NARROWEST_TEXT, columns
from oracle.wording.read_back import beside_its_text, read_back, text_of


def is_path(word: str) -> bool:
    """Whether a word that could name a card names a file or a folder of cards instead."""
    return word.lower().endswith(".rules") or (os.path.isdir(word) and any(Path(word).rglob("*.rules")))


class Catalogue:
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset, self.program = ruleset, ruleset.program

    @cached_property
    def sources(self) -> Sources:
        return Sources(Request(self.ruleset.game, extra=self.ruleset.extra))

    def card_named(self, name: str) -> ir.Rule:
        if (card := self.program.card_named(name)) == ir.NO_CARD:
            raise BadInput(f"`{BLANK}` is a racer with no power, and has no card")
        return self.program.cards[card]

    def cards(self, names: Sequence[str] = (), paths: Sequence[Path] = ()) -> list[ir.Rule]:
        """Those that are named or stand in these files; all of them if there is neither."""
        if not names and not paths:
            return list(self.program.cards)
        files = {file.resolve() for path in paths for file in rules_files(path)}
        held = (card for card in self.program.cards if Path(card.place.path).resolve() in files)
        return list(dict.fromkeys((*map(self.card_named, names), *held)))

    def blocks(self, names: Sequence[str] = (), paths: Sequence[Path] = ()) -> list[Written]:
        """The same cards, with their wordings for every edition and reading."""
        keys = {name_key(self.card_named(name).name) for name in names}
        files = {file.resolve() for path in paths for file in rules_files(path)}
        return [
            block
            for block in self.sources.blocks("card")
            if not (names or paths) or name_key(block.labels.name) in keys or block.source.path.resolve() in files
        ]

    def to_json(self, card: ir.Rule, lang: str) -> Json:
        return {
            "card": card.name,
            "name": card.names.get(lang, card.name),
            "text": text_of(card, lang),
            "names": card.names,
            "texts": card.texts,
            "notes": card.notes,
            "basis": list(card.basis),
            "place": _place(card),
            "rules": self.sources.of(card).formal_text,
            "read_back": read_back(self.program, card.name, lang),
        }

    def in_full(self, card: ir.Rule, lang: str, width: int) -> str:
        name = card.names.get(lang, card.name)
        notes = card.notes.get(lang) or card.notes.get("en", [])
        prose = [f"* {note}" for note in notes]
        if not (rows := beside_its_text(self.program, card, lang)):
            prose.insert(0, text_of(card, lang))
        lines = [line for text in prose for line in textwrap.wrap(text, max(width - 2, NARROWEST_TEXT))]
        body = "\n\n".join(
            filter(None, (columns(rows, width - 2), "\n".join(lines), self.sources.of(card).formal_text))
        )
        return f"{name} ({_place(card)})\n{textwrap.indent(body, '  ')}"


def _place(card: ir.Rule) -> str:
    return f"{short_path(card.place.path)}:{card.place.line}"
