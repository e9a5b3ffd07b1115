"""A check's report as one web page, with each witness drawn on the board. It needs no network and runs no script."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from oracle.check.findings import Finding, Report
from oracle.check.report import conclusion, heading, played, remarks, witnesses
from oracle.engine.layout import entrants
from oracle.engine.outcome import Outcome
from oracle.language.program import Program
from oracle.wording.answers import outcome_text
from oracle.wording.board import Pawn, board_svg
from oracle.wording.read_back import beside_its_text
from oracle.wording.steps import Narrator
from oracle.wording.witnesses import position_text, steps

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
section { border-left: 6px solid #999; padding: 0 1rem; margin: 2.5rem 0 }
.error { border-color: #b3261e } .warning { border-color: #c77700 }
h2 { font-size: 1.2rem } small, figcaption { color: #666 } ul { list-style: none; padding: 0 }
.boards { display: grid; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr)); gap: 1rem }
figure { margin: 0 } svg { width: 100%; height: auto }
td { vertical-align: top; padding: .3rem 1rem .3rem 0 }
"""


def report_html(report: Report, lang: str) -> str:
    title = escape(f"Check of {report.program.name}")
    rows = (
        f"<tr><td><b>{each.verdict}</b><td>{escape(each.name)}<br><small>{escape(each.scope)}</small>"
        for each in report.properties
    )
    return "\n".join([
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1><p>{escape(conclusion(report))}</p>",
        *(part for finding in report.findings for part in _section(report.program, finding, lang)),
        *_read_backs(report, lang),
        "<h2>What was established</h2><table>",
        *rows,
        "</table></html>\n",
    ])  # fmt: skip


def _read_backs(report: Report, lang: str) -> Iterator[str]:
    for card in report.new_cards:
        if rows := beside_its_text(report.program, card, lang):
            yield f"<h2>{escape(card.names.get(lang, card.name))}</h2><table>"
            yield from (f"<tr><td><b>{escape(label)}</b><td>{escape(text)}" for label, text in rows)
            yield "</table>"


def _section(program: Program, finding: Finding, lang: str) -> Iterator[str]:
    yield f'<section class="{finding.severity}"><h2>{escape(heading(program, finding))}</h2>'
    for label, case in witnesses(finding):
        outcome = played(program, case)
        opening, rows = steps(outcome, lang, until_cut=finding.kind == "loop")
        yield f"<p><b>{escape(label)}:</b> {escape(position_text(outcome, lang))}. {escape(opening)}</p>"
        yield f'<div class="boards">{"".join(_boards(outcome, lang))}</div><ul>'
        yield from (f"<li>{escape(text)} <small>{escape(place)}</small>" for text, place in rows)
        yield f"</ul><p>{escape(outcome_text(outcome, lang))}</p>"
    yield from (f"<p><small>{escape(remark)}</small></p>" for remark in remarks(finding))
    yield "</section>"


def _boards(outcome: Outcome, lang: str) -> Iterator[str]:
    race, names = outcome.names.race, Narrator(outcome, lang).racers
    for caption, racers in (("Before", outcome.case.racers), ("After", entrants(race, memory=False))):
        pawns = [Pawn(name, racer.at, racer.tripped) for name, racer in zip(names, racers, strict=True)]
        yield f"<figure><figcaption>{caption}</figcaption>{board_svg(race.program, race.track, pawns, lang)}</figure>"
