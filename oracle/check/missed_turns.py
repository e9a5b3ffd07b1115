"""A monitor that rings once a racer with no card has missed several turns in a row: it neither rolled nor moved."""

from __future__ import annotations

from oracle.engine.tables import ACTIVE
from oracle.language import ir
from oracle.language.kernel import conjunction, equality, negation, number, operation
from oracle.search.instruments import Instruments, Site

IN_A_ROW = 5
# After so many, and in a position that is laid out, the counts stand still. They would hide that a race repeats itself.
_ROUNDS = 10


def watch_missed_turns(instruments: Instruments, alarm: ir.Alarm) -> None:
    program = instruments.plain
    turns = instruments.ghost(ir.Range(ir.NUMBER, 0, _ROUNDS * program.seats[-1]), per_turn=False)
    missed = instruments.ghost(ir.Range(ir.NUMBER, 0, IN_A_ROW), instruments.racers, per_turn=False)
    has_rolled = instruments.ghost(ir.Range(ir.TRUTH, 0, 1), per_turn=True)
    racer, origin = ir.Local(ir.RACER, 0), ir.Local(ir.NUMBER, 1)
    space, count = (ir.Read(ir.NUMBER, each, (racer,)) for each in (program.variable_named("space"), missed))
    played, last = ir.Read(ir.NUMBER, turns, ()), number(turns.range.high)

    def noted(statement: ir.Statement, site: Site) -> ir.Block:
        return (ir.Write(has_rolled, (), ir.YES), statement) if isinstance(statement, ir.Draw) else (statement,)

    is_blank = equality(operation(ir.CARD, ir.Op.CARD_OF, racer), ir.Constant(ir.CARD, ir.NO_CARD))
    has_stayed = conjunction((is_blank, equality(space, origin), negation(ir.Read(ir.TRUTH, has_rolled, ()))))
    counted = ir.If(
        has_stayed,
        (ir.Write(missed, (racer,), _next(count)), ir.If(equality(count, number(IN_A_ROW)), (alarm,))),
        (ir.Write(missed, (racer,), number(0)),),
    )
    before = (
        ir.Assign(racer.slot, ir.Read(ir.RACER, program.variable_named(ACTIVE), ())),
        ir.Assign(origin.slot, space),
    )
    after = ir.If(equality(played, last), (), (ir.Write(turns, (), _next(played)), counted))
    instruments.rewrite_everywhere(noted)
    instruments.around("turn", before, (after,), locals=2)
    instruments.around("resume", (ir.Write(turns, (), last),))


def _next(count: ir.Expression) -> ir.Expression:
    return operation(ir.NUMBER, ir.Op.ADD, count, number(1))
