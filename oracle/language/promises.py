"""Checks a `promise` block: clauses that watch a race, and say what they expect of it."""

from __future__ import annotations

from lark import Token

from oracle.language import ir
from oracle.language.declarations import Declarations, definition
from oracle.language.errors import unknown
from oracle.language.reactions import reactions
from oracle.language.syntax import Node, subtrees, tokens, unquote
from oracle.language.text import name_key
from oracle.language.vocabulary import Scope
from oracle.language.watchers import Expectations, only_watches

_OF_THE_RACE = ("always", "lowers", "measure", "on_track")


def promise(node: Node, scope: Scope, tracks: list[str]) -> ir.Promise:
    """Call it once every power is built, so that no power can read a promise's memory."""
    text, declarations = tokens(node)[0], Declarations()
    for line in subtrees(node, "memory", "variable"):
        declarations.declare(line, scope)
    variables = [variable() for variable in declarations.variables]
    for line in subtrees(node, *_OF_THE_RACE) if scope.rule.card != ir.NO_CARD else ():
        raise scope.source.mistake(line, "only a rule of the game can claim this; a card's promise uses `expect`")
    if not any(any(node.find_data(claim)) for claim in ("expect", "expect_later", "always", "lowers", "measure")):
        raise scope.source.mistake(text, "this promise claims nothing; give one of its clauses an `expect` line")
    expectations, watchers = Expectations(ir.Event("a promise is broken", ())), []
    for ordinal, line in enumerate(subtrees(node, "reaction"), start=1):
        for reaction in reactions(line, scope, ordinal, expectations):
            own = [*variables, *expectations.debts]
            if reaction.mode != "when" or not only_watches(reaction.body, own, expectations.broken):
                message = "a promise only watches: it can use `when`, `if`, `let`, `expect` and its own memory"
                raise scope.source.mistake(subtrees(line)[0], message)
            reaction.clause.quiet = reaction.clause.watching = True
            watchers.append(reaction)
    variables += filter(None, dict.fromkeys(reaction.clause.uses for reaction in watchers))
    for variable in variables:
        variable.compared, variable.is_ghost = False, True
    return ir.Promise(
        scope.rule,
        scope.source.place(text),
        unquote(text),
        (*variables, *expectations.debts),
        (*expectations.payments, *watchers),
        expectations.broken,
        tuple(expectations.debts),
        tuple(_term(subtrees(line)[0], scope, ir.TRUTH, variables) for line in subtrees(node, "always")),
        tuple(_term(subtrees(line)[0], scope, ir.NUMBER, variables) for line in subtrees(node, "lowers")),
        tuple(_measure(line, scope, variables) for line in subtrees(node, "measure")),
        tuple(_track(key, scope, tracks) for line in subtrees(node, "on_track") for key in tokens(line)),
    )


def _term(node: Node, scope: Scope, type: ir.Type, own: list[ir.Variable]) -> ir.Definition:
    if own:
        raise scope.source.mistake(node, "this speaks of the position, so it needs a promise with no memory of its own")
    return definition(scope.source.text(node), node, scope, (), type)


def _measure(line: Node, scope: Scope, own: list[ir.Variable]) -> ir.Measure:
    value, least, most = (_term(part, scope, ir.NUMBER, own) for part in subtrees(line))
    return ir.Measure(value.name, value, least, most)


def _track(key: Token, scope: Scope, tracks: list[str]) -> str:
    for track in tracks:
        if name_key(track) == name_key(key):
            return track
    raise scope.source.mistake(key, unknown("track", key, tracks))
