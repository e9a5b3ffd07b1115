"""The cookbook: short cards to start from. A recipe's opening comment says what the designer wants to do."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from oracle.language.locations import in_order
from oracle.language.resources import RULES
from oracle.language.text import name_key

COOKBOOK = RULES / "cookbook"


@dataclass(frozen=True)
class Recipe:
    path: Path
    wish: str
    remark: str
    rules: str

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def card(self) -> str | None:
        """None for a recipe that is no card."""
        found = re.search(r"(?m)^card (.+)", self.rules)
        return found[1] if found else None


def recipes() -> list[Recipe]:
    return [_read(path) for path in in_order(COOKBOOK.glob("*.rules"))]


def _read(path: Path) -> Recipe:
    comment, rules = path.read_text(encoding="utf-8").split("\n", 1)
    wish, _, remark = comment.removeprefix("# ").partition(".")
    return Recipe(path, wish, remark.strip(), rules)


def recipe_named(name: str) -> Recipe | None:
    """By the name of its file or of its card."""
    return next(
        (each for each in recipes() if name_key(name) in map(name_key, (each.name, each.card or each.name))), None
    )


def recipes_about(words: list[str]) -> list[Recipe]:
    """The one of this name; else those whose wish has all the words; else those that have them anywhere."""
    if words and (recipe := recipe_named(" ".join(words))):
        return [recipe]
    keys, known = [name_key(word) for text in words for word in text.split()], recipes()
    wished = [each for each in known if all(key in name_key(each.name + each.wish) for key in keys)]
    return wished or [each for each in known if all(key in name_key(each.remark + each.rules) for key in keys)]
