"""What the game shows without the new files, for which they are not to blame."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

from oracle.check.blame import rules_in_rounds
from oracle.check.reseating import for_reseating
from oracle.check.subject import Subject
from oracle.compiled.protocol import Trouble
from oracle.engine.cases import Case, Json
from oracle.engine.improvising import carried_to
from oracle.engine.outcome import Outcome
from oracle.engine.renaming import without_power
from oracle.engine.tables import memories, states
from oracle.language import ir
from oracle.language.program import Program, Track
from oracle.search.monitored import Burst, Focus, Harvest, MonitoredEngine, Watched
from oracle.search.shrink import Shows
from oracle.search.sightings import played_again

_TRIALS, _WORK_OF_A_TRIAL, _EXAMPLES, _MOST_REPLAYS = 400, 1500, 6, 12
_TURNS_AS_PRINTED = 2
_OFFSETS = (1, -1, 2, -2, 3, -3, 4, 5, 6)


class PrintedGame:
    """Searches it, since what is new can lead into an old fault by a turn that the printed game does not have.

    Cards are given by their numbers in the game that is checked. In a check of the box it shows nothing.
    """

    def __init__(self, subject: Subject, engine: MonitoredEngine) -> None:
        self._subject, self._own_engine = subject, engine
        self._rounds: dict[tuple[frozenset[int], Track], list[set[str]]] = {}
        self._shown: dict[frozenset[int], Harvest] = {}

    @cached_property
    def _engine(self) -> MonitoredEngine | None:
        # A new card does nothing where it is not seated.
        if self._subject.is_of_cards_alone:
            return self._own_engine
        if (printed := self._subject.printed) is None:
            return None
        return MonitoredEngine(*for_reseating(self._subject, printed))

    def _played(self, cards: frozenset[int], focus: Focus, tracks: Collection[Track]) -> Harvest:
        subject, seats = self._subject, self._subject.program.seats
        if any(subject.program.cards[card] in subject.new for card in cards) or (engine := self._engine) is None:
            return Harvest()
        old = (card for card in subject.plain if subject.program.cards[card] not in subject.new)
        line_up, plain = (
            tuple(engine.program.card_named(subject.program.card_name(card)) for card in sorted(each))
            for each in (cards, old)
        )
        names = {track.name for track in tracks}
        kept = [track for track in engine.program.tracks if track.name in names] or engine.program.tracks
        sizes = range(min(max(3, seats[0]), seats[-1]), min(max(4, seats[0]), seats[-1]) + 1)
        burst = Burst([line_up], sizes, kept, _TRIALS, plain, scatters=16)
        return engine.burst(burst, focus, _TRIALS * _WORK_OF_A_TRIAL)

    def shows(self, cards: frozenset[int], monitor: Watched) -> bool:
        if cards and cards not in self._shown:
            self._shown[cards] = self._played(cards, Focus(examples=0), self._subject.tracks)
        return bool(cards) and monitor in self._shown[cards].in_turns

    def loops_with(self, round: Collection[ir.Rule], track: Track) -> bool:
        """Whether these rules, or some of them, make a round of a loop on this track."""
        cards = frozenset(rule.card for rule in round) - {ir.NO_CARD}
        if track not in self._subject.new_tracks and (cards, track) not in self._rounds:
            seen = self._played(cards, Focus(reseats=False, examples=_EXAMPLES), [track]).sightings
            loops = sorted((each for each in seen if each.monitor is Trouble.LOOP), key=lambda each: each.firings)
            turns = (turn for each in loops[:_MOST_REPLAYS] for turn in islice(played_again(each), 1))
            self._rounds[cards, track] = [{rule.name for rule in it} for turn in turns for it in rules_in_rounds(turn)]
        return any(each <= {rule.name for rule in round} for each in self._rounds.get((cards, track), ()))


def is_so_as_printed(subject: Subject, outcome: Outcome, shows: Shows, holds: Callable[[Program, Case], bool]) -> bool:
    """Whether the same turn shows it there, carried to a printed track if need be."""
    if (printed := subject.printed) is None:
        return False
    race = outcome.names.race
    tracks = [each for each in race.program.tracks if each not in subject.new_tracks]
    turns = (
        turn
        for track in ([race.track] if race.track in tracks else tracks)
        for turn in carried_to(race.program, outcome.case, track)
        if shows(turn)
    )
    cases = [_without_the_unknown(printed, race.program, each.case) for each in islice(turns, _TURNS_AS_PRINTED)]
    return any(holds(printed, each) for each in chain(cases, *map(_other_distances, cases[:1])))


def _other_distances(case: Case) -> Iterator[Case]:
    """A house rule may have changed how far the mover went, and nothing else."""
    mover, *others = case.racers
    if mover.at is not None and case.dice and isinstance(die := case.dice[0], int) and not case.start:
        for off in _OFFSETS:
            if mover.at + off >= 0:
                yield replace(case, racers=(replace(mover, at=mover.at + off), *others))
            else:
                yield replace(case, dice=(die + off, *case.dice[1:]))


def _without_the_unknown(program: Program, its_own: Program, case: Case) -> Case:
    cards = {each.name: each.card for each in program.cards}
    new = [each.name for each in its_own.cards if each.name not in cards]
    for name in (each.card for each in case.racers if each.card in new):
        case = without_power(its_own, case, name)

    def known(values: Mapping[str, Json], names: Collection[str] | None = None) -> dict[str, Json]:
        return {
            name: known(value) if isinstance(value, dict) else value
            for name, value in values.items()
            if (names is None or name in names) and name not in new and value not in new
        }

    racers = (
        replace(each, memory=known(each.memory, memories(program, cards.get(each.card, ir.NO_CARD))))
        for each in case.racers
    )
    return replace(case, racers=tuple(racers), state=known(case.state, states(program)))
