"""The CSV of card texts: how it is written, and how it is read however a spreadsheet has saved it."""

from __future__ import annotations

import csv
import hashlib
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from oracle.authoring.labels import NAME, TEXT, Label, labels_of
from oracle.book.sources import Written
from oracle.engine.saving import refuse_later_format
from oracle.language.errors import BadInput, nearest
from oracle.language.syntax import subtrees
from oracle.language.text import read_text
from oracle.wording.spreadsheets import csv_file, printable, unguarded

FORMAT = 1

_CARD, _FOR, _STAMP = "card", "for", "stamp"
_SEPARATORS = ",;\t|"
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:[-_][a-z0-9]{2,8})*")

Column = str | Label


@dataclass(frozen=True)
class Row:
    line: int
    card: str
    variant: str
    # Only the cells that are filled.
    labels: dict[Label, str]
    stamp: str

    def is_as_exported(self, label: Label) -> bool:
        return _mark(label, self.labels[label]) in self.stamp.split(".")


@dataclass
class Sheet:
    path: Path
    rows: list[Row] = field(default_factory=list)
    # The headings of the user's own columns, and whether there is anything else of theirs, such as a title.
    other_columns: list[str] = field(default_factory=list)
    has_remarks: bool = False


def tidy(text: str) -> str:
    """A text as it is compared and stored. A card's text is one line."""
    lines = (line.strip() for line in text.replace("\t", " ").splitlines())
    return unicodedata.normalize("NFC", " ".join(filter(None, lines)))


def as_exported(text: str) -> str:
    return tidy(printable(tidy(text)))


def variant_of(block: Written) -> str:
    parts = ["this game"] * bool(subtrees(block.node, "for_game"))
    parts += [f"edition {', '.join(block.editions)}"] * bool(block.editions)
    return " and ".join(parts + [f"reading {name} = {value}" for name, value in block.readings])


def _mark(label: Label, text: str) -> str:
    return hashlib.sha256(f"{label} {text}".encode()).hexdigest()[:8]


def sheet_file(blocks: Sequence[Written], separator: str) -> bytes:
    """A row's stamp holds the format, and a digest of each cell by which an import knows those that were edited."""
    labels = {label for block in blocks for label in labels_of(block)} | {Label(TEXT, "en")}
    ordered = sorted(labels, key=lambda label: (label.lang != "en", label.lang, label.kind))
    has_variants = any(map(variant_of, blocks))
    rows = [[_CARD, *[_FOR] * has_variants, *map(str, ordered), _STAMP]]
    for block in blocks:
        own = {label: as_exported(text) for label, text in labels_of(block).items()}
        stamp = ".".join([f"v{FORMAT}", *(_mark(*pair) for pair in own.items())])
        cells = (own.get(label, "") for label in ordered)
        rows.append([block.labels.name, *[variant_of(block)] * has_variants, *cells, stamp])
    return csv_file(rows, separator)


def read_sheet(path: Path) -> Sheet:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise BadInput(f"{path}: save this workbook as CSV, in UTF-8, and import that")
    text = read_text(path)
    separator, header_line = _find_header(path, text)
    lines = text.split("\n")
    records = _records(path, lines, header_line, separator)
    _, headings = next(records)
    columns = [_column(heading, f"{path}:{header_line}") for heading in headings]
    if twice := [column for column in columns if column and columns.count(column) > 1]:
        raise BadInput(f"{path}:{header_line}: the column `{twice[0]}` stands twice")
    others = [tidy(heading) for heading, column in zip(headings, columns, strict=True) if tidy(heading) and not column]
    sheet = Sheet(
        path, other_columns=others, has_remarks=any(line.strip(' ",;\t') for line in lines[: header_line - 1])
    )
    for line, cells in records:
        if cells != headings:
            _add_row(sheet, line, columns, cells, separator)
    return sheet


def _add_row(sheet: Sheet, line: int, columns: list[Column | None], cells: list[str], separator: str) -> None:
    known = {column: tidy(unguarded(tidy(cell))) for column, cell in zip(columns, cells, strict=False) if column}
    labels = {column: cell for column, cell in known.items() if isinstance(column, Label) and cell}
    stamp = known.get(_STAMP, "").lower()
    if version := re.match(r"v([0-9]{1,6})\b", stamp):
        refuse_later_format(sheet.path, int(version[1]), FORMAT)
    if any(map(tidy, cells[len(columns) :])) or (labels and stamp and not version):
        advice = f"a text with a `{separator}` in it needs double quotes around it"
        raise BadInput(f"{sheet.path}:{line}: the cells of this row do not line up with the header; {advice}")
    if labels:
        sheet.rows.append(Row(line, known.get(_CARD, ""), known.get(_FOR, ""), labels, stamp))
    unread = (cell for column, cell in zip(columns, cells, strict=False) if not column or not (labels or version))
    sheet.has_remarks |= any(map(tidy, unread))


def _find_header(path: Path, text: str) -> tuple[str, int]:
    """The separator, and the line of the first row that has a `card` column and one of names or texts."""
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) < csv.field_size_limit() and _CARD in line.lower():
            for separator in _SEPARATORS:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                words = [_words(cell) for cell in cells]
                if [_CARD] in words and any(each[:1] in ([NAME], [TEXT]) for each in words):
                    return separator, number
    raise BadInput(f"{path}: there is no header row; it needs a column `card` and one such as `text en` or `name fr`")


def _records(path: Path, lines: list[str], first: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    text = "\n".join(lines[first - 1 :])
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error:
        advice = 'a cell that begins with " has to end with one, and any " inside it is doubled'
        raise BadInput(f"{path}:{line}: this row cannot be read; {advice}") from None


def _words(heading: str) -> list[str]:
    return re.sub(r"[():.]|[-_](?<=^(?:name|text).)", " ", tidy(heading).lower()).split()


def _column(heading: str, where: str) -> Column | None:
    """None for a column of the user's own. One that only looks like ours is refused, lest its texts be left out."""
    first, *rest = _words(heading) or [""]
    if not rest and first in (_CARD, _FOR, _STAMP):
        return first
    has_language = len(rest) == 1 and _LANGUAGE.fullmatch(rest[0])
    if first in (NAME, TEXT):
        if not has_language:
            raise BadInput(f"{where}: the column `{tidy(heading)}` needs a language's code, as in `{first} de`")
        return Label(first, rest[0])
    if has_language and (kind := nearest(first, (NAME, TEXT), cutoff=0.55)):
        raise BadInput(f"{where}: no column `{tidy(heading)}`; did you mean `{kind} {rest[0]}`?")
    return None
