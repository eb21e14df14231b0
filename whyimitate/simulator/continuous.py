"""A rule on a bandit with continuous arms, whose payoffs no table can list."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from symbolic.dynamics.drawn import copying_and_mutation
from symbolic.model.bandit import Bandit
from symbolic.model.population import MatrixSampling
from symbolic.model.rule import Rule
from whyimitate.simulator.cells import Cells
from whyimitate.simulator.draws import Integers, Payoffs


class DrawnCells(Cells):
    """Each draw of the latest `play` is a cell of its own, so individuals must be followed one by one."""

    in_bulk = False

    def __init__(self, rule: Rule, bandit: Bandit, graph: MatrixSampling | None = None) -> None:
        """The `graph` is for a rule that mentions degrees."""
        self.arms, self._rule, self._payoffs = len(bandit), rule, Payoffs(bandit)
        self._degrees = np.array([len(row) for row in graph.rows]) if graph else None

    def context(self, samplers: Integers, sampled: Integers) -> tuple[Integers, ...]:
        return () if self._degrees is None else (self._degrees[samplers], self._degrees[sampled])

    def is_settled(self, counts: Integers, size: int) -> bool:
        return self._rule.only_copies and bool((counts == size).any(axis=1).all())

    def play(self, rng: Generator, arms: Integers) -> Integers:
        self.arm_of = arms.flatten()
        self._paid = self._payoffs.draw(rng, self.arm_of)
        return np.arange(arms.size).reshape(arms.shape)

    def choose(self, rng: Generator, own: Integers, *seen: Integers) -> Integers:
        mine, hers = self.arm_of[own], self.arm_of[seen[0]]
        # Without mutation, nothing happens to one who samples her own arm.
        moved = mine != hers if self._rule.only_copies else np.ones(own.shape, bool)
        degrees = [np.broadcast_to(degree, own.shape) for degree in seen[1:]]
        if degrees:
            moved &= degrees[0] > 0
        i, j = mine[moved], hers[moved]
        x, y = self._paid[own[moved]], self._paid[seen[0][moved]]
        copying, noise = copying_and_mutation(
            self._rule, i, x, j, y, *(k[moved].astype(float) for k in degrees)
        )
        luck = rng.random(len(i))
        chosen = np.where(luck < copying, j, i)
        mutants = luck >= 1 - noise
        chosen[mutants] = rng.integers(self.arms, size=np.count_nonzero(mutants))
        mine[moved] = chosen
        return mine
