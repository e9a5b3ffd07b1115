"""`oracle cookbook`."""

from typing import Annotated

import typer

from oracle.cli import completion
from oracle.cli.cards import page_width
from oracle.cli.options import AsJson
from oracle.cli.terminal import show, show_json
from oracle.language.errors import BadInput


def cookbook(
    words: Annotated[
        list[str] | None,
        typer.Argument(help="A recipe, or words for what you want; a list if none.", autocompletion=completion.recipes),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find a short card for what you want to do."""
    from oracle.authoring.cookbook import recipes_about
    from oracle.wording.columns import columns

    found = recipes_about(words or [])
    if not found:
        raise BadInput(f"no recipe speaks of `{' '.join(words or ())}`; `oracle cookbook` lists them all")
    if as_json:
        show_json([{"recipe": each.name, "wish": each.wish, "card": each.card, "rules": each.rules} for each in found])
    elif words:
        show(
            "\n\n".join(
                f"# {each.name}: {each.wish}. {each.remark}".rstrip() + f"\n{each.rules[:-1]}" for each in found
            )
        )
    else:
        show(columns([(each.name, f"{each.wish}.") for each in found], page_width()))
        show("\n`oracle cookbook RECIPE` shows one, and `oracle new card NAME --like RECIPE` starts from it.")
