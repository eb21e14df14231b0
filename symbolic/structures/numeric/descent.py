"""Two ways downhill, each from many points at once: random changes, and Levenberg-Marquardt steps."""

from __future__ import annotations

import numpy as np

from symbolic.structures.numeric.space import Space
from symbolic.structures.numeric.violations import LEAST_MARGIN, Array

_DIFFERENCE = 1e-8
_DAMPINGS = np.array([0.1, 1, 30])


class Swarm:
    """Each point keeps the random changes that do it no harm."""

    def __init__(self, space: Space, count: int, random: np.random.Generator) -> None:
        self._space, self._random = space, random
        self.admissible = 0
        """How many of the points tried met every condition but the last."""
        self.points = space.normalised(space.drawn(count, random))
        self.costs = self._costs(self.points)

    def _costs(self, points: Array) -> Array:
        excess = self._space.violations.excess(points)
        self.admissible += int((~excess[:-1].any(axis=0)).sum())
        size = np.log1p(np.minimum(excess, 1e6))
        # A strict inequality is nearest to holding where its sides are equal, which is rarely a way on.
        is_tie = (excess > 0) & (excess < 10 * LEAST_MARGIN)
        costs = 0.05 * (excess > 0) + size + is_tie
        return np.asarray(3 * costs[:-1].sum(axis=0) + costs[-1:].sum(axis=0))

    def advance(self) -> None:
        space, random, points = self._space, self._random, self.points
        unknowns, count = points.shape
        kind = random.random(count)
        nearby = space.jittered(points, 10 ** random.uniform(-1.5, 0.3, count), random)
        changed = np.where(kind < 0.6, space.drawn(count, random), nearby)
        changed = np.where(space.is_continuous[:, None] | (kind > 0.85), changed, space.drawn(count, random))
        rate = np.where(kind > 0.85, 1, random.uniform(1, 3, count) / max(unknowns, 1))
        trial = space.normalised(np.where(random.random(points.shape) < rate, changed, points))
        costs = self._costs(trial)
        is_better = costs <= self.costs
        self.points, self.costs = np.where(is_better, trial, points), np.minimum(costs, self.costs)

    def best(self, count: int) -> Array:
        return self.points[:, np.argsort(self.costs, kind="stable")[:count]]


def descended(space: Space, points: Array, steps: int, random: np.random.Generator) -> Array:
    """Least squares on the violations. The margins start wide, to lead away from ties, and then narrow."""
    count = points.shape[1]
    moving = np.flatnonzero(space.is_continuous)
    widest, damping = 10 ** random.uniform(-2, -0.5, count), np.full(count, 0.1)
    identity = np.eye(len(moving))
    nudges = np.zeros((len(points), len(moving) + 1, 1))
    nudges[moving, np.arange(len(moving)) + 1] = _DIFFERENCE
    for step in range(steps):
        margin = widest * 0.01 ** min(1, 1.5 * step / steps) ** 2
        around = _residuals(space, points[:, None] + nudges, margin)
        here = around[:, 0].T
        slopes = ((around[:, 1:] - around[:, :1]) / _DIFFERENCE).transpose(2, 1, 0)
        slopes = np.where(abs(slopes) > 1e5, 0, slopes * (here != 0)[:, None])  # a jump is no slope
        gradient = slopes @ here[:, :, None]
        is_rising = gradient[:, :, 0] < 0
        is_held = np.where(is_rising, (points >= space.high)[moving].T, (points <= space.low)[moving].T)
        slopes[is_held], gradient[is_held] = 0, 0
        dampings = _DAMPINGS[:, None] * damping
        curvature = slopes @ slopes.transpose(0, 2, 1)
        scale = 1e-12 * curvature.max(axis=(1, 2), initial=0)
        moves = np.linalg.solve(curvature + (dampings + scale)[:, :, None, None] * identity, gradient[None])
        trials = np.repeat(points[:, None], len(_DAMPINGS), axis=1)
        trials[moving] -= moves[..., 0].transpose(2, 0, 1)
        trials = np.clip(trials, space.low[:, None], space.high[:, None])
        costs = (_residuals(space, trials, margin) ** 2).sum(axis=0)
        best, each = costs.argmin(axis=0), np.arange(count)
        is_better = costs[best, each] < (here**2).sum(axis=1)
        points = space.normalised(np.where(is_better, trials[:, best, each], points))
        damping = np.clip(np.where(is_better, dampings[best, each], 100 * damping), 1e-9, 10)
    return points


def _residuals(space: Space, points: Array, margin: Array) -> Array:
    """For several variants of each point, along the middle axis."""
    unknowns, variants, count = points.shape
    flat = space.normalised(points.reshape(unknowns, variants * count))
    signed = space.violations.signed(flat, np.tile(margin, variants))
    residuals = np.where(space.violations.is_equation[:, None], signed, np.maximum(signed, 0))
    return np.reshape(np.arcsinh(np.nan_to_num(residuals, nan=100)), (-1, variants, count))
