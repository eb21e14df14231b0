"""Learners who each follow a reinforcement rule alone. A state has one row of chances for each run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

import numpy as np
from numpy.random import Generator

from symbolic.dynamics.drawn import chances_at
from symbolic.model.bandit import Bandit
from symbolic.model.cached import has_few_payoffs
from symbolic.model.reinforcement import CHANCE, Learner, MixedAction
from symbolic.model.rule import Rule
from whyimitate.simulator.draws import Floats, Integers, Payoffs

_NEARLY_SURE = np.nextafter(1, 0)
"""Rounding must not make a mixed action pure, where the formula need not be defined."""


def learning(
    rule: Rule, bandit: Bandit, start: MixedAction, rounds: int, runs: int, seed: int
) -> Iterator[Floats]:
    """The first state, and that after each round."""
    rng, payoffs = np.random.default_rng(seed), Payoffs(bandit)
    chances = np.tile(np.array(start.shares, dtype=float), (runs, 1))
    yield chances
    for _ in range(rounds):
        chances = _after_round(rule, payoffs, chances, rng)
        yield chances


def _after_round(rule: Rule, payoffs: Payoffs, chances: Floats, rng: Generator) -> Floats:
    running = chances.cumsum(axis=1)
    played = (rng.random((len(chances), 1)) * running[:, -1:] >= running[:, :-1]).sum(axis=1)
    old = np.minimum(chances[np.arange(len(chances)), played], _NEARLY_SURE)
    new = chances_at(rule, rule.formula, {CHANCE: old, "x": payoffs.draw(rng, played)})
    return _reinforced(chances, played, new)


def learner_gains(
    rule: Learner, bandit: Bandit, state: MixedAction, merits: Floats, rng: Generator, runs: int
) -> Floats:
    """What one round adds to her expected merit, in each run. Listed payoffs are evaluated exactly."""
    if not has_few_payoffs(bandit):
        start = np.tile(np.array(state.shares, dtype=float), (runs, 1))
        return np.asarray((_after_round(cast(Rule, rule), Payoffs(bandit), start, rng) - start) @ merits)
    cases = [(arm, p, x, q) for arm, p in enumerate(state.shares) if p for x, q in bandit[arm]]
    played = np.array([arm for arm, *_ in cases])
    new = np.array([float(rule.new_chance(p, x)) for _, p, x, _ in cases])
    chances = np.tile(np.array(state.shares, dtype=float), (len(cases), 1))
    gains = (_reinforced(chances, played, new) - chances) @ merits
    return rng.choice(gains, runs, p=[float(p * q) for _, p, _, q in cases])


def _reinforced(chances: Floats, played: Integers, new: Floats) -> Floats:
    is_played = np.arange(chances.shape[1]) == played[:, None]
    others = np.where(is_played, 0, chances)
    others = np.where(others.any(axis=1, keepdims=True), others, ~is_played)
    with np.errstate(under="ignore"):
        parts = others / others.sum(axis=1, keepdims=True)
        return np.where(is_played, new[:, None], (1 - new[:, None]) * parts)
