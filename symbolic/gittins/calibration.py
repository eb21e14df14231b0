"""Bounds on what a Bernoulli arm gains over a sure rate λ, by one sweep back through its posteriors.

The advantage of a state is what playing once more, and then stopping at will, earns above taking λ for
ever. It is convex and falling in λ, and its root is the index. The sweep visits only a band of states
whose means are near λ, down to some depth. At the edge of that region the lower bound commits for good to
the better mean, and the upper bound is told the arm's true chance.

Far ahead, the sweep goes in strides of many pulls. The lower bound then commits to a whole stride, and the
upper bound is shown its outcome before it chooses.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from symbolic.gittins.float_arm import Floats

STRIDE = 48
MAX_COUNT_FOR_STRIDES = 10**6
"""Beyond this, the chance of an outcome of a stride could underflow."""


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
    strides: int = 0
    """How many strides the deepest levels are taken in. They stay beyond the states that are asked for."""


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

    def widened(band: Floats, level: int, wins: NDArray[np.int_]) -> Floats:
        """The values for a run of wins: the band's where it has them, and elsewhere those of an edge."""
        start, stop = np.clip([first[level], last[level] + 1], wins[0], wins[-1] + 1)
        outside = (wins < start) | (wins >= stop)
        values = np.empty((len(wins), 3, len(rates))).transpose(1, 0, 2)  # a stride reads it state by state
        values[:, start - wins[0] : stop - wins[0]] = band[:, start - first[level] : stop - first[level]]
        values[:, outside] = at_edge(wins[outside], pulls[level : level + 1])
        return values

    depth = region.depth
    band = at_edge(np.arange(first[depth], last[depth] + 1), pulls[depth:])
    for _ in range(region.strides):
        depth -= STRIDE
        wins = np.arange(first[depth], last[depth] + STRIDE + 1)
        band = _stride(
            widened(band, depth + STRIDE, wins), region.a + wins, region.b + (depth - wins), discount, rates
        )
    below, above = at_edge(first[:depth] - 1, pulls[:depth]), at_edge(last[:depth] + 1, pulls[:depth])
    values = np.empty((3, depth + 3, len(rates)))  # by lower, upper or time; wins + 1; rate
    deepest = np.arange(first[depth] - 1, last[depth] + 2)
    values[:, deepest + 1] = widened(band, depth, deepest)
    successes = region.a + pulls[:, None]
    for level in reversed(range(depth)):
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


def _stride(later: Floats, a: Floats, b: Floats, discount: float, rates: Floats) -> Floats:
    """The values a stride earlier, at Beta(a, b). Those in `later` are at Beta(a, b + STRIDE)."""
    count, time = a[0] + b[0], discounted_time(discount, STRIDE)
    later *= discount**STRIDE
    later[:2] += time * (a[:, None] / (count + STRIDE) - rates)
    later[2] += time
    np.maximum(later[1], 0, out=later[1])
    chances = _beta_binomial(a[:-STRIDE], b[:-STRIDE])
    by_state = later.transpose(1, 0, 2).reshape(len(a), -1)
    outcomes = sliding_window_view(by_state, STRIDE + 1, axis=0).transpose(0, 2, 1)
    with np.errstate(under="ignore"):
        values: Floats = (chances[:, None] @ outcomes).reshape(len(chances), 3, -1).transpose(1, 0, 2)
    values[::2] *= values[0] > 0
    return values


def _beta_binomial(a: Floats, b: Floats) -> Floats:
    """A row for each Beta(a, b), with the chances of 0 to STRIDE wins in STRIDE pulls."""
    wins = np.arange(STRIDE, dtype=float)[:, None]
    chances = np.empty((STRIDE + 1, len(a)))
    losing = b + wins
    chances[0] = (losing * (1 / (a[0] + b[0] + wins))).prod(axis=0)
    chances[1:] = (a + wins) * ((STRIDE - wins) / (wins + 1)) / losing[::-1]  # each over the one before
    for earlier, later in pairwise(chances):
        later *= earlier
    return chances.T.copy()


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
