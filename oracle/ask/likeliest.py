"""The likeliest outcomes of a turn that can go too many ways to be listed: it is played many times, compiled."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from oracle.ask.chances import scope_of
from oracle.compiled.module import compile_program
from oracle.compiled.protocol import Source
from oracle.compiled.runtime import Machine
from oracle.compiled.turns import place, written_down
from oracle.engine.cases import Case, Json
from oracle.engine.endings import as_seen
from oracle.engine.inputs import Question
from oracle.engine.interpreter import LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.outcome import Outcome, play
from oracle.engine.race import Race
from oracle.engine.script import Script
from oracle.language import ir
from oracle.language.program import Program
from oracle.wording.answers import answer_json
from oracle.wording.replies import say
from oracle.wording.turns import sentence, setting

PLAYS = 10_000

_MOST_SHOWN = 8
_MOST_NAMED = 40
# All the plays together take at most so many turns.
_MOST_TURNS = 400_000


@dataclass(frozen=True)
class Likeliest:
    # With the share of the plays that ended so, the largest first.
    outcomes: list[tuple[Outcome, float]]
    plays: int
    policy: str

    @property
    def left_over(self) -> float:
        return max(1 - sum(share for _, share in self.outcomes), 0)

    def lines(self, lang: str) -> Iterator[str]:
        how = f"{say(lang, 'likeliest', plays=self.plays)} {say(lang, self.policy)}"
        yield f"{setting(self.outcomes[0][0], lang)}. {how}"
        yield ""
        yield from (f"  {share:6.1%}  {sentence(outcome, lang)}" for outcome, share in self.outcomes)
        yield f"  {self.left_over:6.1%}  {say(lang, 'left over')}"
        yield from ("", say(lang, "not compared"))

    def json(self, lang: str) -> list[dict[str, Json]]:
        noted = {"left_over": round(self.left_over, 4), "otherwise": None}
        return [
            answer_json(each, lang) | {"case": each.case.to_json(), "share": share} | noted
            for each, share in self.outcomes
        ]


class _Open(Exception):
    pass


class _Opening(Script):
    """Notes the index of each die and choice that the case gives, up to the first that it leaves open."""

    indices: list[int]

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        if not self._dice:
            raise _Open
        self.indices.append(candidates.index(value := super().draw(race, type, candidates)))
        return value

    def answer(self, race: Race, question: Question) -> int | None:
        if not self._answers[question.decider] and question.options[1:]:
            raise _Open
        self.indices.append(question.options.index(value := super().answer(race, question)))
        return value


def _given(program: Program, case: Case) -> list[int] | None:
    """None if the case gives something that comes only after what it leaves open."""
    inputs = _Opening(case, lay_out(program, case))
    inputs.indices = []
    try:
        play(program, case, inputs, with_steps=False)
    except _Open:
        is_whole = not inputs.unasked() and not inputs._dice and set(case.rollers) <= {case.racers[0].card}
        return inputs.indices if is_whole else None
    return None


def likeliest(program: Program, case: Case, policy: str) -> Likeliest | None:
    """The seed is fixed."""
    if case.start or policy == "lookahead" or (given := _given(program, case)) is None:
        return None
    race = play(program, replace(case, turns=0, dice=(), choices=())).names.race
    module = compile_program(program, scope_of([race]))
    machine, size = Machine(module.binary), module.memory.state_bytes
    machine["policy"] = Source[policy.upper()]
    place(module, machine, race)
    machine.write("tape", [word for index in given for word in (index, 1)])
    opening, plays = bytes(machine.memory[:size]), min(PLAYS, max(_MOST_TURNS // case.turns, 100))
    counts, shortest = Counter[bytes](), dict[bytes, tuple[int, ...]]()
    for seed in range(plays):
        machine.memory[:size] = opening
        try:
            machine.call_through_memory("play_turns", len(given), case.turns, seed)
        except LimitReached:
            return None
        counts[ending := bytes(machine.memory[:size])] += 1
        if counts[ending] <= 3 and len(picks := machine.picks()) < len(shortest.get(ending, (*picks, 0))):
            shortest[ending] = picks
    found: dict[str, tuple[Outcome, int]] = {}
    for ending, count in counts.most_common(max(_MOST_NAMED // case.turns, min(_MOST_SHOWN, 400 // case.turns), 1)):
        outcome = play(program, written_down(program, replace(case, rollers=()), shortest[ending]))
        first, earlier = found.get(as_seen(outcome), (outcome, 0))
        found[as_seen(outcome)] = first, earlier + count
    best = sorted(found.values(), key=lambda each: -each[1])[:_MOST_SHOWN]
    return Likeliest([(outcome, count / plays) for outcome, count in best], plays, policy)
