"""Puts a card's formal text back into plain words, and spells out what it leaves unsaid."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lark import Token, Tree

from oracle.language import ir
from oracle.language.program import Program
from oracle.language.syntax import Node, Source, subtrees, tokens
from oracle.language.variants import LABELS
from oracle.wording.patterns import Known, Patterns, words
from oracle.wording.phrases import polished
from oracle.wording.tables import read_tables

_SHAPES = Path(__file__).parent / "plain"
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


def read_back(program: Program, card_name: str, lang: str, lacks: Callable[[str], None] = lambda _: None) -> list[str]:
    """A sentence or two for each clause. What has no translation stays English, and `lacks` hears of it."""
    if (card := program.card_named(card_name)) == ir.NO_CARD:
        return []
    return [_flat(sentence) for sentence in _Paraphrase(program, program.cards[card], lang, lacks).sentences()]


def _flat(sentence: Sentence) -> str:
    return " ".join([sentence.text, *map(_flat, sentence.then)])


class _Paraphrase:
    """The shape of a sentence comes from the `plain` phrases, under the name of its rule in the grammar."""

    def __init__(self, program: Program, card: ir.Rule, lang: str, lacks: Callable[[str], None]) -> None:
        self._card, self._name, self._lang, self._lacks = card, card.names.get(lang, card.name), lang, lacks
        self._source = Source(Path(card.place.path))
        english, own = (read_tables(_SHAPES / f"{each}.toml", ("plain", "mending")) for each in ("en", lang))
        self._shapes, self._mending = english["plain"] | own["plain"], own["mending"]
        wordings: dict[str, str] = {}
        for folder in dict.fromkeys(Path(rule.place.path).parent for rule in (*program.rules, card)):
            for file in (f"plain.{lang}.toml", f"book.{lang}.toml"):
                wordings |= read_tables(folder / file, ("wordings",), has_others=True)["wordings"]
        self._wordings = Patterns(wordings)

    def sentences(self) -> list[Sentence]:
        node = next(each for each in subtrees(self._source.tree, "card") if each.meta.line == self._card.place.line)
        return [each for member in subtrees(node) if member.data not in LABELS for each in self._statement(member)]

    def _wording(self, run: Sequence[str | Known], english: str) -> str:
        if self._lang == "en":
            return english
        if (translation := self._wordings.translate(run, {"{me}": self._name})) is None:
            self._lacks(f"`{english}` under [wordings] in book.{self._lang}.toml")
        return translation or english

    def _shaped(self, shape: str, *parts: str) -> str:
        return self._shapes[shape].format(*parts, me=self._name)

    def _sentence(self, text: str, then: tuple[Sentence, ...] = (), *, is_remark: bool = False) -> Sentence:
        for broken, whole in self._mending.items():
            text = re.sub(broken, whole, text)
        text = polished(self._lang, text)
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
        line = self._source.text(node).partition(":")[0] if subtrees(node, "block") else self._source.text(node)
        return self._wording(words(line), line)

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
        return self._wording(run, english.strip().replace(" * ", " × "))
