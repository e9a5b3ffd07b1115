"""What a card or a space is: `that racer is an animal`, `I am on a star`."""

from __future__ import annotations

from functools import partial

from oracle.language import ir
from oracle.language.ir import CARD, NUMBER, RACER, Op
from oracle.language.kernel import disjunction, equality, negation, number, operation
from oracle.language.vocabulary import Vocabulary
from oracle.language.words import Pattern, name_of

_WAYS = ("is", "is a", "is tagged", "has tag")


def add_tag_terms(cards: list[ir.Rule], vocabulary: Vocabulary) -> None:
    """A racer has the tags of its own card, whatever power it has borrowed."""
    tagged: dict[str, list[int]] = {}
    for card in cards:
        for tag in card.tags:
            tagged.setdefault(" ".join(name_of(tag)), []).append(card.card)
    for tag, those in tagged.items():
        body = disjunction(equality(ir.Local(CARD, 0), ir.Constant(CARD, card)) for card in those)
        has_it = partial(_has, ir.Definition(f"(card) is tagged {tag}", (CARD,), body, 1))
        vocabulary.tags.add(tag)
        vocabulary.own_words.setdefault(ir.NO_CARD, set()).update(tag.split(), [f"{tag}s"])
        for type in (RACER, CARD):
            for words in (*(f"{way} {tag}" for way in _WAYS), f"is {tag}s", f"has {tag} tag"):
                vocabulary.expressions.add(Pattern.of(type, words), has_it, card=ir.EVERYDAY)


def _has(definition: ir.Definition, thing: ir.Expression) -> ir.Expression:
    return ir.Apply(ir.TRUTH, definition, (thing if thing.type == CARD else operation(CARD, Op.CARD_OF, thing),))


def add_marking_terms(name: str, vocabulary: Vocabulary) -> None:
    def is_marked(space: ir.Expression) -> ir.Expression:
        return negation(equality(ir.Marking(NUMBER, name, space), number(0)))

    def is_on_one(racer: ir.Expression) -> ir.Expression:
        space = vocabulary.expressions.declared(Pattern.of(RACER, "'s space"))
        assert space is not None
        return is_marked(space.meaning(racer))

    for words in (f"a {name}", f"a {name} space"):
        vocabulary.expressions.add(Pattern.of(NUMBER, "is", words), is_marked, card=ir.EVERYDAY)
        vocabulary.expressions.add(Pattern.of(RACER, "is on", words), is_on_one, card=ir.EVERYDAY)
