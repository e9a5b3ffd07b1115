"""What one turn may take before it is given up as undecided."""

MAX_FIRINGS = 100_000
# A step is about one part of an expression.
MAX_STEPS = 100_000_000
MAX_NUMBER = 10**18


class LimitReached(Exception):
    """A turn took more than the caller allows. It has no outcome."""


class OutOfEffort(Exception):
    """The solver has used up its budget. Whatever was asked is not settled."""


def held(number: int) -> int:
    if -MAX_NUMBER <= number <= MAX_NUMBER:
        return number
    raise LimitReached(f"a rule worked out a number beyond {MAX_NUMBER:,}")
