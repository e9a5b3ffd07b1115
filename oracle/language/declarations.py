"""Enters what rules and cards declare into the vocabulary."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from typing import Any, TypeVar

from lark import Tree

from oracle.language import ir
from oracle.language.errors import Mistake
from oracle.language.expressions import expression, phrase_words
from oracle.language.kernel import ME, describe
from oracle.language.ranges import MAX_CANDIDATES, range_of, type_of
from oracle.language.statements import IT, Statements, tell
from oracle.language.syntax import Node, subtrees, tokens
from oracle.language.triggers import derived_trigger, event_trigger
from oracle.language.variants import subject_of
from oracle.language.vocabulary import Lazy, Scope, Trigger, Wording
from oracle.language.watchers import without_edges
from oracle.language.words import POSSESSIVE, Name, Pattern, Slot, normal, texts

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


def is_default(node: Node) -> bool:
    return bool(subtrees(node, "by_default"))


def _shelf(node: Node, scope: Scope) -> int:
    """What the series declares by default is the game's to use and to replace."""
    return ir.NO_CARD if is_default(node) else scope.rule.shelf


def _name(node: Node, scope: Scope) -> Name:
    return texts(phrase_words(node, scope))


def _pattern(node: Node, scope: Scope) -> Pattern:
    parts: list[tuple[str, ...] | Slot] = []
    for child in subtrees(node, "pattern")[0].children:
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

    def declare(self, node: Node, scope: Scope) -> None:
        """Declare what is `by default` after all else, the latest first."""
        book = scope.vocabulary.actions if node.data == "action" else scope.vocabulary.expressions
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
        lazy = Lazy(scope.source.place(node), scope.vocabulary.afresh()(build))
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

        def read(*indices: ir.Expression) -> ir.Expression:
            return ir.Read(variable().range.type, variable(), (ME, *indices) if owned else indices)

        for wording in patterns:
            scope.vocabulary.expressions.add(wording, read, scope.source.place(node), shelf)

    _memory = _variable

    def _definition(self, node: Node, scope: Scope) -> None:
        pattern, body = _pattern(node, scope), subtrees(node)[-1]
        lazy = self._lazy(node, scope, lambda: definition(str(pattern), body, scope, pattern.slots, None))
        scope.vocabulary.expressions.add(pattern, partial(_apply, lazy), scope.source.place(node), _shelf(node, scope))
        scope.vocabulary.definers[scope.source.place(node)] = scope.rule
        self.terms.setdefault(_shelf(node, scope), []).append(lazy)

    def _action(self, node: Node, scope: Scope) -> None:
        pattern = _pattern(node, scope)

        def build() -> ir.Action:
            block = subtrees(node, "block")[0]
            details = _details(takewhile(lambda line: line.data == "detail", subtrees(block)), scope)
            inner = _with_parameters(scope, pattern.slots + details)
            whole = Statements(inner).block(block, first=len(details))
            scope.refuse_excess(subtrees(node, "pattern")[0], *whole)
            body = without_edges(whole, scope.vocabulary.edges)
            watched = whole if body != whole else None
            return ir.Action(str(pattern), _fields(pattern.slots + details), body, inner.frame.size, watched)

        lazy = self._lazy(node, scope, build)
        scope.vocabulary.actions.add(pattern, lazy, scope.source.place(node), _shelf(node, scope))
        self.actions.setdefault(_shelf(node, scope), []).append(lazy)

    def _event(self, node: Node, scope: Scope) -> None:
        pattern = _pattern(node, scope)
        book = scope.vocabulary.values if node.data == "value" else scope.vocabulary.events
        lazy = self._lazy(node, scope, lambda: _event(node, pattern, scope))
        book.add(pattern, lazy, scope.source.place(node), scope.rule.shelf)

    _value = _event

    def _trigger(self, node: Node, scope: Scope) -> None:
        pattern = _pattern(node, scope)
        lazy = self._lazy(node, scope, lambda: derived_trigger(node, pattern, scope.fresh()))
        scope.vocabulary.events.add(pattern, lazy, scope.source.place(node), scope.rule.shelf)


def _variable(node: Node, name: str, scope: Scope, shelf: int, is_kept: bool) -> ir.Variable:
    owned = node.data == "memory"
    bounds = range_of(subtrees(node, "type")[0], scope, with_none=True)
    slots = subtrees(subtrees(node, "pattern")[0], "slot")
    indices = [range_of(subtrees(slot)[1], scope, with_none=False) for slot in slots]
    initial = bounds.low if bounds.type in (ir.RACER, ir.CARD) else bounds.clamp(0)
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
    return event_trigger(ir.Event(str(pattern), _fields(fields), bounds, told, inner.frame.size), pattern)


def _details(lines: Iterable[Node], scope: Scope) -> tuple[Slot, ...]:
    return tuple(Slot(_name(name, scope), type_of(type, scope)) for name, type in map(subtrees, lines))


def _fields(slots: tuple[Slot, ...]) -> tuple[tuple[str, ir.Type], ...]:
    return tuple((" ".join(slot.name), slot.type) for slot in slots)
