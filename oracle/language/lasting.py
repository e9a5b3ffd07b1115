"""`while`: an effect that holds exactly as long as its condition and its owner's power do.

Nothing is stored. A clause under it gains the condition, and every term that reads a variable which it sets asks first
whether it holds. So it cannot go stale, and the back ends need to know nothing of it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from oracle.language import ir, ties
from oracle.language.errors import Mistake
from oracle.language.expressions import Reader, condition
from oracle.language.ir import RACER, RACERS, TRUTH, Op
from oracle.language.kernel import ME, SEATED, conjunction, disjunction, equality, has_members, membership, operation
from oracle.language.program import Policies
from oracle.language.reactions import heard, reaction_to
from oracle.language.rewriting import Substitution, reading_instead
from oracle.language.sentences import Change, changes, forms_of, sentence_words
from oracle.language.statements import IT
from oracle.language.syntax import Node, subtrees
from oracle.language.vocabulary import Scope
from oracle.language.walking import nodes
from oracle.language.words import Words, find, supplied

_ENTRY = ir.Local(RACER, 0)


@dataclass(frozen=True)
class Hold:
    """Both terms take the racer whose entry is read, if the variable has one for each."""

    rule: ir.Rule
    variable: ir.Variable
    applies: ir.Definition
    value: ir.Definition

    @property
    def terms(self) -> tuple[ir.Definition | ir.Variable, ...]:
        return self.variable, self.applies, self.value


class State:
    """One `while`."""

    def __init__(self, node: Node, outer: Scope) -> None:
        written, inner = subtrees(node)[0], outer.fresh()
        holds = condition(written, inner)
        outer.refuse_excess(written, holds)
        self._heading = f"while {outer.source.text(written)}"
        self.scope, self.holds = outer.fresh(), self._term(holds, inner)
        if racer := inner.echoes.get(("that", "racer")):
            assert isinstance(racer, ir.Fold)
            self.scope.echo_racer(self._term(replace(racer, pick=ir.Pick("all")), inner))

    def _term(self, body: ir.Expression, scope: Scope) -> ir.Expression:
        return ir.Apply(body.type, ir.Definition(self._heading, (), body, scope.frame.size), ())

    def effect(self, node: Node, holds: list[Hold]) -> list[ir.Reaction]:
        if node.data == "sequence":
            return [each for part in subtrees(node) for each in self.effect(part, holds)]
        is_a_sentence = node.data in ("call", "set", "add", "subtract", "multiply", "plus", "minus")
        with self.scope.vocabulary.afresh("everyday", explains=False):
            written = sentence_words(node, self.scope) if is_a_sentence else ()
            for words in forms_of(written) if written else ():
                if (
                    reaction := self._held(words, node, holds)
                    or self._forbidden(words, node)
                    or self._changed(words, node)
                ):
                    return [reaction]
        raise self.scope.source.mistake(
            node,
            "this happens once, and cannot last; put it under a trigger, as in `when …, if …:`",
        )

    def _clause(self, node: Node) -> ir.Clause:
        return ir.Clause(self.scope.rule, self.scope.source.place(node), self._heading)

    def _held(self, words: Words, node: Node, holds: list[Hold]) -> ir.Reaction | None:
        scope = self.scope.fresh()
        scope.spare(RACER)
        reader, vocabulary = Reader(scope), scope.vocabulary
        forms = filter(None, (words, *(change.as_an_action(reader) for change in changes(words))))
        if (found := next((each for form in forms for each in reader.matches(form, vocabulary.lasting)), None)) is None:
            return None
        action, arguments, conditions = found[0](), found[1], [self.holds]
        (write,) = action.body
        assert isinstance(write, ir.Write) and vocabulary.lull is not None
        for index in write.indices:
            assert isinstance(index, ir.Local)
            several = ties.candidates(racer := arguments[index.slot])
            conditions.append(membership(_ENTRY, several[0]) if several else equality(_ENTRY, racer))
            arguments = (*arguments[: index.slot], _ENTRY, *arguments[index.slot + 1 :])
        setter = ir.Definition(action.name, tuple(type for _, type in action.parameters), write.value, action.locals)
        terms = (conjunction(conditions), ir.Apply(write.value.type, setter, arguments))
        applies, value = (ir.Definition(self._heading, (RACER,), each, scope.frame.size) for each in terms)
        holds.append(Hold(scope.rule, write.variable, applies, value))
        # A clause that does nothing: the card counts as a power, and `check` sees whether the condition is ever met.
        marker, event = replace(self._clause(node), quiet=True, is_lasting=True), vocabulary.lull()
        return ir.Reaction(marker, "when", event, (), self.holds, (ir.Begin(),), len(event.fields))

    def _forbidden(self, words: Words, node: Node) -> ir.Reaction | None:
        """`I cannot be tripped` is `instead of me being tripped: do nothing`."""
        for nobody in (("nobody", "can"), ("no", "racer", "can"), ("no", "other", "racer", "can")):
            if find(nobody, words) == 0 and words[len(nobody) :]:
                words = supplied("another racer cannot", words) + words[len(nobody) :]
        if not (at := find(("cannot",), words)):
            return None
        return self._clause_for(words[:at] + words[at + 1 :], "instead", node, lambda scope: (ir.Begin(),))

    def _changed(self, words: Words, node: Node) -> ir.Reaction | None:
        """`Add 2 to my main move` is `modify my main move: +2`."""
        for change in changes(words):

            def body(scope: Scope, change: Change = change) -> ir.Block | None:
                it = scope.names[IT]
                assert isinstance(it, ir.Local)
                by = change.by(Reader(scope), it.type)
                return (ir.Begin(), ir.Assign(it.slot, change.result(it, by))) if by else None

            if not change.is_of_a_memory and (reaction := self._clause_for(change.target, "modify", node, body)):
                return reaction
        # `Racers ahead of me get -1 to their main move`.
        for at in range(1, len(words) - 1):
            if words[at].text in ("has", "take", "takes") and (own := find(("'s",), words[at:])):
                rest = words[at + 1 : at + own - 1] + words[at + own + 1 :] + supplied("of", words) + words[:at]
                return self._changed(rest, node)
        return None

    def _clause_for(
        self, words: Words, mode: ir.Mode, node: Node, build: Callable[[Scope], ir.Block | None]
    ) -> ir.Reaction | None:
        scope = self.scope.fresh()
        try:
            subscription, mode = heard(words, mode, scope)
        except Mistake:
            return None
        subscription.guards.append(self.holds)
        body = build(scope)
        return reaction_to(subscription, mode, self._clause(node), scope, lambda _: body) if body else None


def overlay(holds: list[Hold], policies: Policies, actions: list[ir.Action], reactions: list[ir.Reaction]) -> None:
    """Makes every term read these variables as they are held.

    One `while` can switch another off. Whether it does so is judged with no `while` in force, so two that would switch
    each other off cancel out, and the answer never depends on itself.
    """
    variables = list(dict.fromkeys(hold.variable for hold in holds))
    stored = reading_instead({})
    rough = reading_instead(
        {each: cache(partial(_as_held, each, holds, policies.awake, policies, stored)) for each in variables}
    )
    terms = {each: cache(partial(_as_held, each, holds, policies.awake, policies, rough)) for each in variables}

    @cache
    def sparing(written: frozenset[ir.Variable]) -> Substitution:
        return reading_instead({variable: term for variable, term in terms.items() if variable not in written})

    def within(body: ir.Block) -> Substitution:
        # What changes a variable goes by what is stored in it.
        return sparing(
            frozenset(each.variable for each in nodes(body) if isinstance(each, ir.Write) and each.variable in terms)
        )

    for action in actions:
        action.watched = action.watched and within(action.body)(action.watched)
        action.body = within(action.body)(action.body)
    for reaction in reactions:
        reaction.bindings, reaction.guard, reaction.body = within(reaction.body)(reaction.code)
    policies.awake = within(()).definition(policies.awake)


def _as_held(
    variable: ir.Variable, holds: list[Hold], awake: ir.Definition, policies: Policies, seen: Substitution
) -> ir.Definition:
    """Of the variable's indices. Each `while` changes what the one before it has left."""
    types, type = tuple(index.type for index in variable.indices), variable.range.type
    own = tuple(ir.Local(each, slot) for slot, each in enumerate(types))
    entry, holder = own[0] if own else ir.Constant(RACER, ir.NOBODY), ir.Local(RACER, len(own))
    result = ir.Definition(variable.name, types, ir.Read(type, variable, own), len(own))
    for hold in (each for each in holds if each.variable is variable):
        as_owner = Substitution(lambda node: node == ME, lambda _, extras: extras[0], RACER)
        so_far = reading_instead({variable: partial(lambda earlier: earlier, result)})
        applies: ir.Expression
        value: ir.Expression
        applies, value = seen(ir.Apply(TRUTH, hold.applies, (entry,))), so_far(ir.Apply(type, hold.value, (entry,)))
        if hold.rule.card == ir.NO_CARD:
            applies, value = (as_owner(each, ir.Constant(RACER, ir.NOBODY)) for each in (applies, value))
        else:
            card = ir.Constant(ir.CARD, hold.rule.card)
            has_it = disjunction(equality(ir.Apply(ir.CARD, power, (holder,)), card) for power in policies.powers)
            is_able = seen(ir.Apply(TRUTH, awake, (holder,)))
            holders = ir.Fold(
                RACERS, "filter", holder.slot, SEATED, conjunction((has_it, is_able, as_owner(applies, holder)))
            )
            applies = has_members(holders)
            value = as_owner(value, ir.Fold(RACER, "best", holder.slot, holders, ir.Constant(ir.NUMBER, 0)))
        body = operation(type, Op.IF, applies, _clamped(value, variable.range), ir.Apply(type, result, own))
        result = ir.Definition(variable.name, types, body, len(own) + 1)
    return result


def _clamped(value: ir.Expression, bounds: ir.Range) -> ir.Expression:
    if bounds.type != ir.NUMBER:
        return value
    given, low, high = ir.Local(ir.NUMBER, 0), ir.Constant(ir.NUMBER, bounds.low), ir.Constant(ir.NUMBER, bounds.high)
    below = operation(ir.NUMBER, Op.IF, operation(TRUTH, Op.LESS, high, given), high, given)
    body = operation(ir.NUMBER, Op.IF, operation(TRUTH, Op.LESS, given, low), low, below)
    return ir.Apply(ir.NUMBER, ir.Definition("within its range", (ir.NUMBER,), body, 1), (value,))
