"""A clause of a card, as text to be edited and as the IR that says what is known inside it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from lark import Token

from oracle.editing.card_source import CardSource
from oracle.editing.edits import Splice
from oracle.language import ir
from oracle.language.program import Program
from oracle.language.syntax import Node, subtrees
from oracle.language.walking import nodes
from oracle.language.words import texts, words_of

# Of what can be added to a heading, conditions come first.
_CONDITION, _OPTION = range(2)
_LOOSER_THAN_AND = ("either", "where", "conditional")


@dataclass(frozen=True, eq=False)
class Clause:
    source: CardSource
    node: Node
    # One for each of its triggers.
    reactions: tuple[ir.Reaction, ...]
    # If so, a sentence that is added to the card's text can only be about it.
    is_the_only_one: bool

    @property
    def head(self) -> Node:
        return subtrees(self.node)[0]

    @property
    def heading(self) -> list[Node]:
        """The head and the options."""
        return subtrees(self.node)[:-1]

    @property
    def statements(self) -> list[Node]:
        return subtrees(subtrees(self.node)[-1])

    def options(self, *kinds: str) -> list[Node]:
        return subtrees(self.node, *kinds)

    def summary(self, what: str) -> str:
        return what if self.is_the_only_one else f"{what}, in `{self.source.words(self.head)}`"

    @property
    def racers(self) -> list[str]:
        """Those that its trigger names, beside its owner."""
        head = self.source.words(self.head)
        is_open = re.search(r"(?i)\b(?:(?:a|an|any|another) racer|anyone|someone)\b", head)
        return re.findall(r"(?i)\bcalled (\w+)", head) or ["that racer"] * bool(is_open)

    @property
    def details(self) -> list[tuple[str, ir.Type]]:
        """What all of its events bring with them, beside what their wordings have slots for."""
        brought = [
            each.event.fields[each.event.name.count("(") : len(each.event.fields) - (each.mode == "modify")]
            for each in self.reactions
        ]
        return [(f"the {name}", type) for name, type in brought[0] if all((name, type) in each for each in brought)]

    @cached_property
    def parts(self) -> list[object]:
        return list(nodes(self.reactions[0].code))

    def terms_in(self, node: Node) -> Iterator[tuple[Node | Token, Node | Token, ir.Expression]]:
        """The runs of a phrase's words that were taken as terms: the first word, the last, and the meaning."""
        words = words_of(node)
        said, written = texts(words), self.source.tokens("WORD", node)
        articles = {id(word): article for article, word in pairwise(written) if article.lower() == "the"}
        for run, meaning in dict.fromkeys(self.source.card.understood):
            for at in range(len(said)):
                if said[at : at + len(run)] == run and meaning in self.parts:
                    yield articles.get(id(words[at].node), words[at].node), words[at + len(run) - 1].node, meaning

    def with_option(self, option: str) -> Splice:
        return self.source.after(self.heading[-1], f", {option}", _OPTION)

    def with_condition(self, condition: str) -> Splice:
        last = (self.options("condition") or [self.head])[-1]
        is_joined = last.data == "condition" and subtrees(last)[0].data not in _LOOSER_THAN_AND
        joined = f" and {condition}"
        return self.source.after(last, joined if is_joined else f", if {condition}", _CONDITION, following=joined)

    def without(self, option: Node) -> Splice:
        return self.source.without(option, self.heading[[*map(id, self.heading)].index(id(option)) - 1])


def clauses_of(source: CardSource, program: Program) -> list[Clause]:
    written = source.all("reaction")
    own = [each for each in program.reactions if each.clause.rule is source.card]
    found = ((node, tuple(each for each in own if each.clause.place.line == node.meta.line)) for node in written)
    return [Clause(source, node, reactions, len(written) == 1) for node, reactions in found if reactions]
