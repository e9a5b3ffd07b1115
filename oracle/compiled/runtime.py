"""Runs a module under wasmtime. It knows nothing of rules, so a worker needs only the module's bytes."""

from __future__ import annotations

import contextlib
import hashlib
import os
import struct
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import wasmtime

from oracle.compiled.protocol import Status
from oracle.compiled.terms import LARGEST
from oracle.engine.interpreter import LimitReached
from oracle.language.cache import read_entry, write_entry

_STACK_BYTES = 1 << 20
_SMALL_GUARD_BYTES = 1 << 16
_compiling = threading.Lock()
_is_forked = False


@dataclass(frozen=True)
class Binary:
    wasm: bytes
    regions: dict[str, range]

    @classmethod
    def of(cls, text: str, regions: dict[str, range]) -> Binary:
        return cls(bytes(wasmtime.wat2wasm(text)), regions)

    def prepare(self) -> wasmtime.Module:
        """Makes machine code of it, or finds that in the cache."""
        with _compiling:
            return _machine_code(self.wasm)


@cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.max_wasm_stack = _STACK_BYTES
    # Otherwise a module's memory is kept in a file, which a quota on files can refuse.
    config.memory_init_cow = False
    config.parallel_compilation = not _is_forked
    if _has_few_addresses():
        # Otherwise each instance reserves 4 GiB of them, which spares it the bounds checks.
        config.memory_reservation = config.memory_reservation_for_growth = 0
        config.memory_guard_size = _SMALL_GUARD_BYTES
    return wasmtime.Engine(config)


def _has_few_addresses() -> bool:
    """Shared machines often cap a job's memory this way: `ulimit -v`."""
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


def _after_a_fork() -> None:
    """The parent's compiler threads are not in the child, which would wait for them for ever."""
    global _compiling, _is_forked
    _compiling, _is_forked = threading.Lock(), True
    _engine.cache_clear()
    _machine_code.cache_clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_a_fork)


@lru_cache(maxsize=8)
def _machine_code(wasm: bytes) -> wasmtime.Module:
    """The key is the module's own content, so no entry can be stale. Wasmtime refuses another version's code."""
    digest = hashlib.sha256(wasm).digest()
    key = f"machine code {digest.hex()}"
    if (entry := read_entry(key)) and entry.startswith(digest):
        with contextlib.suppress(wasmtime.WasmtimeError):
            return wasmtime.Module.deserialize(_engine(), entry[len(digest) :])
    module = wasmtime.Module(_engine(), wasm)
    write_entry(key, digest + module.serialize())
    return module


class Machine:
    """One instance of a module, for one thread at a time. Calls into it release the interpreter's lock."""

    def __init__(self, binary: Binary) -> None:
        self.regions = binary.regions
        self._store = wasmtime.Store(_engine())
        self._exports: dict[str, Any] = dict(wasmtime.Instance(self._store, binary.prepare(), []).exports(self._store))
        buffer = self._exports["memory"].get_buffer_ptr(self._store)
        # The store owns the memory, and must last as long as any view of it.
        buffer.owner = self._store
        self.memory = memoryview(buffer).cast("B")

    def __getitem__(self, name: str) -> int:
        return int(self._exports[name].value(self._store))

    def __setitem__(self, name: str, value: int) -> None:
        self._exports[name].set_value(self._store, int(value))

    def call(self, name: str, *arguments: int) -> int:
        try:
            return int(self._exports[name](self._store, *map(int, arguments)) or 0)
        except wasmtime.Trap as trap:
            status = Status.TOO_DEEP if trap.trap_code == wasmtime.TrapCode.STACK_OVERFLOW else Status(self["status"])
            reasons = {
                Status.TOO_MANY_FIRINGS: f"one turn set off more than {self['limit']:,} powers",
                Status.TOO_DEEP: "one turn's chain of powers is too deep for the compiled engine",
                Status.TOO_LARGE: f"a rule worked out a number beyond {LARGEST:,}",
            }
            if status not in reasons:
                raise
            raise LimitReached(reasons[status]) from None

    def call_through_memory(self, name: str, *arguments: int) -> int:
        """Wasmtime takes as long to hand over one number as the module takes to play fifty turns."""
        self.write("arguments", arguments)
        self.call(name)
        return self.read("arguments", 1)[0]

    def read(self, region: str, count: int | None = None, code: str = "i") -> tuple[int, ...]:
        """The region's first numbers, or all of them. `code` is their type, as `struct` names it."""
        where = self.regions[region]
        count = len(where) // struct.calcsize(code) if count is None else count
        return struct.unpack_from(f"<{count}{code}", self.memory, where.start)

    def write(self, region: str, numbers: Sequence[int]) -> None:
        if 4 * len(numbers) > len(self.regions[region]):
            raise LimitReached(f"the compiled engine has no room for {len(numbers):,} numbers in its {region}")
        struct.pack_into(f"<{len(numbers)}i", self.memory, self.regions[region].start, *numbers)

    def write_bytes(self, region: str, data: bytes | bytearray) -> None:
        self.memory[self.regions[region].start : self.regions[region].stop][: len(data)] = data

    def picks(self) -> tuple[int, ...]:
        """The index of each die and choice that is on the tape."""
        return self.read("tape", (self["tape"] - self.regions["tape"].start) // 4)[::2]
