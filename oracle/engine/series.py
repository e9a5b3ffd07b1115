"""A whole game, as a run of phases. `rules/series/` says what happens in each; this seats the races between them.

All that a game has come to is in its `Race`, so a game can be stored and taken up between any two phases.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from oracle.engine.evaluation import value_in
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program, Track
from oracle.language.walking import nodes, nodes_with_definitions


class Phase(IntEnum):
    START = 0
    RESUME = 1
    TURN = 2
    # Only a whole game has these.
    TEAMS = 3
    LINE_UP = 4
    SEAT = 5
    CALL_OFF = 6
    SETTLE = 7


RACE_PHASES = (Phase.START, Phase.RESUME, Phase.TURN)
# The values of the kind `pile`.
STOCK, HELD_BACK, ON_OFFER = range(3)


def action_of(program: Program, phase: Phase) -> ir.Action:
    own = program.series.actions
    return (
        program.policies.start,
        program.policies.resume,
        program.whole_turn,
        own["make teams"],
        own["line up"],
        own["take seats"],
        program.actions["call race off"],
        own["settle race"],
    )[phase]


def read(race: Race, name: str, *indices: int) -> int:
    """One of the variables of the series. Its players count from 1."""
    return race.read(race.program.series.variables[name], *indices)


def term(race: Race, wording: str, *arguments: int) -> int:
    return value_in(race, race.program.series.terms[wording], *arguments)


def is_draft_pick(program: Program, asker: ir.Rule | None) -> bool:
    choices = nodes(program.series.actions["give (number) a pick"].body)
    return any(isinstance(part, ir.Choose) and part.rule is asker for part in choices)


def looking_back(program: Program) -> set[int]:
    """The cards whose own clauses read the race's number, or something that is kept between races."""

    def is_from_before(part: object) -> bool:
        return isinstance(part, ir.Read) and (part.variable.is_kept or part.variable.name == "race number")

    return {
        reaction.clause.rule.card
        for reaction in program.reactions
        if reaction.clause.rule.card != ir.NO_CARD and any(map(is_from_before, nodes_with_definitions(reaction.code)))
    }


def has_teams(program: Program) -> bool:
    """If not, all race with one field, and there is nothing to draft."""
    return not program.policies.player


def table_sizes(program: Program) -> list[int]:
    """How many people can play by these rules, under the readings that they were loaded with."""
    nobody_yet = Race.new(program, program.tracks[0], ())
    sizes = range(1, len(program.series.players.options) + 1)
    return [size for size in sizes if term(nobody_yet, "(number) can play", size)]


def wrong_size(fitting: Sequence[int], players: int) -> BadInput:
    fewest, most = min(fitting, default=0), max(fitting, default=0)
    return BadInput(f"a game is for {f'{fewest} to ' * (fewest < most)}{most} players, not {players}")


@dataclass(frozen=True)
class Table:
    """What the players have agreed on before they begin."""

    program: Program
    players: int
    drafts: bool = False
    # They take turns. Without any, the rules say which is run when.
    tracks: tuple[Track, ...] = ()
    # Cards that are not dealt, and whether blanks then fill the teams.
    held_back: frozenset[int] = frozenset()
    takes_blanks: bool = False

    def __post_init__(self) -> None:
        if self.players not in (fitting := table_sizes(self.program)):
            raise wrong_size(fitting, self.players)
        if self.drafts and not has_teams(self.program):
            raise BadInput(f"{self.program.name} has no teams to draft")

    def opening(self) -> Race:
        """The game as `Phase.TEAMS` finds it."""
        race, variables = Race.new(self.program, self.program.tracks[0], ()), self.program.series.variables
        agreed = {"table size": self.players, "table drafts": self.drafts, "table takes blanks": self.takes_blanks}
        for name, value in agreed.items():
            race.write(variables[name], (), int(value))
        for card in self.held_back:
            race.write(variables["pile of"], (card,), HELD_BACK)
        return race

    @property
    def races(self) -> int:
        return term(self.opening(), "legs")

    @property
    def is_drafted(self) -> bool:
        return self.drafts or bool(value_in(self.opening(), self.program.terms["teams is always drafted"]))

    @property
    def schedule(self) -> tuple[Track, ...]:
        """The track of each race, as far as it is known before the game."""
        race, tracks = self.opening(), self.program.tracks
        ruled = (value_in(race, self.program.terms["track of race (number)"], leg + 1) for leg in range(self.races))
        order = self.tracks or [tracks[min(max(number, 1), len(tracks)) - 1] for number in ruled]
        return tuple(order[leg % len(order)] for leg in range(self.races))

    def after(self, phase: Phase, race: Race) -> tuple[Phase | None, Race]:
        """The next phase, and the game as it finds it. Whoever plays the turns decides when to call a race off."""
        if read(race, "game cannot be played") or read(race, "game over"):
            return None, race
        if phase in (Phase.TEAMS, Phase.SETTLE):
            return Phase.LINE_UP, _cleared(race)
        if phase is Phase.LINE_UP:
            return Phase.SEAT, self._seated(race)
        if phase is Phase.SEAT:
            return Phase.START, race.copy()
        following = Phase.SETTLE if race.over or phase is Phase.CALL_OFF else Phase.TURN
        return following, Race(race.program, race.track, race.cards, list(race.state))

    def _seated(self, race: Race) -> Race:
        cards = tuple(read(race, "entrant in", place + 1) for place in range(read(race, "field size")))
        return Race(self.program, self.coming_track(race), cards, list(race.state))

    def coming_track(self, race: Race) -> Track:
        """During `Phase.LINE_UP`, or after it."""
        if self.tracks:
            return self.tracks[(read(race, "leg") - 1) % len(self.tracks)]
        return self.program.tracks[min(read(race, "coming track"), len(self.program.tracks)) - 1]


def _cleared(race: Race) -> Race:
    fresh = Race.new(race.program, race.track, ())
    for variable in race.program.variables:
        if variable.is_kept:
            cells = slice(variable.offset, variable.offset + variable.size)
            fresh.state[cells] = race.state[cells]
    return fresh


def refuse_if_given_up(race: Race, trace: Trace) -> None:
    """The last thing that was told says why."""
    if read(race, "game cannot be played"):
        parts = next((step.parts["en"] for step in reversed(trace.steps) if "en" in step.parts), ("the rules give up",))
        told = (
            part if isinstance(part, str) else part.type.options[part.value] if part.type.options else part.value
            for part in parts
        )
        raise BadInput("".join(map(str, told)))


def chairs(race: Race) -> range:
    return range(1, read(race, "table size") + 1)


def owner_of(race: Race, seat: int) -> int:
    """The player for whom the racer scores, or 0."""
    return next((chair for chair in chairs(race) if term(race, "racers of (number)", chair) >> seat & 1), 0)


def totals(race: Race) -> tuple[int, ...]:
    """Each player's points in the game so far."""
    return tuple(term(race, "running total of (number)", chair) for chair in chairs(race))


def winners(race: Race) -> tuple[int, ...]:
    return tuple(chair for chair in chairs(race) if read(race, "has won game", chair))
