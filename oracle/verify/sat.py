"""Hands terms to Glucose, as gates. On a long run of small questions it takes a quarter of Z3's time."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable

from pysat.solvers import Glucose4

from oracle.verify.circuit import Circuit
from oracle.verify.solver import Solver
from oracle.verify.terms import Term, Value, leaves_first

_MEANINGS: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.floordiv,
    "less": operator.lt,
    "equal": operator.eq,
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.not_,
    "select": lambda test, then, otherwise: then if test else otherwise,
    "narrow": int,
}


class Sat(Solver):
    def __init__(self) -> None:
        super().__init__()
        self._solver = Glucose4()
        self._circuit = Circuit(self._solver.add_clause)
        # Each wire as it is on, in the last answer, and the terms that have been worked out from them in each copy.
        self._model: list[int] = []
        self._values: defaultdict[int, dict[Term, int]] = defaultdict(dict)

    def require(self, truth: Value) -> None:
        if truth != 1:
            self._solver.add_clause((self._circuit.truth(truth),))

    def _answer(self, truths: tuple[Value, ...], steps: int) -> bool | None:
        wires = list(map(self._circuit.truth, truths))
        self._solver.prop_budget(steps)
        # Otherwise the library takes Ctrl-C for itself, and turns it into an error.
        answer: bool | None = self._solver.solve_limited(wires, expect_interrupt=True)
        if answer:
            self._model = self._solver.get_model()
            self._values.clear()
        return answer

    def _spent(self) -> int:
        return int(self._solver.accum_stats()["propagations"])

    def value(self, value: Value) -> int:
        if isinstance(value, int):
            return value
        if (found := self._read(value, 0)) is not None:
            return found
        for term, number in leaves_first(value, self._values):
            self._values[number][term] = self._work_out(term, number)
        return self._values[0][value]

    def _read(self, term: Term, number: int) -> int | None:
        """None if it had no part in the answer."""
        word = self._circuit.words[number].get(term)
        if word is None or max(map(abs, word)) > len(self._model):
            return None
        *bits, sign = (self._model[abs(wire) - 1] == wire for wire in word)
        return sum(bit << at for at, bit in enumerate(bits)) - (sign << len(bits))

    def _work_out(self, term: Term, number: int) -> int:
        if term.op == "copy":
            inner, copy = term.operands
            assert isinstance(inner, Term) and isinstance(copy, int)
            return self._values[copy][inner]
        if not term.operands:
            found = self._read(term, 0 if term.op == "shared" else number)
            return term.low if found is None else found
        known = self._values[number]
        return int(_MEANINGS[term.op](*(each if isinstance(each, int) else known[each] for each in term.operands)))
