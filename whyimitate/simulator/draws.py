"""Random draws from many finite distributions at once. An outcome of chance 0 is never drawn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from symbolic.model.bandit import Arm, Bandit, ContinuousArm

Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]

_WIDEST_SCANNED = 12
"""Outcomes. Up to here, comparing with every threshold is quicker than a binary search."""


def split(rng: Generator, totals: Integers, weights: Floats) -> Integers:
    """Multinomial draws, by the weights along the last axis.

    NumPy's own gives its rounding error to the last outcome, which in a billion would revive a lost arm.
    """
    width = weights.shape[-1]
    tails = [weights[..., -1]]
    for outcome in reversed(range(width - 1)):
        tails.append(tails[-1] + weights[..., outcome])
    drawn = np.empty((*totals.shape, width), np.int64)
    for outcome, (tail, later) in enumerate(pairwise(reversed(tails))):
        # The rarer side is drawn, since a chance within 1e-16 of 1 would be rounded to 1.
        weight = weights[..., outcome]
        rare = rng.binomial(totals, np.minimum(weight, later) / np.where(tail > 0, tail, 1))
        drawn[..., outcome] = np.where(weight > later, totals - rare, rare)
        totals = totals - drawn[..., outcome]
    drawn[..., -1] = totals
    return drawn


class Lotteries:
    """Numbered distributions, whose weights lie end to end. A draw is a position in that whole list."""

    def __init__(self, weights: Floats, widths: Sequence[int] | Integers) -> None:
        sizes = np.asarray(widths)
        self._first: Integers = np.cumsum(sizes) - sizes
        self._last = self._first + sizes - 1
        self._widths: Floats = sizes.astype(float)
        self._is_uniform = bool((weights == np.repeat(weights[self._first], sizes)).all())
        self._thresholds: Floats | None = None
        if sizes.max() <= _WIDEST_SCANNED:
            padded = np.zeros((len(sizes), sizes.max()))
            padded[np.arange(sizes.max()) < sizes[:, None]] = weights
            running = padded.cumsum(axis=1)
            self._thresholds = (running[:, :-1] / running[:, -1:]).T.copy()
        else:
            self._running = weights.cumsum()
            self._before = np.append(0.0, self._running)[self._first]
            self._spans = self._running[self._last] - self._before
            # Rounding may carry a search past its lottery, to be sent back to the last possible outcome.
            self._last = np.maximum.reduceat(np.arange(len(weights)) * (weights > 0), self._first)

    def draw(self, rng: Generator, lotteries: Integers, shape: tuple[int, ...] | None = None) -> Integers:
        """One draw from each lottery named, or with `shape` several from each."""
        drawn = self.draw_within(rng, lotteries, shape)
        drawn += self._first.take(lotteries)
        return drawn

    def draw_within(
        self, rng: Generator, lotteries: Integers, shape: tuple[int, ...] | None = None
    ) -> Integers:
        """The same, counting from the start of each lottery."""
        luck = rng.random(shape or lotteries.shape)
        if self._is_uniform:
            return (luck * self._widths.take(lotteries)).astype(np.int64)
        if self._thresholds is None:
            marks = self._before.take(lotteries) + luck * self._spans.take(lotteries)
            found: Integers = np.minimum(self._running.searchsorted(marks, "right"), self._last[lotteries])
            return found - self._first.take(lotteries)
        passed: Integers = (luck >= self._thresholds[0].take(lotteries)).astype(np.int64)
        for thresholds in self._thresholds[1:]:
            passed += luck >= thresholds.take(lotteries)
        return passed


class Payoffs:
    """A bandit's payoffs, as floats."""

    def __init__(self, bandit: Bandit) -> None:
        self._draws = [_drawing(arm) for arm in bandit]

    def draw(self, rng: Generator, arms: Integers) -> Floats:
        """One from each arm named."""
        drawn = np.empty(arms.shape)
        for position, draw in enumerate(self._draws):
            players = arms == position
            drawn[players] = draw(rng, int(players.sum()))
        return drawn


def _drawing(arm: Arm) -> Callable[[Generator, int], Floats]:
    if isinstance(arm, ContinuousArm):
        return arm.distribution.draw
    payoffs, running = np.asarray(arm.in_floats[0]), np.cumsum(arm.in_floats[1])
    return lambda rng, count: payoffs[running[:-1].searchsorted(rng.random(count) * running[-1], "right")]
