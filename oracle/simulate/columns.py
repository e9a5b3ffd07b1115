"""Lays figures out as a table in text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oracle.search.estimates import Estimate


def figures(title: str, estimates: Sequence[Estimate], percent: bool = True) -> list[str]:
    """A column of values, each with its interval."""

    def shown(number: float) -> str:
        return f"{100 * number:.1f}" if percent else f"{number:z.2f}"

    intervals = [f"({shown(each.low)}, {shown(each.high)})" for each in estimates]
    widest = max(map(len, intervals))
    return [title, *(f"{shown(each.value)} {ends:<{widest}}" for each, ends in zip(estimates, intervals, strict=True))]


def aligned(columns: Sequence[Sequence[str]], names: int) -> Iterator[str]:
    """To the right, but for the column of `names`."""
    widths = [max(map(len, column)) for column in columns]
    for line in zip(*columns, strict=True):
        cells = enumerate(zip(line, widths, strict=True))
        yield "  ".join(cell.ljust(width) if at == names else cell.rjust(width) for at, (cell, width) in cells).rstrip()
