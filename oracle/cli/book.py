"""`oracle book`."""

from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import completion
from oracle.cli.options import AsJson, Edition, Force, Game, Lang, Readings, Selection, With
from oracle.cli.terminal import progress, show, show_json
from oracle.language.errors import BadInput, unknown
from oracle.language.resources import DEFAULT_GAME

_MAIN_FILES = {"html": "index.html", "pdf": "rulebook.pdf", "cards": "cards.pdf"}
_MAIN_FILES |= {"card-pages": "card-pages.pdf", "leaflet": "leaflet.pdf"}
_PAPERS = ("a4", "letter")


def book(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")],
    format: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="html, pdf for a booklet, cards to cut out, card-pages for a printer, or an expansion's leaflet.",
            autocompletion=completion.one_of(*_MAIN_FILES),
        ),
    ] = "html",
    paper: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="a4 or letter. A booklet's page is half of it.",
            autocompletion=completion.one_of("a4", "letter"),
        ),
    ] = "a4",
    expansion: Annotated[bool, typer.Option("--expansion", help="Print only the cards of --with.")] = False,
    no_proofs: Annotated[bool, typer.Option("--no-proofs", help="A quick draft, without the verifier.")] = False,
    force: Force = False,
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Make the annotated rulebook with its what-if page, a booklet, or cards to print."""
    from oracle.book.content import Book
    from oracle.book.examples import BrokenExample
    from oracle.book.folder import Folder
    from oracle.book.formats import made, pages_of
    from oracle.book.sources import Request

    format, paper = format.lower(), paper.lower()
    for what, given, known in (("format", format, _MAIN_FILES), ("paper", paper, _PAPERS)):
        if given not in known:
            raise BadInput(unknown(what, given, known))
    if expansion and format in ("html", "pdf"):
        raise BadInput("--expansion goes with --format cards, card-pages or leaflet")
    if (only_new := expansion or format == "leaflet") and not extra:
        raise BadInput(f"{'--expansion' if expansion else 'a leaflet'} needs the new cards: give --with PATH")
    folder, main = Folder(out, format, force), _MAIN_FILES[format]
    folder.refuse_foreign([main])
    rules = Selection(game, edition, readings, extra, lang).ruleset()
    request = Request(game, edition, rules.readings, rules.extra, lang=lang, with_proofs=not no_proofs)
    try:
        with progress() as report:
            content = Book(request, report)
            folder.refuse_foreign(pages_of(content) if format == "html" else ())
            result = made(content, format, paper, only_new=only_new)
    except BrokenExample as error:
        show(f"{error}\nThis example no longer holds, so nothing was written. Mend the rule or the case.", error=True)
        raise typer.Exit(1) from None
    if result.files:
        folder.write(result.files)
    missing = list(content.language.missing)
    for warning in (*(f"no `{lang}` translation of {what}" for what in missing), *result.warnings):
        show(f"warning: {warning}", error=True)
    for refusal in result.errors:
        show(refusal, error=True)
    if result.held:
        advice = "Mend the card, accept the finding with `oracle check --accept ID`, or make a draft with --no-proofs."
        show(advice if result.files else f"Nothing was written. {advice}", error=True)
    if as_json:
        opened = {"open": str(out / main) if result.files else None, "files": list(result.files)}
        show_json(opened | {"missing_translations": missing, "warnings": result.warnings, "not_printed": result.held})
    elif result.files:
        show(f"Wrote {out / main}")
    raise typer.Exit(1 if result.held else 0)
