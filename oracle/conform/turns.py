"""Makes a position into a case that another implementation can be asked to play."""

from __future__ import annotations

import random
from dataclasses import replace
from functools import lru_cache

from oracle.engine.cases import Answer, Case
from oracle.engine.improvising import MOST_FIRINGS, Improviser
from oracle.engine.inputs import Question, RandomInputs
from oracle.engine.interpreter import LimitReached
from oracle.engine.layout import lay_out
from oracle.engine.names import Names
from oracle.engine.outcome import Outcome, play
from oracle.engine.race import Race
from oracle.engine.turns import Turn, running
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.program import Program
from oracle.language.walking import nodes

# An implementation that rolls more often than we do then gives its own outcome, rather than running out.
SPARE_DICE = 3

_LANDING = "(racer)'s landing"


def completed(program: Program, case: Case, seed: int = 0, eagerness: float = 1) -> Outcome | None:
    """Keeps the dice and choices that fit, and makes up the rest. None if the turn is no fair test.

    `eagerness` is how often an option with no answer is taken.
    """
    try:
        names = lay_out(program, case)
        if not _is_settled(names.race):
            return None
        scribe = _Scribe(Improviser(case, names, seed, eagerness), names)
        first = play(program, case, scribe, limit=MOST_FIRINGS)
    except (BadInput, LimitReached):
        return None
    full = replace(case, dice=scribe.dice_with_spares(), choices=tuple(scribe.choices))
    spares = scribe.spare_answers() if eagerness == 1 else ()
    # A case is sent only if, as it is written, it replays to the same end.
    for choices in dict.fromkeys((scribe.brief_choices() + spares, full.choices)):
        try:
            again = play(program, replace(full, choices=choices), limit=MOST_FIRINGS) if full.choices else first
        except (BadInput, LimitReached):
            continue
        if again.names.race.state == first.names.race.state:
            return replace(again, case=replace(full, choices=choices))
    return None


class _Scribe:
    """Writes answers as a person would, so that they depend little on how an engine cuts up its questions."""

    def __init__(self, inputs: Improviser, names: Names) -> None:
        self._inputs, self._names = inputs, names
        self._dice: list[int | str] = []
        self._faces: tuple[int, ...] = ()
        self._needless: set[int] = set()
        self.choices: list[tuple[str, Answer]] = []

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        value = self._inputs.draw(race, type, candidates)
        self._dice.append(self._names.written(type, value))
        self._faces = candidates if type == ir.NUMBER else self._faces
        return value

    def answer(self, race: Race, question: Question) -> int | None:
        value = self._inputs.answer(race, question)
        is_forced = not question.optional and len(question.candidates) == 1
        if is_forced or (question.is_offer and question.leads_to_choice and value is not None):
            self._needless.add(len(self.choices))
        written = False if value is None else self._names.written(question.type, value)
        self.choices.append((self._names.deciders[question.decider], written))
        return value

    def dice_with_spares(self) -> tuple[int | str, ...]:
        """A turn with no roll gets ones."""
        faces = self._faces or (1,)
        return (*self._dice, *(faces[(len(faces) // 2 + at) % len(faces)] for at in range(SPARE_DICE)))

    def brief_choices(self) -> tuple[tuple[str, Answer], ...]:
        """Without forced answers, a "yes" before a name, or a racer's last refusals."""
        kept = [choice for at, choice in enumerate(self.choices) if at not in self._needless]
        last = {by: at for at, (by, answer) in enumerate(kept) if answer is not False}
        return tuple(choice for at, choice in enumerate(kept) if at <= last.get(choice[0], -1))

    def spare_answers(self) -> tuple[tuple[str, Answer], ...]:
        """A "yes" that we never ask for shows up an implementation that offers an option too often."""
        race, last = self._names.race, dict(self.choices)
        racers = zip(self._names.racers, race.cards, strict=True)
        choosers = [name for name, card in racers if name in last or card in _cards_with_options(race.program)]
        return tuple((name, True) for name in choosers if last.get(name) is not False)


@lru_cache(maxsize=8)
def _cards_with_options(program: Program) -> set[int]:
    return {
        reaction.clause.rule.card
        for reaction in program.reactions
        if any(
            isinstance(part, ir.May) or (isinstance(part, ir.Choose) and part.optional) for part in nodes(reaction.body)
        )
    }


def _is_settled(race: Race) -> bool:
    """Two racers are still running, and none stands where a power would not have let it land."""
    seats, space = running(race), race.program.variable_named("space")
    landing = next((event for event in race.program.listeners if event.name == _LANDING), None)
    if len(seats) < min(2, len(race.cards)):
        return False
    if landing is None:
        return True
    probe = ir.Action(_LANDING, (), tuple(_landing(landing, seat, race.read(space, seat)) for seat in seats), 1)
    return not Turn(race, probe, with_steps=False).play(RandomInputs(random.Random(0))).trace.firings


@lru_cache(maxsize=4096)
def _landing(event: ir.Event, seat: int, spot: int) -> ir.Statement:
    values = {ir.RACER: seat, ir.NUMBER: spot}
    return ir.Adjust(0, ir.Raise(event, tuple(ir.Constant(type, values.get(type, 0)) for _, type in event.fields)))
