"""Bounds on what a Bernoulli arm gains over a sure rate λ, by one sweep back through its posteriors.

The advantage of a state is what playing once more, and then stopping at will, earns above taking λ for
ever. It is convex and falling in λ, and its root is the index. The sweep visits only a band of states
whose means are near λ, down to some depth. At the edge of that region the lower bound commits for good to
the better mean, and the upper bound is told the arm's true chance.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbolic.gittins.float_arm import Floats


@dataclass(frozen=True)
class Region:
    """The posteriors Beta(a + wins, b + losses) that a sweep may visit."""

    a: float
    b: float
    depth: int
    """Wins and losses together stay below this."""
    below: Floats
    above: Floats
    """After each number of pulls up to the depth: how many wins the band reaches below a rate, and above."""
    horizon: float = math.inf
    """How many pulls are left at Beta(a, b)."""


class Advantage(NamedTuple):
    """For each state with this many pulls and `wins` (rows), and each rate (columns)."""

    pulls: int
    wins: slice
    lower: Floats
    upper: Floats
    time: Floats
    """The expected discounted time of play of the stopping rule that earns `lower`."""


def discounted_time(discount: float, periods: ArrayLike) -> Floats:
    """1 + δ + δ² + …, to that many terms."""
    terms = np.asarray(periods, dtype=float)
    if discount in (0, 1):
        return terms if discount else np.minimum(terms, 1)
    time: Floats = -np.expm1(terms * math.log(discount)) / (1 - discount)
    return time


def sweep(region: Region, discount: float, rates: Floats, most_pulls: int) -> Iterator[Advantage]:
    """The states in the band round these rising rates, from `most_pulls` down to none.

    The arrays are used again, so each must be read before the next is asked for.
    """
    pulls = np.arange(region.depth + 1)
    counts = region.a + region.b + pulls.astype(np.float64)
    first = np.clip(np.floor(rates[0] * counts - region.a - region.below), 0, pulls).astype(int)
    last = np.clip(np.ceil(rates[-1] * counts - region.a + region.above), 0, pulls).astype(int)
    # Widened, so that a level needs at most one state beyond each end of the next.
    first, last = pulls + np.minimum.accumulate(first - pulls), np.maximum.accumulate(last)

    def at_edge(wins: NDArray[np.int_], level: NDArray[np.int_]) -> Floats:
        count = counts[level, None]
        means = (region.a + np.clip(wins, 0, level)[:, None]) / count
        return _edge_values(means, count, rates) * discounted_time(discount, region.horizon - level[:, None])

    below, above = at_edge(first - 1, pulls), at_edge(last + 1, pulls)
    values = np.empty((3, region.depth + 3, len(rates)))  # by lower, upper or time; wins + 1; rate
    deepest = np.arange(first[-1] - 1, last[-1] + 2)
    values[:, deepest + 1] = at_edge(deepest, pulls[-1:])
    successes = region.a + pulls[:, None]
    for level in reversed(range(region.depth)):
        start, stop = int(first[level]), int(last[level]) + 1
        means = successes[start:stop] / counts[level]
        here = values[:, start + 1 : stop + 1]
        win_adds = values[:, start + 2 : stop + 2] - here
        win_adds *= means
        here += win_adds
        here *= discount
        here[:2] += means - rates
        here[2] += 1
        if level <= most_pulls:
            yield Advantage(level, slice(start, stop), *here)
        here[2] *= here[0] > 0
        np.maximum(here[:2], 0.0, out=here[:2])
        values[:, start], values[:, stop + 1] = below[:, level], above[:, level]


def _edge_values(means: Floats, counts: Floats, rates: Floats) -> Floats:
    """A period's gain without more learning, a bound on E max(θ − λ, 0), and whether play goes on.

    Knowledge of θ adds E max(|θ − mean| − gap, 0) on one side. Scarf's inequality bounds that by the
    variance. Chernoff's is sharper far out: a Beta law is sub-Gaussian with the variance proxy
    1/(4(a + b + 1)) (Marchal and Arbel 2017).
    """
    gain = np.maximum(means - rates, 0)
    gap, proxy = np.abs(means - rates), 1 / (4 * (counts + 1))
    scarf = (np.sqrt(4 * means * (1 - means) * proxy + gap**2) - gap) / 2
    tilt = (gap + np.sqrt(gap**2 + 4 * proxy)) / (2 * proxy)
    exponent = np.maximum(tilt * (tilt * proxy / 2 - gap) - 1, -200)  # raised, so that it never underflows
    return np.stack([gain, gain + np.minimum(scarf, np.exp(exponent) / tilt), gain > 0])
