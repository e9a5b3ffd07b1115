"""Boards that are no winding road: a tower, a ring and a course with lanes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from oracle.language.program import Program, Track
from oracle.wording import board
from oracle.wording.board import CARD_HEIGHT, CARD_WIDTH, ENDS, GAP, INK, ROAD, Pawn, text_shape

# As wide as a winding board, so that letters come out the same size.
_WIDTH = 502
_FLOOR_WIDTH, _FLOOR_HEIGHT, _ROOF = 380, 30, 26
_ROWS_IN_A_LINE, _ROW_WIDTH, _LANE_HEIGHT, _ABOVE_LANES, _BELOW_LANES = 13, 38, 28, 38, 26
_SNOW = "#ffffff"


@dataclass(frozen=True)
class Scene:
    program: Program
    track: Track
    pawns: Sequence[Pawn]
    lang: str
    finish: int
    colours: Mapping[str, str]

    def look(self, space: int) -> tuple[str, str]:
        return board.look_of(self.program, self.track, space, self.lang, self.colours)

    def seats_on(self, space: int) -> list[int]:
        return [seat for seat, pawn in enumerate(self.pawns) if pawn.at == space]


@dataclass(frozen=True)
class Course:
    # The values of a pawn's `lane`, from the top down.
    lanes: Sequence[int]
    # A row with one of these markings is one space.
    undivided: Sequence[str]
    stretches: Sequence[tuple[str, range]]
    # From a row, to a row that is not the next.
    turn_offs: Sequence[tuple[int, int]]
    marking_names: Mapping[str, str]


def _box(width: int, height: int, fill: str, y: int = 0, lane: int | None = None) -> str:
    size = f'y="{y}" width="{width}" height="{height}"' + ("" if lane is None else f' data-lane="{lane}"')
    return f'<rect {size} fill="{fill}" stroke="{INK}" stroke-opacity=".35"/>'


def _chequers(left: int, top: int, across: int, down: int) -> str:
    squares = ((x, y) for x in range(across) for y in range(down) if (x + y) % 2 == 0)
    return "".join(f'<rect x="{left + 7 * x}" y="{top + 7 * y}" width="7" height="7"/>' for x, y in squares)


def _huddle(scene: Scene, seats: Sequence[int], width: int, height: int, top: int = 0) -> str:
    """The largest pawns that fit in a box."""
    if not seats:
        return ""

    def radius_at(across: int) -> int:
        return min(width // across // 2, height // -(-len(seats) // across) // 2, 14)

    across = max(range(len(seats), 0, -1), key=radius_at)
    return board.crowd(scene.pawns, seats, (width // 2, top + height // 2), radius_at(across), across)


def tower_svg(scene: Scene, floors: range) -> str:
    left, has_roof = (_WIDTH - _FLOOR_WIDTH) // 2, scene.finish in floors
    top = GAP + _ROOF * has_roof
    bottom = top + len(floors) * _FLOOR_HEIGHT
    shapes = [
        f'<rect x="{left - 10}" y="{top - 4}" width="{_FLOOR_WIDTH + 20}" height="{bottom - top + 8}" fill="{ROAD}"/>'
    ]
    if has_roof:
        shapes.append(f'<path d="M{left - 18} {top}h{_FLOOR_WIDTH + 36}v-8h-110v-18h-{_FLOOR_WIDTH - 184}v18h-110z"/>')
    if 0 in floors:
        shapes.append(f'<rect x="{GAP}" y="{bottom}" width="{_WIDTH - 2 * GAP}" height="5"/>')
    for at, floor in enumerate(reversed(floors)):
        fill, label = scene.look(floor)
        inside = _box(_FLOOR_WIDTH, _FLOOR_HEIGHT, fill) + text_shape(28, 20, 15, str(floor), 26, "end")
        if floor == scene.finish:
            inside += _chequers(_FLOOR_WIDTH - 90, 8, 12, 2)
        elif label:
            inside += text_shape(_FLOOR_WIDTH - 6, 20, 13, label, 124, "end")
        else:
            windows = (_FLOOR_WIDTH - 30 * each for each in (1, 2, 3))
            inside += "".join(f'<rect x="{x}" y="8" width="20" height="14" fill="#dbe7ee"/>' for x in windows)
        inside += _huddle(scene, scene.seats_on(floor), _FLOOR_WIDTH, _FLOOR_HEIGHT)
        shapes.append(board.placed(floor, left, top + at * _FLOOR_HEIGHT, inside))
    return board.framed(scene.program, scene.track, scene.pawns, scene.lang, shapes, _WIDTH, bottom + 2 * GAP)


def ring_svg(scene: Scene) -> str:
    """Clockwise from the top left corner, so that the finish comes to lie beside the start."""
    half = max((scene.finish + 2) // 2 + 2, 6)
    rows = max(half // 3, 3)
    columns = half - rows
    places = [(x, 0) for x in range(columns - 1)] + [(columns - 1, y) for y in range(rows - 1)]
    places += [(columns - 1 - x, rows - 1 - y) for x, y in places]
    across, down = CARD_WIDTH + GAP, CARD_HEIGHT + GAP
    shapes = [
        f'<rect x="{GAP + CARD_WIDTH // 2}" y="{GAP + CARD_HEIGHT // 2}" width="{(columns - 1) * across}"'
        f' height="{(rows - 1) * down}" fill="#e3edd5" stroke="{ROAD}" stroke-width="26"/>',
        f'<path d="M{across + 20} {down + 20}h40v-6l12 8l-12 8v-6h-40z" fill-opacity=".5"/>',
    ]
    for space, (x, y) in zip(range(scene.finish + 1), places, strict=False):
        inside = board.card_shape(scene.program, scene.track, space, scene.pawns, scene.lang, scene.colours)
        shapes.append(board.placed(space, GAP + x * across, GAP + y * down, inside))
    width = max(columns * across + GAP, _WIDTH)
    return board.framed(scene.program, scene.track, scene.pawns, scene.lang, shapes, width, rows * down + GAP)


def course_svg(scene: Scene, course: Course, occupied: Sequence[int]) -> str:
    """In lines that read from left to right. Those with no occupied row are left out."""
    height = _ABOVE_LANES + len(course.lanes) * _LANE_HEIGHT + _BELOW_LANES
    firsts = sorted({row - row % _ROWS_IN_A_LINE for row in occupied})
    lines = (range(first, min(first + _ROWS_IN_A_LINE, scene.finish + 1)) for first in firsts)
    shapes = [
        f'<g transform="translate(4 {at * height + _ABOVE_LANES})">{"".join(_line(scene, course, rows))}</g>'
        for at, rows in enumerate(lines)
    ]
    return board.framed(scene.program, scene.track, scene.pawns, scene.lang, shapes, _WIDTH, len(firsts) * height)


def _line(scene: Scene, course: Course, rows: range) -> Iterator[str]:
    below = len(course.lanes) * _LANE_HEIGHT + 15

    def caption(run: Sequence[int], y: int, text: str) -> str:
        middle = (run[0] + run[-1] + 1 - 2 * rows[0]) * _ROW_WIDTH // 2
        return text_shape(middle, y, 12, text, len(run) * _ROW_WIDTH + 2 * (len(run) == 1))

    def note(row: int) -> str:
        marked = (name for name, values in scene.track.markings.items() if values.get(row))
        names = [course.marking_names[name] for name in marked if name not in course.undivided]
        return " ".join([*names, *(f"→ {to}" for origin, to in course.turn_offs if origin == row)])

    for name, stretch in course.stretches:
        if run := [row for row in rows if row in stretch]:
            left, length = (run[0] - rows[0]) * _ROW_WIDTH + 2, len(run) * _ROW_WIDTH - 4
            yield f'<path d="M{left} -12v-6h{length}v6" fill="none" stroke="{INK}" stroke-opacity=".5"/>'
            yield caption(run, -22, name)
    for text, alike in groupby(rows, note):
        yield caption(list(alike), below, text) if text else ""
    for at, row in enumerate(rows):
        number = text_shape(_ROW_WIDTH // 2, -4, 11, str(row), _ROW_WIDTH)
        yield board.placed(row, at * _ROW_WIDTH, 0, _row(scene, course, row) + number)


def _row(scene: Scene, course: Course, row: int) -> str:
    seats, height = scene.seats_on(row), len(course.lanes) * _LANE_HEIGHT
    marked = [name for name, values in scene.track.markings.items() if values.get(row)]
    if row == scene.finish:
        line = _box(_ROW_WIDTH, height, ENDS) + _chequers(0, 0, 2, height // 7)
        return line + _huddle(scene, seats, _ROW_WIDTH, height)
    fill = scene.look(row)[0] if marked else _SNOW
    if set(marked) & set(course.undivided):
        return _box(_ROW_WIDTH, height, fill) + _huddle(scene, seats, _ROW_WIDTH, height)
    return "".join(
        _box(_ROW_WIDTH, _LANE_HEIGHT, fill, at * _LANE_HEIGHT, lane)
        + _huddle(scene, [s for s in seats if scene.pawns[s].lane == lane], _ROW_WIDTH, _LANE_HEIGHT, at * _LANE_HEIGHT)
        for at, lane in enumerate(course.lanes)
    )
