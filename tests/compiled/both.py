"""Plays a case on the interpreter and on the compiled engine, and compares all that either shows."""

import random
from collections import Counter
from dataclasses import replace

from oracle.compiled.turns import CompiledRace
from oracle.engine.inputs import RandomInputs
from oracle.engine.interpreter import Interpreter, LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.script import Script
from oracle.engine.trace import Trace

# Generated cards can run away, and the interpreter would take seconds to reach its own limit.
LIMIT = 400


class Witnessed:
    """Notes every question, and the state in which it was put."""

    def __init__(self, inputs, seen):
        self.inputs, self.seen = inputs, seen

    def draw(self, race, type, candidates):
        self.seen.append(("draw", type, candidates, state_of(race)))
        return self.inputs.draw(race, type, candidates)

    def answer(self, race, question):
        self.seen.append(("question", replace(question, rule=None), state_of(race)))
        return self.inputs.answer(race, question)


class Interpreted(Interpreter):
    def __init__(self, race, inputs):
        super().__init__(race, inputs, Trace(with_steps=False), LIMIT)

    @property
    def firings(self):
        return len(self.trace.firings)

    @property
    def cuts(self):
        return Counter([*(cut.start.reaction.clause for cut in self.trace.cuts), *self.trace.capped])


def state_of(race):
    return tuple(race.state), race.over


def history(program, case, engine_for, seed=None):
    """With no seed, the case's own dice and choices are used."""
    names, seen = lay_out(program, case), []
    inputs = Script(case, names) if seed is None else RandomInputs(random.Random(seed), (0.5, 0.9)[seed % 2])
    engine = engine_for(names.race, Witnessed(inputs, seen))
    for phase in [engine.start if case.start else engine.resume, *[engine.turn] * case.turns]:
        try:
            phase()
        except LimitReached as limit:
            return [*seen, ("limit", str(limit))]
        seen.append(("played", engine.firings, dict(engine.cuts), state_of(names.race)))
        if names.race.over:
            break
    return seen


def assert_engines_agree(program, case, seed=None, module=None):
    expected = history(program, case, Interpreted, seed)
    actual = history(program, case, lambda race, inputs: CompiledRace(race, inputs, module, LIMIT), seed)
    for step, (wanted, got) in enumerate(zip(expected, actual, strict=False)):
        assert got == wanted, f"step {step} of {case.to_json()}: {wanted} became {got}"
    assert len(actual) == len(expected)
    return expected
