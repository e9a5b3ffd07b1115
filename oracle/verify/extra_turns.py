"""Runs of extra turns that hand the die on only once their racer has left the track."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import Program, Track
from oracle.language.text import listed
from oracle.verify.branches import is_trapped
from oracle.verify.findings import Finding, Property, Severity, few
from oracle.language.footprints import of_routine
from oracle.verify.frequency import turn_frequency
from oracle.verify.positions import MOST_BRONZE
from oracle.verify.sampling import Sampler
from oracle.verify.shrinking import shrink
from oracle.verify.subject import Pair, Subject
from oracle.verify.trials import improvise, with_witness
from oracle.verify.workers import Results

# On each track: with a blank, and with each other card.
_TURNS_ALONE = 90
_TURNS_IN_COMPANY = 6
_MOST_TURNS_TRIED = 12_000


@dataclass
class _Search:
    turns: int = 0
    outcome: Outcome | None = None
    # A run had too many ways to try.
    is_open: bool = False


def extra_turns(subject: Subject, *, at: int) -> Results:
    """For one of the examined cards and house rules, among two racers."""
    program, rule = subject.program, subject.examined[at]
    alone, is_claimant = (rule.card, ir.NO_CARD), _can_claim(subject, rule)
    searches = {alone: _search(subject, alone, subject.tracks)} if is_claimant else {}
    if not any(each.outcome for each in searches.values()):
        # Another examined card that claims tries this pair itself.
        claimants = [each for each in program.cards if each not in subject.cards and _can_claim(subject, each)]
        others = (each for each in subject.pool if is_claimant or program.cards[each] in claimants)
        pairs = ((rule.card, other) for other in others if other != rule.card)
        searches |= {pair: _search(subject, pair, subject.tracks) for pair in pairs}
    found = (_finding(subject, pair, each.outcome) for pair, each in searches.items() if each.outcome)
    name, racers = f"With {rule.name}, nobody keeps the turn", "2 racers with any one other card"
    if findings := [each for each in found if rule.card == ir.NO_CARD or rule.name in each.cards]:
        return [*findings, Property(name, "refuted", subject.scope("2 racers"))]
    if unsettled := [listed(list(map(program.card_name, pair))) for pair, each in searches.items() if each.is_open]:
        doubt = f"neither a proof nor an example for {few(unsettled, 'line-ups')}"
        return [Property(name, "undecided", f"{subject.scope(racers)}: {doubt}")]
    turns = sum(each.turns for each in searches.values())
    return [Property(name, "tested", subject.scope(racers, f"{turns:,} turns"))] if is_claimant else []


def _can_claim(subject: Subject, rule: ir.Rule) -> bool:
    """Whether it can name a racer that the game heeds as it hands the die on."""
    heeded = _heeded(subject.program)
    return any(heeded & subject.web.footprint(each).writes for each in subject.reactions_of(rule))


@lru_cache(maxsize=1)
def _heeded(program: Program) -> set[ir.Variable]:
    turn, active = program.policies.turn, program.variable_named("active racer")
    actions = (each for each in (turn, *of_routine(turn).calls) if active in of_routine(each).writes)
    handing_over = [each for each in actions if not any(active in of_routine(x).writes for x in of_routine(each).calls)]
    read = {active}.union(*(of_routine(each).reads for each in handing_over))
    return {each for each in read if each.range.type == ir.RACER}


def _search(subject: Subject, pair: Pair, tracks: Sequence[Track]) -> _Search:
    search = _Search()
    for case in (each for track in tracks for each in _cases(subject, pair, track)):
        search.turns += 1
        outcome = improvise(subject.program, case)
        if outcome and (keeps := _keeps_the_turn(subject, outcome, stubborn=True)) is not False:
            return replace(search, outcome=outcome if keeps else None, is_open=keeps is None)
    return search


def _cases(subject: Subject, pair: Pair, track: Track) -> Iterator[Case]:
    """The racer who plays goes through the early spaces. In every other turn, each racer has bronze."""
    program = subject.program
    is_alone, cards = pair[1] == ir.NO_CARD, pair + (ir.NO_CARD,) * (program.seats[0] - len(pair))
    sampler = Sampler(program, track, cards, quick=not is_alone)
    last = program.variable_named("space").range.high - 1
    most = min(MOST_BRONZE, program.variable_named("bronze").range.high)
    for number, case in enumerate(islice(sampler.scattered(), _TURNS_ALONE if is_alone else _TURNS_IN_COMPANY)):
        shift, bronze = number // 2 % (last // 2 + 1) - (case.racers[0].at or 0), number % 2 * most
        spaces = sampler.on_track([(each.at or 0) + shift for each in case.racers])
        racers = (replace(each, at=at, bronze=bronze) for each, at in zip(case.racers, spaces, strict=True))
        yield replace(case, racers=tuple(racers))


def _keeps_the_turn(subject: Subject, outcome: Outcome, stubborn: bool) -> bool | None:
    """Of the racer who has just played. None if there are too many ways to try."""
    race = outcome.names.race
    space, active = map(race.program.variable_named, ("space", "active racer"))

    def is_done(race: Race) -> bool:
        return race.over or not 0 <= race.read(space, 0) < space.range.high

    def hands_over(race: Race) -> bool:
        return not is_done(race) and race.read(active) != 0

    # Near the line, a short run of extra turns would last until the racer has finished.
    if is_done(race) or hands_over(race) or race.read(space, 0) >= space.range.high // 2:
        return False
    return is_trapped(race, hands_over, stubborn, _MOST_TURNS_TRIED, is_done=is_done, ignored=_scores(subject, race))


def _scores(subject: Subject, race: Race) -> list[ir.Variable]:
    """What the loop rule ignores, and neither these cards nor a house rule looks at."""
    program = subject.program
    rules = (*subject.house_rules, *(program.cards[each] for each in race.cards if each != ir.NO_CARD))
    footprints = [subject.web.footprint(each) for rule in rules for each in subject.reactions_of(rule)]
    return [each for each in program.variables if not (each.compared or any(each in x.reads for x in footprints))]


def _finding(subject: Subject, pair: Pair, outcome: Outcome) -> Finding:
    program = subject.program
    is_forced = bool(_keeps_the_turn(subject, outcome, stubborn=False))

    def shows(each: Outcome) -> bool:
        return bool(_keeps_the_turn(subject, each, stubborn=not is_forced))

    case = shrink(program, outcome, shows).case
    tracks = (each.name for each in subject.tracks if each.name == case.track or _search(subject, pair, [each]).outcome)
    seated = [program.card_named(racer.card) for racer in case.racers]
    names = tuple(program.card_name(card) for card in pair if card in seated and card != ir.NO_CARD)
    keeper, takes = program.card_name(seated[0]), "takes" if is_forced else "can take"
    helpers = [each for each in names if each != keeper] or [each.name for each in subject.house_rules if not names]
    message = f"{keeper} {takes} turn after turn, whatever it rolls, and nobody else plays"
    message = f"With {listed(helpers)}, {message}" if helpers else message
    severity: Severity = "error" if is_forced else "warning"
    finding = with_witness(program, Finding("stall", severity, names, tuple(tracks), message, detail="turns"), case)
    return turn_frequency(subject, finding, shows, [*subject.house_rules, *program.cards])
