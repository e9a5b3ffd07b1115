"""Tells `wat/secrets.wat` where a module's secrets lie."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from oracle.compiled.memory import VECTOR, Memory
from oracle.compiled.reach import Reach
from oracle.language import ir
from oracle.language.picks import Secret, secrets_of
from oracle.language.walking import nodes

_PICKS_BYTES = 12 * 4096


def hidden_in(reach: Reach) -> dict[ir.Variable, Secret]:
    changing = reach.written_in_a_race
    return {variable: secret for variable, secret in secrets_of(reach.program).items() if variable in changing}


def has_secrets(reach: Reach) -> bool:
    choices = (part for part in nodes(reach.bodies) if isinstance(part, ir.Choose))
    return bool(hidden_in(reach)) or any(each.is_secret and not each.rule.of_series for each in choices)


class Secrets:
    """The regions `imagined` and `unknown` are laid out as the state is: a guess, and a mask of what it stands for."""

    def __init__(self, reach: Reach, memory: Memory) -> None:
        hidden, records = hidden_in(reach), list[int]()
        self._moves_powers = not reach.power_sources.isdisjoint(hidden)
        # Masks of the vectors that hold any secret, by address.
        self._dealt: dict[int, int] = defaultdict(int)
        self._held: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for variable, secret in hidden.items():
            cells, bounds = memory.cells[variable], variable.range
            is_personal = secret.is_held or (bool(variable.indices) and variable.indices[0].type == ir.RACER)
            rows = len(variable.indices[0]) if is_personal else 1
            size = variable.size // rows
            for row in range(rows):
                start = cells.address + row * size * cells.width
                for address in range(start, start + size * cells.width):
                    vector, byte = address - address % VECTOR, 0xFF << 8 * (address % VECTOR)
                    self._held[vector][row if secret.is_held else ir.NOBODY] |= byte
                    self._dealt[vector] |= byte * secret.is_dealt
                values = (0, 0) if bounds.type == ir.RACER else (bounds.low, len(bounds))
                # The address, width and number of the cells; the first value, and how many there are.
                records += () if secret.is_dealt else (start, cells.width, size, *values)
        table = memory.table("memories", records)
        sizes = dict.fromkeys(("picks", "guesses"), _PICKS_BYTES)
        sizes |= dict.fromkeys(("in_view", "imagined", "unknown"), memory.race_bytes)
        self.constants = {f"{name}_start": memory.reserve(name, size).start for name, size in sizes.items()} | {
            "memories_start": table,
            "memories_end": table + 4 * len(records),
            "picks_bytes": _PICKS_BYTES,
            "HAS_SECRETS": int(has_secrets(reach)),
            "HAS_DEALS": int(any(self._dealt.values())),
        }

    def functions(self) -> Iterator[str]:
        imagined, unknown = self.constants["imagined_start"], self.constants["unknown_start"]
        finding, veiling, keeping = [], [], []
        for at, masks in self._held.items():
            mask = _vector(masks.get(ir.NOBODY, 0))
            for holder in sorted(masks.keys() - {ir.NOBODY}):
                is_known = f"(i32.and (global.get $trusted) (i32.const {1 << holder % 31}))"
                mask = f"(v128.or {mask} (select {_vector(0)} {_vector(masks[holder])} {is_known}))"
            finding.append(_store(unknown + at, mask))
            veiling.append(_store(at, f"(v128.bitselect {_load(imagined + at)} {_load(at)} {_load(unknown + at)})"))
            dealt = f"(v128.bitselect {_load(at)} {_load(imagined + at)} {_vector(self._dealt[at])})"
            keeping.append(_store(imagined + at, dealt))
        veiling += ["(call $find_holders)"] * self._moves_powers
        for name, lines in (("$find_unknown", finding), ("$veil", veiling), ("$keep_deal", keeping)):
            yield "\n".join([f"(func {name}", *lines, ")"])


def _vector(bits: int) -> str:
    return f"(v128.const i64x2 {bits % 2**64:#x} {bits >> 64:#x})"


def _load(address: int) -> str:
    return f"(v128.load (i32.const {address}))"


def _store(address: int, vector: str) -> str:
    return f"(v128.store (i32.const {address}) {vector})"
