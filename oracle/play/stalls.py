"""Finds out when no dice and no choices can end a race any more.

The search runs on the interpreter, because only the table knows the order of play in doubles.
"""

from __future__ import annotations

from collections.abc import Iterator

from oracle.engine.inputs import Question
from oracle.engine.race import Race
from oracle.language import ir
from oracle.play.rota import Rota

MOST_TURNS_SEARCHED = 3000


class StallWatch:
    """A race that cannot end must come back to a position, so only a repeat starts a search."""

    def __init__(self, race: Race) -> None:
        self._cells = [v.offset + cell for v in race.program.variables if v.compared for cell in range(v.size)]
        self._seen: set[object] = set()
        self._turns = self._next_search = 0
        self.is_repeating = False

    def is_stalled(self, race: Race, rota: Rota) -> bool:
        """Call it before each turn."""
        position = tuple(race.state[cell] for cell in self._cells), rota
        self.is_repeating = position in self._seen
        self._seen.add(position)
        self._turns += 1
        if not self.is_repeating or self._turns < self._next_search:
            return False
        if (verdict := can_end(race, rota)) is None:
            self._next_search = 2 * self._turns
        return verdict is False


def can_end(race: Race, rota: Rota) -> bool | None:
    """False only if every state that the race can reach was seen. None if there are too many."""
    seen, path = {(tuple(race.state), rota)}, [_successors(race, rota)]
    for _ in range(MOST_TURNS_SEARCHED):
        while (successor := next(path[-1], None)) is None:
            path.pop()
            if not path:
                return False
        race, rota = successor
        if race.over:
            return True
        if (state := (tuple(race.state), rota)) not in seen:
            seen.add(state)
            path.append(_successors(race, rota))
    return None


def _successors(race: Race, rota: Rota) -> Iterator[tuple[Race, Rota]]:
    for racer in rota.due:
        branches = Branches()
        while True:
            turn = rota.turn(race, racer, with_steps=False).play(branches)
            yield turn.race.copy(), rota.after(turn)
            if not branches.advance():
                break


class Branches:
    """Each way to play one turn, in turn. High dice and declined options come first, as they finish soonest."""

    def __init__(self) -> None:
        # For each input, the options that are still untried, with the one in use last.
        self._open: list[list[int | None]] = []
        self._at = 0

    def advance(self) -> bool:
        while self._open and len(self._open[-1]) == 1:
            self._open.pop()
        if self._open:
            self._open[-1].pop()
        self._at = 0
        return bool(self._open)

    def _take(self, options: list[int | None]) -> int | None:
        if self._at == len(self._open):
            self._open.append(options)
        self._at += 1
        return self._open[self._at - 1][-1]

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        return self._take([*candidates]) or 0

    def answer(self, race: Race, question: Question) -> int | None:
        return self._take([*question.candidates, *[None] * question.optional])
