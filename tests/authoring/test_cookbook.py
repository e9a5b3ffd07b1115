import re

import pytest

from oracle.authoring.cookbook import recipes
from oracle.engine.cases import read_cases
from oracle.engine.outcome import play
from oracle.language.errors import BadInput
from oracle.language.loader import load
from tests.support import ROOT, powerless, write

RECIPES = recipes()


@pytest.fixture(scope="module")
def without_powers(tmp_path_factory):
    rules = "".join(powerless(recipe.rules) for recipe in RECIPES)
    return load(extra=[write(tmp_path_factory.mktemp("cookbook") / "powerless.rules", rules)])


def fails(program, case):
    try:
        return bool(play(program, case).differences())
    except BadInput as error:
        assert "a die is missing" in str(error)
        return True


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.name)
def test_a_recipes_cases_notice_if_its_power_is_gone(recipe, without_powers):
    assert any(fails(without_powers, case) for case in read_cases(recipe.path.with_suffix(".json")))


def test_the_manual_leads_to_each_recipe_by_its_wish():
    page = (ROOT / "docs" / "cookbook.md").read_text(encoding="utf-8")
    links = re.findall(r"\[([^]]+)\]\(\.\./rules/cookbook/([\w-]+)\.rules\)", page)
    assert sorted(links) == sorted((recipe.wish, recipe.name) for recipe in RECIPES)
