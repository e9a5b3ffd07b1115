"""What a check plays: whole games, then sweeps of small line-ups, then what Hypothesis picks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import combinations

from oracle.check.evidence import Evidence
from oracle.check.subject import Subject
from oracle.compiled.protocol import Source, Trouble
from oracle.engine.race import Race
from oracle.engine.series import Table, has_teams, table_sizes, term
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.footprints import Web, holdings, of_code, of_reaction, of_routine
from oracle.language.program import Program, Track
from oracle.language.walking import nodes, nodes_with_definitions
from oracle.search.exploring import bursts, examples_of
from oracle.search.instruments import Instruments
from oracle.search.monitored import Burst, Focus, Harvest, Sighting
from oracle.search.plan import Plan
from oracle.search.tally import Tally
from oracle.search.workers import cores

_GAMES, _WORK_OF_A_GAME = 2000, 1500
# With no more cards than this in play, every set of three gets a long look.
FEW_CARDS = 20
_COMMON = 0.01
_FEWEST_TRIALS = 600
_EXAMPLES = 120
_RACES_FOR_RESTS = 100
_MOST_LINE_UPS = 20_000


@dataclass(eq=False)
class Sample(ir.Monitor):
    """It rings after every turn, so that its examples are positions that races reach."""


def add_sampling(instruments: Instruments) -> None:
    instruments.around("turn", after=(ir.Alarm(instruments.added(Sample(None))),))


def whole_games(
    evidence: Evidence, held_up: Callable[[list[Sighting]], None] = lambda sightings: None
) -> list[Sighting]:
    """At every table size, dealt and drafted, with players who toss a coin and with stubborn ones.

    Races that do not end make the games slow, so `held_up` hears of those at once if they are common.
    """
    plans = list(_plans(evidence.subject, evidence.program))

    def played(plan: Plan) -> tuple[Harvest, Tally]:
        return evidence.engine.games(plan, replace(evidence.focus, examples=2), plan.games * _WORK_OF_A_GAME)

    sightings: list[Sighting] = []
    threads = ThreadPoolExecutor(cores())
    try:
        for plan, (harvest, tally) in zip(plans, threads.map(played, plans), strict=True):
            if plan.table and harvest.races:
                evidence.games += harvest.races // plan.game_length
                evidence.tallies.setdefault(plan.table.players, Tally()).include(tally)
            sightings += evidence.counted([harvest])
            if tally.unfinished > _COMMON * harvest.races:
                _take_samples(evidence, sightings)
                held_up([each for each in harvest.sightings if each.monitor in (Trouble.ENDLESS, Trouble.DRAGS)])
    finally:
        threads.shutdown(cancel_futures=True)
    _take_samples(evidence, sightings)
    return sightings


def _take_samples(evidence: Evidence, sightings: Sequence[Sighting]) -> None:
    evidence.samples = [each for each in sightings if isinstance(each.monitor, Sample)]
    evidence.openings = _openings(evidence.subject.program, evidence.samples)


def _plans(subject: Subject, program: Program) -> Iterator[Plan]:
    sizes, featured = table_sizes(program), tuple(rule.card for rule in subject.new if rule.card != ir.NO_CARD)
    tracks = () if len(subject.tracks) == len(program.tracks) else subject.tracks
    for size in sizes:
        try:
            blanks = (ir.NO_CARD,) * (term(Table(program, size).opening(), "cards needed") - len(subject.pool))
            for number, (policy, share) in enumerate((("random", 0.5), ("always", 0.4), ("never", 0.1))):
                yield Plan.of(
                    program,
                    subject.budget.of(_GAMES * share / len(sizes)),
                    whole_games=True,
                    drafts=policy == "always" and has_teams(program),
                    seed=3 * size + number,
                    racers=size,
                    cards=None if subject.scope.has_every_card else (*subject.pool, *blanks),
                    featured=featured,
                    tracks=tracks,
                    policy=policy,
                )
        except BadInput:
            # That the game cannot be played is a finding of its own.
            continue


def _openings(program: Program, samples: Sequence[Sighting]) -> list[Race]:
    """With what the game keeps between races, and what the series sets for each."""
    lasting = [
        each for each in program.variables if not each.of_series and (each.is_kept or each.name == "race number")
    ]
    found: dict[tuple[int, ...], Race] = {}
    for sample in samples[:: max(len(samples) // 60, 1)]:
        opening, race = sample.opening, Race.new(sample.opening.program, sample.track, ())
        for variable in lasting:
            cells = slice(variable.offset, variable.offset + variable.size)
            race.state[cells] = opening.state[cells]
        found.setdefault(tuple(race.state), race)
    by_race: dict[int, list[Race]] = {}
    for race in found.values():
        by_race.setdefault(sum(race.read(each) for each in lasting if not each.indices), []).append(race)
    # Each race of a game as often as any other.
    return [races[at % len(races)] for at in range(4) for _, races in sorted(by_race.items())]


def sweeps(evidence: Evidence) -> list[Burst]:
    subject = evidence.subject
    alone: list[tuple[int, ...]] = [(rule.card,) for rule in subject.new if rule.card != ir.NO_CARD] or [()]
    races = _RACES_FOR_RESTS * len(alone) * len(subject.tracks)
    among_blanks = Burst(alone, subject.program.seats, subject.tracks, races, openings=evidence.openings)
    evidence.engine.learn_where_racers_rest(among_blanks, races * _WORK_OF_A_GAME)
    return list(_sweeps(subject))


def _sweeps(subject: Subject) -> Iterator[Burst]:
    """Each new card alone, with each other card and with each two; or with nothing to pin, all sets of up to three."""
    seats, powers = subject.program.seats, subject.powers
    pinned: list[tuple[int, ...]] = [(card.card,) for card in subject.cards] if subject.is_of_cards_alone else [()]
    # Whoever sweeps many line-ups gives each less.
    share = len(pinned) ** -0.5 if subject.is_of_cards_alone or subject.is_the_box else 0.25

    def line_ups(size: int, among: Sequence[int] = powers) -> list[tuple[int, ...]]:
        sets = (
            frozenset((*own, *others))
            for own in pinned
            for others in combinations([card for card in among if card not in own], max(size - len(own), 0))
        )
        found = [tuple(sorted(each)) for each in dict.fromkeys(sets) if len(each) <= seats[-1]]
        return found[:: len(found) // _MOST_LINE_UPS + 1]

    def sweep(cards: list[tuple[int, ...]], fewest: int, most: int, each: float, **settings: object) -> Iterator[Burst]:
        sizes = range(min(max(fewest, seats[0]), seats[-1]), max(min(most, seats[-1]), seats[0]) + 1)
        # Where there are only a few line-ups, each can have far more.
        trials = subject.budget.of(max(each * share * len(cards), _FEWEST_TRIALS) * len(subject.tracks) / 2)
        for seed, policy in enumerate((Source.RANDOM, Source.ALWAYS) if cards else ()):
            yield replace(Burst(cards, sizes, subject.tracks, trials, policy=policy, seed=seed), **settings)  # type: ignore[arg-type]

    looping = Web(subject.program, subject.scope.web.recurring().reactions)
    chained = sorted({each.clause.rule.card for each in looping.reactions} & {*powers})
    is_few = len(powers) <= FEW_CARDS
    yield from sweep(line_ups(3), 3, 4, 30 if is_few else 4, scatters=16)
    if any(not own or own[0] in chained for own in pinned):
        yield from sweep(line_ups(3, chained), 3, 3, 16 if pinned[0] else 6, scatters=16)
    yield from sweep(line_ups(2), 3, 4, 50, scatters=16)
    yield from sweep(line_ups(2), 2, 3, 16, scatters=4, plays_on=True)
    yield from sweep(line_ups(1), seats[0], seats[-1], 150 if pinned[0] else 20)
    yield from sweep(line_ups(1), seats[0], seats[-1], 200 if pinned[0] else 40, scatters=16)
    yield from sweep([] if subject.is_of_cards_alone else [()], seats[0], seats[-1], 40, scatters=16)
    yield from sweep(pinned, seats[-1] - 1, seats[-1], 800, scatters=16, others=subject.pool, warm_turns=20)


def explorations(evidence: Evidence) -> list[Burst]:
    subject = evidence.subject
    return _explorations(
        evidence, subject.cards, subject.pool, subject.tracks, _EXAMPLES * min(max(len(subject.cards), 1), 6)
    )


def search_further(evidence: Evidence, rule: ir.Rule) -> None:
    """For something that has not come about yet: with every card and on every track, and with long memories."""
    program = evidence.program
    cards, pinned = range(len(program.cards)), [(rule.card,) * (rule.card != ir.NO_CARD)]
    crowd = Burst(pinned, program.seats, program.tracks, evidence.subject.budget.of(1000), cards, seed=2)
    tries = [
        crowd,
        replace(crowd, policy=Source.ALWAYS),
        replace(crowd, scatters=16, warm_turns=60),
        replace(crowd, scatters=16),
        replace(crowd, scatters=200, spread=0, others=(), sizes=program.seats[-1:], scattered_turns=1),
    ]
    evidence.counted(evidence.play(tries, Focus(reseats=False, examples=0)))
    own = [rule] * (rule.card != ir.NO_CARD)
    evidence.counted(evidence.play(_explorations(evidence, own, cards, program.tracks, _EXAMPLES // 2)))


def _explorations(
    evidence: Evidence, cards: Sequence[ir.Rule], pool: Sequence[int], tracks: Sequence[Track], examples: int
) -> list[Burst]:
    subject, samples = evidence.subject, evidence.samples
    guarded = {card.card: _guarded(subject, card) for card in cards}
    values = _values(subject, [each.before for each in samples[:: max(len(samples) // 100, 1)]])
    strategy = bursts(evidence.program, tracks, list(guarded), pool, values, guarded)
    drawn = examples_of(strategy, subject.budget.of(examples))
    evidence.examples += len(drawn)
    return drawn


def _guarded(subject: Subject, card: ir.Rule) -> set[ir.Variable]:
    """What is written only in attempts that the card can replace, so that its racer may never come to have it."""
    events = {each.event for each in subject.reactions_of(card) if each.mode == "instead"}
    attempts = (node for action in subject.program.actions.values() for node in nodes(action.body))
    bodies = tuple(node.body for node in attempts if isinstance(node, ir.Attempt) and node.raised.event in events)
    return {node.variable for node in nodes(bodies) if isinstance(node, ir.Write)}


def _values(subject: Subject, races: Sequence[Race]) -> dict[ir.Variable, list[int]]:
    """Of the game's own variables: all that races were seen to hold, and for points, what the rules speak of."""
    program, reactions = subject.program, subject.reactions_of(*subject.examined)
    code = (
        *(each.code for each in reactions),
        *(each.code for promise in program.promises for each in promise.reactions),
    )
    spoken = {
        part.value for part in nodes_with_definitions(code) if isinstance(part, ir.Constant) and part.type == ir.NUMBER
    }
    read = of_code(code).reads.union(*(of_reaction(each, program).reads for each in reactions))
    fixed = {program.variable_named("space"), *holdings(program), *of_routine(program.policies.resume).writes}
    found = {}
    for variable in program.variables:
        is_plain = [each.type for each in variable.indices] in ([], [ir.RACER]) and variable.range.type not in (
            ir.RACER,
            ir.RACERS,
        )
        if (
            is_plain
            and variable.card == ir.NO_CARD
            and not (variable.per_turn or variable.of_series or variable in fixed)
        ):
            values = {
                variable.initial,
                *(value for race in races for value in race.state[variable.offset :][: variable.size]),
            }
            named = set[int]()
            if variable.is_kept and variable.range.type == ir.NUMBER and variable in read:
                named = {variable.range.clamp(number + off) for number in spoken for off in (-1, 0, 1)}
            if len(values | named) > 1 and (variable in read or variable.range.type != ir.NUMBER):
                # Those that are named come up as often as all the others.
                found[variable] = sorted([*values, *[*named] * (len(values) // max(len(named), 1) + 1)])
    return found
