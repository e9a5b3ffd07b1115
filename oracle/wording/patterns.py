"""The catalogues of a read-back: patterns such as `trip {racers}`, and the plain words for each.

A wording fills its holes by name. `[trip|trips|trip]` agrees with the hole before it: with me, with one other, with
several. Right after a hole, it makes that hole its subject. `[space|spaces]` agrees with a number.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from oracle.language import ir
from oracle.language.program import Program
from oracle.language.words import Pattern, Slot, normal
from oracle.wording.phrases import polished
from oracle.wording.tables import Table, read_tables

ME, ONE, SEVERAL = range(3)

_OWN = Path(__file__).parent / "plain"
_HOLE = re.compile(r"\{\w+\}")
_KEY_PART = re.compile(r"\{\w+\}|'s\b|[<>!]=|\w+(?:[-/][\w=]+)*|\S")
_WORDING_PART = re.compile(r"\{(\w+)\}( (?=\[[^]|]*\|[^]|]*\|))?|\[([^]|]*(?:\|[^]|]*){1,2})\]")
_POSSESSED = re.compile(r"(\{\w+\})'s ([\w ]+)$")
_NO_PATTERNS = ("shapes", "mending", "unsaid", "ends")


@dataclass(frozen=True)
class Said:
    text: str
    person: int = ONE
    # Where they differ: as the subject of a verb, and with its verb denied.
    subject: str = ""
    denied: str = ""
    # What its wordings leave unsaid, and the phrases in it that have no translation.
    remarks: tuple[str, ...] = ()
    lacking: tuple[str, ...] = ()


@dataclass(frozen=True)
class Entry:
    pattern: Pattern
    wording: str
    remarks: tuple[str, ...] = ()
    # From a book's `[wordings]`, which speak of a card's racer by name.
    is_impersonal: bool = False
    lacking: tuple[str, ...] = ()


def filled(wording: str, holes: Mapping[str, str]) -> str:
    return _HOLE.sub(lambda hole: holes.get(hole[0], hole[0]), wording)


def pattern_of(key: str) -> Pattern:
    parts: list[tuple[str, ...] | Slot] = []
    for part in _KEY_PART.findall(key.replace("’", "'")):
        if _HOLE.fullmatch(part):
            parts.append(Slot((part[1:-1],), ir.NUMBER))
        elif "/" in part[1:]:
            parts.append(tuple(word for form in part.split("/") for word in normal(form)))
        else:
            parts += ((word,) for word in normal(part))
    return Pattern(parts)


def entries(key: str, wording: str, remark: str = "", *, is_impersonal: bool = False) -> Iterator[Entry]:
    """`{racer}'s space` also stands for `the space of {racer}`."""
    for form in dict.fromkeys((key, _POSSESSED.sub(r"\2 of \1", key))):
        yield Entry(pattern_of(form), wording, (remark,) * bool(remark), is_impersonal)


def wordiest_first(found: Iterable[Entry]) -> list[Entry]:
    return sorted(found, key=lambda entry: -len(entry.pattern.literals))


class Catalogue:
    """For one language: the shapes of sentences, then the patterns that stand beside each folder of rules."""

    def __init__(self, lang: str, files: frozenset[Path], folders: tuple[Path, ...]) -> None:
        english, own = (_tables(_OWN / f"{each}.toml") for each in ("en", lang))
        self.lang, self.shapes = lang, english["shapes"] | own.get("shapes", {})
        self._mending = (own or english).get("mending", {})
        self.ends: Table = {}
        self.tables: dict[str, list[Entry]] = {"wordings": [], "names": [], "terms": []}
        for folder in reversed(folders):
            books = read_tables(folder / f"book.{lang}.toml", ("wordings",), has_others=True)["wordings"]
            for key, wording in books.items():
                self.tables["wordings"] += entries(key, wording, is_impersonal=True)
            tables = _tables(folder / f"plain.{lang}.toml")
            # A game may borrow a folder's words, and give them rules of its own.
            if (needed := tables.get("unsaid", {}).get("under")) and folder / needed not in files:
                del tables["unsaid"]
            self._add(tables)
        self._add(own)
        self.tables = {name: wordiest_first(found) for name, found in self.tables.items()}

    def _add(self, tables: dict[str, Table]) -> None:
        self.ends = tables.get("ends", {}) | self.ends
        for name in tables.keys() - _NO_PATTERNS:
            for key, wording in tables[name].items():
                remark = tables.get("unsaid", {}).get(key, "")
                self.tables.setdefault(name, []).extend(entries(key, wording, remark))

    def shaped(self, shape: str, *parts: Said) -> Said:
        return self.said(self.shapes[shape], {str(at): part for at, part in enumerate(parts)})

    def said(self, wording: str, holes: Mapping[str, Said]) -> Said:
        if _HOLE.fullmatch(wording) and wording[1:-1] in holes:
            return holes[wording[1:-1]]
        first = _WORDING_PART.match(wording)
        return Said(
            _inflected(wording, holes),
            denied=_inflected(wording, holes, self.shapes["denied verb"]) if first and first[2] else "",
            remarks=tuple(remark for hole in holes.values() for remark in hole.remarks),
            lacking=tuple(phrase for hole in holes.values() for phrase in hole.lacking),
        )

    def mended(self, text: str) -> str:
        """Filling holes breaks contractions, elisions and capitals."""
        for broken, whole in self._mending.items():
            text = re.sub(broken, whole, text)
        return polished(self.lang, text[:1].upper() + text[1:])


def _inflected(wording: str, holes: Mapping[str, Said], first_verb: str = "{0}") -> str:
    last = Said("")

    def part(found: re.Match[str]) -> str:
        nonlocal last, first_verb
        if found[1]:
            last = holes.get(found[1], Said(f"{{{found[1]}}}"))
            return f"{last.subject or last.text} " if found[2] else last.text
        if len(forms := found[3].split("|")) == 2:
            return forms[last.text != "1"]
        verb, first_verb = first_verb.replace("{0}", forms[last.person]), "{0}"
        return verb

    return _WORDING_PART.sub(part, wording)


def _tables(path: Path) -> dict[str, Table]:
    return {name: table for name, table in read_tables(path, (), has_others=True).items() if table}


@lru_cache(maxsize=16)
def catalogue_for(program: Program, folder: Path, lang: str) -> Catalogue:
    """`folder` is the card's own. It has the last word."""
    files = [Path(rule.place.path) for rule in program.rules]
    folders = (*(file.parent for file in files), Path(program.folder), folder)
    return Catalogue(lang, frozenset(files), tuple(reversed(dict.fromkeys(reversed(folders)))))
