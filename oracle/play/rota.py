"""Whose turn it is. With one racer a player the race itself says; with more, the table may have to keep count."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from oracle.engine import settings as terms
from oracle.engine.race import Race
from oracle.engine.turns import Turn, running
from oracle.language import ir
from oracle.play.setup import Setup


@dataclass(frozen=True)
class Rota:
    setup: Setup = field(compare=False)
    # The racers who may play now. If there are several, their player chooses. Where racers are shared, the player.
    due: tuple[int, ...] = ()
    player: int = 0
    # The player's racers who have not played in this turn, and how many more of them will.
    waiting: tuple[int, ...] = ()
    left: int = 0
    newcomers: frozenset[int] = frozenset()

    @classmethod
    def opening(cls, setup: Setup, race: Race) -> Rota:
        if _race_says(setup):
            return cls(setup)._onwards(race)
        first = setup.owner(race.read(race.program.variable_named("active racer")))
        return cls(setup, newcomers=frozenset(range(len(setup.players))))._turn_of(first)._onwards(race)

    def turn(self, race: Race, racer: int, with_steps: bool = True) -> Turn:
        """Bronze belongs to the player, so the racer who plays carries all of its team's."""
        race, program = race.copy(), race.program
        if self.setup.shares_racers:
            return Turn(race, program.policies.turn, with_steps)
        race.write(program.variable_named("active racer"), (), racer)
        bronze, team = program.variable_named("bronze"), self.setup.seats_of(self.setup.owner(racer))
        total = sum(race.read(bronze, seat) for seat in team)
        for seat in team:
            race.write(bronze, (seat,), total if seat == racer else 0)
        return Turn(race, program.policies.turn, with_steps)

    def after(self, turn: Turn) -> Rota:
        rota, claimant = self, turn.claimant
        if turn.racer in self.waiting:
            rota = replace(self, waiting=tuple(each for each in self.waiting if each != turn.racer), left=self.left - 1)
        if _race_says(self.setup) or claimant not in running(turn.race):
            return rota._onwards(turn.race)
        if self.setup.owner(claimant) != self.player:
            rota = rota._turn_of(self.setup.owner(claimant))
            rota = rota if self.setup.terms(terms.WHOLE_CLAIM) else replace(rota, left=1)
        return replace(rota, due=(claimant,))

    def _turn_of(self, player: int) -> Rota:
        setup = self.setup
        is_limited = setup.entries > 1 and player in self.newcomers
        left = max(setup.terms(terms.FIRST_TURN, len(setup.players)), 1) if is_limited else setup.entries
        return Rota(setup, (), player, tuple(setup.seats_of(player)), left, self.newcomers - {player})

    def _onwards(self, race: Race) -> Rota:
        setup, on_track = self.setup, running(race)
        if player := race.program.policies.player:
            return Rota(setup, () if race.over else (setup.terms.value(player, race=race),))
        if _race_says(setup) or race.over or not on_track:
            active = race.read(race.program.variable_named("active racer"))
            return Rota(setup, () if race.over or active == ir.NOBODY else (active,))
        rota = self
        while not (due := tuple(seat for seat in rota.waiting if seat in on_track and rota.left > 0)):
            rota = rota._turn_of((rota.player + 1) % len(setup.players))
        return replace(rota, due=due[:1] if setup.terms(terms.FIXED_ORDER) else due)


def _race_says(setup: Setup) -> bool:
    return setup.entries <= 1 or bool(setup.terms.get(terms.OWN_ORDER))
