"""`oracle cards`."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oracle.cli import completion
from oracle.cli.options import AsJson, Edition, Force, Game, Lang, Readings, Selection, With
from oracle.cli.terminal import show, show_json
from oracle.engine.cases import Json
from oracle.language.errors import BadInput
from oracle.language.resources import DEFAULT_GAME

if TYPE_CHECKING:
    from oracle.authoring.labels import Change
    from oracle.authoring.texts import Edits

_WIDEST = 120


def cards(
    which: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CARD|PATH]...",
            help="Cards to show in full, or files and folders of your own to list; all cards if none.",
            autocompletion=completion.cards,
        ),
    ] = None,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Write their texts, as .xlsx or .csv.")] = None,
    semicolons: Annotated[bool, typer.Option("--semicolons", help="Export with ; between the cells.")] = False,
    sheet: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Put edited names and texts into the cards.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="That of a CSV that is not in UTF-8.")] = None,
    force: Force = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what the import would change.")] = False,
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """List or show cards, or carry their names and texts to and from a spreadsheet."""
    from oracle.authoring.catalogue import Catalogue, is_path
    from oracle.wording.columns import columns
    from oracle.wording.read_back import text_of

    paths = [Path(word) for word in which or () if is_path(word)]
    names = [word for word in which or () if not is_path(word)]
    if sheet and (export or names):
        raise BadInput("--import goes with neither --export nor cards' names; it takes every row of the sheet")
    if (semicolons and not export) or ((dry_run or encoding) and not sheet):
        raise BadInput("--semicolons goes with --export, and --dry-run and --encoding with --import")
    catalogue = Catalogue(Selection(game, edition, readings, extra, lang).ruleset(also=paths))
    if sheet:
        from oracle.authoring.texts import edits_to_import

        return _import(edits_to_import(catalogue, sheet, encoding, force), dry_run, as_json)
    if export:
        from oracle.authoring.texts import export_texts

        blocks = catalogue.blocks(names, paths)
        export_texts(catalogue, blocks, export, semicolons, force)
        written = {"file": str(export), "rows": len(blocks)}
        return show_json(written) if as_json else show(f"Rows written to {export}: {len(blocks)}.")
    chosen = catalogue.cards(names, paths)
    if as_json:
        show_json([catalogue.to_json(card, lang) for card in chosen])
    elif names:
        show("\n\n".join(catalogue.in_full(card, lang, page_width()) for card in chosen))
    else:
        pairs = [(card.names.get(lang, card.name), text_of(card, lang)) for card in chosen]
        show(columns(pairs, page_width()) or "There are no cards.")


def page_width() -> int:
    return min(shutil.get_terminal_size((_WIDEST, 0)).columns - 1, _WIDEST)


def _import(edits: "Edits", dry_run: bool, as_json: bool) -> None:
    from oracle.authoring.labels import changed_files
    from oracle.engine.saving import write_files

    files = changed_files(edits.changes)
    if not dry_run:
        write_files(files)
    changed, outdated = list(map(_described, edits.changes)), list(map(_described, edits.outdated))
    for warning in edits.sheet.warnings:
        show(f"warning: {warning}", error=True)
    if as_json:
        return show_json({"changed": changed, "outdated": outdated, "ignored_columns": edits.sheet.other_columns})
    for each in changed:
        was = "" if each["old"] is None else f"\n  - {each['old']}"
        show(f"{each['file']}: {each['card']}, {each['label']}{was}\n  + {each['new']}")
    for each in outdated:
        advice = "to import it all the same, clear the row's stamp and add --force"
        show(
            f"Kept {each['card']}, {each['label']}: the card has changed since the export, the cell has not; {advice}."
        )
    if edits.sheet.other_columns:
        show(f"Columns that were not read: {', '.join(edits.sheet.other_columns)}.")
    show(f"Names and texts {'to change' if dry_run else 'changed'}: {len(changed)}.")


def _described(change: "Change") -> Json:
    where = {"card": change.block.labels.name, "file": str(change.block.source.path), "label": str(change.label)}
    return where | {"old": change.old, "new": change.new}
