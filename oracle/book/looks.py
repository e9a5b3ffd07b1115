"""How printed cards look: the colours, fonts and back that a `print.toml` beside them sets."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from oracle.book.artwork import Asset, Font, Missing, Picture, pixels_for, read_font, read_picture
from oracle.engine.cases import Json
from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.locations import short_path
from oracle.wording.board import inks_for
from oracle.wording.tables import Table, read_tables

FILE_NAME = "print.toml"
# In millimetres, as print/card.typ has them. A back's picture runs into the bleed.
ART_SIZE, BACK_SIZE = (56, 34), (69, 94)
LEAST_DPI = 300

_COLOUR = re.compile(r"#([0-9a-fA-F]{3}){1,2}")
_SETTINGS = ("border", "paper", "ink", "title", "back", "font", "title font")
_Read = TypeVar("_Read")


@dataclass(frozen=True)
class Look:
    border: str = "#a22c20"
    paper: str = "#fffaf0"
    # Unless they are given, the colours of words are chosen to stand out.
    ink: str = ""
    title: str = ""
    back: str | Picture = "#26323a"
    font: Font | None = None
    title_font: Font | None = None

    @property
    def assets(self) -> list[Asset]:
        return [each for each in (self.back, self.font, self.title_font) if isinstance(each, Asset)]

    def to_json(self) -> dict[str, Json]:
        def face(font: Font | None, weight: int) -> dict[str, Json]:
            if not font:
                return {"font": "Libertinus Serif", "weight": weight}
            return {"font": font.family, "weight": font.weight, "style": font.style}

        colour = self.back if isinstance(self.back, str) else Look.back
        assert isinstance(colour, str)
        return {
            "border": self.border,
            "paper": self.paper,
            "ink": self.ink or inks_for(self.paper)[1],
            "title": self.title or inks_for(self.border)[1],
            "back": colour,
            "on-back": "#e5c477" if inks_for(colour)[1] == "#fff" else inks_for(colour)[1],
            "back-picture": self.back.file if isinstance(self.back, Picture) else None,
            "font": face(self.font, 400),
            "title-font": face(self.title_font or self.font, 700),
        }


# A twist must not be shuffled in with the racers.
_TWIST = Look(border="#1f5f5b", back="#3d2a4d")


class Looks:
    """What falls short is added to `remarks`. Only a draft goes without a picture or font that is missing."""

    def __init__(self, roots: Sequence[Path], lang: str, is_draft: bool) -> None:
        self._roots = [path.resolve() if path.is_dir() else path.resolve().parent for path in roots]
        self._lang, self._is_draft = lang, is_draft
        self._looks: dict[tuple[Path | None, bool], Look] = {}
        self.remarks: list[str] = []

    def _file_of(self, card: ir.Rule) -> Path | None:
        """The nearest one, from the card's folder up to the folder that the user named."""
        folders = Path(card.place.path).resolve().parents
        within = (each for each in folders if any(map(each.is_relative_to, self._roots)))
        return next((each / FILE_NAME for each in within if (each / FILE_NAME).is_file()), None)

    def name_of(self, card: ir.Rule) -> str:
        """That of its expansion, if it has one."""
        names = _tables(self._file_of(card))["name"]
        return names.get(self._lang) or names.get("en") or next(iter(names.values()), "")

    def of(self, card: ir.Rule) -> Look:
        key = file, is_twist = self._file_of(card), card.is_twist
        if key not in self._looks:
            look, tables = _TWIST if is_twist else Look(), _tables(file)
            shared = {name: value for name, value in tables["cards"].items() if name not in ("border", "back")}
            settings = shared | tables["twists"] if is_twist else tables["cards"]
            self._looks[key] = replace(look, **dict(self._values(file, settings))) if file else look
        return self._looks[key]

    def _values(self, file: Path, settings: Table) -> Iterator[tuple[str, Json]]:
        for name, written in settings.items():
            where, value = f"{short_path(str(file))}: the {name}", written.strip()
            if name.endswith("font"):
                found: object = self._read(read_font, file, value, where)
            elif name == "back" and not value.startswith("#") and "." in value:
                found = self._picture(file, value, where, BACK_SIZE)
            elif _COLOUR.fullmatch(value):
                found = value if len(value) > len("#rgb") else "#" + "".join(digit * 2 for digit in value[1:])
            else:
                raise BadInput(f'{where} `{value}` is no colour; write one such as "#b3372b"')
            if found:
                yield name.replace(" ", "_"), found

    def art(self, card: ir.Rule) -> Picture | None:
        if not card.art:
            return None
        place, name = card.art
        where = f"{short_path(place.path)}:{place.line}: {card.name}'s picture"
        return self._picture(Path(place.path), name, where, ART_SIZE)

    def _picture(self, named_in: Path, name: str, where: str, size: tuple[float, float]) -> Picture | None:
        picture = self._read(read_picture, named_in, name, where)
        if picture and (dpi := picture.dpi(size)) < LEAST_DPI:
            needed = f"{LEAST_DPI} dpi takes {pixels_for(size, LEAST_DPI)} pixels"
            self.remarks.append(f"{where} `{name}` prints at {dpi} dpi, and will look blurred; {needed}")
        return picture

    def _read(self, reader: Callable[[Path, str], _Read], named_in: Path, name: str, where: str) -> _Read | None:
        try:
            return reader(named_in, name)
        except BadInput as error:
            if not (self._is_draft and isinstance(error, Missing)):
                raise BadInput(f"{where} {error}") from None
            self.remarks.append(f"{where} {error}")
            return None


def _tables(file: Path | None) -> dict[str, Table]:
    known = ("name", "cards", "twists")
    tables = read_tables(file, known) if file else {name: {} for name in known}
    for table in ("cards", "twists"):
        for setting in tables[table]:
            if setting not in _SETTINGS:
                raise BadInput(f"{file}: under [{table}], {unknown('setting', setting, _SETTINGS)}")
    return tables
