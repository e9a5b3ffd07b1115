"""Words a trace: one sentence a step, with its cause and the rule behind it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from oracle.engine.cases import Json
from oracle.engine.outcome import Outcome
from oracle.engine.trace import Step
from oracle.language import ir
from oracle.language.locations import short_path
from oracle.language.text import listed
from oracle.wording.blanks import racer_names
from oracle.wording.phrases import phrase, polished

# A name that ends in a dot, at the end of a sentence.
_DOUBLED_DOT = re.compile(r"(?<=\w)\.\.$")


@dataclass(frozen=True)
class Line:
    number: int
    cause: int | None
    depth: int
    rule: str
    racer: str | None
    text: str
    place: str
    step: Step

    def to_json(self) -> dict[str, Json]:
        fields = {"step": self.number, "cause": self.cause, "rule": self.rule, "racer": self.racer, "text": self.text}
        return fields | {"place": self.place}


def rule_label(rule: ir.Rule, lang: str) -> str:
    return f"{rule.number} {rule.names.get(lang, rule.name)}".strip()


class Narrator:
    def __init__(self, outcome: Outcome, lang: str = "en", blank: str = "") -> None:
        """A racer with no power goes by the language's word for one, unless `blank` is given."""
        self._outcome, self._lang = outcome, lang
        race = outcome.names.race
        self.racers = racer_names(race, lang, outcome.names.racers, blank)
        players = race.program.policies.decider_type.options
        # Racers and players as they are shown, by the names that a case gives them.
        self.shown = dict(zip(outcome.names.racers, self.racers, strict=True))
        self.shown |= {player: race.program.word(player, lang) for player in players}
        self._lines: dict[Step, Line] = {}

    def lines(self) -> list[Line]:
        self._lines = {}
        for step in self._outcome.trace.shown():
            cause = self._lines[step.cause] if step.cause else None
            place = step.clause.place if step.clause and step.kind not in ("skipped", "capped") else step.rule.place
            self._lines[step] = Line(
                number=len(self._lines) + 1,
                cause=cause.number if cause else None,
                depth=cause.depth + 1 if cause else 0,
                rule=rule_label(step.rule, self._lang),
                racer=None if step.owner == ir.NOBODY else self._outcome.names.racers[step.owner],
                text=_DOUBLED_DOT.sub(".", polished(self._lang, self._text(step))),
                place=f"{short_path(place.path)}:{place.line}",
                step=step,
            )
        return list(self._lines.values())

    def opens_with_its_rule(self, step: Step) -> bool:
        """`{me}` is nobody in a rule of the game, such as a twist, so the rule itself is named."""
        is_a_rules = step.kind == "told" and step.clause is not None and step.owner == ir.NOBODY
        return is_a_rules and self._parts(step)[:2] == ("", ir.Constant(ir.RACER, ir.NOBODY))

    def _parts(self, step: Step) -> tuple[str | ir.Constant, ...]:
        return step.parts.get(self._lang) or step.parts.get("en") or next(iter(step.parts.values()))

    def _text(self, step: Step) -> str:
        if step.kind == "told":
            parts = self._parts(step)
            if self.opens_with_its_rule(step):
                parts = (self._power(step), *parts[2:])
            return "".join(map(self.part, parts))
        decider, choice = map(self.part, step.parts.get("", ("", "")))
        repeated = 0
        if step.repeats:
            since = self._outcome.trace.steps[step.repeats.first_step :]
            repeated = next((self._lines[each].number for each in since if each in self._lines), len(self._lines))
        return phrase(self._lang, step.kind, decider=decider, choice=choice, power=self._power(step), step=repeated)

    def _power(self, step: Step) -> str:
        if step.owner != ir.NOBODY:
            return phrase(self._lang, "power", owner=self.racers[step.owner])
        rule = step.clause.rule if step.clause else step.rule
        return rule.names.get(self._lang, rule.name)

    def part(self, part: str | ir.Constant) -> str:
        if isinstance(part, str):
            return part
        if part.type in (ir.RACER, ir.RACERS):
            group = part.value if part.type == ir.RACERS else 0 if part.value == ir.NOBODY else 1 << part.value
            names = [name for seat, name in enumerate(self.racers) if group >> seat & 1]
            return listed(names, phrase(self._lang, "and")) or phrase(self._lang, "nobody")
        if part.type == ir.CARD:
            if part.value == ir.NO_CARD:
                return phrase(self._lang, "no card")
            return self._outcome.names.race.program.card_name(part.value, self._lang)
        if part.type == ir.TRUTH:
            return phrase(self._lang, "yes" if part.value else "no")
        if part.type.options:
            return self._outcome.names.race.program.word(part.type.options[part.value], self._lang)
        return str(part.value)
