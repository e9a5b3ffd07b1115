"""Turns played on the interpreter, to make witnesses and to replay them."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from oracle.engine.activation import Activation
from oracle.engine.cases import Answer, Case
from oracle.engine.inputs import Inputs, Question
from oracle.engine.interpreter import Interpreter, LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.names import Names
from oracle.engine.outcome import Outcome, play
from oracle.engine.race import Race
from oracle.engine.script import Recorder
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program, Track

# A longer turn would be no witness that anybody could follow. Dropping it never makes a proof.
MOST_FIRINGS = 3000
_SHIFTS = (1, -1, 2, -2, 3, -3, 5, -5, 8, -8)

MakeInterpreter = Callable[[Race, Inputs, Trace, int], Interpreter]


class BrokenWitness(Exception):
    """A witness did not replay on the interpreter. That is a fault in this program, never in the card."""


class Silencing(Interpreter):
    def __init__(self, race: Race, inputs: Inputs, trace: Trace, limit: int, *, silent: Collection[ir.Rule]) -> None:
        super().__init__(race, inputs, trace, limit)
        self._silent = silent

    def _is_able(self, activation: Activation) -> bool:
        assert activation.reaction is not None
        return activation.reaction.clause.rule not in self._silent and super()._is_able(activation)


class Improviser:
    """Follows a recorded case while its dice and choices fit, and makes up the rest.

    Each racer has a stream of chance of its own, so it decides alike wherever it sits.
    """

    def __init__(self, case: Case, names: Names, seed: int = 0, eagerness: float = 1) -> None:
        self._names, self._seed, self._eagerness = names, seed, eagerness
        self._dice = deque(case.dice)
        self._answers: dict[str, deque[Answer]] = {name: deque() for name in names.deciders}
        for by, answer in case.choices:
            self._answers.setdefault(by, deque()).append(answer)
        self._chances: dict[str, random.Random] = {}

    def _chance(self, whose: str) -> random.Random:
        if whose not in self._chances:
            self._chances[whose] = random.Random(f"{self._seed} {whose}")
        return self._chances[whose]

    def _by_name(self, type: ir.Type, candidates: tuple[int, ...]) -> dict[str, int]:
        return dict(sorted((str(self._names.written(type, value)), value) for value in candidates))

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        if self._dice and (wanted := str(self._dice.popleft())) in (options := self._by_name(type, candidates)):
            return options[wanted]
        return self._chance("").choice(candidates)

    def answer(self, race: Race, question: Question) -> int | None:
        name, options = self._names.deciders[question.decider], self._by_name(question.type, question.candidates)
        if self._answers[name]:
            wanted = self._answers[name].popleft()
            if wanted is False and question.optional:
                return None
            if str(wanted) in options:
                return options[str(wanted)]
        if question.optional and self._chance(name).random() >= self._eagerness:
            return None
        return self._chance(name).choice(list(options.values()))


class Dictated:
    """Dice and answers in the one order in which they are asked for. None declines."""

    def __init__(self, values: Iterable[int | None]) -> None:
        self._values = deque(values)

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        value = self._values.popleft() if self._values else None
        return value if value in candidates else candidates[0]

    def answer(self, race: Race, question: Question) -> int | None:
        value = self._values.popleft() if self._values else None
        return value if value in question.candidates else None if question.optional else question.candidates[0]


def improvise(
    program: Program,
    case: Case,
    seed: int = 0,
    eagerness: float = 1,
    inputs: Inputs | None = None,
    engine: MakeInterpreter = Interpreter,
    most_firings: int = MOST_FIRINGS,
) -> Outcome | None:
    """Plays a case that may lack dice and choices. The outcome's case has them all. None if it cannot be played."""
    try:
        names = lay_out(program, case)
        recorder, trace = Recorder(inputs or Improviser(case, names, seed, eagerness), names), Trace(with_steps=False)
        interpreter = engine(names.race, recorder, trace, most_firings)
        if case.start:
            interpreter.start()
        else:
            interpreter.resume()
        interpreter.play(case.turns)
    except (BadInput, LimitReached):
        return None
    return Outcome(replace(case, dice=tuple(recorder.dice), choices=tuple(recorder.choices)), names, trace)


def carried_to(program: Program, case: Case, track: Track) -> Iterator[Outcome]:
    """The same turn on that track, and then shifted along it, since a special space may be in the way."""
    spaces = range(program.variable_named("space").range.high)
    yield from filter(None, [improvise(program, replace(case, track=track.name))])
    for shift in () if case.start else _SHIFTS:
        racers = tuple(each if each.at is None else replace(each, at=each.at + shift) for each in case.racers)
        if all(each.at is None or each.at in spaces for each in racers):
            yield from filter(None, [improvise(program, replace(case, racers=racers, track=track.name))])


def tracks_showing(
    program: Program, tracks: Iterable[Track], case: Case, shows: Callable[[Outcome], bool], tries: int | None = None
) -> tuple[str, ...]:
    """The case's own track, and each other to which it can be carried."""
    return tuple(
        track.name
        for track in tracks
        if track.name == case.track or any(map(shows, islice(carried_to(program, case, track), tries)))
    )


def replayed(program: Program, found: Outcome | Case, name: str) -> Case:
    """What was found, as a witness. It has been played again the way that `oracle ask` will play it."""
    outcome = found if isinstance(found, Outcome) else improvise(program, found)
    if outcome is None:
        raise BrokenWitness(f"it cannot be played: {found}")
    edition = (program.edition,) if program.edition else ()
    case = replace(outcome.case, id=name, editions=edition, expect=outcome.summary())
    try:
        differences = play(program, case, with_steps=False).differences()
    except (BadInput, LimitReached) as error:
        raise BrokenWitness(f"{error}: {case.to_json()}") from None
    if differences:
        raise BrokenWitness(f"{differences}: {case.to_json()}")
    return case
