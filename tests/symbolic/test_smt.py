"""Each solver reads a term as Python does, and they check each other."""

import operator
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.symbolic import terms as t
from oracle.verify.circuit import Circuit
from oracle.verify.confirmed import Confirmed, SolversDisagree
from oracle.verify.gates import OFF, ON, Gates
from oracle.verify.sat import Sat
from oracle.symbolic.smt import Z3
from oracle.symbolic.smt import OutOfEffort
from tests.verify.checking import OPERATIONS, drawn_terms

each_solver = pytest.mark.parametrize("kind", [Sat, Z3])

GATES = {
    "both": (2, Gates.both, operator.and_),
    "differ": (2, Gates.differ, operator.ne),
    "all_of": (3, lambda gates, *wires: gates.all_of(wires), lambda *inputs: all(inputs)),
    "choose": (3, Gates.choose, lambda test, a, b: a if test else b),
    "majority": (3, Gates.majority, lambda *inputs: sum(inputs) > 1),
}


@pytest.mark.parametrize("name", GATES)
def test_a_gate_has_one_output_and_it_is_the_right_one(name):
    """For inputs that are constants, alike, opposite or unrelated, and after the same wires in another order."""
    count, build, meaning = GATES[name]
    wires = [ON, OFF, 2, -2, 3, -3, 4, -4]
    for inputs, sign in product(product(wires, repeat=count), (1, -1)):
        gates = Gates((clauses := []).append)
        assert [gates.free() for _ in range(3)] == [2, 3, 4]
        build(gates, *(wire * sign for wire in reversed(inputs)))
        out = build(gates, *inputs)
        settings = map(set, product(*((wire, -wire) for wire in range(1, gates.wires + 1))))
        allowed = [on for on in settings if not any(map(on.isdisjoint, clauses))]
        assert len(allowed) == 2**3
        assert all((out in on) == meaning(*(wire in on for wire in inputs)) for on in allowed), inputs


@pytest.mark.parametrize("operation", OPERATIONS, ids=range(len(OPERATIONS)))
def test_small_numbers_in_every_interval(operation):
    intervals = [(-9, -2), (-5, 3), (-4, -1), (-1, 0), (0, 1), (0, 7), (3, 8), (-3, -3), (4, 4)]
    for one, other in product(intervals, repeat=2):
        solver, a, b = Sat(), t.unknown(*one), t.unknown(*other)
        result = operation(a, b)
        for x, y in product(range(one[0], one[1] + 1), range(other[0], other[1] + 1)):
            known, right = (t.equal(a, x), t.equal(b, y)), t.equal(result, OPERATIONS[operation](x, y))
            assert solver.possible(*known, right) and not solver.possible(*known, t.negate(right))


@each_solver
@given(data=st.data())
def test_arithmetic_never_overflows(kind, data):
    solver, (pairs, known) = kind(), drawn_terms(data, bound=300, unknowns=3, operations=4)
    solver.require(t.all_of(known))
    assert solver.possible()
    assert [solver.value(term) for term, _ in pairs] == [value for _, value in pairs]
    right = t.all_of(t.equal(*pair) for pair in pairs)
    assert solver.possible(right) and not solver.possible(t.negate(right))


@each_solver
def test_an_unknown_takes_every_value_in_its_interval_and_no_other(kind):
    solver, number, seen = kind(), t.unknown(-3, 9), []
    # Terms would decide a comparison with a constant from the interval alone.
    wide = t.unknown(-100, 100)
    while solver.possible(t.equal(wide, number)):
        seen.append(solver.value(wide))
        solver.require(t.negate(t.equal(wide, seen[-1])))
    assert sorted(seen) == list(range(-3, 10))


@each_solver
def test_copies_have_unknowns_of_their_own_but_for_the_shared(kind):
    solver, own, shared = kind(), t.unknown(0, 9), t.unknown(0, 9, shared=True)
    total = t.add(own, shared)
    assert solver.possible(t.equal(total, 0), t.equal(t.copy(total, 1), 9))
    assert (solver.value(t.copy(own, 1)), solver.value(t.copy(t.multiply(total, 2), 1))) == (9, 18)
    assert not solver.possible(t.equal(total, 0), t.equal(t.copy(total, 1), 10))


@each_solver
def test_what_had_no_part_in_the_answer_is_at_its_lowest(kind):
    solver, asked, other = kind(), t.unknown(0, 9), t.unknown(5, 9)
    assert solver.possible(t.equal(asked, 3))
    assert solver.value(t.add(asked, other)) == 8


@each_solver
def test_a_solver_that_was_stopped_still_knows_what_it_was_told(kind):
    solver, numbers = kind(), [t.unknown(0, 2000) for _ in range(8)]
    solver.require(t.equal(numbers[0], 7))
    assert solver.possible()
    for one, other in pairwise(numbers):
        solver.require(t.equal(t.multiply(other, 3), t.add(t.multiply(one, 3), 30)))
    a, b = (t.unknown(2, 4000) for _ in range(2))
    solver.allow(1e-6)
    with pytest.raises(OutOfEffort):
        solver.possible(t.equal(t.multiply(a, b), 9_999_991))
    solver.allow()
    assert not solver.possible(t.less(numbers[-1], 77))
    assert solver.possible()
    assert solver.value(numbers[-1]) == 77


def test_z3_catches_a_fault_in_the_gates(monkeypatch):
    a, b = t.unknown(0, 9), t.unknown(0, 9)
    solver = Confirmed()
    solver.require(t.less(a, b))
    assert solver.possible(t.equal(a, 8)) and not solver.possible(t.equal(a, 9))
    monkeypatch.setattr(Circuit, "_less", lambda self, one, other: OFF)
    with pytest.raises(SolversDisagree):
        solver.possible(t.less(a, 5))
