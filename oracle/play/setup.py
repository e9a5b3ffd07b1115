"""Who plays, and what the table agreed on. Bad input is turned away here."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass

from oracle.engine.inputs import RandomInputs
from oracle.engine.race import Race
from oracle.engine.rulesets import Ruleset
from oracle.engine.series import Phase, Table, owner_of, refuse_if_given_up, table_sizes, wrong_size
from oracle.engine.turns import Turn
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program, Track
from oracle.language.text import name_key

_LONGEST_NAME = 30


@dataclass(frozen=True)
class Player:
    name: str
    is_bot: bool = False


@dataclass(frozen=True)
class Setup:
    table: Table
    # Clockwise.
    players: tuple[Player, ...]
    seed: int

    @classmethod
    def of(
        cls, program: Program, players: Sequence[Player], seed: int, draft: bool = False, tracks: Sequence[Track] = ()
    ) -> Setup:
        """`tracks` take turns; without any, the rules say which is run when."""
        _check_names(players)
        return cls(Table(program, len(players), draft, tuple(tracks)), tuple(players), seed)

    def refuse_if_unplayable(self) -> None:
        """Goes through the opening once, so that nobody drafts for a game that the rules then give up."""
        table = self.table
        if len(table.tracks) > table.races:
            raise BadInput(f"a game has {table.races} races, so it cannot use {len(table.tracks)} tracks")
        race = table.opening()
        for phase in (Phase.TEAMS, Phase.LINE_UP):
            turn = Turn.of(race, phase).play(RandomInputs(random.Random(0)))
            refuse_if_given_up(turn.race, turn.trace)
            _, race = table.after(phase, turn.race)

    @property
    def program(self) -> Program:
        return self.table.program

    @property
    def shares_racers(self) -> bool:
        """Whether players are apart from the racers, and decide in their own name."""
        return self.program.policies.player is not None

    def player_of(self, race: Race, decider: int, type: ir.Type | None = None) -> int:
        """Counted from 0. `type` is that of the decider, if it is not the game's own."""
        type = type or self.program.policies.decider_type
        if type == ir.RACER:
            return owner_of(race, decider) - 1
        if decider >= len(self.players):
            raise BadInput(f"the rules call on {type.options[decider]}, but only {len(self.players)} people play")
        return decider


def rules_for(ruleset: Ruleset, count: int) -> Program:
    """Where a reading says how many people play, it follows the table, unless it was given."""
    program = ruleset.program
    if not program.policies.player or count in (fitting := table_sizes(program)):
        return program
    for _, other in ruleset.switches():
        if other.edition == ruleset.edition and ruleset.readings.items() <= other.readings.items():
            fitting += table_sizes(other.program)
            if count in fitting:
                return other.program
    raise wrong_size(fitting, count)


def _check_names(players: Sequence[Player]) -> None:
    keys = [name_key(player.name) for player in players]
    for player, key in zip(players, keys, strict=True):
        if not key or len(player.name) > _LONGEST_NAME or not player.name.isprintable():
            raise BadInput(f"a player's name is 1 to {_LONGEST_NAME} characters on one line, not `{player.name}`")
        if keys.count(key) > 1:
            raise BadInput(f"two players are called {player.name}")
