"""Reads what sets a reaction off: `a racer passes me` becomes an event, names and a guard."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from oracle.language import ir, ties
from oracle.language.errors import Mistake
from oracle.language.expressions import Reader, expression, phrase_words
from oracle.language.ir import NUMBER, RACER, RACERS, TRUTH, Op
from oracle.language.joining import goes_on
from oracle.language.kernel import ME, describe, equality, has_members, membership, negation, operation, without_me
from oracle.language.leniency import leniently
from oracle.language.rewriting import Extras, Substitution
from oracle.language.syntax import Node, subtrees, tokens
from oracle.language.vocabulary import Former, Lazy, Phrasebook, Scope, Trigger
from oracle.language.words import POSSESSIVE, Name, Pattern, Slot, Word, Words, name_of, supplied, texts, words_of

MAX_TRIGGERS = 20
MODES: dict[str, ir.Mode] = {"when": "when", "timed": "when", "instead": "instead", "modify": "modify"}

_ANYONE = (("anyone",), ("someone",))


@dataclass(frozen=True)
class _Any:
    """A slot that takes whatever the event brings: `a racer`, `another racer on my space`."""

    names: tuple[Name, ...]
    words: Words
    not_me: bool = False
    qualifier: Words = ()


@dataclass(frozen=True)
class _Such:
    """In everyday words, a slot that takes what fits a description: `4 or more`, `an opponent in the lead`."""

    words: Words


@dataclass
class Subscription:
    event: ir.Event
    bindings: list[ir.Assign]
    guards: list[ir.Expression]
    trigger: Trigger
    details: dict[Name, ir.Expression] = field(default_factory=dict)
    # Whether its first slot is `me`, and nobody else.
    is_mine: bool = False


def mode_of(declaration: Node) -> ir.Mode | None:
    return next((MODES[tokens(mode)[0].lower()] for mode in subtrees(declaration, "mode")), None)


def alternatives(head: Node, scope: Scope) -> list[Words]:
    """The triggers that `or` joins, as they are written."""
    phrases = [phrase_words(phrase, scope) for phrase in subtrees(head, "phrase")]
    if len(phrases) > MAX_TRIGGERS:
        raise scope.source.mistake(head, f"a clause has at most {MAX_TRIGGERS} triggers; use one with a condition")
    for timing in subtrees(head, "timing"):
        phrases[0] = words_of(timing) + phrases[0]
    found = phrases[:1]
    for words in phrases[1:]:
        before = texts(found[-1])
        if len(words) == 1 and words[0].text.isdigit() and "," not in before:  # "my main roll is 1 or 2"
            found.append(found[-1][:-1] + words)
        elif goes_on(list(before), list(texts(words))):
            found[-1] += (Word("or", words[0].node), *words)
        else:
            found.append(words[1:] if len(words) > 1 and words[0].text == "when" else words)
    return found


def event_trigger(event: ir.Event, pattern: Pattern) -> Trigger:
    fields = [ir.Local(type, slot) for slot, (_, type) in enumerate(event.fields)]
    names: dict[Name, ir.Expression] = {
        name_of(name): local for (name, _), local in zip(event.fields, fields, strict=True)
    }
    return Trigger(event, tuple(fields[: len(pattern.slots)]), names, len(fields))


def derived_trigger(node: Node, pattern: Pattern, scope: Scope) -> Trigger:
    subscription = subscribe_to(subtrees(node, "phrase")[0], scope, mode_of(node), pattern.slots)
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
        # A slot for one racer that is filled with a group takes any of them.
        if not isinstance(filled, ir.Local) or filled.type not in (slot.type, *[RACERS] * (slot.type == RACER)):
            raise scope.source.mistake(node, f"`{' '.join(slot.name)}` is {describe(filled.type)} in this event")
        slots.append(filled)
    bindings, guards = tuple(subscription.bindings), tuple(subscription.guards)
    base = subscription.trigger
    return Trigger(
        subscription.event, tuple(slots), subscription.details, scope.frame.size, given, bindings, guards, True,
        mode_of(node) or base.mode, base.former, base.is_parting or bool(subtrees(node, "outlasting")),
    )  # fmt: skip


def subscribe_to(phrase: Node, scope: Scope, mode: ir.Mode | None = None, slots: tuple[Slot, ...] = ()) -> Subscription:
    book = scope.vocabulary.values if mode == "modify" else scope.vocabulary.events

    def build() -> Subscription:
        words = phrase_words(phrase, scope)
        return subscribe(words, book, scope, mode, slots) or Reader(scope.fresh()).refuse(words, book)

    return leniently(scope, phrase, build)


def subscribe(
    words: Words, book: Phrasebook[Lazy[Trigger]], scope: Scope, mode: ir.Mode | None, parameters: tuple[Slot, ...] = ()
) -> Subscription | None:
    """Fills a fresh scope with the names that the trigger brings."""
    trial, vocabulary = Reader(scope.fresh()), scope.vocabulary

    def fill(span: Words, slot: Slot) -> _Any | _Such | Words | None:
        if Slot(texts(span), slot.type) in parameters:
            return _Any((texts(span),), span)
        found = _any(span, slot.type)
        if found and (not found.qualifier or _qualifies(trial, found.qualifier)):
            return found
        value = trial.read(span, slot.type)
        if value and not ties.candidates(value):
            return span
        fits = (value or vocabulary.is_open) and _fits(trial, trial.scope.spare(slot.type), span)
        return _Such(span) if fits else None

    for wording in book.candidates(words, scope.rule.shelf):
        if (fillings := wording.pattern.match(words, fill)) is None:
            continue
        trigger, before = wording.meaning(), (dict(scope.names), dict(scope.echoes))
        if mode and (
            trigger.mode not in (None, mode) or (_is_for_another(trigger, mode, scope) and not vocabulary.explains)
        ):
            continue
        vocabulary.heeded.update([wording.place] * (not scope.rule.on_demand))
        try:
            return _bind(trigger, wording.pattern, fillings, scope, trigger.former if mode == "when" else ())
        except Mistake:
            if not vocabulary.is_open:
                raise
            scope.names, scope.echoes = before
    return None


def _is_for_another(trigger: Trigger, mode: ir.Mode, scope: Scope) -> bool:
    """Whether the game has so far only told of an event that is to be replaced, or the other way round."""
    raised, other = scope.vocabulary.raised, "instead" if mode == "when" else "when"
    return (trigger.event, mode) not in raised and (trigger.event, other) in raised


def _fits(reader: Reader, value: ir.Expression, words: Words) -> ir.Expression | None:
    if value.type == RACER:
        racer = reader.fill(words, Slot((), RACER))
        found = ties.candidates(racer)
        return membership(value, found[0]) if found and found[1].how != "count" else None
    return reader.read(reader.standing_for(value, words) + supplied("is", words) + words, TRUTH)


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


def as_it_was(former: tuple[Former, ...]) -> Callable[[ir.Expression], ir.Expression]:
    """A trigger names its racers as they stood when the event began: one that wins was still on the track."""

    def past(term: ir.Expression) -> ir.Expression:
        for each in former:

            def is_read(node: object, variable: ir.Variable = each.variable) -> bool:
                return isinstance(node, ir.Read) and node.variable is variable

            def swap(read: ir.Read, extras: Extras) -> ir.Expression:
                return operation(read.type, Op.IF, equality(read.indices[0], extras[0]), extras[1], read)

            term = Substitution(is_read, swap, RACER, each.value.type)(term, each.racer, each.value)
        return term

    return past


def _bind(
    trigger: Trigger,
    pattern: Pattern,
    fillings: tuple[_Any | _Such | Words, ...],
    scope: Scope,
    former: tuple[Former, ...],
) -> Subscription:
    scope.frame.size = trigger.locals
    reader, past = Reader(scope.nested()), as_it_was(former)
    bindings: list[ir.Assign] = []
    afterwards: list[ir.Assign] = []
    guards: list[ir.Expression] = []
    scope.names.update(trigger.names)
    is_mine = False
    for local, slot, filling in zip(trigger.slots, pattern.slots, fillings, strict=True):
        if isinstance(filling, tuple):
            value = reader.require(filling, slot.type)
            value = past(value) if slot.type == RACER else value
            is_mine |= value == ME and local == trigger.slots[0]
            if local.slot in trigger.given:
                bindings.append(ir.Assign(local.slot, value))
            else:
                guards.append(equality(local, value) if local.type == slot.type else membership(value, local))
            if slot.type == RACER and value != ME:
                scope.echo_racer(local if local.type == RACER else value)
            continue
        if local.slot in trigger.given:
            raise scope.mistake(filling.words, f"name one particular {local.type.name} here")
        if local.type != slot.type:
            fitting = scope.spare(RACERS)
            afterwards.append(ir.Assign(fitting.slot, past(_narrowed(local, filling, reader))))
            guards.append(has_members(fitting))
            scope.echo_racer(ties.picked(fitting, ir.Pick("all"), scope))
            continue
        if slot.type == RACER:
            scope.echo_racer(local)
        if isinstance(filling, _Such):
            fits = _fits(reader, local, filling.words)
            assert fits is not None
            guards.append(past(fits) if slot.type == RACER else fits)
            continue
        for name in filling.names:
            refuse_hiding(name, filling.words, scope)
        scope.names.update(dict.fromkeys(filling.names, local))
        if filling.not_me:
            guards.append(negation(equality(local, ME)))
        if filling.qualifier and (test := _qualifies(reader, filling.qualifier)):
            afterwards.append(ir.Assign(test[0], local))
            afterwards.append(ir.Assign((result := scope.spare(TRUTH)).slot, past(test[1])))
            guards.append(result)
    if is_mine and ("is",) in pattern.literals and ("them",) not in scope.echoes:
        # In `when I am passed`, that racer is the one who does it.
        racers = (ir.Local(type, at) for at, (_, type) in enumerate(trigger.event.fields) if type == RACER)
        for doer in [each for each in racers if each != trigger.slots[0]][:1]:
            scope.echo_racer(doer)
    scope.frame.clashes = {name for name in trigger.names if (scope.rule.card, name) in scope.vocabulary.memories}
    if len(numbers := [ir.Local(type, at) for at, (_, type) in enumerate(trigger.event.fields) if type == NUMBER]) == 1:
        scope.echoes["that", "number"] = numbers[0]
    every_binding, every_guard = [*bindings, *trigger.bindings, *afterwards], [*guards, *trigger.guards]
    return Subscription(trigger.event, every_binding, every_guard, trigger, dict(trigger.names), is_mine)


def _narrowed(group: ir.Expression, filling: _Any | _Such, reader: Reader) -> ir.Expression:
    if isinstance(filling, _Such):
        racer = reader.scope.spare(RACER)
        return ir.Fold(RACERS, "filter", racer.slot, group, _fits(reader, racer, filling.words) or ir.YES)
    group = without_me(group) if filling.not_me else group
    test = _qualifies(reader, filling.qualifier) if filling.qualifier else None
    return ir.Fold(RACERS, "filter", test[0], group, test[1]) if test else group


def refuse_hiding(name: Name, words: Words, scope: Scope) -> None:
    if (scope.rule.card, name) in scope.vocabulary.memories:
        problem = f"`{' '.join(name).replace('me ' + POSSESSIVE, 'my')}` is a memory, and this would hide it"
        raise scope.mistake(words, f"{problem}; use another name, or `set` the memory")


def everyday_forms(words: Words, mode: ir.Mode) -> Iterator[tuple[Words, ir.Mode]]:
    """Other ways to take a trigger: `after I move`, `when I would trip`, `instead of being tripped`."""
    yield words, mode
    if words[0].text in ("after", "as", "on") and words[1:]:
        yield (words := words[1:]), mode
    if mode == "when" and "would" in texts(words):
        yield (words := tuple(word for word in words if word.text != "would") or words), (mode := "instead")
    for subject in ("me", "me is", "my"):
        at = words[0].text == "before"
        yield words[:at] + supplied(subject, words) + words[at:], mode
