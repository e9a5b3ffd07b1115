"""What the verifier's tests share."""

import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from hypothesis import strategies as st

from oracle.engine.outcome import play
from oracle.language.loader import load
from oracle.symbolic import terms as t
from oracle.check.findings import Finding, Report
from oracle.verify.subject import Subject
from tests.support import write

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


def card(*lines, name="Mine"):
    return "\n  ".join([f"card {name}", *lines]) + "\n"


def subject_of(snippet, cards="", tracks=(), edition=None, **options):
    """The snippet's cards, against only the printed cards that are named."""
    with tempfile.TemporaryDirectory() as folder:
        path = write(Path(folder) / "card.rules", snippet)
        return replace(Subject.of(load(edition=edition, extra=[path]), [path], cards, tracks), **options)


def run(kind, subject):
    """One kind of check, in this process. Every witness must replay."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(20_000)
    plan = kind.plan(subject)
    try:
        jobs = next(plan)
        while True:
            jobs = plan.send([job(subject) for job in jobs])
    except StopIteration as finished:
        results = finished.value
    finally:
        sys.setrecursionlimit(limit)
    findings = [each for each in results if isinstance(each, Finding)]
    for case in (case for each in findings for case in (each.witness, each.other, each.race) if case):
        assert case.expect and play(subject.program, case).differences() == {}
    return Report(subject.program, findings, [each for each in results if each not in findings])


@cache
def check(kind, snippet, cards="", **options):
    return run(kind, subject_of(snippet, cards, **options))


def found(report):
    return [(each.kind, each.severity, *sorted(each.cards)) for each in report.findings]


def verdicts(report):
    return [each.verdict for each in report.properties]
