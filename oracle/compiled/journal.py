"""The record of a turn that a traced module keeps, from which a host can tell the interpreter's trace.

An entry is its kind, then its numbers, 32 bits each. Each phase writes the region `journal` anew, up to where the
global of that name points. A module that is not traced has none of this.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from oracle.compiled.code import Code
from oracle.compiled.expressions import Bindings, Expressions
from oracle.compiled.frames import push, top
from oracle.compiled.terms import Term, fixed
from oracle.language import ir

# The variables whose changes are written down, so that a board can be drawn for each step.
WATCHED = ("space", "tripped", "bronze")


class Entry(IntEnum):
    # A reaction applies: its clause, its owner. Other entries name it by the address of this one.
    ENTERED = 0
    # The latest reaction or happening is over.
    LEFT = 1
    # The reaction has begun: the address of its entry in the loop rule's chain, or 0 if it needs none.
    BEGAN = 2
    # The address of the entry in the chain that it would have repeated.
    SKIPPED = 3
    # The reaction has had an effect.
    ACTED = 4
    # The reaction whose power has happened. What hears it follows, up to a LEFT.
    HAPPENED = 5
    # The `tell`, then its values.
    TOLD = 6
    # A die or choice is wanted, which is the next on the tape or else the open question: who asks, and for what.
    ASKED = 7
    # The watched variable, the racer, the new value.
    WROTE = 8
    # The cap kept the reaction silent.
    CAPPED = 9


class Asker(NamedTuple):
    """The rule in which a die or choice is written, and what it calls the result."""

    rule: ir.Rule | None
    name: str
    is_roll: bool


class Journal:
    def __init__(self, expressions: Expressions, is_kept: bool) -> None:
        self._expressions, self.is_kept = expressions, is_kept
        # What the numbers in entries stand for.
        self.clauses: dict[ir.Clause, int] = {}
        self.tells: dict[ir.Tell, int] = {}
        self.askers: dict[Asker, int] = {}

    def note(self, code: Code, entry: Entry, *numbers: Term) -> None:
        if self.is_kept:
            push(code, "journal", [fixed(entry), *numbers])

    def enter(self, clause: ir.Clause, at: Bindings) -> Term:
        """Gives what stands for the reaction when its power happens. Without a journal, its owner is enough."""
        if not self.is_kept:
            return at.me
        address = top(at.code, "journal")
        self.note(at.code, Entry.ENTERED, fixed(self.clauses.setdefault(clause, len(self.clauses))), at.me)
        return address

    def owner(self, code: Code, reaction: Term) -> Term:
        seat = self._expressions.any_seat
        return code.copy(Term(f"(i32.load offset=8 {reaction})"), seat) if self.is_kept else reaction

    @staticmethod
    def values(tell: ir.Tell) -> tuple[ir.Expression, ...]:
        """Those of every language, each once."""
        return tuple(dict.fromkeys(part for _, parts in tell.wordings for part in parts if not isinstance(part, str)))

    def tell(self, tell: ir.Tell, at: Bindings) -> None:
        if self.is_kept:
            number = fixed(self.tells.setdefault(tell, len(self.tells)))
            self.note(at.code, Entry.TOLD, number, *self._expressions.values(self.values(tell), at))

    def asked(self, code: Code, statement: ir.May | ir.Choose | ir.Draw) -> None:
        name = "" if isinstance(statement, ir.May) else statement.name
        asker = Asker(statement.rule, name, isinstance(statement, ir.Draw) and statement.is_roll)
        self.note(code, Entry.ASKED, fixed(self.askers.setdefault(asker, len(self.askers))))

    def wrote(self, code: Code, variable: ir.Variable, indices: Sequence[Term], value: Term) -> None:
        if variable.card == ir.NO_CARD and variable.name in WATCHED and len(indices) == 1:
            self.note(code, Entry.WROTE, fixed(WATCHED.index(variable.name)), indices[0], value)
