"""Draws a game's board in the shape that its `book.toml` asks for."""

from __future__ import annotations

import re
from collections.abc import Sequence

from oracle.book.arrangement import Arrangement
from oracle.book.board_shapes import Course, Scene, course_svg, ring_svg, tower_svg
from oracle.book.language import Language
from oracle.engine.race import Race
from oracle.engine.tables import is_personal
from oracle.language import ir
from oracle.language.errors import unknown
from oracle.language.program import Program, Track
from oracle.wording.board import Pawn, board_svg
from oracle.wording.tables import items

_SHAPES = ("winding", "tower", "ring", "course")
_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
_SPACES = re.compile(r"([0-9]{1,6})(?: to ([0-9]{1,6}))?")
_COLUMNS = 8


class Boards:
    def __init__(self, program: Program, arrangement: Arrangement, language: Language) -> None:
        self._program, self._arrangement, self._language = program, arrangement, language
        self._finish = program.variable_named("space").range.high
        self._markings = list(dict.fromkeys(name for track in program.tracks for name in track.markings))
        board = arrangement.settings("board", "shape", "lanes", "all lanes", "turn-offs")
        self._shape = board["shape"] or _SHAPES[0]
        self._expect("board", "shape", self._shape, _SHAPES)
        self.colours = arrangement.tables["colours"]
        for name, colour in self.colours.items():
            self._expect("colours", "card or marking", name, [*(card.name for card in program.cards), *self._markings])
            if not _COLOUR.fullmatch(colour):
                raise arrangement.problem("colours", f'`{colour}` is no colour; write one such as "#b3372b"')
        for name in items(board["all lanes"]):
            self._expect("board", "marking", name, self._markings)
        self._lane, lanes = self._lanes(board["lanes"])
        stretches = {name: self._spaces("stretches", text) for name, text in arrangement.tables["stretches"].items()}
        self._course = Course(
            lanes,
            items(board["all lanes"]),
            [(language.named(name), range(min(ends), max(ends) + 1)) for name, ends in stretches.items()],
            [self._spaces("board", text) for text in items(board["turn-offs"])],
            {name: language.named(name) for name in self._markings if self._shape == "course"},
        )

    def _expect(self, table: str, what: str, name: str, known: Sequence[str]) -> None:
        if name not in known:
            raise self._arrangement.problem(table, unknown(what, name, known))

    def _spaces(self, table: str, text: str) -> tuple[int, int]:
        match = _SPACES.fullmatch(text.strip())
        if not match or max(ends := (int(match[1]), int(match[2] or match[1]))) > self._finish:
            raise self._arrangement.problem(
                table, f"`{text}` should be spaces from 0 to {self._finish}, as in `1 to 3`"
            )
        return ends

    def _lanes(self, text: str) -> tuple[ir.Variable | None, list[int]]:
        """`lane: left, right` is a racer's variable, then its values from the top of the drawing down."""
        if not text:
            return None, [0]
        name, _, written = text.partition(":")
        personal = (each for each in self._program.variables if is_personal(each) and not each.indices[1:])
        variables = {each.name: each for each in personal if each.range.type.options}
        self._expect("board", "variable of a racer", name.strip(), list(variables))
        options = (variable := variables[name.strip()]).range.type.options
        if sorted(items(written)) != sorted(options):
            raise self._arrangement.problem("board", f"`lanes` should name each of {', '.join(options)} once")
        return variable, [options.index(option) for option in items(written)]

    @property
    def lane_name(self) -> str:
        return self._lane.name if self._lane else ""

    def lane(self, race: Race, seat: int) -> int:
        return race.read(self._lane, seat) if self._lane else 0

    def whole(self, track: Track, pawns: Sequence[Pawn] = ()) -> str:
        return self.around(self._program, track, pawns, range(self._finish + 1))

    def around(self, program: Program, track: Track, pawns: Sequence[Pawn], occupied: Sequence[int]) -> str:
        """As little of it as shows these spaces."""
        scene = Scene(program, track, pawns, self._language.code, self._finish, self.colours)
        if self._shape == "tower":
            return tower_svg(scene, range(max(min(occupied) - 1, 0), min(max(occupied) + 1, self._finish) + 1))
        if self._shape == "ring":
            return ring_svg(scene)
        if self._shape == "course":
            return course_svg(scene, self._course, occupied)
        beyond, length = self._finish + 1, ((max(occupied) - min(occupied)) // _COLUMNS + 1) * _COLUMNS
        first = max(min((min(occupied) + max(occupied) + 1 - length) // 2, beyond - length), 0)
        spaces = range(first, min(first + length, beyond))
        return board_svg(program, track, pawns, scene.lang, spaces, _COLUMNS, self.colours)
