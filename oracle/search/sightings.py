"""Plays what the compiled engine sighted again on the interpreter, as a case."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from oracle.compiled.turns import Picks
from oracle.engine.cases import Case
from oracle.engine.improvising import MOST_FIRINGS, improvise
from oracle.engine.interpreter import Interpreter
from oracle.engine.layout import case_of
from oracle.engine.limits import LimitReached
from oracle.engine.outcome import Outcome
from oracle.engine.script import Recorder
from oracle.engine.series import Phase
from oracle.engine.trace import Trace
from oracle.search.monitored import Sighting


def played_again(sighting: Sighting, lasts: bool = False) -> Iterator[Outcome]:
    """As a position that is laid out; then, since a case cannot hold all that a race can, as its race from Start."""
    for case in (as_laid_out, from_start)[sighting.phase is Phase.START : 1 + sighting.is_in_a_race]:
        try:
            outcome = improvise(
                sighting.program, replace(case(sighting), turns=0, dice=(), choices=()) if lasts else case(sighting)
            )
        except (LimitReached, StopIteration, RuntimeError):
            continue
        if outcome:
            yield outcome


def as_laid_out(sighting: Sighting) -> Case:
    """Once it is known who plays, teams do not matter to the turn."""
    race, picks = sighting.before, Picks(sighting.picks)
    program, recorder = race.program, Recorder(picks)
    Interpreter(race, picks, Trace(with_steps=False)).run(program.series.actions["open turn"])
    for variable in (each for each in program.variables if each.of_series):
        race.state[variable.offset : variable.offset + variable.size] = [variable.initial] * variable.size
    case = case_of(race)
    Interpreter(race, recorder, Trace(with_steps=False), MOST_FIRINGS).run(program.policies.turn)
    return replace(case, dice=tuple(recorder.dice), choices=tuple(recorder.choices))


def from_start(sighting: Sighting, turns: int | None = None) -> Case:
    race, recorder, turns = (
        sighting.opening,
        Recorder(Picks(sighting.race_picks)),
        sighting.turns if turns is None else turns,
    )
    case, interpreter = case_of(race, start=True), Interpreter(race, recorder, Trace(with_steps=False))
    interpreter.start()
    interpreter.play(turns)
    return replace(case, turns=turns, dice=tuple(recorder.dice), choices=tuple(recorder.choices))
