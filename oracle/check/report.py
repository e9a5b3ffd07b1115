"""What `check` prints."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from textwrap import fill

from oracle.engine.assumptions import assumptions
from oracle.engine.cases import Case, Json
from oracle.engine.outcome import play
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.verify.findings import Finding, Report
from oracle.verify.subject import tracks_text
from oracle.wording.answers import outcome_text
from oracle.wording.changes import labels
from oracle.wording.phrases import phrase
from oracle.wording.witnesses import witness_lines

_WIDTH = 110


def report_json(report: Report) -> dict[str, Json]:
    properties = [
        {"name": each.name, "verdict": each.verdict, "scope": each.scope}
        | ({"line_ups": list(each.line_ups)} if each.line_ups else {})
        for each in report.properties
    ]
    assumed = {"assumed": names} if (names := _assumed(report, "en")) else {}
    return {"findings": list(map(_finding_json, report.findings)), "properties": properties} | assumed


def _assumed(report: Report, lang: str) -> list[str]:
    """A proof reads all the rules, so it rests on every assumption."""
    return labels(report.program, assumptions(report.program, report.program.tracks), lang)


def _finding_json(finding: Finding) -> dict[str, Json]:
    cases = {"witness": finding.witness, "other": finding.other, "race": finding.race}
    extras = {key: case.to_json() for key, case in cases.items() if case} | {
        "frequency": finding.frequency and asdict(finding.frequency),
        "absent_under": list(finding.absent_under),
        "accepted": finding.accepted,
        "place": finding.place,
    }
    return {
        "id": finding.id,
        "kind": finding.kind,
        "severity": finding.severity,
        "cards": list(finding.cards),
        "track": finding.witness.track if finding.witness else finding.tracks[0],
        "tracks": list(finding.tracks),
        "message": finding.message,
    } | {key: value for key, value in extras.items() if value}


def report_text(report: Report, lang: str) -> str:
    blocks = ["\n".join(_finding_lines(report.program, finding, lang)) for finding in report.findings]
    properties = (
        f"{each.verdict:<10} {each.name}\n"
        + fill(each.scope, _WIDTH, initial_indent=" " * 13, subsequent_indent=" " * 13)
        for each in report.properties
    )
    assumed = (
        fill(phrase("en", "rests on", rules=", ".join(names)), _WIDTH) if (names := _assumed(report, lang)) else ""
    )
    return "\n\n".join(filter(None, [*blocks, "\n".join(properties), assumed, conclusion(report)]))


def heading(program: Program, finding: Finding) -> str:
    label = finding.severity if finding.accepted is None else f"accepted {finding.severity}"
    return f"{label}: {finding.message}" + (
        f" ({tracks_text(program, finding.tracks)})" if finding.kind != "wording" else ""
    )


def witnesses(finding: Finding) -> Iterator[tuple[str, Case]]:
    for label, case in (("Lay out", finding.witness), ("Reseat", finding.other)):
        if case:
            yield f"{label} on {case.track}" if case.track != finding.tracks[0] else label, case


def remarks(finding: Finding) -> Iterator[str]:
    if finding.place:
        yield f"At {finding.place}."
    if often := finding.frequency:
        turn = f" One gets there on turn {finding.race.turns}." if finding.race else ""
        races = f"{often.races:,} simulated races of these cards among {often.racers} racers"
        doubt = "" if often.hits else " Check whether a race can reach this position."
        yield f"It came up in {often.hits:,} of {races}.{turn}{doubt}"
    if finding.absent_under:
        yield f"This position does not show it with {listed([f'`{each}`' for each in finding.absent_under], 'or')}."
    if finding.accepted is not None:
        yield f"Accepted as known: {finding.accepted}"
    elif finding.severity != "note":
        yield f"To keep it as known: --accept {finding.id}"


def _finding_lines(program: Program, finding: Finding, lang: str) -> Iterator[str]:
    yield heading(program, finding)
    for label, case in witnesses(finding) if finding.accepted is None else ():
        outcome, is_loop = play(program, case), finding.kind == "loop"
        yield from (f"  {line}" for line in witness_lines(outcome, lang, label, until_cut=is_loop))
        yield f"  {'The loop rule cuts it there. ' * is_loop}{outcome_text(outcome, lang)}"
    yield from (f"  {remark}" for remark in remarks(finding))


def conclusion(report: Report) -> str:
    counts = Counter(each.severity if each.accepted is None else "accepted finding" for each in report.findings)
    tally = listed([f"{count} {severity}{'s' * (count > 1)}" for severity, count in counts.items()])
    undecided = sum(each.verdict == "undecided" for each in report.properties)
    doubt = f"{undecided} undecided" if undecided else ""
    if counts["error"]:
        advice = "Do not print this as it stands"
    elif counts["warning"]:
        advice = "Decide on each warning before you print"
    else:
        advice = "Not shown to be safe" if undecided else "Nothing stands against printing, within the scopes above"
    return f"{advice}: {', '.join(filter(None, (tally, doubt)))}." if tally or doubt else f"{advice}."
