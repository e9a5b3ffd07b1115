"""Checks the statements of an action or a reaction, and builds their IR."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from lark import Token

from oracle.language import ir
from oracle.language.errors import Mistake
from oracle.language.expressions import Reader, condition, expression, phrase_words
from oracle.language.ir import NUMBER, RACER, RACERS, TRUTH, Op
from oracle.language.kernel import ME, conjunction, describe, operation
from oracle.language.ranges import domain
from oracle.language.syntax import Node, optional, subtrees, tokens, unquote
from oracle.language.vocabulary import Scope
from oracle.language.watchers import Expectations, edge
from oracle.language.words import Name, Word, Words, name_of, texts, words_of

IT = ("it",)

_CHANGES = {
    ("add", NUMBER): Op.ADD,
    ("subtract", NUMBER): Op.SUBTRACT,
    ("multiply", NUMBER): Op.MULTIPLY,
    ("add", RACERS): Op.UNION,
    ("subtract", RACERS): Op.WITHOUT,
}
_EFFECTS = (ir.Write, ir.Call, ir.Together, ir.Moment, ir.Attempt, ir.Adjust, ir.Draw, ir.Tell, ir.Happen, ir.EndRace)


def tell(node: Node, scope: Scope) -> ir.Tell:
    parts = tokens(node)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return ir.Tell(scope.rule, tuple((lang.lower(), _template(text, scope)) for lang, text in pairs))


def _template(text: Token, scope: Scope) -> tuple[str | ir.Expression, ...]:
    parts: list[str | ir.Expression] = []
    for at, piece in enumerate(re.split(r"\{([^{}]*)\}", unquote(text))):
        if at % 2 == 0:
            parts.append(piece)
        elif found := name_of(piece) and Reader(scope).read(tuple(Word(word, text) for word in name_of(piece))):
            parts.append(found)
        else:
            raise scope.source.mistake(text, f"`{{{piece}}}` names nothing that is known here; use a term, or `let`")
    return tuple(parts)


def _is_secret(node: Node) -> bool:
    named = optional(node, 0)
    return node.data == "choose" and named is not None and texts(words_of(named))[-1:] == ("secretly",)


def _deciding(node: Node) -> Words:
    """The words that say who decides, if any."""
    named = optional(node, 0)
    words = words_of(named) if named else ()
    return words[:-1] if _is_secret(node) else words


@dataclass
class Statements:
    """Builds one block. In a reaction it also marks where the power begins: at its first effect."""

    scope: Scope
    in_reaction: bool = False
    begun: bool = False
    # The word that opened an enclosing `together` or `announce`, neither of which can be left half way.
    inside: str = ""
    expectations: Expectations | None = None

    def block(self, node: Node, first: int = 0) -> ir.Block:
        built: list[ir.Statement] = []
        for child in subtrees(node)[first:]:
            with self.scope.noting():
                built += self._statement(child)
        return tuple(built)

    def _nested(self, inside: str = "", begun: bool = False) -> Statements:
        return replace(self, scope=self.scope.nested(), begun=self.begun or begun, inside=inside or self.inside)

    def _statement(self, node: Node) -> ir.Block:
        if self.inside == "announce" and node.data not in ("call", "if_chain", "for_each", "let"):
            raise self.scope.source.mistake(node, "only events, `if`, `let` and `for each` go under `announce:`")
        build: Callable[[Node], ir.Statement] = getattr(self, f"_{node.data}")
        statement = build(node)
        if isinstance(statement, ir.Write | ir.May | ir.Choose | ir.Draw):
            statement = replace(statement, written=self._written(node))
        if isinstance(statement, ir.Choose | ir.Draw | ir.Stop) and self.inside:
            raise self.scope.source.mistake(node, f"this cannot stand inside `{self.inside}`; put it before")
        if isinstance(statement, ir.Begin):
            return self._begin()
        it = self.scope.names.get(IT)
        adjusts = isinstance(statement, ir.Assign) and isinstance(it, ir.Local) and statement.slot == it.slot
        is_effect = adjusts or node.data == "expect" or isinstance(statement, _EFFECTS)
        return (*self._begin(), statement) if is_effect else (statement,)

    def _begin(self) -> ir.Block:
        needed, self.begun = self.in_reaction and not self.begun, True
        return (ir.Begin(),) if needed else ()

    def _written(self, node: Node, opening: str = "") -> ir.Written:
        place = self.scope.source.place(node)
        if opening:
            return ir.Written(place, f"{opening} {self.scope.source.text(node)}")
        return ir.Written(place, self.scope.source.lines[place.line - 1][place.column - 1 :].split("#")[0].strip(": "))

    def _name(self, node: Node) -> Name:
        return texts(phrase_words(node, self.scope))

    # ---- Actions and events ----

    def _call(self, node: Node) -> ir.Statement:
        if self.inside == "announce":
            return self._raise(node, "when")
        words = phrase_words(node, self.scope)
        action, arguments = Reader(self.scope).look_up(words, self.scope.vocabulary.actions)
        details = self._details(action().parameters[len(arguments) :], words)
        return ir.Call(action(), (*arguments, *details), queued=node.data == "queue")

    _queue = _call

    def _details(self, wanted: tuple[tuple[str, ir.Type], ...], words: Words) -> Iterator[ir.Expression]:
        for name, type in wanted:
            detail = self.scope.names.get(name_of(name))
            if detail is None or detail.type != type:
                raise self.scope.mistake(words, f"this needs `{name}`, {describe(type)}; name it first with `let`")
            yield detail

    def _detail(self, node: Node) -> ir.Statement:
        raise self.scope.source.mistake(node, "a `with` line belongs at the top of an action")

    def _raise(self, node: Node, mode: ir.Mode, *last: ir.Expression) -> ir.Raise:
        vocabulary, words = self.scope.vocabulary, phrase_words(node, self.scope)
        meaning, slots = Reader(self.scope).look_up(words, vocabulary.values if last else vocabulary.events)
        if meaning().derived:
            raise self.scope.mistake(words, "this is a trigger; use the wording of the event that it stands for")
        event = meaning().event
        details = self._details(event.fields[len(slots) : len(event.fields) - len(last)], words)
        vocabulary.raised.add((event, mode))
        return ir.Raise(event, (*slots, *details, *last))

    def _announce(self, node: Node) -> ir.Statement:
        return ir.Moment((self._raise(node, "when"),))

    def _moment(self, node: Node) -> ir.Statement:
        return ir.Moment(self._nested("announce", begun=True).block(subtrees(node)[0]))

    def _attempt(self, node: Node) -> ir.Statement:
        event, body = subtrees(node)
        return ir.Attempt(self._raise(event, "instead"), self._nested(begun=True).block(body))

    def _adjust(self, node: Node) -> ir.Statement:
        name, value, start = subtrees(node)
        raised = self._raise(value, "modify", ir.YES)
        type = raised.event.fields[-1][1]
        raised = ir.Raise(raised.event, (*raised.arguments[:-1], expression(start, self.scope, type)))
        return ir.Adjust(self._changeable(name, type), raised)

    def _together(self, node: Node) -> ir.Statement:
        return ir.Together(self._nested("together", begun=True).block(subtrees(node)[0]))

    # ---- Names and variables ----

    def _changeable(self, name: Node, type: ir.Type) -> int:
        slot = self.scope.declare(self._name(name), type).slot
        self.scope.frame.changeable.add(slot)
        return slot

    def _let(self, node: Node) -> ir.Statement:
        name, value_node = subtrees(node)
        value = expression(value_node, self.scope)
        return ir.Assign(self._changeable(name, value.type), value, declares=True)

    def _target(self, node: Node | None, statement: Node) -> ir.Read | ir.Local:
        if node is None and IT not in self.scope.names:
            raise self.scope.source.mistake(statement, "say what to change; only a `modify` rule can leave that out")
        target = expression(node, self.scope) if node else self.scope.names[IT]
        if isinstance(target, ir.Read) or (isinstance(target, ir.Local) and target.slot in self.scope.frame.changeable):
            return target
        raise self.scope.source.mistake(
            node or statement, "only a variable, a memory, a `let` or `it` can be changed; use an action"
        )

    def _store(self, target: ir.Read | ir.Local, value: ir.Expression) -> ir.Statement:
        if isinstance(target, ir.Read):
            return ir.Write(target.variable, target.indices, value)
        return ir.Assign(target.slot, value)

    def _set(self, node: Node) -> ir.Statement:
        target = self._target(subtrees(node)[0], node)
        return self._store(target, expression(subtrees(node)[1], self.scope, target.type))

    def _change(self, verb: str, node: Node, target_node: Node | None, amount: Node | None) -> ir.Statement:
        assert amount is not None
        target = self._target(target_node, node)
        if (verb, target.type) not in _CHANGES:
            raise self.scope.source.mistake(node, f"`{verb}` does not work on {describe(target.type)}; use `set`")
        value = operation(target.type, _CHANGES[verb, target.type], target, expression(amount, self.scope, target.type))
        return self._store(target, value)

    def _add(self, node: Node) -> ir.Statement:
        return self._change(str(node.data), node, optional(node, 1), optional(node, 0))

    _subtract = _add

    def _multiply(self, node: Node) -> ir.Statement:
        return self._change("multiply", node, optional(node, 0), optional(node, 1))

    def _plus(self, node: Node) -> ir.Statement:
        return self._change("add", node, None, optional(node, 0))

    def _minus(self, node: Node) -> ir.Statement:
        return self._change("subtract", node, None, optional(node, 0))

    # ---- Choice and chance ----

    def _decider(self, node: Node) -> ir.Expression:
        player = self.scope.vocabulary.player
        if named := _deciding(node):
            reader = Reader(self.scope)
            if self.scope.rule.of_series and (person := reader.read(named, self.scope.vocabulary.players)):
                return person
            return reader.require(named, player().body.type if player else RACER)
        if player:
            return ir.Apply(player().body.type, player(), ())
        if self.in_reaction and self.scope.rule.card == ir.NO_CARD:
            raise self.scope.source.mistake(node, "this rule is nobody's card; say who decides, as in `that racer may`")
        return ME

    def _may(self, node: Node) -> ir.Statement:
        decider, body = self._decider(node), optional(node, 1)
        assert body is not None
        if body.data == "choose":
            return replace(self._choose(body, decider), optional=True)
        nested = self._nested()
        then = nested.block(body) if body.data == "block" else nested._statement(body)
        otherwise = [self._nested().block(subtrees(branch)[0]) for branch in subtrees(node, "otherwise")]
        leads_to_choice = any(isinstance(statement, ir.Choose) for statement in then)
        return ir.May(decider, then, otherwise[0] if otherwise else (), leads_to_choice, self.scope.rule)

    def _choose(self, node: Node, decider: ir.Expression | None = None) -> ir.Choose:
        name, source = subtrees(node)[-2:]
        decider = decider or self._decider(node)
        called = self._name(name)
        options = domain(called, source, self.scope)
        return ir.Choose(decider, options, False, self.scope.rule, " ".join(called), _is_secret(node))

    def _roll(self, node: Node) -> ir.Statement:
        if (die := self.scope.vocabulary.die) is None:
            raise self.scope.source.mistake(node, "this game has no die; give it `policy die: 1 to 6`, or use `draw`")
        called = self._name(subtrees(node)[0])
        faces = ir.Domain(self.scope.declare(called, NUMBER).slot, die(), ir.YES)
        return ir.Draw(faces, rule=self.scope.rule, name=" ".join(called), is_roll=True)

    def _draw(self, node: Node) -> ir.Statement:
        name, source, *weighted = subtrees(node)
        candidates = domain(self._name(name), source, self.scope)
        draw = ir.Draw(candidates, rule=self.scope.rule, name=" ".join(self._name(name)))
        if not weighted:
            return draw
        lots, none, most = (
            expression(weighted[0], self.scope, NUMBER),
            ir.Constant(NUMBER, 0),
            ir.Constant(NUMBER, ir.MAX_WEIGHT),
        )
        has_lots = conjunction((candidates.condition, operation(TRUTH, Op.LESS, none, lots)))
        held = operation(NUMBER, Op.IF, operation(TRUTH, Op.LESS, lots, most), lots, most)
        return replace(draw, domain=replace(candidates, condition=has_lots), weight=held)

    # ---- Control ----

    def _if_chain(self, node: Node) -> ir.Statement:
        branches = [subtrees(node)[:2], *(subtrees(branch) for branch in subtrees(node, "else_if"))]
        checked = [(test, condition(test, self.scope), self._nested().block(body)) for test, body in branches]
        rest: ir.Block = ()
        for branch in subtrees(node, "otherwise"):
            rest = self._nested().block(subtrees(branch)[0])
        for test, holds, then in reversed(checked):
            rest = (ir.If(holds, then, rest, written=self._written(test, "if")),)
        return rest[0]

    def _for_each(self, node: Node) -> ir.Statement:
        nested, parts = self._nested(), subtrees(node)
        try:
            members = domain(self._name(parts[0]), parts[1], nested.scope)
        except Mistake as mistake:
            self.scope.source.mistakes.note(mistake)
            return ir.If(ir.YES, nested.block(parts[-1]))
        keys = [expression(key, nested.scope, NUMBER) for key in parts[2:-1]]
        if members.range.type == RACER and (first := self.scope.vocabulary.first):
            keys.append(operation(NUMBER, Op.SEATS, ir.Apply(RACER, first(), ()), ir.Local(RACER, members.slot)))
        return ir.ForEach(members, tuple(keys), nested.block(parts[-1]))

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
