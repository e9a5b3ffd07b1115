"""Words what a case holds under `memory` and `state`."""

from __future__ import annotations

import re

from oracle.engine.cases import Json
from oracle.engine.outcome import Outcome
from oracle.wording.phrases import phrase
from oracle.wording.replies import colon
from oracle.wording.steps import Narrator

# The variables that the language makes itself, for a limit and for a cap. No rule declares them.
_COUNTER = re.compile(r"(uses|times this turn)( \d+)?")


class Memories:
    def __init__(self, outcome: Outcome, lang: str) -> None:
        self._program, self._lang = outcome.names.race.program, lang
        cards = {card.name: card.names.get(lang, card.name) for card in self._program.cards}
        # Cards, racers and players, by the names that a case gives them.
        self.shown = cards | Narrator(outcome, lang).shown

    def name(self, key: str) -> str:
        """Another card's variable is `Card: name`."""
        card, _, name = key.rpartition(": ")
        counter = _COUNTER.fullmatch(name)
        said = phrase(self._lang, counter[1]) + (counter[2] or "") if counter else self._program.word(name, self._lang)
        return f"{self.shown.get(card, card)}{colon(self._lang)}{said}" if card else said

    def value(self, value: Json) -> str:
        if isinstance(value, dict):
            entries = (f"{self.value(key)}: {self.value(entry)}" for key, entry in value.items())
            return f"({', '.join(entries)})"
        if isinstance(value, list):
            return " + ".join(map(self.value, value)) or phrase(self._lang, "nobody")
        if value is None or isinstance(value, bool):
            return phrase(self._lang, "nobody" if value is None else "yes" if value else "no")
        return self.shown.get(value) or self._program.word(value, self._lang) if isinstance(value, str) else str(value)
