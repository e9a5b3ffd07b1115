"""The sheet of card texts: how it is written, and how it is read however a spreadsheet has saved it."""

from __future__ import annotations

import contextlib
import csv
import hashlib
import io
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from oracle.authoring.labels import NAME, TEXT, Label, labels_of
from oracle.authoring.workbook import Spoilt, read_workbook, workbook_file
from oracle.book.sources import Written
from oracle.engine.saving import refuse_later_format
from oracle.language.decoding import Undecodable, decode
from oracle.language.errors import BadInput, nearest, unknown
from oracle.language.syntax import subtrees
from oracle.language.text import listed, normalized, read_bytes
from oracle.wording.spreadsheets import csv_file, printable, unguarded

FORMAT = 1
WORKBOOK = ".xlsx"

_CARD, _FOR, _STAMP = "card", "for", "stamp"
_SEPARATORS = ",;\t|"
_QUOTE_IT = "a text with a `{}` in it needs double quotes around it"
_LIKELY_ENCODINGS = ("windows-1252", "mac-roman", "windows-1250", "windows-1251", "cp850", "shift-jis", "gbk")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:[-_][a-z0-9]{2,8})*")

Column = str | Label
# Each row's line, and its cells.
Records = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    line: int
    card: str
    variant: str
    # Only the cells that are filled.
    labels: dict[Label, str]
    stamp: str
    spoilt: frozenset[Column | None] = frozenset()

    def was_exported_with(self, label: Label, text: str) -> bool:
        return _mark(label, text) in self.stamp.split(".")

    def is_as_exported(self, label: Label) -> bool:
        return self.was_exported_with(label, self.labels[label])


@dataclass
class Sheet:
    path: Path
    rows: list[Row] = field(default_factory=list)
    # The headings of the user's own columns, and whether there is anything else of theirs, such as a title.
    other_columns: list[str] = field(default_factory=list)
    has_remarks: bool = False
    warnings: list[str] = field(default_factory=list)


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


def sheet_file(blocks: Sequence[Written], separator: str | None) -> bytes:
    """With no separator, a workbook. A row's stamp holds the format, and a digest of each cell as it is exported."""
    labels = {label for block in blocks for label in labels_of(block)} | {Label(TEXT, "en")}
    ordered = sorted(labels, key=lambda label: (label.lang != "en", label.lang, label.kind))
    has_variants = any(map(variant_of, blocks))
    rows = [[_CARD, *[_FOR] * has_variants, *map(str, ordered), _STAMP]]
    for block in blocks:
        own = {label: as_exported(text) for label, text in labels_of(block).items()}
        stamp = ".".join([f"v{FORMAT}", *(_mark(*pair) for pair in own.items())])
        cells = (own.get(label, "") for label in ordered)
        rows.append([block.labels.name, *[variant_of(block)] * has_variants, *cells, stamp])
    return csv_file(rows, separator) if separator else workbook_file(rows)


def read_sheet(path: Path, encoding: str | None = None) -> Sheet:
    if path.suffix.lower() in (".xls", ".xlsm", ".ods", ".numbers"):
        raise BadInput(f"{path}: save this workbook as .xlsx, and import that")
    if path.suffix.lower() != WORKBOOK:
        return _read_csv(path, _decoded(path, encoding))
    if encoding:
        raise BadInput(f"{path}: a workbook needs no --encoding")
    book = read_workbook(path)
    headers = {name: at for name, rows in book.tabs.items() for at in _headers([cells for _, cells in rows])}
    if len(headers) > 1:
        raise BadInput(f"{path}: the tabs {listed(list(headers))} each have texts; put them on one, or in a file each")
    if not headers:
        raise _no_header(path)
    ((name, at),) = headers.items()
    sheet = _sheet(path, iter(book.tabs[name][at:]))
    sheet.has_remarks |= book.is_marked_up or at > 0 or sum(map(bool, book.tabs.values())) > 1
    return sheet


def _decoded(path: Path, encoding: str | None) -> str:
    data = read_bytes(path)
    try:
        text = normalized(decode(data, path, encoding or "utf-8"))
    except Undecodable as error:
        # Each likely encoding shows the first line that it has a say in, so that a reader can tell which is right.
        line = next((line for line in data.splitlines() if not line.isascii() and b"\0" not in line), b"")
        start = max(len(line) - len(line.lstrip(bytes(range(128)))) - 20, 0)
        shown = {name: line[start : start + 60].decode(name, "replace") for name in _LIKELY_ENCODINGS}
        options = "".join(f"\n  --encoding {name:<13} {printable(text)}".rstrip() for name, text in shown.items())
        advice = "save it as .xlsx or as CSV in UTF-8, or name the encoding in which it reads right"
        raise BadInput(f"{error.problem}; {advice}:{options}") from None
    except (LookupError, ValueError):
        raise BadInput(unknown("encoding", encoding or "", _LIKELY_ENCODINGS)) from None
    # A command that is run again on a sheet that has been saved anew would garble it.
    with contextlib.suppress(Undecodable):
        if text != normalized(decode(data, path)):
            raise BadInput(f"{path}: this is in UTF-8; leave --encoding out")
    return text


def _read_csv(path: Path, text: str) -> Sheet:
    lines = text.split("\n")
    separator, first = _find_header(path, lines)
    sheet = _sheet(path, _records(path, lines, first, separator), separator, lines)
    sheet.has_remarks |= any(line.strip(' ",;\t') for line in lines[: first - 1])
    return sheet


def _sheet(path: Path, records: Records, separator: str = "", lines: Sequence[str] = ()) -> Sheet:
    """The first record is the header. A CSV also has a separator, and its lines as they were typed."""
    first, headings = next(records)
    columns = [_column(heading, f"{path}:{first}") for heading in headings]
    if twice := [column for column in columns if column and columns.count(column) > 1]:
        raise BadInput(f"{path}:{first}: the column `{twice[0]}` stands twice")
    others = [tidy(heading) for heading, column in zip(headings, columns, strict=True) if tidy(heading) and not column]
    sheet = Sheet(path, other_columns=others)
    for line, cells in records:
        if cells != headings and (row := _add_row(sheet, line, columns, cells, separator)) and lines and not row.stamp:
            is_spaced = f"{separator} " in lines[first - 1]
            _look_for_cuts(sheet, line, columns, cells, separator, "" if is_spaced else lines[line - 1])
    return sheet


def _add_row(sheet: Sheet, line: int, columns: list[Column | None], cells: list[str], separator: str) -> Row | None:
    pairs = list(itertools.zip_longest(columns, cells, fillvalue=""))
    known = {column: tidy(unguarded(tidy(cell))) for column, cell in pairs if column}
    labels = {column: cell for column, cell in known.items() if isinstance(column, Label) and cell}
    stamp = known.get(_STAMP, "").lower()
    if version := re.match(r"v([0-9]{1,6})\b", stamp):
        refuse_later_format(sheet.path, int(version[1]), FORMAT)
    if (separator and any(map(tidy, cells[len(columns) :]))) or (labels and stamp and not version):
        advice = _QUOTE_IT.format(separator) if separator else "the column `stamp` should be left as it was exported"
        raise BadInput(f"{sheet.path}:{line}: the cells of this row do not line up with the header; {advice}")
    unread = (cell for column, cell in pairs if not column or not (labels or version))
    sheet.has_remarks |= any(map(tidy, unread))
    if not labels:
        return None
    spoilt = frozenset(column for column, cell in pairs if isinstance(cell, Spoilt))
    sheet.rows.append(Row(line, known.get(_CARD, ""), known.get(_FOR, ""), labels, stamp, spoilt))
    return sheet.rows[-1]


def _look_for_cuts(
    sheet: Sheet, line: int, columns: list[Column | None], cells: list[str], separator: str, typed: str
) -> None:
    """A separator in a text with no quotes cuts it, and only a stamp would show that the row has slipped."""
    for (column, text), (beside, rest) in itertools.pairwise(zip(columns, cells, strict=False)):
        if isinstance(column, Label) and column.kind == TEXT and tidy(text) and tidy(rest):
            if text[-1] not in ".!?" and f"{text}{separator} {rest}" in typed:
                advice = f"{_QUOTE_IT.format(separator)}, and another cell no space in front"
                raise BadInput(f"{sheet.path}:{line}: `{column}` seems to be cut before `{tidy(rest)}`; {advice}")
            if not beside:
                sheet.warnings.append(f"{sheet.path}:{line}: `{tidy(rest)}` stands after `{column}`, and is left out")


def _headers(rows: Iterable[list[str]]) -> list[int]:
    """The index of the first row that has a `card` column and one of names or texts, if there is one."""
    for at, cells in enumerate(rows):
        words = list(map(_words, cells))
        if [_CARD] in words and any(each[:1] in ([NAME], [TEXT]) for each in words):
            return [at]
    return []


def _no_header(path: Path) -> BadInput:
    return BadInput(f"{path}: there is no header row; it needs a column `card` and one such as `text en` or `name fr`")


def _find_header(path: Path, lines: list[str]) -> tuple[str, int]:
    """The separator, and the header's line."""
    for number, line in enumerate(lines, 1):
        if len(line) < csv.field_size_limit() and _CARD in line.lower():
            for separator in _SEPARATORS:
                if _headers(csv.reader([line], delimiter=separator, skipinitialspace=True)):
                    return separator, number
    raise _no_header(path)


def _records(path: Path, lines: list[str], first: int, separator: str) -> Records:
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
