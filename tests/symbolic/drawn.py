"""Terms made at random, with the values that Python gives them."""

from hypothesis import strategies as st

from oracle.symbolic import terms as t
from oracle.symbolic.smt import Z3, Allowance

# Each operation on terms, with what it must work out.
OPERATIONS = {
    t.add: lambda a, b: a + b,
    t.subtract: lambda a, b: a - b,
    t.multiply: lambda a, b: a * b,
    t.less: lambda a, b: int(a < b),
    t.equal: lambda a, b: int(a == b),
    (lambda a, b: t.divide(a, 3)): lambda a, b: a // 3,
    (lambda a, b: t.clamp(a, -2, 5)): lambda a, b: min(max(a, -2), 5),
    (lambda a, b: t.select(t.less(a, b), a, 7)): lambda a, b: a if a < b else 7,
}


def new_solver(kind=Z3):
    return kind(Allowance(10**9))


def drawn_terms(data, bound, unknowns, operations):
    """Terms that build on each other, each with its value, and the truths that fix their unknowns."""
    pairs = []
    for _ in range(unknowns):
        low, value, high = sorted(data.draw(st.tuples(*[st.integers(-bound, bound)] * 3)))
        pairs.append((t.unknown(low, high), value))
    known = [t.equal(*pair) for pair in pairs]
    for _ in range(operations):
        symbolic, concrete = data.draw(st.sampled_from(list(OPERATIONS.items())))
        (a, x), (b, y) = (pairs[data.draw(st.integers(0, len(pairs) - 1))] for _ in range(2))
        pairs.append((symbolic(a, b), concrete(x, y)))
    return pairs, known
