"""One turn, played on a copy of the race, with a record of what it changed."""

from __future__ import annotations

from dataclasses import dataclass, field

from oracle.engine.inputs import Inputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.language import ir


@dataclass(frozen=True)
class Change:
    # How many steps of the trace came before it.
    step: int
    variable: ir.Variable
    indices: tuple[int, ...]
    value: int


@dataclass
class _WatchedRace(Race):
    trace: Trace = field(default_factory=Trace)
    changes: list[Change] = field(default_factory=list)

    def write(self, variable: ir.Variable, indices: tuple[int, ...], value: int) -> bool:
        if changed := super().write(variable, indices, value):
            self.changes.append(Change(len(self.trace.steps), variable, indices, value))
        return changed

    def copy(self) -> Race:
        return Race(self.program, self.track, self.cards, list(self.state), self.over)


class _Performer(Interpreter):
    def run(self, action: ir.Action) -> None:
        self._drive(action)


class Turn:
    """Also a race's opening or its calling off, which are other actions of the game and no racer's turn."""

    def __init__(self, before: Race, action: ir.Action, with_steps: bool = True) -> None:
        self.before, self.action = before.copy(), action
        self.trace = Trace(with_steps)
        self.changes: list[Change] = []
        # The dice and answers so far. None is a declined option.
        self.inputs: list[int | None] = []
        self.race: Race = _WatchedRace(
            before.program, before.track, before.cards, list(before.state), before.over, self.trace, self.changes
        )

    def play(self, inputs: Inputs) -> Turn:
        _Performer(self.race, inputs, self.trace).run(self.action)
        return self

    @property
    def racer(self) -> int:
        program = self.before.program
        is_a_turn = self.action is program.policies.turn
        return self.before.read(program.variable_named("active racer")) if is_a_turn else ir.NOBODY

    @property
    def claimant(self) -> int:
        """Whom a power gave the next turn. The state forgets it as the turn ends."""
        claims = [change.value for change in self._changes_to("claimant")]
        return claims[-1] if claims else ir.NOBODY

    @property
    def eliminated(self) -> list[int]:
        """In the order in which they left."""
        return [change.indices[0] for change in self._changes_to("space") if change.value < 0]

    def _changes_to(self, name: str) -> list[Change]:
        return [each for each in self.changes if each.variable.name == name and each.variable.card == ir.NO_CARD]


def running(race: Race) -> list[int]:
    space = race.program.variable_named("space")
    return [seat for seat in range(len(race.cards)) if 0 <= race.read(space, seat) < space.range.high]
