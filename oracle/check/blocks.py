"""A lesser way to hold a race up: one card changes its main move, and another forbids all that can come of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from oracle.check.evidence import Evidence
from oracle.check.findings import Finding
from oracle.check.witnesses import as_a_witness
from oracle.compiled.protocol import Fate
from oracle.engine.cases import Case, Entrant
from oracle.engine.endings import branches
from oracle.engine.layout import lay_out
from oracle.engine.limits import LimitReached
from oracle.engine.renaming import without_power
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.footprints import of_routine
from oracle.language.messages import say
from oracle.language.program import Program

BLOCK = "block"
_MOST_BRANCHES = 200


def blocks(evidence: Evidence) -> Iterator[Finding]:
    subject, program, track = evidence.subject, evidence.subject.program, evidence.subject.tracks[0].name
    shaping = subject.scope.web.listeners(*of_routine(program.policies.turn).raises) if 2 in program.seats else []
    modifiers, vetoes = (
        sorted({each.clause.rule.card for each in shaping if each.mode == mode} - {ir.NO_CARD})
        for mode in ("modify", "instead")
    )
    examined = {card.card for card in subject.cards}
    for pair in product(modifiers, vetoes):
        if pair[0] == pair[1] or examined.isdisjoint(pair):
            continue
        names = who, other = tuple(map(program.card_name, pair))
        spaces = reversed(range(program.variable_named("space").range.high))
        cases = [Case("", (Entrant(who, at), Entrant(other, at)), track) for at in spaces]
        case = next((each for each in cases if _is_blocked(program, each)), None)
        if case is None or evidence.engine.fate(lay_out(evidence.program, case).race, proofs_only=True) is Fate.STUCK:
            continue
        # A card that blocks a blank somewhere means to, so that is no news.
        if not any(_is_blocked(program, without_power(program, each, name)) for each in cases for name in names):
            message = say("{other} can leave {who} no move, whatever it rolls", who=who, other=other)
            finding = Finding("stall", "note", subject.names({*pair}), (track,), message, detail=BLOCK)
            yield replace(finding, witness=as_a_witness(program, evidence.program, case, finding.id))


def _is_blocked(program: Program, case: Case) -> bool:
    space = program.variable_named("space")
    with suppress(BadInput, LimitReached):
        ways = branches(program, case, open_choices=True, most=_MOST_BRANCHES)
        return all(each.outcome.names.race.read(space, 0) == case.racers[0].at for each in ways)
    return False
