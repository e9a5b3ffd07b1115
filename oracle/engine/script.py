"""Dice and choices that are read from a case, or written down to make one."""

from __future__ import annotations

from collections import deque

from oracle.engine.cases import Answer, Case
from oracle.engine.inputs import Inputs, Question
from oracle.engine.names import Names
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.errors import BadInput


class Script:
    def __init__(self, case: Case, names: Names) -> None:
        self._names = names
        self._dice = deque(case.dice)
        self._given = len(case.dice)
        self._answers: list[deque[Answer]] = [deque() for _ in names.deciders]
        for by, answer in case.choices:
            self._answers[names.decider(by)].append(answer)

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        if not self._dice:
            raise BadInput(f"a die is missing: this needs more than the {self._given} in `dice`")
        written = self._dice.popleft()
        if (value := self._names.value(type, written)) not in candidates:
            raise BadInput(f"a die cannot show {written} here; it shows {self._listed(type, candidates)}")
        return value

    def answer(self, race: Race, question: Question) -> int | None:
        answers = self._answers[question.decider]
        if question.optional:
            if not answers:
                return None
            if question.is_offer or isinstance(answers[0], bool):
                # An answer that names something stands for "yes", and stays for the choice that follows.
                stays = question.leads_to_choice and not isinstance(answers[0], bool)
                if not stays and answers.popleft() is False:
                    return None
        if question.is_offer:
            return 1
        if answers and (picked := self._picked(question, answers[0])) is not None:
            answers.popleft()
            return picked
        must_fit = question.optional and bool(answers) and not isinstance(answers[0], bool)
        if len(question.candidates) == 1 and not must_fit:
            return question.candidates[0]
        asked = (
            f"{self._names.deciders[question.decider]} has to choose {self._listed(question.type, question.candidates)}"
        )
        raise BadInput(f"{asked}, not `{answers[0]}`" if answers else f"{asked}; add that to `choices`")

    def unasked(self) -> tuple[tuple[str, Answer], ...]:
        """The answers that are left."""
        left = zip(self._names.deciders, self._answers, strict=True)
        return tuple((name, answer) for name, answers in left for answer in answers)

    def _picked(self, question: Question, answer: Answer) -> int | None:
        try:
            value = self._names.value(question.type, answer)
        except BadInput:
            return None
        return value if value in question.candidates else None

    def _listed(self, type: ir.Type, candidates: tuple[int, ...]) -> str:
        *others, last = (str(self._names.written(type, value)) for value in dict.fromkeys(candidates))
        return f"{', '.join(others)} or {last}" if others else last


class Recorder:
    """Passes questions on, and writes the answers down so that a `Script` gives them again."""

    def __init__(self, inputs: Inputs, names: Names | None = None) -> None:
        """A case may number its blanks in any order. Without its `names`, they are numbered by seat."""
        self._inputs, self._names = inputs, names
        self.dice: list[int | str] = []
        self.choices: list[tuple[str, Answer]] = []

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        value = self._inputs.draw(race, type, candidates)
        self.dice.append((self._names or Names(race, race.names())).written(type, value))
        return value

    def answer(self, race: Race, question: Question) -> int | None:
        value, names = self._inputs.answer(race, question), self._names or Names(race, race.names())
        written = False if value is None else names.written(question.type, value)
        self.choices.append((names.deciders[question.decider], written))
        return value
