"""`oracle ask`."""

from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import completion
from oracle.cli.options import AsJson, Edition, Game, Readings, Selection, With
from oracle.language.errors import BadInput
from oracle.language.resources import DEFAULT_GAME


def ask(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[QUESTION]", help='"A on 0, B on 2; A rolls 5" or "does A trip if it passes B?"'),
    ] = None,
    case: Annotated[Path | None, typer.Option(metavar="FILE", help="A JSON file of cases, in place of words.")] = None,
    why: Annotated[
        str | None,
        typer.Option(metavar="CARD", help="Say why this power fired, or why not.", autocompletion=completion.cards),
    ] = None,
    odds: Annotated[bool, typer.Option("--odds", help="Give the exact odds of each outcome of the turn.")] = False,
    win: Annotated[bool, typer.Option("--win", help="Give each racer's chance of winning from here.")] = False,
    policy: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="With --odds or --win, how open choices are made: lookahead, random, always or never.",
            autocompletion=completion.one_of("lookahead", "random", "always", "never"),
        ),
    ] = None,
    can_win: Annotated[
        str | None,
        typer.Option(metavar="RACER", help="Say whether it can still win from here.", autocompletion=completion.cards),
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Add the answer to this file of cases.")] = None,
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Annotated[
        str | None, typer.Option(metavar="CODE", help="The language of the answer; the question's if not given.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question about the rules, with the turn that shows it."""
    from oracle.ask.asking import Wishes
    from oracle.cli.answering import answer
    from oracle.engine.cases import read_cases
    from oracle.engine.saved_cases import saved_cases

    if bool(words) == bool(case):
        raise BadInput("give a question in words or --case FILE" + ", not both" * bool(case))
    if save and win:
        raise BadInput("--save keeps turns, and --win shows none")
    if save:
        saved_cases(save)
    cases, question = read_cases(case) if case else [], " ".join(words or ())
    wishes = Wishes(lang and lang.lower(), why, odds, win, can_win, policy and policy.lower())
    ruleset = Selection(game, edition, readings, extra, wishes.lang or "en").ruleset()
    raise typer.Exit(answer(ruleset, cases if case else question, wishes, as_json, save))
