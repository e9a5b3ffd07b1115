"""What holds for a card although its writer never said so."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from oracle.language import ir
from oracle.language.program import Program
from oracle.language.walking import nodes, nodes_with_definitions
from oracle.wording.patterns import Catalogue, Said


def unsaid(program: Program, reactions: list[ir.Reaction], catalogue: Catalogue) -> Iterator[str]:
    """Whole sentences, without their full stops."""
    has_offer = any(map(_is_offer, _statements(reactions)))
    is_all_offered = all(_is_wholly_offered(each.body) for each in reactions)
    yield catalogue.shaped("optional" if is_all_offered else "partly optional" if has_offer else "compulsory").text
    if not any(each.clause.uses for each in reactions):
        yield catalogue.shaped("unlimited").text
    if ends := [Said(catalogue.ends[key]) for key in _conditions(program.policies.awake.body) if key in catalogue.ends]:
        is_endless = all("even off the track" in each.clause.heading.lower() for each in reactions)
        shape = (
            "never ends"
            if is_endless
            else "partly ends"
            if any(each.clause.outlasting for each in reactions)
            else "ends"
        )
        yield catalogue.shaped(shape, reduce(lambda left, right: catalogue.shaped("either", left, right), ends)).text
    yield from (catalogue.shaped(shape).text for shape in (*_of_effects(reactions), *_of_picks(reactions)))


def _is_offer(statement: object) -> bool:
    return isinstance(statement, ir.May) or (isinstance(statement, ir.Choose) and statement.optional)


def _of_effects(reactions: list[ir.Reaction]) -> Iterator[str]:
    for each in reactions:
        if _is_wholly_offered(each.body):
            yield from ["no use spent"] * bool(each.clause.uses)
        elif each.mode == "instead" and ir.Begin() not in each.body:
            yield "not replaced"


def _is_wholly_offered(block: ir.Block) -> bool:
    """Whether a player can keep all of it from happening."""
    for at, statement in enumerate(block):
        if isinstance(statement, ir.Choose) and statement.optional:
            return True
        if isinstance(statement, ir.May):
            return not statement.otherwise and at == len(block) - 1
        if not (isinstance(statement, ir.Assign) and statement.declares):
            return False
    return False


def _statements(reactions: list[ir.Reaction]) -> Iterator[object]:
    """Those of the clauses, and of the actions that the card itself declares."""
    for reaction in reactions:
        pending, seen = [reaction.body], set[ir.Action]()
        while pending:
            for part in nodes(pending.pop()):
                if isinstance(part, ir.Call) and part.action not in seen:
                    seen.add(part.action)
                    pending.append(part.action.body)
                if not isinstance(part, ir.May | ir.Choose) or part.rule.card == reaction.clause.rule.card:
                    yield part


def _of_picks(reactions: list[ir.Reaction]) -> Iterator[str]:
    choices = [each for each in _statements(reactions) if isinstance(each, ir.Choose)]
    if any(each.name and not each.optional and each.domain.condition != ir.YES for each in choices):
        yield "no candidate"
    # The language puts in a choice with no name where a wording for one racer may fit several.
    if any(not each.name for each in choices):
        yield "tie by choice"
    if any(_may_tie(part) for each in reactions for part in nodes_with_definitions(each.code)):
        yield "tie by seat"


def _may_tie(part: object) -> bool:
    if not isinstance(part, ir.Fold) or part.kind != "best" or isinstance(part.value, ir.Constant):
        return False
    return not (isinstance(part.value, ir.Operation) and part.value.op == ir.Op.SEATS)


def _conditions(test: ir.Expression, prefix: str = "") -> Iterator[str]:
    """The names of the terms that all have to hold."""
    if isinstance(test, ir.Operation) and test.op == ir.Op.AND and not prefix:
        for part in test.operands:
            yield from _conditions(part)
    elif isinstance(test, ir.Operation) and test.op == ir.Op.NOT and not prefix:
        yield from _conditions(test.operands[0], "not ")
    elif isinstance(test, ir.Apply | ir.Read):
        yield prefix + (test.definition.name if isinstance(test, ir.Apply) else test.variable.name)
