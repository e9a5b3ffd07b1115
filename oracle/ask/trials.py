"""Plays turns on the compiled engine while a question's bells listen, and makes small witnesses of what rang."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from oracle.ask import clauses as said
from oracle.ask.positions import borrowed_power
from oracle.ask.watching import Bell, Oddity, Watch, race_number, variable_of
from oracle.compiled.protocol import Source, Trouble
from oracle.engine.improvising import improvise
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.footprints import is_a_borrower
from oracle.language.program import Track
from oracle.search.monitored import Burst, Cell, Focus, Harvest, MonitoredEngine, Sighting, Watched
from oracle.search.sightings import played_again

_TRIALS, _SCATTERS = 60, 24
_TRIALS_OF_A_HELPER = 12
_WIDE_TRIALS = 6_000
_RACES_WITH_A_TABLE = 100
_WORK_OF_A_TRIAL = 4_000
_FEW_MAKERS = 2
_MOST_REPLAYS = 8
_SHRINKING_TRIES = 60


@dataclass(frozen=True)
class Setting:
    """These cards, and racers with no power to make up the number."""

    cards: tuple[int, ...]
    size: int
    track: Track


@dataclass
class Findings:
    settings: list[Setting] = field(default_factory=list)
    turns: int = 0
    rang: Counter[Watched] = field(default_factory=Counter)
    sightings: list[Sighting] = field(default_factory=list)

    def __add__(self, other: Findings) -> Findings:
        return Findings(
            self.settings + other.settings,
            self.turns + other.turns,
            self.rang + other.rang,
            self.sightings + other.sightings,
        )

    @property
    def bells(self) -> list[Bell]:
        return [each for each in self.rang if isinstance(each, Bell)]

    @property
    def holds(self) -> bool:
        return bool(self.bells_that_hold)

    @property
    def bells_that_hold(self) -> list[Bell]:
        return [each for each in self.bells if each.holds]

    def are_enough(self, must_hold: bool) -> bool:
        return self.holds if must_hold else bool(self.bells)

    def of(self, bells: Iterable[Bell]) -> list[Sighting]:
        wanted = set(bells)
        return [each for each in self.sightings if each.monitor in wanted]


def plainest(bells: Sequence[Bell]) -> list[Bell]:
    """Those whose turns have no oddity that they could do without."""
    kinds = {each.oddity for each in bells}
    return [each for each in bells if not any(other != each.oddity and other in each.oddity for other in kinds)]


class Trials:
    def __init__(self, watch: Watch, examples: int = 6) -> None:
        self.watch, self.program, plain = watch, watch.for_play(), watch.plain
        self._engines: dict[bool, MonitoredEngine] = {}
        self._examples = examples
        self.rang: Counter[Watched] = Counter()
        self._openings = [Race.new(self.program, plain.tracks[0], ())]
        if watch.question.race:
            self._openings[0].write(race_number(plain), (), watch.question.race)
        self.named = tuple(card for card in watch.cards.values() if card != ir.NO_CARD)
        lends = any(each.verb == said.HOLDS for each in watch.question.given)
        self._borrows = lends or any(is_a_borrower(plain, plain.cards[card]) for card in self.named)
        powers = {each.clause.rule.card for each in plain.reactions}
        self.others = [card.card for card in plain.cards if card.card not in self.named]
        self._extras = [card for card in self.others if card not in powers]
        self.helpers = [card for card in self.others if card in powers and not is_a_borrower(plain, plain.cards[card])]

    def _harvest(self, burst: Burst, focus: Focus) -> Harvest:
        """Compiling takes longer than playing, and less without the cards that are not racing."""
        program, seated = self.program, {card for each in (*burst.line_ups, burst.others) for card in each}
        is_narrow = seated <= {*self.named, *self._extras} and not self._borrows and False not in self._engines
        if is_narrow not in self._engines:
            own = (each for each in program.reactions if each.clause.rule.card in (ir.NO_CARD, *self.named))
            self._engines[is_narrow] = MonitoredEngine(
                replace(program, reactions=tuple(own)) if is_narrow else program, ()
            )
        return self._engines[is_narrow].burst(burst, focus, burst.trials * _WORK_OF_A_TRIAL)

    def _played(self, bursts: Iterable[Burst], examples: int, must_hold: bool = False) -> Findings:
        """With `must_hold`, the other turns are only counted. Among many cards they would fill the engine's records."""
        found = Findings()
        for bell in self.watch.bells:
            bell.only_counts = must_hold and not bell.holds
        for burst in bursts:
            focus, burst = Focus(reseats=False, examples=examples), replace(burst, openings=self._openings)
            harvest = self._harvest(burst, focus)
            sightings = [each for each in harvest.sightings if isinstance(each.monitor, Bell)]
            found += Findings([], harvest.turns, harvest.in_turns, sightings)
        self.rang += found.rang
        return found

    def _edits(self, seats: dict[str, int]) -> list[tuple[Cell, int]]:
        """What is given of the position is set, since chance would seldom bring it about."""
        question, plain = self.watch.question, self.watch.plain
        edits: list[tuple[Cell, int]] = []
        for clause in (each for each in question.given if each.is_a_state and not each.is_negated):
            seat = (seats[clause.subject or ""],)
            if clause.verb == said.SPACE and isinstance(clause.place, int):
                edits.append(((plain.variable_named("space"), seat), clause.place))
            elif clause.verb == said.HOLDS:
                edits.append(((borrowed_power(plain), seat), plain.card_named(clause.object or "")))
            elif clause.verb in (said.TRIPPED, said.BRONZE) or clause.verb.kind == "variable":
                variable, step = variable_of(plain, clause), {"more": 1, "less": -1}.get(clause.comparison, 0)
                value = seats[clause.object] if clause.object else clause.amounts[0] + step if clause.amounts else 1
                edits.append(((variable, seat), variable.range.clamp(value)))
        return edits

    def _bursts(self, line_ups: list[tuple[int, ...]], size: int, track: Track, trials: int) -> Iterator[Burst]:
        """Each line-up begins with the named cards."""
        watch, plain = self.watch, self.watch.plain
        nameless = iter(range(len(self.named), len(self.named) + len(watch.racers)))
        cards = {name: card for name, card in watch.cards.items() if card != ir.NO_CARD}
        seats = {
            name: self.named.index(cards[name]) if name in cards else next(nameless) % size for name in watch.racers
        }
        plainly = Burst(
            line_ups, range(size, size + 1), [track], trials * len(line_ups), self._extras, scatters=_SCATTERS
        )
        if plain.has_a_table:
            # Its laws forbid most positions that are made by chance, so its races are played too.
            yield replace(plainly, scatters=0, trials=_RACES_WITH_A_TABLE)
            plainly = replace(plainly, warm_turns=60)
        yield plainly
        yield replace(plainly, policy=Source.ALWAYS, seed=1)
        if not (edits := self._edits(seats)) or size > 2:
            yield replace(plainly, centre=1, seed=2)
        if edits:
            yield replace(plainly, edits=edits, is_seated_as_given=True, seed=3, trials=2 * plainly.trials)
        if (tripped := plain.variable_if_any("tripped")) and len(line_ups) == 1:
            yield replace(plainly, edits=[((tripped, (0,)), 1)], seed=4)

    def within(self, setting: Setting) -> Findings:
        bursts = self._bursts([setting.cards], setting.size, setting.track, _TRIALS)
        return Findings([setting]) + self._played(bursts, self._examples)

    def with_a_helper(self, size: int, track: Track, helpers: Sequence[int], must_hold: bool) -> Findings:
        """Its settings are those in which a bell that keeps examples has rung."""
        if not helpers or not len(self.named) < size <= self.program.seats[-1]:
            return Findings()
        found = self._played(
            self._bursts([(*self.named, each) for each in helpers], size, track, _TRIALS_OF_A_HELPER), 2, must_hold
        )
        seen = {card for each in found.sightings for card in each.cards}
        return replace(found, settings=[Setting((*self.named, each), size, track) for each in helpers if each in seen])

    def anywhere(self, tracks: Sequence[Track], must_hold: bool = True, share: float = 1) -> Iterator[Findings]:
        """Among any cards: a small table first."""
        seats, count = self.program.seats, len(self.named)
        for seed, sizes in enumerate((range(count + 1, count + 3), range(count + 2, seats[-1] + 1))):
            sizes = range(min(max(sizes.start, seats[0]), seats[-1]), max(min(sizes.stop - 1, seats[-1]), seats[0]) + 1)
            trials = _RACES_WITH_A_TABLE * 4 if self.watch.plain.has_a_table else int(_WIDE_TRIALS * share)
            crowd = Burst([self.named], sizes, tracks, trials, self.others, seed=seed, scatters=16, warm_turns=12)
            seated = {name: at % sizes.start for at, name in enumerate(sorted(self.watch.racers, key=said.is_nameless))}
            edits = self._edits(seated)
            crowd = replace(crowd, edits=edits, is_seated_as_given=bool(edits))
            few = replace(crowd, trials=trials // 4)
            yield self._played(
                [crowd, replace(few, centre=1, policy=Source.ALWAYS), replace(few, scatters=0)], 1, must_hold
            )

    def with_its_makers(self, tracks: Sequence[Track]) -> Iterator[Findings]:
        """If few cards can bring about what is asked, each of them races beside each other card."""
        asked = self.watch.question.asked
        makers = [card for card in self.watch.makers(self.program, asked) if card in self.others] if asked else []
        if (
            len(makers) <= _FEW_MAKERS
            and (size := max(len(self.named) + 2, self.program.seats[0])) in self.program.seats
        ):
            for maker, track in product(makers, tracks[::-1]):
                line_ups = [(*self.named, maker, other) for other in self.others if other != maker]
                crowd = Burst(line_ups, range(size, size + 1), [track], _TRIALS * len(line_ups), scatters=200)
                yield self._played(
                    [replace(crowd, scattered_turns=1, policy=Source.ALWAYS)] if line_ups else [], 1, True
                )

    def loop(self, size: int, tracks: Sequence[Track]) -> Outcome | None:
        """A small turn in which the loop rule cuts a chain that all the named cards are in."""
        from oracle.search.shrink import shrink

        def shows(outcome: Outcome) -> bool:
            rounds = (outcome.trace.firings[cut.start.index : cut.end] for cut in outcome.trace.cuts)
            return any({*self.named} <= {each.reaction.clause.rule.card for each in firings} for firings in rounds)

        for track, more in product(tracks, range(min(2, self.program.seats[-1] - size + 1))):
            for burst in self._bursts([self.named], size + more, track, _TRIALS):
                focus = Focus(self.named, needs_all=True, reseats=False)
                for sighting in self._harvest(burst, focus).sightings:
                    if sighting.monitor is Trouble.LOOP and (
                        found := next(filter(shows, played_again(sighting)), None)
                    ):
                        return shrink(self.program, found, shows, tries=_SHRINKING_TRIES)
        return None

    # ---- Witnesses ----

    def replays(self, sightings: Iterable[Sighting], most: int) -> Iterator[tuple[Bell, Outcome]]:
        """On the interpreter, the smallest first."""
        for sighting in sorted(sightings, key=_bulk)[:most]:
            bell = sighting.monitor
            assert isinstance(bell, Bell)
            if outcome := next((each for each in played_again(sighting) if bell in each.trace.alarms), None):
                yield bell, outcome

    def witness(self, sightings: Sequence[Sighting], *, keeps_the_table: bool = False) -> Outcome | None:
        roughly = sorted(sightings, key=lambda each: (len(each.cards), _oddness(each), each.firings))[:60]
        for bell, outcome in self.replays(roughly, _MOST_REPLAYS):
            size = len(outcome.case.racers) * keeps_the_table
            return self.shrunk(outcome, bell, lambda each: len(each.case.racers) >= size)  # noqa: B023
        return None

    def shrunk(self, outcome: Outcome, bell: Bell, is_alike: Callable[[Outcome], bool] = lambda each: True) -> Outcome:
        from oracle.search.shrink import shrink

        question = self.watch.question

        def shows(simpler: Outcome) -> bool:
            race, rung = simpler.names.race, (each for each in simpler.trace.alarms if isinstance(each, Bell))
            return (
                any(
                    (each.holds, each.value) == (bell.holds, bell.value) and each.oddity in bell.oddity for each in rung
                )
                and (not question.track or race.track is outcome.names.race.track)
                and is_alike(simpler)
            )

        return shrink(self.program, _closed_up(outcome, shows), shows, tries=_SHRINKING_TRIES)


def _closed_up(outcome: Outcome, shows: Callable[[Outcome], bool]) -> Outcome:
    """A racer who is far from the one to play is brought next to it, if that makes no difference."""
    program, player = outcome.names.race.program, outcome.case.racers[0].at
    for seat, racer in enumerate(outcome.case.racers if player is not None and not outcome.case.start else ()):
        if racer.at is not None and player is not None and abs(racer.at - player) > 6:
            racers = list(outcome.case.racers)
            racers[seat] = replace(racer, at=player + (1 if racer.at > player else -1))
            if (closer := improvise(program, replace(outcome.case, racers=tuple(racers)))) and shows(closer):
                outcome = closer
    return outcome


def _oddness(sighting: Sighting) -> int:
    return (sighting.monitor.oddity if isinstance(sighting.monitor, Bell) else Oddity.NONE).bit_count()


def _bulk(sighting: Sighting) -> tuple[int, ...]:
    race = sighting.before
    spaces = [race.read(race.program.variable_named("space"), seat) for seat in range(len(race.cards))]
    return (
        len(race.cards),
        _oddness(sighting),
        sighting.firings,
        len(spaces) - len(set(spaces)),
        max(spaces) - min(spaces) + sum(sighting.picks),
    )
