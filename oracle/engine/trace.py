"""What happened, and why: the record that the interpreter keeps. Wording it is `explain`'s job."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from oracle.language import ir

Kind = Literal["told", "accepted", "declined", "chose", "hid", "acted", "happened", "skipped", "capped"]


@dataclass(eq=False)
class Step:
    kind: Kind
    cause: Step | None
    rule: ir.Rule
    # The owner of the power at work; nobody for the game's own rules.
    owner: int
    clause: ir.Clause | None = None
    # For "told", by language: text and the values between it. For "chose", the one value, under "".
    parts: dict[str, tuple[str | ir.Constant, ...]] = field(default_factory=dict)
    # For "skipped", the firing that this one would have repeated.
    repeats: Firing | None = None
    # Whether it is shown only as the cause of another step, as a happening is.
    needs_effect: bool = False


@dataclass(eq=False)
class Firing:
    """A reaction that began."""

    reaction: ir.Reaction
    owner: int
    # Whom the loop rule counts it against: a power's owner, or the racer that a space acts on.
    subject: int
    parent: Firing | None
    optional: bool
    # How many firings and steps came before it.
    index: int
    first_step: int


@dataclass(frozen=True)
class Cut:
    """The loop rule skipped a repeat of `start`. The firings from `start` to `end` are one round of the loop."""

    start: Firing
    last: Firing | None
    end: int
    step: int


@dataclass
class Trace:
    with_steps: bool = True
    steps: list[Step] = field(default_factory=list)
    firings: list[Firing] = field(default_factory=list)
    cuts: list[Cut] = field(default_factory=list)
    # The clauses that the cap kept silent.
    capped: list[ir.Clause] = field(default_factory=list)
    # The monitors that rang.
    alarms: set[ir.Monitor] = field(default_factory=set)

    def shown(self) -> list[Step]:
        causes, kept = set[Step | None](), []
        for step in reversed(self.steps):
            if not step.needs_effect or step in causes:
                causes.add(step.cause)
                kept.append(step)
        return kept[::-1]
