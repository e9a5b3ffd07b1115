"""What `extensions = ["oracle.book"]` adds to a Sphinx project."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata
from sphinx.writers.html5 import HTML5Translator

from oracle import __version__
from oracle.book import what_if
from oracle.book.domain import WHAT_IF, OracleDomain, domain_of
from oracle.book.lexer import RulesLexer
from oracle.book.markup import DOMAIN, fold, handle
from oracle.book.prewritten import prewritten
from oracle.book.rule_sections import LEXER
from oracle.book.search_page import SEARCH, search_script
from oracle.language.resources import DEFAULT_GAME

THEME = "oracle-book"

_HERE = Path(__file__).parent
_GAME_SCRIPT, _INDEX_SCRIPT = "oracle-game.js", "oracle-index.js"
_logger = logging.getLogger(__name__)


def register(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("oracle_game", DEFAULT_GAME, "env")
    app.add_config_value("oracle_edition", None, "env", types=(str, type(None)))
    app.add_config_value("oracle_readings", {}, "env")
    app.add_config_value("oracle_with", [], "env")
    app.add_config_value("oracle_proofs", True, "env")
    app.add_domain(OracleDomain)
    app.add_lexer(LEXER, RulesLexer)
    app.add_node(fold, html=(_open_fold, _close_fold))
    app.add_node(handle, html=(_open_handle, _close_handle))
    app.add_node(prewritten, html=(_write_prewritten, None))
    app.add_html_theme(THEME, str(_HERE / "theme"))
    app.add_css_file("oracle.css")
    app.add_js_file("oracle-folds.js", loading_method="defer")
    app.connect("config-inited", lambda _, config: config.html_static_path.append(str(_HERE / "static")))
    app.connect("env-updated", _report_missing)
    app.connect("missing-reference", _drop_invitation)
    app.connect("html-page-context", _add_what_if)
    app.connect("html-page-context", _add_search)
    return {"version": __version__, "parallel_read_safe": False, "parallel_write_safe": True}


def _open_fold(writer: HTML5Translator, node: fold) -> None:
    attributes: dict[str, Any] = {"open": "open"} if node["is_open"] else {}
    writer.body.append(writer.starttag(node, "details", **attributes))


def _close_fold(writer: HTML5Translator, node: fold) -> None:
    writer.body.append("</details>\n")


def _open_handle(writer: HTML5Translator, node: handle) -> None:
    writer.body.append("<summary>")


def _close_handle(writer: HTML5Translator, node: handle) -> None:
    writer.body.append("</summary>\n")


def _write_prewritten(writer: HTML5Translator, node: prewritten) -> None:
    builder = writer.builder
    writer.body.append(node.written(partial(domain_of(builder.env).address, builder, builder.current_docname)))
    raise nodes.SkipNode


def _report_missing(app: Sphinx, env: BuildEnvironment) -> None:
    domain = domain_of(env)
    if domain.is_used and not domain.is_commanded:
        for what in domain.pages.book.language.missing:
            _logger.warning("no translation of %s", what, type="oracle", subtype="translation")


def _drop_invitation(app: Sphinx, env: BuildEnvironment, node: nodes.Element, words: nodes.Node) -> nodes.Node | None:
    """Where there is no what-if page, nothing invites the reader to it."""
    return nodes.inline() if (node.get("refdomain"), node.get("reftype")) == (DOMAIN, "position") else None


def _add_what_if(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: nodes.document | None) -> None:
    """The game goes in a script, since a page that is opened as a file may fetch nothing."""
    domain = domain_of(app.env)
    if name != domain.holder(WHAT_IF):
        return
    addresses = {
        anchor: f"{app.builder.get_relative_uri(name, holder)}#{anchor}"
        for anchor in domain.targets
        if anchor.startswith(("rule-", "card-")) and (holder := domain.holder(anchor))
    }
    script = Path(app.outdir, "_static", _GAME_SCRIPT)
    script.parent.mkdir(exist_ok=True)
    script.write_text(what_if.game_script(domain.pages.book, addresses), encoding="utf-8")
    for file in what_if.STYLES:
        app.add_css_file(file)
    for file in (_GAME_SCRIPT, *what_if.SCRIPTS):
        app.add_js_file(file, loading_method="defer")


def _add_search(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: nodes.document | None) -> None:
    domain = domain_of(app.env)
    if name != domain.holder(SEARCH):
        return

    def address_of(anchor: str) -> str | None:
        return (holder := domain.holder(anchor)) and f"{app.builder.get_relative_uri(name, holder)}#{anchor}"

    script = Path(app.outdir, "_static", _INDEX_SCRIPT)
    script.parent.mkdir(exist_ok=True)
    script.write_text(search_script(domain.pages.book, app.env, address_of), encoding="utf-8")
    for file in (_INDEX_SCRIPT, "oracle-search.js"):
        app.add_js_file(file, loading_method="defer")
