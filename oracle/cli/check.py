"""`oracle check`."""

from pathlib import Path
from typing import Annotated

import typer

from oracle.cli.options import AsJson, Edition, Game, Lang, Readings, Selection, With
from oracle.cli.terminal import progress, show, show_json
from oracle.language.resources import DEFAULT_GAME


def check(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files or folders of new cards; the box if none.")] = None,
    cards: Annotated[str | None, typer.Option(metavar="A,B", help="The only other cards in play.")] = None,
    tracks: Annotated[list[str] | None, typer.Option("--track", metavar="NAME", help="The only tracks.")] = None,
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Verify new cards against the game's: loops, order conflicts and rules that can never fire."""
    from oracle.explain.report import report_json, report_text
    from oracle.verify.checker import run_checks
    from oracle.verify.subject import Subject

    program = Selection(game, edition, readings, extra, lang).load(also=paths or ())
    subject = Subject.of(program, paths or (), cards, tracks or ())
    with progress() as report_progress:
        report = run_checks(subject, report_progress)
    if as_json:
        show_json(report_json(report))
    else:
        show(report_text(report, lang))
    raise typer.Exit(report.exit_code)
