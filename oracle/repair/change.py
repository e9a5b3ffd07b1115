"""How much a version changes a card in play."""

from __future__ import annotations

from dataclasses import dataclass

from oracle.compiled.module import Module
from oracle.compiled.protocol import FIRST_SUSPICION
from oracle.editing.same_dice import plan_for
from oracle.editing.versions import Versions
from oracle.language import ir
from oracle.search.job import Job
from oracle.search.plan import Plan
from oracle.search.tally import CardRecord, Tally

_RACES = 300
# A race that stalls costs as much as hundreds that end, so play stops after so many: of the original, and of a version.
_MOST_STALLS = 10, 2


@dataclass(frozen=True)
class _Played:
    # For each race that the card ran in: its turns, and the racers' spaces and points at its end.
    endings: dict[int, tuple[object, ...]]
    record: CardRecord
    is_cut_short: bool


class Yardstick:
    def __init__(self, plan: Plan, versions: Versions, module: Module) -> None:
        self._plan, self._versions, self._module = plan, versions, module
        self._played: dict[ir.Rule, _Played] = {}

    def record(self, card: ir.Rule) -> CardRecord | None:
        """None if too many of its races stalled."""
        return None if (played := self._play(card)).is_cut_short else played.record

    def change(self, card: ir.Rule) -> tuple[float, float]:
        """A figure to rank by, and the share of races that go otherwise on the same dice.

        Some edits change nearly every race, so the figure adds how far the card's wins and its points move.
        """
        old, new = self._play(self._versions.original), self._play(card)
        races = [race for race in old.endings if race in new.endings or not new.is_cut_short]
        differing = sum(new.endings.get(race) != old.endings[race] for race in races) / max(len(races), 1)
        (wins, points), (new_wins, new_points) = (
            (each.first / max(each.races, 1), each.bronze / max(each.races, 1)) for each in (old.record, new.record)
        )
        return differing + abs(wins - new_wins) + abs(points - new_points) / (abs(points) + 1) / 2, differing

    def _play(self, card: ir.Rule) -> _Played:
        if card not in self._played:
            job, memory = Job.of(plan_for(self._plan, self._versions, card), self._module), self._module.memory
            shown = list(filter(None, map(memory.program.variable_if_any, ("space", "bronze"))))
            machine, endings = job.machine(), dict[int, tuple[object, ...]]()
            stalls = _MOST_STALLS[card is not self._versions.original]
            # Of a whole game, a card runs in only one race.
            for race in range(_RACES * min(self._plan.game_length, 2)):
                job.run(range(race, race + 1), machine)
                if card.card in memory.values(memory.cards, machine.memory)[: job.racers]:
                    endings[race] = machine["turns"], *(memory.values(each, machine.memory) for each in shown)
                if not (stalls := stalls - (machine["turns"] >= FIRST_SUSPICION)):
                    break
            tally = Tally.read(machine.read("counters", code="q"), job.counters, job.racers)
            self._played[card] = _Played(endings, tally.cards.get(card.card, CardRecord()), is_cut_short=not stalls)
        return self._played[card]
