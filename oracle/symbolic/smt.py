"""Hands terms to Z3. Numbers become bit-vectors just wide enough for their intervals, so nothing can overflow."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from oracle.engine.limits import OutOfEffort
from oracle.symbolic.terms import Term, Value, bounds, leaves_first, signed_width
from oracle.symbolic.z3_library import solved, z3

_CONFLICTS_BEFORE_TIDYING = 100_000
# Making a solver and handing it terms take time too, which is counted as so many of its steps.
_STEPS_OF_A_SOLVER = 50_000
_STEPS_OF_A_TERM = 60

Ast = Any


def _width(value: Value) -> int:
    return signed_width(*bounds(value))


def _is_truth(term: Term) -> bool:
    return (term.low, term.high) == (0, 1)


@dataclass
class Allowance:
    """What is left of a budget's steps. The solvers that work on one claim draw on it together."""

    steps: int

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfEffort


class Z3:
    def __init__(self, allowance: Allowance) -> None:
        self.allowance, self._charged = allowance, 0
        self._held: list[Ast] = []
        allowance.steps -= _STEPS_OF_A_SOLVER
        self._context = z3.Context()
        self._raw = self._context.ref()
        self._solver = self._new_solver()
        self._asserted: list[Ast] = []
        self._was_stopped = False
        self._translated: defaultdict[int, dict[Term, Ast]] = defaultdict(dict)
        self._resized: dict[tuple[Value, int, int], Ast] = {}
        self._switches: dict[Term, Ast] = {}
        self._model: Any = None
        self._names = 0

    def __del__(self) -> None:
        # Z3 takes far longer to clear up a context whose terms are still held.
        for ast in reversed(self._held):
            z3.Z3_dec_ref(self._raw, ast)

    def _new_solver(self) -> Any:
        solver = z3.SolverFor("QF_FD", ctx=self._context)
        # Most questions are short, and tidying the clauses would take longer than answering them.
        solver.set("sat.simplify.delay", _CONFLICTS_BEFORE_TIDYING)
        solver.set("sat.restart", "luby")
        return solver

    def _begin_again(self) -> None:
        """If Z3 is stopped while it turns numbers into bits, it may forget which bits were whose."""
        self._solver, self._was_stopped = self._new_solver(), False
        for ast in self._asserted:
            z3.Z3_solver_assert(self._raw, self._solver.solver, ast)

    def require(self, truth: Value) -> None:
        if truth != 1:
            self._assert(self._truth(self._prepared(truth), 0))

    def possible(self, *truths: Value, most: int = 2**32 - 1) -> bool:
        """Whether they can all hold, in at `most` so many steps. If so, `value` reads one way in which they do."""
        if any(truth == 0 for truth in truths):
            return False
        self.allowance.spend(0)
        switches = [self._switch(truth) for truth in truths if isinstance(truth, Term)]
        answer = self._answer(switches, max(min(self.allowance.steps, most), 1))
        spent = self._spent() + _STEPS_OF_A_TERM * len(self._held)
        self.allowance.steps, self._charged = self.allowance.steps - max(spent - self._charged, 0), spent
        if answer is None:
            raise OutOfEffort
        return answer

    def _answer(self, switches: list[Ast], steps: int) -> bool | None:
        if self._was_stopped:
            self._begin_again()
        self._solver.set("rlimit", steps)
        array = (z3.Ast * len(switches))(*switches)
        check = partial(z3.Z3_solver_check_assumptions, self._raw, self._solver.solver, len(switches), array)
        answer = solved(self._solver, check)
        if answer == z3.Z3_L_UNDEF:
            self._was_stopped = True
            return None
        self._model = None
        return bool(answer == z3.Z3_L_TRUE)

    def _spent(self) -> int:
        statistics = self._solver.statistics()
        return int(statistics.get_key_value("rlimit count")) if "rlimit count" in statistics.keys() else 0  # noqa: SIM118

    def value(self, value: Value) -> int:
        """An unknown that had no part in the answer is at its lowest."""
        if isinstance(value, int):
            return value
        if self._model is None:
            self._model = self._solver.model()
        term, number = value.operands if value.op == "copy" else (value, 0)
        assert isinstance(term, Term) and isinstance(number, int)
        if not term.operands and term not in self._translated[0 if term.op == "shared" else number]:
            return term.low
        wrap = z3.BoolRef if _is_truth(value) else z3.BitVecRef
        found = self._model.eval(wrap(self._ast(self._prepared(value), 0), self._context), model_completion=True)
        return int(z3.is_true(found)) if _is_truth(value) else int(found.as_signed_long())

    def _switch(self, truth: Term) -> Ast:
        if truth not in self._switches:
            switch = self._switches[truth] = self._fresh(self._make(z3.Z3_mk_bool_sort))
            self._assert(self._make(z3.Z3_mk_implies, switch, self._truth(self._prepared(truth), 0)))
        return self._switches[truth]

    # ---- Translation. It uses Z3's C interface, which is several times quicker than the Python classes. ----

    def _make(self, constructor: Callable[..., Ast], *arguments: object) -> Ast:
        ast = constructor(self._raw, *arguments)
        z3.Z3_inc_ref(self._raw, ast)
        self._held.append(ast)
        return ast

    def _assert(self, ast: Ast) -> None:
        self._asserted.append(ast)
        z3.Z3_solver_assert(self._raw, self._solver.solver, ast)

    def _fresh(self, sort: Ast) -> Ast:
        self._names += 1
        return self._make(z3.Z3_mk_const, z3.Z3_mk_int_symbol(self._raw, self._names), sort)

    def _prepared(self, value: Value) -> Value:
        for term, number in leaves_first(value, self._translated) if isinstance(value, Term) else ():
            self._translated[number][term] = self._translate(term, number)
        return value

    def _ast(self, value: Value, number: int) -> Ast:
        assert isinstance(value, Term)
        return self._translated[number][value]

    def _truth(self, value: Value, number: int) -> Ast:
        if isinstance(value, int):
            return self._make(z3.Z3_mk_true if value else z3.Z3_mk_false)
        return self._translated[number][value]

    def _number(self, value: Value, number: int, width: int) -> Ast:
        key = (value, number if isinstance(value, Term) else 0, width)
        if key not in self._resized:
            if isinstance(value, int):
                ast = self._make(z3.Z3_mk_numeral, str(value % (1 << width)), self._make(z3.Z3_mk_bv_sort, width))
            elif _is_truth(value):
                one, zero = self._number(1, 0, width), self._number(0, 0, width)
                ast = self._make(z3.Z3_mk_ite, self._translated[number][value], one, zero)
            else:
                ast = self._resize(self._translated[number][value], _width(value), width)
            self._resized[key] = ast
        return self._resized[key]

    def _resize(self, ast: Ast, width: int, wanted: int) -> Ast:
        if wanted > width:
            return self._make(z3.Z3_mk_sign_ext, wanted - width, ast)
        return ast if wanted == width else self._make(z3.Z3_mk_extract, wanted - 1, 0, ast)

    def _translate(self, term: Term, number: int) -> Ast:
        op, operands = term.op, term.operands
        if op in ("and", "or"):
            pair = (z3.Ast * 2)(*(self._truth(operand, number) for operand in operands))
            return self._make(z3.Z3_mk_and if op == "and" else z3.Z3_mk_or, 2, pair)
        if op == "not":
            return self._make(z3.Z3_mk_not, self._truth(operands[0], number))
        if op in ("less", "equal"):
            width = max(map(_width, operands))
            compare = z3.Z3_mk_bvslt if op == "less" else z3.Z3_mk_eq
            return self._make(compare, *(self._number(operand, number, width) for operand in operands))
        if op == "select":
            test, *branches = operands
            if _is_truth(term):
                arms = [self._truth(branch, number) for branch in branches]
            else:
                arms = [self._number(branch, number, _width(term)) for branch in branches]
            return self._make(z3.Z3_mk_ite, self._truth(test, number), *arms)
        if op == "copy":
            return self._ast(operands[0], bounds(operands[1])[0])
        if op == "shared" and number:
            return self._ast(term, 0)
        if not operands:
            return self._unknown(term)
        ast = self._arithmetic(term, number)
        return self._make(z3.Z3_mk_eq, ast, self._number(1, 0, 2)) if _is_truth(term) else ast

    def _arithmetic(self, term: Term, number: int) -> Ast:
        # Sums and products are exact modulo any width, and the result is known to fit its own.
        exact = {"add": z3.Z3_mk_bvadd, "subtract": z3.Z3_mk_bvsub, "multiply": z3.Z3_mk_bvmul}
        if term.op in exact:
            return self._make(exact[term.op], *(self._number(each, number, _width(term)) for each in term.operands))
        if term.op == "narrow":
            return self._number(term.operands[0], number, _width(term))
        width = max(map(_width, term.operands)) + 1
        dividend, divisor = (self._number(operand, number, width) for operand in term.operands)
        multiple = self._make(z3.Z3_mk_bvsub, dividend, self._make(z3.Z3_mk_bvsmod, dividend, divisor))
        return self._resize(self._make(z3.Z3_mk_bvsdiv, multiple, divisor), width, _width(term))

    def _unknown(self, term: Term) -> Ast:
        if _is_truth(term):
            return self._fresh(self._make(z3.Z3_mk_bool_sort))
        width = _width(term)
        ast = self._fresh(self._make(z3.Z3_mk_bv_sort, width))
        self._assert(self._make(z3.Z3_mk_bvsle, self._number(term.low, 0, width), ast))
        self._assert(self._make(z3.Z3_mk_bvsle, ast, self._number(term.high, 0, width)))
        if self._model is not None:
            # It had no part in the answer, and Z3 would fill it in with a 0 that may be out of its range.
            name = z3.Z3_get_app_decl(self._raw, z3.Z3_to_app(self._raw, ast))
            z3.Z3_add_const_interp(self._raw, self._model.model, name, self._number(term.low, 0, width))
        return ast
