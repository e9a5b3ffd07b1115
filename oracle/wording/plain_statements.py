"""Tells a block of statements as prose. Punctuation and brackets keep what its indents said."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from lark import Tree

from oracle.language import ir
from oracle.language.syntax import Node, optional, subtrees
from oracle.language.words import GROUP, Words, normal, texts, words_of
from oracle.wording.patterns import ME, Said
from oracle.wording.plain_phrases import THEM, PlainPhrases, supplied

# They change nothing in the race.
_UNSPOKEN = ("tell", "edge", "detail", "expect", "expect_later")
_VERBS = {"plus": "add", "minus": "subtract"}
_PREPOSITIONS = {"add": "to", "subtract": "from", "multiply": "by"}


@dataclass(frozen=True)
class Step:
    said: Said
    # What follows an offer hangs on it. What follows a branch or a loop does not.
    kind: Literal["plain", "offer", "branch", "loop"] = "plain"
    decider: Said | None = None
    # An `if I do:`, which goes on from the step before it.
    is_sequel: bool = False


def _lines(node: Node) -> list[Node]:
    """The statements of a block, with those that `and` or `then` joins on one line."""
    if node.data not in ("block", "sequence"):
        return [node]
    return [line for part in subtrees(node) for line in _lines(part)]


def _describes(name: Node) -> bool:
    return texts(words_of(name))[:1] in (("a",), ("any",), ("another",), ("one",))


def _is_one_effect(node: Node) -> bool:
    forks = (each for each in node.iter_subtrees() if each.data in ("block", "conditional"))
    return node.data not in ("let", "may") and not any(forks)


def _as_event(node: Node) -> Node:
    """Under `announce:`, what looks like an action is an event."""
    parts = [_as_event(part) if isinstance(part, Tree) else part for part in node.children]
    return Tree("announce" if node.data == "call" else node.data, parts, node.meta)


class PlainStatements:
    def __init__(self, phrases: PlainPhrases, whole: Node, value: Words = ()) -> None:
        """`whole` is the clause or the action, and `value` what it modifies."""
        self._phrases, self._shaped, self._value = phrases, phrases.shaped, value
        self._replaces = bool(subtrees(whole, "instead"))
        self._is_mine = not any(subtrees(each, "decider") for each in whole.find_data("may"))
        picks = (subtrees(each, "name")[0] for each in whole.iter_subtrees() if each.data in ("choose", "draw"))
        self._has_one_pick = len({texts(words_of(name)) for name in picks}) == 1

    def steps(self, block: Node) -> list[Step]:
        with self._phrases.nested():
            lines = [each for each in _lines(block) if self._is_spoken(each)]
            return [step for line in lines for step in self._steps(line, is_last=line is lines[-1])]

    def _is_spoken(self, node: Node) -> bool:
        if node.data == "if_chain" and not self._replaces:
            blocks = (block for part in (node, *subtrees(node)) for block in subtrees(part, "block"))
            return any(self._is_spoken(each) for block in blocks for each in subtrees(block))
        return node.data not in _UNSPOKEN

    def _steps(self, node: Node, is_last: bool) -> list[Step]:
        """An offer of several effects is told as the printed cards tell it: I may do this. If I do, that."""
        if node.data == "may" and (joined := subtrees(node, "sequence")):
            first, *rest = _lines(joined[0])
            if first.data == "choose":
                return [self._may(Tree("may", [node.children[0], first])), *self.steps(Tree("block", list(rest)))]
            node = Tree("may", [node.children[0], Tree("block", [first, *rest])])
        if node.data == "may" and is_last and not subtrees(node, "otherwise"):
            for block in subtrees(node, "block"):
                lines = [each for each in _lines(block) if self._is_spoken(each)]
                if len(lines) > 1 and _is_one_effect(lines[0]):
                    (offer, *later), (decider, _) = self.steps(block), self._decider(node)
                    return [Step(self._shaped("may", decider, offer.said), "offer", decider), *later]
        tell: Callable[[Node], Step] = getattr(self, f"_{node.data}", self._as_written)
        return [tell(node)]

    def sentences(self, steps: list[Step]) -> Said:
        """A clause's own block, which may run to several sentences."""
        said, shape = steps[0].said if steps else self._shaped("nothing"), ""
        for at, (before, step) in enumerate(pairwise(steps), start=1):
            if before.kind == "plain" and step.kind in ("plain", "offer") and shape != "then":
                shape = "then"
            elif before.kind == "offer" and (steps[at + 2 :] or any(each.kind != "plain" for each in steps[at + 1 :])):
                shape = "after long offer"
            else:
                shape = "after plain" if step.is_sequel else f"after {before.kind}"
            said = self._shaped(shape, said, step.said, before.decider or Said(""))
        return said

    def _inner(self, block: Node, *, is_closed: bool = False) -> Said:
        """`is_closed` where an `otherwise` follows, which must not seem to belong to a branch in here."""
        steps = self.steps(block)
        if not steps:
            return self._shaped("nothing")
        said = None
        for before, step in zip([None, *steps], steps, strict=False):
            is_open = step.kind in ("branch", "loop") and (step is not steps[-1] or is_closed)
            part = self._shaped("group", step.said) if is_open else step.said
            if said and before:
                shape = "within offer" if before.kind == "offer" else "then"
                part = self._shaped(shape, said, part, before.decider or Said(""))
            said = part
        assert said
        return said

    def _as_written(self, node: Node) -> Step:
        """A statement that has no words of its own here."""
        line = self._phrases.written(node).partition("\n")[0].partition("#")[0]
        if blocks := subtrees(node, "block"):
            heading = self._phrases.quoted(line.partition(":")[0])
            return Step(self._shaped("headed", heading, self._inner(blocks[0])), "loop")
        return Step(self._phrases.quoted(line.strip()))

    # ---- Effects ----

    def _call(self, node: Node) -> Step:
        words = words_of(node)
        groups = [word.node for word in words if word.text == GROUP and isinstance(word.node, Tree)]
        if len(forks := [group for group in groups if subtrees(group, "conditional")]) != 1:
            return Step(self._phrases.effect(words, is_mine=self._is_mine))
        # `move (if A then me else rival) 2` is told as two effects.
        test, *options = subtrees(subtrees(forks[0])[0])
        outcomes = []
        for option in options:
            with self._phrases.nested():
                self._phrases.bind(id(forks[0]), self._phrases.expression(option))
                outcomes.append(self._phrases.effect(words, is_mine=self._is_mine))
        first = self._shaped("if", self._phrases.expression(test, ir.TRUTH), outcomes[0])
        return Step(self._shaped("otherwise", first, outcomes[1]), "branch")

    _queue = _call

    def _set(self, node: Node) -> Step:
        target, value = subtrees(node)
        return self._change(node, "set", "to", target, value)

    def _add(self, node: Node) -> Step:
        verb = _VERBS.get(node.data, node.data)
        amount, target = optional(node, 0), None if node.data in _VERBS else optional(node, 1)
        amount, target = (target, amount) if verb == "multiply" else (amount, target)
        assert amount
        return self._change(node, verb, _PREPOSITIONS[verb], target, amount)

    _subtract = _multiply = _plus = _minus = _add

    def _change(self, node: Node, verb: str, preposition: str, target: Node | None, amount: Node) -> Step:
        phrases = self._phrases
        is_it = target is None or texts(words_of(target)) == ("it",)
        if is_it and amount.data in ("phrase", "operand") and (words := words_of(amount)):
            run = supplied(verb, words) + words + supplied(preposition, words) + self._value
            if said := phrases.by_table("changes", run):
                return Step(said)
        if not all(phrases.is_term(part) for part in (target, amount) if part) or (
            target is None and not phrases.has_it
        ):
            words = words_of(amount)
            run = supplied(verb, words) + words + supplied(preposition, words) + words_of(target) if target else ()
            return Step(said) if (said := phrases.by_table("effects", run)) else self._as_written(node)
        changed = phrases.expression(target) if target else phrases.it
        if verb == "set" and (answer := texts(words_of(amount))) in (("yes",), ("no",)):
            verb = f"set to {answer[0]}"
        return Step(self._shaped(verb, changed, phrases.expression(amount)))

    def _let(self, node: Node) -> Step:
        name, value = subtrees(node)
        said = self._phrases.expression(value)
        return Step(self._shaped("let", self._phrases.name(words_of(name)), said))

    def _announce(self, node: Node) -> Step:
        words = words_of(node)
        return Step(self._shaped("announce", self._phrases.phrase("triggers", words) or self._phrases.verbatim(words)))

    def _moment(self, node: Node) -> Step:
        return Step(self._shaped("together", self._inner(_as_event(subtrees(node)[0]))), "loop")

    def _happen(self, node: Node) -> Step:
        return Step(self._shaped(node.data))

    _nothing = _stop = _end_race = _happen

    # ---- Choice and chance ----

    def _decider(self, *nodes: Node) -> tuple[Said, bool]:
        """Who decides, and whether in secret."""
        words = tuple(word for node in nodes for each in subtrees(node, "decider") for word in words_of(each))
        named = tuple(word for word in words if word.text != "secretly")
        me = Said(self._shaped("me").text, ME, self._shaped("I").text)
        return self._phrases.term(named, ir.RACER) if named else me, named != words

    def _may(self, node: Node) -> Step:
        body, (decider, _) = optional(node, 1), self._decider(node)
        assert body
        if body.data == "choose":
            return Step(self._shaped("may", decider, self._choose(body, node).said), "offer", decider)
        refusals = [self._inner(subtrees(branch)[0]) for branch in subtrees(node, "otherwise")]
        lines = [each for each in _lines(body) if each.data not in _UNSPOKEN]
        is_single = len(lines) == 1 and not subtrees(lines[0], "block")
        offer = self._inner(Tree("block", list(lines)), is_closed=bool(refusals))
        said = self._shaped("may" if is_single else "may all", decider, offer)
        return Step(self._shaped("otherwise", said, *refusals) if refusals else said, "branch")

    def _choose(self, node: Node, *offers: Node) -> Step:
        decider, is_secret = self._decider(*offers, node)
        name, *source = (each for each in subtrees(node) if each.data != "decider")
        picked = self._picked(name, *source) if source and not _describes(name) else self._described(name, *source)
        return Step(self._shaped("choose secretly" if is_secret else "choose", decider, picked))

    def _draw(self, node: Node) -> Step:
        name, source, *weights = subtrees(node)
        said = self._shaped("draw", self._picked(name, source))
        return Step(self._shaped("weighted", said, self._phrases.expression(weights[0])) if weights else said)

    def _described(self, name: Node, source: Node | None = None) -> Said:
        """What is picked or gone through, where it has no name: `a racer ahead of me`."""
        said = self._phrases.by_table("described", words_of(name)) if source is None else None
        return said or self._phrases.as_it_stands(name, source or name)

    def _picked(self, name: Node, source: Node) -> Said:
        phrases, called = self._phrases, words_of(name)
        options, test = subtrees(source) if source.data == "where" else (source, None)
        words = words_of(options) if options.data == "phrase" else ()
        is_unnamed = self._has_one_pick and words and not phrases.is_declared(called)
        said = (words and phrases.by_table("options", words)) or self._shaped("one of", phrases.expression(options))
        label = phrases.by_table("chosen", words) if is_unnamed else None
        introduced = phrases.name(called, label)
        if label:
            phrases.bind(texts(called), label)
        if test and (clause := phrases.relative(test, [THEM, texts(called)], self._shaped("that"))):
            said, test = self._shaped("narrowed", said, clause), None
        said = said if label else self._shaped("picked as", said, introduced)
        return self._shaped("such that", said, self._about(called, test)) if test else said

    def _about(self, name: Words, test: Node) -> Said:
        with self._phrases.nested():
            self._phrases.bind(THEM, self._phrases.term(name))
            return self._phrases.expression(test, ir.TRUTH)

    def _roll(self, node: Node) -> Step:
        words = words_of(subtrees(node)[0])
        if said := self._phrases.by_table("dice", words):
            return Step(said)
        at = texts(words).index("for") if "for" in texts(words)[1:-1] else 0
        if at and self._phrases.is_a_racer(words[at + 1 :]):
            roller = self._phrases.term(words[at + 1 :], ir.RACER)
            return Step(self._shaped("roll for", self._phrases.name(words[:at]), roller))
        if {"for", "dice", "again", "twice"} & set(texts(words)):
            return self._as_written(node)
        return Step(self._shaped("roll", self._phrases.name(words)))

    # ---- Control ----

    def _if_chain(self, node: Node) -> Step:
        branches = [subtrees(node)[:2], *map(subtrees, subtrees(node, "else_if", "otherwise"))]
        said, *others = self._branches(branches)
        for other in others:
            said = self._shaped("otherwise", said, other)
        asked = tuple(word for word in texts(words_of(branches[0][0])) if word != "not")
        return Step(said, "branch", is_sequel=asked[-1:] in (("does",), ("so",)))

    def _branches(self, branches: list[list[Node]]) -> Iterator[Said]:
        for *tests, block in branches:
            body = self._inner(block, is_closed=block is not branches[-1][-1])
            yield self._shaped("if", self._phrases.expression(tests[0], ir.TRUTH), body) if tests else body

    def _for_each(self, node: Node) -> Step:
        name, among, rank = subtrees(node)[0], optional(node, 1), optional(node, 2)
        # In `for each racer in the lead`, no name is given.
        if among is None or (texts(words_of(name))[-1:] == ("racer",) and not self._phrases.is_group(among)):
            each = self._shaped("for every", self._described(name, among))
            for key in filter(None, [rank]):
                each = self._shaped("ordered", each, self._shaped("rising", self._phrases.expression(key)))
            return Step(self._shaped("headed", each, self._inner(subtrees(node)[-1])), "loop")
        name, source, *keys, block = subtrees(node)
        phrases, called = self._phrases, words_of(name)
        members, test = subtrees(source) if source.data == "where" else (source, None)
        with phrases.nested():
            group = phrases.expression(members, ir.RACERS)
            introduced = phrases.name(called)
            is_used = any(called[-1].text in normal(token) for token in block.scan_values(bool))
            if not (is_used or test or keys) and list(map(_is_one_effect, subtrees(block))) == [True]:
                return Step(self._shaped("for each", group, self._inner(block)))
            each = self._shaped("for each named", group, introduced)
            if test:
                each = self._shaped("such that", each, self._about(called, test))
            for key in keys:
                order = phrases.by_table("order", words_of(key)) or self._shaped("rising", phrases.expression(key))
                each = self._shaped("ordered", each, order)
            return Step(self._shaped("headed", each, self._inner(block)), "loop")

    def _together(self, node: Node) -> Step:
        return Step(self._shaped("together", self._inner(subtrees(node)[0])), "loop")
