"""Whether it matters where one sits: wins by seat, and by player."""

from __future__ import annotations

from collections.abc import Iterator

from oracle.engine.cases import Json
from oracle.search.batches import Simulation
from oracle.search.estimates import rate
from oracle.search.tally import PlayerRecord
from oracle.simulate.columns import aligned, figures


def seats_json(simulation: Simulation) -> list[dict[str, Json]]:
    tally = simulation.tally
    return [{"seat": at + 1, "races": tally.races, "first": tally.seats[at]} for at in range(simulation.plan.racers)]


def _players(simulation: Simulation) -> list[PlayerRecord]:
    return [simulation.tally.players.get(at, PlayerRecord()) for at in range(simulation.plan.players)]


def players_json(simulation: Simulation) -> list[dict[str, Json]]:
    games = simulation.plan.games
    return [
        {"player": at, "races": simulation.tally.races, "first": record.first}
        | ({"games": games, "games_won": record.games_won, "points": record.points} if games else {})
        for at, record in enumerate(_players(simulation), 1)
    ]


def seats_lines(simulation: Simulation) -> Iterator[str]:
    """A player's racers sit side by side, and are counted as one. Racers that are shared have no order of play."""
    plan, tally = simulation.plan, simulation.tally
    if plan.program.policies.player:
        return
    side = plan.racers // (plan.players or plan.racers)
    wins = [sum(tally.seats[first + at] for at in range(side)) for first in range(0, plan.racers, side)]
    seats = ["Seat", "1 (starts)", *map(str, range(2, len(wins) + 1))]
    yield from aligned([seats, figures("First %", [rate(count, tally.races) for count in wins])], names=0)


def players_lines(simulation: Simulation, lang: str) -> Iterator[str]:
    plan, records = simulation.plan, _players(simulation)
    if not records:
        return
    names = plan.program.policies.decider_type.options or plan.program.series.players.options
    columns = [
        ["Player", *(plan.program.word(name, lang) for name in names[: len(records)])],
        figures("First %", [rate(record.first, simulation.tally.races) for record in records]),
    ]
    if plan.games:
        columns.append(figures("Games won %", [rate(record.games_won, plan.games) for record in records]))
        columns.append(["Points a game", *(f"{record.points / plan.games:z.2f}" for record in records)])
    yield from aligned(columns, names=0)
