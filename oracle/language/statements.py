"""Checks the statements of an action or a reaction, and builds their IR."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from lark import Token

from oracle.language import ir, ties
from oracle.language.applicability import Setting, applies, note_call, one_each, requirement
from oracle.language.choices import Choices, asks_if_taken_up
from oracle.language.errors import Mistake
from oracle.language.expressions import Reader, condition, expression, phrase_words
from oracle.language.ir import NUMBER, RACER, RACERS, TRUTH, Op
from oracle.language.kernel import ME, describe, negation, operation
from oracle.language.leniency import Unread, leniently
from oracle.language.sentences import Sentences
from oracle.language.syntax import Node, optional, subtrees, tokens, unquote
from oracle.language.triggers import refuse_hiding
from oracle.language.vocabulary import Scope
from oracle.language.walking import nodes
from oracle.language.watchers import Expectations, edge
from oracle.language.words import Name, Word, Words, name_of, texts, words_of

IT = ("it",)

Result = TypeVar("Result")
Terms = tuple[ir.Expression, ...]

_CHANGES = {
    ("add", NUMBER): Op.ADD,
    ("subtract", NUMBER): Op.SUBTRACT,
    ("multiply", NUMBER): Op.MULTIPLY,
    ("add", RACERS): Op.UNION,
    ("subtract", RACERS): Op.WITHOUT,
}
_CHOICES = ("may", "choose", "roll", "draw")
_CHANGING = ("set", "add", "subtract", "multiply", "plus", "minus")
# They hold no block, and so can be read again in another manner.
_LEAVES = (*_CHANGING, "call", "queue", "let", "choose", "roll", "draw")
_POINTING_BACK = frozenset(("it", "result", "number", "many", "far"))
_EFFECTS = (ir.Write, ir.Call, ir.Together, ir.Moment, ir.Attempt, ir.Adjust, ir.Draw, ir.Tell, ir.Happen, ir.EndRace)


def tell(node: Node, scope: Scope) -> ir.Tell:
    parts = tokens(node)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    wordings = tuple((lang.lower(), _template(text, scope)) for lang, text in pairs)
    return ir.Tell(scope.rule, wordings, needs_effect=bool(subtrees(node, "as_a_cause")))


def _template(text: Token, scope: Scope) -> tuple[str | ir.Expression, ...]:
    parts: list[str | ir.Expression] = []
    for at, piece in enumerate(re.split(r"\{([^{}]*)\}", unquote(text))):
        if at % 2 == 0:
            parts.append(piece)
        elif found := name_of(piece) and _term_in(tuple(Word(word, text) for word in name_of(piece)), scope):
            parts.append(found)
        else:
            raise scope.source.mistake(text, f"`{{{piece}}}` names nothing that is known here; use a term, or `let`")
    return tuple(parts)


def _term_in(words: Words, scope: Scope) -> ir.Expression | None:
    if found := Reader(scope).read(words):
        return found
    with scope.vocabulary.afresh("everyday"):
        return Reader(scope).read(words)


@dataclass
class Statements:
    """Builds one block. In a reaction it also marks where the power begins: at its first effect."""

    scope: Scope
    in_reaction: bool = False
    begun: bool = False
    # The word that opened an enclosing `together` or `announce`, neither of which can be left half way.
    inside: str = ""
    expectations: Expectations | None = None
    # None in an action.
    setting: Setting | None = None
    # Whom an effect is for if it names nobody: under `that racer may`, that racer.
    subject: ir.Expression = ME
    # Whether the next line speaks of this one's result. Then `roll again` is one more die, and no reroll.
    is_looked_at: bool = False

    def block(self, node: Node, first: int = 0) -> ir.Block:
        built: list[ir.Statement] = []
        lines = subtrees(node)[first:]
        for before, child, following in zip([None, *lines], lines, [*lines[1:], None], strict=False):
            with self.scope.noting():
                if before and before.data in ("stop", "end_race"):
                    problem = f"nothing runs after `{self.scope.source.text(before)}`"
                    raise self.scope.source.mistake(child, f"{problem}; put this line before it")
                later = texts(words_of(following)) if following and child.data == "roll" else ()
                self.is_looked_at = not _POINTING_BACK.isdisjoint(later)
                block = self.statement(child)
                built += self.choices.flagged(block) if child.data == "may" and asks_if_taken_up(following) else block
        return tuple(built)

    @property
    def choices(self) -> Choices:
        return Choices(self)

    def nested(self, inside: str = "", begun: bool = False) -> Statements:
        return replace(self, scope=self.scope.nested(), begun=self.begun or begun, inside=inside or self.inside)

    def statement(self, node: Node) -> ir.Block:
        if self.inside == "announce" and node.data not in ("call", "if_chain", "for_each", "let"):
            raise self.scope.source.mistake(node, "only events, `if`, `let` and `for each` go under `announce:`")
        block = self.leniently(node, partial(self._leaf, node)) if node.data in _LEAVES else self._as_written(node)
        if self.inside and any(
            isinstance(each, ir.Choose | ir.Draw | ir.Stop)
            for each in nodes(block)
            if node.data in (*_LEAVES, "stop", "may")
        ):
            raise self.scope.source.mistake(node, f"this cannot stand inside `{self.inside}`; put it before")
        return block

    def leniently(self, node: Node, build: Callable[[], Result]) -> Result:
        scope = self.scope
        before = self.begun, dict(scope.names), dict(scope.echoes), scope.dice

        def anew() -> Result:
            self.begun, scope.names, scope.echoes, scope.dice = before[0], dict(before[1]), dict(before[2]), before[3]
            return build()

        return leniently(scope, node, anew)

    def _leaf(self, node: Node) -> ir.Block:
        is_a_sentence = node.data in (*_CHANGING, "call") and self.inside != "announce"
        if is_a_sentence and self.scope.vocabulary.is_open and (block := Sentences(self, node).block()) is not None:
            return block
        return self._as_written(node)

    def _as_written(self, node: Node) -> ir.Block:
        build: Callable[[Node], ir.Statement | ir.Block] = (
            getattr(self.choices, node.data) if node.data in _CHOICES else getattr(self, f"_{node.data}")
        )
        built = build(node)
        return built if isinstance(built, tuple) else self.marked(built, node)

    def marked(self, statement: ir.Statement, node: Node) -> ir.Block:
        """With its place, and with the power's beginning if it is the first effect."""
        if isinstance(statement, ir.Write | ir.May | ir.Choose | ir.Draw):
            statement = replace(statement, written=self.written(node))
        if isinstance(statement, ir.Begin):
            return self._begin()
        it = self.scope.names.get(IT)
        adjusts = isinstance(statement, ir.Assign) and isinstance(it, ir.Local) and statement.slot == it.slot
        is_effect = adjusts or node.data == "expect" or isinstance(statement, _EFFECTS)
        return (*self._begin(), statement) if is_effect else (statement,)

    def settled(
        self, terms: Terms, build: Callable[[Statements, Terms], ir.Block], node: Node, *, for_each: bool = False
    ) -> ir.Block:
        """Where a term stands for one racer of several, the owner first picks which."""
        if not (picks := ties.picks_in(terms, self.scope)):
            return build(self, terms)
        if any(pick.how == "count" or (pick.how == "all" and not for_each) for pick in picks):
            raise self.scope.source.mistake(node, "this speaks of several racers at once; use `for each` or `choose`")
        if self.setting and self.scope.rule.card == ir.NO_CARD and (first := self.scope.vocabulary.first):
            decider: ir.Expression = ir.Apply(RACER, first(), ())
        else:
            decider = ME
        if player := self.scope.vocabulary.player:
            decider = ir.Apply(player().body.type, player(), ())

        def ask(options: ir.Domain) -> ir.Choose:
            return ir.Choose(decider, options, False, self.scope.rule, written=self.written(node))

        return ties.settled(terms, lambda chosen: build(self.nested(), chosen), ask, self._round, self.scope)

    def _sequence(self, node: Node) -> ir.Block:
        return self.block(node)

    def _begin(self) -> ir.Block:
        needed, self.begun = self.in_reaction and not self.begun, True
        return (ir.Begin(),) if needed else ()

    def written(self, node: Node, opening: str = "") -> ir.Written:
        place = self.scope.source.place(node)
        if opening:
            return ir.Written(place, f"{opening} {self.scope.source.text(node)}")
        return ir.Written(place, self.scope.source.lines[place.line - 1][place.column - 1 :].split("#")[0].strip(": "))

    def name(self, node: Node) -> Name:
        return texts(words_of(node) or phrase_words(node, self.scope))

    def _new_name(self, node: Node) -> Name:
        refuse_hiding(self.name(node), words_of(node), self.scope)
        return self.name(node)

    # ---- Actions and events ----

    def _call(self, node: Node) -> ir.Statement | ir.Block:
        if self.inside == "announce":
            return self._raise(node, "when")
        words = phrase_words(node, self.scope)
        meaning, arguments = Reader(self.scope).look_up(words, self.scope.vocabulary.actions)
        if not applies(meaning(), self.setting, self.scope):
            self.try_everyday(node)
        return self.call(meaning(), arguments, words, node)

    def try_everyday(self, node: Node) -> None:
        """An everyday wording may say the same for this sort of clause."""
        if self.scope.vocabulary.manner == "strict" and not self.scope.vocabulary.explains:
            raise Unread(self.scope.source.place(node), "")

    def call(self, action: ir.Action, arguments: Terms, words: Words, node: Node) -> ir.Block:
        details = tuple(self._details(action.parameters[len(arguments) :], words))
        arguments = one_each(action, arguments, words, self.scope)
        note_call(action, arguments, words, self.setting, self.scope)

        def build(statements: Statements, terms: Terms) -> ir.Block:
            needed = requirement(action, terms, self.scope)
            guard = (ir.If(negation(needed), (ir.Stop(),)),) if needed else ()
            return *guard, *statements.marked(ir.Call(action, (*terms, *details), queued=node.data == "queue"), node)

        return self.settled(arguments, build, node, for_each=True)

    _queue = _call

    def _details(self, wanted: tuple[tuple[str, ir.Type], ...], words: Words) -> Iterator[ir.Expression]:
        for name, type in wanted:
            detail = self.scope.names.get(name_of(name))
            if detail is None or detail.type != type:
                raise self.scope.mistake(words, f"this needs `{name}`, {describe(type)}; name it first with `let`")
            yield detail

    def _detail(self, node: Node) -> ir.Statement:
        raise self.scope.source.mistake(node, "a `with` line belongs at the top of an action")

    def _applies(self, node: Node) -> ir.Statement:
        raise self.scope.source.mistake(node, "an `only` or `never` line belongs at the top of an action")

    _needs = _running = _applies

    def _raise(self, node: Node, mode: ir.Mode, *last: ir.Expression) -> ir.Raise:
        vocabulary, words = self.scope.vocabulary, phrase_words(node, self.scope)
        book = vocabulary.values if last else vocabulary.events
        meaning, slots = leniently(
            self.scope, node, lambda: Reader(self.scope).look_up(phrase_words(node, self.scope), book)
        )
        if meaning().derived:
            raise self.scope.mistake(words, "this is a trigger; use the wording of the event that it stands for")
        event = meaning().event
        details = self._details(event.fields[len(slots) : len(event.fields) - len(last)], words)
        vocabulary.raised.add((event, mode))
        return ir.Raise(event, (*slots, *details, *last))

    def _announce(self, node: Node) -> ir.Statement:
        return ir.Moment((self._raise(node, "when"),))

    def _moment(self, node: Node) -> ir.Statement:
        return ir.Moment(self.nested("announce", begun=True).block(subtrees(node)[0]))

    def _attempt(self, node: Node) -> ir.Statement:
        event, body = subtrees(node)
        return ir.Attempt(self._raise(event, "instead"), self.nested(begun=True).block(body))

    def _adjust(self, node: Node) -> ir.Statement:
        name, value, start = subtrees(node)
        raised = self._raise(value, "modify", ir.YES)
        type = raised.event.fields[-1][1]
        raised = ir.Raise(raised.event, (*raised.arguments[:-1], expression(start, self.scope, type)))
        return ir.Adjust(self._changeable(name, type), raised)

    def _together(self, node: Node) -> ir.Statement:
        return ir.Together(self.nested("together", begun=True).block(subtrees(node)[0]))

    # ---- Names and variables ----

    def _changeable(self, name: Node, type: ir.Type) -> int:
        slot = self.scope.declare(self._new_name(name), type).slot
        self.scope.frame.changeable.add(slot)
        return slot

    def _let(self, node: Node) -> ir.Block:
        name, value_node = subtrees(node)
        value = expression(value_node, self.scope)
        slot = self._changeable(name, value.type)
        picked = self.store(ir.Local(value.type, slot), value, node) if ties.picks_in((value,), self.scope) else ()
        return ir.Assign(slot, value, declares=True), *picked

    def _target(self, node: Node | None, statement: Node) -> ir.Read | ir.Local:
        if node is None and IT not in self.scope.names:
            raise self.scope.source.mistake(statement, "say what to change; only a `modify` rule can leave that out")
        target = expression(node, self.scope) if node else self.scope.names[IT]
        if (
            isinstance(target, ir.Read)
            and target.variable.card == ir.NO_CARD
            and Sentences(self, statement).has_a_use()
        ):
            self.try_everyday(statement)
        if isinstance(target, ir.Read) or (isinstance(target, ir.Local) and target.slot in self.scope.frame.changeable):
            return target
        raise self.scope.source.mistake(
            node or statement, "only a variable, a memory, a `let` or `it` can be changed; use an action"
        )

    def store(self, target: ir.Read | ir.Local, value: ir.Expression, node: Node) -> ir.Block:
        def build(statements: Statements, terms: Terms) -> ir.Block:
            if isinstance(target, ir.Read):
                return statements.marked(ir.Write(target.variable, terms[:-1], terms[-1]), node)
            return statements.marked(ir.Assign(target.slot, terms[-1]), node)

        return self.settled((*(target.indices if isinstance(target, ir.Read) else ()), value), build, node)

    def _set(self, node: Node) -> ir.Block:
        target = self._target(subtrees(node)[0], node)
        return self.store(target, expression(subtrees(node)[1], self.scope, target.type), node)

    def _change(self, verb: str, node: Node, target_node: Node | None, amount: Node | None) -> ir.Block:
        assert amount is not None
        target = self._target(target_node, node)
        if (verb, target.type) not in _CHANGES:
            raise self.scope.source.mistake(node, f"`{verb}` does not work on {describe(target.type)}; use `set`")
        value = operation(target.type, _CHANGES[verb, target.type], target, expression(amount, self.scope, target.type))
        return self.store(target, value, node)

    def _add(self, node: Node) -> ir.Block:
        return self._change(str(node.data), node, optional(node, 1), optional(node, 0))

    _subtract = _add

    def _multiply(self, node: Node) -> ir.Block:
        return self._change("multiply", node, optional(node, 0), optional(node, 1))

    def _plus(self, node: Node) -> ir.Block:
        return self._change("add", node, None, optional(node, 0))

    def _minus(self, node: Node) -> ir.Block:
        return self._change("subtract", node, None, optional(node, 0))

    # ---- Control ----

    def _if_chain(self, node: Node) -> ir.Statement:
        branches = [subtrees(node)[:2], *(subtrees(branch) for branch in subtrees(node, "else_if"))]
        checked = [
            (test, condition(test, inner.scope), inner.block(body))
            for test, body in branches
            for inner in [self.nested()]
        ]
        rest: ir.Block = ()
        for branch in subtrees(node, "otherwise"):
            rest = self.nested().block(subtrees(branch)[0])
        for test, holds, then in reversed(checked):
            rest = (ir.If(holds, then, rest, written=self.written(test, "if")),)
        return rest[0]

    def _for_each(self, node: Node) -> ir.Statement:
        nested, (name, *_, body) = self.nested(), subtrees(node)
        source, order = optional(node, 1), optional(node, 2)
        try:
            self._new_name(name)
            members = nested.leniently(name, lambda: nested.choices.options(name, source, "in", "every"))
        except Mistake as mistake:
            self.scope.source.mistakes.note(mistake)
            return ir.If(ir.YES, nested.block(body))
        if members.range.type == RACER:
            nested.scope.echo_racer(ir.Local(RACER, members.slot))
        keys = [expression(order, nested.scope, NUMBER)] if order else []
        return self._round(members, nested.block(body), *keys)

    def _round(self, members: ir.Domain, body: ir.Block, *keys: ir.Expression) -> ir.ForEach:
        if members.range.type == RACER and (first := self.scope.vocabulary.first):
            keys += (operation(NUMBER, Op.SEATS, ir.Apply(RACER, first(), ()), ir.Local(RACER, members.slot)),)
        return ir.ForEach(members, keys, body)

    def _tell(self, node: Node) -> ir.Statement:
        return tell(node, self.scope)

    def _happen(self, node: Node) -> ir.Statement:
        if not self.in_reaction or self.scope.rule.card == ir.NO_CARD:
            raise self.scope.source.mistake(node, "only a card's power can count a happening")
        return ir.Happen()

    def _nothing(self, node: Node) -> ir.Statement:
        return ir.Begin()

    def _stop(self, node: Node) -> ir.Statement:
        return ir.Stop()

    def _end_race(self, node: Node) -> ir.Statement:
        return ir.EndRace()

    # ---- For the verifier ----

    def _expect(self, node: Node) -> ir.Statement:
        if self.expectations is None:
            raise self.scope.source.mistake(node, '`expect` belongs in a `promise "…"` block')
        if node.data == "expect_later":
            return self.expectations.later(node, self.scope)
        return self.expectations.now(expression(subtrees(node)[0], self.scope, TRUTH))

    _expect_later = _expect

    def _edge(self, node: Node) -> ir.Statement:
        if self.in_reaction:
            raise self.scope.source.mistake(node, "an `edge` belongs in an action")
        missed = [self._raise(line, "when") for line in subtrees(node, "missing")]
        return edge(node, self.scope, missed[0] if missed else None)
