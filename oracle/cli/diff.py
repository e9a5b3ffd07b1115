"""`oracle diff`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import completion
from oracle.cli.options import AsJson, Edition, Game, Lang, Readings, Selection, With
from oracle.cli.refusals import UNDECIDED
from oracle.cli.terminal import progress, show, show_json
from oracle.engine.cases import read_cases
from oracle.engine.rulesets import Ruleset
from oracle.language.errors import BadInput, unknown
from oracle.language.locations import files_under
from oracle.language.program import Program
from oracle.language.resources import DEFAULT_GAME, GAME_FILE, RULES

_EXIT_CODES = {"equivalent": 0, "different": 1, "undecided": UNDECIDED}


def diff(
    one: Annotated[str, typer.Argument(help="A .rules file or folder, an edition, READING=VALUE, or a game.")],
    other: Annotated[
        str | None, typer.Argument(help="Another; if not given, the first is set against the game.")
    ] = None,
    cases: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="The saved cases; the game's own if not given.")
    ] = None,
    cards: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="The only other cards in play.", autocompletion=completion.card_list),
    ] = None,
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Compare two wordings of a card, two editions or two games: prove them equivalent, or show where they part."""
    from oracle.diff.comparison import compare
    from oracle.diff.report import comparison_json, comparison_lines

    base = Selection(game, edition, readings, extra, lang).ruleset()
    labels = (base.program.name, one) if other is None else (one, other)
    sides = (base, _side(base, one)) if other is None else (_side(base, one), _side(base, other))
    left, right = sides[0].program, sides[1].program
    if sides[0].revised or sides[1].revised:
        _match_cards(left, right)
    own = Path(left.folder) / "cases"
    files = [
        file
        for path in cases or [own] * (own.is_dir() and left.name == right.name)
        for file in files_under(path, ".json")
    ]
    pool = None if cards is None else [left.card_named(name.strip()) for name in cards.split(",") if name.strip()]
    with progress() as report:
        result = compare(left, right, [case for file in files for case in read_cases(file)], pool, report)
    if as_json:
        show_json(comparison_json(result, labels, lang))
    else:
        show("\n".join(comparison_lines(result, labels, lang)))
    raise typer.Exit(1 if result.changed else _EXIT_CODES[result.verdict])


def _side(base: Ruleset, name: str) -> Ruleset:
    games = [path.parent.name for path in RULES.glob(f"*/{GAME_FILE}")]
    reading, equals, value = name.partition("=")
    if name.lower() in base.program.editions:
        return replace(base, edition=name)
    if name.lower() in games or os.path.isfile(Path(name) / GAME_FILE):
        return replace(base, game=name)
    if os.path.exists(name):
        return replace(base, revised=(Path(name),))
    if equals:
        return replace(base, readings={**base.readings, reading.strip(): value.strip()})
    raise BadInput(unknown("file, edition or game", name, [*base.program.editions, *games]))


def _match_cards(left: Program, right: Program) -> None:
    """Two files of one card each are two wordings of it, whatever it is called in each."""
    only_left, only_right = (
        [card for card in mine.cards if all(card.name != each.name for each in theirs.cards)]
        for mine, theirs in ((left, right), (right, left))
    )
    if len(only_left) == len(only_right) == 1:
        only_right[0].name, only_right[0].names = only_left[0].name, only_left[0].names
    elif lone := [*only_left, *only_right]:
        raise BadInput(f"{lone[0].place.path}: only one side has {lone[0].name}; give both wordings the same name")
