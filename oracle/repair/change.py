"""How much a version changes a card in play."""

from __future__ import annotations

from dataclasses import dataclass

from oracle.compiled.module import Module
from oracle.editing.same_dice import plan_for
from oracle.editing.versions import Versions
from oracle.language import ir
from oracle.search.job import Job
from oracle.search.plan import Plan
from oracle.search.tally import CardRecord, Tally

_RACES = 300


@dataclass(frozen=True)
class _Played:
    # For each race that the card ran in: its turns, and the racers' spaces and points at its end.
    endings: dict[int, tuple[object, ...]]
    record: CardRecord


class Yardstick:
    def __init__(self, plan: Plan, versions: Versions, module: Module) -> None:
        self._plan, self._versions, self._module = plan, versions, module
        self._played: dict[ir.Rule, _Played] = {}

    def record(self, card: ir.Rule) -> CardRecord:
        return self._play(card).record

    def change(self, card: ir.Rule) -> tuple[float, float]:
        """A figure to rank by, and the share of races that go otherwise on the same dice.

        Some edits change nearly every race, so the figure adds how far the card's wins and its points move.
        """
        old, new = self._play(self._versions.original), self._play(card)
        differing = sum(new.endings.get(race) != each for race, each in old.endings.items()) / max(len(old.endings), 1)
        wins = abs(old.record.first - new.record.first) / max(old.record.races, 1)
        points = abs(old.record.bronze - new.record.bronze) / (abs(old.record.bronze) + _RACES)
        return differing + wins + points / 2, differing

    def _play(self, card: ir.Rule) -> _Played:
        if card not in self._played:
            job, memory = Job.of(plan_for(self._plan, self._versions, card), self._module), self._module.memory
            shown = list(filter(None, map(memory.program.variable_if_any, ("space", "bronze"))))
            machine, endings = job.machine(), dict[int, tuple[object, ...]]()
            # Of a whole game, a card runs in only one race.
            for race in range(_RACES * min(self._plan.game_length, 2)):
                job.run(range(race, race + 1), machine)
                if card.card in memory.values(memory.cards, machine.memory)[: job.racers]:
                    endings[race] = machine["turns"], *(memory.values(each, machine.memory) for each in shown)
            tally = Tally.read(machine.read("counters", code="q"), job.counters, job.racers)
            self._played[card] = _Played(endings, tally.cards.get(card.card, CardRecord()))
        return self._played[card]
