"""What players who look ahead know about the cards, and their advice to a host that plays a game itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from oracle.compiled.module import Module
from oracle.compiled.protocol import Habit
from oracle.compiled.runtime import Machine
from oracle.compiled.turns import place
from oracle.engine.race import Race
from oracle.engine.series import Phase, is_draft_pick
from oracle.language import ir
from oracle.language.picks import is_only_kept


@dataclass(frozen=True)
class Judgement:
    """Strengths are in thousandths, for no card and then for each. Without any, all cards are alike."""

    # How often a card wins its race, and how often its holder wins the game.
    strengths: tuple[int, ...] = ()
    draft_strengths: tuple[int, ...] = ()
    # By the card that asks, where it is not best to pick the strongest.
    habits: dict[int, Habit] = field(default_factory=dict)

    def tables(self, module: Module) -> dict[str, tuple[int, ...]]:
        """What `wat/habits.wat` reads, by region."""
        regions, habits = module.memory.regions, list[int]()
        for site in module.sites:
            habit, table, is_kept = 0, 0, False
            if choice := site.lasting:
                habit = self.habits.get(choice.rule.card, Habit.STRONGEST)
                if is_draft_pick(module.memory.program, choice.rule):
                    table = regions["draft_strengths"].start
                elif choice.rule.of_series:
                    habit = Habit.BY_LOT
                elif site.type == ir.CARD:
                    table = regions["strengths"].start
                is_kept = is_only_kept(module.memory.program, choice)
            habits += habit, table, site.candidates is None, is_kept
        return {"habits": tuple(habits), "strengths": self.strengths, "draft_strengths": self.draft_strengths}

    def teach(self, module: Module, machine: Machine) -> None:
        for region, numbers in self.tables(module).items():
            machine.write(region, numbers)


class Adviser:
    """Answers as a simulated player who looks ahead would."""

    def __init__(self, module: Module, judgement: Judgement) -> None:
        self._module, self._machine = module, Machine(module.binary)
        judgement.teach(module, self._machine)

    def best_options(self, before: Race, phase: Phase, picks: Sequence[int], seed: int = 0) -> tuple[int, ...]:
        """`picks` are the indices of the phase's dice and answers so far. Declining comes after the candidates."""
        place(self._module, self._machine, before)
        self._machine.write("tape", [number for pick in picks for number in (pick, 1)])
        return self._machine.read("best", self._machine.call("advise", phase, len(picks), seed))
