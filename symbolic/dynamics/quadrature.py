"""Means of a chance that depends on one or two payoffs, and may jump, each with an estimate of its error.

The integral runs over quantiles, in panels of Clenshaw and Curtis's rule. Its nodes include a panel's ends,
so no jump can hide between two panels. SciPy's routines take one integral at a time, and the inner integrals
of a double one, which jump at different places, are far quicker side by side.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from symbolic.language.floats import Floats
from symbolic.model.bandit import Arm, ContinuousArm
from symbolic.model.distributions import TAIL, Distribution

_NODES = chebyshev.chebpts2(17)
_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_NODES, len(_NODES) - 1))
_WEIGHTS = np.array([0 if n % 2 else 1 / (1 - n * n) for n in range(len(_NODES))]) @ _TO_COEFFICIENTS
_TO_LAST_COEFFICIENTS = _TO_COEFFICIENTS[-4:].T
"""Their size is a panel's error. The difference of two rules could vanish by accident."""
_FIRST_PANELS, _PARTS, _MOST_LEVELS = 16, 4, 20
_MOST_PANELS = 256
"""For each integral, at one level. Past that, the error is left as it is."""
_SIDE_BY_SIDE = 64
_BLUR = 4e-15
"""Payoffs that differ by less than this part of their size may be taken for equal."""
_BLURRED_AT = np.clip(np.linspace(0, 1, 33), TAIL, 1 - TAIL)

Atoms: TypeAlias = tuple[Floats, Floats]


class Integral(NamedTuple):
    value: float
    error: float


class Sampled(NamedTuple):
    """A chance at an array of points."""

    values: Floats
    signs: Floats
    """Of the parts of its formula, along a first axis. Where one changes, a narrow peak could hide."""
    errors: Floats | float = 0.0


_Integrand: TypeAlias = Callable[[NDArray[np.int64], Floats], Sampled]
"""It takes rows of payoffs, after the numbers of the integrals to which the rows belong."""


def mean_of(function: Callable[[Floats], Sampled], arm: Arm, tolerance: float) -> Integral:
    means = _means(lambda _, xs: function(xs), arm, 1, tolerance)
    return Integral(float(means.values[0]), float(np.max(means.errors)))


def mean_of_pair(
    function: Callable[[Floats, Floats], Sampled], first: Arm, second: Arm, tolerance: float
) -> Integral:
    """For independent payoffs from the two arms."""
    if atoms_of(second) and not atoms_of(first):  # then each inner integral has the jumps of one atom only
        return mean_of_pair(lambda ys, xs: function(xs, ys), second, first, tolerance)

    def given(xs: Floats) -> Sampled:
        return _means(lambda rows, ys: function(xs[rows, None], ys), second, len(xs), tolerance)

    def inner(xs: Floats) -> Sampled:
        batches = map(given, np.array_split(xs.ravel(), -(-xs.size // _SIDE_BY_SIDE)))
        values, signs, errors = (np.hstack(part) for part in zip(*batches, strict=True))
        return Sampled(values.reshape(xs.shape), signs.reshape(-1, *xs.shape), errors.reshape(xs.shape))

    return mean_of(inner, first, tolerance)


def atoms_of(arm: Arm) -> Atoms | None:
    """Its payoffs and their chances, if they can be listed."""
    if isinstance(arm, ContinuousArm):
        return arm.distribution.atoms
    payoffs, chances = map(np.asarray, arm.in_floats)
    return payoffs, chances


def _means(integrand: _Integrand, arm: Arm, count: int, tolerance: float) -> Sampled:
    if atoms := atoms_of(arm):
        payoffs, chances = atoms
        values, signs, errors = integrand(np.arange(count), np.tile(payoffs, (count, 1)))
        errors = np.broadcast_to(errors, values.shape) @ chances + 2 * TAIL
        return Sampled(values @ chances, signs @ chances, errors)
    assert isinstance(arm, ContinuousArm)
    if _unresolved_chance(arm.distribution) > tolerance:
        integrand = _blurred(integrand, arm)
    return _adaptive(integrand, arm.distribution, count, tolerance)


def _unresolved_chance(law: Distribution) -> float:
    """About the largest chance that floats take for one payoff. Near 1, beta(1, 0.1) has 4% of it."""
    payoffs = law.quantiles(_BLURRED_AT)
    blur = _BLUR * np.abs(payoffs) + np.finfo(float).tiny
    return float(np.max(law.levels(payoffs + blur) - law.levels(payoffs - blur)))


def _blurred(integrand: _Integrand, arm: Arm) -> _Integrand:
    """What the rounding of a payoff could change counts as error."""
    low, high = (None if end is None else float(end) for end in arm.ends)

    def with_errors(rows: NDArray[np.int64], payoffs: Floats) -> Sampled:
        values, signs, errors = integrand(rows, payoffs)
        blur = _BLUR * np.abs(payoffs) + np.finfo(float).tiny
        for nearby in (payoffs - blur, payoffs + blur):
            errors = errors + np.abs(integrand(rows, np.clip(nearby, low, high)).values - values)
        return Sampled(values, signs, errors)

    return with_errors


def _adaptive(integrand: _Integrand, law: Distribution, count: int, tolerance: float) -> Sampled:
    """A panel is split until its own error is within the tolerance."""
    means, errors = np.zeros(count), np.full(count, tolerance)
    rows, panels = np.divmod(np.arange(count * _FIRST_PANELS), _FIRST_PANELS)
    for level in range(_MOST_LEVELS):
        width = 1 / (_FIRST_PANELS * _PARTS**level)
        distinct, places = np.unique(panels, return_inverse=True)
        # The angle crowds the nodes into the tails, where the quantiles run off.
        angles = 2 * np.pi * width * (distinct[:, None] + (1 + _NODES) / 2)
        levels = ((angles - np.sin(angles)) / (2 * np.pi)).clip(TAIL, 1 - TAIL)
        values, signs, inherited = integrand(rows, law.quantiles(levels)[places])
        density = (width * (1 - np.cos(angles)))[places]
        values, inherited = values * density, (inherited * density) @ _WEIGHTS
        if not level:
            mean_signs = ((signs * density) @ _WEIGHTS).reshape(-1, count, _FIRST_PANELS).sum(axis=2)
        own = np.abs(values @ _TO_LAST_COEFFICIENTS).sum(axis=1)
        in_doubt = (np.ptp(signs, axis=2) > 1 / 2).any(axis=0)
        own[in_doubt] = density[in_doubt] @ _WEIGHTS
        is_rough = own > np.where(in_doubt, tolerance, np.maximum(tolerance, inherited))
        if level + 1 == _MOST_LEVELS or _PARTS * is_rough.sum() > _MOST_PANELS * count:
            is_rough[:] = False
        means += np.bincount(rows, np.where(is_rough, 0, values @ _WEIGHTS), count)
        errors += np.bincount(rows, np.where(is_rough, 0, own + inherited), count)
        if not is_rough.any():
            break
        rows = rows[is_rough].repeat(_PARTS)
        panels = (panels[is_rough, None] * _PARTS + np.arange(_PARTS)).ravel()
    return Sampled(means, mean_signs, errors)
