"""What `check` prints."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace
from textwrap import fill

from oracle.check.findings import SEATING, Finding, Report
from oracle.engine.assumptions import assumptions
from oracle.engine.cases import Case, Json
from oracle.engine.outcome import Outcome, play
from oracle.language.program import Program
from oracle.language.text import listed
from oracle.proofs.scopes import tracks_text
from oracle.proofs.verdicts import Property
from oracle.wording.answers import outcome_text
from oracle.wording.changes import labels
from oracle.wording.columns import columns
from oracle.wording.phrases import phrase
from oracle.wording.read_back import beside_its_text, read_back, text_of
from oracle.wording.witnesses import witness_lines

_WIDTH = 110
_MOST_ASSUMPTIONS = 8
_MOST_READ_BACK = 3


def report_json(report: Report, lang: str = "en") -> dict[str, Json]:
    properties = [
        {"name": each.name, "verdict": each.verdict, "scope": each.scope, "methods": list(each.methods)}
        | ({"details": list(each.details)} if each.details else {})
        for each in report.properties
    ]
    assumed = {"assumed": names} if (names := _assumed(report, "en")) else {}
    read = [
        {"card": card.name, "text": text_of(card, lang), "paragraphs": read_back(report.program, card.name, lang)}
        for card in report.new_cards
    ]
    findings = list(map(_finding_json, report.findings))
    return {"findings": findings, "properties": properties, "read_back": read} | assumed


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


def report_text(report: Report, lang: str, verbose: bool = False) -> str:
    """The verdict, each finding, and a line for each claim. Only `verbose` lays out all and gives the scopes."""
    program, seating = report.program, [each for each in report.findings if each.kind == "order"]
    others = [each for each in report.findings if each.kind != "order"]
    whole = others if verbose else _worth_laying_out(others)
    blocks = [
        [conclusion(report), *_narrowing(report)],
        *(_finding_lines(program, finding, lang) for finding in whole),
        (_wrapped(_in_brief(program, each), "  ") for each in others if each not in whole),
        _seating_lines(program, seating, lang, verbose),
        _read_back_lines(report, lang, verbose),
        (line for each in report.properties for line in _claim_lines(each, verbose)),
        _assumption_lines(_assumed(report, lang), verbose),
        [] if verbose else ["--verbose gives the scope of each verdict, and a position for each finding."],
    ]
    return "\n\n".join(filter(None, ("\n".join(lines) for lines in blocks)))


def _narrowing(report: Report) -> Iterator[str]:
    """A pass must not be taken for one of the whole game."""
    if report.narrowed and report.exit_code != 1:
        yield _wrapped(f"This check was narrowed: {report.narrowed}.", "  ")


def _read_back_lines(report: Report, lang: str, verbose: bool) -> Iterator[str]:
    if len(report.new_cards) > _MOST_READ_BACK and not verbose:
        yield f"--verbose reads the rules of the {len(report.new_cards)} new cards back in plain words."
        return
    rows = []
    for card in report.new_cards:
        if own := beside_its_text(report.program, card, lang):
            # The printed text goes under the card's name, to save a line.
            text = text_of(card, lang)
            rows += [(card.names.get(lang, card.name), text), *own[bool(text) :]]
    yield from columns(rows, _WIDTH).splitlines()


def _worth_laying_out(findings: list[Finding]) -> list[Finding]:
    """One defect of a card often shows with many others, and the first witness explains it."""
    firsts: dict[object, Finding] = {}
    for each in findings:
        if each.severity != "note" and each.accepted is None:
            firsts.setdefault((each.kind, each.cards[:1], each.detail), each)
    return list(firsts.values())


def _assumption_lines(names: list[str], verbose: bool) -> Iterator[str]:
    if len(names) > _MOST_ASSUMPTIONS and not verbose:
        names = [*names[:_MOST_ASSUMPTIONS], f"and {len(names) - _MOST_ASSUMPTIONS} more"]
    if names:
        yield _wrapped(phrase("en", "rests on", rules=", ".join(names)))


def _wrapped(text: str, indent: str = "", first: str = "") -> str:
    return fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
    )


def _claim_lines(claim: Property, verbose: bool) -> Iterator[str]:
    yield f"{claim.verdict:<10} {claim.name}"
    for text in (claim.scope, *claim.details) if verbose or claim.verdict == "undecided" else ():
        yield _wrapped(text, " " * 13, " " * 13)


def _seating_lines(program: Program, findings: list[Finding], lang: str, verbose: bool) -> Iterator[str]:
    """One heading for them all. The first that needs a decision is laid out."""
    undecided = [each for each in findings if each.severity != "note" and each.accepted is None]
    if findings:
        yield (
            "Where the seating decides"
            + f" (to keep all of these as known: --accept {SEATING})" * bool(undecided)
            + ":"
        )
    for finding in findings:
        if verbose or finding in undecided[:1]:
            yield from (f"  {line}" for line in _finding_lines(program, finding, lang))
        else:
            yield _wrapped(_in_brief(program, finding), " " * 4, "  ")


def _in_brief(program: Program, finding: Finding) -> str:
    often = finding.frequency
    rate = f"; in {often.hits:,} of {often.races:,} races" if often and finding.accepted is None else ""
    partners = [each for each in finding.cards if each not in finding.message]
    return (
        heading(program, finding)
        + f"; it takes {listed(partners)}" * bool(partners)
        + rate
        + (f"; accepted as known: {finding.accepted}" if finding.accepted is not None else "")
    )


def heading(program: Program, finding: Finding) -> str:
    label = finding.severity if finding.accepted is None else f"accepted {finding.severity}"
    return f"{label}: {finding.message}" + (f" ({tracks_text(program, finding.tracks)})" if finding.witness else "")


def witnesses(finding: Finding) -> Iterator[tuple[str, Case]]:
    for label, case in (("Lay out", finding.witness), ("Reseat", finding.other)):
        if case:
            yield f"{label} on {case.track}" if case.track != finding.tracks[0] else label, case


def played(program: Program, case: Case) -> Outcome:
    """Where the game has no loop rule, an endless chain is shown up to where it comes round."""
    return play(
        program if case.expect else replace(program, policies=replace(program.policies, skip_repeats=True)), case
    )


def remarks(finding: Finding) -> Iterator[str]:
    if finding.place:
        yield f"At {finding.place}."
    if often := finding.frequency:
        when = finding.race and (f"on turn {finding.race.turns}" if finding.race.turns else "as it starts")
        turn = f" One gets there {when}." if when else ""
        doubt = "" if often.hits or finding.race else " No race was seen to reach this position; check whether one can."
        cards = f"{listed(list(finding.cards))} among " * bool(finding.cards)
        yield f"It came up in {often.hits:,} of {often.races:,} races with {cards}{often.racers} racers.{turn}{doubt}"
    if finding.absent_under:
        yield f"This position does not show it with {listed([f'`{each}`' for each in finding.absent_under], 'or')}."
    if finding.accepted is not None:
        yield f"Accepted as known: {finding.accepted}"
    elif finding.severity != "note":
        yield f"To keep it as known: --accept {finding.id}"


def _finding_lines(program: Program, finding: Finding, lang: str) -> Iterator[str]:
    yield heading(program, finding)
    for label, case in witnesses(finding) if finding.accepted is None else ():
        outcome, is_loop = played(program, case), finding.kind == "loop"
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
        advice = (
            "Not shown to be safe" if undecided else "Nothing stands against printing, as far as the verdicts below go"
        )
    return f"{advice}: {', '.join(filter(None, (tally, doubt)))}." if tally or doubt else f"{advice}."
