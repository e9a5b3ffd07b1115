"""Two lesser ways to hold a race up: keeping the turn, and leaving a racer no move."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from oracle.engine.cases import Case
from oracle.engine.outcome import Outcome
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.program import Program
from oracle.verify.branches import is_trapped, successors
from oracle.verify.findings import Finding, Severity
from oracle.verify.footprints import of_routine
from oracle.verify.renaming import without_power
from oracle.verify.sampling import Sampler
from oracle.verify.shrinking import shrink
from oracle.verify.standstills import cannot_end
from oracle.verify.subject import Subject
from oracle.verify.trials import improvise, with_witness

_TURNS_SAMPLED = 30


def holdups(subject: Subject, *, card: int) -> list[Finding]:
    return [*_extra_turns(subject, card), *_blocks(subject, card)]


def _extra_turns(subject: Subject, card: int) -> Iterator[Finding]:
    program, rule, track = subject.program, subject.program.cards[card], subject.tracks[0]
    written = {variable for each in subject.reactions_of(rule) for variable in subject.web.footprint(each).writes}
    if not any(each.card == ir.NO_CARD and each.range.type == ir.RACER and each.per_turn for each in written):
        return
    cases = islice(Sampler(program, track, (card, ir.NO_CARD)).scattered(favourite=0), _TURNS_SAMPLED)
    for outcome in filter(None, (improvise(program, case) for case in cases)):
        if _keeps_the_turn(outcome, card, stubborn=True):
            is_forced = _keeps_the_turn(outcome, card, stubborn=False)
            case = shrink(program, outcome, partial(_keeps_the_turn, card=card, stubborn=not is_forced)).case
            severity: Severity = "error" if is_forced else "warning"
            takes = "takes" if is_forced else "can take"
            message = f"{rule.name} {takes} turn after turn, whatever it rolls, and nobody else plays"
            finding = Finding("stall", severity, (rule.name,), (track.name,), message, detail="turns")
            yield with_witness(program, finding, case)
            return


def _keeps_the_turn(outcome: Outcome, card: int, stubborn: bool) -> bool:
    race = outcome.names.race
    space, active = map(race.program.variable_named, ("space", "active racer"))

    def hands_over(race: Race) -> bool:
        return not race.over and 0 <= race.read(space, 0) < space.range.high and race.read(active) != 0

    # Near the line, a short run of extra turns would last until the racer has finished.
    is_early = 0 <= race.read(space, 0) < space.range.high // 2
    return race.cards[0] == card and is_early and not hands_over(race) and bool(is_trapped(race, hands_over, stubborn))


def _blocks(subject: Subject, card: int) -> Iterator[Finding]:
    """One card changes its own main move, and another forbids every move that can come of it."""
    shaping = subject.web.listeners(*of_routine(subject.program.policies.turn).raises)
    modifiers = {each.clause.rule.card for each in shaping if each.mode == "modify"} - {ir.NO_CARD}
    vetoes = {each.clause.rule.card for each in shaping if each.mode == "instead"} - {ir.NO_CARD}
    pairs = [(card, other) for other in sorted(vetoes - {card}) if card in modifiers]
    pairs += [(other, card) for other in sorted(modifiers - {card}) if card in vetoes and subject.new]
    for pair in pairs:
        if case := _blocked_position(subject, pair):
            blocked, blocker = map(subject.program.card_name, pair)
            message = f"{blocked} can be left unable to move by {blocker}, whatever it rolls; the race can still end"
            finding = Finding("stall", "note", (blocked, blocker), (subject.tracks[0].name,), message, detail="block")
            yield with_witness(subject.program, finding, case)


def _blocked_position(subject: Subject, pair: tuple[int, int]) -> Case | None:
    """A card that blocks a blank somewhere means to block, so that is no news."""
    program = subject.program
    sampler = Sampler(program, subject.tracks[0], pair, quick=True)
    spaces = range(program.variable_named("space").range.high)
    cases = [sampler.case((at, at), (0, 1), sampler.memories[0]) for at in reversed(spaces)]
    found = next((case for case in cases if _is_blocked(program, case)), None)
    if found is None or cannot_end(improvise(program, found)):
        return None
    blanked = (without_power(program, case, name) for case in cases for name in sampler.names)
    return None if any(_is_blocked(program, case) for case in blanked) else found


def _is_blocked(program: Program, case: Case) -> bool:
    outcome, space = improvise(program, replace(case, turns=0)), program.variable_named("space")
    if not outcome:
        return False
    race = outcome.names.race
    return all(after.read(space, 0) == race.read(space, 0) for after in successors(race))
