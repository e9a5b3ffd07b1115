"""Mends a cut at an `or` or an `and` that only joins numbers: `5 or 6`, `4 or more`, `between 2 and 4`."""

from __future__ import annotations

from lark import Token, Tree

from oracle.language.text import fold

NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
UPWARDS = ("more", "higher", "greater", "above", "over", "better", "further")
DOWNWARDS = ("less", "fewer", "lower", "smaller", "below", "under", "worse")

_VERBS = frozenset(("is", "am", "are", "has", "have"))
_NOUNS = ("space", "spaces", "racers")


def _is_number(word: str) -> bool:
    return word.isdigit() or word in NUMBERS


def goes_on(before: list[str], after: list[str]) -> bool:
    """Whether the words after an `or` finish a number that those before it began."""
    if not (before and after and any(map(_is_number, before[-2:]))):
        return False
    if not _VERBS.isdisjoint(before) and not _VERBS.isdisjoint(after):
        return False
    if after[0] in (*UPWARDS, *DOWNWARDS):
        return after[1:2] != ["than"]
    after = after[1:] if after[0] in ("a", "an") else after
    return bool(after) and _is_number(after[0]) and (len(after) == 1 or after[1] in _NOUNS)


def rejoin(node: Tree[Token]) -> None:
    """Call it for each node of a tree, from the leaves up."""
    if node.data not in ("either", "both"):
        return
    left, right = _parts(node)
    last, first, holder = left, right, None
    while last.data in ("either", "both", "negated"):
        last = _parts(last)[-1]
    while first.data == "both":
        holder, first = first, _parts(first)[0]
    if last.data != "phrase" or first.data != "phrase" or not _belong_together(node.data, _words(last), _words(first)):
        return
    joint = next(first.scan_values(bool)).update("WORD", "or" if node.data == "either" else "and")
    last.children += [joint, *first.children]
    last.meta.end_line, last.meta.end_column = first.meta.end_line, first.meta.end_column
    whole = left
    if holder and left.data == "either":
        holder.children[0], left.children[1] = left.children[1], right
    elif holder:
        holder.children[0], whole = left, right
    node.data, node.children = whole.data, whole.children


def _belong_together(joint: str, before: list[str], after: list[str]) -> bool:
    if joint == "either":
        return goes_on(before, after)
    return before[-2:-1] == ["between"] and _is_number(before[-1]) and _is_number(after[0])


def _parts(node: Tree[Token]) -> list[Tree[Token]]:
    return [child for child in node.children if isinstance(child, Tree)]


def _words(phrase: Tree[Token]) -> list[str]:
    return [fold(token) for token in phrase.scan_values(bool)]
