"""What the translation of statements keeps: the body in hand, and the functions made so far."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from oracle.compiled.code import Code
from oracle.compiled.expressions import Bindings, Expressions
from oracle.compiled.protocol import Status
from oracle.compiled.terms import NO, NOBODY, Term, fixed
from oracle.language import ir
from oracle.language.walking import nodes

# Every function made from the rules returns whether the turn has halted, and its caller then returns too.
UNWIND = "(return (i32.const 1))"

_MOST_UNROLLED_BYTES = 256


@dataclass(eq=False)
class Function:
    """An action, compiled for arguments within certain bounds."""

    name: str
    number: int
    # The bounds of `me`, then of each argument; None for those that it has no use for.
    parameters: list[Term | None]
    is_empty: bool
    # What it may add to the queue of an open `together`.
    queues: dict[Function, None]

    def call(self, code: Code, arguments: Sequence[Term]) -> None:
        if not self.is_empty:
            call(code, self.name, [term for term, used in zip(arguments, self.parameters, strict=True) if used])


@dataclass
class Running:
    """The reaction whose body is being compiled."""

    reaction: ir.Reaction
    subject: Term
    # The open `together` that holds its happenings, or 0.
    holder: Term
    begun: Term
    # Its entry in the chain that the loop rule searches.
    entry: Term
    skip: str
    # What stands for it when its power happens. See `Journal.enter`.
    token: Term


@dataclass
class Frame(Bindings):
    # The slots that are assigned more than once. The others keep the exact bounds of their one value.
    changing: dict[int, ir.Type] = field(default_factory=dict)
    exit: str = ""
    # The top of the stack before the outermost `for each` that has put a list there.
    stack_mark: Term | None = None
    queues: dict[Function, None] = field(default_factory=dict)
    running: Running | None = None

    def enter(self, body: ir.Block, expressions: Expressions) -> None:
        """Call once the slots that the body starts with are bound."""
        counts = Counter(part.slot for part in nodes(body) if isinstance(part, ir.Assign | ir.Adjust))
        for part in nodes(body):
            if isinstance(part, ir.Assign) and (counts[part.slot] > 1 or part.slot in self.slots):
                self.changing[part.slot] = part.value.type
        for slot, type in self.changing.items():
            self.slots[slot] = self.code.copy(self.slots.get(slot, NO), expressions.any(type))

    def assign(self, slot: int, value: Term) -> None:
        if slot in self.changing:
            self.code.set(self.slots[slot], value)
        else:
            self.slots[slot] = value if value.is_fixed else self.code.copy(value)

    def leave(self) -> None:
        if self.stack_mark:
            self.code.do(f"(global.set $stack {self.stack_mark})")
        self.code.do(f"(br {self.exit})")


def function_name(words: str, unique: str) -> str:
    """The words are there for whoever reads a profile."""
    return "_".join([f"${unique}", *re.findall("[A-Za-z]+", words)[:6]])


def call(code: Code, name: str, arguments: Sequence[Term]) -> None:
    with code.when(f"(call {name} {' '.join(map(str, arguments))})"):
        code.do(UNWIND)


def copy(code: Code, to: Term, source: Term, size: int) -> None:
    """`size` is a whole number of vectors. A short copy is not worth the call that `memory.copy` makes."""
    if size > _MOST_UNROLLED_BYTES:
        code.do(f"(memory.copy {to} {source} {fixed(size)})")
        return
    for at in range(0, size, 16):
        code.do(f"(v128.store offset={at} {to} (v128.load offset={at} {source}))")


def top(code: Code, region: str) -> Term:
    return code.copy(Term(f"(global.get ${region})"))


def push(code: Code, region: str, values: Sequence[Term], words: int = 0) -> None:
    """Adds a record to a region that the kernel has a pointer and an end for."""
    at = top(code, region)
    with code.when(f"(i32.gt_u {at} (global.get ${region}_end))"):
        code.give_up(Status.TOO_DEEP)
    for word, value in enumerate(values):
        code.do(f"(i32.store offset={4 * word} {at} {value})")
    code.do(f"(global.set ${region} (i32.add {at} {fixed(4 * max(words, len(values)))}))")


def word(code: Code, record: Term, at: int, like: Term) -> Term:
    return like if like.is_fixed else code.copy(replace(like, text=f"(i32.load offset={4 * at} {record})"))


def advance(code: Code, record: Term, words: int) -> None:
    code.set(record, f"(i32.add {record} {fixed(4 * words)})")


def first_racer(fields: tuple[tuple[str, ir.Type], ...], values: Sequence[Term]) -> Term:
    return next((value for (_, type), value in zip(fields, values, strict=True) if type == ir.RACER), NOBODY)
