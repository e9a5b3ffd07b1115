"""Where another edition or reading would answer a question differently."""

from __future__ import annotations

from dataclasses import dataclass

from oracle.engine.cases import Case
from oracle.engine.endings import Branch, Ending, as_seen, branches
from oracle.engine.interpreter import LimitReached
from oracle.engine.rulesets import Ruleset
from oracle.language.errors import BadInput
from oracle.language.program import Program

MOST_COMPARED = 500


@dataclass(frozen=True)
class Variation:
    # Each of these switches leads to it.
    options: tuple[str, ...]
    # The first branch that ends otherwise; None if the question's dice and choices no longer fit.
    branch: Branch | None


def variations(ruleset: Ruleset, case: Case, endings: list[Ending], *, open_choices: bool) -> list[Variation] | None:
    """None if the case can go too many ways to be played again under each switch."""
    usual = {way: as_seen(ending.outcome) for ending in endings for way in ending.ways}
    if len(usual) > MOST_COMPARED:
        return None
    known = set(usual.values())

    def first_to_differ(program: Program) -> Branch | None:
        for branch in branches(program, case, open_choices=open_choices):
            # Questions may come in another order, and then only the outcomes can be matched.
            if as_seen(branch.outcome) not in ({usual[branch.picks]} if branch.picks in usual else known):
                return branch
        return None

    found: dict[object, Variation] = {}
    for option, program in ruleset.variants.items():
        try:
            if (branch := first_to_differ(program)) is None:
                continue
        except (BadInput, LimitReached):
            branch = None
        key = branch and (branch.picks, as_seen(branch.outcome))
        found[key] = Variation((*(found[key].options if key in found else ()), option), branch)
    return list(found.values())
