"""Sphinx settings for the manual."""

from importlib import import_module

from pygments.lexers.special import TextLexer

from oracle import __version__
from oracle.language.resources import RULES

project = "oracle"
release = __version__
extensions = ["myst_parser"]
exclude_patterns = ["_build"]
myst_heading_anchors = 3
html_theme = "furo"
html_title = "oracle"
html_show_copyright = False


def _add_recipes(app, page, source):
    """The cookbook prints the files that the tests run. Each one's opening comment is its heading."""
    if page != "cookbook":
        return
    for file in sorted((RULES / "cookbook").glob("*.rules")):
        comment, recipe = file.read_text(encoding="utf-8").split("\n", 1)
        heading, _, remark = comment.removeprefix("# ").partition(".")
        source[0] += f"\n## {heading}\n\n{remark.strip()}\n\n`{file.name}`:\n\n```rules\n{recipe}```\n"


def _add_kind(app, page, source):
    """A kind of finding is described by the module that looks for it."""
    if page.startswith("findings/"):
        module = import_module(f"oracle.verify.kinds.{page.removeprefix('findings/').replace('-', '_')}")
        source[0] += f"\n{module.__doc__}"


def setup(app):
    app.add_lexer("rules", TextLexer)
    app.connect("source-read", _add_recipes)
    app.connect("source-read", _add_kind)
