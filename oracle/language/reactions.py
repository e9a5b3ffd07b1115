"""Checks a `when`, `instead of` or `modify` clause, and builds one reaction for each of its triggers."""

from __future__ import annotations

from oracle.language import ir
from oracle.language.errors import Mistake
from oracle.language.expressions import Reader, condition, phrase_words
from oracle.language.kernel import conjunction
from oracle.language.statements import IT, Statements
from oracle.language.syntax import Node, subtrees, tokens
from oracle.language.triggers import subscribe
from oracle.language.vocabulary import Scope
from oracle.language.watchers import Expectations
from oracle.language.words import Word, Words, words_of

MAX_TRIGGERS = 20

_MODES: dict[str, ir.Mode] = {"when": "when", "timed": "when", "instead": "instead", "modify": "modify"}


def reactions(node: Node, scope: Scope, ordinal: int, expectations: Expectations | None = None) -> list[ir.Reaction]:
    head = subtrees(node)[0]
    clause = ir.Clause(
        scope.rule,
        scope.source.place(head),
        scope.source.text(head, subtrees(node)[-2]),
        quiet=bool(subtrees(node, "quietly")),
        outlasting=bool(subtrees(node, "outlasting")),
    )
    with scope.noting():
        clause.uses = _uses(node, scope, ordinal)
    built = []
    for words in _alternatives(head, scope):
        try:
            built.append(_reaction(node, words, clause, scope.fresh(), expectations))
        except Mistake as mistake:
            scope.source.mistakes.note(mistake)
            _check_without_trigger(node, scope.fresh(), expectations)
    return built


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


def _alternatives(head: Node, scope: Scope) -> list[Words]:
    phrases = [phrase_words(phrase, scope) for phrase in subtrees(head, "phrase")]
    if len(phrases) > MAX_TRIGGERS:
        raise scope.source.mistake(head, f"a clause has at most {MAX_TRIGGERS} triggers; use one with a condition")
    for timing in subtrees(head, "timing"):
        phrases[0] = words_of(timing) + phrases[0]
    for at, words in enumerate(phrases[1:], start=1):
        if len(words) == 1 and words[0].text.isdigit():  # "my main roll is 1 or 2"
            phrases[at] = phrases[at - 1][:-1] + words
        elif len(words) > 1 and words[0].text == "when":
            phrases[at] = words[1:]
    return phrases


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
    node: Node, words: Words, clause: ir.Clause, scope: Scope, expectations: Expectations | None
) -> ir.Reaction:
    mode = _MODES[subtrees(node)[0].data]
    subscription = subscribe(words, scope.vocabulary.values if mode == "modify" else scope.vocabulary.events, scope)
    if mode == "modify":
        it = scope.names[IT]
        assert isinstance(it, ir.Local)
        scope.frame.changeable.add(it.slot)
    guards = subscription.guards
    guards += (condition(subtrees(option)[0], scope) for option in subtrees(node, "condition"))
    body = Statements(scope, in_reaction=True, expectations=expectations).block(subtrees(node, "block")[0])
    bindings, guard = tuple(subscription.bindings), conjunction(guards)
    scope.refuse_excess(subtrees(node)[0], *bindings, guard, *body)
    return ir.Reaction(clause, mode, subscription.event, bindings, guard, body, scope.frame.size)
