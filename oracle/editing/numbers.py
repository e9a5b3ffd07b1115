"""The numbers of a card, and the edit that makes one of them another."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from lark import Token

from oracle.editing.card_source import CardSource
from oracle.editing.edits import Edit, as_it_is
from oracle.language.syntax import Node, subtrees, tokens

LIMITS = ("once", "twice", "at_most")


def limit_words(times: int, period: str) -> str:
    return f"{({1: 'once', 2: 'twice'}).get(times, f'at most {times} times')} per {period}"


@dataclass(frozen=True, eq=False)
class Number:
    source: CardSource
    value: int
    # Its digits, or a whole limit such as `once per race`.
    node: Token | Node
    # The clause, declaration or promise that it stands in.
    member: Node

    @property
    def is_of_a_range(self) -> bool:
        return any(self.node is each for type in subtrees(self.member, "type") for each in _digits(self.source, type))

    @property
    def period(self) -> str:
        """Of a limit."""
        return "" if isinstance(self.node, Token) else self.source.words(subtrees(self.node, "period")[0]).lower()

    @property
    def least(self) -> int:
        return 1 if self.period else 0

    def neighbours(self) -> list[int]:
        """Nearest first."""
        far = max(self.value // 5, 2)
        return [value for step in (-1, 1, -far, far) if (value := self.value + step) >= self.least]

    def made(self, value: int) -> Edit:
        source, written = self.source, limit_words(value, self.period) if self.period else str(value)
        said = f"`{written}` for `{source.words(self.node)}`"
        said = said if self.period else f"{value} for {self.value} in `{source.line(self.node)}`"
        retold = as_it_is if self.is_of_a_range and not self._is_told else partial(self._retold, value)
        return Edit(f"number {source.place(self.node)}", said, (source.replacing(self.node, written),), retold)

    @property
    def _is_told(self) -> bool:
        return any(re.search(rf"\b{self.value}\b", text) for text in self.source.card.texts.values())

    def _retold(self, value: int, text: str, lang: str) -> str | None:
        """Only where there is no doubt which of the text's numbers it is."""
        if self.member.data == "promise":
            return text
        alike = [each for each in numbers(self.source) if each.value == self.value and not each.is_of_a_range]
        text, count = re.subn(rf"\b{self.value}\b", str(value), text)
        return text if count == 1 and len(alike) <= (not self.is_of_a_range) else None


def _digits(source: CardSource, node: Node) -> list[Token]:
    return source.tokens("NUMBER", node)


def numbers(source: CardSource, *, of_promises: bool = False) -> Iterator[Number]:
    """In the order of the file. A range that begins at 0 has nowhere else to begin."""
    for member in (each for each in subtrees(source.node) if (each.data == "promise") == of_promises):
        limits = source.all(*LIMITS, within=member)
        found = [Number(source, _times(each), each, member) for each in limits]
        of_limits = {token.start_pos for each in limits for token in tokens(each)}
        digits = (each for each in _digits(source, member) if each.start_pos not in of_limits)
        found += (Number(source, int(each), each, member) for each in digits)
        found.sort(key=lambda each: source.before(each.node, "").start)
        yield from (each for each in found if each.value or not each.is_of_a_range)


def _times(limit: Node) -> int:
    return {"once": 1, "twice": 2}.get(limit.data) or int(tokens(limit)[0])
