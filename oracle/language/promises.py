"""Checks a `promise` block: clauses that watch a race, and say what they expect of it."""

from __future__ import annotations

from oracle.language import ir
from oracle.language.declarations import Declarations
from oracle.language.reactions import reactions
from oracle.language.syntax import Node, subtrees, tokens, unquote
from oracle.language.vocabulary import Scope
from oracle.language.watchers import Expectations, only_watches


def promise(node: Node, scope: Scope) -> ir.Promise:
    """Call it once every power is built, so that no power can read a promise's memory."""
    text, declarations = tokens(node)[0], Declarations()
    for line in subtrees(node, "memory", "variable"):
        declarations.declare(line, scope)
    variables = [variable() for variable in declarations.variables]
    if not any(node.find_data("expect")) and not any(node.find_data("expect_later")):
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
        variable.compared = False
    return ir.Promise(
        scope.rule,
        scope.source.place(text),
        unquote(text),
        (*variables, *expectations.debts),
        (*expectations.payments, *watchers),
        expectations.broken,
        tuple(expectations.debts),
    )
