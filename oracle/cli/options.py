"""The options that every command takes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import completion
from oracle.engine.rulesets import Ruleset
from oracle.language.errors import BadInput
from oracle.language.program import Program

Game = Annotated[
    str,
    typer.Option(
        "--game", metavar="NAME", help="A built-in game, or a folder of your own.", autocompletion=completion.games
    ),
]
Edition = Annotated[
    str | None,
    typer.Option("--edition", metavar="NAME", help="The edition to play by.", autocompletion=completion.editions),
]
Readings = Annotated[
    list[str] | None,
    typer.Option(
        "--reading", metavar="NAME=VALUE", help="Switch one reading. Repeatable.", autocompletion=completion.readings
    ),
]
With = Annotated[
    list[Path] | None, typer.Option("--with", metavar="PATH", help="Also load this .rules file or folder. Repeatable.")
]
Lang = Annotated[
    str,
    typer.Option(
        "--lang",
        metavar="CODE",
        callback=lambda code: code.lower(),
        help="The language of rule and card texts.",
        autocompletion=completion.languages,
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Replace what is in the way, whoever wrote it.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]


@dataclass(frozen=True)
class Selection:
    """Which rules a command works with."""

    game: str
    edition: str | None
    readings: list[str] | None
    extra: list[Path] | None
    lang: str

    def ruleset(self, also: Sequence[Path] = (), edition: str | None = None) -> Ruleset:
        for path in (*(self.extra or ()), *also):
            if path.suffix.lower() == ".json" and path.is_file():
                raise BadInput(f"{path}: a .rules file goes here; cases are for `oracle test` and `oracle ask --case`")
        readings = {}
        for reading in self.readings or ():
            name, equals, value = reading.partition("=")
            if not equals:
                raise BadInput(f"--reading takes NAME=VALUE, not `{reading}`")
            readings[name.strip()] = value.strip()
        ruleset = Ruleset(self.game, edition or self.edition, readings, (*(self.extra or ()), *also))
        ruleset.require_language(self.lang)
        return ruleset

    def load(self, also: Sequence[Path] = (), edition: str | None = None) -> Program:
        return self.ruleset(also, edition).program
