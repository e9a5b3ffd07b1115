"""Who wins from a position: the race is played out many times on the compiled engine."""

from __future__ import annotations

import random
from collections import Counter
from dataclasses import dataclass, replace

from oracle.ask.choosing import chooser, judgement_in
from oracle.ask.dealing import deals, left_out
from oracle.compiled.module import compile_program
from oracle.compiled.protocol import Source
from oracle.compiled.reach import Scope
from oracle.compiled.runtime import Machine
from oracle.compiled.turns import place
from oracle.engine.cases import Case
from oracle.engine.endings import endings
from oracle.engine.interpreter import LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.outcome import Outcome, play
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program
from oracle.search.estimates import Estimate, rate
from oracle.search.plan import POLICIES

RACES = 10_000

_UNFINISHED = -1


@dataclass(frozen=True)
class Chances:
    races: int
    unfinished: int
    # By racer, with 95% intervals.
    first: dict[str, Estimate]
    second: dict[str, Estimate]
    policy: str
    # The secret variables that the position left out.
    dealt: list[str]


def _whole_state(outcome: Outcome) -> tuple[int, ...]:
    return (*outcome.names.race.state, outcome.names.race.over)


def _openings(program: Program, case: Case, policy: str | None) -> list[tuple[Outcome, float]]:
    """A deal of the secrets is left out if it goes against the position, or what is said to happen there."""
    way = policy is not None and chooser(policy, lay_out(program, case).race)
    openings, refusals = list[tuple[Outcome, float]](), []
    for dealt, weight in deals(program, case):
        try:
            if case.dice or case.choices or case.start:
                played = dealt if case.dice or case.choices else replace(dealt, turns=0)
                found = endings(program, played, open_choices=way, alike=_whole_state)
                openings += [(ending.outcome, weight * float(ending.chance)) for ending in found]
            else:
                openings.append((play(program, replace(dealt, turns=0)), weight))
        except BadInput as refusal:
            refusals.append(refusal)
    if not openings:
        raise refusals[0]
    return openings


def chances(program: Program, case: Case, races: int = RACES, policy: str | None = None) -> Chances:
    """If the case gives dice or choices, its turns are played as it says first. The seed is fixed."""
    openings, policy = _openings(program, case, policy), policy or POLICIES[0]
    starts, names = [outcome.names.race for outcome, _ in openings], openings[0][0].names.racers
    drawn = Counter(random.Random(0).choices(range(len(starts)), [weight for _, weight in openings], k=races))
    module = compile_program(program, scope_of(starts))
    machine = Machine(module.binary)
    machine["policy"] = Source[policy.upper()]
    if Source[policy.upper()] is Source.LOOKAHEAD:
        judgement_in(starts[0], module).teach(module, machine)
    places: Counter[tuple[int, int] | None] = Counter()
    for number, count in sorted(drawn.items()):
        race = starts[number]
        if race.over:
            winner, runner_up = (race.read(program.variable_named(name)) for name in ("winner", "runner-up"))
            places[winner, runner_up] += count
            continue
        place(module, machine, race)
        opening = bytes(machine.memory[: module.memory.state_bytes])
        for seed in range(places.total(), places.total() + count):
            machine.memory[: len(opening)] = opening
            places[_play_out(machine, seed)] += 1

    def rates(which: int) -> dict[str, Estimate]:
        counts = [sum(n for pair, n in places.items() if pair and pair[which] == seat) for seat in range(len(names))]
        return {name: rate(count, races) for name, count in zip(names, counts, strict=True)}

    dealt = dict.fromkeys(each.name for secrets in left_out(program, case).values() for each in secrets)
    return Chances(races, places[None], rates(0), rates(1), policy, list(dealt))


def scope_of(starts: list[Race]) -> Scope:
    race, initial = starts[0], starts[0].program.initial_state
    preset = frozenset(
        variable
        for variable in race.program.variables
        for cells in [slice(variable.offset, variable.offset + variable.size)]
        if any(tuple(each.state[cells]) != initial[cells] for each in starts)
    )
    return Scope(frozenset(race.cards), len(race.cards), (race.program.tracks.index(race.track),), preset)


def _play_out(machine: Machine, seed: int) -> tuple[int, int] | None:
    """The winner and the runner-up; None if the race cannot be played to its end."""
    try:
        packed = machine.call("play_out", seed)
    except LimitReached:
        return None
    return None if packed == _UNFINISHED else (packed % 256 + ir.NOBODY, packed // 256 + ir.NOBODY)
