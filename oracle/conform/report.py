"""What `conform` prints. It is for programmers, so its own words are English; the steps follow `--lang`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from math import comb
from textwrap import indent

from oracle.conform.coverage import Coverage
from oracle.conform.run import Breakdown, Disagreement, Report, with_expectation
from oracle.conform.suite import Plan
from oracle.engine.cases import Json
from oracle.language import ir
from oracle.language.text import listed
from oracle.wording.answers import answer_text
from oracle.wording.steps import rule_label

_FAULTS = {"hung": "HUNG", "died": "DIED", "rubbish": "PRINTED RUBBISH"}
_ADVICE = {
    "hung": "It has to answer each line as it comes, and flush its output.",
    "died": "It has to keep running until its input ends.",
    "rubbish": "Standard output is for answers alone; send anything else to standard error.",
}
_MOST_REASONS = 10


def report_json(report: Report) -> dict[str, Json]:
    disagreements = [
        {
            "rules": [rule_label(rule, "en") for rule in each.rules],
            "cases": each.cases,
            "case": with_expectation(each.outcome).to_json(),
            "differences": {
                key: {"expected": ours, "actual": theirs} for key, (ours, theirs) in each.differences.items()
            },
        }
        for each in report.disagreements
    ]
    faults = [
        {
            "kind": kind,
            "cases": each.cases,
            "detail": each.fault.detail,
            "printed": each.fault.printed,
            "case": each.case.to_json(),
        }
        for kind, each in report.breakdowns.items()
    ]
    return {
        "cases": report.sent,
        "agreed": report.agreed,
        "skipped": dict(report.skipped),
        "complete": not report.is_cut_short,
        "disagreements": disagreements,
        "faults": faults,
        "coverage": coverage_json(report.plan, report.coverage),
    }


def coverage_json(plan: Plan, coverage: Coverage) -> dict[str, Json]:
    return {
        "rules": [
            rule_label(rule, "en") for rule in (*plan.program.rules, *plan.program.cards) if rule in coverage.rules
        ],
        "idle": [rule_label(rule, "en") for rule in _idle(plan, coverage)],
        "pairs": comb(len(plan.cards), 2),
        "pairs_met": len(coverage.met),
        "pairs_acted": len(coverage.acted),
    }


def _idle(plan: Plan, coverage: Coverage) -> list[ir.Rule]:
    """Cards and rules that have a clause, which no case set off."""
    reacting = dict.fromkeys(reaction.clause.rule for reaction in plan.program.reactions)
    return [rule for rule in reacting if rule.card in (ir.NO_CARD, *plan.cards) and rule not in coverage.rules]


def coverage_text(plan: Plan, coverage: Coverage, lang: str) -> str:
    cards = sum(plan.program.cards[card] in coverage.rules for card in plan.cards)
    rules = sum(rule in coverage.rules for rule in plan.program.rules)
    lines = [f"At work: {cards} of {len(plan.cards)} cards, and {rules} rules of the game."]
    if pairs := comb(len(plan.cards), 2):
        lines.append(
            f"Pairs of cards: {len(coverage.met)} of {pairs} met, and {len(coverage.acted)} acted in one turn."
        )
    if idle := [rule_label(rule, lang) for rule in _idle(plan, coverage)]:
        lines.append(f"Never at work, so not tested: {listed(idle)}.")
    return "\n".join(lines)


def report_text(report: Report, lang: str) -> str:
    sections = [
        *("\n".join(_disagreement(each, lang)) for each in report.disagreements),
        *("\n".join(_breakdown(each)) for each in report.breakdowns.values()),
        "\n".join(_summary(report, lang)),
    ]
    return "\n\n".join(sections)


def _cases(count: int) -> str:
    return f"{count:,} case{'s' * (count != 1)}"


def _line(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def _disagreement(found: Disagreement, lang: str) -> Iterator[str]:
    yield f"DIFFERS on {listed([rule_label(rule, lang) for rule in found.rules]) or 'a turn'} ({_cases(found.cases)})"
    yield f"  {_line(found.outcome.case.to_json())}"
    yield from answer_text(found.outcome, lang).splitlines()[1:]
    for key, (ours, theirs) in found.differences.items():
        yield f"  It refused: {theirs}" if key == "error" else f"  {key}: expected {_line(ours)}, got {_line(theirs)}"


def _breakdown(breakdown: Breakdown) -> Iterator[str]:
    fault = breakdown.fault
    yield f"{_FAULTS[fault.kind]} on {_cases(breakdown.cases)}: {fault.detail}"
    yield f"  {_line(breakdown.case.to_json())}"
    if fault.printed:
        yield indent(fault.printed, "  | ")
    yield f"  {_ADVICE[fault.kind]}"


def _summary(report: Report, lang: str) -> Iterator[str]:
    differed, groups = sum(each.cases for each in report.disagreements), len(report.disagreements)
    counts = [f"{report.agreed:,} agreed", f"{differed:,} differed"]
    counts[-1] += f", in {groups} group{'s' * (groups > 1)}" if groups else ""
    counts += [f"{report.skipped.total():,} skipped"] * bool(report.skipped)
    yield f"{_cases(report.sent)}: {'; '.join(counts)}."
    for reason, count in report.skipped.most_common(_MOST_REASONS):
        yield f"  Skipped {_cases(count)}: {reason}"
    if report.is_cut_short:
        yield "The run was given up, because the command kept failing."
    elif report.agreed or differed:
        yield coverage_text(report.plan, report.coverage, lang)
    else:
        yield "Nothing was compared."
