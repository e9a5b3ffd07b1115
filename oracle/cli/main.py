"""The `oracle` command."""

from __future__ import annotations

import os
from typing import Annotated

import typer

from oracle import __version__
from oracle.cli.ask import ask
from oracle.cli.book import book
from oracle.cli.cards import cards
from oracle.cli.check import check
from oracle.cli.completion import REQUEST, answer_the_shell, completion
from oracle.cli.conform import conform
from oracle.cli.cookbook import cookbook
from oracle.cli.diff import diff
from oracle.cli.new import new
from oracle.cli.play import play
from oracle.cli.refusals import refusals
from oracle.cli.simulate import simulate
from oracle.cli.terminal import show
from oracle.cli.test import test

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (check, ask, diff, test, simulate, book, conform, play, cards, cookbook, completion):
    # Left to itself, the list of commands cuts each summary short.
    app.command(short_help=(command.__doc__ or "").split("\n")[0])(command)
app.add_typer(new, name="new")


def _show_version(wanted: bool) -> None:
    if wanted:
        show(f"oracle {__version__}")
        raise typer.Exit


@app.callback(epilog="To begin: oracle new card NAME")
def _oracle(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """A rules oracle for race board games: check a new card, or ask what happens."""


def main(arguments: list[str] | None = None) -> None:
    if os.environ.get(REQUEST):
        answer_the_shell(app)
    with refusals():
        app(arguments, prog_name="oracle")
