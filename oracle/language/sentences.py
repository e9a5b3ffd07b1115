"""The everyday grammar of an effect: `double it`, `I take 1 bronze`, `pay 1 bronze to move 3`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from oracle.language import ir, ties
from oracle.language.applicability import applies
from oracle.language.expressions import MAX_WORDS, Reader, phrase_words
from oracle.language.ir import NUMBER, RACER, TRUTH, Op
from oracle.language.kernel import ME, conjunction, disjunction, equality, membership, negation, number, operation
from oracle.language.leniency import respelled
from oracle.language.ranges import interval
from oracle.language.syntax import Node, optional
from oracle.language.vocabulary import Scope
from oracle.language.words import Pattern, Slot, Word, Words, find, supplied, texts, words_of

if TYPE_CHECKING:
    from oracle.language.statements import Statements

Verb = Literal["add", "multiply", "divide", "set"]

# The keywords of the statements that can be taken as sentences.
_KEYWORDS = {"set": ("set", "to"), "add": ("add", "to"), "subtract": ("subtract", "from"), "roll": ("roll",)}
_KEYWORDS |= {"multiply": ("multiply", "by"), "plus": ("+",), "minus": ("-",)}
# T is what changes, and N by how much. A number after the verb multiplies N, or stands for it.
_WORDINGS: tuple[tuple[str, tuple[Verb, int]], ...] = (
    ("add N to T, + N to T, increase T by N, raise T by N, lengthen T by N, T + N, T is + N", ("add", 1)),
    ("T is N longer, T is N more, T is N higher, T is increased by N, T increases by N", ("add", 1)),
    ("subtract N from T, - N to T, - N from T, remove N from T, take N from T, take N off T", ("add", -1)),
    ("decrease T by N, reduce T by N, lower T by N, shorten T by N, T - N, T is - N, T is N shorter", ("add", -1)),
    ("T is N less, T is N lower, T is reduced by N, T decreases by N", ("add", -1)),
    ("multiply T by N, T is multiplied by N", ("multiply", 1)),
    ("double T, T is doubled, T doubles", ("multiply", 2)),
    ("triple T, T is tripled", ("multiply", 3)),
    ("reverse T, T is reversed, T moves back, make T back, T is back", ("multiply", -1)),
    ("divide T by N", ("divide", 1)),
    ("halve T, T is halved, halve T rounding down, halve T rounded down", ("divide", 2)),
    ("set T to N, change T to N, make T N, T becomes N, T is N, treat T as N, count T as N", ("set", 1)),
    ("T counts as N, reset T to N", ("set", 1)),
    # The rest are for a memory alone.
    ("gain N M, take N M, add N M, put N M on me", ("add", 1)),
    ("lose N M, spend N M, pay N M, remove N M, discard N M, use N M", ("add", -1)),
)
_CHANGES = {wording: change for wordings, change in _WORDINGS for wording in wordings.split(", ")}
_OF_IT: dict[str, tuple[Verb, int]] = {"+ N": ("add", 1), "add N": ("add", 1), "- N": ("add", -1)}
_OF_IT |= {"subtract N": ("add", -1), "multiply by N": ("multiply", 1), "divide by N": ("divide", 1)}
_OF_IT |= {"double": ("multiply", 2), "triple": ("multiply", 3), "halve": ("divide", 2), "move N extra": ("add", 1)}
_OF_IT |= {"move N instead": ("set", 1), "move me N instead": ("set", 1), "move me N extra": ("add", 1)}
_OF_IT |= {"increase by N": ("add", 1), "reduce by N": ("add", -1), "decrease by N": ("add", -1)}
_PATTERNS = [
    (Pattern([Slot((part,), NUMBER) if part.isupper() else (part,) for part in wording.split()]), change)
    for wording, change in (_CHANGES | _OF_IT).items()
]
_AS_AN_ACTION = {"add": "add N to T", "multiply": "multiply T by N", "divide": "divide T by N", "set": "set T to N"}
_OPS = {"add": Op.ADD, "multiply": Op.MULTIPLY, "divide": Op.DIVIDE}


@dataclass(frozen=True)
class Change:
    verb: Verb
    target: Words
    amount: Words
    factor: int
    is_of_a_memory: bool
    names_its_target: bool

    def by(self, reader: Reader, type: ir.Type = NUMBER) -> ir.Expression | None:
        if not self.amount:
            return number(self.factor) if type == NUMBER else None
        if texts(self.amount) == ("a",) and self.is_of_a_memory:
            return number(self.factor) if type == NUMBER else None
        found = reader.read(self.amount, type) if type == NUMBER or self.verb == "set" else None
        if found and self.verb == "divide" and not (isinstance(found, ir.Constant) and found.value > 0):
            return None
        return operation(NUMBER, Op.SUBTRACT, number(0), found) if found and self.factor < 0 else found

    def result(self, old: ir.Expression, by: ir.Expression) -> ir.Expression:
        return by if self.verb == "set" else operation(NUMBER, _OPS[self.verb], old, by)

    def as_an_action(self, reader: Reader) -> Words:
        """`Double my roll` is whatever the game means by `multiply my roll by 2`."""
        by = self.by(reader) if self.names_its_target else None
        parts = {"T": self.target, "N": reader.standing_for(by, self.target)} if by else {}
        wording = _AS_AN_ACTION[self.verb].split() if by else []
        return tuple(word for part in wording for word in parts.get(part) or supplied(part, self.target))


def changes(words: Words) -> Iterator[Change]:
    present = frozenset(texts(words))
    for pattern, (verb, factor) in _PATTERNS:
        for split in pattern.splits(words) if pattern.fits(present) else ():
            spans = {slot.name[0]: span for slot, span in zip(pattern.slots, split, strict=True)}
            target = spans.get("T") or spans.get("M") or supplied("it", words)
            yield Change(verb, target, spans.get("N", ()), factor, "M" in spans, "T" in spans)


def sentence_words(node: Node, scope: Scope) -> Words:
    """With the keywords that the parser has taken. Empty if it holds more than phrases."""
    if node.data not in _KEYWORDS:
        return phrase_words(node, scope)
    found: list[Word] = []
    for at, keyword in enumerate(_KEYWORDS[node.data]):
        part = optional(node, at)
        if part and part.data not in ("phrase", "operand", "name"):
            return ()
        found += [Word(keyword, node)] * (not at or part is not None) + list(words_of(part) if part else ())
    return respelled(tuple(found), scope) if len(found) <= MAX_WORDS else ()


def forms_of(words: Words) -> Iterator[Words]:
    """As it stands; then with `for each` beside its number, as in `take (1 for each racer behind me) bronze`."""
    yield words
    at = next((at for joint in (("for", "each"), ("for", "every"), ("per",)) if (at := find(joint, words))), 0)
    for count, word in enumerate(words[:at]):
        if word.text.isdigit() and count + 1 < at:
            yield words[: count + 1] + words[at:] + words[count + 1 : at]


def described(words: Words, scope: Scope) -> ir.Domain | None:
    """What `choose` offers, or `for each` goes through, if it has no name. It is `that racer` from then on."""
    reader, name = Reader(scope), texts(words)
    if len(scope.dice) > 1 and name[-1] in ("dice", "die", "them") and scope.vocabulary.die:
        face = scope.spare(NUMBER)
        shown, scope.dice = disjunction(equality(face, die) for die in scope.dice), (face,)
        if at := find(("from",), words):
            scope.names[name[:at]] = face
        return ir.Domain(face.slot, scope.vocabulary.die(), shown)
    if (found := ties.candidates(reader.fill(words, Slot((), RACER)))) and found[1].how != "count":
        scope.names["that", "racer"] = racer = scope.spare(RACER)
        return ir.Domain(racer.slot, scope.vocabulary.all_of(RACER), membership(racer, found[0]))
    if name == ("a", "number") and scope.vocabulary.die:
        return ir.Domain(scope.spare(NUMBER).slot, scope.vocabulary.die(), ir.YES)
    if (
        name[0] in ("a", "any")
        and "space" in name
        and (spaces := interval(supplied("Start to last space", words), scope))
    ):
        scope.echoes["that", "space"] = space = scope.spare(NUMBER)
        at = name.index("space")
        tests = [
            reader.read(reader.standing_for(space, words) + supplied("is", words) + each, TRUTH)
            for each in (words[1:at], words[at + 1 :])
            if each
        ]
        if all(tests):
            return ir.Domain(space.slot, spaces, conjunction(filter(None, tests)))
    return None


class Sentences:
    def __init__(self, statements: Statements, node: Node) -> None:
        self._statements, self._scope, self._node = statements, statements.scope, node
        # The first action that the words fit, although it does not apply under this clause.
        self._misfit: Callable[[], ir.Block] | None = None

    def block(self) -> ir.Block | None:
        words = sentence_words(self._node, self._scope)
        return self._said(words) if words else None

    def has_a_use(self) -> bool:
        """Whether an action that is made for this sort of clause is worded as the statement is."""
        vocabulary, setting = self._scope.vocabulary, self._statements.setting
        if setting is None or vocabulary.manner != "strict" or self._scope.rule.on_demand:
            return False
        with vocabulary.afresh("everyday", explains=False):
            reader, words = Reader(self._scope), sentence_words(self._node, self._scope)
            forms = filter(None, (change.as_an_action(reader) for change in changes(words)))
            actions = (meaning() for form in forms for meaning, _ in reader.matches(form, vocabulary.actions))
            known = ((each, vocabulary.applicability.get(each)) for each in actions)
            return any(where and where.only and applies(each, setting, self._scope) for each, where in known)

    def _said(self, words: Words) -> ir.Block | None:
        setting = self._statements.setting
        if len(words) > 1 and setting and setting.mode == "instead":
            words = tuple(word for at, word in enumerate(words) if word.text != "instead" or 0 < at < len(words) - 1)
        for way in (self._provided, self._optional, self._plainly, self._picking, self._bought, self._either):
            if words and (block := way(words)) is not None:
                return block
        return self._misfit() if self._misfit else None

    def _within(self, statements: Statements, words: Words) -> ir.Block | None:
        return Sentences(statements, self._node)._said(words) if words else None

    def _provided(self, words: Words) -> ir.Block | None:
        for at, word in enumerate(words[1:-1], start=1):
            if word.text in ("if", "unless") and (test := Reader(self._scope).read(words[at + 1 :], TRUTH)):
                inner = self._statements.nested()
                ties.echo_witnesses(test, inner.scope)
                if (then := self._within(inner, words[:at])) is not None:
                    return (ir.If(negation(test) if word.text == "unless" else test, then),)
        return None

    def _optional(self, words: Words) -> ir.Block | None:
        if not (at := find(("can",), words)) or not (who := Reader(self._scope).fill(words[:at], Slot((), RACER))):
            return None
        if self._within(self._statements.nested(), rest := words[at + 1 :]) is None:
            return None
        return self._statements.choices.offer(
            who, lambda inner: self._within(inner, rest) or (), lambda _: (), self._node
        )

    def _picking(self, words: Words) -> ir.Block | None:
        words = words[1:] if words[0].text == "me" else words
        if len(words) < 2 or words[0].text != "pick" or not (options := described(words[1:], self._scope)):
            return None
        statements, name = self._statements, texts(words[1:])
        choice = ir.Choose(statements.choices.decider((), self._node), options, False, self._scope.rule, " ".join(name))
        picked = ir.Local(options.range.type, options.slot)
        return *statements.marked(choice, self._node), *statements.choices.kept(name, picked, self._node)

    def _bought(self, words: Words) -> ir.Block | None:
        for at, word in enumerate(words):
            if word.text == "to" and self._is_a_price(self._within(self._statements.nested(), words[:at])):  # noqa: SIM102
                if self._within(self._statements.nested(), words[at + 1 :]) is not None:
                    price = self._within(self._statements, words[:at])
                    return *(price or ()), *(self._within(self._statements, words[at + 1 :]) or ())
        return None

    def _either(self, words: Words) -> ir.Block | None:
        """The first is offered, and the second is what happens if it is declined."""
        words = words[1:] if words[0].text == "either" else words
        if not (at := find(("or",), words)):
            return None
        if any(self._within(self._statements.nested(), part) is None for part in (words[:at], words[at + 1 :])):
            return None
        return self._statements.choices.offer(
            self._statements.choices.decider((), self._node),
            lambda inner: self._within(inner, words[:at]) or (),
            lambda inner: self._within(inner, words[at + 1 :]) or (),
            self._node,
        )

    def _is_a_price(self, block: ir.Block | None) -> bool:
        return bool(block) and isinstance(first := (block or ())[0], ir.If) and first.then == (ir.Stop(),)

    def _plainly(self, words: Words) -> ir.Block | None:
        reader, subject = Reader(self._scope), self._statements.subject
        who = supplied("me", words) if subject == ME else reader.standing_for(subject, words)
        for form in forms_of(words):
            bare = form[1:] if form[0].text == "me" and texts(form[1:2]) != ("'s",) else form
            # With no racer named, it is for me: `warp to Start`.
            tries = [form, bare, bare[:1] + who + bare[1:], who + bare]
            if texts(form[1:2]) == ("me",):
                tries.append(form[1:2] + form[:1] + form[2:])
            elif form[0].text == "make":
                tries.append(form[1:])
            for each in filter(None, dict.fromkeys(tries[::-1] if subject != ME and bare is form else tries)):
                for way in (self._changed_here, self._called, self._changed_by_the_game):
                    if (block := way(each, reader)) is not None:
                        return block
        return None

    def _called(self, words: Words, reader: Reader) -> ir.Block | None:
        for meaning, arguments in reader.matches(words, self._scope.vocabulary.actions):
            call = partial(self._statements.call, meaning(), arguments, words, self._node)
            if applies(meaning(), self._statements.setting, self._scope):
                return call()
            self._misfit = self._misfit or call
        return None

    def _changed_here(self, words: Words, reader: Reader) -> ir.Block | None:
        """`it`, a `let` or a memory."""
        if words[0].text in ("reset", "clear", "forget") and words[1:]:
            memory = reader.read(words[1:])
            if isinstance(memory, ir.Read) and memory.variable.card != ir.NO_CARD:
                return self._statements.store(memory, ir.Constant(memory.type, memory.variable.initial), self._node)
        for change in changes(words):
            for target in self._targets(change, reader):
                is_local = isinstance(target, ir.Local) and target.slot in self._scope.frame.changeable
                is_memory = isinstance(target, ir.Read) and target.variable.card != ir.NO_CARD
                if (is_memory or (is_local and not change.is_of_a_memory)) and (by := change.by(reader, target.type)):
                    assert isinstance(target, ir.Read | ir.Local)
                    is_a_price = change.is_of_a_memory and words[0].text in ("spend", "pay", "use", "discard")
                    short = operation(TRUTH, Op.LESS, change.result(target, by), number(0)) if is_a_price else None
                    guard = (ir.If(short, (ir.Stop(),)),) if short else ()
                    return *guard, *self._statements.store(target, change.result(target, by), self._node)
        return None

    def _targets(self, change: Change, reader: Reader) -> Iterator[ir.Expression]:
        last = change.target[-1]
        plural = (*change.target[:-1], Word(f"{last.text}s", last.node))
        for words in (change.target, plural)[: 1 + change.is_of_a_memory]:
            yield from reader.readings(words).values()

    def _changed_by_the_game(self, words: Words, reader: Reader) -> ir.Block | None:
        for change in changes(words):
            if (form := change.as_an_action(reader)) and (block := self._called(form, reader)) is not None:
                return block
        return None
