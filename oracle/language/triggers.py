"""Reads what sets a reaction off: `a racer passes me` becomes an event, names and a guard."""

from __future__ import annotations

from dataclasses import dataclass, field

from oracle.language import ir
from oracle.language.expressions import Reader, expression, phrase_words
from oracle.language.ir import RACER, TRUTH, Op
from oracle.language.kernel import ME, describe, negation, operation
from oracle.language.syntax import Node, subtrees
from oracle.language.vocabulary import Lazy, Phrasebook, Scope, Trigger
from oracle.language.words import Name, Pattern, Slot, Words, name_of, texts

_ANYONE = (("anyone",), ("someone",))


@dataclass(frozen=True)
class _Any:
    """A slot that takes whatever the event brings: `a racer`, `another racer on my space`."""

    names: tuple[Name, ...]
    words: Words
    not_me: bool = False
    qualifier: Words = ()


@dataclass
class Subscription:
    event: ir.Event
    bindings: list[ir.Assign]
    guards: list[ir.Expression]
    details: dict[Name, ir.Expression] = field(default_factory=dict)


def event_trigger(event: ir.Event, pattern: Pattern) -> Trigger:
    fields = [ir.Local(type, slot) for slot, (_, type) in enumerate(event.fields)]
    names: dict[Name, ir.Expression] = {
        name_of(name): local for (name, _), local in zip(event.fields, fields, strict=True)
    }
    return Trigger(event, tuple(fields[: len(pattern.slots)]), names, len(fields))


def derived_trigger(node: Node, pattern: Pattern, scope: Scope) -> Trigger:
    inner = phrase_words(subtrees(node, "phrase")[0], scope)
    subscription = subscribe(inner, scope.vocabulary.events, scope, pattern.slots)
    derived = {texts(phrase_words(subtrees(line)[0], scope)) for line in subtrees(node, "derived")}
    given = frozenset(
        scope.declare(slot.name, slot.type).slot
        for slot in pattern.slots
        if slot.name not in scope.names and slot.name not in derived
    )
    for line in subtrees(node, "derived", "proviso"):
        if line.data == "proviso":
            subscription.guards.append(expression(subtrees(line)[0], scope, TRUTH))
            continue
        name, value = texts(phrase_words(subtrees(line)[0], scope)), expression(subtrees(line)[1], scope)
        subscription.details[name] = local = scope.declare(name, value.type)
        subscription.bindings.append(ir.Assign(local.slot, value))
    slots = []
    for slot in pattern.slots:
        filled = scope.names[slot.name]
        if not isinstance(filled, ir.Local) or filled.type != slot.type:
            raise scope.source.mistake(node, f"`{' '.join(slot.name)}` is {describe(filled.type)} in this event")
        slots.append(filled)
    bindings, guards = tuple(subscription.bindings), tuple(subscription.guards)
    return Trigger(
        subscription.event, tuple(slots), subscription.details, scope.frame.size, given, bindings, guards, True
    )


def subscribe(
    words: Words, book: Phrasebook[Lazy[Trigger]], scope: Scope, parameters: tuple[Slot, ...] = ()
) -> Subscription:
    """Fills a fresh scope with the names that the trigger brings."""
    trial = Reader(scope.fresh())

    def fill(span: Words, slot: Slot) -> _Any | Words | None:
        if Slot(texts(span), slot.type) in parameters:
            return _Any((texts(span),), span)
        found = _any(span, slot.type)
        if found and (not found.qualifier or _qualifies(trial, found.qualifier)):
            return found
        return span if trial.read(span, slot.type) else None

    for wording in book.candidates(words, scope.rule.shelf):
        if (fillings := wording.pattern.match(words, fill)) is not None:
            return _bind(wording.meaning(), fillings, scope)
    trial.refuse(words, book)


def _any(words: Words, type: ir.Type) -> _Any | None:
    name, noun = texts(words), name_of(type.name)
    names: tuple[Name, ...] = (("that", *noun),)
    if type == RACER and name[:1] in _ANYONE:
        rest = words[1:]
    elif name[1 : 1 + len(noun)] == noun and (name[0] in ("a", "any") or (name[0], type) == ("another", RACER)):
        rest = words[1 + len(noun) :]
    else:
        return None
    if len(rest) > 1 and rest[0].text == "called":
        names, rest = (*names, (rest[1].text,)), rest[2:]
    if rest and type != RACER:
        return None
    return _Any(names, words, name[0] == "another", rest[1:] if len(rest) > 1 and rest[0].text == "who" else rest)


def _qualifies(reader: Reader, qualifier: Words) -> tuple[int, ir.Expression] | None:
    return reader.about_them(qualifier, TRUTH, "them", "them is")


def _bind(trigger: Trigger, fillings: tuple[_Any | Words, ...], scope: Scope) -> Subscription:
    scope.frame.size = trigger.locals
    reader = Reader(scope.nested())
    bindings: list[ir.Assign] = []
    afterwards: list[ir.Assign] = []
    guards: list[ir.Expression] = []
    scope.names.update(trigger.names)
    for local, filling in zip(trigger.slots, fillings, strict=True):
        if not isinstance(filling, _Any):
            value = reader.require(filling, local.type)
            if local.slot in trigger.given:
                bindings.append(ir.Assign(local.slot, value))
            else:
                guards.append(operation(TRUTH, Op.EQUAL, local, value))
            continue
        if local.slot in trigger.given:
            raise scope.mistake(filling.words, f"name one particular {local.type.name} here")
        scope.names.update(dict.fromkeys(filling.names, local))
        if filling.not_me:
            guards.append(negation(operation(TRUTH, Op.EQUAL, local, ME)))
        if filling.qualifier and (test := _qualifies(reader, filling.qualifier)):
            afterwards.append(ir.Assign(test[0], local))
            afterwards.append(ir.Assign((result := scope.declare((), TRUTH)).slot, test[1]))
            guards.append(result)
    return Subscription(
        trigger.event, [*bindings, *trigger.bindings, *afterwards], [*guards, *trigger.guards], dict(trigger.names)
    )
