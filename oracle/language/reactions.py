"""Checks a `when`, `instead of` or `modify` clause, and builds one reaction for each of its triggers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from oracle.language import ir, ties
from oracle.language.applicability import Setting, settle
from oracle.language.errors import Mistake
from oracle.language.expressions import Reader, condition
from oracle.language.kernel import ME, conjunction, negation
from oracle.language.leniency import leniently, respelled
from oracle.language.statements import IT, Statements
from oracle.language.syntax import Node, subtrees, tokens
from oracle.language.triggers import MODES, Subscription, alternatives, as_it_was, everyday_forms, subscribe
from oracle.language.vocabulary import Scope
from oracle.language.watchers import Expectations
from oracle.language.words import POSSESSIVE, Word, Words, name_of, supplied, texts

_STAGES = {"first": -1, "last": 1}
_PROVISOS = ("if", "while", "unless")


def reactions(
    node: Node, scope: Scope, ordinal: int, expectations: Expectations | None = None, holds: ir.Expression = ir.YES
) -> list[ir.Reaction]:
    """`holds` is the condition of a `while` around the clause."""
    head, stages = subtrees(node)[0], subtrees(node, "stage")
    clause = ir.Clause(
        scope.rule,
        scope.source.place(head),
        scope.source.text(head, subtrees(node)[-2]),
        quiet=bool(subtrees(node, "quietly")),
        outlasting=bool(subtrees(node, "outlasting")),
        stage=_STAGES[tokens(stages[0])[0].lower()] if stages else 0,
    )
    for extra in stages[1:]:
        scope.source.note(extra, "a clause goes `first` or `last`; keep one")
    with scope.noting():
        clause.uses = _uses(node, scope, ordinal)
    built = []
    for words in alternatives(head, scope):
        try:
            built.append(_reaction(node, words, clause, scope.fresh(), expectations, holds))
        except Mistake as mistake:
            scope.source.mistakes.note(mistake)
            _check_without_trigger(node, scope.fresh(), expectations)
    if expectations is None and not clause.outlasting and any(able for _, able in built):
        return _outlasting(built, clause, scope)
    return [reaction for reaction, _ in built]


def _outlasting(
    built: list[tuple[ir.Reaction, ir.Expression | None]], clause: ir.Clause, scope: Scope
) -> list[ir.Reaction]:
    """`When I win` needs no `even off the track`. The clause's other triggers stay as they are."""
    assert scope.vocabulary.awake is not None
    awake, clause.outlasting = ir.Apply(ir.TRUTH, scope.vocabulary.awake(), (ME,)), True
    return [replace(reaction, guard=conjunction((reaction.guard, able or awake))) for reaction, able in built]


def _check_without_trigger(node: Node, scope: Scope, expectations: Expectations | None) -> None:
    """Looks for more mistakes, but not in what any trigger might have named."""
    names = ["that", "it", "+", "-", "add", "subtract", "multiply"]
    for book in (scope.vocabulary.events, scope.vocabulary.values):
        for wording in book.visible(scope.rule.shelf):
            with scope.noting():
                names += (word for name in wording.meaning().names for word in name)
    scope.source.mistakes.lose(scope.source.place(node), names)
    for option in subtrees(node, "condition"):
        condition(subtrees(option)[0], scope)
    Statements(scope, in_reaction=True, expectations=expectations).block(subtrees(node, "block")[0])


def _uses(node: Node, scope: Scope, ordinal: int) -> ir.Variable | None:
    """The counter behind a limit. A case's `memory` calls it `uses`, then `uses 2` and so on."""
    limits = subtrees(node, "once", "twice", "at_most")
    if not limits:
        return None
    if len(limits) > 1:
        raise scope.source.mistake(limits[1], "a power has one limit; count the other with `remember`")
    limit = limits[0]
    times = {"once": 1, "twice": 2}.get(limit.data, 0)
    for number in tokens(limit):
        written = Reader(scope).require((Word(str(number), number),))
        times = written.value if isinstance(written, ir.Constant) else 0
    if times == 0:
        raise scope.source.mistake(limit, "a limit of 0 means that this never happens; write 1 or more")
    owned = scope.rule.card != ir.NO_CARD
    return ir.Variable(
        "uses" if ordinal == 1 else f"uses {ordinal}",
        ir.Range(ir.NUMBER, 0, times),
        (scope.vocabulary.all_of(ir.RACER),) if owned else (),
        initial=0,
        per_turn=tokens(subtrees(limit, "period")[0])[0].lower() == "turn",
        card=scope.rule.card,
    )


def _reaction(
    node: Node, words: Words, clause: ir.Clause, scope: Scope, expectations: Expectations | None, holds: ir.Expression
) -> tuple[ir.Reaction, ir.Expression | None]:
    """With whether its racer had its power, if the event is that racer's leaving the track."""
    head = subtrees(node)[0]
    subscription, mode = leniently(scope, head, lambda: heard(words, MODES[head.data], scope))
    subscription.guards.append(holds)
    for option in subtrees(node, "condition", "unless"):
        test = condition(subtrees(option)[0], scope)
        subscription.guards.append(negation(test) if option.data == "unless" else test)
    block, trigger, able = subtrees(node, "block")[0], subscription.trigger, None
    built = reaction_to(subscription, mode, clause, scope, lambda statements: statements.block(block), expectations)
    scope.refuse_excess(head, *built.bindings, built.guard, *built.body)
    if mode == "when" and trigger.is_parting and subscription.is_mine and scope.vocabulary.awake:
        able = as_it_was(trigger.former)(ir.Apply(ir.TRUTH, scope.vocabulary.awake(), (ME,)))
    return built, able


def reaction_to(
    subscription: Subscription,
    mode: ir.Mode,
    clause: ir.Clause,
    scope: Scope,
    build: Callable[[Statements], ir.Block],
    expectations: Expectations | None = None,
) -> ir.Reaction:
    setting, trigger = Setting(mode, subscription.event), subscription.trigger
    if mode == "when" and trigger.is_parting:
        setting.gone = {*trigger.slots[:1], *[ME] * subscription.is_mine}
    body = build(Statements(scope, in_reaction=True, expectations=expectations, setting=setting))
    settle(setting, body, scope)
    bindings, guard = tuple(subscription.bindings), conjunction(subscription.guards)
    return ir.Reaction(clause, setting.mode, setting.event, bindings, guard, body, scope.frame.size)


def heard(written: Words, mode: ir.Mode, scope: Scope) -> tuple[Subscription, ir.Mode]:
    vocabulary = scope.vocabulary
    book = vocabulary.values if mode == "modify" else vocabulary.events
    words = respelled(written, scope) if vocabulary.is_open else written
    at = next((at for at, word in enumerate(words) if at and word.text in _PROVISOS and vocabulary.is_open), len(words))
    # What follows a trigger can say how its racer stands: `when I end my turn in last place`.
    for end in range(at, 1, -1) if vocabulary.is_open and at > 1 else [at]:
        for form, its_mode in everyday_forms(words[:end], mode) if vocabulary.is_open else [(words, mode)]:
            before = dict(scope.names), dict(scope.echoes)
            subscription = subscribe(form, book, scope, its_mode)
            if subscription and _narrow(subscription, words[end:at], scope):
                if mode == "modify":
                    _name_it(form, subscription, scope)
                if words[at:]:
                    test = Reader(scope).require(words[at + 1 :] or words[at:], ir.TRUTH)
                    ties.echo_witnesses(test, scope)
                    subscription.guards.append(negation(test) if words[at].text == "unless" else test)
                return subscription, its_mode
            scope.names, scope.echoes = before
    Reader(scope.fresh()).refuse(words[:at], book)


def _narrow(subscription: Subscription, standing: Words, scope: Scope) -> bool:
    racer = subscription.trigger.slots[:1]
    if not standing or not racer or racer[0].type != ir.RACER:
        return not standing
    reader = Reader(scope)
    who = supplied("me", standing) if subscription.is_mine else reader.standing_for(racer[0], standing)
    verb, rest = ("has", standing[1:]) if standing[0].text == "with" and standing[1:] else ("is", standing)
    if test := reader.read(who + supplied(verb, standing) + rest, ir.TRUTH):
        ties.echo_witnesses(test, scope)
        subscription.guards.append(test)
    return test is not None


def _name_it(words: Words, subscription: Subscription, scope: Scope) -> None:
    """Under `modify my main move`, `my main move` is `it`."""
    it = scope.names[IT]
    assert isinstance(it, ir.Local)
    scope.frame.changeable.add(it.slot)
    owners = ("my",) if subscription.is_mine else ("that racer's", "their")
    name = texts(words)
    nouns = {name_of(subscription.event.name.partition(POSSESSIVE)[2])}
    nouns.add(name[name.index(POSSESSIVE) + 1 :] if POSSESSIVE in name else name)
    for noun in filter(None, nouns):
        scope.echoes |= dict.fromkeys((name, noun, ("that", *noun), *(name_of(owner) + noun for owner in owners)), it)
