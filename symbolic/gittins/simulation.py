"""The index policy, the greedy policy and Thompson sampling on Bernoulli arms, by simulation."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbolic.errors import InputError
from symbolic.gittins.bernoulli import brackets
from symbolic.gittins.brackets import MAX_PULLS
from symbolic.gittins.float_arm import Floats

INDEX_WIDTH = 1e-3
"""The index policy ranks arms by lower bounds that are this near their indices."""
NEGLECTED_WEIGHT = 1e-4
"""By default, play goes on until the periods that remain have this share of all the discounted time."""
MAX_DRAWS = 2 * 10**8
"""Runs times rounds times arms."""
MAX_RUNS = 10**6

_Counts: TypeAlias = NDArray[np.int_]
_Score: TypeAlias = Callable[[_Counts, _Counts], Floats]


@dataclass(frozen=True)
class Runs:
    """By run. A pull is credited with the arm's true chance, which has less noise than its outcome."""

    value: Floats
    regret: Floats
    """Discounted, against always playing the arm with the best true chance."""
    total_regret: Floats
    """The same, not discounted."""


def default_rounds(discount: Fraction) -> int:
    if discount <= NEGLECTED_WEIGHT:
        return 1
    return math.ceil(math.log(NEGLECTED_WEIGHT) / math.log1p(-float(max(1 - discount, Fraction(1, 10**30)))))


def simulate_policies(
    priors: Sequence[tuple[Fraction, Fraction]], discount: Fraction, rounds: int, runs: int, seed: int
) -> dict[str, Runs]:
    """In each run the true chances are drawn from the priors, and all three policies face the same ones."""
    if rounds > MAX_PULLS:
        raise InputError(
            f"{rounds:,} rounds are past the limit of {MAX_PULLS:,}", hint="Set fewer with --rounds."
        )
    if runs > MAX_RUNS or runs * rounds * len(priors) > MAX_DRAWS:
        raise InputError(
            f"the limits are {MAX_RUNS:,} runs, and {MAX_DRAWS:,} for runs times rounds times arms"
        )
    distinct = list(dict.fromkeys(priors))
    tables = np.stack([brackets(*prior, discount, INDEX_WIDTH, rounds - 1).lower for prior in distinct])
    table_of = np.array([distinct.index(prior) for prior in priors])
    a, b = np.array(priors, dtype=float).T
    world, outcomes, beliefs = np.random.SeedSequence(seed).spawn(3)
    chances = np.random.default_rng(world).beta(a, b, (runs, len(priors)))
    sampler = np.random.default_rng(beliefs)
    scores: dict[str, _Score] = {
        "index": lambda wins, pulls: tables[table_of, pulls, wins],
        "greedy": lambda wins, pulls: (a + wins) / (a + b + pulls),
        "thompson": lambda wins, pulls: sampler.beta(a + wins, b + (pulls - wins)),
    }
    return {
        policy: _play(score, chances, float(discount), rounds, np.random.default_rng(outcomes))
        for policy, score in scores.items()
    }


def _play(
    score: _Score, chances: Floats, discount: float, rounds: int, generator: np.random.Generator
) -> Runs:
    wins, pulls = np.zeros((2, *chances.shape), dtype=int)
    value, regret, total_regret = np.zeros((3, len(chances)))
    first_arms, best = np.arange(0, chances.size, chances.shape[1]), chances.max(axis=1)
    for period in range(rounds):
        played = first_arms + score(wins, pulls).argmax(axis=1)  # flat positions are much the quickest
        chance = chances.take(played)
        wins.ravel()[played] += generator.random(len(played)) < chance
        pulls.ravel()[played] += 1
        value += discount**period * chance
        regret += discount**period * (best - chance)
        total_regret += best - chance
    return Runs(value, regret, total_regret)
