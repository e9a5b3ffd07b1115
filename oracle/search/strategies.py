"""Hypothesis strategies for positions, dice and choices, in any game.

Everything comes out as a `Case`, so whatever a search finds can be saved and replayed.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from hypothesis import assume

from oracle.engine.cases import Case, Entrant
from oracle.engine.inputs import Inputs, Question, RandomInputs
from oracle.engine.layout import entrants, lay_out
from oracle.engine.outcome import play
from oracle.engine.race import Race
from oracle.engine.script import Recorder
from oracle.language import ir
from oracle.language.program import Program
from oracle.search.hypothesis_library import HealthCheck, NoSuchExample, Phase, find, settings, st

# Powers need company, so half of the racers stand this close to one space.
_CROWD = 3
_MOST_BRONZE = 5
_MOST_OPENING_TURNS = 30


class DrawnInputs:
    """Dice and choices that Hypothesis draws one by one, and shrinks to low dice and declined options."""

    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        return self._draw(st.sampled_from(candidates))

    def answer(self, race: Race, question: Question) -> int | None:
        if question.optional and not self._draw(st.booleans()):
            return None
        return self._draw(st.sampled_from(question.candidates))


def seeded_inputs() -> st.SearchStrategy[RandomInputs]:
    """For whole races, which take more dice than Hypothesis will draw one by one."""
    return st.builds(RandomInputs, st.integers(0, 2**32).map(random.Random), st.sampled_from((0.5, 0.1, 0.9)))


@st.composite
def line_ups(
    draw: st.DrawFn,
    program: Program,
    including: Sequence[int] = (),
    pool: Sequence[int] | None = None,
    seats: range | None = None,
) -> tuple[int, ...]:
    """Cards by seat: all of `including`, others from `pool` (every card by default), and blanks. None runs twice."""
    seats = seats or program.seats
    size = draw(st.integers(max(seats[0], len(including)), seats[-1]))
    cards = list(including)
    while len(cards) < size:
        free = [card for card in (range(len(program.cards)) if pool is None else pool) if card not in cards]
        cards.append(draw(st.sampled_from([ir.NO_CARD, *free])))
    return tuple(draw(st.permutations(cards)))


def _tracks(program: Program) -> st.SearchStrategy[str]:
    return st.sampled_from([track.name for track in program.tracks])


@st.composite
def positions(draw: st.DrawFn, program: Program, cards: st.SearchStrategy[tuple[int, ...]] | None = None) -> Case:
    """A position that a case may lay out, whether or not a race can reach it. Two racers are still on the track."""
    line_up = draw(line_ups(program) if cards is None else cards)
    finish = program.variable_named("space").range.high
    centre = draw(st.integers(0, finish - 1))
    near = st.integers(max(centre - _CROWD, 0), min(centre + _CROWD, finish - 1))
    spaces: list[int | None] = [draw(near | st.integers(0, finish - 1)) for _ in line_up]
    for gone in (finish, None):
        running = [seat for seat, space in enumerate(spaces) if space not in (finish, None)]
        if len(running) > 2 and draw(_rarely()):
            spaces[draw(st.sampled_from(running[1:]))] = gone
    names = Race.new(program, program.tracks[0], line_up).names()
    racers = [
        Entrant(name, space, space not in (finish, None) and draw(_rarely()), draw(st.integers(0, _MOST_BRONZE)))
        for name, space in zip(names, spaces, strict=True)
    ]
    return Case("generated", tuple(racers), draw(_tracks(program)))


def _rarely() -> st.SearchStrategy[bool]:
    return st.sampled_from((False, False, False, False, True))


@st.composite
def starts(
    draw: st.DrawFn, program: Program, cards: st.SearchStrategy[tuple[int, ...]] | None = None, turns: int = 1
) -> Case:
    """A race from its beginning, to be played for at most `turns` turns."""
    names = Race.new(program, program.tracks[0], draw(line_ups(program) if cards is None else cards)).names()
    racers = tuple(Entrant(name, 0) for name in names)
    return Case("generated", racers, draw(_tracks(program)), turns=turns, start=True)


@st.composite
def reached_positions(
    draw: st.DrawFn, program: Program, cards: st.SearchStrategy[tuple[int, ...]] | None = None
) -> Case:
    """A position that a race did reach, with the cards' memory, seated from the racer whose turn it is."""
    opening = draw(starts(program, cards, draw(st.integers(0, _MOST_OPENING_TURNS))))
    inputs = draw(seeded_inputs())
    race = play(program, opening, inputs, with_steps=False).names.race
    assume(not race.over)
    racers, active = entrants(race), race.read(program.variable_named("active racer"))
    return Case("generated", racers[active:] + racers[:active], opening.track)


@st.composite
def scripted(draw: st.DrawFn, program: Program, cases: st.SearchStrategy[Case]) -> Case:
    """One of `cases`, with legal dice and choices filled in for all of its turns."""
    case = draw(cases)
    inputs: Inputs = DrawnInputs(draw) if case.turns == 1 else draw(seeded_inputs())
    recorder = Recorder(inputs, lay_out(program, case))
    play(program, case, recorder, with_steps=False)
    return replace(case, dice=tuple(recorder.dice), choices=tuple(recorder.choices))


def found(cases: st.SearchStrategy[Case], is_wanted: Callable[[Case], bool], examples: int, seed: int) -> Case | None:
    """The simplest that Hypothesis can make of the first such case."""
    phases = Phase.generate, Phase.shrink
    plan = settings(
        database=None, max_examples=examples, deadline=None, phases=phases, suppress_health_check=list(HealthCheck)
    )
    with suppress(NoSuchExample):
        return find(cases, is_wanted, settings=plan, random=random.Random(seed))
    return None


@lru_cache(maxsize=16)
def blank_positions(program: Program, size: int, count: int, seed: int) -> tuple[Case, ...]:
    """Drawing takes longer than playing, so a search seats many line-ups in the same few positions."""
    drawn: list[Case] = []

    def keep(case: Case) -> bool:
        drawn.append(case)
        return False

    found(positions(program, st.just((ir.NO_CARD,) * size)), keep, count, seed)
    return tuple(drawn)


def seated(program: Program, case: Case, cards: Sequence[int]) -> Case:
    names = Race.new(program, program.tracks[0], tuple(cards)).names()
    return replace(
        case, racers=tuple(replace(racer, card=name) for racer, name in zip(case.racers, names, strict=True))
    )
