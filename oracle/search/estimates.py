"""Rates and averages with their 95% confidence intervals."""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def rate(count: int, trials: int) -> Estimate:
    """Wilson's score interval, which stays honest for a card that almost never wins."""
    centre = (count + _Z**2 / 2) / (trials + _Z**2)
    reach = _Z * sqrt(count * (trials - count) / trials + _Z**2 / 4) / (trials + _Z**2)
    return Estimate(count / trials, centre - reach if count else 0.0, centre + reach if count < trials else 1.0)


def average(total: int, total_of_squares: int, trials: int) -> Estimate:
    """By the normal approximation, which needs a few hundred trials."""
    mean = total / trials
    reach = _Z * sqrt((trials * total_of_squares - total**2) / max(trials - 1, 1)) / trials
    return Estimate(mean, mean - reach, mean + reach)
