"""The wordings that a game has declared, and the names that are in scope at one place."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from os.path import dirname
from typing import Any, Generic, Literal, TypeVar

from oracle.language import ir
from oracle.language.effort import Efforts, Part
from oracle.language.errors import Mistake, Place
from oracle.language.locations import short_path
from oracle.language.resources import SERIES
from oracle.language.syntax import Node, Source
from oracle.language.words import Name, Pattern, Words

Meaning = TypeVar("Meaning")
# How a line is being read: by the game's own wordings alone, or with the everyday ones too. See `leniency.py`.
Manner = Literal["", "strict", "everyday"]


class Lazy(Generic[Meaning]):
    """Built at first use, so that declarations may come in any order."""

    def __init__(self, place: Place, build: Callable[[], Meaning]) -> None:
        self._place = place
        self._build = build
        self._built: list[Meaning] = []
        self._building = False
        self._mistake: Mistake | None = None

    @property
    def is_built(self) -> bool:
        return bool(self._built)

    def __call__(self) -> Meaning:
        if self._mistake:
            raise self._mistake.with_traceback(None)
        if not self._built:
            if self._building:
                raise Mistake(
                    self._place, "this is defined in terms of itself, so it would never finish; use other terms"
                )
            self._building = True
            try:
                self._built.append(self._build())
            except Mistake as mistake:
                self._mistake = mistake
                raise
            except RecursionError:
                self._mistake = Mistake(self._place, "this is built on too many layers of actions or terms; use fewer")
                raise self._mistake from None
            finally:
                self._building = False
        return self._built[0]


@dataclass
class Wording(Generic[Meaning]):
    pattern: Pattern
    meaning: Meaning
    place: Place | None
    is_everyday: bool = False


class Phrasebook(Generic[Meaning]):
    """Wordings of one sort. Those declared in a card belong to that card alone."""

    def __init__(self, sort: str) -> None:
        self.sort = sort
        # Whether the everyday wordings are visible.
        self.is_open = False
        # An everyday wording is built on those before it alone. Else merely trying the later ones would go in circles.
        self.horizon: Place | None = None
        self._shelves: dict[int, dict[tuple[object, ...], Wording[Meaning]]] = {}
        # By card, then by a word that the wording cannot do without. Each has its rank among the visible ones.
        self._indexes: dict[tuple[int, bool], dict[str, list[tuple[int, Wording[Meaning]]]]] = {}

    def add(self, pattern: Pattern, meaning: Meaning, place: Place | None = None, card: int = ir.NO_CARD) -> None:
        if card in (ir.NO_CARD, ir.EVERYDAY):
            self._indexes.clear()
        for is_open in (False, True):
            self._indexes.pop((card, is_open), None)
        shelf = self._shelves.setdefault(card, {})
        if card == ir.EVERYDAY:
            # Several may be worded alike, for different clauses.
            for form in filter(None, (pattern, pattern.turned())):
                shelf[len(shelf),] = Wording(form, meaning, place, is_everyday=True)
            return
        if place and (earlier := shelf.get(pattern.shape)):
            where = f"at {short_path(earlier.place.path)}:{earlier.place.line}" if earlier.place else "by the language"
            raise Mistake(place, f"`{pattern}` is already declared {where}; remove one, or reword it")
        shelf[pattern.shape] = Wording(pattern, meaning, place)
        if turned := pattern.turned():
            shelf.setdefault(turned.shape, Wording(turned, meaning, place))

    def declared(self, pattern: Pattern, card: int = ir.NO_CARD) -> Wording[Meaning] | None:
        return self._shelves.get(card, {}).get(pattern.shape)

    def visible(self, card: int) -> Iterator[Wording[Meaning]]:
        for shelf in dict.fromkeys((card, ir.NO_CARD, *[ir.EVERYDAY] * self.is_open)):
            yield from self._shelves.get(shelf, {}).values()

    def candidates(self, words: Words, card: int) -> list[Wording[Meaning]]:
        """Those whose own words all occur in the phrase, the wordiest first."""
        present = frozenset(word.text for word in words)
        index = self._index(card if card in self._shelves else ir.NO_CARD)
        fitting = {rank: each for word in present for rank, each in index.get(word, ()) if each.pattern.fits(present)}
        found = [fitting[rank] for rank in sorted(fitting)]
        return [each for each in found if not (self.horizon and each.is_everyday and self._is_beyond(each.place))]

    def _is_beyond(self, place: Place | None) -> bool:
        if place is None or self.horizon is None or dirname(place.path) != dirname(self.horizon.path):
            return False
        return (place.path, place.line) >= (self.horizon.path, self.horizon.line)

    def _index(self, card: int) -> dict[str, list[tuple[int, Wording[Meaning]]]]:
        if (key := (card, self.is_open)) not in self._indexes:
            index = self._indexes[key] = {}
            for rank, wording in enumerate(sorted(self.visible(card), key=lambda each: -len(each.pattern.literals))):
                # The longest word is a fair guess at the rarest.
                for form in max(wording.pattern.literals, key=lambda forms: len(forms[0])):
                    index.setdefault(form, []).append((rank, wording))
        return self._indexes[key]


@dataclass(frozen=True)
class Former:
    """What one racer's entry of a variable held just before an event, in terms of the event's fields."""

    variable: ir.Variable
    racer: ir.Expression
    value: ir.Expression


@dataclass(frozen=True)
class Trigger:
    """An event as one wording presents it: which locals its slots mean, and when it applies."""

    event: ir.Event
    slots: tuple[ir.Local, ...]
    names: dict[Name, ir.Expression]
    locals: int
    # Slots that the event does not fill; the reaction has to give their value.
    given: frozenset[int] = frozenset()
    bindings: tuple[ir.Assign, ...] = ()
    guards: tuple[ir.Expression, ...] = ()
    derived: bool = False
    # The one sort of clause that the wording is for, if not all.
    mode: ir.Mode | None = None
    former: tuple[Former, ...] = ()
    # Whether the racer in its first slot still has its power for it, although it has just left the track.
    is_parting: bool = False


@dataclass(frozen=True)
class Context:
    """A sort of clause, as an `only` or `never` line names it. With no event, it is any of that mode."""

    mode: ir.Mode
    event: ir.Event | None
    heading: str
    # For a `never`: where the action would work.
    advice: str = ""
    # A clause on this event moves here, if it has no other use than the action.
    stands_for: ir.Event | None = None


@dataclass
class Applicability:
    only: list[Context] = field(default_factory=list)
    never: list[Context] = field(default_factory=list)
    # Of the action's slots.
    needs: ir.Definition | None = None
    # The slots whose racer has to be on the track.
    running: set[int] = field(default_factory=set)


Builder = Callable[..., ir.Expression]


@dataclass
class Vocabulary:
    seats: int
    card_count: int
    # The people at the table, for the series to put its questions to.
    players: ir.Type
    expressions: Phrasebook[Builder] = field(default_factory=lambda: Phrasebook("term"))
    actions: Phrasebook[Lazy[ir.Action]] = field(default_factory=lambda: Phrasebook("action"))
    events: Phrasebook[Lazy[Trigger]] = field(default_factory=lambda: Phrasebook("event"))
    values: Phrasebook[Lazy[Trigger]] = field(default_factory=lambda: Phrasebook("value"))
    # Each is an action of one `set`, which is never run.
    lasting: Phrasebook[Lazy[ir.Action]] = field(default_factory=lambda: Phrasebook("lasting effect"))
    # By first word.
    synonyms: dict[str, list[tuple[Pattern, Name]]] = field(default_factory=dict)
    # Words such as `as the turn began`, and for each variable that they look back on, what to read in its place.
    hindsights: dict[Name, Lazy[dict[ir.Variable, Lazy[ir.Definition]]]] = field(default_factory=dict)
    # The words of the wordings that a user has declared, by shelf. No synonym touches them.
    own_words: dict[int, set[str]] = field(default_factory=dict)
    # Declares the everyday wordings, which is put off until a line needs them.
    undeclared: list[Callable[[], None]] = field(default_factory=list)
    # The places of the triggers that clauses use.
    heeded: set[Place | None] = field(default_factory=set)
    tags: set[str] = field(default_factory=set)
    # The memories of each card, by their whole wording, and the wordings that its `set` and `add` lines name.
    memories: dict[tuple[int, Name], Lazy[ir.Variable]] = field(default_factory=dict)
    assigned: set[tuple[int, Name]] = field(default_factory=set)
    applicability: dict[ir.Action, Applicability] = field(default_factory=dict)
    # What cards and twists mean by a wording of the game's, by its place.
    overrides: dict[Place | None, Builder] = field(default_factory=dict)
    # The rule that declares each variable, event, action and definition that has been built.
    owners: dict[object, ir.Rule] = field(default_factory=dict)
    kinds: dict[Name, ir.Type] = field(default_factory=dict)
    series_kinds: dict[Name, ir.Type] = field(default_factory=dict)
    # The policies that statements need: a die's faces, the racer from whom `for each` starts, and who decides.
    die: Lazy[ir.Range] | None = None
    first: Lazy[ir.Definition] | None = None
    player: Lazy[ir.Definition] | None = None
    awake: Lazy[ir.Definition] | None = None
    # An event that comes round in every turn.
    lull: Lazy[ir.Event] | None = None
    # Of a racer and a number: what changes a die that a card rolls, and what tells of it.
    side_roll: Lazy[tuple[ir.Event, ir.Event]] | None = None
    # Which rule declares each definition, by its place.
    definers: dict[Place | None, ir.Rule] = field(default_factory=dict)
    raised: set[tuple[ir.Event, ir.Mode]] = field(default_factory=set)
    edges: list[ir.Edge] = field(default_factory=list)
    # How many stretches of words have been tried as terms, in the statement that is being read.
    tries: int = 0
    # The entries of all the variables so far.
    cells: int = 0
    # Whether any wording for racers of a group has been read yet. Until then, none is looked for.
    has_picks: bool = False
    manner: Manner = ""
    # Whether a phrase that cannot be read is worth a message. Not while there is another manner to try.
    explains: bool = True

    @property
    def books(self) -> tuple[Phrasebook[Any], ...]:
        return self.expressions, self.actions, self.events, self.values, self.lasting

    @property
    def is_open(self) -> bool:
        return self.manner == "everyday"

    @contextmanager
    def afresh(self, manner: Manner = "", *, explains: bool = True) -> Iterator[None]:
        before = self.tries, self.manner, self.explains
        while manner == "everyday" and self.undeclared:
            self.undeclared.pop()()
        self._set(0, manner, explains)
        try:
            yield
        finally:
            self._set(*before)

    @contextmanager
    def up_to(self, horizon: Place | None) -> Iterator[None]:
        before = self.expressions.horizon
        try:
            for book in self.books:
                book.horizon = horizon
            yield
        finally:
            for book in self.books:
                book.horizon = before

    def _set(self, tries: int, manner: Manner, explains: bool) -> None:
        self.tries, self.manner, self.explains = tries, manner, explains
        if self.expressions.is_open != (manner == "everyday"):
            for book in self.books:
                book.is_open = self.is_open

    @cached_property
    def efforts(self) -> Efforts:
        return Efforts(self.seats)

    def all_of(self, type: ir.Type) -> ir.Range:
        """Every value of a type that has few, without nobody and no card."""
        sizes = {ir.TRUTH: 2, ir.RACER: self.seats, ir.RACERS: 1 << self.seats, ir.CARD: self.card_count}
        return ir.Range(type, 0, sizes.get(type, len(type.options)) - 1)


@dataclass
class Frame:
    """The locals of one action, definition or reaction."""

    size: int = 0
    changeable: set[int] = field(default_factory=set)
    # The trigger's names that are a memory's too.
    clashes: set[Name] = field(default_factory=set)


@dataclass
class Scope:
    vocabulary: Vocabulary
    source: Source
    rule: ir.Rule
    frame: Frame = field(default_factory=Frame)
    names: dict[Name, ir.Expression] = field(default_factory=dict)
    # What everyday words such as `them` point back to.
    echoes: dict[Name, ir.Expression] = field(default_factory=dict)
    # The latest that were rolled.
    dice: tuple[ir.Expression, ...] = ()

    @property
    def kinds(self) -> dict[Name, ir.Type]:
        return self.vocabulary.kinds | self.vocabulary.series_kinds if self.rule.of_series else self.vocabulary.kinds

    def nested(self) -> Scope:
        return Scope(
            self.vocabulary, self.source, self.rule, self.frame, dict(self.names), dict(self.echoes), self.dice
        )

    def fresh(self) -> Scope:
        return Scope(self.vocabulary, self.source, self.rule, echoes=dict(self.echoes))

    def declare(self, name: Name, type: ir.Type) -> ir.Local:
        self.names[name] = local = self.spare(type)
        return local

    def spare(self, type: ir.Type) -> ir.Local:
        """A local that has no name."""
        self.frame.size += 1
        return ir.Local(type, self.frame.size - 1)

    def echo_racer(self, racer: ir.Expression) -> None:
        self.echoes["that", "racer"] = self.echoes["them",] = racer

    def mistake(self, words: Words, message: str) -> Mistake:
        return Mistake(self.source.place(words[0].node, words[-1].node), message)

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Reads one statement or declaration. A mistake in it ends the `with` block, and no more."""
        with self.source.mistakes.noting(), self.vocabulary.afresh():
            yield

    def refuse_excess(self, node: Node, *parts: Part) -> None:
        # The loops of the series stop long before their ends, and the size of the deck is not a writer's mistake.
        if self.source.path.parent != SERIES:
            self.vocabulary.efforts.refuse_excess(self.source.place(node), *parts)

    def quote(self, words: Words) -> str:
        return self.source.text(words[0].node, words[-1].node)
