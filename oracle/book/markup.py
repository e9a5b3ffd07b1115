"""The docutils nodes that pages are made of. Users' words only ever become text nodes, so none of them is markup."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from docutils import nodes
from sphinx import addnodes

DOMAIN = "oracle"
# The booklet leaves out whatever has this class.
SCREEN_ONLY = "screen-only"

Inline = str | nodes.Node


class fold(nodes.container):
    """Its first child is always shown, and the rest on request."""


class handle(nodes.paragraph):
    """The first child of a fold."""


def _inline(parts: Iterable[Inline]) -> list[nodes.Node]:
    # To docutils a null character is an escape.
    return [nodes.Text(part.replace("\0", "")) if isinstance(part, str) else part for part in parts if part != ""]


def paragraph(*parts: Inline, style: str = "") -> nodes.paragraph:
    return nodes.paragraph("", "", *_inline(parts), classes=style.split())


def span(*parts: Inline, style: str) -> nodes.inline:
    return nodes.inline("", "", *_inline(parts), classes=style.split())


def with_code(message: str) -> list[Inline]:
    """The checker quotes formal text between backticks."""
    return [nodes.literal("", part) if at % 2 else part for at, part in enumerate(re.split("`([^`]+)`", message))]


def box(*children: nodes.Node, style: str) -> nodes.container:
    return nodes.container("", *children, classes=style.split())


def label(text: str) -> nodes.paragraph:
    return paragraph(text, style="label")


def folded(summary: Sequence[Inline], *children: nodes.Node, style: str, is_open: bool = False) -> fold:
    return fold("", handle("", "", *_inline(summary)), *children, classes=style.split(), is_open=is_open)


def bullets(entries: Iterable[Sequence[nodes.Node]], style: str = "") -> nodes.bullet_list:
    return nodes.bullet_list("", *(nodes.list_item("", *entry) for entry in entries), classes=style.split())


def drawing(svg: str) -> nodes.raw:
    return nodes.raw("", svg, format="html", classes=["drawing", "no-search"])


def section(anchor: str, title: Sequence[Inline], *children: nodes.Node, style: str = "") -> nodes.section:
    return nodes.section("", nodes.title("", "", *_inline(title)), *children, ids=[anchor], classes=style.split())


def target(node: nodes.Element, anchor: str, title: str) -> nodes.Element:
    """Makes it something that links can lead to. The anchor begins with its kind, as in `card-…`."""
    node["ids"], node["target_title"] = [anchor], title
    return node


def page(name: str, title: str, *children: nodes.Node) -> nodes.Element:
    return target(section("", [title], *children, style="chapter"), f"page-{name}", title)


def index_entry(anchor: str, *headings: str) -> addnodes.index:
    # A semicolon would cut an entry in two.
    entry = "; ".join(heading.replace(";", ",").strip() or "?" for heading in headings)
    return addnodes.index(entries=[("single", entry, anchor, "", None)])


def link(kind: str, slug: str, *parts: Inline, style: str = "", tooltip: str = "") -> addnodes.pending_xref:
    """Where no page holds its target, only its words are left."""
    words = span(*parts, style=style or f"to-{kind}")
    return addnodes.pending_xref("", words, refdomain=DOMAIN, reftype=kind, reftarget=slug, tooltip=tooltip)


def table(head: Sequence[Inline], rows: Iterable[Sequence[Inline]], style: str) -> nodes.container:
    def row(cells: Sequence[Inline]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", *([paragraph(cell)] if cell != "" else [])) for cell in cells))

    columns = [nodes.colspec(colwidth=1, stub=at == 0) for at in range(len(head))]
    parts = nodes.thead("", row(head)), nodes.tbody("", *map(row, rows))
    group = nodes.tgroup("", *columns, *parts, cols=len(head))
    return box(nodes.table("", group, classes=["colwidths-auto"]), style=f"table {style}")


def joined(parts: Iterable[Inline], separator: str) -> list[Inline]:
    return [each for part in parts for each in (separator, part)][1:]
