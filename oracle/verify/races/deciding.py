"""Puts one hard question to a new solver, which can then simplify the whole formula before it searches."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from oracle.verify import terms as t
from oracle.verify.smt import Z3, Ast
from oracle.verify.solver import OutOfEffort
from oracle.verify.terms import Term, Value
from oracle.verify.z3_library import z3

_TRUTH = (0, 1)


def may_hold(claim: Value) -> bool:
    """Only False is a verdict: what Z3 cannot rule out may hold."""
    if claim == 0:
        return False
    # How long a search takes is much a matter of luck, so several short ones come before a long one.
    tries = (
        (Bits, 0.05),
        (_Integers, 0.5),
        (_Integers, 0.7),
        (Bits, 0.5),
        (_Integers, 1),
        (_Integers, 3),
        (Bits, 1.5),
    )
    for seed, (theory, share) in enumerate(tries):
        solver = theory(seed)
        solver.allow(share)
        solver.require(claim)
        with suppress(OutOfEffort):
            return solver.possible()
    return True


class _Seeded(Z3):
    def __init__(self, seed: int = 0) -> None:
        super().__init__()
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
