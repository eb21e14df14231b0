"""The values of the free unknowns, and random points among them."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from symbolic.structures.numeric.presolve import Presolved
from symbolic.structures.numeric.violations import Array, Violations

_SIMPLE = (
    "0 0 0 0 0 0 1 1 1 1 1 1 1/2 1/2 1/2 2 2 2 -1 -1 -1 3 3 1/4 3/4 1/3 2/3 -2 -2 -1/2 -3 3/2 4 5 1/10 9/10"
    " 10 -10 1/100 20"
)
"""Each as often as it should be drawn. Most counterexamples lie near an edge."""
_BETWEEN = np.array([0, 0, 1, 1, 1 / 2, 1 / 4, 3 / 4, 1 / 10, 9 / 10, 1 / 100, 99 / 100])
_PALETTE = 64


class Space:
    def __init__(self, presolved: Presolved) -> None:
        self.presolved = presolved
        self.violations = Violations(presolved.rest, presolved.free, presolved.determined)
        rows = {label: row for row, label in enumerate(presolved.free)}
        self.groups = [
            ([rows[label] for label in labels], total) for labels, total in presolved.distributions
        ]
        self.low = np.array([presolved.low[label] for label in rows]).reshape(-1, 1)
        self.high = np.array([presolved.high[label] for label in rows]).reshape(-1, 1)
        for members, total in self.groups:
            self.high[members] = float(total)
        self.is_continuous = np.array([label not in presolved.discrete for label in rows], dtype=bool)
        self.palettes = np.array([self._palette(*item) for item in rows.items()]).reshape(-1, _PALETTE)

    def _palette(self, label: str, row: int) -> Array:
        if label in self.presolved.choices:
            values = np.array([float(value) for value in self.presolved.choices[label]])
        else:
            low, high = self.low[row, 0], self.high[row, 0]
            values = simple = np.array([float(Fraction(word)) for word in _SIMPLE.split()])
            if np.isfinite(high - low):
                values = np.concatenate([values, low + (high - low) * _BETWEEN])
            elif low > 0 or high < 0:
                values = low + abs(simple) if low > 0 else high - abs(simple)
        if conditions := self.presolved.unary.get(label):
            allowed = ~Violations(conditions, [label], {}).excess(values[None]).any(axis=0)
            allowed &= values <= self.high[row, 0]
            values = values[allowed] if allowed.any() else values
        return values[np.arange(_PALETTE) * len(values) // _PALETTE]

    def drawn(self, count: int, random: np.random.Generator) -> Array:
        picks = random.integers(_PALETTE, size=(len(self.palettes), count))
        return np.take_along_axis(self.palettes, picks, axis=1)

    def jittered(self, points: Array, scale: Array | float, random: np.random.Generator) -> Array:
        noise = random.standard_normal(points.shape) * scale * (abs(points) + 0.2)
        return self.clipped(points + noise * self.is_continuous[:, None])

    def clipped(self, points: Array) -> Array:
        return np.clip(points, self.low, self.high)

    def normalised(self, points: Array) -> Array:
        """Each distribution is scaled to its total."""
        points = points.copy()
        for rows, total in self.groups:
            weights = points[rows]
            weights[:, weights.sum(axis=0) <= 0] = 1
            points[rows] = weights * (float(total) / weights.sum(axis=0))
        return points
