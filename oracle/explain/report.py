"""What `check` prints."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from textwrap import fill

from oracle.engine.cases import Json
from oracle.engine.outcome import play
from oracle.explain.answers import outcome_text
from oracle.explain.witnesses import witness_lines
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.verify.findings import Finding, Report
from oracle.verify.subject import tracks_text

_WIDTH = 110


def report_json(report: Report) -> dict[str, Json]:
    properties = [
        {"name": each.name, "verdict": each.verdict, "scope": each.scope}
        | ({"line_ups": list(each.line_ups)} if each.line_ups else {})
        for each in report.properties
    ]
    return {"findings": list(map(_finding_json, report.findings)), "properties": properties}


def _finding_json(finding: Finding) -> dict[str, Json]:
    cases = {"witness": finding.witness, "other": finding.other}
    return {
        "id": finding.id,
        "kind": finding.kind,
        "severity": finding.severity,
        "cards": list(finding.cards),
        "track": finding.tracks[0] if finding.witness is None else finding.witness.track,
        "tracks": list(finding.tracks),
        "message": finding.message,
    } | {key: case.to_json() for key, case in cases.items() if case}


def report_text(report: Report, lang: str) -> str:
    blocks = ["\n".join(_finding_lines(report.program, finding, lang)) for finding in report.findings]
    properties = (
        f"{each.verdict:<10} {each.name}\n"
        + fill(each.scope, _WIDTH, initial_indent=" " * 13, subsequent_indent=" " * 13)
        for each in report.properties
    )
    return "\n\n".join(filter(None, [*blocks, "\n".join(properties), conclusion(report)]))


def _finding_lines(program: Program, finding: Finding, lang: str) -> Iterator[str]:
    yield f"{finding.severity}: {finding.message} ({tracks_text(program, finding.tracks)})"
    yield from (f"  {line}" for line in _evidence(program, finding, lang))


def _evidence(program: Program, finding: Finding, lang: str) -> Iterator[str]:
    if finding.place:
        yield finding.place
    for label, case in (("Lay out", finding.witness), ("Reseat", finding.other)):
        if case:
            outcome = play(program, case)
            on_track = (
                f" on {case.track}"
                if len(finding.tracks) > 1 and program.track_named(case.track or "").markings
                else ""
            )
            yield from witness_lines(outcome, lang, label + on_track, until_cut=finding.kind == "loop")
            yield ("The loop rule cuts it there. " if finding.kind == "loop" else "") + outcome_text(outcome, lang)


def conclusion(report: Report) -> str:
    counts = Counter(finding.severity for finding in report.findings)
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
