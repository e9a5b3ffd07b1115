"""One running reaction, or the turn itself: what the interpreter keeps while it runs."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field

from oracle.engine.race import Race
from oracle.engine.trace import Firing, Step
from oracle.language import ir


@dataclass
class Group:
    """An open `together`."""

    queue: deque[tuple[ir.Action, list[int]]] = field(default_factory=deque)
    racers: int = 0
    held: list[Activation] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Activation:
    race: Race
    owner: int = ir.NOBODY
    reaction: ir.Reaction | None = None
    subject: int = ir.NOBODY
    # The firing that set this one off, and this one once it has begun.
    parent: Firing | None = None
    firing: Firing | None = None
    # A reaction that shapes an action in an open `together` has its happenings held there.
    holder: Group | None = None
    group: Group | None = None
    effective: bool = False
    optional: bool = False
    loop_key: object = None
    cause: Step | None = None
    last_step: Step | None = None
    first_step: int = 0

    @property
    def acting_together(self) -> int:
        return self.group.racers if self.group else 0

    @property
    def latest(self) -> Step | None:
        return self.last_step or self.cause
