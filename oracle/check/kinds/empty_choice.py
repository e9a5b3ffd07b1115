"""A compulsory `choose` or a `draw` has no candidate, and so the rest of the clause is skipped, with effects that did
not need the pick.

`docs/findings/empty-choice.md` says which severity it has when.
"""

from __future__ import annotations

from functools import partial

from oracle.check.findings import Finding, place_of
from oracle.check.kind import Silent, Watch
from oracle.language import ir
from oracle.language.footprints import of_code
from oracle.language.kernel import negation
from oracle.language.messages import say
from oracle.language.walking import nodes
from oracle.search.instruments import Instruments, Site

_EFFECTS = (ir.Write, ir.Call, ir.EndRace)


class EmptyChoices(Silent):
    def claim(self, name: str) -> str:
        return say("{who} skips no effect for want of a candidate", who=name or say("Each card"))

    def instrument(self, instruments: Instruments) -> None:
        for rule in self.subject.examined:
            instruments.rewrite(rule, partial(self._watched, instruments, rule))

    def _watched(self, instruments: Instruments, rule: ir.Rule, statement: ir.Statement, site: Site) -> ir.Block:
        if not isinstance(statement, ir.Choose | ir.Draw) or (isinstance(statement, ir.Choose) and statement.optional):
            return (statement,)
        if statement.domain.condition == ir.YES or not _does_without(site.rest, {statement.domain.slot}):
            return (statement,)
        line = statement.written.text if statement.written else ""
        message = say(
            "`{line}` can find no candidate, and {who} then skips effects that did not need one",
            line=line,
            who=rule.name,
        )
        cards = (rule.name,) * (rule.card != ir.NO_CARD)
        finding = Finding("empty-choice", "warning", cards, (), message, place=place_of(statement.written), detail=line)
        self.monitors.append(watch := instruments.added(Watch(rule, finding)))
        found = site.local(ir.TRUTH)
        return (
            ir.Assign(found.slot, ir.Constant(ir.TRUTH, 0), declares=True),
            ir.ForEach(statement.domain, (), (ir.Assign(found.slot, ir.YES),)),
            ir.If(negation(found), (ir.Alarm(watch),)),
            statement,
        )


def _does_without(block: ir.Block, picked: set[int | ir.Variable]) -> bool:
    """Whether some effect reads neither the pick nor what follows from it. It adds all that to `picked`."""

    def needs_it(*parts: object) -> bool:
        slots = (each.slot for each in nodes(parts) if isinstance(each, ir.Local))
        return not picked.isdisjoint((*slots, *(each for each in of_code(parts).reads if each.card != ir.NO_CARD)))

    for statement in block:
        match statement:
            case ir.Assign() if needs_it(statement.value):
                picked.add(statement.slot)
            case ir.Choose() | ir.Draw() if needs_it(statement.domain):
                picked.add(statement.domain.slot)
            case ir.If() if not needs_it(statement.condition):
                if _does_without(statement.then + statement.otherwise, picked):
                    return True
            case ir.May() if _does_without(statement.then + statement.otherwise, picked):
                return True
            case ir.ForEach() if not needs_it(statement.domain) and _does_without(statement.body, picked):
                return True
            case ir.Together() if _does_without(statement.body, picked):
                return True
            case ir.Write() if needs_it(statement):
                # What comes after may read the pick back from there. Of the game's own variables, anything may.
                if statement.variable.card == ir.NO_CARD:
                    return False
                picked.add(statement.variable)
        if isinstance(statement, _EFFECTS) and not needs_it(statement):
            return True
    return False
