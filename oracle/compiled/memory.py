"""Where everything lies in a module's memory."""

from __future__ import annotations

import struct
from collections.abc import Collection
from dataclasses import dataclass

from oracle.compiled.terms import NARROW
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import Program

VECTOR = 16
LANES = 8
PAGE = 1 << 16


def aligned(size: int, to: int = VECTOR) -> int:
    return -(-size // to) * to


@dataclass(frozen=True)
class Cells:
    """Where one variable is. A row is one vector with a lane for each seat; its last lane answers for nobody."""

    address: int
    width: int
    count: int
    is_row: bool

    @property
    def bytes(self) -> int:
        return self.width * self.count

    @property
    def load(self) -> str:
        return f"{'i32.load16_s' if self.width == 2 else 'i32.load'} offset={self.address}"

    @property
    def store(self) -> str:
        return f"{'i32.store16' if self.width == 2 else 'i32.store'} offset={self.address}"

    def format(self, count: int) -> str:
        return f"<{count}{'h' if self.width == 2 else 'i'}"


class Memory:
    """The state comes first, from address 0, as one block. Its first `race_bytes` are all that a race can change."""

    def __init__(self, program: Program, changing: Collection[ir.Variable]) -> None:
        self.program = program
        self._most_seats = program.seats[-1]
        self.has_rows = self._most_seats < LANES
        seats = ir.Range(ir.RACER, 0, self._most_seats - 1)
        self.cards = ir.Variable("cards", ir.Range(ir.CARD, ir.NO_CARD, len(program.cards) - 1), (seats,), ir.NO_CARD)
        self.over = ir.Variable("over", ir.Range(ir.TRUTH, 0, 1), (), 0)
        self.cells: dict[ir.Variable, Cells] = {}
        self.regions: dict[str, range] = {}
        self._top = 0
        self._place_all([variable for variable in program.variables if variable.per_turn])
        self.per_turn_bytes = self._top
        lasting = [variable for variable in program.variables if not variable.per_turn]
        self._place_all([*(each for each in lasting if each in changing), self.cards, self.over])
        # For no card, then for each card: the racers who have its power, 4 bytes each.
        self.holders = self.reserve("holders", 4 * (len(program.cards) + 1))
        self.race_bytes = self._top
        self._place_all([each for each in lasting if each not in changing])
        self.state_bytes = self._top
        self.initial = bytearray(self.state_bytes)
        for variable, cells in self.cells.items():
            struct.pack_into(cells.format(cells.count), self.initial, cells.address, *[variable.initial] * cells.count)
        self.data = {self.reserve("initial", self.state_bytes).start: bytes(self.initial)}

    def _place_all(self, variables: list[ir.Variable]) -> None:
        for variable in sorted(variables, key=lambda variable: not variable.indices):
            width = 2 if variable.range.low in NARROW and variable.range.high in NARROW else 4
            is_row = self.has_rows and width == 2 and [index.type for index in variable.indices] == [ir.RACER]
            cells = Cells(aligned(self._top, width), width, LANES if is_row else variable.size, is_row)
            self.cells[variable] = cells
            self._top = aligned(cells.address + cells.bytes, VECTOR if variable.indices else 1)
        self._top = aligned(self._top)

    def reserve(self, name: str, size: int) -> range:
        self.regions[name] = range(self._top, self._top + aligned(size))
        self._top += aligned(size)
        return self.regions[name]

    def table(self, name: str, numbers: list[int]) -> int:
        """Sets 32-bit numbers aside, and gives their address."""
        address = self.reserve(name, 4 * len(numbers)).start
        self.data[address] = struct.pack(f"<{len(numbers)}i", *numbers)
        return address

    @property
    def pages(self) -> int:
        return self._top // PAGE + 1

    def image(self, race: Race) -> bytearray:
        image = bytearray(self.initial)
        tables = [(each, race.state[each.offset : each.offset + each.size]) for each in self.program.variables]
        for variable, values in (*tables, (self.cards, list(race.cards)), (self.over, [int(race.over)])):
            cells = self.cells[variable]
            struct.pack_into(cells.format(len(values)), image, cells.address, *values)
        return image

    def locate(self, variable: ir.Variable, indices: tuple[int, ...]) -> tuple[int, int]:
        """The address of one entry, and its width."""
        cells, cell = self.cells[variable], variable.cell(*indices)
        assert cell is not None
        return cells.address + (cell - variable.offset) * cells.width, cells.width

    def values(self, variable: ir.Variable, image: memoryview) -> tuple[int, ...]:
        cells = self.cells[variable]
        return struct.unpack_from(cells.format(variable.size), image, cells.address)

    def update(self, race: Race, image: memoryview) -> None:
        race.state[:] = [value for variable in self.program.variables for value in self.values(variable, image)]
        race.over = bool(self.values(self.over, image)[0])
