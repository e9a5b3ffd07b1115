"""The everyday grammar of a term, beyond what wordings can declare: pronouns, counts and the past."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from oracle.language import amounts, dice, ir, noun_phrases, ties
from oracle.language.ir import NUMBER, RACER, RACERS, TRUTH, Op
from oracle.language.kernel import has_members, number, operation, size
from oracle.language.rewriting import reading_instead
from oracle.language.words import Word, Words, find, supplied, texts

if TYPE_CHECKING:
    from oracle.language.expressions import Reader

_PRESENT = {"was": "is", "had": "has"}
_THAT_NUMBER = [("it",), *((this, what) for this in ("that", "same") for what in ("number", "amount", "distance"))]
_THAT_NUMBER += [("that", "many"), ("that", "much"), ("that", "far"), ("as", "many"), ("as", "far"), ("same",)]
_THAT_RACER = (("that", "racer"), ("chosen", "racer"), ("it",), ("her",), ("that", "one"))


def first_readings(reader: Reader, words: Words) -> Iterator[ir.Expression]:
    if reader.scope.dice:
        yield from dice.readings(reader, words)
    yield from _echoed(reader, words)
    yield from _counted(reader, words)


def last_readings(reader: Reader, words: Words) -> Iterator[ir.Expression]:
    yield from noun_phrases.readings(reader, words)
    yield from _compared(reader, words)
    yield from _looking_back(reader, words)


def no_racer(reader: Reader, near: Words) -> ir.Expression | None:
    group = noun_phrases.running(reader, near)
    return group and ties.picked(group, noun_phrases.NONE, reader.scope)


def _echoed(reader: Reader, words: Words) -> Iterator[ir.Expression]:
    name, scope = texts(words), reader.scope
    if name in _THAT_NUMBER and (amount := scope.echoes.get(("that", "number"))):
        yield amount
    elif name in _THAT_NUMBER and ("distance",) in scope.names:
        yield from reader.readings(supplied("the size of the distance", words)).values()
    elif name in (("die",), ("result",)) and ("roll",) in scope.names:
        yield scope.names["roll",]
    if name in _THAT_RACER or name == ("those", "racers"):
        name = ("them",)
    if found := scope.echoes.get(name):
        yield found
        if (several := ties.candidates(found)) and (several[1].how == "all" or texts(words)[0] == "those"):
            yield several[0]


def _compared(reader: Reader, words: Words) -> Iterator[ir.Expression]:
    name = texts(words)
    if name[:2] == ("there", "is") and words[2:]:
        racer = reader.read(words[2:], RACER)
        if racer == ir.Constant(RACER, ir.NOBODY):
            return
        if racer and (found := ties.candidates(racer)):
            group, pick = found
            yield amounts.is_within(size(group), pick.stretches) if pick.how == "count" else has_members(group)
        elif several := reader.readings(words[2:]).get(RACERS):
            yield has_members(several)
    # `I have 3 or more charges`, of a memory.
    if name[:2] == ("me", "has") and len(words) > 3:
        nouns = (words[-1:], (Word(f"{name[-1]}s", words[-1].node),))
        held = next(filter(None, (reader.read(supplied("my", noun) + noun, NUMBER) for noun in nouns)), None)
        counted = supplied("any", words) if name[2:-1] == ("a",) else words[2:-1]
        if (
            isinstance(held, ir.Read)
            and held.variable.card != ir.NO_CARD
            and (enough := amounts.amount(reader, counted))
        ):
            yield amounts.comes_to(held, enough)
    for at in range(1, len(words) - 1):
        if name[at] in ("is", "was") and (value := reader.read(words[:at], NUMBER)):
            if found_amount := amounts.amount(reader, words[at + 1 :]):
                yield amounts.comes_to(value, found_amount)
            elif name[at] == "was" and (
                said := reader.read(words[:at] + supplied("is", words) + words[at + 1 :], TRUTH)
            ):
                # `The roll was even`. Of a racer, the past needs its time.
                yield said


def _counted(reader: Reader, words: Words) -> Iterator[ir.Expression]:
    """`2 for each racer behind me`, `1 for every 3 bronze I have`."""
    name = texts(words)
    for opening, times in (("twice", 2), ("double", 2), ("triple", 3)):
        if name[0] == opening and words[1:] and (value := reader.read(words[1:], NUMBER)):
            yield operation(NUMBER, Op.MULTIPLY, value, number(times))
    at = next((at for joint in (("for", "each"), ("for", "every"), ("per",)) if (at := find(joint, words))), None)
    if not at or not (things := words[at + (1 if name[at] == "per" else 2) :]):
        return
    each, lot = reader.read(words[:at], NUMBER), None
    count = _how_many(reader, things)
    if count is None and things[0].text.isdigit() and things[1:]:
        lot, count = reader.read(things[:1], NUMBER), _how_many(reader, things[1:])
    if each and count and lot != number(0):
        count = operation(NUMBER, Op.DIVIDE, count, lot) if lot else count
        yield count if each == number(1) else operation(NUMBER, Op.MULTIPLY, each, count)


def _how_many(reader: Reader, things: Words) -> ir.Expression | None:
    if things[0].text.isdigit():
        is_a_face = len(reader.scope.dice) > 1 and texts(things[1:]) in ((), ("rolled",), ("me", "rolled"))
        return reader.read(supplied("number of dice showing", things) + things[:1], NUMBER) if is_a_face else None
    if group := reader.readings(supplied("every", things) + things).get(RACERS):
        return size(group)
    plural = (Word(f"{things[0].text}s", things[0].node), *things[1:])
    for noun in (things, plural):
        # `Mark I have` is `my marks`.
        own = supplied("my", noun) + noun[:-2] if texts(noun[-2:]) == ("me", "has") and noun[:-2] else ()
        for words in filter(None, (noun, own, supplied("number of", noun) + noun, noun[1:] * (noun[0].text == "of"))):
            if found := reader.read(words, NUMBER):
                return found
            if group := reader.readings(words).get(RACERS):
                return size(group)
    return None


def _looking_back(reader: Reader, words: Words) -> Iterator[ir.Expression]:
    for time, terms in reader.scope.vocabulary.hindsights.items():
        if (at := find(time, words)) is not None and (rest := words[:at] + words[at + len(time) :]):
            present = tuple(Word(_PRESENT[word.text], word.node) if word.text in _PRESENT else word for word in rest)
            then = reading_instead(dict(terms()))
            for reading in reader.readings(present).values():
                if (past := then(reading)) is not reading:
                    yield past
