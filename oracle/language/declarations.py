"""Enters what rules and cards declare into the vocabulary."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product, takewhile
from typing import Any, TypeVar

from lark import Tree

from oracle.language import ir
from oracle.language.amounts import AMOUNT, comes_to
from oracle.language.applicability import APPLYING, applicability
from oracle.language.demand import is_built_in
from oracle.language.errors import Mistake
from oracle.language.expressions import THEM, expression, phrase_words
from oracle.language.kernel import ME, conjunction, describe, number, operation
from oracle.language.ranges import MAX_CANDIDATES, initial_of, range_of, type_of
from oracle.language.statements import IT, Statements, tell
from oracle.language.syntax import Node, subtrees, tokens
from oracle.language.tags import add_marking_terms
from oracle.language.triggers import derived_trigger, event_trigger, mode_of
from oracle.language.variants import subject_of
from oracle.language.vocabulary import Former, Lazy, Scope, Trigger, Wording
from oracle.language.watchers import without_edges
from oracle.language.words import POSSESSIVE, Name, Pattern, Slot, normal, texts, words_of

Meaning = TypeVar("Meaning")

MAX_CELLS = 20_000
MAX_CELLS_IN_ALL = 200_000


def definition(name: str, body: Node, scope: Scope, slots: tuple[Slot, ...], wanted: ir.Type | None) -> ir.Definition:
    scope = _with_parameters(scope, slots)
    value = expression(body, scope, wanted)
    scope.refuse_excess(body, value)
    return ir.Definition(name, tuple(slot.type for slot in slots), value, scope.frame.size)


def _with_parameters(scope: Scope, slots: tuple[Slot, ...]) -> Scope:
    scope = scope.fresh()
    for slot in slots:
        scope.declare(slot.name, slot.type)
    return scope


def _apply(lazy: Lazy[ir.Definition], *arguments: ir.Expression) -> ir.Expression:
    body = lazy().body
    return body if isinstance(body, ir.Constant) else ir.Apply(body.type, lazy(), arguments)


def _measured(lazy: Lazy[ir.Definition], *arguments: ir.Expression) -> ir.Expression:
    """A wording with an `amount` holds if its number comes to that amount, and is not below 0."""
    measure = _apply(lazy, *(each for each in arguments if each.type != AMOUNT))
    fits = (comes_to(measure, each) for each in arguments if each.type == AMOUNT)
    return conjunction((operation(ir.TRUTH, ir.Op.LESS, number(-1), measure), *fits))


def is_default(node: Node) -> bool:
    return bool(subtrees(node, "by_default"))


def _shelf(node: Node, scope: Scope) -> int:
    """What the series declares by default is the game's to use and to replace."""
    if scope.rule.on_demand and not is_overriding(node):
        return ir.EVERYDAY
    return ir.NO_CARD if is_default(node) else scope.rule.shelf


def is_overriding(node: Node) -> bool:
    """Whether it changes what other rules mean, so that the game has to be read again once its rule is in demand."""
    return node.data == "policy" or bool(subtrees(node, "overriding"))


def _name(node: Node, scope: Scope) -> Name:
    return texts(phrase_words(node, scope))


def _pattern(node: Node, scope: Scope, at: int = 0) -> Pattern:
    parts: list[tuple[str, ...] | Slot] = []
    for child in subtrees(node, "pattern")[at].children:
        if not isinstance(child, Tree):
            parts.append((POSSESSIVE,))
        elif child.data == "slot":
            name, type = subtrees(child)
            # A range may use definitions that are not declared yet, so it is checked later.
            is_range = "to" in _name(type, scope)
            parts.append(Slot(_name(name, scope), ir.NUMBER if is_range else type_of(type, scope)))
        elif len(forms := tokens(child)) == 1:
            parts += [(word,) for word in normal(forms[0])]
        else:
            parts.append(tuple(word for form in forms for word in normal(form)))
    pattern = Pattern(parts)
    if not pattern.literals:
        raise scope.source.mistake(node, "a wording needs at least one word of its own")
    if not is_built_in(scope.rule) and not scope.rule.on_demand:
        words = (word for forms in pattern.literals for word in forms)
        scope.vocabulary.own_words.setdefault(scope.rule.shelf, set()).update(words)
    return pattern


@dataclass
class Declarations:
    variables: list[Lazy[ir.Variable]] = field(default_factory=list)
    markings: set[str] = field(default_factory=set)
    # By shelf.
    terms: dict[int, list[Lazy[ir.Definition]]] = field(default_factory=dict)
    actions: dict[int, list[Lazy[ir.Action]]] = field(default_factory=dict)
    # Everything is built in the end, used or not, so that no mistake lies hidden.
    pending: list[Lazy[Any]] = field(default_factory=list)
    # What is `kept between races` stays so in a rule that amends or replaces the one that says it.
    kept: set[object] = field(default_factory=set)

    def public(self) -> list[ir.Definition | ir.Action]:
        """What the game and the series declare for anyone to use."""
        shelves = (ir.NO_CARD, ir.SERIES)
        terms = [term() for shelf in shelves for term in self.terms.get(shelf, ())]
        return [*terms, *(action() for shelf in shelves for action in self.actions.get(shelf, ()))]

    def declare(self, node: Node, scope: Scope) -> None:
        """Declare what is `by default` after all else, the latest first."""
        book = scope.vocabulary.actions if node.data == "action" else scope.vocabulary.expressions
        if subtrees(node, "overriding") and not scope.rule.on_demand:
            raise scope.source.mistake(node, "only a rule that is imported `on demand` can be `overriding`")
        if is_default(node):
            if scope.rule.card != ir.NO_CARD:
                raise scope.source.mistake(node, "a card's wordings are its own, so none can be `by default`")
            if rival := book.declared(_pattern(node, scope)):
                return self._give_way(node, scope, rival)
        enter: Callable[[Node, Scope], None] = getattr(self, f"_{node.data}")
        enter(node, scope)

    def _give_way(self, node: Node, scope: Scope, rival: Wording[Any]) -> None:
        """The rules that lean on a default must be able to use what takes its place."""
        pattern, place = _pattern(node, scope), rival.place
        assert place is not None

        def check() -> None:
            if node.data == "definition":
                wanted = definition("", subtrees(node)[-1], scope, pattern.slots, None).body.type
            else:
                wanted = range_of(subtrees(node, "type")[0], scope, with_none=True).type
            given = rival.meaning(*(ir.Local(slot.type, at) for at, slot in enumerate(pattern.slots)))
            if given.type != wanted:
                raise Mistake(place, f"`{pattern}` has to be {describe(wanted)}, but this is {describe(given.type)}")

        if node.data == "variable" and place in scope.vocabulary.definers:
            # A definition cannot be set, so the series keeps a variable of its own.
            self._variable(node, scope, scope.rule.shelf)
        elif node.data != "action":
            self._lazy(node, scope, check)

    def _lazy(self, node: Node, scope: Scope, build: Callable[[], Meaning]) -> Lazy[Meaning]:
        def owned() -> Meaning:
            horizon = scope.source.place(node) if scope.rule.on_demand else None
            with scope.vocabulary.afresh(), scope.vocabulary.up_to(horizon):
                built = build()
            thing = built.event if isinstance(built, Trigger) and not built.derived else built
            if isinstance(thing, ir.Variable | ir.Event | ir.Action | ir.Definition):
                scope.vocabulary.owners[thing] = scope.rule
            return built

        lazy = Lazy(scope.source.place(node), owned)
        if not scope.rule.on_demand:
            self.pending.append(lazy)
        return lazy

    def _kind(self, node: Node, scope: Scope) -> None:
        name, *options = subtrees(node)
        kinds = scope.vocabulary.series_kinds if scope.rule.of_series else scope.vocabulary.kinds
        if _name(name, scope) in kinds:
            raise scope.source.mistake(name, "this kind is already declared; give it another name")
        if len(options) > MAX_CANDIDATES:
            raise scope.source.mistake(name, f"a kind has at most {MAX_CANDIDATES} values; use a number instead")
        type = ir.Type(" ".join(_name(name, scope)), tuple(scope.source.text(option) for option in options))
        kinds[_name(name, scope)] = type
        for value, option in enumerate(options):
            pattern, place = Pattern.of(scope.source.text(option)), scope.source.place(option)
            scope.vocabulary.expressions.add(pattern, partial(ir.Constant, type, value), place, scope.rule.shelf)

    def _marking(self, node: Node, scope: Scope) -> None:
        name = " ".join(_name(node, scope))
        self.markings.add(name)
        meaning = partial(ir.Marking, ir.NUMBER, name)
        scope.vocabulary.expressions.add(Pattern.of(name, "on", ir.NUMBER), meaning, scope.source.place(node))
        add_marking_terms(name, scope.vocabulary)

    def _variable(self, node: Node, scope: Scope, shelf: int | None = None) -> None:
        shelf = _shelf(node, scope) if shelf is None else shelf
        pattern, owned = _pattern(node, scope), node.data == "memory"
        if owned and scope.rule.card == ir.NO_CARD:
            raise scope.source.mistake(node, "only a card can `remember`; a rule declares a `variable`")
        patterns = [pattern]
        if owned and pattern.parts[:2] == (("me",), (POSSESSIVE,)) and pattern.literals[2:]:
            patterns.append(Pattern(pattern.parts[2:]))
        name = " ".join(literal[0] for literal in patterns[-1].literals if literal[0] not in (POSSESSIVE, "is"))
        variable = self._lazy(node, scope, lambda: _variable(node, name, scope, shelf, subject_of(node) in self.kept))
        self.variables.append(variable)
        if owned and not pattern.slots:
            scope.vocabulary.memories[scope.rule.card, tuple(forms[0] for forms in pattern.literals)] = variable

        def read(*indices: ir.Expression) -> ir.Expression:
            return ir.Read(variable().range.type, variable(), (ME, *indices) if owned else indices)

        for wording in patterns:
            scope.vocabulary.expressions.add(wording, read, scope.source.place(node), shelf)

    _memory = _variable

    def _definition(self, node: Node, scope: Scope) -> None:
        pattern, body = _pattern(node, scope), subtrees(node)[-1]
        slots = tuple(slot for slot in pattern.slots if slot.type != AMOUNT)
        wanted = ir.NUMBER if slots != pattern.slots else None
        lazy = self._lazy(node, scope, lambda: definition(str(pattern), body, scope, slots, wanted))
        meaning, book = partial(_measured if wanted else _apply, lazy), scope.vocabulary.expressions
        if is_overriding(node) and (rival := book.declared(pattern)):
            scope.vocabulary.overrides[rival.place] = meaning
            return
        book.add(pattern, meaning, scope.source.place(node), _shelf(node, scope))
        scope.vocabulary.definers[scope.source.place(node)] = scope.rule
        self.terms.setdefault(_shelf(node, scope), []).append(lazy)

    def _action(self, node: Node, scope: Scope) -> None:
        pattern = _pattern(node, scope)

        def build() -> ir.Action:
            block = subtrees(node, "block")[0]
            opening = list(takewhile(lambda line: line.data in ("detail", *APPLYING), subtrees(block)))
            details = _details((line for line in opening if line.data == "detail"), scope)
            inner = _with_parameters(scope, pattern.slots + details)
            whole = Statements(inner).block(block, first=len(opening))
            scope.refuse_excess(subtrees(node, "pattern")[0], *whole)
            body = without_edges(whole, scope.vocabulary.edges)
            watched = whole if body != whole else None
            action = ir.Action(str(pattern), _fields(pattern.slots + details), body, inner.frame.size, watched)
            if lines := [line for line in opening if line.data != "detail"]:
                scope.vocabulary.applicability[action] = applicability(lines, _with_parameters(scope, pattern.slots))
            return action

        lazy = self._lazy(node, scope, build)
        scope.vocabulary.actions.add(pattern, lazy, scope.source.place(node), _shelf(node, scope))
        self.actions.setdefault(_shelf(node, scope), []).append(lazy)

    def _event(self, node: Node, scope: Scope) -> None:
        pattern = _pattern(node, scope)
        book = scope.vocabulary.values if node.data == "value" else scope.vocabulary.events
        lazy = self._lazy(node, scope, lambda: _event(node, pattern, scope))
        book.add(pattern, lazy, scope.source.place(node), _shelf(node, scope))

    _value = _event

    def _trigger(self, node: Node, scope: Scope) -> None:
        pattern = _pattern(node, scope)
        lazy = self._lazy(node, scope, lambda: derived_trigger(node, pattern, scope.fresh()))
        book = scope.vocabulary.values if mode_of(node) == "modify" else scope.vocabulary.events
        book.add(pattern, lazy, scope.source.place(node), _shelf(node, scope))

    def _lasting(self, node: Node, scope: Scope) -> None:
        pattern = _pattern(node, scope)

        def build() -> ir.Action:
            inner = _with_parameters(scope, pattern.slots)
            match body := Statements(inner).statement(subtrees(node)[-1]):
                case (ir.Write(indices=() | (ir.Local(type=ir.RACER),), variable=ir.Variable(card=ir.NO_CARD)),):
                    return ir.Action(str(pattern), _fields(pattern.slots), body, inner.frame.size)
            raise scope.source.mistake(node, "a lasting effect sets a rule's variable: its one entry, or a racer's")

        lazy = self._lazy(node, scope, build)
        scope.vocabulary.lasting.add(pattern, lazy, scope.source.place(node), _shelf(node, scope))

    def _rewording(self, node: Node, scope: Scope) -> None:
        meant = tuple(word for phrase in subtrees(node, "phrase") for word in texts(words_of(phrase)))
        for at in range(len(subtrees(node, "pattern"))):
            if (pattern := _pattern(node, scope, at)).slots:
                raise scope.source.mistake(node, "`reword` changes words, and takes no slots; use `define` or `action`")
            for first in pattern.literals[0]:
                scope.vocabulary.synonyms.setdefault(first, []).append((pattern, meant))

    def _hindsight(self, node: Node, scope: Scope) -> None:
        them = (Slot(THEM, ir.RACER),)

        def build() -> dict[ir.Variable, Lazy[ir.Definition]]:
            found = {}
            for present, past in map(subtrees, subtrees(node, "formerly")):
                read = definition("", present, scope, them, None).body
                if not isinstance(read, ir.Read) or read.indices != (ir.Local(ir.RACER, 0),):
                    raise scope.source.mistake(present, "name a racer's variable here, as in `their space`")
                then = partial(definition, scope.source.text(past), past, scope, them, read.type)
                found[read.variable] = self._lazy(past, scope, then)
            return found

        lazy = self._lazy(node, scope, build)
        for at in range(len(subtrees(node, "pattern"))):
            scope.vocabulary.hindsights |= dict.fromkeys(product(*_pattern(node, scope, at).literals), lazy)


def _variable(node: Node, name: str, scope: Scope, shelf: int, is_kept: bool) -> ir.Variable:
    owned = node.data == "memory"
    bounds = range_of(subtrees(node, "type")[0], scope, with_none=True)
    slots = subtrees(subtrees(node, "pattern")[0], "slot")
    indices = [range_of(subtrees(slot)[1], scope, with_none=False) for slot in slots]
    initial = initial_of(subtrees(node, "type")[0], bounds, scope)
    for storage in subtrees(node, "initially"):
        value = expression(subtrees(storage)[0], scope, bounds.type)
        if not isinstance(value, ir.Constant) or bounds.clamp(value.value) != value.value:
            raise scope.source.mistake(storage, "the first value is a fixed one, within the declared range")
        initial = value.value
    variable = ir.Variable(
        name,
        bounds,
        (scope.vocabulary.all_of(ir.RACER), *indices) if owned else tuple(indices),
        initial,
        per_turn=bool(subtrees(node, "per_turn")),
        compared=not subtrees(node, "uncompared"),
        card=scope.rule.card,
        on_table="secret" if subtrees(node, "secret") else "in view" if subtrees(node, "in_view") else "",
        is_kept=is_kept,
        of_series=shelf == ir.SERIES,
    )
    if subtrees(node, "kept") and (variable.per_turn or variable.card != ir.NO_CARD):
        raise scope.source.mistake(node, "only a rule's variable that outlasts the turn can be `kept between races`")
    if variable.on_table and (variable.per_turn or variable.card != ir.NO_CARD):
        raise scope.source.mistake(node, f"only a rule's variable that outlasts the turn can be `{variable.on_table}`")
    if variable.size > MAX_CELLS:
        raise scope.source.mistake(
            node, f"this table has {variable.size} entries; the limit is {MAX_CELLS}, so narrow its slots"
        )
    scope.vocabulary.cells += variable.size
    if scope.vocabulary.cells - variable.size <= MAX_CELLS_IN_ALL < scope.vocabulary.cells:
        raise scope.source.mistake(node, f"the game's variables now have over {MAX_CELLS_IN_ALL:,} entries; keep fewer")
    return variable


def _event(node: Node, pattern: Pattern, scope: Scope) -> Trigger:
    fields = pattern.slots + _details(subtrees(node, "detail"), scope)
    bounds, told, inner = None, None, scope.fresh()
    if node.data == "value":
        bounds = range_of(subtrees(node, "type")[0], scope, with_none=True)
        fields += (Slot(IT, bounds.type),)
        for line in subtrees(node, "tell"):
            inner = _with_parameters(scope, (*fields, Slot(("before",), bounds.type)))
            told = tell(line, inner)
    trigger = event_trigger(ir.Event(str(pattern), _fields(fields), bounds, told, inner.frame.size), pattern)
    former = tuple(_former(line, fields, scope) for line in subtrees(node, "formerly"))
    return replace(trigger, former=former, is_parting=bool(subtrees(node, "outlasting")))


def _former(line: Node, fields: tuple[Slot, ...], scope: Scope) -> Former:
    present, past = subtrees(line)
    read = definition("", present, scope, fields, None).body
    if not isinstance(read, ir.Read) or len(read.indices) != 1 or not isinstance(read.indices[0], ir.Local):
        raise scope.source.mistake(present, "name a variable of one of the event's racers here")
    value = definition(scope.source.text(past), past, scope, fields, read.type)
    arguments = tuple(ir.Local(slot.type, at) for at, slot in enumerate(fields))
    return Former(read.variable, read.indices[0], ir.Apply(read.type, value, arguments))


def _details(lines: Iterable[Node], scope: Scope) -> tuple[Slot, ...]:
    return tuple(Slot(_name(name, scope), type_of(type, scope)) for name, type in map(subtrees, lines))


def _fields(slots: tuple[Slot, ...]) -> tuple[tuple[str, ir.Type], ...]:
    return tuple((" ".join(slot.name), slot.type) for slot in slots)
