"""Between the values of a race and the names that a case gives them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from oracle.engine.cases import Json
from oracle.engine.race import Race
from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.text import name_key


@dataclass
class Names:
    race: Race
    # The racers' names by seat: the cards' own, and blanks as the case numbers them.
    racers: list[str]

    def seat(self, name: str) -> int:
        key, cards = name_key(name), self.race.program.cards
        for seat, card in enumerate(self.race.cards):
            translations = cards[card].names.values() if card != ir.NO_CARD else ()
            if key in map(name_key, (self.racers[seat], *translations)):
                return seat
        raise BadInput(unknown("racer in this race called", name, self.racers))

    @property
    def deciders(self) -> Sequence[str]:
        """Who can be asked: the racers, unless the game has players apart from them."""
        return self.race.program.policies.decider_type.options or self.racers

    def decider(self, name: str) -> int:
        return self.value(self.race.program.policies.decider_type, name)

    def value(self, type: ir.Type, written: Json) -> int:
        if type == ir.NUMBER and isinstance(written, int) and not isinstance(written, bool):
            return written
        if type == ir.TRUTH and isinstance(written, bool):
            return int(written)
        if type in (ir.RACER, ir.CARD) and written is None:
            return ir.NOBODY
        if type == ir.RACERS and isinstance(written, list) and all(isinstance(name, str) for name in written):
            return sum({1 << self.seat(name) for name in written})
        if isinstance(written, str):
            if type == ir.RACER:
                return self.seat(written)
            if type == ir.CARD:
                return self.race.program.card_named(written)
            for value, option in enumerate(type.options):
                translations = self.race.program.words.get(name_key(option), {}).values()
                if name_key(written) in map(name_key, (option, *translations)):
                    return value
        wanted = {ir.TRUTH: "true or false", ir.RACERS: "a list of names"}.get(type, f"a {type.name}")
        raise BadInput(f"`{written}` should be {' or '.join(type.options) or wanted}")

    def written(self, type: ir.Type, value: int) -> Json:
        if type == ir.TRUTH:
            return bool(value)
        if type == ir.RACER:
            return None if value == ir.NOBODY else self.racers[value]
        if type == ir.CARD:
            return None if value == ir.NO_CARD else self.race.program.card_name(value)
        if type == ir.RACERS:
            return [name for seat, name in enumerate(self.racers) if value >> seat & 1]
        return type.options[value] if type.options else value
