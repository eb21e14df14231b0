"""Brackets of a requested width round the Gittins indices of a Bernoulli arm with a Beta prior.

Any stopping rule's reward per unit of time is a lower bound. A rate at which the advantage is shown not to
be positive is an upper bound, and since the advantage is convex, so is the root of a chord. One sweep at
a rate serves every state, so a table starts from a grid of rates. After that each open bracket is probed
just above its lower end: either the probe closes it, or it is a step of Newton's method.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from symbolic.errors import InputError
from symbolic.gittins.brackets import EASIER, MAX_DEPTH, Brackets, check_pulls, too_deep
from symbolic.gittins.calibration import (
    MAX_COUNT_FOR_STRIDES,
    STRIDE,
    Advantage,
    Region,
    discounted_time,
    sweep,
)
from symbolic.gittins.float_arm import Floats

MIN_WIDTH = 1e-10
MAX_COUNT = 10**12
MAX_WORK = 5 * 10**9
"""The rates that may be needed, times the states in the band of each: a minute or two."""

_ROUGH_WIDTH = 1e-3
_RATES_AT_ONCE = 64
_PATIENT = 0.995


def brackets(
    a: Fraction, b: Fraction, discount: Fraction, width: float, pulls: int = 0, horizon: int | None = None
) -> Brackets:
    """For Beta(a, b) and the posteriors that it can reach in `pulls` pulls, by [pulls, wins].

    With a horizon, that many pulls are left at Beta(a, b), and each pull uses one up.
    """
    _check_limits(a, b, pulls, horizon)
    periods = min(horizon or math.inf, 1 / max(1 - discount, Fraction(1, 10**30)))
    # Each level rounds values of up to `periods` a few times. The errors add up along the time of play,
    # by which an error in the advantage is divided to give one in the index.
    rounding = 32 * sys.float_info.epsilon * float(periods)
    if (least := max(MIN_WIDTH, 8 * rounding)) > 1:
        raise InputError("the discount is too near 1 for any bracket to be found in floats")
    if width < least:
        raise InputError(f"at this discount the width must be at least {least:.2g}, not {width:g}")
    search = _Search(float(a), float(b), float(discount), pulls, horizon or math.inf)
    target = width - 3 * rounding
    search.region(target)  # refuses what is too deep before any work is done
    if target < _ROUGH_WIDTH and not pulls:
        search.narrow(_ROUGH_WIDTH)
    search.narrow(target)
    return Brackets(
        np.maximum(search.lower - rounding, 0), np.minimum(search.upper + rounding, 1), search.depth
    )


def _check_limits(a: Fraction, b: Fraction, pulls: int, horizon: int | None) -> None:
    if not (min(a, b) * MAX_COUNT >= 1 and a + b <= MAX_COUNT):
        raise InputError(
            f"a Beta law's parameters must be at least {1 / MAX_COUNT:g} and sum to at most {MAX_COUNT:.0e}"
        )
    check_pulls(pulls)
    if horizon and horizon > MAX_DEPTH:
        raise InputError(f"a horizon of {horizon:,} pulls is past the limit of {MAX_DEPTH:,}")
    if horizon and pulls >= horizon:
        hint = f"Ask for at most {horizon - 1} with --pulls."
        raise InputError(f"after {pulls} pulls, nothing is left of a horizon of {horizon}", hint=hint)


class _Search:
    def __init__(self, a: float, b: float, discount: float, pulls: int, horizon: float) -> None:
        self._a, self._b, self._discount, self._pulls, self._horizon = a, b, discount, pulls, horizon
        counts = np.arange(pulls + 1.0)
        self.lower: Floats = np.minimum((a + counts) / (a + b + counts[:, None]), 1)
        self.upper: Floats = np.where(np.tri(pulls + 1, dtype=bool), 1.0, self.lower)
        self.depth = 0
        self._caution = 1

    def narrow(self, width: float) -> None:
        # To go over a table again costs more than to look further ahead at once, which is done in strides.
        self._caution = 3 if self._pulls and self._discount > _PATIENT else 1
        # A chord misses the index by about the count times the square of the grid's step.
        low, high = self.lower.min(), self.lower.max()
        steps = 0.45 * (high - low) * math.sqrt((self._a + self._b + self._pulls) / width)
        if self._pulls**2 > 2 * steps:
            steps = max(steps, min(self._pulls**2 / 20, 1.2 / width))
            self._probe(np.linspace(low, high, 2 + round(steps)), width)
        while (is_open := self.upper - self.lower > width).any():
            before = self.lower[is_open]
            step = width / 4  # states with nearly the same index share a rate
            self._probe(np.unique(np.floor(before / step) + 2) * step, width)
            stuck = (self.lower[is_open] < before + step / 2) & ((self.upper - self.lower)[is_open] > width)
            if stuck.any():
                self._caution *= 8

    def region(self, width: float) -> Region:
        """A guess at a region whose edge moves the indices by less than the width. Nothing rests on it."""
        accuracy = width / self._caution
        count, ahead = self._a + self._b + self._pulls, 1
        rates = min((self._pulls + 1) * (self._pulls + 2) / 2, 4 / width)
        left = self._horizon - self._pulls
        while ahead < left and self._discount**ahead * math.sqrt(count + 1) / (count + ahead) > 3 * accuracy:
            ahead = int(min(ahead + 1 + ahead // 20, left))
            if ahead > MAX_DEPTH:
                raise too_deep()
        if rates * (self._pulls + ahead) ** 1.5 > MAX_WORK * self._caution:
            raise InputError(f"this table could pass the limit of {MAX_WORK:.0e} steps", hint=EASIER)
        levels = np.arange(self._pulls + ahead + 1)
        deviations = np.sqrt(self._a + self._b + levels) / 2
        # Deep levels are discounted, so their band can be narrow. Below a rate it need only reach the
        # states in which not even perfect information would be worth a further pull.
        weights = self._discount ** np.maximum(levels - self._pulls, 0)
        periods = discounted_time(self._discount, self._horizon)
        above = np.sqrt(2 * np.log(2 + weights / (100 * accuracy)))
        patient = np.sqrt(2 * np.log(1 + 0.1 * self._caution * periods * weights))
        below = np.maximum(patient, np.minimum(above, patient[0]))
        depth = self._pulls + ahead
        # What a stride loses falls with the square of the count at which it is taken.
        in_single_steps = max(self._pulls + 2 * STRIDE, math.sqrt(STRIDE * math.sqrt(count + 1) / accuracy))
        strides = (
            int(max(0, depth - in_single_steps) // STRIDE) if count + ahead <= MAX_COUNT_FOR_STRIDES else 0
        )
        return Region(self._a, self._b, depth, below * deviations, above * deviations, self._horizon, strides)

    def _probe(self, rates: Floats, width: float) -> None:
        region = self.region(width)
        self.depth = max(self.depth, region.depth)
        span = (4 if region.strides else 2) / math.sqrt(self._a + self._b + region.depth)
        for group in _neighbouring(rates, span):
            for advantage in sweep(region, self._discount, group, self._pulls):
                self._tighten(group, advantage)

    def _tighten(self, rates: Floats, advantage: Advantage) -> None:
        band = advantage.pulls, advantage.wins
        (near,) = ((self.lower[band] <= rates[-1]) & (self.upper[band] >= rates[0])).nonzero()
        if not len(near):
            return
        rows = slice(near[0], near[-1] + 1)
        states = advantage.pulls, slice(advantage.wins.start + rows.start, advantage.wins.start + rows.stop)
        tangents = rates + advantage.lower[rows] / advantage.time[rows]
        self.lower[states] = np.maximum(self.lower[states], tangents.max(axis=1))
        excess = advantage.upper[rows]
        roots = rates + np.maximum(excess, 0)  # the advantage falls at least as fast as the rate rises
        crossings = np.flatnonzero((excess[:, :-1] > 0) & (excess[:, 1:] <= 0))
        state, rate = np.divmod(crossings, max(len(rates) - 1, 1))
        left, right = excess[state, rate], excess[state, rate + 1]
        roots[state, rate + 1] -= (rates[rate + 1] - rates[rate]) * right / (right - left)
        self.upper[states] = np.minimum(self.upper[states], roots.min(axis=1))


def _neighbouring(rates: Floats, span: float) -> Iterator[Floats]:
    """Groups of rates that can share a band. A large one hands its last rate on, for the chord."""
    start = 0
    while start < len(rates):
        stop = min(start + _RATES_AT_ONCE, int(np.searchsorted(rates, rates[start] + span, side="right")))
        yield rates[start:stop]
        hands_on = stop - start > _RATES_AT_ONCE // 4 and stop < len(rates)
        start = stop - 1 if hands_on else stop
