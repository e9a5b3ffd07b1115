"""A counter goes past the range that it was declared with, and the card's text does not say that there is a limit.

`docs/findings/range.md` says which severity it has when.
"""

from __future__ import annotations

from functools import partial

from oracle.check.findings import Finding, place_of
from oracle.check.kind import Silent, Watch
from oracle.check.texts import has, mentions
from oracle.language import ir
from oracle.language.kernel import operation
from oracle.language.messages import say
from oracle.search.instruments import Instruments, Site

_BOUND = r"up to|at most|at least|or more|more than|max\w*|limit\w*|jusqu\w*|au plus|au moins|ou plus|plus de"


class Ranges(Silent):
    def claim(self, name: str) -> str:
        return say("{who} counts past no limit that its text leaves out", who=name or say("Each card"))

    def instrument(self, instruments: Instruments) -> None:
        for rule in self.subject.examined:
            instruments.rewrite(rule, partial(self._watched, instruments, rule))

    def _watched(self, instruments: Instruments, rule: ir.Rule, statement: ir.Statement, site: Site) -> ir.Block:
        if (
            not isinstance(statement, ir.Write)
            or statement.variable.range.type != ir.NUMBER
            or statement.variable.is_ghost
        ):
            return (statement,)
        variable, value, alarms = statement.variable, statement.value, []
        for end, way in ((variable.range.high, "past"), (variable.range.low, "below")):
            limit = ir.Constant(ir.NUMBER, end)
            if (
                variable.card != rule.card
                or not _may_pass(value, end, way == "past")
                or _is_stated(rule, variable, abs(end))
            ):
                continue
            is_a_floor = (way, end) == ("below", 0)
            beyond = say("past {limit}", limit=end) if way == "past" else say("below {limit}", limit=end)
            message = say(
                "{who} can count `{memory}` {beyond}, which is then stored as {limit}",
                who=rule.name,
                memory=variable.name,
                beyond=beyond,
                limit=end,
            )
            finding = Finding(
                "range",
                "note" if is_a_floor else "warning",
                (rule.name,) * (rule.card != ir.NO_CARD),
                (),
                message if is_a_floor else say("{finding}; its text names no such limit", finding=message),
                place=place_of(statement.written),
                detail=f"{variable.name} {way}",
            )
            self.monitors.append(watch := instruments.added(Watch(rule, finding)))
            alarms.append(
                ir.If(
                    operation(ir.TRUTH, ir.Op.LESS, *((limit, value) if way == "past" else (value, limit))),
                    (ir.Alarm(watch),),
                )
            )
        return (*alarms, statement)


def _is_stated(rule: ir.Rule, memory: ir.Variable, limit: int) -> bool:
    """Where the rule needs that number for something else, the text must have it twice, and words for a limit."""
    is_needed = mentions(limit, "\n".join(line for line in rule.formal.split("\n") if memory.name not in line), "en")
    return any(
        mentions(limit, text, lang) > 1 and has(_BOUND, text) if is_needed else mentions(limit, text, lang)
        for lang, text in rule.texts.items()
    )


def _may_pass(value: ir.Expression, end: int, upwards: bool) -> bool:
    return not isinstance(value, ir.Constant) or (value.value > end if upwards else value.value < end)
