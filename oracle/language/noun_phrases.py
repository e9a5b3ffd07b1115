"""Racers as everyday speech names them: `every other racer on my space`, `the racer with the most bronze`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from oracle.language import amounts, ir, ties
from oracle.language.ir import NUMBER, RACERS, TRUTH
from oracle.language.kernel import equality, without_me
from oracle.language.rewriting import swapped
from oracle.language.words import POSSESSIVE, Words, supplied, texts

if TYPE_CHECKING:
    from oracle.language.expressions import Reader

NONE = ir.Pick("count", ((0, 0),))

_PRONOUNS = {"everyone": "every racer", "anyone": "a racer", "someone": "a racer", "nobody": "no racer"}
_PRONOUNS |= {"another": "a other", "others": "other racers", "whoever": "every racer who", "those": "racers"}
_DETERMINERS = dict.fromkeys(("a", "any", "some"), ir.Pick("some")) | {"no": NONE}
_DETERMINERS |= dict.fromkeys(("every", "each", "all"), ir.Pick("all"))
_EXTREMES: dict[str, Literal["lowest", "highest"]] = {"most": "highest", "highest": "highest"}
_EXTREMES |= dict.fromkeys(("least", "fewest", "lowest"), "lowest")
_MOST_BEFORE_THE_NOUN = 6


def readings(reader: Reader, words: Words) -> Iterator[ir.Expression]:
    if opening := _PRONOUNS.get(words[0].text):
        words = supplied(opening, words) + words[1:]
    name = texts(words)
    for at, word in enumerate(name[:_MOST_BEFORE_THE_NOUN]):
        is_a_tag = word not in ("racer", "racers")
        if not is_a_tag or word.removesuffix("s") in reader.scope.vocabulary.tags:
            tag = supplied(word.removesuffix("s"), words) if is_a_tag else ()
            if is_a_tag and name[at + 1 : at + 2] in (("racer",), ("racers",)):
                continue
            yield from _with_noun(reader, words[:at], tag, word.endswith("s"), words[at + 1 :], words)
            return


def _with_noun(
    reader: Reader, before: Words, tag: Words, is_plural: bool, after: Words, near: Words
) -> Iterator[ir.Expression]:
    pick, adjectives = _determiner(reader, before)
    if texts(after[:1]) == ("else",):
        adjectives, after = adjectives + supplied("other", after), after[1:]
    # `The first racer` may be the first to do something, and not the one in the lead.
    if not (pick or is_plural or adjectives or after or tag) or "first" in texts(adjectives):
        return
    if (group := _group(reader, adjectives + tag, after, near)) is None:
        return
    if pick and pick.how in ("some", "count") and ties.speaks_of_me(group):
        # `A racer on my space` is not me.
        group = without_me(group)
    if pick.how == "all" if pick else is_plural:
        yield group
    else:
        yield ties.picked(group, pick or ir.Pick("one"), reader.scope)


def _determiner(reader: Reader, words: Words) -> tuple[ir.Pick | None, Words]:
    name = texts(words)
    if len(name) > 1 and name[1] == "of" and name[0] in _DETERMINERS:
        return _DETERMINERS[name[0]], words[2:]
    for length in range(len(words), 0, -1):
        if name[:length] == ("1",):
            break
        found = amounts.amount(reader, words[:length]) if any(map(str.isdigit, name[:length])) else None
        if found and (stretches := amounts.fixed_stretches(found)):
            return ir.Pick("count", stretches), words[length:]
    if name[:1] == ("1",):
        return ir.Pick("some"), words[1:]
    return (_DETERMINERS[name[0]], words[1:]) if name and name[0] in _DETERMINERS else (None, words)


def _group(reader: Reader, adjectives: Words, qualifier: Words, near: Words) -> ir.Expression | None:
    group = running(reader, near)
    later: list[Words] = []
    for word in adjectives:
        if group and word.text == "other":
            group = without_me(group)
        elif group and (narrower := _described(reader, group, (word,))):
            group = narrower
        else:
            later.append((word,))
    if group and qualifier:
        group = _qualified(reader, group, qualifier)
    # `The nearest racer ahead of me` is the nearest among those who are ahead.
    for adjective in later:
        group = group and reader.read(adjective + supplied("among", near) + reader.standing_for(group, near), RACERS)
    return group


def _described(reader: Reader, group: ir.Expression, adjective: Words) -> ir.Expression | None:
    racer = reader.scope.spare(ir.RACER)
    words = reader.standing_for(racer, adjective) + supplied("is", adjective) + adjective
    for meaning, arguments in reader.matches(words, reader.scope.vocabulary.expressions):
        if (test := meaning(*arguments)).type == TRUTH:
            return ir.Fold(RACERS, "filter", racer.slot, group, test)
    return None


def running(reader: Reader, near: Words) -> ir.Expression | None:
    """What the game means by `the racers`."""
    words = supplied("racers", near)
    return next((meaning() for meaning, _ in reader.matches(words, reader.scope.vocabulary.expressions)), None)


def _qualified(reader: Reader, group: ir.Expression, words: Words) -> ir.Expression | None:
    name = texts(words)
    if name[0] in ("who", "that", "which") and len(name) > 1 and name[1] != "racer":
        words, name = words[1:], name[1:]
    if len(name) > 2 and name[0] in ("with", "has") and name[1] in _EXTREMES:
        if (measure := reader.about_them(words[2:], NUMBER, f"them {POSSESSIVE}", "")) is None:
            return None
        slot, value = measure
        other = reader.scope.spare(ir.RACER)
        extreme = ir.Fold(
            NUMBER, _EXTREMES[name[1]], other.slot, group, swapped(value, ir.Local(ir.RACER, slot), other)
        )
        return ir.Fold(RACERS, "filter", slot, group, equality(value, extreme))
    if len(name) > 1 and name[0] in ("with", "whose"):
        test = reader.about_them(words[1:], TRUTH, "them has" if name[0] == "with" else f"them {POSSESSIVE}")
    else:
        test = reader.about_them(words, TRUTH, "them", "them is")
        # `The racers I passed`.
        test = test or reader.about_them(words + supplied("them", words), TRUTH, "")
    if test:
        return ir.Fold(RACERS, "filter", test[0], group, test[1])
    if name[0] in ("except", "but") and (excepted := words[1:] and reader.read(words[1:], RACERS)):
        return ir.Operation(RACERS, ir.Op.WITHOUT, (group, excepted))
    # `The racer furthest behind`, `the racer nearest to me`.
    return reader.read(words + supplied("among", words) + reader.standing_for(group, words), RACERS)
