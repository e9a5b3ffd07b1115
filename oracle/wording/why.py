"""Words why a power fired or did not: each of its conditions, with the values that it met."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from oracle.engine.cases import Json
from oracle.engine.reasons import Occasion, Reasons, Test
from oracle.language import ir
from oracle.language.ir import Op
from oracle.language.locations import short_path
from oracle.language.program import BLANK
from oracle.language.text import listed
from oracle.wording.blanks import blank_word
from oracle.wording.replies import colon, say
from oracle.wording.steps import Narrator
from oracle.wording.turns import shown_names

_MOST_OCCASIONS = 8
_SLOT = re.compile(r"\([^()]*\)")
_FORMS = {
    Op.ADD: "{} + {}",
    Op.SUBTRACT: "{} - {}",
    Op.MULTIPLY: "{} * {}",
    Op.DIVIDE: "{} divided by {}",
    Op.EQUAL: "{} is {}",
    Op.LESS: "{} < {}",
    Op.NOT: "not {}",
    Op.AND: "{} and {}",
    Op.OR: "{} or {}",
    Op.IF: "if {} then {} else {}",
    Op.ONLY: "{}",
    Op.MEMBER: "{} is among {}",
    Op.UNION: "{} along with {}",
    Op.WITHOUT: "{} except {}",
    Op.COUNT: "the number of {}",
    Op.SEATED: "everyone in the race",
    Op.GROUP: "those acting together",
    Op.CARD_OF: "{}'s card",
    Op.SEATS: "the seats from {} to {}",
}


def _filled(wording: str, fillings: list[str]) -> str:
    remaining = iter(fillings)
    return _SLOT.sub(lambda slot: next(remaining, slot[0]), wording)


@dataclass
class _Condition:
    """Puts one tested condition back into the words of the rules, with racers by name."""

    reaction: ir.Reaction
    test: Test
    narrator: Narrator
    lang: str

    def deciding(self, condition: ir.Expression) -> Iterator[ir.Expression]:
        """The parts that settled it: the first that fails of an `and`, all of an `or` that fails, and so on."""
        condition = self._unbound(condition)
        if not isinstance(condition, ir.Operation) or condition.op not in (Op.AND, Op.OR, Op.NOT):
            yield from () if isinstance(condition, ir.Constant) else (condition,)
            return
        holds = bool(self.test.value(condition))
        parts = [part for part in condition.operands if condition.op is Op.NOT or bool(self.test.value(part)) == holds]
        for part in parts if holds == (condition.op is Op.AND) else parts[:1]:
            yield from self.deciding(part)

    def _unbound(self, expression: ir.Expression) -> ir.Expression:
        """A local that a trigger worked out stands for what it was worked out from."""
        if isinstance(expression, ir.Local):
            assignments = (*self.reaction.bindings, *self.reaction.body)
            sources = [each for each in assignments if isinstance(each, ir.Assign) and each.slot == expression.slot]
            if len(sources) == 1 and expression.slot >= len(self.reaction.event.fields):
                return self._unbound(sources[0].value)
        return expression

    def verdict(self, part: ir.Expression) -> str:
        if isinstance(part, ir.Operation) and part.op is Op.EQUAL:
            name, (value, wanted) = self._words(part.operands[0]), map(self.shown, part.operands)
            if name != value and self._words(part.operands[1]) == wanted:
                return say(self.lang, "is" if value == wanted else "is not", name=name, value=value, wanted=wanted)
        values = {self._words(each): self.shown(each) for each in self._quantities(part)}
        known = [f"{name} = {value}" for name, value in values.items() if name != value]
        text = say(self.lang, "holds" if self.test.value(part) else "fails", condition=self._words(part))
        return f"{text} ({', '.join(known)})" if known else text

    def shown(self, expression: ir.Expression) -> str:
        return self.narrator.part(ir.Constant(expression.type, self.test.value(expression)))

    def _words(self, expression: ir.Expression) -> str:
        match expression := self._unbound(expression):
            case ir.Local(slot=slot) if slot < len(fields := self.reaction.event.fields):
                return "it" if fields[slot][0] == "it" else f"the {fields[slot][0]}"
            case ir.Operation(op=op) if op in _FORMS:
                return _FORMS[op].format(*map(self._words, expression.operands))
            case ir.Apply():
                return _filled(expression.definition.name, [self._argument(each) for each in expression.arguments])
            case ir.Read(variable=variable):
                owners = [self._argument(each) for each in expression.indices]
                name = variable.name.removeprefix("my ")
                return f"{owners[0]}'s {name}" if len(owners) == 1 else " ".join([f"the {name}", *owners])
            case ir.Marking():
                return f"the {expression.name} on {self._words(expression.space)}"
        return self.shown(expression)

    def _argument(self, expression: ir.Expression) -> str:
        return self.shown(expression) if expression.type == ir.RACER else self._words(expression)

    def _quantities(self, condition: ir.Expression) -> Iterator[ir.Expression]:
        """What it compares, and where the racers stand that it speaks of."""
        if isinstance(condition, ir.Operation):
            yield from condition.operands
        elif isinstance(condition, ir.Apply):
            space = self.test.now.race.program.variable_named("space")
            for argument in condition.arguments:
                yield ir.Read(ir.NUMBER, space, (argument,)) if argument.type == ir.RACER else argument


def _occasions(reasons: Reasons, clause: ir.Clause, lang: str, blank: str) -> Iterator[dict[str, Json]]:
    narrator, steps = Narrator(reasons.outcome, lang, blank), reasons.outcome.trace.steps
    numbers = {line.step: line.number for line in narrator.lines()}
    for occasion in reasons.clauses[clause]:
        result = occasion.result(steps)
        tests = {"unmet": [occasion.guard], "fired": [occasion.guard, *occasion.branches], "idle": occasion.branches}
        worded = [_Condition(occasion.reaction, test, narrator, lang) for test in tests.get(result, ())]
        verdicts = (each.verdict(part) for each in worded for part in each.deciding(each.test.condition))
        yield {
            "after": next((numbers[step] for step in reversed(steps[: occasion.after]) if step in numbers), None),
            "event": _event(occasion, narrator),
            "result": result,
            "conditions": list(dict.fromkeys(verdicts)),
        }


def _event(occasion: Occasion, narrator: Narrator) -> str:
    event = occasion.reaction.event
    fields = zip(event.fields, occasion.guard.locals, strict=False)
    return _filled(event.name, [narrator.part(ir.Constant(type, value)) for (_, type), value in fields])


def why_json(reasons: Reasons, lang: str, blank: str = BLANK) -> dict[str, Json]:
    clauses: list[dict[str, Json]] = [
        {
            "clause": clause.heading,
            "place": f"{short_path(clause.place.path)}:{clause.place.line}",
            "occasions": list(_occasions(reasons, clause, lang, blank)),
        }
        for clause in reasons.clauses
    ]
    fired = any(each["result"] == "fired" for clause in clauses for each in clause["occasions"])
    return {"racer": reasons.name, "fired": fired, "clauses": clauses}


def why_lines(reasons: Reasons, lang: str) -> Iterator[str]:
    found = why_json(reasons, lang, blank_word(reasons.outcome.names.race.program, lang))
    racer = shown_names(reasons.outcome, lang)[reasons.name]
    yield say(lang, "fired" if found["fired"] else "not fired", racer=racer)
    for clause, entry in zip(reasons.clauses, found["clauses"], strict=True):
        yield f"  `{entry['clause']}`  {entry['place']}"
        if not (occasions := entry["occasions"]):
            awaited = (
                each.event.name for each in reasons.outcome.names.race.program.reactions if each.clause is clause
            )
            events = listed([f"`{name}`" for name in dict.fromkeys(awaited)], say(lang, "or"))
            yield f"    {say(lang, 'never raised', events=events)}"
        # Where there are too many, those in which it fired are the last to go.
        most = _MOST_OCCASIONS + (len(occasions) == _MOST_OCCASIONS + 1)
        kept = sorted(occasions, key=lambda each: each["result"] != "fired")[:most]
        for each in (each for each in occasions if any(each is one for one in kept)):
            when = say(lang, "after step", step=each["after"]) if each["after"] else say(lang, "at first")
            because = " because" if each["conditions"] and each["result"] != "unmet" else ""
            conditions = listed(each["conditions"], say(lang, "and"))
            result = say(lang, f"why {each['result']}{because}", conditions=conditions, racer=racer)
            yield f"    {when}, `{each['event']}`{colon(lang)}{result}."
        if len(occasions) > len(kept):
            yield f"    {say(lang, 'more occasions', count=len(occasions) - len(kept))}"
