"""Sphinx settings for the manual."""

from oracle import __version__

project = "oracle"
release = __version__
extensions = ["myst_parser"]
exclude_patterns = ["_build"]
myst_heading_anchors = 3
html_theme = "furo"
html_title = "oracle"
html_show_copyright = False


def setup(app):
    from pygments.lexers.special import TextLexer

    app.add_lexer("rules", TextLexer)
