"""Shell completion: `oracle completion`, and the values that Tab offers.

A shell pastes what it is offered into the command line, and names come from files that anybody may have written. So
only plain words are offered. A card is `two-words`, which matches its name.
"""

import contextlib
import io
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.completion import get_completion_inspect_parameters, shell_complete

from oracle.cli.terminal import show
from oracle.language.errors import BadInput, unknown
from oracle.language.loader import load
from oracle.language.program import Program
from oracle.language.resources import DEFAULT_GAME, GAME_FILE, RULES
from oracle.language.text import hyphenated

REQUEST = "_ORACLE_COMPLETE"

_SHELLS = ("bash", "zsh", "fish")
_PLAIN = re.compile(r"\w[\w=,-]*")

Completer = Callable[[typer.Context, str], list[str]]


def _plain(values: Iterable[str], incomplete: str) -> list[str]:
    return sorted({value for value in values if value.startswith(incomplete) and _PLAIN.fullmatch(value)})


def one_of(*values: str) -> Completer:
    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        return _plain(values, incomplete)

    return complete


def _from_the_game(values: Callable[[Program], Iterable[str]], *, is_list: bool = False) -> Completer:
    """By the game and the files that the command line names so far."""

    def complete(ctx: typer.Context, incomplete: str) -> list[str]:
        game, extra = ctx.params.get("game") or DEFAULT_GAME, ctx.params.get("extra") or ()
        try:
            program = load(os.path.expanduser(game), extra=[Path(os.path.expanduser(path)) for path in extra])
        except BadInput:
            return []
        earlier = incomplete[: incomplete.rfind(",") + 1] if is_list else ""
        return _plain((earlier + value for value in values(program)), incomplete)

    return complete


def _card_names(program: Program) -> list[str]:
    return [hyphenated(card.name) for card in program.cards]


cards = _from_the_game(_card_names)
card_list = _from_the_game(_card_names, is_list=True)
editions = _from_the_game(lambda program: program.editions)
tracks = _from_the_game(lambda program: (track.name for track in program.tracks))
readings = _from_the_game(
    lambda program: (f"{name}={value}" for name, values in program.reading_options.items() for value in values)
)
languages = _from_the_game(lambda program: (code for rule in (*program.rules, *program.cards) for code in rule.texts))


def games(ctx: typer.Context, incomplete: str) -> list[str]:
    return _plain(
        (file.parent.name for folder in (RULES, Path()) for file in folder.glob(f"*/{GAME_FILE}")), incomplete
    )


def recipes(ctx: typer.Context, incomplete: str) -> list[str]:
    from oracle.authoring import cookbook

    return _plain((recipe.name for recipe in cookbook.recipes()), incomplete)


def models(ctx: typer.Context, incomplete: str) -> list[str]:
    return cards(ctx, incomplete) + recipes(ctx, incomplete)


def completion(
    ctx: typer.Context,
    shell: Annotated[str, typer.Argument(help="bash, zsh or fish.", autocompletion=one_of(*_SHELLS))],
) -> None:
    """Print the script that makes Tab complete commands, options and names.

    \b
    bash  in ~/.bashrc:                   eval "$(oracle completion bash)"
    zsh   in ~/.zshrc, after compinit:    eval "$(oracle completion zsh)"
    fish  in ~/.config/fish/config.fish:  oracle completion fish | source
    """
    if shell.lower() not in _SHELLS:
        raise BadInput(unknown("shell", shell, _SHELLS))
    show(_typer_says(ctx.find_root().command, f"source_{shell.lower()}")[0].strip())


def answer_the_shell(app: typer.Typer) -> None:
    """Bash cuts a word at `=`, and replaces only what follows it."""
    typed = _join_at_equals() if os.environ[REQUEST] == "complete_bash" else ""
    offers, code = _typer_says(typer.main.get_command(app), os.environ[REQUEST])
    print("\n".join(offer.removeprefix(typed) for offer in offers.splitlines()))
    sys.exit(code)


def _join_at_equals() -> str:
    """Mends the words that bash has handed over, and returns the part of the last one that it will keep."""
    words = [*os.environ.get("COMP_WORDS", "").split("\n"), ""][: int(os.environ.get("COMP_CWORD", 0)) + 1]
    line = re.sub(r"(?m)^(--[\w-]+)=", r"\1\n", re.sub(r"(?m)\n=$\n?", "=", "\n".join(words)))
    os.environ.update(COMP_WORDS=line, COMP_CWORD=str(line.count("\n")))
    last = line.rpartition("\n")[2]
    return last[: last.rfind("=") + 1]


def _typer_says(command: Any, instruction: str) -> tuple[str, int]:
    # This makes the shells known to Typer, without its option that rewrites their start-up files in place.
    get_completion_inspect_parameters()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        code = shell_complete(command, {}, "oracle", REQUEST, instruction)
    return printed.getvalue(), code
