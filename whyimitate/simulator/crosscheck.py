"""An exact expected improvement, set beside one simulated round of the real process.

The alarm rests on inequalities that hold at every sample size, not on the normal approximation, which
rare events defeat. A right figure sets it off with a chance below 2 × `_FALSE_ALARM`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np
from numpy.random import Generator

from symbolic.errors import InternalError
from symbolic.language.reals import Number, significant
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import Behaviour
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.reinforcement import Learner, MixedAction
from whyimitate.simulator.cells import Cells
from whyimitate.simulator.draws import Floats
from whyimitate.simulator.engines import AgentEngine, engine_for
from whyimitate.simulator.estimate import Estimate
from whyimitate.simulator.learners import learner_gains
from whyimitate.simulator.panels import cells_for
from whyimitate.simulator.runs import play

_FALSE_ALARM = 1e-12
_REVISIONS = 16_000
_FEWEST_RUNS = 24
_FEWEST_COUNTED_RUNS = 2_000
_STANDARD_ERRORS = 4
_SECOND_LOOK = 40
"""How many times larger a sample is drawn when the first one strays."""
_MARGIN = 1.25
"""How many times the runs that would only just show an effect."""
_ROUNDING = 1e-9


@dataclass(frozen=True)
class CrossCheck:
    """`simulated` and `standard_error` are in units of 10^`exponent`, which is 0 unless floats would fail."""

    simulated: float
    standard_error: float
    runs: int
    agrees: bool
    """False means that the effect is too small, or too rare, to see. A disagreement raises instead."""
    exponent: int = 0

    @property
    def figure(self) -> str:
        estimate = Estimate(self.simulated, self.standard_error)
        return f"({estimate}) × 10^{self.exponent}" if self.exponent else str(estimate)

    def __str__(self) -> str:
        verdict = "Agrees." if self.agrees else "The effect is too small to see by simulation."
        return f"Simulated: {self.figure}. {verdict}"


@dataclass(frozen=True)
class _Experiment:
    """Gains are in units of the gap between the best and the worst mean, so they lie in [−1, 1]."""

    gains: Callable[[Generator, int], Floats]
    runs: int
    variance_proxy: float = 1.0
    """A gain is sub-Gaussian with this parameter."""


def cross_check(
    rule: Behaviour,
    bandit: Bandit,
    population: Population | InfinitePopulation,
    exact: Number,
    seed: int = 0,
    *,
    until_visible: bool = False,
) -> CrossCheck:
    """Raises `InternalError` if the simulation rules out `exact` as the value of (3).

    With `until_visible`, a larger sample is drawn where that would bring a small effect into view.
    """
    worst = min(bandit.means)
    unit = max(bandit.means) - worst
    if not abs(exact) <= unit:
        raise InternalError(f"an expected improvement of {significant(exact)} exceeds the gap between arms")
    if not unit:
        return CrossCheck(0.0, 0.0, 0, agrees=True)
    merits = np.array([float((mean - worst) / unit) for mean in bandit.means])
    if isinstance(population, MixedAction):
        experiment = _Experiment(
            partial(learner_gains, cast(Learner, rule), bandit, population, merits), _REVISIONS
        )
    else:
        experiment = _experiment(cells_for(rule, bandit, population), population, merits)
    claimed, rng = float(exact / unit), np.random.default_rng(seed)

    runs = experiment.runs
    estimate = Estimate.of(experiment.gains(rng, runs))
    blur = _STANDARD_ERRORS * (estimate.standard_error or 0.0)
    if abs(estimate.mean - claimed) > blur + 1 / _REVISIONS:
        runs *= _SECOND_LOOK
    elif until_visible and abs(claimed) <= blur < abs(claimed) * math.sqrt(_SECOND_LOOK / _MARGIN):
        runs = math.ceil(runs * _MARGIN * (blur / claimed) ** 2)
    if runs > experiment.runs:
        estimate = Estimate.of(experiment.gains(rng, runs))
    error, miss = estimate.standard_error or 0.0, abs(estimate.mean - claimed)
    mantissa, exponent = _in_floats(unit)
    close = miss <= _STANDARD_ERRORS * error + _ROUNDING * abs(claimed)
    visible = abs(claimed) > _STANDARD_ERRORS * error or not exact
    result = CrossCheck(estimate.mean * mantissa, error * mantissa, runs, close and visible, exponent)
    if miss > _largest_honest_miss(error, runs, experiment.variance_proxy):
        raise InternalError(
            f"the exact expected improvement is {significant(exact)}, but {runs:,} simulated rounds give "
            f"{result.figure}"
        )
    return result


def _experiment(cells: Cells, population: Population | InfinitePopulation, merits: Floats) -> _Experiment:
    if isinstance(population, InfinitePopulation):

        def gains_of_individuals(rng: Generator, runs: int) -> Floats:
            arms = rng.choice(
                cells.arms, (1 + cells.samples, runs), p=[float(share) for share in population.shares]
            )
            gained: Floats = merits[cells.choose(rng, *cells.play(rng, arms))] - merits[arms[0]]
            return gained

        return _Experiment(gains_of_individuals, _REVISIONS)

    size = population.size
    few = cells.samples == 1 and size * _FEWEST_COUNTED_RUNS <= _REVISIONS
    engine = AgentEngine(cells, population) if few else engine_for(cells, population)

    def gains(rng: Generator, runs: int) -> Floats:
        return (play(engine, rng, 1, runs).final - population.counts) @ merits / size

    # McDiarmid: a payoff sways its owner and those who sample her. The 5/4 covers the sampling and choosing.
    if isinstance(engine, AgentEngine):
        sway = float(((1 + engine.observers) ** 2).sum())
        return _Experiment(gains, max(_FEWEST_RUNS, _REVISIONS // size), 5 / 4 * sway / size**2)
    return _Experiment(gains, _FEWEST_COUNTED_RUNS, 5 / 4 * (1 + cells.samples) ** 2 / size)


def _largest_honest_miss(standard_error: float, runs: int, variance_proxy: float) -> float:
    """The lesser of Hoeffding's bound and the empirical Bernstein bound (Maurer and Pontil, 2009)."""
    surprise = math.log(8 / _FALSE_ALARM)
    hoeffding = math.sqrt(2 * surprise * variance_proxy / runs)
    bernstein = math.sqrt(2 * surprise) * standard_error + 14 * surprise / (3 * (runs - 1))
    return min(hoeffding, bernstein) + _ROUNDING


def _in_floats(unit: Number) -> tuple[float, int]:
    """A positive number as a float times a power of ten, which is 10^0 for any ordinary size."""
    mantissa, _, exponent = significant(unit, 15).partition("e")
    power = int(exponent or 0)
    return (float(mantissa), power) if abs(power) > 200 else (float(unit), 0)
