"""Plays a case so that it can also be opened on the what-if page."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from oracle.book.table_fields import filled_in
from oracle.engine.cases import Answer, Case, Json
from oracle.engine.inputs import Question
from oracle.engine.layout import lay_out
from oracle.engine.outcome import Outcome, play
from oracle.engine.race import Race
from oracle.engine.script import Script
from oracle.engine.tables import ACTIVE
from oracle.language import ir
from oracle.language.program import Program


@dataclass
class Played(Outcome):
    # What the page would have to ask, in its order. A racer is named by its seat.
    answers: list[Answer]
    # The book's twists that were not dealt.
    without: tuple[str, ...] = ()
    # The page has no engine for a game without the expansion's cards.
    can_be_opened: bool = True

    @property
    def position(self) -> dict[str, Json]:
        case, race = self.case, self.names.race
        program, laid_out = race.program, lay_out(race.program, case).race

        def table(seat: int | None) -> dict[str, Json]:
            return {"table": values} if (values := filled_in(laid_out, seat)) else {}

        racers = [
            {"card": race.program.card_name(card), "at": racer.at}
            | {key: value for key, value in (("tripped", racer.tripped), ("bronze", racer.bronze)) if value}
            | table(seat)
            for seat, (card, racer) in enumerate(zip(race.cards, case.racers, strict=True))
        ]
        position = {"edition": program.edition, "track": race.track.name, "racers": racers} | table(None)
        position |= {"readings": program.readings} if case.readings else {}
        position |= {"without": list(self.without)} if self.without else {}
        if plays := max(laid_out.read(program.variable_named(ACTIVE)), 0):
            position["plays"] = plays
        return position | {"answers": self.answers, "start": case.start, "turns": case.turns}

    @property
    def address(self) -> str:
        """What follows the `#` in the page's address."""
        return quote(json.dumps(self.position, separators=(",", ":")), safe=":,")


class _Answers:
    def __init__(self, program: Program, case: Case) -> None:
        self._program, self._case = program, case
        self.given: list[Answer] = []

    @cached_property
    def _script(self) -> Script:
        """Made once the case is playing, so that a mistake in it is reported with the case's name."""
        return Script(self._case, lay_out(self._program, self._case))

    def _written(self, type: ir.Type, value: int) -> Answer:
        return self._program.card_name(value) if type == ir.CARD else value

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        value = self._script.draw(race, type, candidates)
        if len(set(candidates)) > 1:
            self.given.append(self._written(type, value))
        return value

    def answer(self, race: Race, question: Question) -> int | None:
        value = self._script.answer(race, question)
        if question.optional or len(question.candidates) > 1:
            self.given.append(False if value is None else self._written(question.type, value))
        return value


def played(program: Program, case: Case) -> Played:
    outcome = play(program, case, answers := _Answers(program, case))
    return Played(outcome.case, outcome.names, outcome.trace, answers.given)
