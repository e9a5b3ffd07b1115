"""Which rules to play by, kept so that their other editions and readings can be loaded too."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from oracle.language.errors import BadInput, unknown
from oracle.language.loader import load
from oracle.language.program import Program
from oracle.language.resources import DEFAULT_GAME


@dataclass(frozen=True)
class Ruleset:
    game: str = DEFAULT_GAME
    edition: str | None = None
    readings: Mapping[str, str] = field(default_factory=dict)
    extra: tuple[Path, ...] = ()
    # Files whose cards and rules take the place of those with the same names.
    revised: tuple[Path, ...] = ()

    @cached_property
    def program(self) -> Program:
        return load(self.game, self.edition, self.readings, self.extra, self.revised)

    @property
    def switched(self) -> dict[str, str]:
        """The readings that were asked for, as the rules spell them."""
        asked = set(map(str.lower, self.readings))
        return {name: value for name, value in self.program.readings.items() if name in asked}

    def require_language(self, lang: str) -> None:
        rules = (*self.program.rules, *self.program.cards)
        languages = {"en", *(code for rule in rules for code in (*rule.texts, *rule.names))}
        if lang not in languages:
            raise BadInput(unknown("language", lang, sorted(languages)))

    @cached_property
    def variants(self) -> dict[str, Program]:
        """The rules that are one switch away, by the option that switches to them."""
        found = {}
        seen: dict[tuple[str, ...], bytes] = {}
        for option, ruleset in self.switches():
            try:
                found[option] = load(self.game, ruleset.edition, ruleset.readings, self.extra, self.revised, seen)
            except BadInput:
                # A card of the user's may be written for one edition only.
                continue
        return found

    def switches(self) -> Iterator[tuple[str, Ruleset]]:
        for edition in self.program.editions:
            if edition != self.program.edition:
                yield f"--edition {edition}", replace(self, edition=edition)
        for name, values in self.program.reading_options.items():
            for value in values:
                if value != self.program.readings[name]:
                    yield f"--reading {name}={value}", replace(self, readings={**self.readings, name: value})
