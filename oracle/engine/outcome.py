"""Plays a case, and compares what came of it with what the case expects."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from oracle.engine import tables
from oracle.engine.cases import Answer, Case, Json
from oracle.engine.evaluation import value_in
from oracle.engine.inputs import Inputs
from oracle.engine.interpreter import MAX_FIRINGS, Interpreter
from oracle.engine.layout import entrants, lay_out
from oracle.engine.moments import scored, side_named
from oracle.engine.names import Names
from oracle.engine.race import Race
from oracle.engine.script import Script
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.program import Program
from oracle.language.text import name_key

_NUMBER = r"-?\b[0-9]{1,4}\b"


@dataclass
class Outcome:
    case: Case
    names: Names
    trace: Trace
    # The case's own answers that no rule asked for.
    unasked: tuple[tuple[str, Answer], ...] = field(default=(), kw_only=True)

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
            "next": None if race.over else self.names.deciders[to_move(race)],
            "loop": bool(self.trace.cuts or self.trace.capped),
            "finished": [name for name in dict.fromkeys(places) if racers[name].at == finish],
            "places": places,
        } | tables.on_the_table(self.names)

    def score(self) -> dict[str, Json]:
        """The keys that a case can expect about the game above the race."""
        return scored(lay_out(self.names.race.program, self.case), self.names, self.case)

    def differences(self) -> dict[str, tuple[Json, Json]]:
        """Expected and actual, for each key of `expect` on which they differ."""
        actual = self.summary()
        try:
            pairs = {key: self._pair(key, written, actual) for key, written in self.case.expect.items()}
        except BadInput as error:
            raise self.case.problem(f"in `expect`: {error}") from None
        return {key: (expected, got) for key, (expected, got) in pairs.items() if expected != got}

    def _pair(self, key: str, written: Json, actual: dict[str, Json]) -> tuple[Json, Json]:
        if key == "terms":
            return written, {wording: _term(self.names, wording) for wording in written}
        if key in ("points", "totals", "winners"):
            return self._scores(key, written)
        if key == "state":
            return self._variables(None, written)
        if key == "memory":
            pairs = {racer: self._variables(self.names.seat(racer), memory) for racer, memory in written.items()}
            return {racer: pair[0] for racer, pair in pairs.items()}, {racer: pair[1] for racer, pair in pairs.items()}
        expected = self._canonical(key, written)
        return expected, {name: actual[key][name] for name in expected} if key == "at" else actual[key]

    def _scores(self, key: str, written: Json) -> tuple[Json, Json]:
        if (actual := self.score().get(key)) is None:
            raise BadInput(f"`{key}` needs a moment of a game: give the `race`, the `points` so far or the owners")
        named = {name: side_named(self.names, self.case, name) for name in written}
        if key == "winners":
            return sorted(named.values()), sorted(actual)
        expected = {side: written[name] for name, side in named.items() if key == "totals" or written[name]}
        return expected, {side: actual[side] for side in expected} if key == "totals" else actual

    def _variables(self, seat: int | None, written: dict[str, Json]) -> tuple[Json, Json]:
        """What is expected is written into a copy of the race, so that both sides are read back in one spelling."""
        wanted = Names(self.names.race.copy(), self.names.racers)
        for name, value in written.items():
            tables.write(wanted, seat, name, value)
        expected, actual = (
            {name: tables.read(side, seat, tables.variable_for(side, seat, name)) for name in written}
            for side in (wanted, self.names)
        )
        return expected, actual

    def _canonical(self, key: str, written: Json) -> Json:
        def name(text: str) -> str:
            return self.names.racers[self.names.seat(text)]

        if isinstance(written, dict):
            return {name(racer): value for racer, value in written.items() if key == "at" or value}
        if isinstance(written, list):
            return list(map(name, sorted(written, key=self.names.seat) if key == "tripped" else written))
        return self.names.deciders[self.names.decider(written)] if isinstance(written, str) else written


def to_move(race: Race) -> int:
    """The active racer, or the player to move in a game that has players apart from its racers."""
    player = race.program.policies.player
    return value_in(race, player) if player else race.read(race.program.variable_named(tables.ACTIVE))


def _term(names: Names, wording: str) -> Json:
    """The value of one of the game's definitions whose slots take numbers or racers: `score of Blank`."""
    terms = {name_key(name): term for name, term in names.race.program.terms.items()}
    slot = re.compile("|".join([*(rf"\b{re.escape(name)}(?!\w)" for name in sorted(names.racers)[::-1]), _NUMBER]))
    general = slot.sub(lambda found: "(racer)" if found[0] in names.racers else "(number)", wording)
    general = re.sub(r"(?i)\bthe\b", "", re.sub(r"(?i)\bare\b", "is", general))
    if (term := terms.get(name_key(general))) is None or len(term.parameters) != len(slot.findall(wording)):
        known = (each.name for each in terms.values() if set(each.parameters) <= {ir.NUMBER, ir.RACER})
        raise BadInput(unknown("term", " ".join(general.split()), known))
    arguments = (names.seat(each) if each in names.racers else int(each) for each in slot.findall(wording))
    return names.written(term.body.type, value_in(names.race, term, *arguments))


def play(
    program: Program, case: Case, inputs: Inputs | None = None, *, with_steps: bool = True, limit: int = MAX_FIRINGS
) -> Outcome:
    """Uses the case's own dice and choices, unless others are supplied."""
    try:
        names = lay_out(program, case)
        inputs = inputs or Script(case, names)
        interpreter = Interpreter(names.race, inputs, Trace(with_steps), limit)
        if case.start:
            interpreter.start()
        else:
            interpreter.resume()
        interpreter.play(case.turns)
    except BadInput as error:
        raise case.problem(str(error)) from None
    return Outcome(case, names, interpreter.trace, unasked=inputs.unasked() if isinstance(inputs, Script) else ())


def editions_to_test(case: Case, program: Program) -> list[str]:
    if not case.expect:
        raise case.problem("it has nothing under `expect`, so it could not fail; use `oracle ask` to see its outcome")
    for name in case.editions:
        if name.lower() not in program.editions:
            raise case.problem(unknown("edition", name, program.editions))
    return [name.lower() for name in case.editions] or [program.edition]
