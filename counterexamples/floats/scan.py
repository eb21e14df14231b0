"""Looking for payoffs at which a function's net switching fits no line σ(y − x) with σ ≥ 0.

By Theorem 1 no other payoffs can make a counterexample, and a point costs far less to try than a bandit.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from random import Random

from counterexamples.floats.probe import NUDGE, FloatPair, Probe


class Slopes:
    """The values of σ that fit every point so far to within the margin, and the points that bind."""

    def __init__(self, margin: float) -> None:
        self._margin = margin
        self._least, self._most = 0.0, math.inf
        self._sets_least: Sequence[float] = ()
        self._sets_most: Sequence[float] = ()

    @property
    def is_empty(self) -> bool:
        return self._least > self._most

    @property
    def payoffs(self) -> list[float]:
        return [*self._sets_least, *self._sets_most]

    def is_outlier(self, x: float, y: float, net: float) -> bool:
        """Whether the point is off the middle line; once points clash, further off than they are."""
        middle, room = (self._least + self._most) / 2, (self._most - self._least) * (y - x)
        allowance = -0.6 * room if self.is_empty else min(room / 2, 2 * NUDGE * self._margin)
        return abs(net - middle * (y - x)) > self._margin + allowance

    def narrow(self, x: float, y: float, nets: FloatPair) -> None:
        """For x < y, where net switching lies somewhere in that range."""
        if (slope := (nets[0] - self._margin) / (y - x)) > self._least:
            self._least, self._sets_least = slope, (x, y)
        if (slope := (nets[1] + self._margin) / (y - x)) < self._most:
            self._most, self._sets_most = slope, (x, y)


def suspects(probe: Probe, grid: Sequence[float], tries: int, random: Random) -> Iterator[list[float]]:
    """The payoffs of the first points to clash, which are the roundest; later, with the worst too."""
    slopes = Slopes(probe.margin)
    first_clash: list[float] = []
    for point in _points(probe, grid, tries, random):
        x, y = sorted(point)
        net = probe.chance(x, y) - probe.chance(y, x)
        if x < y and slopes.is_outlier(x, y, net):
            slopes.narrow(x, y, probe.net_range(x, y))
            if slopes.is_empty and not first_clash:
                first_clash = slopes.payoffs
                yield first_clash
    if first_clash:
        yield first_clash + slopes.payoffs


def _points(probe: Probe, grid: Sequence[float], tries: int, random: Random) -> Iterator[FloatPair]:
    """Those of the grid, then ever longer decimals, half of them close to an edge or to the diagonal."""
    yield from ((payoff, other) for count, payoff in enumerate(grid, start=1) for other in grid[:count])
    width = probe.high - probe.low
    for attempt in range(tries):
        digits = 2 + 5 * attempt // tries - math.floor(math.log10(width))
        x, y = random.uniform(probe.low, probe.high), random.uniform(probe.low, probe.high)
        if attempt % 2:
            offset = width * random.choice((-1, 1)) * 10 ** random.uniform(-6, 0)
            y = random.choice((x, x, probe.low, probe.high)) + offset
        yield probe.within(round(x, digits)), probe.within(round(y, digits))
