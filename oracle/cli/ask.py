"""`oracle ask`."""

from pathlib import Path
from typing import Annotated

import typer

from oracle.cli.options import AsJson, Edition, Game, Lang, Readings, Selection, With
from oracle.cli.terminal import show, show_json
from oracle.engine.cases import read_cases
from oracle.engine.outcome import play
from oracle.explain.answers import answer_json, answer_text
from oracle.language.resources import DEFAULT_GAME


def ask(
    case: Annotated[Path, typer.Option("--case", metavar="FILE", help="A JSON file with one case or a list.")],
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Say what happens in a position, step by step."""
    cases = read_cases(case)
    program = Selection(game, edition, readings, extra, lang).load()
    outcomes = [play(program, each) for each in cases]
    if as_json:
        show_json([answer_json(outcome, lang) for outcome in outcomes])
    else:
        show("\n\n".join(answer_text(outcome, lang) for outcome in outcomes))
