"""Whether a racer can still win, with every die and everybody's choices on its side."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from oracle.engine.cases import Case
from oracle.engine.evaluation import value_in
from oracle.engine.improvising import BrokenWitness, improvise
from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import Interpreter
from oracle.engine.layout import broken_law, lay_out, table_case
from oracle.engine.limits import OutOfEffort
from oracle.engine.outcome import Outcome, play
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.footprints import Web
from oracle.language.program import Program
from oracle.search.beam import find_race
from oracle.symbolic import terms as t
from oracle.symbolic.exact import Exact
from oracle.symbolic.execution import Activation
from oracle.symbolic.position import after, dictated, has_ended, number_in, term_in
from oracle.symbolic.prover import Prover
from oracle.symbolic.scene import Scene, Symbolic, single
from oracle.symbolic.smt import Allowance
from oracle.symbolic.state import Indices, State
from oracle.symbolic.terms import Value
from oracle.symbolic.theories import Bits

_WIDTHS = (12, 60)
_DEALS = 12
_MOST_TURNS = 40
_DEPTH = 4


@dataclass(frozen=True)
class Prospect:
    racer: str
    answer: Literal["yes", "no", "undecided"]
    # The position as it was given, and for a yes, a race that the racer wins.
    position: Outcome
    race: Outcome | None = None
    # For a no, how many more turns the race can last; and the secret variables that the position left out.
    turns: int = 0
    secrets: tuple[str, ...] = ()


def prospect(program: Program, case: Case, name: str) -> Prospect:
    case = replace(case, dice=(), choices=(), expect={}, turns=0)
    position = play(program, replace(case, start=False))
    racer, race = position.names.seat(name), position.names.race
    name, winner = position.names.racers[racer], program.variable_named("winner")
    if race.read(winner) != ir.NOBODY:
        return (
            Prospect(name, "yes", position, position) if race.read(winner) == racer else Prospect(name, "no", position)
        )

    def promise(race: Race) -> tuple[int, int] | None:
        progress = [_progress(race, seat) for seat in range(len(race.cards))]
        lead = (len(progress) + 1) * progress[racer] - sum(progress)
        return (progress[racer], lead) if race.read(winner) == ir.NOBODY else None

    secrets = [each for each in program.table_variables if each.on_table == "secret" and _is_left_out(race, each)]
    tries = [(case, width) for width in _WIDTHS]
    if secrets and not case.start:
        tries[1:1] = ((each, _WIDTHS[0]) for each in _with_secrets(position, secrets))
    for tried, width in tries:
        if found := find_race(program, tried, lambda race: race.read(winner) == racer, promise, width):
            needed = tuple(each.name for each in secrets if tried is not case)
            return Prospect(name, "yes", position, play(program, found.case), secrets=needed)
    if any(each.lowers for each in program.race_promises) and not case.start:
        with suppress(OutOfEffort, RecursionError):
            return _Unrolling(position, racer, secrets).prospect()
    return Prospect(name, "undecided", position)


def _is_left_out(race: Race, variable: ir.Variable) -> bool:
    return set(race.state[variable.offset : variable.offset + variable.size]) == {variable.initial}


def _with_secrets(position: Outcome, secrets: list[ir.Variable]) -> Iterator[Case]:
    """The position, with secrets as the start of a race might have dealt them."""
    for seed in range(_DEALS):
        race = position.names.race.copy()
        dealt = Race.new(race.program, race.track, race.cards)
        Interpreter(dealt, RandomInputs(random.Random(seed))).start()
        for variable in secrets:
            cells = slice(variable.offset, variable.offset + variable.size)
            race.state[cells] = dealt.state[cells]
        if not broken_law(race):
            yield table_case(race, position.case.id)


def _progress(race: Race, seat: int) -> int:
    policies = race.program.policies
    if policies.standing and policies.player is None:
        return value_in(race, policies.standing, seat)
    return race.read(race.program.variable_named("space"), seat)


class _Unrolling:
    """Z3 plays the rest of the race, turn after turn, until it has a win or no race is left going."""

    def __init__(self, position: Outcome, racer: int, secrets: list[ir.Variable]) -> None:
        self._position, self._racer = position, racer
        self._race = race = position.names.race
        program, held = race.program, (ir.NO_CARD, *race.cards)
        web = Web(program, (each for each in program.reactions if each.clause.rule.card in held))
        self._scene = Scene.fixed(web, race.track, race.cards)
        self._prover = Prover(self._scene, Bits(Allowance(100_000_000)))
        self._secrets = secrets
        self._open: dict[tuple[ir.Variable, Indices], Symbolic] = {}

    def _cell(self, variable: ir.Variable, cell: Indices) -> Symbolic:
        if variable not in self._secrets:
            return self._scene.constant(variable.range.type, self._race.read(variable, *cell))
        return self._open.setdefault((variable, cell), self._scene.unknown(variable.range.type, variable.range))

    def prospect(self) -> Prospect:
        program, prover, name = self._race.program, self._prover, self._position.names.racers[self._racer]
        state, runs = State.of(self._scene, self._cell), list[Exact]()
        laws = (law for law in program.laws if self._race.track.name in (law.tracks or [self._race.track.name]))
        going: Value = t.all_of(term_in(state, claim) for law in laws for claim in law.always)
        secrets = tuple(each.name for each in self._secrets)
        while len(runs) < _MOST_TURNS:
            runs.append(run := Exact(state, _DEPTH))
            run.perform(program.policies.turn, (), Activation())
            state = after(run)
            winner = single(state.at(program.variable_named("winner")))
            if prover.possible(going, run.too_deep):
                break
            if prover.possible(going, t.equal(winner, self._racer)):
                return Prospect(name, "yes", self._position, self._witness(runs), secrets=secrets)
            going = t.all_of((going, t.negate(has_ended(run)), t.equal(winner, ir.NOBODY)))
            if not prover.possible(going):
                return Prospect(name, "no", self._position, turns=len(runs), secrets=secrets)
        raise OutOfEffort

    def _witness(self, runs: list[Exact]) -> Outcome:
        program = self._race.program
        race = lay_out(program, self._position.case).race
        for (variable, cell), value in self._open.items():
            race.write(variable, cell, number_in(self._prover, value))
        case = replace(table_case(race, self._position.case.id), turns=len(runs))
        found = improvise(program, case, inputs=dictated(self._prover, runs))
        if found is None or found.names.race.read(program.variable_named("winner")) != self._racer:
            raise BrokenWitness(f"it is no win: {case.to_json()}")
        return play(program, found.case)
