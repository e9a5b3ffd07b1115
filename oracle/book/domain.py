"""The Sphinx domain `oracle`: directives that show rules, cards and terms, and roles that link to them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.builders import Builder
from sphinx.domains import Domain, ObjType
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import ReferenceRole, SphinxDirective
from sphinx.util.nodes import make_refnode

from oracle.book.content import Book
from oracle.book.markup import DOMAIN, link
from oracle.book.pages import Pages
from oracle.book.sources import Request
from oracle.language.errors import BadInput
from oracle.language.resources import RULES

WHAT_IF = "page-what-if"

_LINKED = ("rule", "card", "term", "example")
_logger = logging.getLogger(__name__)


def domain_of(env: BuildEnvironment) -> OracleDomain:
    domain = env.get_domain(DOMAIN)
    assert isinstance(domain, OracleDomain)
    return domain


class Show(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        domain = domain_of(self.env)
        try:
            shown = domain.pages.build(self.name.rpartition(":")[2], self.arguments[0])
        except BadInput as error:
            if domain.is_commanded:
                raise
            _logger.warning("%s", error, location=self.get_location())
            return []
        for file in domain.pages.book.files:
            self.env.note_dependency(file)
        return [shown]


class Refer(ReferenceRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        kind = self.name.rpartition(":")[2]
        try:
            slug, title = domain_of(self.env).pages.target(kind, self.target)
        except BadInput as error:
            _logger.warning("%s", error, location=self.get_location())
            return [nodes.Text(self.title)], []
        reference = link(kind, slug, self.title if self.has_explicit_title else title)
        reference["refwarn"] = True
        self.set_source_info(reference)
        return [reference], []


class OracleDomain(Domain):
    name = DOMAIN
    label = "Rules"
    object_types: ClassVar = {kind: ObjType(kind, kind) for kind in _LINKED}
    directives: ClassVar = dict.fromkeys(("rule", "card", "example", "track", "chapter", "page"), Show)
    roles: ClassVar = {kind: Refer() for kind in _LINKED}
    # For each anchor, the pages that hold it and its title there.
    initial_data: ClassVar = {"targets": {}}

    # `oracle book` hands its book over and reports mistakes itself. A publisher's project names one in `conf.py`.
    is_commanded = False

    @cached_property
    def pages(self) -> Pages:
        config, home = self.env.config, Path(self.env.srcdir)
        game = str(home / config.oracle_game)
        if (RULES / config.oracle_game.lower()).is_dir() and not Path(config.oracle_game).is_absolute():
            game = config.oracle_game
        extra, lang = tuple(home / path for path in config.oracle_with), config.language.partition("_")[0].lower()
        edition, readings = config.oracle_edition, config.oracle_readings
        return Pages(Book(Request(game, edition, readings, extra, lang=lang, with_proofs=config.oracle_proofs)))

    def command(self, book: Book, *, on_screen: bool) -> None:
        self.pages, self.is_commanded = Pages(book, on_screen=on_screen, is_html=on_screen), True

    @property
    def is_used(self) -> bool:
        return "pages" in vars(self)

    @property
    def targets(self) -> dict[str, dict[str, str]]:
        targets: dict[str, dict[str, str]] = self.data["targets"]
        return targets

    def process_doc(self, env: BuildEnvironment, docname: str, document: nodes.document) -> None:
        for node in document.findall(nodes.Element):
            if "target_title" in node:
                holders = self.targets.setdefault(node["ids"][0], {})
                if docname in holders and not isinstance(node, nodes.section):
                    node["ids"] = []
                holders[docname] = node["target_title"]

    def clear_doc(self, docname: str) -> None:
        for holders in self.targets.values():
            holders.pop(docname, None)

    def holder(self, anchor: str, near: str = "") -> str | None:
        holders = self.targets.get(anchor, {})
        return near if near in holders else min(holders, default=None)

    def resolve_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        typ: str,
        target: str,
        node: pending_xref,
        contnode: nodes.Element,
    ) -> nodes.reference | None:
        anchor = WHAT_IF if typ == "position" else f"{typ}-{target}"
        if (docname := self.holder(anchor, fromdocname)) is None:
            return None
        if typ == "position":
            address = self.address(builder, fromdocname, typ, target)
            return nodes.reference("", "", contnode, internal=True, refuri=address)
        return make_refnode(builder, fromdocname, docname, anchor, contnode, node.get("tooltip") or None)

    def address(self, builder: Builder, page: str, kind: str, target: str) -> str:
        """Of something that a page holds."""
        anchor = WHAT_IF if kind == "position" else f"{kind}-{target}"
        holder = self.holder(anchor, page)
        assert holder is not None, anchor
        return f"{builder.get_relative_uri(page, holder)}#{target if kind == 'position' else anchor}"

    def resolve_any_xref(self, *arguments: Any, **options: Any) -> list[tuple[str, nodes.reference]]:
        return []

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        """For other projects to link to. Search finds them by their headings, so they are left out of it."""
        for anchor, holders in self.targets.items():
            kind, _, slug = anchor.partition("-")
            if kind in _LINKED and holders:
                yield slug, " ".join(holders[min(holders)].split()), kind, min(holders), anchor, -1
