"""Dice and answers as a journal writes them down, and a phase played again from them."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Sequence

from oracle.engine import series
from oracle.engine.cases import Json
from oracle.engine.inputs import Question
from oracle.engine.interpreter import LimitReached
from oracle.engine.names import Names
from oracle.engine.race import Race
from oracle.engine.series import Phase, Table
from oracle.engine.turns import Turn, spaces
from oracle.language import ir
from oracle.play.journal import PAUSED_AFTER, Checkpoint, index_of, upcoming


def written(race: Race, type: ir.Type, options: Sequence[int | None]) -> list[Json]:
    names = Names(race, race.names())
    return [None if each is None else names.written(type, each) for each in options]


class Again:
    """Gives the first of the moves that are left that fits, and makes one up if none does."""

    def __init__(self, moves: Sequence[Json]) -> None:
        self.left, self.taken = list(moves), list[Json]()
        self.is_in_order, self.has_made_up_a_card = True, False
        self._chance = random.Random(0)

    @property
    def is_exact(self) -> bool:
        return self.is_in_order and not self.left

    def _take(self, race: Race, type: ir.Type, options: Sequence[int | None]) -> int | None:
        names = written(race, type, options)
        at = next((at for at, move in enumerate(self.left) if index_of(move, names) is not None), None)
        self.is_in_order &= at == 0
        self.has_made_up_a_card |= at is None and type == ir.CARD
        if at is None:
            index = len(options) - 1 if options[-1] is None else self._chance.randrange(len(options))
        else:
            index = index_of(self.left.pop(at), names) or 0
        self.taken.append(names[index])
        return options[index]

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        return self._take(race, type, candidates) or 0

    def answer(self, race: Race, question: Question) -> int | None:
        """A question with one option is not written down."""
        return question.options[0] if len(question.options) == 1 else self._take(race, question.type, question.options)


def played_again(table: Table, history: Sequence[Checkpoint], with_steps: bool = True) -> Turn | None:
    """The last phase, if its moves still lead to the same spaces and scores."""
    last, (due, race) = history[-1], upcoming(table, history[-2:-1])
    with contextlib.suppress(LimitReached):
        turn = Turn.of(race, last.phase, with_steps).play(again := Again(last.moves))
        ends = [(spaces(each), series.totals(each), each.over) for each in (turn.race, last.race)]
        if again.is_exact and ends[0] == ends[1] and (due is last.phase or last.phase is Phase.CALL_OFF):
            return turn
    return None


def corrected_turns(table: Table, history: Sequence[Checkpoint]) -> int:
    """How many would go otherwise by the rules as they are now."""
    pairs = (history[at - 1 : at + 1] for at in range(1, len(history)) if history[at].phase in PAUSED_AFTER)
    return sum(played_again(table, pair, with_steps=False) is None for pair in pairs)
