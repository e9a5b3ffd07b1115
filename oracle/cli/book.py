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
_PAPERS = ("a4", "letter")


def book(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")],
    format: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="html, pdf for a booklet, or cards to cut out.",
            autocompletion=completion.one_of("html", "pdf", "cards"),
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
    from oracle.book.formats import files_of, pages_of
    from oracle.book.sources import Request

    format, paper = format.lower(), paper.lower()
    for what, given, known in (("format", format, _MAIN_FILES), ("paper", paper, _PAPERS)):
        if given not in known:
            raise BadInput(unknown(what, given, known))
    folder, main = Folder(out, format, force), _MAIN_FILES[format]
    folder.refuse_foreign([main])
    rules = Selection(game, edition, readings, extra, lang).ruleset()
    request = Request(game, edition, rules.readings, rules.extra, lang=lang, with_proofs=not no_proofs)
    try:
        with progress() as report:
            content = Book(request, report)
            folder.refuse_foreign(pages_of(content) if format == "html" else ())
            files = files_of(content, format, paper)
    except BrokenExample as error:
        show(f"{error}\nThis example no longer holds, so nothing was written. Mend the rule or the case.", error=True)
        raise typer.Exit(1) from None
    folder.write(files)
    missing = list(content.language.missing)
    for what in missing:
        show(f"warning: no `{lang}` translation of {what}", error=True)
    if as_json:
        show_json({"open": str(out / main), "files": list(files), "missing_translations": missing})
    else:
        show(f"Wrote {out / main}")
