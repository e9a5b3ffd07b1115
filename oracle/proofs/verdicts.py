"""From obligations and trials to a verdict. Nothing else in the checker says `proved`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from oracle.engine.limits import OutOfEffort
from oracle.language.messages import say

Verdict = Literal["proved", "exhausted", "tested", "refuted", "undecided"]
Method = Literal["z3", "sweep", "hypothesis", "games"]
CONTRADICTED = "Z3 discharged its obligations, and yet a witness refutes it"


@dataclass
class Obligations:
    """All that a claim needs, within a scope. It is plain data, and crosses from one process to another."""

    scope: str
    # Whether the scope holds all the races that the claim speaks of.
    is_whole: bool = True
    # What each says, and the argument by which Z3 settled it.
    discharged: list[tuple[str, str]] = field(default_factory=list)
    open: list[str] = field(default_factory=list)

    def discharge(self, obligation: str, **arguments: Callable[[], bool]) -> bool:
        """Tries each argument in turn. One holds only if Z3 has found every counterexample to it impossible."""
        for name, holds in arguments.items():
            try:
                if holds():
                    self.discharged.append((obligation, name.replace("_", " ")))
                    return True
            except (OutOfEffort, RecursionError):
                continue
        self.open.append(obligation)
        return False

    @property
    def are_discharged(self) -> bool:
        """With no obligation at all, nothing has been shown."""
        return bool(self.discharged) and not self.open

    @classmethod
    def together(cls, shares: Iterable[Obligations]) -> Obligations:
        first, *others = shares
        for share in others:
            first = cls(
                first.scope,
                first.is_whole and share.is_whole,
                first.discharged + share.discharged,
                first.open + share.open,
            )
        return first


@dataclass(frozen=True)
class Trials:
    """What was played in search of a counterexample."""

    scope: str
    methods: tuple[Method, ...]


@dataclass(frozen=True)
class Property:
    name: str
    verdict: Verdict
    scope: str
    methods: tuple[Method, ...] = ()
    # What else was established, for those who ask.
    details: tuple[str, ...] = ()


def judged(
    name: str, trials: Trials, obligations: Obligations | None = None, *, is_refuted: bool = False, doubt: str = ""
) -> Property:
    """The weakest verdict over the real game: a proof for only some of its races leaves the claim `tested`."""
    if is_refuted:
        was_proved = bool(obligations and obligations.are_discharged and obligations.is_whole)
        return Property(name, "refuted", trials.scope, trials.methods, (CONTRADICTED,) * was_proved)
    details: tuple[str, ...] = ()
    if obligations and obligations.are_discharged:
        arguments = ", ".join(dict.fromkeys(argument for _, argument in obligations.discharged))
        how = f"obligations discharged: {len(obligations.discharged)} ({arguments})"
        if obligations.is_whole and not doubt:
            return Property(name, "proved", obligations.scope, ("z3",), (how,))
        details = (f"Z3 showed it for some races only: {obligations.scope}", how)
    elif obligations and obligations.open:
        details = (f"not settled by Z3: {obligations.open[0]}",)
    if doubt:
        return Property(
            name, "undecided", say("{scope}: {doubt}", scope=trials.scope, doubt=doubt), trials.methods, details
        )
    return Property(name, "tested", trials.scope, trials.methods, details)
