"""Writes the plainest nodes as HTML at once.

Sphinx goes through every node of a page some forty times, and a book's thousand turns are nine tenths of its nodes.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from html import escape

from docutils import nodes
from sphinx.addnodes import pending_xref

_TAGS: dict[type[nodes.Node], str] = {
    nodes.paragraph: "p",
    nodes.inline: "span",
    nodes.container: "div",
    nodes.enumerated_list: "ol",
    nodes.list_item: "li",
    nodes.table: "table",
    nodes.thead: "thead",
    nodes.tbody: "tbody",
    nodes.row: "tr",
    nodes.entry: "td",
}
# Neither a text nor a drawing holds a null character.
_LINK = re.compile("\0([^\0]*)\0([^\0]*)\0")


class prewritten(nodes.General, nodes.Element):
    """Its `html` lacks only the addresses of its links."""

    def written(self, address: Callable[[str, str], str]) -> str:
        return _LINK.sub(lambda link: escape(address(link[1], link[2])), self["html"])


def prewrite(parts: Iterable[nodes.Node]) -> prewritten:
    return prewritten(html="".join(map(_html, parts)))


def _html(node: nodes.Node) -> str:
    if isinstance(node, nodes.raw):
        return f'<div class="{" ".join(node["classes"])}">{node.astext()}</div>'
    if not isinstance(node, nodes.Element):
        return escape(node.astext(), quote=False)
    inside = "".join(map(_html, node.children))
    if isinstance(node, pending_xref):
        title = f' title="{escape(tooltip)}"' if (tooltip := node["tooltip"].replace("\0", "")) else ""
        return f'<a href="\0{node["reftype"]}\0{node["reftarget"]}\0"{title}>{inside}</a>'
    if isinstance(node, nodes.tgroup | nodes.colspec):
        return inside
    # The first row and the first column of a table head the others.
    is_a_head = isinstance(node, nodes.entry) and (
        node is node.parent[0] or isinstance(node.parent.parent, nodes.thead)
    )
    tag, style = (
        "th" if is_a_head else _TAGS[type(node)],
        f' class="{" ".join(node["classes"])}"' if node["classes"] else "",
    )
    return f"<{tag}{style}>{inside}</{tag}>" + "\n" * (tag != "span")
