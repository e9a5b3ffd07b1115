"""Undoes what a word processor or a phone does to typed text. Each letter keeps its column."""

from __future__ import annotations

import re

# They take no room, so nobody can see that they are there. A file that was pasted into another brings its mark along.
INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")

_SPACES = "\t\v\f\u00a0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_SIGNS = str.maketrans(
    dict.fromkeys(_SPACES, " ") | dict.fromkeys("’‘ʼ´′", "'") | dict.fromkeys("−–—‐‑‒", "-") | {"×": "*"}
)
# A text may hold quotation marks of another sort than its own, and curly ones of its own in pairs.
_PIECE = re.compile(
    r'(?P<straight>"(?:[^"\\\n]|\\.)*+")'
    r'|[“„”](?P<curly>(?:[^“„”\n]|[“„][^“„”\n]*+”)*+)”|[“„](?P<german>[^"“„”\n]*+)[“"]|"(?P<mixed>[^"“”\n]*+)”'
    r"|«(?P<french>(?:[^«»\n]|«[^«»\n]*+»)*+)»"
    r'|(?P<unclosed>["“„”«].*)|(?P<comment>#.*)|(?P<code>[^"“„”«#]+)'
)
_AS_THEY_ARE = ("unclosed", "comment")


def plain(text: str) -> str:
    """Straight quotes around each quoted text, which stays as it is, and plain spaces and signs outside them."""
    return _PIECE.sub(_plain_piece, text)


def first_quoted(line: str) -> re.Match[str] | None:
    """With its quotation marks, of whatever sort."""
    return next((piece for piece in _PIECE.finditer(line) if piece.lastgroup not in ("code", *_AS_THEY_ARE)), None)


def _plain_piece(match: re.Match[str]) -> str:
    if match.lastgroup == "code":
        return match[0].translate(_SIGNS)
    if match.lastgroup in ("straight", *_AS_THEY_ARE):
        return match[0]
    inside = match[0][1:-1].strip() if match.lastgroup == "french" else match[0][1:-1]
    return ('"' + re.sub(r'(?<!\\)"', r'\\"', inside) + '"').ljust(len(match[0]))


def with_plain_indent(line: str) -> str:
    content = line.lstrip()
    return " " * len(line[: len(line) - len(content)].expandtabs(4)) + content
