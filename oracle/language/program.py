"""A whole game, checked and ready to run under one edition and one set of readings."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from oracle.language import ir
from oracle.language.errors import BadInput, unknown
from oracle.language.text import name_key

BLANK = "Blank"
MOST_PLAYERS = 16


@dataclass(eq=False)
class Track:
    rule: ir.Rule
    markings: dict[str, dict[int, int]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.rule.name


@dataclass(eq=False)
class Policies:
    """What the kernel asks of a game. Each is set by a `policy` line in one of its rules."""

    # Within a moment racers react clockwise from `first`, and the game's own rules before or after them.
    first: ir.Definition
    board_first: bool
    order_rule: ir.Rule
    # Whether conditions are tested as a moment begins, rather than when each reaction's turn comes.
    latched: bool
    # Whether a clause is skipped when it began further up its chain, for the same racer in the same state.
    skip_repeats: bool
    loop_rule: ir.Rule
    # Each takes a racer. It has the power of every card in `powers`, while `awake` holds.
    powers: tuple[ir.Definition, ...]
    awake: ir.Definition
    # Raised with a power's owner once that power has had an effect.
    happening: ir.Event
    happening_rule: ir.Rule
    # `start` opens a race, `resume` takes one up from a laid-out position, `turn` plays one turn.
    start: ir.Action
    resume: ir.Action
    turn: ir.Action
    # Where players are not racers: the one to move, as a value of a kind. Every question is then put to one of them.
    player: ir.Definition | None = None
    # How well it goes for one who decides, if simulated players are not to go by their lead on the track.
    standing: ir.Definition | None = None
    # The rule that caps how often a power begins in a turn. The counters are on the clauses.
    cap_rule: ir.Rule | None = None

    @property
    def decider_type(self) -> ir.Type:
        return self.player.body.type if self.player else ir.RACER


@dataclass(eq=False)
class Series:
    """What only the rules of `rules/series/` know, by wording."""

    players: ir.Type
    variables: dict[str, ir.Variable]
    terms: dict[str, ir.Definition]
    actions: dict[str, ir.Action]


@dataclass(eq=False)
class Program:
    name: str
    folder: str
    seats: range
    edition: str
    editions: tuple[str, ...]
    readings: dict[str, str]
    tracks: tuple[Track, ...]
    rules: tuple[ir.Rule, ...]
    cards: tuple[ir.Rule, ...]
    variables: tuple[ir.Variable, ...]
    reactions: tuple[ir.Reaction, ...]
    policies: Policies
    promises: tuple[ir.Promise, ...]
    edges: tuple[ir.Edge, ...]
    series: Series
    # The game's own definitions and actions, by wording, as in `entries for (number) players`.
    terms: dict[str, ir.Definition] = field(default_factory=dict)
    actions: dict[str, ir.Action] = field(default_factory=dict)
    # The values that each reading can take.
    reading_options: dict[str, list[str]] = field(default_factory=dict)
    # The game's name in other languages.
    names: dict[str, str] = field(default_factory=dict)
    # The translations of variables and of the values of kinds, by the key of the English word and then by language.
    words: dict[str, dict[str, str]] = field(default_factory=dict)
    # Only a program that the checker has instrumented has any.
    monitors: tuple[ir.Monitor, ...] = ()

    def __repr__(self) -> str:
        # The default would print the whole IR, which runs to megabytes.
        return f"<{self.name}, edition {self.edition}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis prints a dataclass field by field unless it has this."""
        printer.text(repr(self))

    @property
    def twists(self) -> tuple[ir.Rule, ...]:
        """The house rules that have a card of their own. They are among `rules` too."""
        return tuple(rule for rule in self.rules if rule.is_twist)

    @cached_property
    def initial_state(self) -> tuple[int, ...]:
        return tuple(variable.initial for variable in self.variables for _ in range(variable.size))

    @cached_property
    def whole_turn(self) -> ir.Action:
        """The game's own turn, and around it the order of play among team-mates."""
        parts = (self.series.actions["open turn"], self.policies.turn, self.series.actions["close turn"])
        return ir.Action("a whole turn", (), tuple(ir.Call(part, ()) for part in parts), 0)

    @cached_property
    def listeners(self) -> dict[ir.Event, dict[int, list[ir.Reaction]]]:
        """Reactions by event, then by card; the game's own are under NO_CARD."""
        table: dict[ir.Event, dict[int, list[ir.Reaction]]] = {}
        for reaction in self.reactions:
            table.setdefault(reaction.event, {}).setdefault(reaction.clause.rule.card, []).append(reaction)
        return table

    @cached_property
    def reaction_order(self) -> dict[ir.Reaction, int]:
        return {reaction: at for at, reaction in enumerate(self.reactions)}

    @cached_property
    def _cards_by_key(self) -> dict[str, int]:
        return {name_key(name): card.card for card in self.cards for name in (*card.names.values(), card.name)}

    def card_named(self, name: str) -> int:
        """Matches in any case, with or without accents and dots, in every language that the card has."""
        key = name_key(name)
        if key in self._cards_by_key:
            return self._cards_by_key[key]
        if key.rstrip("0123456789") == name_key(BLANK):
            return ir.NO_CARD
        known = [name for card in self.cards for name in (card.name, *card.names.values())]
        raise BadInput(unknown("card", name, [*known, BLANK]))

    def card_name(self, card: int, lang: str = "") -> str:
        return BLANK if card == ir.NO_CARD else self.cards[card].names.get(lang, self.cards[card].name)

    @property
    def seats_text(self) -> str:
        return f"{self.seats[0]} to {self.seats[-1]}" if len(self.seats) > 1 else str(self.seats[0])

    def word(self, english: str, lang: str) -> str:
        return self.words.get(name_key(english), {}).get(lang, english)

    @cached_property
    def table_variables(self) -> tuple[ir.Variable, ...]:
        """What a position holds in this game, beside spaces, trips, bronze and the cards' memory."""
        return tuple(variable for variable in self.variables if variable.on_table)

    @cached_property
    def laws(self) -> tuple[ir.Promise, ...]:
        """The promises that say what is always so. A position that breaks one is not legal."""
        return tuple(promise for promise in self.promises if promise.always)

    @cached_property
    def has_a_table(self) -> bool:
        """Whether its positions hold more than a verifier could go through one by one."""
        return any(variable.indices for variable in self.table_variables)

    @cached_property
    def race_promises(self) -> tuple[ir.Promise, ...]:
        """The promises of the game's own rules that are proved for whole races, by induction."""
        own = (promise for promise in self.promises if promise.rule.card == ir.NO_CARD)
        return tuple(each for each in own if self.has_a_table or each.always or each.lowers or each.measures)

    def track_named(self, name: str) -> Track:
        for track in self.tracks:
            if name_key(name) in map(name_key, (track.name, *track.rule.names.values())):
                return track
        raise BadInput(unknown("track", name, [track.name for track in self.tracks]))

    @cached_property
    def _own_variables(self) -> dict[str, ir.Variable]:
        return {each.name: each for each in reversed(self.variables) if each.card == ir.NO_CARD and not each.of_series}

    def variable_if_any(self, name: str) -> ir.Variable | None:
        return self._own_variables.get(name)

    def variable_named(self, name: str) -> ir.Variable:
        if variable := self.variable_if_any(name):
            return variable
        raise BadInput(f"{self.name} has no variable `{name}`; a game gets it by importing the `race` vocabulary")
