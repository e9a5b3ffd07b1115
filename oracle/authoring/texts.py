"""Card texts out to a spreadsheet and back, with nobody's work overwritten on either side."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from oracle.authoring.catalogue import Catalogue
from oracle.authoring.labels import NAME, Change, Label, labels_of
from oracle.authoring.sheet import WORKBOOK, Row, Sheet, as_exported, read_sheet, sheet_file, variant_of
from oracle.book.sources import Written
from oracle.engine.saving import Output, write_files
from oracle.language.errors import MAX_MISTAKES, BadInput, Several, unknown
from oracle.language.program import BLANK
from oracle.language.resources import RULES
from oracle.language.text import name_key
from oracle.wording.spreadsheets import printable

# In any language: `#NAME?`, `#¿NOMBRE?`, `#Н/Д`, `#NOM ?`, `####`, `Err:502`.
_FORMULA_ERROR = re.compile(r"#[¡¿]?[^\W\d][\w/.-]{0,20}(?: ?[?!？！])?|###+")
_NUMBERED_ERROR = re.compile(r"[^\W\d]+ ?:5[0-9]{2}|Err ?: ?[0-9]+")
# What a code page leaves of a word, or of words, in letters that it lacks.
_QUESTION_MARKS = re.compile(r"[^\W\d]\?+[a-z]|\?\? \?\?|^\?\?+$")


def export_texts(catalogue: Catalogue, blocks: Sequence[Written], path: Path, semicolons: bool, force: bool) -> None:
    if (suffix := path.suffix.lower()) not in (WORKBOOK, ".csv"):
        raise BadInput(f"{path}: --export writes a spreadsheet, so the name should end in .xlsx or .csv")
    if semicolons and suffix == WORKBOOK:
        raise BadInput("--semicolons goes with a .csv; a workbook has no separator")
    advice = "import it, export under another name, or replace it with --force"
    refusal = f"this holds something that the cards do not, so it is kept; {advice}"
    output = Output(path, lambda _: _is_spent(catalogue, path), refusal, force)
    write_files({output: sheet_file(blocks, None if suffix == WORKBOOK else ";" if semicolons else ",")})


def _is_spent(catalogue: Catalogue, path: Path) -> bool:
    """Whether all that was typed into this file has been imported."""
    try:
        sheet = read_sheet(path)
    except BadInput:
        return False
    sheet.rows = [row for row in sheet.rows if not all(map(row.is_as_exported, row.labels))]
    edits = Edits(catalogue, sheet)
    return not (edits.changes or edits.problems or sheet.other_columns or sheet.has_remarks)


@dataclass
class Edits:
    """What importing a sheet would do."""

    catalogue: Catalogue
    sheet: Sheet
    # Whether a cell replaces even a text that its writer may never have seen.
    force: bool = False
    changes: list[Change] = field(default_factory=list)
    # Cells that are as they were exported, while the card has changed since. The card's text stands.
    outdated: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        blocks = self.catalogue.blocks()
        self._variants: dict[str, list[Written]] = {}
        for block in blocks:
            self._variants.setdefault(name_key(block.labels.name), []).append(block)
        self._owners = {name_key(name): each.labels.name for each in blocks for name in each.labels.names.values()}
        self._owners |= {name_key(block.labels.name): block.labels.name for block in blocks}
        self._seen: dict[tuple[int, Label], Row] = {}
        for row in self.sheet.rows:
            try:
                block = self._block(row)
                for label in row.labels:
                    self._compare(row, block, label)
            except BadInput as error:
                self.problems.append(f"{self.sheet.path}:{row.line}: {error}")
                if len(self.problems) > MAX_MISTAKES:
                    return
        self._refuse_shared_names(blocks)

    def _block(self, row: Row) -> Written:
        if not row.card:
            raise BadInput("this row has a text, but nothing under `card`")
        if (title := self._owners.get(name_key(row.card))) is None:
            hint = "name your own cards' file or folder in the command; a card is renamed in its file, not here"
            raise BadInput(f"{unknown('card', row.card, dict.fromkeys(self._owners.values()))} ({hint})")
        variants = self._variants[name_key(title)]
        for block in variants:
            if name_key(variant_of(block)) == name_key(row.variant):
                return block
        known = " or ".join(f"`{variant_of(block)}`" if variant_of(block) else "empty" for block in variants)
        raise BadInput(f"for {title}, the column `for` should be {known}")

    def _compare(self, row: Row, block: Written, label: Label) -> None:
        new, old = row.labels[label], labels_of(block).get(label)
        earlier = self._seen.setdefault((id(block), label), row)
        if earlier.labels[label] != new:
            raise BadInput(f"line {earlier.line} has another `{label}` for {block.labels.name}; keep one of the two")
        if earlier is not row or (old is not None and as_exported(old) == new):
            return
        if old is not None and row.is_as_exported(label):
            self.outdated.append(Change(block, label, new))
        elif damage := _damage(new, as_exported(old or ""), label in row.spoilt):
            raise BadInput(f"`{label}` {damage}")
        elif old is not None and not (self.force or row.was_exported_with(label, as_exported(old))):
            cause = "has changed since the export, and so has its cell" if row.stamp else "is there already"
            cause += ", and the row has no stamp to show that its writer saw it" * (not row.stamp)
            both = f"\n  card:  {old}\n  sheet: {new}"
            raise BadInput(f"`{label}` of {block.labels.name} {cause}; to take the sheet's, add --force{both}")
        else:
            self.changes.append(Change(block, label, new))

    def _refuse_shared_names(self, blocks: list[Written]) -> None:
        """The game would no longer load."""
        renamed = {(id(change.block), change.label): change for change in self.changes if change.label.kind == NAME}
        taken = {name_key(block.labels.name): block.labels.name for block in blocks}
        for block in blocks:
            kept = (pair for pair in labels_of(block).items() if (id(block), pair[0]) not in renamed)
            taken |= {name_key(name): block.labels.name for label, name in kept if label.kind == NAME}
        for cell, change in renamed.items():
            key, title = name_key(change.new), change.block.labels.name
            owner = BLANK if key.rstrip("0123456789") == name_key(BLANK) else taken.setdefault(key, title)
            if name_key(owner) != name_key(title):
                where = f"{self.sheet.path}:{self._seen[cell].line}"
                self.problems.append(f"{where}: `{change.new}` is a name of {owner} already; give {title} another")


def _damage(new: str, old: str, is_spoilt: bool) -> str:
    """What a spreadsheet has done to a cell, if it is no longer what anybody typed."""
    is_no_hashtag = new == new.upper() or not new[-1].isalnum()
    if is_spoilt or (_FORMULA_ERROR.fullmatch(new) and is_no_hashtag) or _NUMBERED_ERROR.fullmatch(new):
        return f"is `{new}`: the spreadsheet took it for a formula or a figure; type it again with a ' in front"
    if printable(new) != new:
        return "holds a control character; type it again"
    pairs = zip(new, old, strict=False)
    is_old_text = len(new) == len(old) and all(a == b or (a == "?" and not b.isascii()) for a, b in pairs)
    if is_old_text or "\ufffd" in new or _QUESTION_MARKS.search(new):
        return f"has lost some of its letters, as `{new}`; save the sheet as .xlsx, or as CSV in UTF-8"
    return ""


def edits_to_import(catalogue: Catalogue, path: Path, encoding: str | None, force: bool) -> Edits:
    edits = Edits(catalogue, read_sheet(path, encoding), force)
    if edits.problems:
        raise Several(list(map(BadInput, edits.problems)))
    _refuse_built_in(catalogue, edits.changes)
    return edits


def _refuse_built_in(catalogue: Catalogue, changes: list[Change]) -> None:
    """A file that came with the program is changed only for someone who has given its path."""
    named = [path.resolve() for path in (Path(catalogue.ruleset.game), *catalogue.ruleset.extra)]
    for change in changes:
        file = change.block.source.path.resolve()
        if file.is_relative_to(RULES) and not any(map(file.is_relative_to, named)):
            advice = f"copy the folder {catalogue.program.folder}, and give the copy to --game"
            raise BadInput(f"{change.block.labels.name} is built in, so nothing was imported; to change it, {advice}")
