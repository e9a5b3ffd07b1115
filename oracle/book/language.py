"""Gives each text in the book's language, and keeps a list of those that it had to give in another."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from oracle.book.arrangement import Arrangement
from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.locations import short_path
from oracle.language.text import listed
from oracle.wording.catalogues import Translator
from oracle.wording.patterns import filled
from oracle.wording.phrases import polished
from oracle.wording.tables import Table, items, read_tables

ENGLISH = "en"

_PHRASES = Path(__file__).parent / "phrases"
_OWN_TABLES = ("book", "mending")
_GAME_TABLES = ("book", "opening", "chapters", "terms", "cases", "names", "phrases", "wordings", "checks")


class Language:
    def __init__(self, code: str, folders: Iterable[Path], arrangement: Arrangement) -> None:
        """Each of the folders may translate what it holds, in a file such as `book.fr.toml`."""
        self.code = code
        self.missing: dict[str, None] = {}
        self._english, self._own = _own_phrases(ENGLISH), _own_phrases(code)
        self.has_phrases = bool(self._own["book"])
        if not self.has_phrases:
            self.lacks("the book's own headings and sentences")
        self.files = [folder / f"book.{code}.toml" for folder in folders]
        self._game: dict[str, Table] = {name: {} for name in _GAME_TABLES}
        for file in self.files:
            for name, table in read_tables(file, _GAME_TABLES).items():
                self._game[name] |= table
                self._refuse_strange_phrases(file, table if name == "phrases" else {})
        self._refuse_strange_phrases(arrangement.file, arrangement.tables["phrases"])
        self._reworded = (arrangement.tables["phrases"] if code == ENGLISH else {}) | self._game["phrases"]

    def _refuse_strange_phrases(self, file: Path, phrases: Table) -> None:
        for key, wording in phrases.items():
            if not self.can_say(key):
                raise BadInput(f"{file}: under [phrases], {unknown('phrase', key, self._english['book'])}")
            for hole in re.findall(r"\{\w+\}", wording):
                if hole not in (usual := self._english["book"][key]):
                    raise BadInput(f'{file}: under [phrases], `{key}` has no {hole}; it is usually "{usual}"')

    def lacks(self, what: str) -> None:
        self.missing[what] = None

    def table(self, name: str) -> Table:
        return self._english[name] | self._own[name] | (self._reworded if name == "book" else {})

    def say(self, key: str, /, **values: object) -> str:
        if key in self._reworded:
            return filled(self._reworded[key], {f"{{{hole}}}": str(value) for hole, value in values.items()})
        return (self._own["book"].get(key) or self._english["book"][key]).format(**values)

    def can_say(self, key: str) -> bool:
        return key in self._english["book"]

    def listed(self, items: Iterable[str]) -> str:
        return listed(list(items), self.say("and"))

    def figure(self, number: float, decimals: int = 0) -> str:
        marks = {ord(","): self.say("thousands mark"), ord("."): self.say("decimal mark")}
        return f"{number:,.{decimals}f}".translate(marks)

    def mended(self, sentence: str) -> str:
        """Filling holes breaks contractions and elisions."""
        for broken, whole in self._own["mending"].items():
            sentence = re.sub(broken, whole, sentence)
        return polished(self.code, sentence)

    def name(self, rule: ir.Rule) -> str:
        if self.code != ENGLISH and self.code not in rule.names:
            self.lacks(_about("name", rule))
        return rule.names.get(self.code, rule.name)

    def text(self, rule: ir.Rule) -> str:
        if self.code not in rule.texts:
            self.lacks(_about("text", rule))
        return rule.texts.get(self.code) or rule.texts.get(ENGLISH) or next(iter(rule.texts.values()), "")

    def notes(self, rule: ir.Rule) -> list[str]:
        own, fullest = rule.notes.get(self.code, []), max(rule.notes.values(), key=len, default=[])
        if len(own) < len(fullest):
            self.lacks(_about("note", rule))
        return own or fullest

    def entry(self, table: str, key: str, english: str) -> str:
        """A chapter's title, a term or the point of a case."""
        if self.code != ENGLISH and key not in self._game[table]:
            self.lacks(f"`{key}` under [{table}] in book.{self.code}.toml")
        return self._game[table].get(key, english)

    def named(self, english: str) -> str:
        """A part of the board."""
        return self.entry("names", english, english)

    def option(self, key: str) -> str:
        """An edition, a reading or one of its options. A year, a number or this language's code needs no other name."""
        is_a_word = key != self.code and any(map(str.isalpha, key))
        return self.named(key) if is_a_word else self._game["names"].get(key, key)

    def filed(self, name: str) -> str:
        """As an index has it: "Finish, the"."""
        for article in items(self.say("articles")):
            opening = article if article.endswith("'") else f"{article} "
            if name.lower().replace("’", "'").startswith(opening) and (rest := name[len(opening) :]):
                return f"{rest[0].upper()}{rest[1:]}, {article}"
        return name

    def translator(self, names: Mapping[str, str]) -> Translator:
        """For the checker's messages. `names` has what stands in them and is no English."""

        def lacks(template: str) -> None:
            self.lacks(f"`{template}` under [checks] in book.{self.code}.toml")

        return Translator(self.code, names, self._game["checks"], lacks)


def _own_phrases(code: str) -> dict[str, Table]:
    """The what-if page and the printed cards keep theirs in folders of their own."""
    tables = read_tables(_PHRASES / f"{code}.toml", _OWN_TABLES)
    for part in ("what-if", "print"):
        tables["book"] = tables["book"] | read_tables(_PHRASES / part / f"{code}.toml", ("book",))["book"]
    return tables


def _about(label: str, rule: ir.Rule) -> str:
    return f"the `{label}` of {rule.name} ({short_path(rule.place.path)}:{rule.place.line})"
