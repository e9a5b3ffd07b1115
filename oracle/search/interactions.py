"""For a pair of cards, a short turn in which both act on the outcome: with a blank for either, it ends otherwise.

The compiled engine races the two among blanks, and keeps turns in which both powers fired. So each is a turn that a
race reaches. The interpreter then plays them again, with and without each card.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice, zip_longest

from oracle.compiled.protocol import Source, Trouble
from oracle.engine.cases import Case
from oracle.engine.improvising import Improviser, improvise
from oracle.engine.inputs import Inputs, Question
from oracle.engine.layout import lay_out
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.engine.renaming import without_power
from oracle.engine.series import Phase, looking_back
from oracle.engine.tables import ACTIVE, position_variables
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.footprints import is_a_borrower
from oracle.language.program import Program
from oracle.search.monitored import Burst, Focus, MonitoredEngine, Sighting
from oracle.search.plan import Plan
from oracle.search.shrink import shrink
from oracle.search.sightings import as_laid_out

Pair = tuple[int, int]

# A pair races with up to so many more blanks than the smallest table needs.
MOST_BYSTANDERS = 2
# At each table size, on each track.
RACES = 400
_WORK_OF_A_RACE = 400
_KEPT, _PLAYED_AGAIN, _TRIES_TO_TIDY = 60, 12, 12


class Interactions:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._powers = {each.clause.rule.card for each in program.reactions}
        self._late = looking_back(program)
        self._borrowers = {card.card for card in program.cards if is_a_borrower(program, card)}

    @cached_property
    def _engine(self) -> MonitoredEngine:
        return MonitoredEngine(self._program, _compared(self._program))

    def shortest(self, pair: Pair) -> Case | None:
        """The first track comes first, then the fewest racers, then the fewest firings. None is no proof."""
        if not set(pair) <= self._powers:
            return None
        # The compiled engine only silences a card, and a silent one can still lend its power.
        must_act = len(pair) - bool(self._borrowers & {*pair})
        focus = Focus(pair, needs_all=True, reseats=False, examples=_KEPT, must_act=must_act)
        for burst in self._bursts(pair):
            sightings = self._engine.burst(burst, focus, RACES * _WORK_OF_A_RACE).sightings
            tried = (self._shown_by(each, pair) for each in islice(_varied(sightings), _PLAYED_AGAIN))
            found = None
            for outcome in filter(None, tried):
                # Few powers fire in a turn that the finish cuts short, but it has more steps than one that runs on.
                if not outcome.summary()["places"]:
                    return self._tidied(outcome, pair)
                found = found or outcome
            if found:
                return self._tidied(found, pair)
        return None

    def _tidied(self, outcome: Outcome, pair: Pair) -> Case:
        def shows(each: Outcome) -> bool:
            return with_both_acting(self._program, each.case, pair) is not None

        return shrink(self._program, outcome, shows, keeps_the_board=True, tries=_TRIES_TO_TIDY).case

    def _bursts(self, pair: Pair) -> Iterator[Burst]:
        seats = self._program.seats
        openings = [race for race in self._openings if not _has_a_past(race, pair)] if self._late & {*pair} else None
        for track in self._program.tracks:
            for size in [size for size in seats if size >= len(pair)][: 1 + MOST_BYSTANDERS]:
                yield Burst([pair], range(size, size + 1), [track], RACES, policy=Source.RANDOM, openings=openings)

    @cached_property
    def _openings(self) -> list[Race]:
        """With what earlier races of a game have left behind, for the cards that ask."""
        program, races = self._program, []
        with suppress(BadInput):
            plan = Plan.of(program, 12, whole_games=True, policy="random")
            harvest, _ = self._engine.games(plan, Focus(reseats=False, must_act=1), plan.races * 10 * _WORK_OF_A_RACE)
            for sighting in harvest.sightings[:: -max(len(harvest.sightings) // 24, 1)]:
                opening, race = sighting.opening, Race.new(program, sighting.track, ())
                for variable in (each for each in program.variables if each.is_kept and not each.of_series):
                    cells = slice(variable.offset, variable.offset + variable.size)
                    race.state[cells] = opening.state[cells]
                races.append(race)
        return races

    def _shown_by(self, sighting: Sighting, pair: Pair) -> Outcome | None:
        """Without what is noted beside the board, if it can do without."""
        case = as_laid_out(sighting)
        bare = replace(case, racers=tuple(replace(racer, memory={}) for racer in case.racers), state={})
        shown = (with_both_acting(self._program, each, pair) for each in (bare, case))
        return next(filter(None, shown), None)


def _has_a_past(race: Race, pair: Pair) -> bool:
    """A card that an earlier race has left its mark on does not run again."""
    tables = (each for each in race.program.variables if [index.type for index in each.indices] == [ir.CARD])
    return any(race.read(table, card) != table.initial for table in tables for card in pair)


def _varied(sightings: Sequence[Sighting]) -> Iterator[Sighting]:
    """One of each sort before a second of any, and the fewest firings first. A race's first turns are much alike."""
    sorts: dict[tuple[int, int, int], list[Sighting]] = defaultdict(list)
    for each in sightings:
        if each.monitor is Trouble.INTERACTION and each.phase is Phase.TURN:
            sorts[each.firings, len(each.picks), each.turns.bit_length() // 2].append(each)
    return filter(None, chain.from_iterable(zip_longest(*(sorts[sort] for sort in sorted(sorts)))))


def with_both_acting(program: Program, case: Case, pair: Pair) -> Outcome | None:
    """The turn, if it ends otherwise with a blank for either card, given the same dice and the same answers."""
    try:
        noted = _Noted(Improviser(case, lay_out(program, case), eagerness=0))
    except BadInput:
        return None
    if (outcome := improvise(program, case, inputs=noted)) is None:
        return None
    race = outcome.names.race
    for card in pair:
        name = outcome.names.racers[race.cards.index(card)]
        other = improvise(program, without_power(program, case, name), inputs=_Again(noted))
        if other is None or _ending(other.names.race) == _ending(race):
            return None
    return outcome


def _compared(program: Program) -> list[ir.Variable]:
    named = (program.variable_named(name) for name in ("winner", "runner-up", ACTIVE))
    return [*position_variables(program), *named, *program.table_variables]


def _ending(race: Race) -> list[object]:
    return [race.over, *(race.state[each.offset : each.offset + each.size] for each in _compared(race.program))]


def _topic(question: Question) -> Hashable:
    return question.decider, question.rule, question.asker, question.type, question.is_offer


class _Noted:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self.dice: list[int] = []
        self.answers: dict[Hashable, list[int | None]] = defaultdict(list)

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        self.dice.append(self._inputs.draw(race, type, candidates))
        return self.dice[-1]

    def answer(self, race: Race, question: Question) -> int | None:
        self.answers[_topic(question)].append(value := self._inputs.answer(race, question))
        return value


class _Again:
    """An answer goes to the same question only, or a question that a blank is spared would shift all that follow."""

    def __init__(self, noted: _Noted) -> None:
        self._dice = deque(noted.dice)
        self._answers = {topic: deque(values) for topic, values in noted.answers.items()}

    def draw(self, race: Race, type: ir.Type, candidates: tuple[int, ...]) -> int:
        value = self._dice.popleft() if self._dice else candidates[0]
        return value if value in candidates else candidates[0]

    def answer(self, race: Race, question: Question) -> int | None:
        given = self._answers.get(_topic(question))
        value = given.popleft() if given else None
        return value if value in question.candidates else None if question.optional else question.candidates[0]
