"""`oracle check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from oracle.cli import completion
from oracle.cli.options import AsJson, Edition, Force, Game, Lang, Readings, Selection, With
from oracle.cli.terminal import progress, show, show_json
from oracle.language.errors import BadInput
from oracle.language.resources import DEFAULT_GAME

if TYPE_CHECKING:
    from oracle.check.findings import Finding

_MOST_EFFORT = 1000


def check(
    ctx: typer.Context,
    paths: Annotated[list[Path] | None, typer.Argument(help="Files or folders of new cards; the box if none.")] = None,
    cards: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="The only other cards in play.", autocompletion=completion.card_list),
    ] = None,
    tracks: Annotated[
        list[str] | None,
        typer.Option("--track", metavar="NAME", help="The only tracks.", autocompletion=completion.tracks),
    ] = None,
    deep: Annotated[
        bool, typer.Option("--deep", help="Play and prove eight times as much, and under every edition.")
    ] = False,
    effort: Annotated[float, typer.Option(metavar="FACTOR", help="Multiply the solver's limit.")] = 1,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")] = None,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Record a finding as known, or `seating` for all of those. Repeatable."),
    ] = None,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Why you accept it.")] = None,
    repair: Annotated[bool, typer.Option("--repair", help="Search small edits that remove the findings.")] = False,
    apply: Annotated[int | None, typer.Option(metavar="N", help="Write this repair into its file.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Add the witnesses to this file of cases.")] = None,
    page: Annotated[Path | None, typer.Option("--report", metavar="FILE.html", help="Draw the findings.")] = None,
    force: Force = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="Give each scope, and lay out the notes.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again at each save, until Ctrl-C.")] = False,
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Verify new cards against the game's: loops, stalls, conflicts, dead rules, promises and wording."""
    from oracle.engine.saving import Output, write_files
    from oracle.wording.seals import is_sealed, sealed

    paths = paths or []
    _refuse_bad_options(effort, accept, reason, page)
    if watch and (as_json or accept):
        raise BadInput("--watch goes with neither --json nor --accept")
    if repair or apply is not None:
        _refuse_bad_repair(paths, apply, watch, deep)
    drawn = page and Output.own(page, "a check's report", lambda old: is_sealed(old, "html"), force)
    if watch:
        _watch(ctx, game, paths, extra or [])

    from oracle.check.acceptance import Acceptances
    from oracle.check.checker import run_checks
    from oracle.check.report import report_json, report_text
    from oracle.check.report_page import report_html
    from oracle.check.subject import Subject
    from oracle.engine.saved_cases import save_cases, saved_cases

    ruleset = Selection(game, edition, readings, extra, lang).ruleset(also=paths)
    subject = Subject.of(ruleset.program, paths, cards, tracks or (), deep=deep, effort=effort, ruleset=ruleset)
    acceptances = Acceptances(paths)
    if accept:
        acceptances.refuse_unwritable()
    if save:
        saved_cases(save)

    mending = None
    if repair or apply is not None:
        from oracle.cli.repair import Mending

        mending = Mending(subject, apply, lang)

    def announce(finding: "Finding") -> None:
        if finding.severity != "note" and not as_json and acceptances.applied_to(finding).accepted is None:
            show(f"Found so far: {finding.message}", error=True)

    with progress() as report_progress:
        report = run_checks(subject, report_progress, scheduler, announce)
    notices = []
    if accept:
        notices.append(f"Accepted in {acceptances.accept(report.findings, accept, reason or 'No reason given.')}.")
    report.findings = list(map(acceptances.applied_to, report.findings))
    # The files come first, and neither they nor the printing can take the other down.
    try:
        if save:
            cases = [case.to_json() for each in report.findings for case in (each.witness, each.other) if case]
            notices.append(f"Cases added to {save}: {len(save_cases(save, cases, ruleset.switched))}.")
        if drawn:
            write_files({drawn: sealed(report_html(report, lang).encode(errors="xmlcharrefreplace"), "html")})
    finally:
        for notice in notices:
            show(notice, error=True)
        if not as_json and apply is None:
            show(report_text(report, lang, verbose))
        elif not mending:
            show_json(report_json(report, lang))
    raise typer.Exit(mending.run(report, as_json) if mending else report.exit_code)


def _watch(ctx: typer.Context, game: str, paths: list[Path], extra: list[Path]) -> NoReturn:
    from oracle.check.acceptance import acceptance_files
    from oracle.cli.watch import run_at_each_save
    from oracle.language.locations import game_file, rules_files

    # A misspelt path is refused now, rather than waited for.
    for path in (*paths, *extra):
        rules_files(path)
    options = []
    for option in ctx.command.params:
        if option.name and option.name not in ("paths", "watch"):
            given, flag = ctx.params[option.name], option.opts[0]
            values = given if isinstance(given, list | tuple) else [given]
            options += [
                flag if each is True else f"{flag}={each}" for each in values if each is not None and each is not False
            ]
    arguments = ["check", *options, "--", *map(str, paths)]
    run_at_each_save(arguments, [game_file(game), *extra, *paths], acceptance_files(paths))


def _refuse_bad_repair(paths: list[Path], apply: int | None, watch: bool, deep: bool) -> None:
    if not paths:
        raise BadInput("--repair edits new cards; name their file, as in `oracle check my-card.rules --repair`")
    if deep:
        raise BadInput("a repair is held to the plain check; leave out --deep, and run it on the repaired card")
    if apply is not None and watch:
        raise BadInput("--watch does not go with --apply")
    if apply is not None and apply < 1:
        raise BadInput(f"--apply takes the number of a repair that --repair lists, from 1, not {apply}")


def _refuse_bad_options(effort: float, accept: list[str] | None, reason: str | None, page: Path | None) -> None:
    if not 0 <= effort <= _MOST_EFFORT:
        raise BadInput(f"--effort runs from 0 to {_MOST_EFFORT}, not {effort}")
    if reason is not None and not accept:
        raise BadInput("--reason goes with --accept ID")
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"{page}: --report writes a web page, so its name should end in .html")
