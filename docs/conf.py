"""Sphinx settings for the manual."""

import re

from pygments.lexers.special import TextLexer

from oracle import __version__
from oracle.authoring.cookbook import recipes

project = "oracle"
release = __version__
extensions = ["myst_parser"]
exclude_patterns = ["_build"]
myst_heading_anchors = 3
html_theme = "furo"
html_title = "oracle"
html_show_copyright = False

_RECIPE_LINK = re.compile(r"\(\.\./rules/cookbook/([\w-]+)\.rules\)")


def _add_recipes(app, page, source):
    """The cookbook prints the files that the tests run, in the order of its table, whose links then lead to them."""
    if page != "cookbook":
        return
    by_name, names = {recipe.name: recipe for recipe in recipes()}, _RECIPE_LINK.findall(source[0])
    source[0] = _RECIPE_LINK.sub(r"(#recipe-\1)", source[0])
    for recipe in map(by_name.__getitem__, names):
        heading = f"(recipe-{recipe.name})=\n## {recipe.wish}"
        source[0] += f"\n{heading}\n\n{recipe.remark}\n\n`{recipe.path.name}`:\n\n```rules\n{recipe.rules}```\n"


def setup(app):
    app.add_lexer("rules", TextLexer)
    app.connect("source-read", _add_recipes)
