"""A lesser way to hold a race up: leaving a racer no move."""

from __future__ import annotations

from dataclasses import replace

from oracle.engine.cases import Case
from oracle.language import ir
from oracle.language.program import Program
from oracle.verify.branches import successors
from oracle.verify.findings import Finding
from oracle.language.footprints import of_routine
from oracle.verify.renaming import without_power
from oracle.verify.sampling import Sampler
from oracle.verify.standstills import cannot_end
from oracle.verify.subject import Pair, Subject
from oracle.verify.trials import improvise, with_witness


def blocks(subject: Subject, *, card: int) -> list[Finding]:
    """One card changes its own main move, and another forbids every move that can come of it."""
    shaping = subject.web.listeners(*of_routine(subject.program.policies.turn).raises)
    modifiers = {each.clause.rule.card for each in shaping if each.mode == "modify"} - {ir.NO_CARD}
    lasting = (each for each in shaping if not each.clause.uses or each.clause.uses.per_turn)
    vetoes = {each.clause.rule.card for each in lasting if each.mode == "instead"} - {ir.NO_CARD}
    pairs = [(card, other) for other in sorted(vetoes - {card}) if card in modifiers]
    pairs += [(other, card) for other in sorted(modifiers - {card}) if card in vetoes and subject.new]
    found = []
    for pair in pairs:
        if case := _blocked_position(subject, pair):
            blocked, blocker = map(subject.program.card_name, pair)
            message = f"{blocked} can be left unable to move by {blocker}, whatever it rolls; the race can still end"
            finding = Finding("stall", "note", (blocked, blocker), (subject.tracks[0].name,), message, detail="block")
            found.append(with_witness(subject.program, finding, case))
    return found


def _blocked_position(subject: Subject, pair: Pair) -> Case | None:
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
