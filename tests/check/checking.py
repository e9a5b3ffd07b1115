"""What the checker's tests share."""

import re
import tempfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from oracle.check.checker import run_checks
from oracle.check.kinds.balance import Balance
from oracle.check.kinds.conflict import Conflicts
from oracle.check.kinds.dead_rule import DeadRules
from oracle.check.kinds.edges import Edges
from oracle.check.kinds.empty_choice import EmptyChoices
from oracle.check.kinds.loop import Loops
from oracle.check.kinds.order import Seating
from oracle.check.kinds.promise import Promises
from oracle.check.kinds.range import Ranges
from oracle.check.kinds.stall import Stalls
from oracle.check.proving import KINDS
from oracle.check.subject import Subject
from oracle.engine.budget import Budget
from oracle.engine.outcome import play
from oracle.engine.rulesets import Ruleset
from tests.support import write

MILD, WILD = ("mild",), ("wild",)
# Among a few cards, a part of the usual play is plenty.
BRIEF = Budget(play=0.3)


@dataclass(frozen=True)
class Aspect:
    """Some kinds of finding, the words of the claims that they refute, and the parts of the checker that it takes."""

    kinds: tuple[str, ...]
    claims: str
    parts: tuple[type, ...]


loop = Aspect(("loop",), "endless loop|chain", (Loops,))
stall = Aspect(("stall",), "always end", (Stalls,))
order = Aspect(("order",), "Seating", (Seating,))
conflict = Aspect(("conflict",), "replacement", (Conflicts,))
dead_rule = Aspect(("dead-rule",), "can run", (DeadRules,))
edges = Aspect(("zero-move", "warp"), "leave open", (Edges, Promises))
promise = Aspect(("promise",), "promise", (Edges, Promises))
ranges = Aspect(("range",), "text leaves out", (Ranges,))
empty_choice = Aspect(("empty-choice",), "candidate", (EmptyChoices,))
balance = Aspect(("balance",), "stronger", (Balance,))


def card(*lines, name="Mine"):
    return "\n  ".join([f"card {name}", *lines]) + "\n"


BORROWER = card("at the start of my turn:", "  choose model from the other racers", "  copy the power of model's card")


def subject_of(snippet, cards="", tracks=(), edition=None, budget=BRIEF):
    """The snippet's cards, against only the printed cards that are named."""
    with tempfile.TemporaryDirectory() as folder:
        path = write(Path(folder) / "card.rules", snippet)
        ruleset = Ruleset(edition=edition, extra=(path,))
        subject = Subject.of(ruleset.program, [path], cards, tracks)
    subject = replace(subject, budget=budget)
    if not subject.is_of_cards_alone:
        subject.printed = Ruleset(edition=edition).program
    return subject


def checked(subject, kinds=KINDS):
    """Every witness must replay."""
    report = run_checks(subject, kinds=kinds)
    for case in (case for each in report.findings for case in (each.witness, each.other, each.race) if case):
        assert case.expect and play(subject.program, case).differences() == {}
    return report


@cache
def whole_report(snippet, cards="", kinds=KINDS, **options):
    return checked(subject_of(snippet, cards, **options), kinds)


def check(aspect, snippet, cards="", **options):
    report = whole_report(snippet, cards, aspect.parts, **options)
    findings = [each for each in report.findings if each.kind in aspect.kinds]
    claims = [each for each in report.properties if re.search(aspect.claims, each.name)]
    return replace(report, findings=findings, properties=claims)


def found(report):
    return [(each.kind, each.severity, *sorted(each.cards)) for each in report.findings]


def verdicts(report):
    return [each.verdict for each in report.properties]
