"""Puts a card's formal text back into plain words, and spells out what it leaves unsaid."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from lark import Token, Tree

from oracle.book.language import Language
from oracle.book.patterns import Known, words
from oracle.book.sources import Written
from oracle.language.syntax import Node, subtrees, tokens

_UNSPOKEN = ("for_edition", "for_reading", "tell", "promise", "edge")
_RUNS = ("phrase", "operand", "name", "decider", "call", "pattern")
_CONTINUATIONS = ("else_if", "otherwise")
_WRAPPERS = ("type", "period")
_LIMITS = ("once", "twice", "at_most")


@dataclass(frozen=True)
class Sentence:
    text: str
    # What it leads to.
    then: tuple[Sentence, ...] = ()
    is_remark: bool = False


class Paraphrase:
    """The shape of a sentence comes from the `plain` phrases, under the name of its rule in the grammar."""

    def __init__(self, card: Written, name: str, language: Language) -> None:
        self._card, self._name, self._language = card, name, language
        self._shapes = language.table("plain")

    def sentences(self) -> list[Sentence]:
        return [sentence for member in self._card.members for sentence in self._statement(member)]

    def _shaped(self, shape: str, *parts: str) -> str:
        return self._shapes[shape].format(*parts, me=self._name)

    def _sentence(self, text: str, then: tuple[Sentence, ...] = (), *, is_remark: bool = False) -> Sentence:
        text = self._language.mended(text)
        return Sentence(self._shaped("opening" if then else "whole", text[:1].upper() + text[1:]), then, is_remark)

    def _block(self, node: Node) -> tuple[Sentence, ...]:
        statements = (statement for block in subtrees(node, "block") for statement in subtrees(block))
        sentences = tuple(sentence for statement in statements for sentence in self._statement(statement))
        return sentences or tuple(self._sentence(self._shaped("nothing")) for _ in subtrees(node, "block"))

    def _statement(self, node: Node) -> Iterator[Sentence]:
        if node.data == "reaction":
            yield self._reaction(node)
        elif node.data not in _UNSPOKEN:
            yield self._sentence(self._words(node), self._block(node))
            for branch in subtrees(node, *_CONTINUATIONS):
                yield from self._statement(branch)

    def _reaction(self, node: Node) -> Sentence:
        head, *options, _ = subtrees(node)
        timing = [token for each in subtrees(head, "timing") for token in tokens(each)]
        events = [self._run([*timing, *phrase.children]) for phrase in subtrees(head, "phrase")]
        text = self._shaped(head.data, self._shaped("alternatives").join(events))
        for condition in subtrees(node, "condition"):
            text = self._shaped("provided", text, self._words(subtrees(condition)[0]))
        remarks = [self._words(option) for option in options if option.data != "condition"]
        if any(node.find_data("happen")):
            remarks = [remark for remark in remarks if remark != self._shaped("quietly")]
        remarks += [] if any(node.find_data("may")) else [self._shaped("compulsory")]
        remarks += [] if subtrees(node, *_LIMITS) else [self._shaped("unlimited")]
        return self._sentence(text, (*self._block(node), self._sentence("; ".join(remarks), is_remark=True)))

    def _words(self, node: Node | Token) -> str:
        if not isinstance(node, Tree):
            return self._shapes.get(node.lower(), str(node))
        if node.data in _RUNS:
            return self._run(node.children)
        if node.data == "may":
            decider = [self._words(each) for each in subtrees(node, "decider")]
            offer = self._shaped("they may" if decider else "may", *decider)
            effects = [each for each in subtrees(node) if each.data not in ("decider", "block", "otherwise")]
            return ", ".join([offer, *map(self._words, effects)])
        if node.data in _WRAPPERS:
            return self._words(node.children[0])
        parts = [
            child
            for child in node.children
            if isinstance(child, Token) or (isinstance(child, Tree) and child.data not in ("block", *_CONTINUATIONS))
        ]
        # A statement with an optional part has a shape for each number of parts.
        for shape in (f"{node.data} {len(parts)}", node.data):
            if shape in self._shapes:
                return self._shaped(shape, *map(self._words, parts))
        line = (
            self._card.source.text(node).partition(":")[0] if subtrees(node, "block") else self._card.source.text(node)
        )
        return self._language.wording(words(line), line, self._name)

    def _run(self, children: list[Node | Token]) -> str:
        run: list[str | Known] = []
        english = ""
        for child in children:
            if isinstance(child, Tree) and child.data in ("group", "slot"):
                text = self._shaped("group", self._words(subtrees(child)[0]))
                run.append(Known(text))
            else:
                text = str(tokens(child)[0] if isinstance(child, Tree) else child)
                run += words(text)
            english += text if text.startswith("'") else f" {text}"
        return self._language.wording(run, english.strip().replace(" * ", " × "), self._name)
