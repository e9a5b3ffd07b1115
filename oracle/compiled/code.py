"""One WebAssembly function as it is being written, and the removal of what nothing uses.

Wasmtime keeps a load whose value is unused, since it could trap. Most of what the rules work out is only
told, or only heard by a card that is not in play, so it is dropped here.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from oracle.compiled.protocol import Status
from oracle.compiled.terms import YES, Term

_LOCAL = re.compile(r"\$v\d+")
_ALWAYS = f"(if {YES} (then"
_ATOM = re.compile(r"\((local\.get \$v\d+|i32\.const -?\d+)\)")


@dataclass
class _Line:
    text: str
    # The local that it sets. Without one it is an effect, and always stays.
    target: str = ""
    live: bool = False


@dataclass
class _Nest:
    """It stays only if something inside it does, so every loop must be sure to end."""

    opening: str
    closing: str
    body: list[_Line | _Nest] = field(default_factory=list)
    otherwise: list[_Line | _Nest] = field(default_factory=list)
    live: bool = False


class Code:
    def __init__(self) -> None:
        self._types: dict[str, str] = {}
        self._parameters: list[str] = []
        self._body: list[_Line | _Nest] = []
        self._open = self._body
        self._labels = 0
        self._live: set[str] = set()

    def _local(self, type: str = "i32") -> str:
        name = f"$v{len(self._types)}"
        self._types[name] = type
        return name

    def parameter(self, like: Term) -> Term:
        self._parameters.append(name := self._local())
        return replace(like, text=f"(local.get {name})")

    def label(self) -> str:
        self._labels += 1
        return f"$l{self._labels}"

    def do(self, text: str) -> None:
        self._open.append(_Line(text))

    @property
    def has_left(self) -> bool:
        """Whether the last line is a jump, so that no line after it could run."""
        return bool(self._open) and isinstance(last := self._open[-1], _Line) and last.text.startswith("(br ")

    def give_up(self, reason: Status) -> None:
        self.do(f"(global.set $status (i32.const {reason.value})) (unreachable)")

    def let(self, term: Term) -> Term:
        """The value, worked out once."""
        return term if term.is_fixed or term.shape == "seat" or _ATOM.fullmatch(term.text) else self.copy(term)

    def copy(self, term: Term, like: Term | None = None) -> Term:
        """A new local, which `set` may change within the bounds of `like`."""
        local = replace(like or term, text=f"(local.get {self._local(term.wasm_type)})")
        self.set(local, term)
        return local

    def set(self, local: Term, value: Term | str) -> None:
        name = _LOCAL.findall(local.text)[0]
        self._open.append(_Line(f"(local.set {name} {value})", name))

    @contextmanager
    def _inside(self, body: list[_Line | _Nest]) -> Iterator[None]:
        outer, self._open = self._open, body
        try:
            yield
        finally:
            self._open = outer

    @contextmanager
    def _nest(self, opening: str, closing: str) -> Iterator[None]:
        self._open.append(nest := _Nest(opening, closing))
        with self._inside(nest.body):
            yield

    @contextmanager
    def when(self, condition: Term | str) -> Iterator[None]:
        with self._nest(f"(if {condition} (then", "))"):
            yield

    @contextmanager
    def otherwise(self) -> Iterator[None]:
        """Follows a `when` directly."""
        nest = self._open[-1]
        assert isinstance(nest, _Nest)
        with self._inside(nest.otherwise):
            yield

    @contextmanager
    def block(self) -> Iterator[str]:
        """Yields the label that leaves it."""
        label = self.label()
        with self._nest(f"(block {label}", ")"):
            yield label

    @contextmanager
    def repeat(self, condition: Term | str) -> Iterator[None]:
        """For as long as the condition holds."""
        label = self.label()
        with self._nest(f"(if {condition} (then (loop {label}", f"(br_if {label} {condition}))))"):
            yield

    def prune(self) -> None:
        known = -1
        while known < len(self._live):
            known = len(self._live)
            self._mark(self._body)

    def _mark(self, body: list[_Line | _Nest]) -> bool:
        for node in reversed(body):
            if isinstance(node, _Nest):
                needed, text = self._mark(node.body) | self._mark(node.otherwise), node.opening
            else:
                needed, text = not node.target or node.target in self._live, node.text
            if needed and not node.live:
                node.live = True
                self._live.update(_LOCAL.findall(text))
        return any(node.live for node in body)

    @property
    def is_empty(self) -> bool:
        return not any(node.live for node in self._body)

    @property
    def parameters_used(self) -> list[bool]:
        return [name in self._live for name in self._parameters]

    def render(self, name: str, result: Term | None, *, every_parameter: bool = False) -> str:
        """Unless `every_parameter` is set, those that nothing uses are left out."""
        self._live.update(_LOCAL.findall(str(result)))
        self.prune()
        head = [f"(param {local} i32)" for local in self._parameters if every_parameter or local in self._live]
        head += ["(result i32)"] if result else []
        used = self._live.difference(self._parameters)
        head += [f"(local {local} {type})" for local, type in self._types.items() if local in used]
        return "\n".join([f"(func {name} {' '.join(head)}", *_lines(self._body), f"{result or ''})"])


def _lines(body: list[_Line | _Nest]) -> Iterator[str]:
    for node in body:
        if not node.live:
            continue
        if isinstance(node, _Line):
            yield node.text
            continue
        if node.opening == _ALWAYS:
            yield from _lines(node.body)
            continue
        yield node.opening
        yield from _lines(node.body)
        if node.otherwise:
            yield ") (else"
            yield from _lines(node.otherwise)
        yield node.closing
