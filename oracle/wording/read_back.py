"""Reads a card's rule back in plain words, with what its writer left unsaid."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from pathlib import Path

from lark import Tree

from oracle.language import ir
from oracle.language.parser import parse
from oracle.language.program import Program
from oracle.language.syntax import Node, subtrees, tokens
from oracle.language.words import POSSESSIVE, Word, Words, texts, words_of
from oracle.wording.patterns import Catalogue, Said, catalogue_for
from oracle.wording.plain_phrases import PlainPhrases, supplied
from oracle.wording.plain_statements import PlainStatements
from oracle.wording.unsaid import unsaid

_TIMINGS = ("before", "after", "at", "on", "as", "during")
_DECLARATIONS = ("memory", "variable", "definition", "action", "event", "value", "trigger")


def read_back(program: Program, card_name: str, lang: str, lacks: Callable[[str], None] = lambda _: None) -> list[str]:
    """A paragraph for each clause, one for the card's own words if it has any, and one for what is left unsaid.

    It reads a twist too. A card with no clause has none.
    A phrase that has no translation is quoted, and `lacks` hears of it.
    """
    card = next((each for each in program.twists if each.name == card_name), None)
    if card is None and (index := program.card_named(card_name)) != ir.NO_CARD:
        card = program.cards[index]
    if card is None:
        return []
    catalogue = catalogue_for(program, Path(card.place.path).parent, lang)
    clauses, declared = list[Said](), list[tuple[str, Said]]()
    reactions = [each for each in program.reactions if each.clause.rule is card]
    replacing = {each.clause.place.line for each in reactions if each.mode == "instead"}
    for text, lines in card.written:
        members, phrases = _members(text, lines), PlainPhrases(program, card, catalogue, text)
        for pattern in (subtrees(each, "pattern")[0] for each in members if each.data in _DECLARATIONS):
            phrases.declare(pattern)
        for member in members:
            with phrases.nested():
                if member.data == "reaction":
                    clauses.append(_clause(member, phrases, replacing))
                elif member.data == "state":
                    clauses += _state(member, phrases, replacing)
                elif member.data in _DECLARATIONS:
                    declared.append(_gloss(member, phrases))
    if not clauses:
        return []
    told = " ".join(said.text for said in (*clauses, *(gloss for _, gloss in declared)))
    glosses = [gloss for name, gloss in declared if told.count(name) > 1]
    for phrase in dict.fromkeys(phrase for said in (*clauses, *glosses) for phrase in said.lacking if lang != "en"):
        lacks(f"`{phrase}` under [wordings] in book.{lang}.toml")
    remarks = [*unsaid(program, reactions, catalogue), *(r for said in (*clauses, *glosses) for r in said.remarks)]
    # They speak of a racer's power.
    remarks = [catalogue.shapes["twist"]] if card.is_twist else remarks
    paragraphs = (*([said.text] for said in clauses), [said.text for said in glosses], list(dict.fromkeys(remarks)))
    return [_paragraph(sentences, catalogue) for sentences in paragraphs if sentences]


def beside_its_text(program: Program, card: ir.Rule, lang: str) -> list[tuple[str, str]]:
    """Rows of a label and a paragraph: the printed text, then the read-back. Empty for a card with no clause."""
    if not (paragraphs := read_back(program, card.name, lang)):
        return []
    shapes = catalogue_for(program, Path(card.place.path).parent, lang).shapes
    labels = [shapes["as written"], *[""] * (len(paragraphs) - 2), shapes["left unsaid"]]
    printed = [(shapes["printed"], text)] if (text := text_of(card, lang)) else []
    return printed + list(zip(labels, paragraphs, strict=True))


def text_of(card: ir.Rule, lang: str) -> str:
    return card.texts.get(lang) or card.texts.get("en") or next(iter(card.texts.values()), "")


def _members(text: str, lines: frozenset[int]) -> list[Node]:
    return [member for card in subtrees(parse(text)) for member in subtrees(card) if member.meta.line in lines]


def _paragraph(sentences: list[str], catalogue: Catalogue) -> str:
    return " ".join(catalogue.mended(f"{sentence}.") for sentence in sentences)


# ---- Clauses ----


def _state(node: Node, phrases: PlainPhrases, replacing: set[int]) -> Iterator[Said]:
    """A `while`: its lasting effects, then each clause under it."""
    test, *lines = subtrees(node)
    holds, effects = phrases.expression(test, ir.TRUTH), [each for each in lines if each.data != "reaction"]
    if effects:
        steps = PlainStatements(phrases, node).steps(Tree("block", list(effects)))
        lasting = reduce(lambda left, right: phrases.shaped("both", left, right), (step.said for step in steps))
        said = phrases.shaped("while", holds, lasting)
        is_of_each = any(
            token.lower() in ("that", "them", "they") for each in effects for token in each.scan_values(bool)
        )
        yield replace(said, remarks=said.remarks + (phrases.shaped("each that fits").text,) * is_of_each)
    for clause in subtrees(node, "reaction"):
        with phrases.nested():
            yield phrases.shaped("only while", holds, _clause(clause, phrases, replacing))


def _clause(node: Node, phrases: PlainPhrases, replacing: set[int]) -> Said:
    """`replacing` has the lines of the clauses that take an event's place, however they begin."""
    shaped, (head, *options, block) = phrases.shaped, subtrees(node)
    triggers = _triggers(head)
    said = _heading(head, triggers, phrases, is_replacing=head.meta.line in replacing)
    for option in options:
        said = _with_option(said, option, phrases)
    statements = PlainStatements(phrases, node, triggers[0] if head.data == "modify" and len(triggers) == 1 else ())
    steps = statements.steps(block)
    body, lines = statements.sentences(steps), [each.data for each in subtrees(block) if each.data != "tell"]
    is_simple = len(steps) <= 1 and not any(subtrees(each, "block") for each in subtrees(block))
    opens_with_block = bool(steps) and steps[0].kind != "offer" and bool(subtrees(subtrees(block)[0], "block"))
    if head.meta.line in replacing:
        shape = "cancelled" if set(lines) <= {"nothing"} else "replaced simply" if is_simple else "replaced"
    else:
        shape = "headed" if opens_with_block and steps[0].kind == "branch" else "led"
    said = shaped(shape, said, body)
    for stage in subtrees(node, "stage"):
        said = shaped(f"goes {tokens(stage)[0].lower()}", said)
    said = shaped("outlasting", said) if subtrees(node, "outlasting") else said
    return shaped("quietly", said) if subtrees(node, "quietly") and not any(node.find_data("happen")) else said


def _triggers(head: Node) -> list[Words]:
    phrases = [words_of(phrase) for phrase in subtrees(head, "phrase")]
    for timing in subtrees(head, "timing"):
        phrases[0] = words_of(timing) + phrases[0]
    return [words[1:] if len(words) > 1 and words[0].text == "when" else words for words in phrases]


def _it(triggers: list[Words], phrases: PlainPhrases) -> Said:
    nouns = [phrases.by_table("it", words) for words in triggers]
    is_one = nouns[0] and all(noun and noun.text == nouns[0].text for noun in nouns)
    return Said(nouns[0].text) if is_one and nouns[0] else phrases.shaped("it")


def _heading(head: Node, triggers: list[Words], phrases: PlainPhrases, *, is_replacing: bool) -> Said:
    if head.data not in ("when", "timed", "instead", "modify"):
        return phrases.shaped("named", Said(phrases.written(head)))
    if head.data == "modify":
        phrases.bind(("it",), _it(triggers, phrases))
    kind, parts = "instead" if is_replacing else head.data, list[Said]()
    if is_replacing:
        triggers = [tuple(word for word in words if word.text != "would") or words for words in triggers]
    if len(triggers) == 2 and (
        said := _trigger(kind, triggers[0] + supplied("or", triggers[1]) + triggers[1], phrases)
    ):
        return said
    for words in triggers:
        for before, word in pairwise(words):
            if before.text == "called":
                phrases.name((word,))
        if parts and len(words) == 1 and words[0].text.isdigit():  # my main roll is 1 or 2
            parts[-1] = phrases.shaped("either", parts[-1], Said(words[0].text))
        elif said := _trigger(kind, words, phrases):
            parts.append(said)
        else:
            # Even where one trigger ends is not known, since an `or` can be part of it.
            written = subtrees(head)
            return phrases.shaped(head.data, phrases.as_it_stands(written[0], written[-1]))
    return reduce(lambda left, right: phrases.shaped("alternatives", left, right), parts)


def _trigger(kind: str, words: Words, phrases: PlainPhrases) -> Said | None:
    table = {"instead": "replaced", "modify": "values"}.get(kind)
    if table and not phrases.is_declared(words) and (said := phrases.by_table(table, words)):
        return phrases.shaped("when", said) if kind == "instead" else said
    if kind == "instead" and (said := phrases.by_table("triggers", words)):
        return phrases.shaped("about to", said)
    if not (said := phrases.phrase("wordings" if table else "triggers", words)):
        return None
    return said if not table and words[0].text in _TIMINGS else phrases.shaped(kind if table else "when", said)


def _with_option(heading: Said, option: Node, phrases: PlainPhrases) -> Said:
    shaped = phrases.shaped
    if option.data in ("condition", "unless"):
        return shaped(
            "provided" if option.data == "condition" else "unless",
            heading,
            phrases.expression(subtrees(option)[0], ir.TRUTH),
        )
    if option.data in ("once", "twice", "at_most"):
        period = shaped(tokens(subtrees(option, "period")[0])[0].lower())
        return shaped(option.data, heading, period, *(Said(str(int(times))) for times in tokens(option)))
    if option.data in ("quietly", "outlasting", "stage"):
        return heading
    return shaped("led", heading, shaped("named", Said(phrases.written(option))))


# ---- The card's own words ----


def _gloss(node: Node, phrases: PlainPhrases) -> tuple[str, Said]:
    """What a declaration means, and words by which to see whether the read-back speaks of it at all."""
    pattern, shaped = subtrees(node, "pattern")[0], phrases.shaped
    if node.data not in ("memory", "variable", "definition", "action"):
        return "", shaped("declared", shaped("named", Said(phrases.written(node).partition("\n")[0])))
    for slot in subtrees(pattern, "slot"):
        phrases.name(words_of(subtrees(slot)[0]))
    words = tuple(_declared_words(pattern))
    name = phrases.own(words) or shaped("named", Said(phrases.written(pattern)))
    is_noun = node.data == "definition" and not subtrees(pattern, "slot") and not phrases.is_test(subtrees(node)[-1])
    return name.text if is_noun else "", _meaning(node, words, name, phrases)


def _meaning(node: Node, words: Words, name: Said, phrases: PlainPhrases) -> Said:
    shaped = phrases.shaped
    if node.data == "definition":
        body = subtrees(node)[-1]
        return shaped("defined test" if phrases.is_test(body) else "definition", name, phrases.expression(body))
    if node.data == "action":
        statements = PlainStatements(phrases, node)
        return shaped("action", phrases.effect(words), statements.sentences(statements.steps(subtrees(node)[-1])))
    holds = words_of(subtrees(node, "type")[0])
    shape = "memory of truth" if texts(holds) == ("truth",) else "memory"
    said = shaped(shape, name, phrases.by_table("holds", holds) or phrases.verbatim(holds))
    given = [phrases.expression(subtrees(each)[0]) for each in subtrees(node, "initially")]
    if first := given[0] if given else phrases.by_table("unset", holds):
        said = shaped("initially", said, first)
    return shaped("per_turn", said) if subtrees(node, "per_turn") else said


def _declared_words(pattern: Node) -> Iterator[Word]:
    for part in pattern.children:
        if not isinstance(part, Tree):
            yield Word(POSSESSIVE, part)
        elif part.data == "slot":
            yield from words_of(subtrees(part)[0])
        else:
            yield from words_of(Tree("phrase", part.children[:1]))
