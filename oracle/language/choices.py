"""Checks the statements of choice and chance: `may`, `choose`, `roll` and `draw`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from oracle.language import dice, ir, ties
from oracle.language.expressions import Reader, expression, phrase_words
from oracle.language.ir import NUMBER, RACER, TRUTH, Op
from oracle.language.kernel import ME, conjunction, converted, describe, operation
from oracle.language.leniency import leniently, respelled
from oracle.language.ranges import domain
from oracle.language.rewriting import swapped
from oracle.language.sentences import Sentences, described
from oracle.language.syntax import Node, optional, subtrees
from oracle.language.walking import nodes
from oracle.language.words import POSSESSIVE, Name, Slot, Word, Words, find, name_of, supplied, texts, words_of

if TYPE_CHECKING:
    from oracle.language.statements import Statements, Terms

Build = Callable[["Statements"], ir.Block]

_TAKEN_UP = [name_of(f"{who} do{so}") for who in ("I", "you", "they", "that racer") for so in ("", " so")] + [("so",)]


def _is_secret(node: Node) -> bool:
    named = optional(node, 0)
    return node.data == "choose" and named is not None and texts(words_of(named))[-1:] == ("secretly",)


def _deciding(node: Node) -> Words:
    """The words that say who decides, if any."""
    named = optional(node, 0)
    words = words_of(named) if named else ()
    return words[:-1] if _is_secret(node) else words


def asks_if_taken_up(node: Node | None) -> bool:
    test = subtrees(node)[0] if node and node.data == "if_chain" else None
    return test is not None and tuple(word for word in texts(words_of(test)) if word != "not") in _TAKEN_UP


class Choices:
    def __init__(self, lines: Statements) -> None:
        self._lines, self.scope = lines, lines.scope

    def decider(self, named: Words, node: Node) -> ir.Expression:
        player = self.scope.vocabulary.player
        if named:
            reader = Reader(self.scope)
            if self.scope.rule.of_series and (person := reader.read(named, self.scope.vocabulary.players)):
                return person
            return reader.require(named, player().body.type if player else RACER)
        if player:
            return ir.Apply(player().body.type, player(), ())
        if self._lines.in_reaction and self.scope.rule.card == ir.NO_CARD:
            raise self.scope.source.mistake(node, "this rule is nobody's card; say who decides, as in `that racer may`")
        return ME

    def _decider(self, node: Node) -> ir.Expression:
        def read() -> ir.Expression:
            named, is_open = _deciding(node), self.scope.vocabulary.is_open
            return self.decider(respelled(named, self.scope) if named and is_open else named, node)

        return leniently(self.scope, node, read)

    def may(self, node: Node) -> ir.Block:
        body = optional(node, 1)
        assert body is not None
        if body.data == "choose":
            return self._lines.leniently(node, lambda: self.choose(body, self._decider(node), node))
        if body.data == "sequence" and (opener := subtrees(body)[0]).data == "choose":
            choice = self._lines.leniently(opener, lambda: self.choose(opener, self._decider(node), node))
            return *choice, *self._lines.block(body, first=1)
        decider = self._lines.leniently(optional(node, 0) or node, partial(self._deciders, node))
        otherwise = [branch for line in subtrees(node, "otherwise") for branch in subtrees(line)]
        return self.offer(
            decider,
            lambda inner: inner.block(body) if body.data == "block" else inner.statement(body),
            lambda inner: inner.block(otherwise[0]) if otherwise else (),
            node,
        )

    def _deciders(self, node: Node) -> ir.Expression:
        """In `every other racer may`, each decides for itself."""
        named = _deciding(node)
        if named and self.scope.vocabulary.is_open:
            several = Reader(self.scope).fill(respelled(named, self.scope), Slot((), RACER))
            if several and ties.is_several(several):
                return several
        return self._decider(node)

    def offer(self, decider: ir.Expression, then: Build, otherwise: Build, node: Node) -> ir.Block:
        def build(statements: Statements, terms: Terms) -> ir.Block:
            inner = statements.nested()
            inner.subject = terms[0] if terms[0] != ME and terms[0].type == RACER else self._lines.subject
            if terms[0] is not decider:
                inner.scope.echo_racer(terms[0])
            accepted, declined = then(inner), otherwise(statements.nested())
            asks = (each for line in accepted for each in nodes(line) if isinstance(each, ir.Choose))
            leads_to_choice = any(each in accepted or not each.name for each in asks)
            offer = ir.May(
                terms[0], accepted, declined, leads_to_choice, self.scope.rule, written=self._lines.written(node)
            )
            match accepted:
                # What cannot be paid for is not offered.
                case (ir.If(condition=short, then=(ir.Stop(),), otherwise=(), written=None), *rest):
                    return (ir.If(short, declined, (replace(offer, then=tuple(rest)),)),)
            return (offer,)

        return self._lines.settled((decider,), build, node, for_each=True)

    def flagged(self, block: ir.Block) -> ir.Block:
        """For an `if I do:` that follows."""
        flag = self.scope.spare(TRUTH)
        is_offer = any(isinstance(each, ir.May) for each in nodes(block))
        self.scope.echoes |= dict.fromkeys(_TAKEN_UP, flag if is_offer else ir.YES)
        noted = (ir.Assign(flag.slot, ir.YES),)
        for offer in [each for each in nodes(block) if isinstance(each, ir.May)][:1]:
            block = swapped(block, offer, replace(offer, then=noted + offer.then))
        return ir.Assign(flag.slot, ir.Constant(TRUTH, 0), declares=True), *block

    def choose(self, node: Node, decider: ir.Expression | None = None, offer: Node | None = None) -> ir.Block:
        name, *source = (each for each in subtrees(node) if each.data != "decider")
        decider, called = decider or self._decider(node), self._lines.name(name)
        options = self.options(name, source[0] if source else None, "from", "")
        choice = ir.Choose(decider, options, offer is not None, self.scope.rule, " ".join(called), _is_secret(node))
        return *self._lines.marked(choice, offer or node), *self.kept(
            called, ir.Local(options.range.type, options.slot), node
        )

    def options(self, name: Node, source: Node | None, joint: str, opening: str) -> ir.Domain:
        """`NAME from GROUP`, or in everyday words `a racer ahead of me`."""
        if self.scope.vocabulary.is_open and (source is None or source.data == "phrase"):
            words = words_of(name) + ((Word(joint, source), *words_of(source)) if source else ())
            if words and (found := described(supplied(opening, words) + respelled(words, self.scope), self.scope)):
                return found
        if source is None:
            self._lines.try_everyday(name)
            form = "choose NAME from GROUP" if joint == "from" else "for each NAME in GROUP"
            raise self.scope.source.mistake(name, f"this names no racers; write it as in `{form}`")
        return domain(self._lines.name(name), source, self.scope)

    def kept(self, called: Name, picked: ir.Local, node: Node) -> ir.Block:
        """What is chosen, rolled or drawn into a memory stays there. Else everyday words can point back to it."""
        scope, card, memories = self.scope, self.scope.rule.card, self.scope.vocabulary.memories
        if picked.type == RACER:
            scope.echo_racer(picked)
        noun = called[1:] if called[0] == "a" else name_of(picked.type.name)
        scope.echoes |= {
            (*this, *what): picked for this in (("that",), ("chosen",)) for what in (noun, name_of(picked.type.name))
        }
        scope.echoes |= {noun: picked} if called[0] == "a" else {}
        whole = ("me", POSSESSIVE, *called)
        is_meant = {(card, called), (card, whole)}.isdisjoint(scope.vocabulary.assigned)
        if (memory := memories.get((card, called)) or (is_meant and memories.get((card, whole))) or None) is None:
            return ()
        if (value := converted(picked, memory().range.type)) is None:
            holds = f"this memory holds {describe(memory().range.type)}, and this gives {describe(picked.type)}"
            raise scope.source.mistake(node, f"{holds}; use another name")
        if (card, called) in memories:
            scope.names.pop(called, None)
        return self._lines.marked(ir.Write(memory(), (ME,), value), node)

    def roll(self, node: Node) -> ir.Block:
        scope, words = self.scope, phrase_words(subtrees(node)[0], self.scope)
        if (die := scope.vocabulary.die) is None:
            raise scope.source.mistake(node, "this game has no die; give it `policy die: 1 to 6`, or use `draw`")
        if texts(words) == ("again",) and not self._lines.is_looked_at:
            self._lines.try_everyday(node)
            if (block := Sentences(self._lines, node).block()) is not None:
                return block
        called, roller = self._lines.name(subtrees(node)[0]), self._lines.subject
        if (at := find(("for",), words)) and words[at + 1 :] and (named := Reader(scope).read(words[at + 1 :], RACER)):
            called, roller = texts(words[:at]), named
        count = dice.how_many(called)
        if not 0 < (1 if count is None else count) <= dice.MOST_DICE:
            raise scope.source.mistake(node, f"a power rolls from 1 to {dice.MOST_DICE} dice at once")
        earlier = scope.dice if called[0] in ("again", "another", "second") or called[:2] == ("a", "second") else ()
        built: list[ir.Statement] = []
        rolled: list[ir.Local] = []
        for _ in range(count or 1):
            faces = ir.Domain((face := scope.spare(NUMBER)).slot, die(), ir.YES)
            built += self._lines.marked(ir.Draw(faces, rule=scope.rule, name=" ".join(called), is_roll=True), node)
            rolled.append(self._heard_of(face, roller, built))
        scope.dice = (*earlier, *rolled)
        if len(rolled) > 1:
            return tuple(built)
        scope.names[called] = scope.names[self._lines.name(subtrees(node)[0])] = rolled[0]
        return *built, *self.kept(called, rolled[0], node)

    def _heard_of(self, face: ir.Local, roller: ir.Expression, built: list[ir.Statement]) -> ir.Local:
        """If any power minds every die, it can change this one and then hears of it."""
        if (policy := self.scope.vocabulary.side_roll) is None or not (
            self._lines.setting or self.scope.rule.card >= 0
        ):
            return face
        if self.scope.rule.card == ir.NO_CARD and roller == ME and self.scope.vocabulary.first:
            roller = ir.Apply(RACER, self.scope.vocabulary.first(), ())

        def raised(event: ir.Event, shown: ir.Local) -> ir.Raise:
            return ir.Raise(event, (roller, *(ir.Constant(type, 0) for _, type in event.fields[1:-1]), shown))

        (value, event), final = policy(), self.scope.spare(NUMBER)
        built += ir.Adjust(final.slot, raised(value, face)), ir.Moment((raised(event, final),))
        return final

    def draw(self, node: Node) -> ir.Block:
        draw = self._drawing(node)
        picked = ir.Local(draw.domain.range.type, draw.domain.slot)
        return *self._lines.marked(draw, node), *self.kept(self._lines.name(subtrees(node)[0]), picked, node)

    def _drawing(self, node: Node) -> ir.Draw:
        name, source, *weighted = subtrees(node)
        candidates = domain(self._lines.name(name), source, self.scope)
        draw = ir.Draw(candidates, rule=self.scope.rule, name=" ".join(self._lines.name(name)))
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
