"""Draws a track with racers on it, as SVG that needs no style sheet and can stand inline in a page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from html import escape
from textwrap import wrap

from oracle.language import ir
from oracle.language.program import Program, Track
from oracle.wording.phrases import phrase

# By seat. Each carries white letters, and the letters tell pawns apart where colour does not.
PAWN_COLOURS = ("#b3372b", "#1f5f9e", "#2c7444", "#7a3f98", "#9a5a00", "#3c4650")
_MARKING_COLOURS = ("#fbe08a", "#f6bdb1", "#b9dcf2", "#c9e6b8", "#e0cdf0")
INK, _PLAIN, ROAD, ENDS = "#2b2622", "#fffaf0", "#d9c9a8", "#e9dfc8"
CARD_WIDTH, CARD_HEIGHT, GAP, _KEY_LINE = 56, 62, 6, 22
# A longer label takes two lines.
_LABEL_LETTERS = 16

# XML has no way to write these.
_CONTROL = re.compile(r"[\x00-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Pawn:
    name: str
    # None for a racer who is eliminated.
    at: int | None
    tripped: bool = False
    lane: int = 0
    # In place of its seat's.
    colour: str = ""


def board_svg(
    program: Program,
    track: Track,
    pawns: Sequence[Pawn] = (),
    lang: str = "en",
    spaces: range | None = None,
    columns: int = 8,
    colours: Mapping[str, str] | None = None,
) -> str:
    """The whole track, or only `spaces`, winding in rows. A key under it names the pawns."""
    finish = program.variable_named("space").range.high
    shown = range(finish + 1) if spaces is None else spaces
    corners = {space: _corner(at, columns) for at, space in enumerate(shown)}
    road = " ".join(f"{x + CARD_WIDTH // 2},{y + CARD_HEIGHT // 2}" for x, y in corners.values())
    shapes = [f'<polyline points="{road}" fill="none" stroke="{ROAD}" stroke-width="26"/>']
    for space, (x, y) in corners.items():
        shapes.append(placed(space, x, y, card_shape(program, track, space, pawns, lang, colours or {})))
    width = columns * (CARD_WIDTH + GAP) + GAP
    bottom = max(y for _, y in corners.values()) + CARD_HEIGHT + GAP
    return framed(program, track, pawns, lang, shapes, width, bottom)


def placed(space: int, x: int, y: int, inside: str) -> str:
    return f'<g data-space="{space}" transform="translate({x} {y})">{inside}</g>'


def framed(
    program: Program, track: Track, pawns: Sequence[Pawn], lang: str, drawn: Sequence[str], width: int, bottom: int
) -> str:
    """A whole drawing, with the key below what is drawn."""
    finish, shapes = program.variable_named("space").range.high, list(drawn)
    captions = [pawn_caption(pawn, finish, lang) for pawn in pawns]
    for seat, caption in enumerate(captions):
        x, y = GAP + 10 + seat % 2 * width // 2, bottom + 12 + seat // 2 * _KEY_LINE
        shapes.append(_pawn(pawns, seat, x, y, 9) + text_shape(x + 15, y + 5, 14, caption, width // 2 - 34, "start"))
    height = bottom + (len(pawns) + 1) // 2 * _KEY_LINE + 4
    label = _escaped("; ".join([track.rule.names.get(lang, track.name), *captions]))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="board" role="img" aria-label="{label}"'
        f' viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="sans-serif"'
        f' fill="{INK}">{"".join(shapes)}</svg>'
    )


def initials(names: Sequence[str]) -> list[str]:
    """Two characters for each name, and the seat's number where those would be the same."""
    short = []
    for name in names:
        words = ["".join(filter(str.isalnum, word)) for word in name.split()]
        first, *rest = [word for word in words if word] or ["?"]
        short.append(first[0].upper() + (rest[-1][0] if rest else first[1:2].lower()))
    return [each if short.index(each) == seat else f"{each[0]}{seat + 1}" for seat, each in enumerate(short)]


@lru_cache(maxsize=8)
def marking_rules(program: Program) -> dict[str, ir.Rule]:
    """For each marking, the first of the game's rules that reacts to it: that rule's name is the one players know."""
    found: dict[str, ir.Rule] = {}
    for reaction in program.reactions:
        if reaction.clause.rule.card == ir.NO_CARD:
            for name in _markings_in(reaction.guard):
                found.setdefault(name, reaction.clause.rule)
    return found


def _markings_in(node: object) -> Iterator[str]:
    if isinstance(node, ir.Marking):
        yield node.name
    elif isinstance(node, tuple):
        for each in node:
            yield from _markings_in(each)
    elif isinstance(node, ir.Operation | ir.Apply | ir.Fold | ir.Definition):
        for field in fields(node):
            yield from _markings_in(getattr(node, field.name))


def _corner(at: int, columns: int) -> tuple[int, int]:
    row, column = divmod(at, columns)
    column = columns - 1 - column if row % 2 else column
    return GAP + column * (CARD_WIDTH + GAP), GAP + row * (CARD_HEIGHT + GAP)


def look_of(program: Program, track: Track, space: int, lang: str, colours: Mapping[str, str]) -> tuple[str, str]:
    """A space's colour, and the words for its markings."""
    fill, labels = ENDS if space in (0, program.variable_named("space").range.high) else _PLAIN, []
    for at, (name, values) in enumerate(track.markings.items()):
        if value := values.get(space):
            rule = marking_rules(program).get(name)
            known_as = rule.names.get(lang, rule.name) if rule else name
            fill = colours.get(name, _MARKING_COLOURS[at % len(_MARKING_COLOURS)])
            labels.append(known_as if set(values.values()) == {1} else f"{known_as} {value:+}".replace("-", "−"))
    return fill, ", ".join(labels)


def card_shape(
    program: Program, track: Track, space: int, pawns: Sequence[Pawn], lang: str, colours: Mapping[str, str]
) -> str:
    seats = [seat for seat, pawn in enumerate(pawns) if pawn.at == space]
    radius, across = (15, 1) if len(seats) == 1 else (12, 2) if len(seats) == 2 else (9, 3)
    face = _face(space, program.variable_named("space").range.high, *look_of(program, track, space, lang, colours))
    return face + crowd(pawns, seats, (CARD_WIDTH // 2, 34), radius, across)


def _face(space: int, finish: int, fill: str, words: str) -> str:
    box = (
        f'<rect width="{CARD_WIDTH}" height="{CARD_HEIGHT}" rx="7" fill="{fill}" stroke="{INK}" stroke-opacity=".35"/>'
    )
    if space == finish:
        return box + "".join(
            f'<rect x="{4 + 6 * at}" y="{4 + at % 2 * 6}" width="6" height="6"/>' for at in range(CARD_WIDTH // 6 - 1)
        )
    lines = wrap(words, max(len(words) * 2 // 3, _LABEL_LETTERS))
    size = 11 if len(words) <= _LABEL_LETTERS * 2 // 3 else 9
    label = "".join(
        text_shape(CARD_WIDTH // 2, CARD_HEIGHT - 4 - size * (len(lines) - 1 - at), size, line, CARD_WIDTH - 4)
        for at, line in enumerate(lines)
    )
    return box + text_shape(5, 14, 12, str(space), CARD_WIDTH, "start") + label


def crowd(pawns: Sequence[Pawn], seats: Sequence[int], middle: tuple[int, int], radius: int, across: int) -> str:
    rows = [seats[at : at + across] for at in range(0, len(seats), across)]
    return "".join(
        _pawn(
            pawns,
            seat,
            middle[0] + (2 * column + 1 - len(row)) * radius,
            middle[1] + (2 * line + 1 - len(rows)) * radius,
            radius,
        )
        for line, row in enumerate(rows)
        for column, seat in enumerate(row)
    )


def _pawn(pawns: Sequence[Pawn], seat: int, x: int, y: int, radius: int) -> str:
    """A tripped pawn lies on its side, and is hollow."""
    colour = pawns[seat].colour or PAWN_COLOURS[seat % len(PAWN_COLOURS)]
    letters = _escaped(initials([pawn.name for pawn in pawns])[seat])
    line, on_colour = inks_for(colour)
    fill, ink, turn = ("#fff", line, -90) if pawns[seat].tripped else (colour, on_colour, 0)
    return (
        f'<g class="pawn" transform="translate({x} {y}) rotate({turn})">'
        f'<circle r="{radius - 1}" fill="{fill}" stroke="{line}" stroke-width="1.5"/>'
        f'<text y="{radius / 3:.1f}" font-size="{radius - 1}" font-weight="bold" text-anchor="middle" fill="{ink}">'
        f"{letters}</text></g>"
    )


def inks_for(colour: str) -> tuple[str, str]:
    """For the outline and the letters of a pawn of this colour."""
    red, green, blue = bytes.fromhex(colour[1:])
    return (INK, INK) if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else (colour, "#fff")


def pawn_caption(pawn: Pawn, finish: int, lang: str) -> str:
    where = phrase(lang, "eliminated" if pawn.at is None else "finished" if pawn.at == finish else "on", space=pawn.at)
    return f"{pawn.name} {where}" + (f", {phrase(lang, 'tripped')}" if pawn.tripped else "")


def text_shape(x: int, y: int, size: int, text: str, room: int, anchor: str = "middle") -> str:
    # The font is the reader's, so the width is a guess, and a long text is squeezed rather than cut.
    squeeze = f' textLength="{room}" lengthAdjust="spacingAndGlyphs"' if len(text) * size * 0.56 > room else ""
    return f'<text x="{x}" y="{y}" font-size="{size}" text-anchor="{anchor}"{squeeze}>{_escaped(text)}</text>'


def _escaped(text: str) -> str:
    return escape(_CONTROL.sub("?", text))
