"""A case as a moment of a whole game: which race it is, whose the racers are, and the points so far."""

from __future__ import annotations

import random
from dataclasses import replace

from oracle.engine import series
from oracle.engine.cases import Case, Json
from oracle.engine.evaluation import value_in
from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.names import Names
from oracle.engine.race import Race
from oracle.engine.turns import Turn
from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.program import Program, Track
from oracle.language.text import listed, name_key


def _owners(case: Case) -> list[str]:
    """Clockwise from the first racer's."""
    named = [racer.owner for racer in case.racers if racer.owner]
    if named and len(named) < len(case.racers):
        raise BadInput("give every racer an `owner`, or none")
    spellings: dict[str, str] = {}
    for name in named:
        spellings.setdefault(name_key(name), name)
    return list(spellings.values())


def _leg(program: Program, case: Case) -> tuple[int, int]:
    """Which race of the game it is, counted from 1, and of how many. A race is named by its `race number`."""
    number, players, nobody_yet = case.race or 1, len(_owners(case)), Race.new(program, program.tracks[0], ())

    def term(wording: str, *arguments: int) -> int:
        return value_in(nobody_yet, program.terms[wording], *arguments)

    numbers = list(range(1, term("races in a game") + 1))
    if players:
        legs = range(1, term("races for (number) players", players) + 1)
        numbers = [term("number of race (number) for (number) players", leg, players) for leg in legs]
    if case.race is None:
        return 1, len(numbers)
    if number not in numbers:
        raise BadInput(f"this game has race {listed(list(map(str, numbers)), 'or')}, not {number}")
    return numbers.index(number) + 1, len(numbers)


def track_of(program: Program, case: Case) -> Track:
    if case.track or case.race is None:
        return program.track_named(case.track) if case.track else program.tracks[0]
    nobody_yet = Race.new(program, program.tracks[0], ())
    number = value_in(nobody_yet, program.terms["track of race (number)"], _leg(program, case)[0])
    return program.tracks[min(max(number, 1), len(program.tracks)) - 1]


def take_up(names: Names, case: Case) -> None:
    """Call it once the racers are placed."""
    race, program, owners = names.race, names.race.program, list(map(name_key, _owners(case)))
    if owners and program.policies.player:
        raise BadInput(f"the racers of {program.name} have no `owner`; its own rules say whose they are")
    for seat, racer in enumerate(case.racers if owners else ()):
        race.write(program.series.variables["owner"], (seat,), owners.index(name_key(racer.owner)) + 1)
    leg, _ = _leg(program, case)
    number = case.race or value_in(
        race, program.terms["number of race (number) for (number) players"], leg, len(owners)
    )
    for variable in program.variables if case.race or owners else ():
        if (variable.name, variable.card) == ("race number", ir.NO_CARD):
            race.write(variable, (), number)
    teams = sides(names, case)
    for name, points in _stated(names, case).items():
        if teams[name]:
            arguments = (
                ir.Constant(ir.RACER, teams[name][0]),
                ir.Constant(ir.NUMBER, points - _score(race, teams[name])),
            )
            credit = ir.Call(program.actions["credit (racer) with (number) earlier points"], arguments)
            race.state[:] = Turn(race, ir.Action("credit", (), (credit,), 0)).play(_Dice()).race.state


def sides(names: Names, case: Case) -> dict[str, list[int]]:
    """The racers who score for each player, in the order of the table. One who is nobody's is a side of its own."""
    race, seats = names.race, range(len(names.racers))
    if race.program.policies.player:
        players = names.deciders[: max(series.table_sizes(race.program), default=0)]
        groups = (series.term(race, "racers of (number)", chair) for chair in range(1, len(players) + 1))
        teams = {
            name: [seat for seat in seats if group >> seat & 1] for name, group in zip(players, groups, strict=True)
        }
        if any(teams.values()):
            return teams
    called, found = _owners(case) or race.program.series.players.options, dict[str, list[int]]()
    for owner, seat in sorted((series.read(race, "owner", seat), seat) for seat in seats):
        found.setdefault(called[owner - 1] if 0 < owner <= len(called) else names.racers[seat], []).append(seat)
    return found


def _score(race: Race, seats: list[int]) -> int:
    return sum(value_in(race, race.program.terms["score of (racer)"], seat) for seat in seats)


def side_named(names: Names, case: Case, name: str) -> str:
    teams = sides(names, case)
    for side in teams:
        if name_key(side) == name_key(name):
            return side
    if set(teams) <= set(names.racers):
        return names.racers[names.seat(name)]
    raise BadInput(unknown("player", name, teams))


def _stated(names: Names, case: Case) -> dict[str, int]:
    return {side_named(names, case, name): points for name, points in case.points.items()}


def scored(before: Names, after: Names, case: Case) -> dict[str, Json]:
    """The `points` that were won. At a stated moment also the `totals`, and the `winners` if the game ends there."""
    opening, teams = before.race.copy(), sides(after, case)
    if not case.start:
        Interpreter(opening, _Dice()).resume()
    won = {side: _score(after.race, seats) - _score(opening, seats) for side, seats in teams.items()}
    found: dict[str, Json] = {"points": {side: points for side, points in won.items() if points}}
    if case.is_a_moment:
        stated = _stated(before, case)
        totals = {side: stated.get(side, _score(opening, seats)) + won[side] for side, seats in teams.items()}
        leg, legs = _leg(opening.program, case)
        found |= {"totals": totals, "winners": _winners(after.race, totals) if after.race.over and leg == legs else []}
    return found


class _Dice(RandomInputs):
    """For rules that should need no input. It remembers if they did."""

    def __init__(self) -> None:
        super().__init__(random.Random(0))
        self.were_rolled = False

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        self.were_rolled = True
        return super().draw(race, type, candidates)


def _winners(race: Race, totals: dict[str, int]) -> list[str]:
    """By the rules of the series. There are none yet if a tie has to be rolled off."""
    race, variables, dice = replace(race.copy(), over=False), race.program.series.variables, _Dice()
    race.write(variables["table size"], (), len(totals))
    for chair, total in enumerate(totals.values(), 1):
        race.write(variables["earlier total of"], (chair,), total)
    chairs = series.winners(Turn(race, race.program.series.actions["name winners"]).play(dice).race)
    return [] if dice.were_rolled else [side for chair, side in enumerate(totals, 1) if chair in chairs]
