"""Brackets round the Gittins indices of an arm with Normal payoffs of known variance and a Normal belief.

The index is the belief's mean plus a premium that depends only on the variances. Here the belief has the
variance 1, and one payoff has the variance `noise`. Let x be the belief's mean less a sure rate. Each pull
moves x by a Normal step, and the option to give up the arm for that rate is worth, by the period,

    g(x) = max(−x, c(x)),  where c(x) = δ E g'(x + step) and g' is g after the pull.

The premium is −x at the root of c(x) + x. One sweep back through the pulls bounds c from both sides, by
piecewise-linear functions on a grid. The expectation of such a function is known in closed form.

Above: g and c are convex, so they lie below their chords.

Below: to read a chord at x is to round x at random to a neighbouring node. On a grid of spacing h that
spreads x less, in convex order, than Normal noise of variance πh²/8 does, because φ(Φ⁻¹(p)) ≥ 4φ(0)p(1 − p).
A pull takes two chords, so with πh²/4 less variance in the step it spreads x less than the true step.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.special import ndtr

from symbolic.errors import InputError
from symbolic.gittins.brackets import EASIER, MAX_DEPTH, Brackets, check_pulls, too_deep
from symbolic.gittins.float_arm import Floats

MAX_NOISE = 10**12
"""And the least is its inverse."""
MAX_SCALE = 10**100
MIN_WIDTH = 1e-7
MAX_NODES = 10**9
"""In all the grids together: about a minute."""

_EPSILON = sys.float_info.epsilon
_TAIL = 8.5
"""Past this many standard deviations, `_time_value` is below 1e-18."""


@dataclass(frozen=True)
class NormalArm:
    mean: Fraction
    variance: Fraction
    """Both are the belief's."""
    noise: Fraction
    """The variance of one payoff."""

    def __post_init__(self) -> None:
        if max(abs(self.mean), self.variance, 1 / self.variance) > MAX_SCALE:
            raise InputError(
                f"the mean, the variance and its inverse must be at most {MAX_SCALE:.0e} in size"
            )

    def variance_after(self, pulls: int) -> Fraction:
        return 1 / (1 / self.variance + pulls / self.noise)

    def usual_width(self) -> float:
        """1e-4, or else the nearest power of 10 from 1e-6 to 1e-3 times the belief's standard deviation."""
        digits = math.log10(self.variance) / 2
        return float(Fraction(10) ** min(max(-4, math.ceil(digits) - 6), math.floor(digits) - 3))

    def brackets(self, discount: Fraction, width: float, pulls: int = 0) -> Brackets:
        """The flow index now, and after each of `pulls` more pulls that leave the mean as it is."""
        mean, deviation = float(self.mean), math.sqrt(self.variance)
        rounding = 4 * _EPSILON * (abs(mean) + 10 * deviation)  # no premium reaches 10
        if width < 8 * rounding:
            raise InputError(f"beside this mean, floats need a width of at least {8 * rounding:.2g}")
        found = _premiums(
            self.noise / self.variance, discount, min((width - 3 * rounding) / deviation, 1), pulls
        )
        lower, upper = mean + deviation * found.lower, mean + deviation * found.upper
        return Brackets(lower - rounding, upper + rounding, found.depth)


def _premiums(noise: Fraction, discount: Fraction, width: float, pulls: int) -> Brackets:
    """The index less the mean, now and after each of `pulls` more pulls."""
    _check_limits(noise, discount, width, pulls)
    caution = 1
    while True:
        with np.errstate(under="ignore"):
            plan = _plan(float(noise), float(discount), width / caution, pulls)
            lower, upper = np.array(list(_sweep(plan, float(discount), pulls))[::-1]).T
        if (upper - lower).max() <= width:
            return Brackets(lower, upper, len(plan.steps))
        caution *= 3


def _check_limits(noise: Fraction, discount: Fraction, width: float, pulls: int) -> None:
    if not Fraction(1, MAX_NOISE) <= noise <= MAX_NOISE:
        raise InputError(f"neither variance may be more than {MAX_NOISE:.0e} times the other")
    check_pulls(pulls)
    if (1 - discount) * MAX_DEPTH < 1:
        raise too_deep()
    if width < 0.99 * MIN_WIDTH:  # some of it has gone on rounding
        raise InputError(f"the width must be at least {MIN_WIDTH:g} times the belief's standard deviation")


@dataclass(frozen=True)
class _Plan:
    """For each pull ahead. The grids are a guess at what gives the width, and no bound rests on them."""

    steps: Floats
    """The standard deviation of the change in x."""
    spacings: Floats
    reaches: Floats
    """How far the grid goes from x = 0."""
    last_deviation: float
    """That of the belief after the last pull."""


def _plan(noise: float, discount: float, width: float, pulls: int) -> _Plan:
    periods = 1 / (1 - discount)
    ahead = 1
    while discount**ahead * math.sqrt(noise / (noise + ahead)) > width / 4:
        ahead += 1 + ahead // 20
        if ahead > MAX_DEPTH:
            raise too_deep()
    levels = np.arange(pulls + ahead + 1)
    deviations = np.sqrt(noise / (noise + levels))
    steps = deviations / np.sqrt(noise + levels + 1)
    # A spacing changes the premium by about its square, relative to the step, and by less if it is far ahead.
    premium = min(1.0, float(steps[0]) * math.sqrt(periods))
    weights = discount ** np.maximum(levels - pulls, 0) * (steps / steps[np.minimum(levels, pulls)]) ** 0.75
    spacings = steps * np.minimum(0.6 * math.sqrt(width / premium) / np.cbrt(weights + _EPSILON), 0.5)
    digits = math.log(3 + 10 * periods / width)
    reaches = np.minimum(math.sqrt(2 * digits) * deviations, digits * steps * math.sqrt(periods))
    if (reaches / spacings).sum() > MAX_NODES:
        raise InputError(f"this needs more than the limit of {MAX_NODES:.0e} grid points", hint=EASIER)
    return _Plan(steps[:-1], spacings[:-1], reaches[:-1], float(deviations[-1]))


class _Bounds(NamedTuple):
    """At every x from the first node to the last, c(x) lies between the chords of `lower` and of `upper`."""

    nodes: Floats
    lower: Floats
    upper: Floats


def _sweep(plan: _Plan, discount: float, pulls: int) -> Iterator[tuple[float, float]]:
    """The brackets, from that after `pulls` pulls back to the present one."""
    bounds, premium = None, math.inf
    for level in reversed(range(len(plan.steps))):
        step, spacing, reach = plan.steps.item(level), plan.spacings.item(level), plan.reaches.item(level)
        left = min(reach, 1.2 * premium + _TAIL * step)  # further down, the arm is given up anyway
        nodes: Floats = spacing * np.arange(
            -math.ceil(left / spacing), math.ceil(reach / spacing) + 1, dtype=np.float64
        )
        lower, upper = _options(bounds, nodes) if bounds else _last_options(nodes, plan.last_deviation)
        # Beyond the grid, g is continued with the slopes −1 and 0. Its own slope is between those, so that
        # is an upper bound. With these ends it is max(−x, 0), which is a lower bound.
        lower[0], lower[-1] = -nodes[0], 0
        narrower = math.sqrt(step**2 - math.pi / 4 * spacing**2)
        (lower, upper), rounding = _expectations(np.stack([lower, upper]), spacing, (narrower, step))
        bounds = _Bounds(nodes, discount * (lower - rounding), discount * (upper + rounding))
        premium = _premium_at_least(bounds)
        if level <= pulls:
            yield premium, _premium_at_most(bounds, discount)


def _last_options(nodes: Floats, deviation: float) -> tuple[Floats, Floats]:
    """Bounds on g: with nothing more to learn, and with the true mean known."""
    uninformed = np.maximum(-nodes, 0)
    return uninformed, uninformed + deviation * _time_value(np.abs(nodes) / deviation)


def _options(later: _Bounds, nodes: Floats) -> tuple[Floats, Floats]:
    """Bounds on g at new nodes. Outside the old ones, they use that c ≥ 0 has a slope between −1 and 0."""
    lower = np.interp(nodes, later.nodes, later.lower, left=0, right=0)
    upper = np.interp(nodes, later.nodes, later.upper) + np.maximum(later.nodes[0] - nodes, 0)
    return np.maximum(lower, -nodes), np.maximum(upper, -nodes)


def _expectations(values: Floats, spacing: float, deviations: tuple[float, float]) -> tuple[Floats, float]:
    """E f(x + Normal noise) at the nodes, for each row's chords f and its deviation; and a bound on rounding.

    Each kink of f adds its change of slope, times the time value of an option at that distance.
    """
    kinks = np.diff(np.diff(values) / spacing, prepend=-1, append=0)
    scales = np.array(deviations)[:, None]
    size, tail = values.shape[1], math.ceil(_TAIL * max(deviations) / spacing)
    length = next_fast_len(size + 2 * tail, real=True)
    half = scales * _time_value(np.arange(tail + 1) * spacing / scales)
    kernel = np.concatenate([half[:, :0:-1], half], axis=1)
    added = irfft(rfft(kinks, length) * rfft(kernel, length), length)[:, tail : tail + size]
    # The transforms err by less than 500ε times the product of the two 1-norms (Higham 2002, Section 24.1).
    norms = (1 + np.abs(kinks).sum(axis=1).max()) * kernel.sum(axis=1).max()
    return values + added, _EPSILON * float(500 * norms + 32 * size * spacing + 32 * values.max())


def _time_value(distances: Floats) -> Floats:
    """E max(Z − distance, 0), for a standard Normal Z."""
    near = np.minimum(distances, 30)  # raised, so that it never underflows
    values: Floats = np.exp(-(near**2) / 2) / math.sqrt(2 * math.pi) - near * ndtr(-near)
    return values


def _premium_at_least(bounds: _Bounds) -> float:
    """Where the lower bound on c(x) + x reaches 0, it is still worth playing."""
    gains = bounds.lower + bounds.nodes
    first = int((gains >= 0).argmax())
    return max(0.0, -_chord_root(bounds.nodes, gains, first) if first else -float(bounds.nodes[0]))


def _premium_at_most(bounds: _Bounds, discount: float) -> float:
    """Where the upper bound on c(x) + x is at most 0, it is not. The slope is at least 1 − δ."""
    gains = bounds.upper + bounds.nodes
    if first := int((gains > 0).argmax()):
        return -_chord_root(bounds.nodes, gains, first)
    return float(gains[0] / (1 - discount) - bounds.nodes[0])


def _chord_root(nodes: Floats, gains: Floats, right: int) -> float:
    return float(np.interp(0, gains[right - 1 : right + 1], nodes[right - 1 : right + 1]))
