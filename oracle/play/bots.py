"""What a game asks of the compiled engine: a bot's answers, and whether a race can still end.

A bot is one of the players of `simulate`, who look ahead. The rules are compiled when they are first needed.
"""

from __future__ import annotations

import random
from functools import cached_property

from oracle.compiled.judgement import Adviser
from oracle.compiled.runtime import Machine
from oracle.compiled.turns import place
from oracle.engine.interpreter import LimitReached
from oracle.engine.race import Race
from oracle.engine.series import Table
from oracle.engine.turns import Turn
from oracle.search.job import module_for
from oracle.search.pilot import judgement_for
from oracle.search.plan import Plan


class Bots:
    def __init__(self, table: Table) -> None:
        self._table = table

    @cached_property
    def _plan(self) -> Plan:
        table = self._table
        tracks = tuple(dict.fromkeys(table.tracks))
        return Plan.of(table.program, 1, whole_games=True, racers=table.players, drafts=table.drafts, tracks=tracks)

    @cached_property
    def _adviser(self) -> Adviser:
        module = module_for(self._plan)
        return Adviser(module, judgement_for(self._plan, module))

    def best_option(self, turn: Turn, options: int, chance: random.Random) -> int:
        """Its index, for the question at which the turn waits. Past a limit of the compiled engine it is by lot."""
        assert turn.phase is not None
        try:
            return chance.choice(
                self._adviser.best_options(turn.before, turn.phase, turn.picks, chance.getrandbits(31))
            )
        except LimitReached:
            return chance.randrange(options)

    def can_end(self, race: Race) -> bool | None:
        """False only if every state that the race can reach was seen. None if there are too many."""
        module = module_for(self._plan)
        place(module, machine := Machine(module.binary), race)
        machine["tape"] = machine.regions["tape"].start
        try:
            return False if machine.call("search_for_an_end") else bool(machine["found_an_end"]) or None
        except LimitReached:
            return None
