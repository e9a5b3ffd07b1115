"""A wording for one racer where several may fit, such as `the leader` or `a racer ahead of me`.

In an effect the card's owner picks one. In a condition or a trigger, any of them will do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from oracle.language import amounts, ir
from oracle.language.ir import RACER, RACERS, TRUTH, Op
from oracle.language.kernel import (
    ME,
    conjunction,
    disjunction,
    equality,
    has_members,
    membership,
    negation,
    number,
    operation,
    size,
    without_me,
)
from oracle.language.rewriting import swapped
from oracle.language.vocabulary import Scope, Vocabulary
from oracle.language.walking import nodes, nodes_with_definitions
from oracle.language.words import Pattern

_NOBODY = ir.Constant(RACER, ir.NOBODY)


def add_pick_term(vocabulary: Vocabulary) -> None:
    body = ir.Fold(RACER, "best", 1, ir.Local(RACERS, 0), number(0), ir.Pick("one"))
    one_of = ir.Definition("one of (racers)", (RACERS,), body, 2)

    def meaning(group: ir.Expression) -> ir.Expression:
        vocabulary.has_picks = True
        return ir.Apply(RACER, one_of, (group,))

    vocabulary.expressions.add(Pattern.of("one of", RACERS), meaning, card=ir.EVERYDAY)


def picked(group: ir.Expression, pick: ir.Pick, scope: Scope) -> ir.Fold:
    scope.vocabulary.has_picks = True
    return ir.Fold(RACER, "best", scope.spare(RACER).slot, group, number(0), pick)


def candidates(term: object) -> tuple[ir.Expression, ir.Pick] | None:
    """If the term stands for racers of a group."""
    if isinstance(term, ir.Fold) and term.pick:
        return term.source, term.pick
    if isinstance(term, ir.Apply) and term.type == RACER and (inner := candidates(term.definition.body)):
        return ir.Apply(RACERS, replace(term.definition, body=inner[0]), term.arguments), inner[1]
    return None


def is_several(term: ir.Expression) -> bool:
    return (found := candidates(term)) is not None and found[1].how == "all"


def _open_picks(term: object) -> Iterator[ir.Expression]:
    """The inner ones first. One that speaks of each racer of some other group is left as it is."""
    match term:
        case tuple():
            for part in term:
                yield from _open_picks(part)
        case ir.Operation():
            yield from _open_picks(term.operands)
        case ir.Apply():
            yield from _open_picks(term.arguments)
        case ir.Read():
            yield from _open_picks(term.indices)
        case ir.Marking():
            yield from _open_picks(term.space)
        case ir.Fold():
            yield from _open_picks(term.source)
    if isinstance(term, ir.Fold | ir.Apply) and candidates(term):
        yield term


def speaks_of_me(term: object) -> bool:
    return ME in nodes_with_definitions(term)


def quantified(truth: ir.Expression, scope: Scope) -> ir.Expression:
    term = next(_open_picks(truth), None) if scope.vocabulary.has_picks else None
    if term is None or (found := candidates(term)) is None:
        return truth
    (group, pick), racer = found, scope.spare(RACER)
    said = swapped(truth, term, racer)
    # `A racer is on my space` is not about me.
    if pick.how != "one" and speaks_of_me(said) and said not in (equality(ME, racer), equality(racer, ME)):
        group = without_me(group)
    said = quantified(said, scope)
    if pick.how == "all":
        return negation(has_members(ir.Fold(RACERS, "filter", racer.slot, group, negation(said))))
    fitting = ir.Fold(RACERS, "filter", racer.slot, group, said)
    return amounts.is_within(size(fitting), pick.stretches) if pick.how == "count" else has_members(fitting)


def witnesses(truth: ir.Expression) -> ir.Expression | None:
    """The racers by whom a condition such as `a racer is ahead of me` holds."""
    match truth:
        case ir.Operation(op=Op.LESS, operands=(ir.Constant(value=0), ir.Operation(op=Op.COUNT, operands=(group,)))):
            return group
        case ir.Operation(op=Op.AND, operands=(one, other)):
            return witnesses(one) or witnesses(other)
    return None


def echo_witnesses(truth: ir.Expression, scope: Scope) -> None:
    if scope.vocabulary.has_picks and ("that", "racer") not in scope.echoes and (group := witnesses(truth)):
        scope.echo_racer(picked(group, ir.Pick("one"), scope))


Build = Callable[[tuple[ir.Expression, ...]], ir.Block]
Ask = Callable[[ir.Domain], ir.Choose]


def settled(
    terms: tuple[ir.Expression, ...], build: Build, ask: Ask, each: Callable[..., ir.ForEach], scope: Scope
) -> ir.Block:
    """What `build` makes of the terms, once for each racer that they stand for, or for the one who is picked."""
    term = next(_open_picks(terms), None) if scope.vocabulary.has_picks else None
    if term is None or (found := candidates(term)) is None:
        return build(terms)
    (group, pick), racer = found, scope.spare(RACER)
    seats = scope.vocabulary.all_of(RACER)
    rest = partial(settled, build=build, ask=ask, each=each, scope=scope)
    if pick.how == "all":
        return (each(ir.Domain(racer.slot, seats, membership(racer, group)), rest(swapped(terms, term, racer))),)
    offered, chosen = membership(racer, group), scope.spare(RACER)
    if term not in terms:
        offered = conjunction((offered, _matters(terms, term, group, racer, scope)))
    elif scope.echoes.get(("that", "racer"), term) == term or pick.how == "some":
        scope.echo_racer(chosen)
    asking = (ask(ir.Domain(racer.slot, seats, offered)), ir.Assign(chosen.slot, racer))
    return (
        ir.Assign(chosen.slot, _NOBODY, declares=True),
        ir.If(has_members(group), asking),
        ir.If(negation(equality(chosen, _NOBODY)), rest(swapped(terms, term, chosen))),
    )


def _matters(
    terms: tuple[ir.Expression, ...], term: ir.Expression, group: ir.Expression, racer: ir.Local, scope: Scope
) -> ir.Expression:
    """Nobody is asked which leader is meant in `the leader's space`: if all come to the same, only one is offered."""
    first, other = ir.Fold(RACER, "best", scope.spare(RACER).slot, group, number(0)), scope.spare(RACER)
    differs = disjunction(
        negation(equality(swapped(each, term, other), swapped(each, term, first)))
        for each in terms
        if term in nodes(each)
    )
    some_differ = has_members(ir.Fold(RACERS, "filter", other.slot, group, differs))
    return operation(TRUTH, Op.OR, equality(racer, first), some_differ)


def picks_in(terms: tuple[ir.Expression, ...], scope: Scope) -> list[ir.Pick]:
    found = map(candidates, _open_picks(terms)) if scope.vocabulary.has_picks else ()
    return [each[1] for each in found if each]
