"""Every way in which a case can end, when it leaves dice or choices open."""

from __future__ import annotations

import json
from bisect import insort
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import zip_longest

from oracle.engine.cases import Answer, Case
from oracle.engine.inputs import Question
from oracle.engine.interpreter import LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.names import Names
from oracle.engine.outcome import Outcome, play
from oracle.engine.race import Race
from oracle.engine.rollers import KnowsRollers
from oracle.engine.script import Recorder, Script
from oracle.engine.series import Phase
from oracle.engine.trace import Trace
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program

MOST_BRANCHES = 10_000

# The chance of each option of a question: from the race as the phase found it, and the indices of its inputs so far.
Chooser = Callable[[Race, Phase, Sequence[int], Question], Sequence[Fraction]]


@dataclass(frozen=True)
class Pick:
    """A die or a choice that the case left open. A die has nobody as its decider."""

    decider: str | None
    answer: Answer
    # Of a spare die, whose the question says that it is.
    roller: str | None = None


@dataclass(frozen=True)
class Branch:
    # Its case has every die and choice, and its trace no steps.
    outcome: Outcome
    picks: tuple[Pick, ...]
    # Of its dice, given its choices.
    chance: Fraction
    # What the case gave, and the turn had no use for.
    spare: tuple[Pick, ...]


@dataclass
class Ending:
    """The branches that end alike, the shortest first. `outcome` is that one, told step by step."""

    outcome: Outcome
    ways: list[tuple[Pick, ...]] = field(default_factory=list)
    chance: Fraction = Fraction(0)
    spare: tuple[Pick, ...] = ()


class _Fork(Script):
    """Reads the case as far as it goes, then takes the options that `path` numbers, then first options."""

    def __init__(self, case: Case, names: Names, path: Sequence[int], open_choices: bool | Chooser) -> None:
        super().__init__(case, names)
        self._before, self._phase, self._indices = names.race, Phase.START, list[int]()
        self._path, self._open_choices = path, open_choices
        self.taken: list[tuple[int, int]] = []
        self.picks: list[Pick] = []
        self.chance = Fraction(1)
        self._rollers = list(map(names.seat, case.rollers))
        self.recorder = Recorder(self, names)
        self.interpreter = KnowsRollers(names.race, self.recorder, Trace(with_steps=False))

    def _take(self, options: Sequence[int | None], type: ir.Type, decider: str | None) -> int | None:
        if len(options) == 1:
            return options[0]
        at = self._path[len(self.taken)] if len(self.taken) < len(self._path) else 0
        self.taken.append((at, len(options)))
        value = options[at]
        self.picks.append(Pick(decider, False if value is None else self._names.written(type, value)))
        return value

    def perform(self, phase: Phase) -> None:
        if callable(self._open_choices):
            self._before, self._phase, self._indices = self._names.race.copy(), phase, []
        self.interpreter.perform(phase)

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        self._indices.append(candidates.index(value := self._die(race, type, candidates)))
        return value

    def answer(self, race: Race, question: Question) -> int | None:
        self._indices.append(question.options.index(value := self._choice(race, question)))
        return value

    def _die(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        if self._rollers:
            if type == ir.NUMBER and (roller := self.interpreter.roller()) in self._rollers:
                at = self._rollers.index(roller)
                self._dice.appendleft(self._dice[at])
                del self._dice[at + 1], self._rollers[at]
                return super().draw(race, type, candidates)
        elif self._dice:
            return super().draw(race, type, candidates)
        value = self._take(list(dict.fromkeys(candidates)), type, None)
        assert value is not None
        self.chance *= Fraction(candidates.count(value), len(candidates))
        return value

    def _choice(self, race: Race, question: Question) -> int | None:
        answers, decider = self._answers[question.decider], self._names.deciders[question.decider]
        if callable(self._open_choices) and not answers and len(question.options) > 1:
            chances = self._open_choices(self._before, self._phase, self._indices, question)
            likely = {option: chance for option, chance in zip(question.options, chances, strict=True) if chance}
            self.chance *= likely[value := self._take(list(likely), question.type, decider)]
            return value
        if self._open_choices is not True:
            if not answers and not question.optional and len(question.candidates) > 1:
                options = self._listed(question.type, question.candidates)
                advice = "give that choice, or a way of choosing with --policy"
                raise BadInput(f"{decider} has to choose {options}, and the odds depend on it; {advice}")
            return super().answer(race, question)
        if not answers:
            return self._take((None,) * question.optional + question.candidates, question.type, decider)
        if question.optional and not question.is_offer and answers[0] is True:
            # A bare "yes" leaves open whom or what it picks.
            if len(answers) == 1 or isinstance(answers[1], bool):
                answers.popleft()
                return self._take(question.candidates, question.type, decider)
        elif not question.optional and isinstance(answers[0], bool) and question.type != ir.TRUTH:
            return self._take(question.candidates, question.type, decider)
        return super().answer(race, question)

    def spare(self) -> tuple[Pick, ...]:
        owners = (self._names.racers[seat] for seat in self._rollers)
        dice = (Pick(None, die, owner) for die, owner in zip_longest(self._dice, owners))
        return (*dice, *(Pick(*each) for each in self.unasked()))


def branches(
    program: Program, case: Case, *, open_choices: bool | Chooser, most: int = MOST_BRANCHES
) -> Iterator[Branch]:
    """Without `open_choices`, an option that the case does not answer is declined, as in any case.

    With a `Chooser`, the chance of a branch is that of its choices too.
    """
    path: list[int] = []
    for _ in range(most):
        names = lay_out(program, case)
        fork = _Fork(case, names, path, open_choices)
        recorder, interpreter = fork.recorder, fork.interpreter
        for phase in (Phase.START if case.start else Phase.RESUME, *[Phase.TURN] * case.turns):
            if not names.race.over:
                fork.perform(phase)
        dice, choices = tuple(recorder.dice), tuple(recorder.choices)
        played = replace(case, track=names.race.track.name, dice=dice, choices=choices, rollers=())
        yield Branch(Outcome(played, names, interpreter.trace), tuple(fork.picks), fork.chance, fork.spare())
        while fork.taken and fork.taken[-1][0] + 1 == fork.taken[-1][1]:
            fork.taken.pop()
        if not fork.taken:
            return
        path = [at for at, _ in fork.taken]
        path[-1] += 1
    raise LimitReached(f"this can go more than {most:,} ways; give more of its dice and choices")


def as_seen(outcome: Outcome) -> str:
    """Equal for outcomes that a case cannot tell apart."""
    return json.dumps(outcome.summary())


def endings(
    program: Program, case: Case, *, open_choices: bool | Chooser, alike: Callable[[Outcome], Hashable] = as_seen
) -> list[Ending]:
    """In the order of their first branches: low dice first, and an option declined before it is taken."""
    found: dict[Hashable, Ending] = {}
    for branch in branches(program, case, open_choices=open_choices):
        ending = found.setdefault(alike(branch.outcome), Ending(branch.outcome, spare=branch.spare))
        if ending.ways and len(branch.picks) < len(ending.ways[0]):
            ending.outcome = branch.outcome
        insort(ending.ways, branch.picks, key=len)
        ending.chance += branch.chance
        ending.spare = tuple(pick for pick in ending.spare if pick in branch.spare)
    return [replace(ending, outcome=play(program, ending.outcome.case)) for ending in found.values()]
