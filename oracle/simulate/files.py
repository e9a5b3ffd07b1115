"""A simulation as a spreadsheet and as a chart. A card's name stays plain text in both."""

from __future__ import annotations

import contextlib
import csv
import io
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from oracle.search.batches import Simulation
from oracle.search.estimates import Estimate
from oracle.simulate.report import heading, ranking
from oracle.wording.seals import sealed
from oracle.wording.spreadsheets import csv_file, printable, unguarded

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from oracle.simulate.tuning import Tuning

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


@contextlib.contextmanager
def _figure(height: float) -> Iterator[Figure]:
    # As it is imported, it reads any `matplotlibrc` in the current folder.
    with contextlib.chdir(Path(__file__).parent):
        import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        # No name is read as mathematics, and the same figures give the same file.
        matplotlib.rcParams.update({"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "oracle"})
        yield Figure(figsize=(9, height), layout="constrained")


def _bars(panel: Axes, rates: Sequence[Estimate], colours: Sequence[str], average: float) -> None:
    from matplotlib.ticker import PercentFormatter

    panel.barh(
        range(len(rates)),
        [rate.value for rate in rates],
        xerr=[[rate.value - rate.low for rate in rates], [rate.high - rate.value for rate in rates]],
        color=colours,
        error_kw={"linewidth": 1},
    )
    panel.axvline(average, color="black", linestyle=":", linewidth=1)
    panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panel.spines[["top", "right"]].set_visible(False)
    panel.set_ylim(len(rates) - 0.4, -0.6)


def _saved(figure: Figure, format: str) -> bytes:
    figure.supxlabel("Share of the card's races, with 95% intervals. The dotted line is an average card.", size=9)
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
    figure.savefig(file := io.BytesIO(), format=format, dpi=130, metadata=undated)
    return sealed(file.getvalue(), format)


def chart(simulation: Simulation, lang: str, format: str) -> bytes:
    plan, rows = simulation.plan, ranking(simulation)
    with _figure(1.8 + 0.23 * len(rows)) as figure:
        panels = figure.subplots(1, 2, sharex=True, sharey=True)
        for panel, column, colour in zip(panels, ("first", "second"), (_PRINTED, _SECOND), strict=True):
            colours = [_NEW if row.is_new else colour for row in rows]
            _bars(panel, [row.estimates[column] for row in rows], colours, 1 / plan.racers)
            panel.set_title(f"{column.capitalize()} place")
        names = [printable(plan.program.card_name(row.card, lang)) + " (new)" * row.is_new for row in rows]
        panels[0].set_yticks(range(len(rows)), names)
        title = f"{printable(plan.program.name)}\n{printable(heading(plan, lang))}, policy {plan.policy}"
        figure.suptitle(title, size=11)
        return _saved(figure, format)


def tuning_chart(tunings: Sequence[Tuning], lang: str, format: str) -> bytes:
    """A panel for each number."""
    heights = [0.6 + 0.25 * len(each.rates) for each in tunings]
    with _figure(1 + sum(heights)) as figure:
        panels = figure.subplots(len(tunings), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
        for panel, tuning in zip(panels, tunings, strict=True):
            values, written = list(tuning.rates), tuning.number.value
            colours = [_NEW if value in tuning.near else _SECOND for value in values]
            _bars(panel, list(tuning.rates.values()), colours, tuning.average)
            panel.set_yticks(range(len(values)), [f"{'as written: ' * (value == written)}{value}" for value in values])
            panel.set_title(shorten(printable(tuning.title(lang)), 110, placeholder="…"), size=9, loc="left")
        figure.suptitle("First places with other numbers. Those near the average are in colour.", size=11)
        return _saved(figure, format)
