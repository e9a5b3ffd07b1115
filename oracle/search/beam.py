"""Looks for a race that ends in a wanted way, with every die and every choice on our side."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from oracle.engine.cases import Case
from oracle.engine.improvising import MOST_FIRINGS, Dictated, improvise
from oracle.engine.inputs import Question
from oracle.engine.interpreter import Interpreter, LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.program import Program

_MOST_TURNS = 1000
# Ways to try for each turn of each race that is kept.
_TRIES = 12

# What sort of race it is, and how good among its sort; None if it cannot end as wanted.
Promise = Callable[[Race], tuple[int, int] | None]


@dataclass(frozen=True)
class _Line:
    race: Race
    before: _Line | None
    inputs: tuple[int | None, ...]

    def all_inputs(self) -> list[int | None]:
        line: _Line | None = self
        turns = []
        while line:
            turns.append(line.inputs)
            line = line.before
        return [value for inputs in reversed(turns) for value in inputs]


class _Noting:
    """Takes any die or answer alike, however rare, and keeps them."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self.values: list[int | None] = []
        self.ways = 1

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        value = self._pick(list(dict.fromkeys(candidates)))
        assert value is not None
        return value

    def answer(self, race: Race, question: Question) -> int | None:
        declines = question.optional and self._chance.random() < 0.5
        self.ways *= 1 + question.optional
        return self._pick([None] if declines else [*question.candidates])

    def _pick(self, options: list[int | None]) -> int | None:
        self.ways *= len(options)
        self.values.append(self._chance.choice(options))
        return self.values[-1]


def _onwards(line: _Line, phase: Callable[[Interpreter], None], chance: random.Random) -> Iterator[_Line]:
    for tries in range(1, _TRIES + 1):
        race, inputs = line.race.copy(), _Noting(chance)
        try:
            phase(Interpreter(race, inputs, Trace(with_steps=False), MOST_FIRINGS))
        except LimitReached:
            continue
        yield _Line(race, line, tuple(inputs.values))
        if tries >= 2 * inputs.ways:
            return


def find_race(
    program: Program,
    case: Case,
    is_wanted: Callable[[Race], bool],
    promise: Promise,
    width: int,
    seed: int = 0,
) -> Outcome | None:
    """Keeps the `width` most promising races at each turn."""
    chance, first = random.Random(seed), _Line(lay_out(program, case).race, None, ())
    lines = list(_onwards(first, Interpreter.start if case.start else Interpreter.resume, chance))
    for turns in range(1, _MOST_TURNS + 1):
        reached = {
            (*each.race.state, each.race.over): each
            for line in lines
            for each in _onwards(line, Interpreter.turn, chance)
        }
        for line in reached.values():
            if is_wanted(line.race):
                return improvise(program, replace(case, turns=turns), inputs=Dictated(line.all_inputs()))
        going = [line for line in reached.values() if not line.race.over]
        chance.shuffle(going)
        if not (lines := _best(going, promise)[:width]):
            break
    return None


def _best(lines: list[_Line], promise: Promise) -> list[_Line]:
    """The best of each sort come first, so that a race which is only biding its time is not crowded out."""
    rated = [(rating, line) for line in lines if (rating := promise(line.race))]
    ahead: Counter[int] = Counter()
    ranked = []
    for (sort, worth), line in sorted(rated, key=lambda each: -each[0][1]):
        ranked.append(((ahead[sort], -worth), line))
        ahead[sort] += 1
    return [line for _, line in sorted(ranked, key=lambda each: each[0])]
