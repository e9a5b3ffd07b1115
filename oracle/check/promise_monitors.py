"""Turns a `promise` into monitors: one that rings when it is broken, and one whenever it comes to be tested."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from oracle.language import ir
from oracle.language.footprints import Footprint, of_code, of_reaction
from oracle.language.kernel import ME, SEATED, conjunction, negation, operation
from oracle.language.program import Program
from oracle.language.walking import nodes
from oracle.search.instruments import Instruments, Rewriter, Site

_truth = partial(operation, ir.TRUTH)
_NEVER = ir.Constant(ir.TRUTH, 0)


def watch_promise(instruments: Instruments, promise: ir.Promise, broken: ir.Alarm, tested: ir.Alarm) -> None:
    program = instruments.plain

    def visit(statement: ir.Statement, site: Site) -> ir.Block:
        if _is_an_expectation(statement, promise):
            assert isinstance(statement, ir.If)
            return tested, ir.If(statement.condition, (), (broken,))
        is_a_debt = (
            isinstance(statement, ir.Write) and statement.variable in promise.debts and statement.value == ir.YES
        )
        return (tested, statement) if is_a_debt else (statement,)

    instruments.watchers += map(Rewriter(visit).reaction, _to_the_last(program, promise))
    for reaction in promise.reactions:
        if any(
            _is_an_expectation(each, promise) and each.condition == _NEVER
            for each in nodes(reaction.body)
            if isinstance(each, ir.If)
        ):
            instruments.watcher(_for_anybody(program, reaction), (tested,))
    instruments.around(
        "turn", after=tuple(ir.If(_is_owed(program, debt), (broken,)) for debt in promise.debts), locals=1
    )
    laws = tuple(ir.If(ir.Apply(ir.TRUTH, each, ()), (), (broken,)) for each in promise.always)
    if laws:
        instruments.around("start", after=laws)
    # Each of these must not rise in a turn, by as much as the number beside it.
    falling: list[tuple[ir.Expression, int]] = [(ir.Apply(ir.NUMBER, each, ()), 0) for each in promise.lowers]
    falling += ((ir.Apply(ir.NUMBER, each.most, ()), 1) for each in promise.measures)
    falling += (
        (operation(ir.NUMBER, ir.Op.SUBTRACT, ir.Constant(ir.NUMBER, 0), ir.Apply(ir.NUMBER, each.least, ())), 1)
        for each in promise.measures
    )
    before = tuple(
        ir.Assign(slot, operation(ir.NUMBER, ir.Op.ADD, term, ir.Constant(ir.NUMBER, slack)))
        for slot, (term, slack) in enumerate(falling)
    )
    after = tuple(
        ir.If(_truth(ir.Op.LESS, term, ir.Local(ir.NUMBER, slot)), (), (broken,))
        for slot, (term, _) in enumerate(falling)
    )
    if laws or falling:
        instruments.around("turn", before, (*laws, *after), locals=len(falling))


def _is_an_expectation(statement: object, promise: ir.Promise) -> bool:
    return isinstance(statement, ir.If) and statement.otherwise == (ir.Moment((ir.Raise(promise.broken, ()),)),)


def _to_the_last(program: Program, promise: ir.Promise) -> Iterator[ir.Reaction]:
    """A racer has no power by the time that it is said to finish or be eliminated, but its promise still sees that."""
    space = program.variable_named("space")
    at, start, finish = ir.Read(ir.NUMBER, space, (ME,)), *(ir.Constant(ir.NUMBER, n) for n in (0, space.range.high))
    has_left = _truth(ir.Op.OR, _truth(ir.Op.LESS, at, start), _truth(ir.Op.EQUAL, at, finish))
    clauses = {each.clause: replace(each.clause, outlasting=True) for each in promise.reactions}
    for reaction in promise.reactions:
        if promise.rule.card == ir.NO_CARD or reaction.clause.outlasting:
            yield reaction
            continue
        sees: ir.Expression = ir.Apply(ir.TRUTH, program.policies.awake, (ME,))
        for slot in (slot for slot, (_, type) in enumerate(reaction.event.fields) if type == ir.RACER):
            sees = _truth(ir.Op.OR, sees, conjunction((has_left, _truth(ir.Op.EQUAL, ir.Local(ir.RACER, slot), ME))))
        yield replace(reaction, clause=clauses[reaction.clause], guard=conjunction((sees, reaction.guard)))


def _is_owed(program: Program, debt: ir.Variable) -> ir.Expression:
    """A racer that has no power by the end of the turn owes nothing, and nor does anybody once the race is over."""
    if not debt.indices:
        return ir.Read(ir.TRUTH, debt, ())
    racer = ir.Local(ir.RACER, 0)
    owes = conjunction((ir.Read(ir.TRUTH, debt, (racer,)), ir.Apply(ir.TRUTH, program.policies.awake, (racer,))))
    count = operation(ir.NUMBER, ir.Op.COUNT, ir.Fold(ir.RACERS, "filter", racer.slot, SEATED, owes))
    return negation(_truth(ir.Op.EQUAL, count, ir.Constant(ir.NUMBER, 0)))


def _for_anybody(program: Program, reaction: ir.Reaction) -> ir.Reaction:
    """`expect no` is kept by never being reached. It is tested where the conditions beyond its rule's say hold."""
    own = Footprint()
    for each in program.reactions:
        if each.clause.rule is reaction.clause.rule or reaction.clause.rule.card == ir.NO_CARD:
            own.absorb(of_reaction(each, program))
    fills_in = any(event is reaction.event for event, _ in own.raises) or any(
        each.clause.rule is reaction.clause.rule and each.mode != "when" for each in program.reactions
    )

    def is_beyond_it(condition: ir.Expression) -> bool:
        found, slots = of_code(condition), {each.slot for each in nodes(condition) if isinstance(each, ir.Local)}
        is_its_own = found.is_personal or any(each.is_ghost or each in own.writes for each in found.reads)
        return not is_its_own and not (slots and (fills_in or max(slots) >= len(reaction.event.fields)))

    # Of a game's own rules, all is their own doing.
    kept = filter(is_beyond_it, _conjuncts(reaction.guard)) if reaction.clause.rule.card != ir.NO_CARD else ()
    return replace(reaction, bindings=(), guard=conjunction(kept))


def _conjuncts(guard: ir.Expression) -> Iterator[ir.Expression]:
    if isinstance(guard, ir.Operation) and guard.op is ir.Op.AND:
        yield from (part for operand in guard.operands for part in _conjuncts(operand))
    else:
        yield guard
