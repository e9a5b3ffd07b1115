"""Z3 reads a term as Python does."""

from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.engine.limits import OutOfEffort
from oracle.symbolic import terms as t
from tests.symbolic.drawn import OPERATIONS, drawn_terms, new_solver


@pytest.mark.parametrize("operation", OPERATIONS, ids=range(len(OPERATIONS)))
def test_small_numbers_in_every_interval(operation):
    intervals = [(-9, -2), (-5, 3), (-4, -1), (-1, 0), (0, 1), (0, 7), (3, 8), (-3, -3), (4, 4)]
    for one, other in product(intervals, repeat=2):
        solver, a, b = new_solver(), t.unknown(*one), t.unknown(*other)
        result = operation(a, b)
        ways = [
            (t.both(t.equal(a, x), t.equal(b, y)), t.equal(result, OPERATIONS[operation](x, y)))
            for x, y in product(range(one[0], one[1] + 1), range(other[0], other[1] + 1))
        ]
        assert solver.possible(*ways[0]) and solver.possible(*ways[-1])
        assert not solver.possible(t.any_of(t.both(known, t.negate(right)) for known, right in ways))


@given(data=st.data())
def test_arithmetic_never_overflows(data):
    solver, (pairs, known) = new_solver(), drawn_terms(data, bound=300, unknowns=3, operations=4)
    solver.require(t.all_of(known))
    assert solver.possible()
    assert [solver.value(term) for term, _ in pairs] == [value for _, value in pairs]
    right = t.all_of(t.equal(*pair) for pair in pairs)
    assert solver.possible(right) and not solver.possible(t.negate(right))


def test_an_unknown_takes_every_value_in_its_interval_and_no_other():
    solver, number, seen = new_solver(), t.unknown(-3, 9), []
    # Terms would decide a comparison with a constant from the interval alone.
    wide = t.unknown(-100, 100)
    while solver.possible(t.equal(wide, number)):
        seen.append(solver.value(wide))
        solver.require(t.negate(t.equal(wide, seen[-1])))
    assert sorted(seen) == list(range(-3, 10))


def test_copies_have_unknowns_of_their_own_but_for_the_shared():
    solver, own, shared = new_solver(), t.unknown(0, 9), t.unknown(0, 9, shared=True)
    total = t.add(own, shared)
    assert solver.possible(t.equal(total, 0), t.equal(t.copy(total, 1), 9))
    assert (solver.value(t.copy(own, 1)), solver.value(t.copy(t.multiply(total, 2), 1))) == (9, 18)
    assert not solver.possible(t.equal(total, 0), t.equal(t.copy(total, 1), 10))


def test_what_had_no_part_in_the_answer_is_at_its_lowest():
    solver, asked, other = new_solver(), t.unknown(0, 9), t.unknown(5, 9)
    assert solver.possible(t.equal(asked, 3))
    assert solver.value(t.add(asked, other)) == 8


def test_a_solver_that_was_stopped_still_knows_what_it_was_told():
    solver, numbers = new_solver(), [t.unknown(0, 2000) for _ in range(8)]
    solver.require(t.equal(numbers[0], 7))
    assert solver.possible()
    for one, other in pairwise(numbers):
        solver.require(t.equal(t.multiply(other, 3), t.add(t.multiply(one, 3), 30)))
    a, b = (t.unknown(2, 4000) for _ in range(2))
    solver.allowance.steps = 100
    with pytest.raises(OutOfEffort):
        solver.possible(t.equal(t.multiply(a, b), 9_999_991))
    solver.allowance.steps = 10**9
    assert not solver.possible(t.less(numbers[-1], 77))
    assert solver.possible()
    assert solver.value(numbers[-1]) == 77
