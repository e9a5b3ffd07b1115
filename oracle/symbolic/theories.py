"""Puts one hard question to a new solver, which can then simplify the whole formula before it searches."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from oracle.engine.limits import OutOfEffort
from oracle.symbolic import terms as t
from oracle.symbolic.smt import Z3, Allowance, Ast
from oracle.symbolic.terms import Term, Value
from oracle.symbolic.z3_library import z3

_TRUTH = (0, 1)


def may_hold(claim: Value, allowance: Allowance) -> bool:
    """Only False is a verdict: what Z3 cannot rule out may hold."""
    if claim == 0:
        return False
    # How long a search takes is much a matter of luck, so several short ones come before a long one.
    tries = ((Bits, 5), (_Integers, 50), (_Integers, 70), (Bits, 50), (_Integers, 100), (_Integers, 300), (Bits, 150))
    for seed, (theory, millions) in enumerate(tries):
        solver = theory(allowance, seed)
        solver.require(claim)
        with suppress(OutOfEffort):
            return solver.possible(most=millions * 1_000_000)
    return True


class _Seeded(Z3):
    def __init__(self, allowance: Allowance, seed: int = 0) -> None:
        super().__init__(allowance)
        self._solver.set("random_seed", seed)


class Bits(_Seeded):
    """For long formulas over small numbers, which are worth simplifying as a whole first."""

    def _new_solver(self) -> Any:
        return z3.SolverFor("QF_BV", ctx=self._context)


class _Integers(_Seeded):
    """Sums over many racers are far easier as whole numbers. It gives no model."""

    def _new_solver(self) -> Any:
        return z3.Solver(ctx=self._context)

    def _numeral(self, value: int) -> Ast:
        return self._make(z3.Z3_mk_numeral, str(value), self._make(z3.Z3_mk_int_sort))

    def _number(self, value: Value, number: int, width: int = 0) -> Ast:
        if isinstance(value, int):
            return self._numeral(value)
        if t.bounds(value) == _TRUTH:
            return self._make(z3.Z3_mk_ite, self._translated[number][value], self._numeral(1), self._numeral(0))
        return self._translated[number][value]

    def _translate(self, term: Term, number: int) -> Ast:
        if term.op == "less":
            return self._make(z3.Z3_mk_lt, *(self._number(operand, number) for operand in term.operands))
        return super()._translate(term, number)

    def _arithmetic(self, term: Term, number: int) -> Ast:
        operands = [self._number(operand, number) for operand in term.operands]
        if term.op == "narrow":
            return operands[0]
        if term.op == "multiply":
            return self._product(term, number)
        if term.op in ("add", "subtract"):
            return self._make(z3.Z3_mk_add if term.op == "add" else z3.Z3_mk_sub, 2, (z3.Ast * 2)(*operands))
        # Z3 rounds down for a divisor above 0, which is the only kind that the language has.
        return self._make(z3.Z3_mk_div, *operands)

    def _product(self, term: Term, number: int) -> Ast:
        """Case by case over the factor with fewer values, so that the formula stays linear."""
        few, many = sorted(term.operands, key=lambda each: t.bounds(each)[1] - t.bounds(each)[0])
        (low, high), result = t.bounds(few), None
        for value in range(low, high + 1):
            part = self._make(z3.Z3_mk_mul, 2, (z3.Ast * 2)(self._numeral(value), self._number(many, number)))
            is_it = self._make(z3.Z3_mk_eq, self._number(few, number), self._numeral(value))
            result = part if result is None else self._make(z3.Z3_mk_ite, is_it, part, result)
        return result

    def _unknown(self, term: Term) -> Ast:
        if t.bounds(term) == _TRUTH:
            return super()._unknown(term)
        ast = self._fresh(self._make(z3.Z3_mk_int_sort))
        self._assert(self._make(z3.Z3_mk_le, self._numeral(term.low), ast))
        self._assert(self._make(z3.Z3_mk_le, ast, self._numeral(term.high)))
        return ast
