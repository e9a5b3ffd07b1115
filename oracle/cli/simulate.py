"""`oracle simulate`."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import completion
from oracle.cli.options import AsJson, Edition, Force, Game, Lang, Readings, Selection, With
from oracle.cli.terminal import progress, show, show_json
from oracle.language.errors import BadInput
from oracle.language.locations import rules_files
from oracle.language.program import Program
from oracle.language.resources import DEFAULT_GAME, RULES

_USUAL_RACES = 10_000


def simulate(
    races: Annotated[
        int | None, typer.Option(metavar="N", help=f"How many races; {_USUAL_RACES:,} if not given.")
    ] = None,
    games: Annotated[int | None, typer.Option(metavar="N", help="Play this many whole games instead.")] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same figures.")] = 0,
    cards: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="The pool; every card if not given.", autocompletion=completion.card_list),
    ] = None,
    racers: Annotated[int | None, typer.Option(metavar="K", help="The line-up's size; 5 if not given.")] = None,
    players: Annotated[
        int | None, typer.Option(metavar="N", help="With --games: how many play; 5 if not given.")
    ] = None,
    draft: Annotated[bool, typer.Option("--draft", help="With --games: draft the teams.")] = False,
    tracks: Annotated[
        list[str] | None,
        typer.Option(
            "--track", metavar="NAME", help="The track; all in turn if not given.", autocompletion=completion.tracks
        ),
    ] = None,
    policy: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="How players choose: lookahead, random, always or never.",
            autocompletion=completion.one_of("lookahead", "random", "always", "never"),
        ),
    ] = "lookahead",
    tune: Annotated[bool, typer.Option("--tune", help="Also try other values for each number of a new card.")] = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the table for a spreadsheet.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw a chart: .png, .svg or .pdf.")] = None,
    force: Force = False,
    workers: Annotated[int | None, typer.Option(metavar="N", help="How many cores to use; all if not given.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Play many races and say how strong each card is. A card from --with runs in every line-up."""
    from oracle.engine.saving import Output, write_files
    from oracle.search import batches as run
    from oracle.search.plan import Plan
    from oracle.simulate.files import CHART_FORMATS, chart, is_spreadsheet, spreadsheet, tuning_chart
    from oracle.simulate.report import simulation_json, simulation_text
    from oracle.wording.seals import is_sealed

    if races is not None and games is not None:
        raise BadInput("give --races or --games, not both")
    if games is None and (draft or players is not None):
        raise BadInput("--players and --draft go with --games; a single race has --racers")
    if players is not None and racers is not None:
        raise BadInput("give --players or --racers, not both")
    chart_format = plot.suffix[1:].lower() if plot else ""
    if plot and chart_format not in CHART_FORMATS:
        raise BadInput(f"{plot}: a chart's name ends in one of {', '.join(f'.{each}' for each in CHART_FORMATS)}")
    _check_outputs([path for path in (csv, plot) if path])
    table = csv and Output.own(csv, "a simulation's table", is_spreadsheet, force)
    picture = plot and Output.own(plot, "a simulation's chart", lambda old: is_sealed(old, chart_format), force)
    ruleset = Selection(game, edition, readings, extra, lang).ruleset()
    program = ruleset.program
    planned = Plan.as_asked if games is None else partial(Plan.of, whole_games=True, drafts=draft)
    plan = planned(
        program,
        next(count for count in (games, races, _USUAL_RACES) if count is not None),
        seed=seed,
        racers=racers if players is None else players,
        cards=None if cards is None else tuple(map(program.card_named, _names([cards]))),
        featured=_cards_in(extra or (), program),
        tracks=tuple(map(program.track_named, _names(tracks or ()))),
        policy=policy.lower(),
    )
    if tune and not plan.featured:
        raise BadInput("--tune tries the numbers of a new card; name its file with --with")
    with progress() as report:
        simulation = run.simulate(
            plan, workers=workers, scheduler=scheduler, progress=lambda played: report("Racing", played, plan.races)
        )
        tunings = []
        if tune:
            # It needs the parser, which is slow to import.
            from oracle.simulate import tuning

            is_sized = (races, games) != (None, None)
            tunings = tuning.tune(ruleset, plan, report, is_sized=is_sized, workers=workers, scheduler=scheduler)
    # The files come first, and neither they nor the printing can take the other down.
    try:
        files = {table: spreadsheet(simulation, lang)} if table else {}
        if picture:
            drawn = partial(tuning_chart, tunings) if tunings else partial(chart, simulation)
            files[picture] = drawn(lang, chart_format)
        write_files(files)
    finally:
        if as_json:
            show_json(simulation_json(simulation) | ({"tunings": tuning.tunings_json(tunings)} if tune else {}))
        else:
            show(simulation_text(simulation, lang) + (f"\n\n{tuning.tunings_text(tunings, lang)}" if tune else ""))


def _names(lists: Sequence[str]) -> list[str]:
    return [name.strip() for names in lists for name in names.split(",") if name.strip()]


def _cards_in(paths: Sequence[Path], program: Program) -> tuple[int, ...]:
    """Those of the files, and those that the files import from outside the game."""
    files = {file.resolve() for path in paths for file in rules_files(path)}
    homes = RULES.resolve(), Path(program.folder).resolve()

    def is_new(file: Path) -> bool:
        return file in files or not any(map(file.is_relative_to, homes))

    return tuple(card.card for card in program.cards if paths and is_new(Path(card.place.path).resolve()))


def _check_outputs(paths: Sequence[Path]) -> None:
    targets = [os.path.normcase(os.path.realpath(path)) for path in paths]
    if len(set(targets)) < len(paths):
        raise BadInput("--csv and --plot name the same file")
    for path, target in zip(paths, targets, strict=True):
        if target.lower().endswith(".rules"):
            raise BadInput(f"{path}: a table cannot take the place of a .rules file")
