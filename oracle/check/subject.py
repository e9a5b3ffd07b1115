"""What a check is about: which cards are new, and what they are checked against."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from oracle.engine.budget import Budget
from oracle.engine.race import Race
from oracle.engine.rulesets import Ruleset
from oracle.language import ir
from oracle.language.errors import BadInput
from oracle.language.footprints import is_a_borrower, of_reaction, of_routine
from oracle.language.locations import rules_files
from oracle.language.program import Program, Track
from oracle.language.walking import nodes_with_definitions
from oracle.proofs.scopes import Scope

_DEEP_PLAY, _DEEP_STEPS = 8, 8


@dataclass(eq=False)
class Subject:
    program: Program
    # The new cards and rules. With none, the game itself is checked.
    new: tuple[ir.Rule, ...]
    new_tracks: tuple[Track, ...]
    pool: tuple[int, ...]
    tracks: tuple[Track, ...]
    budget: Budget = field(default_factory=Budget)
    deep: bool = False
    # Where the program came from, if its other editions and readings can be loaded.
    ruleset: Ruleset | None = None
    paths: tuple[Path, ...] = ()

    @classmethod
    def of(
        cls,
        program: Program,
        paths: Sequence[Path],
        cards: str | None = None,
        tracks: Sequence[str] = (),
        *,
        deep: bool = False,
        effort: float = 1,
        ruleset: Ruleset | None = None,
    ) -> Subject:
        files = {file.resolve() for path in paths for file in rules_files(path)}

        def is_new(rule: ir.Rule) -> bool:
            return Path(rule.place.path).resolve() in files

        new = tuple(filter(is_new, (*program.cards, *program.rules)))
        new_tracks = tuple(track for track in program.tracks if is_new(track.rule))
        if paths and not new and not new_tracks:
            raise BadInput(f"{paths[0]}: there is no card, rule or track here to check")
        pool = set(range(len(program.cards)))
        if cards is not None:
            pool = {program.card_named(name.strip()) for name in cards.split(",") if name.strip()}
        pool = _with_lenders(program, pool | {rule.card for rule in new}) - {ir.NO_CARD}
        chosen = [program.track_named(name.strip()) for names in tracks for name in names.split(",")]
        kept = tuple(track for track in program.tracks if track in chosen or not chosen)
        budget = Budget().times(steps=effort * (_DEEP_STEPS if deep else 1), play=_DEEP_PLAY if deep else 1)
        return cls(program, new, new_tracks, tuple(sorted(pool)), kept, budget, deep, ruleset, tuple(paths))

    def under(self, program: Program) -> Subject:
        """The plain check of the same cards, by another edition or reading."""
        names = {self.program.card_name(card) for card in self.pool}
        plain = Subject.of(program, self.paths, None, [track.name for track in self.tracks])
        return replace(plain, pool=tuple(card.card for card in program.cards if card.name in names))

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.program, self.tracks, self.pool)

    @property
    def is_the_box(self) -> bool:
        return not (self.new or self.new_tracks)

    @property
    def is_of_cards_alone(self) -> bool:
        """If not, any line-up may hold something new."""
        return bool(self.new) and not self.new_tracks and all(rule.card != ir.NO_CARD for rule in self.new)

    @cached_property
    def cards(self) -> tuple[ir.Rule, ...]:
        """The cards under examination: the new ones, or with nothing new, all that are in play."""
        return tuple(
            card for card in map(self.program.cards.__getitem__, self.pool) if card in self.new or self.is_the_box
        )

    @cached_property
    def examined(self) -> tuple[ir.Rule, ...]:
        """With the new rules that are nobody's power, and so act in every race."""
        return *self.cards, *(rule for rule in self.new if rule.card == ir.NO_CARD and self.reactions_of(rule))

    @property
    def claimants(self) -> list[tuple[str, tuple[ir.Rule, ...]]]:
        """Of whom a claim is made: of each new card or rule by its name, or with no name of all the cards at once."""
        return [("", self.examined)] if self.is_the_box else [(rule.name, (rule,)) for rule in self.examined]

    def reactions_of(self, *rules: ir.Rule) -> list[ir.Reaction]:
        return [reaction for reaction in self.program.reactions if reaction.clause.rule in rules]

    @cached_property
    def powers(self) -> list[int]:
        return [card for card in self.pool if self.reactions_of(self.program.cards[card])]

    @cached_property
    def plain(self) -> list[int]:
        """The cards without a power. A game that has some needs no blanks to fill a table."""
        return [card for card in self.pool if card not in self.powers]

    @cached_property
    def _traces(self) -> dict[ir.Variable, set[int]]:
        """The game's variables that only new cards change, each with those cards."""
        program, writers = self.program, dict[ir.Variable, set[int]]()
        usual = of_routine(program.policies.start).writes | of_routine(program.policies.turn).writes
        for reaction in (each for each in program.reactions if each.clause.rule.card != ir.NO_CARD):
            for variable in of_reaction(reaction, program).writes - usual:
                writers.setdefault(variable, set()).add(reaction.clause.rule.card)
        new = {rule.card for rule in self.new}
        return {each: cards for each, cards in writers.items() if each.card == ir.NO_CARD and cards <= new}

    def lacks_its_cause(self, race: Race) -> bool:
        """Whether it holds what a new card left behind, such as a racer who is turned round, without that card."""
        return self.is_of_cards_alone and any(
            cards.isdisjoint(race.cards) and {*race.state[variable.offset :][: variable.size]} != {variable.initial}
            for variable, cards in self._traces.items()
        )

    def names(self, cards: set[int] | frozenset[int]) -> tuple[str, ...]:
        """New ones first."""
        rules = (self.program.cards[card] for card in sorted(cards - {ir.NO_CARD}))
        return tuple(rule.name for rule in sorted(rules, key=lambda rule: rule not in self.new))

    @cached_property
    def printed(self) -> Program | None:
        """The game without the new files, if it stands without them."""
        if self.ruleset is None or not self.paths:
            return None
        try:
            return replace(
                self.ruleset, extra=tuple(each for each in self.ruleset.extra if each not in self.paths)
            ).program
        except BadInput:
            return None


def _with_lenders(program: Program, pool: set[int]) -> set[int]:
    """A card whose power one of them may take by name is in play too."""
    named = set()
    for reaction in program.reactions:
        if (rule := reaction.clause.rule).card in (ir.NO_CARD, *pool) and is_a_borrower(program, rule):
            footprint = of_reaction(reaction, program)
            parts = nodes_with_definitions((reaction.body, *(action.body for action in footprint.calls)))
            named |= {part.value for part in parts if isinstance(part, ir.Constant) and part.type == ir.CARD}
            named |= {each.initial for each in footprint.reads if each.range.type == ir.CARD}
    return pool if named <= pool else _with_lenders(program, pool | named)
