"""`oracle conform`."""

from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import completion
from oracle.cli.options import AsJson, Edition, Game, Lang, Readings, Selection, With
from oracle.cli.terminal import progress, show, show_json
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.resources import DEFAULT_GAME

_LONGEST_WAIT = 86_400
_MOST_RANDOM = 1_000_000


def conform(
    command: Annotated[
        str | None, typer.Option("--run", metavar="COMMAND", help="It reads a case a line, and answers in a line.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add a covering suite of cases to this file instead.")
    ] = None,
    cards: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Only these cards; all if not given.", autocompletion=completion.card_list),
    ] = None,
    tracks: Annotated[
        list[str] | None,
        typer.Option("--track", metavar="NAME", help="Only this track. Repeatable.", autocompletion=completion.tracks),
    ] = None,
    random_turns: Annotated[
        int, typer.Option("--random", metavar="N", help="How many random cases follow the aimed ones.")
    ] = 500,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same cases.")] = 0,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="How long to wait for one answer.")] = 10,
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Test another implementation of the game against the rules."""
    from oracle.conform import run
    from oracle.conform.command import Command
    from oracle.conform.report import coverage_json, coverage_text, report_json, report_text
    from oracle.conform.suite import Plan
    from oracle.engine.saved_cases import save_cases, saved_cases

    if (command is None) == (export is None) or (command is not None and not command.strip()):
        raise BadInput('give either --run "COMMAND" or --export FILE')
    if not 0 < timeout <= _LONGEST_WAIT:
        raise BadInput(f"--timeout is more than 0 and at most {_LONGEST_WAIT:,} seconds, not {timeout:g}")
    if not 0 <= random_turns <= _MOST_RANDOM:
        raise BadInput(f"--random runs from 0 to {_MOST_RANDOM:,}, not {random_turns:,}")
    ruleset = Selection(game, edition, readings, extra, lang).ruleset()
    program = ruleset.program
    named = [program.card_named(name) for name in (cards or "").split(",") if name.strip()]
    if cards is not None and not named:
        raise BadInput("--cards names no card; use `Blank` for none with a power")
    pool = sorted(set(named or range(len(program.cards))) - {ir.NO_CARD})
    wanted = set(map(program.track_named, tracks or ())) or set(program.tracks)
    plan = Plan(program, tuple(pool), tuple(each for each in program.tracks if each in wanted), seed, random_turns)

    if export:
        saved_cases(export)
        with progress() as advance:
            cases, coverage = run.covering_cases(plan, advance)
        added = len(save_cases(export, [case.to_json() for case in cases], ruleset.switched))
        if as_json:
            show_json({"cases": len(cases), "added": added, "coverage": coverage_json(plan, coverage)})
        else:
            show(f"{export}: {added:,} of the suite's {len(cases):,} cases were new, and have been added.")
            show(coverage_text(plan, coverage, lang))
        return
    with progress() as advance:
        report = run.conform(plan, Command(command or "", timeout), advance)
    if as_json:
        show_json(report_json(report))
    else:
        show(report_text(report, lang))
    raise typer.Exit(1 if report.disagreements or report.breakdowns else 0 if report.agreed else 3)
