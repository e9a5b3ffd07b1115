"""Plays a case, and compares what came of it with what the case expects."""

from __future__ import annotations

from dataclasses import dataclass

from oracle.engine.cases import Case, Json
from oracle.engine.inputs import Inputs
from oracle.engine.interpreter import MAX_FIRINGS, Interpreter
from oracle.engine.layout import entrants, lay_out
from oracle.engine.names import Names
from oracle.engine.script import Script
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.program import Program


@dataclass
class Outcome:
    case: Case
    names: Names
    trace: Trace

    def summary(self) -> dict[str, Json]:
        """The keys that a case can expect."""
        race, names = self.names.race, self.names.racers
        finish = race.program.variable_named("space").range.high
        racers = dict(zip(names, entrants(race, memory=False), strict=True))
        placed = (race.read(race.program.variable_named(name)) for name in ("winner", "runner-up"))
        places = [names[seat] for seat in placed if seat != ir.NOBODY]
        return {
            "at": {name: racer.at for name, racer in racers.items()},
            "tripped": [name for name, racer in racers.items() if racer.tripped and racer.at not in (None, finish)],
            "bronze": {name: racer.bronze for name, racer in racers.items() if racer.bronze},
            "next": None
            if race.over
            else self.names.written(ir.RACER, race.read(race.program.variable_named("active racer"))),
            "loop": bool(self.trace.cuts),
            "finished": [name for name in dict.fromkeys(places) if racers[name].at == finish],
            "places": places,
        }

    def differences(self) -> dict[str, tuple[Json, Json]]:
        """Expected and actual, for each key of `expect` on which they differ."""
        actual, found = self.summary(), {}
        for key, written in self.case.expect.items():
            try:
                expected = self._canonical(key, written)
            except BadInput as error:
                raise self.case.problem(f"in `expect`: {error}") from None
            got = {name: actual[key][name] for name in expected} if key == "at" else actual[key]
            if expected != got:
                found[key] = expected, got
        return found

    def _canonical(self, key: str, written: Json) -> Json:
        def name(text: str) -> str:
            return self.names.racers[self.names.seat(text)]

        if isinstance(written, dict):
            return {name(racer): value for racer, value in written.items() if key == "at" or value}
        if isinstance(written, list):
            return list(map(name, sorted(written, key=self.names.seat) if key == "tripped" else written))
        return name(written) if isinstance(written, str) else written


def play(
    program: Program, case: Case, inputs: Inputs | None = None, *, with_steps: bool = True, limit: int = MAX_FIRINGS
) -> Outcome:
    """Uses the case's own dice and choices, unless others are supplied."""
    try:
        names = lay_out(program, case)
        interpreter = Interpreter(names.race, inputs or Script(case, names), Trace(with_steps), limit)
        if case.start:
            interpreter.start()
        else:
            interpreter.resume()
        interpreter.play(case.turns)
    except BadInput as error:
        raise case.problem(str(error)) from None
    return Outcome(case, names, interpreter.trace)


def editions_to_test(case: Case, program: Program) -> list[str]:
    if not case.expect:
        raise case.problem("it has nothing under `expect`, so it could not fail; use `oracle ask` to see its outcome")
    for name in case.editions:
        if name.lower() not in program.editions:
            raise case.problem(unknown("edition", name, program.editions))
    return [name.lower() for name in case.editions] or [program.edition]
