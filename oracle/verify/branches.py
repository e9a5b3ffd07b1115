"""Every way that a race can go on from one position, on the interpreter."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from operator import itemgetter

from oracle.engine.inputs import Question
from oracle.engine.interpreter import LimitReached
from oracle.engine.race import Race
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.verify.trials import MOST_FIRINGS, Silencing

MOST_TURNS_TRIED = 4000


class Odometer:
    """Each turn played with it takes the next combination of dice and choices."""

    def __init__(self, stubborn: bool = False) -> None:
        self._stubborn = stubborn
        self._wheels: list[list[int]] = []
        self._at = 0

    def _pick(self, options: int) -> int:
        if self._at == len(self._wheels):
            self._wheels.append([0, options])
        self._at += 1
        return self._wheels[self._at - 1][0]

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        return candidates[self._pick(len(candidates))]

    def answer(self, race: Race, question: Question) -> int | None:
        options = (*question.candidates, *[None] * question.optional)
        return options[0 if self._stubborn else self._pick(len(options))]

    def advance(self) -> bool:
        self._at = 0
        while self._wheels and self._wheels[-1][0] + 1 == self._wheels[-1][1]:
            self._wheels.pop()
        if self._wheels:
            self._wheels[-1][0] += 1
        return bool(self._wheels)


def successors(race: Race, stubborn: bool = False, silent: Collection[ir.Rule] = ()) -> Iterator[Race]:
    """After one turn. Stubborn players take every option, and its first candidate."""
    odometer = Odometer(stubborn)
    while True:
        after = race.copy()
        Silencing(after, odometer, Trace(with_steps=False), MOST_FIRINGS, silent=silent).turn()
        yield after
        if not odometer.advance():
            return


def is_trapped(
    race: Race,
    escapes: Callable[[Race], bool],
    stubborn: bool = False,
    most: int = MOST_TURNS_TRIED,
    silent: Collection[ir.Rule] = (),
    is_done: Callable[[Race], bool] = lambda race: race.over,
    ignored: Collection[ir.Variable] = (),
) -> bool | None:
    """Whether no dice and no choices ever lead to an escape. None if there are too many ways to try.

    Positions that differ only in `ignored` variables count as one.
    """
    kept = (each for each in race.program.variables if each not in ignored)
    key_of = itemgetter(*(each.offset + cell for each in kept for cell in range(each.size)))
    seen, waiting, turns = {key_of(race.state)}, [race], 0
    try:
        while waiting:
            for after in successors(waiting.pop(), stubborn, silent):
                if escapes(after):
                    return False
                if (turns := turns + 1) > most:
                    return None
                if not is_done(after) and (key := key_of(after.state)) not in seen:
                    seen.add(key)
                    waiting.append(after)
    except LimitReached:
        return None
    return True
