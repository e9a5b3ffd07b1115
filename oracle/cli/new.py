"""`oracle new card` and `oracle new game`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import completion
from oracle.cli.options import AsJson, Edition, Game, Lang, Readings, Selection, With
from oracle.cli.terminal import pasteable, show, show_json
from oracle.engine.rulesets import Ruleset
from oracle.language.resources import DEFAULT_GAME, RULES
from oracle.language.text import hyphenated

new = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Start a card or a game. No file is overwritten.")

Name = Annotated[list[str], typer.Argument(metavar="NAME", help="The name, as it is printed.")]


@new.command()
def card(
    words: Name,
    like: Annotated[
        str | None,
        typer.Option(metavar="CARD", help="Copy this card, recipe or file.", autocompletion=completion.models),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder to write into.")] = None,
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Write a card to start from, and a case that it passes."""
    from oracle.authoring.starters import card_files, checked_name

    name = checked_name(words)
    ruleset = Selection(game, edition, readings, extra, lang).ruleset()
    home = None if out else _home(ruleset)
    folders = (home / "cards", home / "cases") if home else (out or Path(), out or Path())
    rules, case = folders[0] / f"{hyphenated(name)}.rules", folders[1] / f"{hyphenated(name)}.json"
    options = [] if game == DEFAULT_GAME else ["--game", game]
    options += ["--edition", edition] if edition else []
    options += [word for reading in readings or () for word in ("--reading", reading)]
    options += [word for path in extra or () for word in ("--with", _shown(path))]
    with_it = options if home else ["--with", _shown(rules), *options]
    steps = [
        ["ask", "--case", _shown(case), *with_it],
        ["test", _shown(case), *with_it],
        ["check", _shown(rules), *options],
    ]
    _create(dict(zip((rules, case), card_files(ruleset, name, like), strict=True)), steps, as_json)


@new.command()
def game(
    words: Name,
    bare: Annotated[bool, typer.Option("--bare", help="With a turn of its own, and no powers or trips.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The game's folder; its name if not given.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write a small game to start from, and cases that it passes."""
    from oracle.authoring.starters import checked_name, game_files

    name = checked_name(words)
    folder = out or Path(hyphenated(name))
    files = {folder / path: content for path, content in game_files(name, "bare" if bare else "race").items()}
    # A built-in game would answer to the bare name.
    shown = f"./{folder}" if len(folder.parts) == 1 and (RULES / folder.name.lower()).is_dir() else _shown(folder)
    steps = [[command, "--game", shown] for command in ("test", "check", "simulate")]
    _create(files, steps, as_json)


def _home(ruleset: Ruleset) -> Path | None:
    """The folder of a game of one's own, if it takes in whatever is put under `cards`."""
    from oracle.language.files import Files
    from oracle.language.locations import game_file

    main, files = game_file(ruleset.game), Files()
    if main.resolve().is_relative_to(RULES):
        return None
    files.add(main)
    return main.parent if main.parent / "cards" in files.consulted and (main.parent / "cards").is_dir() else None


def _shown(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)


def _create(files: Mapping[Path, bytes], steps: Sequence[Sequence[str]], as_json: bool) -> None:
    from oracle.engine.saving import create_files

    # Rules come last: once a game has taken a card in, its name is not free for a second try.
    create_files(dict(sorted(files.items(), key=lambda file: file[0].suffix == ".rules")))
    if as_json:
        return show_json({"files": list(map(str, files)), "next": [["oracle", *step] for step in steps]})
    commands = (f"  oracle {pasteable(*step)}" for step in steps)
    show("\n".join([*(f"Wrote {path}" for path in files), "Next:", *commands]))
