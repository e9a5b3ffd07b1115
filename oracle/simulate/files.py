"""A simulation as a spreadsheet and as a chart. A card's name stays plain text in both."""

from __future__ import annotations

import contextlib
import csv
import io
import re
from decimal import Decimal
from pathlib import Path

from oracle.search.batches import Simulation
from oracle.simulate.report import heading, ranking
from oracle.wording.seals import sealed
from oracle.wording.spreadsheets import csv_file, printable, unguarded

CHART_FORMATS = ("png", "svg", "pdf")

_PRINTED, _NEW, _SECOND = "#33618f", "#c8501e", "#9aa5b1"


def spreadsheet(simulation: Simulation, lang: str) -> bytes:
    plan, rows = simulation.plan, []
    for row in ranking(simulation):
        cells: dict[str, object] = {"card": plan.program.card_name(row.card, lang), "races": row.record.races}
        cells |= {column: getattr(row.record, column) for column in row.estimates}
        for column, estimate in row.estimates.items():
            figures = {"rate": estimate.value, "low": estimate.low, "high": estimate.high}
            cells |= {f"{column}_{part}": Decimal(f"{figure:z.6f}") for part, figure in figures.items()}
        rows.append(cells | {"rank": row.rank, "new": "yes" if row.is_new else "no", "policy": plan.policy})
    return csv_file([list(rows[0]), *(list(row.values()) for row in rows)])


def is_spreadsheet(content: bytes) -> bool:
    """Whether `spreadsheet` wrote just this. CSV has no place for a seal, so the figures have to vouch for it."""
    with contextlib.suppress(ValueError, ArithmeticError, KeyError, csv.Error):
        header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
        counts = header[2 : 2 + (len(header) - 5) // 4]
        estimates = [f"{count}_{part}" for count in counts for part in ("rate", "low", "high")]
        again: list[list[object]] = [["card", "races", *counts, *estimates, "rank", "new", "policy"]]
        for row in rows:
            cells = dict(zip(header, row, strict=True))
            cells |= {f"{count}_rate": f"{int(cells[count]) / int(cells['races']):z.6f}" for count in counts}
            numbers = (Decimal(cells[column]) for column in header[1:-2])
            words = (re.sub("[^a-z].*", "", word) for word in row[-2:])
            again.append([unguarded(cells["card"]), *numbers, *words])
        return bool(rows and counts) and csv_file(again) == content
    return False


def chart(simulation: Simulation, lang: str, format: str) -> bytes:
    # As it is imported, it reads any `matplotlibrc` in the current folder.
    with contextlib.chdir(Path(__file__).parent):
        import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    plan, rows = simulation.plan, ranking(simulation)
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        # No name is read as mathematics, and the same figures give the same file.
        matplotlib.rcParams.update({"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "oracle"})
        figure = Figure(figsize=(9, 1.8 + 0.23 * len(rows)), layout="constrained")
        panels = figure.subplots(1, 2, sharex=True, sharey=True)
        for panel, column, colour in zip(panels, ("first", "second"), (_PRINTED, _SECOND), strict=True):
            rates = [row.estimates[column] for row in rows]
            panel.barh(
                range(len(rows)),
                [rate.value for rate in rates],
                xerr=[[rate.value - rate.low for rate in rates], [rate.high - rate.value for rate in rates]],
                color=[_NEW if row.is_new else colour for row in rows],
                error_kw={"linewidth": 1},
            )
            panel.axvline(1 / plan.racers, color="black", linestyle=":", linewidth=1)
            panel.set_title(f"{column.capitalize()} place")
            panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
            panel.spines[["top", "right"]].set_visible(False)
        names = [printable(plan.program.card_name(row.card, lang)) + " (new)" * row.is_new for row in rows]
        panels[0].set_yticks(range(len(rows)), names)
        panels[0].set_ylim(len(rows) - 0.4, -0.6)
        title = f"{printable(plan.program.name)}\n{printable(heading(plan, lang))}, policy {plan.policy}"
        figure.suptitle(title, size=11)
        figure.supxlabel("Share of the card's races, with 95% intervals. The dotted line is an average card.", size=9)
        undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
        figure.savefig(file := io.BytesIO(), format=format, dpi=130, metadata=undated)
    return sealed(file.getvalue(), format)
