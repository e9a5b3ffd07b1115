"""How a race and a game came out. It is all names and numbers, so that it stands if the rules change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from oracle.engine import series
from oracle.engine.cases import Json
from oracle.engine.outcome import to_move
from oracle.engine.race import Race
from oracle.engine.series import Phase
from oracle.language import ir
from oracle.play.setup import Setup


@dataclass(frozen=True)
class RaceResult:
    """Players count from 0."""

    track: str
    # Whose each racer is, by seat.
    racers: dict[str, int | None]
    starter: int
    turns: int
    called_off: bool
    places: tuple[str, ...]
    # By player: the points of this race, and of the game so far.
    points: tuple[int, ...]
    scores: tuple[int, ...]


@dataclass(frozen=True)
class GameResult:
    races: tuple[RaceResult, ...]
    winners: tuple[int, ...]


def placed(race: Race) -> dict[str, int]:
    names = {"first": "winner", "second": "runner-up"}
    seats = {place: race.read(race.program.variable_named(name)) for place, name in names.items()}
    return {place: seat for place, seat in seats.items() if seat != ir.NOBODY}


def race_result(setup: Setup, opening: Race, phases: Sequence[Phase], settled: Race) -> RaceResult:
    names = settled.names()
    owners = (series.owner_of(settled, seat) for seat in range(len(names)))
    return RaceResult(
        settled.track.name,
        {name: owner - 1 if owner else None for name, owner in zip(names, owners, strict=True)},
        setup.player_of(opening, to_move(opening))
        if setup.shares_racers
        else series.read(opening, "starting player") - 1,
        phases.count(Phase.TURN),
        Phase.CALL_OFF in phases,
        tuple(names[seat] for seat in placed(settled).values()),
        tuple(series.term(settled, "points of (number)", chair) for chair in series.chairs(settled)),
        series.totals(settled),
    )


def result_json(setup: Setup, result: GameResult | None) -> dict[str, Json]:
    """With no result, the game was left before its end."""
    players = [player.name for player in setup.players]
    opening = {"finished": result is not None, "seed": setup.seed, "players": players}
    if result is None:
        return opening
    races = [
        {
            "track": each.track,
            "racers": {name: None if owner is None else players[owner] for name, owner in each.racers.items()},
            "starter": players[each.starter],
            "turns": each.turns,
            "called_off": each.called_off,
            "places": list(each.places),
            "points": dict(zip(players, each.points, strict=True)),
        }
        for each in result.races
    ]
    scores, winners = dict(zip(players, result.races[-1].scores, strict=True)), [players[at] for at in result.winners]
    return opening | {"races": races, "scores": scores, "winners": winners}
