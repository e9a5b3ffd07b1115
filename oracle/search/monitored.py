"""Whole games, races and scattered positions, played on the compiled engine while monitors watch."""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from oracle.compiled.module import Module, compile_program
from oracle.compiled.protocol import Fate, Source, Trouble
from oracle.compiled.reach import Scope
from oracle.compiled.runtime import Machine
from oracle.compiled.turns import place
from oracle.compiled.watching import MOST_EDITS, MOST_OPENINGS, MOST_PINNED, SETTINGS, SIGHTING
from oracle.engine.improvising import MOST_FIRINGS
from oracle.engine.limits import LimitReached
from oracle.engine.race import Race
from oracle.engine.series import Phase
from oracle.language import ir
from oracle.language.footprints import holdings, is_a_borrower
from oracle.language.program import Program, Track
from oracle.search.job import Job
from oracle.search.plan import Plan
from oracle.search.tally import Tally

Watched = ir.Monitor | Trouble
Cell = tuple[ir.Variable, tuple[int, ...]]

_COUNTS, _KEEPS, _IF_FIRED, _IF_FIRED_IN_RACE = range(4)
_IN_A_TURN = (Trouble.LOOP, Trouble.SEATING, Trouble.SEATING_AT_THE_LINE, Trouble.PAST_A_LIMIT, Trouble.INTERACTION)


@dataclass(frozen=True)
class Burst:
    """Each trial takes the next of the `line_ups`, and fills the table from `others`, or with blanks."""

    line_ups: Sequence[tuple[int, ...]]
    sizes: range
    tracks: Sequence[Track]
    trials: int
    others: Sequence[int] = ()
    policy: Source = Source.RANDOM
    seed: int = 0
    is_seated_as_given: bool = False
    # With none, a trial is a whole race. Otherwise the race is broken off, and the racers are scattered so many times.
    scatters: int = 0
    warm_turns: int = 4
    scattered_turns: int = 2
    plays_on: bool = False
    # Where the racers crowd, and how closely; by lot if None.
    centre: int | None = None
    spread: int | None = None
    # Most of these are made to each scattered position.
    edits: Sequence[tuple[Cell, int]] = ()
    # A trial begins as one of these does, with what earlier races have left behind; or with none, afresh.
    openings: Sequence[Race] | None = None


@dataclass(frozen=True)
class Focus:
    """What is worth keeping."""

    # What the engine sees by itself counts only if one of these cards has fired, or with `needs_all` each of them.
    cards: Sequence[int] = ()
    needs_all: bool = False
    # Whether each turn is also played with the waiting racers reseated.
    reseats: bool = True
    # For each monitor, track and set of cards that fired.
    examples: int = 1
    # If not 0, a turn is an interaction when it ends otherwise without each of so many of the cards.
    must_act: int = 0


@dataclass(frozen=True, eq=False)
class Sighting:
    """A phase in which a monitor rang. Its states are unpacked only if somebody looks."""

    monitor: Watched
    # The cards whose powers fired, with those that lent them one. Of a seating, only those that it needs.
    # Of a loop, those in its rounds, and borrowers, since another power may ask what they hold.
    fired: frozenset[int]
    cards: tuple[int, ...]
    track: Track
    phase: Phase
    # Whether a race got here, and if so in which turn.
    is_in_a_race: bool
    turns: int
    firings: int
    _module: Module
    _record: bytes
    _earlier_picks: int
    # Of a loop: whether a new rule that is nobody's power fires in its rounds.
    has_a_house_rule: bool = False

    @property
    def is_of_seating(self) -> bool:
        return self.monitor in (Trouble.SEATING, Trouble.SEATING_AT_THE_LINE)

    @property
    def program(self) -> Program:
        return self._module.memory.program

    def _race(self, image: bytes) -> Race:
        race = Race.new(self.program, self.track, self.cards)
        self._module.memory.update(race, memoryview(image))
        return race

    @property
    def opening(self) -> Race:
        """As its race was seated."""
        return self._race(self._record)

    @property
    def before(self) -> Race:
        memory = self._module.memory
        changing = self._record[memory.state_bytes :][: memory.race_bytes]
        return self._race(changing + self._record[memory.race_bytes : memory.state_bytes])

    @cached_property
    def race_picks(self) -> tuple[int, ...]:
        """The index of each die and choice since the opening, if a race got here."""
        picks = self._record[self._module.memory.state_bytes + self._module.memory.race_bytes :]
        return struct.unpack(f"<{len(picks) // 4}i", picks)

    @property
    def picks(self) -> tuple[int, ...]:
        return self.race_picks[self._earlier_picks :]


@dataclass
class Harvest:
    races: int = 0
    turns: int = 0
    # In how many races from Start each monitor rang, and in how many turns of any kind.
    in_races: Counter[Watched] = field(default_factory=Counter)
    in_turns: Counter[Watched] = field(default_factory=Counter)
    sightings: list[Sighting] = field(default_factory=list)

    def include(self, other: Harvest) -> None:
        """Its counts, and not its sightings."""
        self.races, self.turns = self.races + other.races, self.turns + other.turns
        self.in_races += other.in_races
        self.in_turns += other.in_turns


class MonitoredEngine:
    """One module for every line-up, since compiling takes longer than most searches. Threads may share it."""

    def __init__(self, program: Program, compared: Collection[ir.Variable], new: Collection[ir.Rule] = ()) -> None:
        """Two seatings differ if they leave one of the `compared` variables otherwise."""
        self.program = program
        house_rules = frozenset(rule for rule in new if rule.card == ir.NO_CARD)
        self.module = compile_program(program, Scope(has_series=True, is_watched=True, house_rules=house_rules))
        self.module.binary.prepare()
        self._monitors: tuple[Watched, ...] = (*Trouble, *program.monitors)
        self._restless = b""
        self._playing: set[Machine] = set()
        self._is_stopped = False
        self._borrowers = {card.card for card in program.cards if is_a_borrower(program, card)}
        self._images: dict[tuple[int, ...], bytes] = {}
        memory = self.module.memory
        changing = (each for each in holdings(program) if memory.cells[each].address < memory.race_bytes)
        self._holdings = [each for each in changing if each.range.type == ir.CARD and len(each.indices) == 1]
        self._compared, self._is_compared = bytearray(memory.race_bytes), bool(compared)
        for cells in (memory.cells[each] for each in compared):
            if cells.address < memory.race_bytes:
                self._compared[cells.address : cells.address + cells.bytes] = b"\xff" * cells.bytes

    def games(self, plan: Plan, focus: Focus, work: int) -> tuple[Harvest, Tally]:
        job = Job.of(plan, self.module)
        machine = self._prepared(job.machine(), focus, {"most_work": work})
        while True:
            try:
                machine.call("watch_games", plan.races)
                break
            except LimitReached:
                machine.call("recover")
                machine.call("abandon_race")
        return self._harvest(machine), Tally.read(machine.read("counters", code="q"), job.counters, plan.racers)

    def stop(self) -> None:
        """From any thread. A burst that is being played ends with its trial, and no other begins."""
        self._is_stopped = True
        for machine in list(self._playing):
            # The first setting is the number of trials.
            machine.write("burst", [0])

    def learn_where_racers_rest(self, burst: Burst, work: int) -> None:
        """From now on nobody is scattered to a marked space on which no racer of this burst stayed."""
        spaces = range(self.program.variable_named("space").range.high + 1)
        marked = ({space for each in track.markings.values() for space in each} for track in self.program.tracks)
        self._restless = bytes(space in each for each in marked for space in spaces)
        machine = self._played(burst, Focus(reseats=False, examples=0), work, notes_rests=True)
        self._restless = bytes(machine.memory[machine.regions["restless"].start :][: len(self._restless)])

    def burst(self, burst: Burst, focus: Focus, work: int) -> Harvest:
        return self._harvest(self._played(burst, focus, work))

    def _played(self, burst: Burst, focus: Focus, work: int, notes_rests: bool = False) -> Machine:
        size, memory = max(map(len, burst.line_ups)), self.module.memory
        line_ups, edits = burst.line_ups[: MOST_PINNED // max(size, 1)], burst.edits[:MOST_EDITS]
        openings = (burst.openings or [Race.new(self.program, burst.tracks[0], ())])[:MOST_OPENINGS]
        settings = {name: int(getattr(burst, name)) for name in _AS_THEY_STAND} | {
            "last_trial": burst.trials,
            "most_work": work,
            "line_ups": len(line_ups),
            "line_up_size": size,
            "other_cards": len(burst.others),
            "fewest_seats": max(burst.sizes[0], size),
            "most_seats": max(burst.sizes[-1], size),
            "openings": len(openings),
            "centre": -1 if burst.centre is None else burst.centre,
            "spread": -1 if burst.spread is None else burst.spread,
            "edits": len(edits),
            "notes_rests": notes_rests,
        }
        machine = self._prepared(Machine(self.module.binary), focus, settings)
        machine["seed"], machine["policy"], machine["track_count"] = burst.seed << 32, burst.policy, len(burst.tracks)
        machine.write("pinned", [card for cards in line_ups for card in (*cards, *[ir.NO_CARD] * size)[:size]])
        machine.write("pool", burst.others)
        machine.write_bytes("restless", self._restless)
        machine.write("tracks", [self.program.tracks.index(track) for track in burst.tracks])
        machine.write("edits", [word for cell, value in edits for word in (*memory.locate(*cell), value)])
        machine.write_bytes("openings", b"".join(map(self._image, openings)))
        self._playing.add(machine)
        while not self._is_stopped:
            try:
                machine.call("watch_trials")
                break
            except LimitReached:
                machine.call("recover")
        self._playing.remove(machine)
        return machine

    def _image(self, race: Race) -> bytes:
        if (state := tuple(race.state)) not in self._images:
            self._images[state] = bytes(self.module.memory.image(race))
        return self._images[state]

    def fate(self, race: Race, proofs_only: bool = False) -> Fate:
        """With `proofs_only`, whatever is not proved stuck counts as ending."""
        place(self.module, self._idle, race)
        try:
            return Fate(self._idle.call("fate", proofs_only))
        except LimitReached:
            del self._idle
            return Fate.ENDS

    @cached_property
    def _idle(self) -> Machine:
        return self._prepared(Machine(self.module.binary), Focus(), {})

    def _prepared(self, machine: Machine, focus: Focus, settings: dict[str, int]) -> Machine:
        needed = len(focus.cards) if focus.needs_all else bool(focus.cards)
        reseats = focus.reseats and self._is_compared
        settings = settings | {"focus_needed": needed, "reseats": reseats, "examples": focus.examples}
        settings |= {"must_act": focus.must_act, "watches_extra_turns": self.program.policies.player is None}
        machine.write("burst", [int(settings.get(name, 0)) for name in SETTINGS])
        machine.write("focus", [card in focus.cards for card in range(ir.NO_CARD, len(self.program.cards))])
        machine.write("modes", list(map(_mode, self._monitors)))
        machine.write_bytes("compared", self._compared)
        machine["limit"] = MOST_FIRINGS
        return machine

    def _harvest(self, machine: Machine) -> Harvest:
        rang = machine.read("rang", 4 * len(self._monitors))
        races, turns = (+Counter(dict(zip(self._monitors, rang[at::4], strict=True))) for at in (0, 1))
        return Harvest(machine["watched_races"], machine["watched_turns"], races, turns, list(self._sightings(machine)))

    def _sightings(self, machine: Machine) -> Iterator[Sighting]:
        memory, at = self.module.memory, machine.regions["sightings"].start
        end = at + machine["sightings"]
        while at < end:
            words = struct.unpack_from(f"<{len(SIGHTING)}i", machine.memory, at)
            size, monitor, fired, track, seats, turns, is_in_a_race, phase, earlier_picks, firings, leading = words
            record = bytes(machine.memory[at + 4 * len(SIGHTING) : at + size])
            cards = memory.values(memory.cards, memoryview(record))[:seats]
            if leading:
                fired &= ~leading | sum(1 << seat for seat, card in enumerate(cards) if card in self._borrowers)
            before = memoryview(record)[memory.state_bytes :]
            held = (cards, *(memory.values(each, before) for each in self._holdings))
            firing = frozenset(row[seat] for row in held for seat in range(seats) if fired >> seat & 1) - {ir.NO_CARD}
            where = cards, self.program.tracks[track], Phase(phase), bool(is_in_a_race), turns, firings
            yield Sighting(self._monitors[monitor], firing, *where, self.module, record, earlier_picks, leading < 0)
            at += size


_AS_THEY_STAND = ("is_seated_as_given", "scatters", "warm_turns", "scattered_turns", "plays_on")


def _mode(monitor: Watched) -> int:
    if isinstance(monitor, Trouble):
        return _IF_FIRED if monitor in _IN_A_TURN else _IF_FIRED_IN_RACE
    return _COUNTS if monitor.only_counts else _KEEPS if monitor.rule else _IF_FIRED_IN_RACE
