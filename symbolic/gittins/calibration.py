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
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from symbolic.gittins.float_arm import Floats

STRIDE = 48
MAX_COUNT_FOR_STRIDES = 10**6
"""Beyond this, the chance of an outcome of a stride could underflow."""

_Counts: TypeAlias = NDArray[np.int_]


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


class _Band:
    """At each level, the wins from `first` to `last`. Values are by lower, upper or time; wins; rate."""

    def __init__(self, region: Region, discount: float, rates: Floats) -> None:
        self._region, self._discount, self._rates = region, discount, rates
        pulls = np.arange(region.depth + 1)
        self.counts = region.a + region.b + pulls.astype(np.float64)
        first = np.clip(np.floor(rates[0] * self.counts - region.a - region.below), 0, pulls).astype(int)
        last = np.clip(np.ceil(rates[-1] * self.counts - region.a + region.above), 0, pulls).astype(int)
        # Widened, so that a level needs at most one state beyond each end of the next.
        self.first, self.last = pulls + np.minimum.accumulate(first - pulls), np.maximum.accumulate(last)

    def at_edge(self, wins: _Counts, levels: _Counts) -> Floats:
        count = self.counts[levels, None]
        means = (self._region.a + np.clip(wins, 0, levels)[:, None]) / count
        time_left = discounted_time(self._discount, self._region.horizon - levels[:, None])
        return _edge_values(means, count, self._rates) * time_left

    def widened(self, inside: Floats, level: int, wins: _Counts) -> Floats:
        """The values for a run of wins: those `inside` the band, and elsewhere those of an edge."""
        first = self.first[level]
        start, stop = np.clip([first, self.last[level] + 1], wins[0], wins[-1] + 1)
        outside = (wins < start) | (wins >= stop)
        values = np.empty((len(wins), 3, len(self._rates))).transpose(1, 0, 2)  # a stride reads it by state
        values[:, start - wins[0] : stop - wins[0]] = inside[:, start - first : stop - first]
        values[:, outside] = self.at_edge(wins[outside], np.array([level]))
        return values

    def after_strides(self) -> Floats:
        """The values inside the band, at the level where single steps take over."""
        region, level = self._region, self._region.depth
        inside = self.at_edge(np.arange(self.first[level], self.last[level] + 1), np.array([level]))
        for _ in range(region.strides):
            level -= STRIDE
            wins = np.arange(self.first[level], self.last[level] + STRIDE + 1)
            later = self.widened(inside, level + STRIDE, wins)
            inside = _stride(later, region.a + wins, region.b + (level - wins), self._discount, self._rates)
        return inside


def sweep(region: Region, discount: float, rates: Floats, most_pulls: int) -> Iterator[Advantage]:
    """The states in the band round these rising rates, from `most_pulls` down to none.

    The arrays are used again, so each must be read before the next is asked for.
    """
    band, depth = _Band(region, discount, rates), region.depth - region.strides * STRIDE
    pulls = np.arange(depth + 1)
    below, above = band.at_edge(band.first[pulls] - 1, pulls), band.at_edge(band.last[pulls] + 1, pulls)
    values = np.empty((3, depth + 3, len(rates)))  # by lower, upper or time; wins + 1; rate
    deepest = np.arange(band.first[depth] - 1, band.last[depth] + 2)
    values[:, deepest + 1] = band.widened(band.after_strides(), depth, deepest)
    successes = region.a + pulls[:, None]
    for level in reversed(range(depth)):
        start, stop = band.first.item(level), band.last.item(level) + 1
        means = successes[start:stop] / band.counts[level]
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
