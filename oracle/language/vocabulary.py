"""The wordings that a game has declared, and the names that are in scope at one place."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

from oracle.language import ir
from oracle.language.effort import Efforts, Part
from oracle.language.errors import Mistake, Place
from oracle.language.locations import short_path
from oracle.language.resources import SERIES
from oracle.language.syntax import Node, Source
from oracle.language.words import Name, Pattern, Words

Meaning = TypeVar("Meaning")


class Lazy(Generic[Meaning]):
    """Built at first use, so that declarations may come in any order."""

    def __init__(self, place: Place, build: Callable[[], Meaning]) -> None:
        self._place = place
        self._build = build
        self._built: list[Meaning] = []
        self._building = False
        self._mistake: Mistake | None = None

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


class Phrasebook(Generic[Meaning]):
    """Wordings of one sort. Those declared in a card belong to that card alone."""

    def __init__(self, sort: str) -> None:
        self.sort = sort
        self._shelves: dict[int, dict[tuple[object, ...], Wording[Meaning]]] = {}
        # By card, then by a word that the wording cannot do without. Each has its rank among the visible ones.
        self._indexes: dict[int, dict[str, list[tuple[int, Wording[Meaning]]]]] = {}

    def add(self, pattern: Pattern, meaning: Meaning, place: Place | None = None, card: int = ir.NO_CARD) -> None:
        if card == ir.NO_CARD:
            self._indexes.clear()
        self._indexes.pop(card, None)
        shelf = self._shelves.setdefault(card, {})
        if place and (earlier := shelf.get(pattern.shape)):
            where = f"at {short_path(earlier.place.path)}:{earlier.place.line}" if earlier.place else "by the language"
            raise Mistake(place, f"`{pattern}` is already declared {where}; remove one, or reword it")
        shelf[pattern.shape] = Wording(pattern, meaning, place)
        if turned := pattern.turned():
            shelf.setdefault(turned.shape, Wording(turned, meaning, place))

    def declared(self, pattern: Pattern, card: int = ir.NO_CARD) -> Wording[Meaning] | None:
        return self._shelves.get(card, {}).get(pattern.shape)

    def visible(self, card: int) -> Iterator[Wording[Meaning]]:
        for shelf in dict.fromkeys((card, ir.NO_CARD)):
            yield from self._shelves.get(shelf, {}).values()

    def candidates(self, words: Words, card: int) -> list[Wording[Meaning]]:
        """Those whose own words all occur in the phrase, the wordiest first."""
        present = frozenset(word.text for word in words)
        index = self._index(card if card in self._shelves else ir.NO_CARD)
        fitting = {rank: each for word in present for rank, each in index.get(word, ()) if each.pattern.fits(present)}
        return [fitting[rank] for rank in sorted(fitting)]

    def _index(self, card: int) -> dict[str, list[tuple[int, Wording[Meaning]]]]:
        if card not in self._indexes:
            index = self._indexes[card] = {}
            for rank, wording in enumerate(sorted(self.visible(card), key=lambda each: -len(each.pattern.literals))):
                # The longest word is a fair guess at the rarest.
                for form in max(wording.pattern.literals, key=lambda forms: len(forms[0])):
                    index.setdefault(form, []).append((rank, wording))
        return self._indexes[card]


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
    kinds: dict[Name, ir.Type] = field(default_factory=dict)
    series_kinds: dict[Name, ir.Type] = field(default_factory=dict)
    # The policies that statements need: a die's faces, the racer from whom `for each` starts, and who decides.
    die: Lazy[ir.Range] | None = None
    first: Lazy[ir.Definition] | None = None
    player: Lazy[ir.Definition] | None = None
    # Which rule declares each definition, by its place.
    definers: dict[Place | None, ir.Rule] = field(default_factory=dict)
    raised: set[tuple[ir.Event, ir.Mode]] = field(default_factory=set)
    edges: list[ir.Edge] = field(default_factory=list)
    # How many stretches of words have been tried as terms, in the statement that is being read.
    tries: int = 0
    # The entries of all the variables so far.
    cells: int = 0

    @contextmanager
    def afresh(self) -> Iterator[None]:
        tries, self.tries = self.tries, 0
        try:
            yield
        finally:
            self.tries = tries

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


@dataclass
class Scope:
    vocabulary: Vocabulary
    source: Source
    rule: ir.Rule
    frame: Frame = field(default_factory=Frame)
    names: dict[Name, ir.Expression] = field(default_factory=dict)

    @property
    def kinds(self) -> dict[Name, ir.Type]:
        return self.vocabulary.kinds | self.vocabulary.series_kinds if self.rule.of_series else self.vocabulary.kinds

    def nested(self) -> Scope:
        return Scope(self.vocabulary, self.source, self.rule, self.frame, dict(self.names))

    def fresh(self) -> Scope:
        return Scope(self.vocabulary, self.source, self.rule)

    def declare(self, name: Name, type: ir.Type) -> ir.Local:
        local = ir.Local(type, self.frame.size)
        self.frame.size += 1
        self.names[name] = local
        return local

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
