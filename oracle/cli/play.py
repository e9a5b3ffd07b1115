"""`oracle play`."""

import itertools
import os
import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oracle.cli import completion
from oracle.cli.options import AsJson, Edition, Force, Game, Lang, Readings, Selection, With
from oracle.cli.terminal import pasteable, show, show_json
from oracle.language.errors import BadInput, Mistake, each_of
from oracle.language.resources import DEFAULT_GAME

if TYPE_CHECKING:
    from oracle.play.setup import Player

_BOT = "bot"
_USUAL_PLAYERS = 4
_SEEDS = 1_000_000


def play(
    players: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PLAYER]...", help="Names, clockwise; `bot` seats a bot. You and three bots if none."),
    ] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Draft the teams, rather than deal them.")] = False,
    tracks: Annotated[
        list[str] | None,
        typer.Option(
            "--track",
            metavar="NAME",
            help="Race on these tracks in turn. Repeatable.",
            autocompletion=completion.tracks,
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same cards and dice.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to save; a new file here if not given.")
    ] = None,
    resume: Annotated[Path | None, typer.Option(metavar="FILE", help="Take up a saved game.")] = None,
    force: Force = False,
    game: Game = DEFAULT_GAME,
    edition: Edition = None,
    readings: Readings = None,
    extra: With = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """Play a whole game at the terminal, with people and bots."""
    from oracle.cli.host import Left, TerminalHost
    from oracle.engine.series import table_sizes
    from oracle.play.game import play_game
    from oracle.play.journal import Journal, upcoming
    from oracle.play.phrases import say
    from oracle.play.results import result_json
    from oracle.play.resuming import resumed
    from oracle.play.saved import GameFile
    from oracle.play.setup import Setup, rules_for
    from oracle.play.sources import Source

    if force and not save:
        raise BadInput("--force goes with --save")
    file = GameFile(save, force) if save else None
    if file:
        file.output().checked()
    if resume:
        if any((players, draft, tracks, seed is not None, edition, readings)):
            raise BadInput(
                "a saved game brings its own players and rules; --game and --with can say where those are now"
            )
        data, file = (old := GameFile(resume)).read(), file or old
        try:
            found = resumed(data, resume, None if game == DEFAULT_GAME else game, extra or ())
        except BadInput as problem:
            if isinstance(each_of(problem)[0], Mistake):
                raise
            raise BadInput(f"{resume}: {problem}") from None
        found.ruleset.require_language(lang)
        source, setup, journal = found.source, found.setup, found.journal
        notes = [say(lang, "corrected", count=found.corrected)] * bool(found.corrected)
        notes += [say(lang, "lost", names=", ".join(found.lost))] * bool(found.lost)
    else:
        ruleset = Selection(game, edition, readings, extra, lang).ruleset()
        usual = min(table_sizes(ruleset.program), key=lambda size: abs(size - _USUAL_PLAYERS), default=_USUAL_PLAYERS)
        seated = _seated(_items(players or ["Player", *[_BOT] * (usual - 1)]))
        program = rules_for(ruleset, len(seated))
        source, journal, notes = Source.of(game, extra or ()), Journal(), []
        seed = random.randrange(_SEEDS) if seed is None else seed
        setup = Setup.of(program, seated, seed, draft, list(map(program.track_named, _items(tracks or []))))
        setup.refuse_if_unplayable()
    # To look at a finished game is no reason to write it again.
    if not save and upcoming(setup.table, journal.history)[0] is None:
        file = None
    has_people = not all(player.is_bot for player in setup.players)
    file = file or (GameFile(_new_file()) if has_people and not resume else None)

    def keep() -> None:
        if file:
            file.write(source, setup, journal)

    if not resume:
        keep()
    for note in notes:
        show(note, error=as_json)
    if file and has_people:
        show(say(lang, "saving", file=pasteable(file.path)), error=as_json)
    host, result = TerminalHost(setup, journal, keep, lang, aside=as_json), None
    try:
        result = play_game(setup, journal, host)
        keep()
    except (Left, KeyboardInterrupt):
        pass
    finally:
        host.hide_secrets()
    if file and not result:
        show(say(lang, "left", file=pasteable(file.path)), error=as_json)
    if as_json:
        show_json(result_json(setup, result))


def _items(lists: list[str]) -> list[str]:
    return [item.strip() for items in lists for item in items.split(",") if item.strip()]


def _seated(names: list[str]) -> list["Player"]:
    from oracle.play.setup import Player

    numbers = itertools.count(1)
    return [Player(f"Bot {next(numbers)}", is_bot=True) if name.lower() == _BOT else Player(name) for name in names]


def _new_file() -> Path:
    return next(path for number in itertools.count(1) if not os.path.lexists(path := Path(f"oracle-{number}.game")))
