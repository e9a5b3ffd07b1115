"""`oracle test`."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from oracle.cli.options import AsJson, Edition, Game, Lang, Readings, Selection, With
from oracle.cli.terminal import progress, show, show_json
from oracle.engine.cases import Json, read_cases
from oracle.engine.outcome import Outcome, editions_to_test, play
from oracle.language.errors import BadInput, each_or_refuse
from oracle.language.locations import files_under
from oracle.language.program import Program
from oracle.language.resources import DEFAULT_GAME
from oracle.wording.answers import failure_text, unasked_text
from oracle.wording.phrases import phrase


def test(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders of cases; the game's own if none.")
    ] = None,
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Run cases, each under every edition that it lists, and compare them with what they expect."""
    selection = Selection(game, edition, readings, extra, lang)
    program = selection.load()

    @cache
    def under(name: str, needed: tuple[tuple[str, str], ...]) -> Program:
        switched = replace(selection, readings=[*(readings or ()), *map("=".join, needed)])
        return program if (name, needed) == (program.edition, ()) else switched.load(edition=name)

    files = [file for path in paths or [Path(program.folder) / "cases"] for file in files_under(path, ".json")]
    cases = [case for found in each_or_refuse(read_cases, files) for case in found]
    editions = each_or_refuse(lambda case: editions_to_test(case, program), cases)
    runs = [(case, name) for case, names in zip(cases, editions, strict=True) for name in names]
    if not runs:
        raise BadInput("there is no case to run")
    failures: list[Outcome] = []
    remarks: list[str] = []

    def run(done: int) -> Json:
        if done % 20 == 0:
            report("Running cases", done, len(runs))
        case, name = runs[done]
        outcome = play(under(name, case.readings), case)
        differences = {key: {"expected": pair[0], "actual": pair[1]} for key, pair in outcome.differences().items()}
        failures.extend([outcome] * bool(differences))
        remarks.extend([unasked_text(outcome, lang)] if outcome.unasked else [])
        unasked = {"unasked": [{"by": by, "answer": answer} for by, answer in outcome.unasked]}
        result = {"id": case.id, "edition": name, "passed": not differences, "differences": differences}
        return result | unasked if outcome.unasked else result

    with progress() as report:
        results = each_or_refuse(run, range(len(runs)))
    if as_json:
        show_json({"passed": len(runs) - len(failures), "failed": len(failures), "results": results})
    else:
        for outcome in failures:
            show(failure_text(outcome, lang) + "\n")
        for remark in remarks:
            show(remark)
        show(phrase(lang, "tally", passed=len(runs) - len(failures), failed=len(failures)))
    raise typer.Exit(1 if failures else 0)
