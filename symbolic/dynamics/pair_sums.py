"""The mean of a chance over each two payoffs of two arms that list theirs, in floats."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import product
from typing import TypeAlias

import numpy as np

from symbolic.dynamics.quadrature import Atoms, Integral
from symbolic.language.floats import Floats

MOST_PAIRS = 1_500_000_000
"""In all the sums for one bandit: a few seconds' worth."""
_MOST_QUANTILES = 4_096
_SIDE = 256
"""A block of pairs stays in the cache. Payoffs are sorted, so in most blocks a comparison goes one way."""
_ROUNDING = 1e-13

Chance: TypeAlias = Callable[[Floats, Floats], Floats]


def sum_over_pairs(chance: Chance, first: Atoms, second: Atoms, most_pairs: int) -> Integral:
    """If there are more pairs than that, evenly spaced quantiles stand for the payoffs."""
    if len(first[0]) * len(second[0]) <= most_pairs:
        return Integral(_sum(chance, first, second), _rounding(np.concatenate([first[0], second[0]])))
    count = min(_MOST_QUANTILES, math.isqrt(most_pairs) // 2)
    means = [
        _sum(chance, _quantiles(first, count, own), _quantiles(second, count, other))
        for own, other in product((1 / 4, 3 / 4), repeat=2)
    ]
    return Integral(sum(means) / len(means), max(means) - min(means) + 1 / count)


def _sum(chance: Chance, first: Atoms, second: Atoms) -> float:
    return math.fsum(
        p @ chance(xs[:, None], ys[None]) @ q for (xs, p), (ys, q) in product(_blocks(first), _blocks(second))
    )


def _blocks(atoms: Atoms) -> list[Atoms]:
    payoffs, chances = atoms
    return [(payoffs[n : n + _SIDE], chances[n : n + _SIDE]) for n in range(0, len(payoffs), _SIDE)]


def _quantiles(atoms: Atoms, count: int, offset: float) -> Atoms:
    payoffs, chances = atoms
    if len(payoffs) <= count:
        return atoms
    return payoffs[chances.cumsum().searchsorted((np.arange(count) + offset) / count)], np.full(
        count, 1 / count
    )


def _rounding(payoffs: Floats) -> float:
    """Payoffs that lie close together, far from 0, have differences with fewer digits."""
    spread = float(np.ptp(payoffs))
    return min(1.0, _ROUNDING * max(1.0, float(np.abs(payoffs).max()) / spread)) if spread else _ROUNDING
