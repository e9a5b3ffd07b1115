"""What can be said of the dice that a clause has rolled: `the highest`, `the sum`, `doubles`, `either die is 6`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import combinations
from typing import TYPE_CHECKING

from oracle.language import ir
from oracle.language.ir import NUMBER, TRUTH, Op
from oracle.language.joining import NUMBERS
from oracle.language.kernel import conjunction, disjunction, equality, number, operation
from oracle.language.words import Name, Words, name_of, supplied, texts

if TYPE_CHECKING:
    from oracle.language.expressions import Reader

MOST_DICE = 6

Dice = tuple[ir.Expression, ...]

_NOUNS = ("die", "dice", "roll", "rolls", "result", "results", "number", "one", "1", "face", "d6")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def _total(dice: Dice) -> ir.Expression:
    return reduce(partial(operation, NUMBER, Op.ADD), dice)


def _extreme(is_highest: bool, dice: Dice) -> ir.Expression:
    one, other = ir.Local(NUMBER, 0), ir.Local(NUMBER, 1)
    body = operation(
        NUMBER, Op.IF, operation(TRUTH, Op.LESS, one, other), *((other, one) if is_highest else (one, other))
    )
    better = ir.Definition("the better die", (NUMBER, NUMBER), body, 2)
    return reduce(lambda best, die: ir.Apply(NUMBER, better, (best, die)), dice)


def _spread(dice: Dice) -> ir.Expression:
    return operation(NUMBER, Op.SUBTRACT, _extreme(True, dice), _extreme(False, dice))


def _some_match(dice: Dice) -> ir.Expression:
    return disjunction(equality(*pair) for pair in combinations(dice, 2))


def _all_match(dice: Dice) -> ir.Expression:
    return conjunction(equality(dice[0], die) for die in dice[1:])


def _all_differ(dice: Dice) -> ir.Expression:
    return operation(TRUTH, Op.NOT, _some_match(dice))


def _middle(dice: Dice) -> ir.Expression:
    ends = _total((_extreme(True, dice), _extreme(False, dice)))
    return operation(NUMBER, Op.SUBTRACT, _total(dice), ends)


def _named(*entries: tuple[str, Callable[[Dice], ir.Expression]]) -> dict[Name, Callable[[Dice], ir.Expression]]:
    return {name_of(name): meaning for names, meaning in entries for name in names.split(", ")}


_OF_ANY = _named(
    ("result, roll, my roll, my result, that number, that many, that much, that far, that roll, that result", _total),
    ("number, number rolled, amount rolled, what I rolled, it", _total),
)
_OF_SEVERAL = _named(
    ("sum, total, their sum, their total, both, dice", _total),
    ("highest, higher, larger, largest, best, better, bigger, biggest", partial(_extreme, True)),
    ("lowest, lower, smaller, smallest, worst, worse", partial(_extreme, False)),
    ("difference, their difference", _spread),
    (
        "doubles, a double, a pair, a repeat, a match, any 2 match, 2 dice match, any 2 dice match, any dice match",
        _some_match,
    ),
    (
        "any 2 dice is same, 2 dice is same, 2 of them match, any 2 is same, any number repeats, a number repeats",
        _some_match,
    ),
    ("triples, a triple", _all_match),
)
_ALIKE = (
    "match",
    "is same",
    "is equal",
    "is same number",
    "show same number",
    "all match",
    "is all same",
    "is all equal",
)
_ALL = ("dice", "them", "both", "both dice", "all dice", "2 dice", "all 3", "all 3 dice", "all", "rolls", "results")
_ANY = (
    "any die",
    "either die",
    "a die",
    "1 die",
    "either",
    "any of them",
    "either of them",
    "1 of them",
    "any of dice",
)
_OF_SEVERAL |= {name_of(f"{dice} {alike}"): _all_match for dice in _ALL for alike in _ALIKE if dice != "2 dice"}
_OF_SEVERAL |= {name_of(f"2 dice {alike}"): _some_match for alike in _ALIKE}
_OF_SEVERAL |= {
    name_of(f"{dice} {unlike}"): _all_differ
    for dice in _ALL
    for unlike in ("differ", "is different", "is all different")
}
_OF_SEVERAL |= {
    name_of(f"{some} {alike}"): _some_match
    for some in ("any of them", "any of dice", "any dice", "any")
    for alike in _ALIKE
}
_OF_SEVERAL |= {name_of(f"{dice} {verb}"): _some_match for dice in (*_ALL, *_ANY) for verb in ("repeat", "repeats")}
_QUANTIFIERS = {name_of(words): disjunction for words in (*_ANY, "one of them", "one of dice")} | {
    name_of(words): conjunction for words in ("both", "both dice", "all dice", "every die", "each die")
}
_ROLLED = tuple(
    map(name_of, ("I rolled", "I roll", "I get", "I got", "there is", "it is", "they are", "the dice show"))
)


def how_many(name: Name) -> int | None:
    """Of what follows `roll`, if that is dice and no name."""
    if len(name) == 2 and name[1] in ("dice", "d6"):
        return NUMBERS.index(name[0]) if name[0] in NUMBERS else int(name[0][:4]) if name[0].isdigit() else None
    return {("twice",): 2, ("a", "pair", "of", "dice"): 2}.get(name)


def readings(reader: Reader, words: Words) -> Iterator[ir.Expression]:
    dice, name = reader.scope.dice, texts(words)
    if meaning := _OF_ANY.get(name):
        yield meaning(dice)
    if len(dice) == 1 and name in (("die",), ("that", "die"), ("die", "roll"), ("me", "'s", "die"), ("dice",)):
        yield dice[0]
    if len(dice) > 1:
        yield from _of_several(reader, words)
    for opening in _ROLLED:
        if name[: len(opening)] == opening and (rest := words[len(opening) :]):
            if texts(rest) in _OF_SEVERAL and (said := reader.read(rest, TRUTH)):
                yield said
            elif opening[0] == "me":
                yield from _each(reader, disjunction, supplied("is", rest) + rest)


def _of_several(reader: Reader, words: Words) -> Iterator[ir.Expression]:
    dice, name = reader.scope.dice, texts(words)
    for ending in (
        ("of", "dice"),
        ("of", "them"),
        ("of", "2"),
        ("of", "both"),
        ("of", "both", "dice"),
        ("of", "2", "dice"),
    ):
        name = name[: -len(ending)] if name[-len(ending) :] == ending else name
    core = name[:-1] if len(name) == 2 and name[1] in _NOUNS else name
    if meaning := _OF_SEVERAL.get(name) or _OF_SEVERAL.get(core):
        yield meaning(dice)
    if core == ("middle",) and len(dice) == 3:
        yield _middle(dice)
    if len(core) == 1 and core[0] in _ORDINALS[: len(dice)]:
        yield dice[_ORDINALS.index(core[0])]
    for opening, join in _QUANTIFIERS.items():
        if name[: len(opening)] == opening and words[len(opening) :]:
            yield from _each(reader, join, words[len(opening) :])
    # `The number of dice that show 6`, and `for each 6`.
    if name[:3] == ("number", "of", "dice") and words[4:]:
        yield from _each(reader, _count, supplied("is", words) + words[4 + (name[3] in ("that", "which")) :])


def _count(truths: list[ir.Expression]) -> ir.Expression:
    return _total(tuple(operation(NUMBER, Op.IF, truth, number(1), number(0)) for truth in truths))


def _each(reader: Reader, join: Callable[[list[ir.Expression]], ir.Expression], said: Words) -> Iterator[ir.Expression]:
    truths = [reader.read(reader.standing_for(die, said) + said, TRUTH) for die in reader.scope.dice]
    if all(truths):
        yield join(list(filter(None, truths)))
