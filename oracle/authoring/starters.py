"""The files of a new card or a new game. What they say comes from `rules/starters/`, or from the card to be copied."""

from __future__ import annotations

import json
import re
import tempfile
import textwrap
import unicodedata
from dataclasses import replace
from pathlib import Path

from oracle.authoring.catalogue import Catalogue
from oracle.authoring.cookbook import recipe_named, recipes
from oracle.authoring.first_case import first_case
from oracle.book.sources import Written
from oracle.editing.card_source import quoted
from oracle.engine.cases import Json
from oracle.engine.rulesets import Ruleset
from oracle.language.errors import BadInput, Mistake, each_of, unknown
from oracle.language.locations import in_order, short_path
from oracle.language.program import BLANK
from oracle.language.resources import GAME_FILE, RULES
from oracle.language.syntax import Source, subtrees
from oracle.language.text import hyphenated, name_key
from oracle.language.variants import LABELS

STARTERS = RULES / "starters"
LONGEST_NAME = 60

_UNCOPIED = (*LABELS, "for_game", "for_edition", "for_reading")


def checked_name(words: list[str]) -> str:
    name = unicodedata.normalize("NFC", " ".join(" ".join(words).replace("’", "'").split()))
    if not hyphenated(name):
        raise BadInput("a name needs a letter or a digit")
    if len(name) > LONGEST_NAME:
        raise BadInput(f"a name has at most {LONGEST_NAME} characters, and this one has {len(name)}")
    if unfit := [letter for letter in name if letter in '#"“”„/\\' or not letter.isprintable()]:
        raise BadInput(f"a name cannot have {unfit[0]!a} in it; give the name alone, and a folder with --out")
    if name.lower().endswith(".rules"):
        raise BadInput("give the name as it is printed, without `.rules`")
    return name


def _titled(text: str, keyword: str, name: str) -> str:
    return re.sub(rf"(?m)^{keyword} .*", lambda _: f"{keyword} {name}", text, count=1)


def game_files(name: str, starter: str) -> dict[Path, bytes]:
    """By their paths within the game's folder."""
    folder = STARTERS / starter
    files = {file.relative_to(folder): file.read_bytes() for file in in_order(folder.rglob("*.*"))}
    return files | {Path(GAME_FILE): _titled(files[Path(GAME_FILE)].decode(), "game", name).encode()}


def card_files(ruleset: Ruleset, name: str, like: str | None) -> tuple[bytes, bytes]:
    """The card, which is known to load, and a case that it is known to pass."""
    catalogue = Catalogue(ruleset)
    _refuse_taken(catalogue, name)
    starters = (file.read_text(encoding="utf-8") for file in in_order((STARTERS / "cards").glob("*.rules")))
    problem = ""
    # The first that this game has the wordings for.
    for text in [_copy(catalogue, like)] if like else starters:
        content = _titled(text, "card", name).encode()
        with tempfile.TemporaryDirectory() as folder:
            (draft := Path(folder) / "card.rules").write_bytes(content)
            try:
                program = replace(ruleset, extra=(*ruleset.extra, draft)).program
            except BadInput as error:
                first = each_of(error)[0]
                problem = first.message if isinstance(first, Mistake) else str(first)
                continue
        card = next(card for card in program.cards if card.place.path == str(draft))
        why = (
            "A turn from a race, with the outcome that the card gave when it was new. Keep it true as the card changes."
        )
        return content, _laid_out(
            {"id": "", "why": why} | replace(first_case(program, card), id=hyphenated(name)).to_json()
        )
    raise BadInput(f"{f'a copy of {like}' if like else 'a card'} does not fit {ruleset.program.name}: {problem}")


def _refuse_taken(catalogue: Catalogue, name: str) -> None:
    if name_key(name).rstrip("0123456789") == name_key(BLANK):
        raise BadInput(f"`{BLANK}` is kept for a racer with no power; give the card another name")
    for card in (block.labels for block in catalogue.blocks()):
        if name_key(name) in map(name_key, (card.name, *card.names.values())):
            raise BadInput(f"the card at {short_path(card.place.path)}:{card.place.line} has this name already")


def _copy(catalogue: Catalogue, like: str) -> str:
    block, texts = _model(catalogue, like)
    lines, node = block.source.lines, block.node
    last = max(token.line or 0 for token in node.scan_values(bool))
    # A bracket can close on a line of its own.
    while last < len(lines) and lines[last].startswith(" "):
        last += 1
    dropped = {member.meta.line for member in subtrees(node, *_UNCOPIED)}
    kept = [lines[at - 1].rstrip() for at in range(node.meta.line + 1, last + 1) if at not in dropped]
    indent = " " * (subtrees(node)[0].meta.column - 1)
    labels = ["# What is printed on the card.", *(f"text {lang} {quoted(text)}" for lang, text in texts.items())]
    head = textwrap.indent("\n".join([*labels, "", "# What is played. Change the two together."]), indent)
    remark = f"# This began as a copy of {block.labels.name}. A line that starts with # is a remark, and can go."
    return "\n".join([remark, "card Copy", head, *kept]).rstrip() + "\n"


def _model(catalogue: Catalogue, like: str) -> tuple[Written, dict[str, str]]:
    """A card of the game, or else of the cookbook, or the one card of a file."""
    names = [name for card in catalogue.program.cards for name in (card.name, *card.names.values())]
    if name_key(like) in map(name_key, names):
        card = catalogue.card_named(like)
        return catalogue.sources.of(card), card.texts
    if like.lower().endswith(".rules"):
        source = Source(Path(like))
    elif recipe := recipe_named(like):
        source = Source(recipe.path)
        if not recipe.card:
            raise BadInput(f"the recipe {recipe.name} is no card; `oracle cookbook {recipe.name}` prints it, to copy")
    else:
        raise BadInput(unknown("card or recipe", like, [*names, *(each.name for each in recipes())]))
    cards = subtrees(source.tree, "card")
    if len(cards) != 1:
        raise BadInput(f"{like}: this file has {len(cards)} cards; give it to --with, and a card's name to --like")
    block = Written(cards[0], source)
    return block, block.labels.texts


def _laid_out(case: dict[str, Json]) -> bytes:
    """One key to a line, in a list, so that more cases can follow."""
    entries = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in case.items())
    return ("[\n {" + ",\n  ".join(entries) + "}\n]\n").encode()
