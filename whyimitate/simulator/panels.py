"""The tables for a rule that observes several others. A panel is the cells of her samples, in any order."""

from __future__ import annotations

import math
from itertools import combinations_with_replacement
from typing import cast

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from symbolic.model.bandit import Bandit
from symbolic.model.cached import has_few_payoffs
from symbolic.model.degrees import graph_of, sees_degrees
from symbolic.model.improvement import Behaviour
from symbolic.model.panels import Observer, samples_of
from symbolic.model.population import InfinitePopulation, Population
from symbolic.model.rule import Rule
from whyimitate.simulator.cells import Cells
from whyimitate.simulator.continuous import DrawnCells
from whyimitate.simulator.degrees import DegreeCells
from whyimitate.simulator.draws import Floats, Integers, split


def cells_for(rule: Behaviour, bandit: Bandit, state: Population | InfinitePopulation) -> Cells:
    graph = graph_of(state) if sees_degrees(rule) else None
    if not has_few_payoffs(bandit):
        return DrawnCells(cast(Rule, rule), bandit, graph)
    if graph:
        return DegreeCells(rule, bandit, graph)
    return Cells(rule, bandit) if samples_of(rule) == 1 else PanelCells(rule, bandit)


class PanelCells(Cells):
    def __init__(self, rule: Behaviour, bandit: Bandit) -> None:
        self.samples, cells = samples_of(rule), sum(map(len, bandit))
        # In colexicographic order, where a panel's position is a sum with one term for each member.
        self._panels = sorted(
            combinations_with_replacement(range(cells), self.samples), key=lambda p: p[::-1]
        )
        self._offsets = np.array(
            [[math.comb(c + m, m + 1) for c in range(cells)] for m in range(self.samples)]
        )
        self._members = np.array([np.bincount(panel, minlength=cells) for panel in self._panels])
        """By panel, how many of its members are in each cell."""
        super().__init__(rule, bandit)

    def _tabulate(self, rule: Behaviour) -> Floats:
        table = np.zeros((len(self), len(self._panels), self.arms))
        for position, panel in enumerate(self._panels):
            seen = tuple(self.labels[cell] for cell in panel)
            for cell, (arm, x) in enumerate(self.labels):
                for chosen, chance in cast(Observer, rule).response(arm, x, seen, self.arms).items():
                    table[cell, position, chosen] = float(chance)
        return table

    def _sights_among(self, cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.asarray(self._members[:, ~cells].sum(axis=1) == 0)

    def _sight(self, seen: tuple[Integers, ...]) -> Integers:
        return np.asarray(np.take_along_axis(self._offsets, np.sort(seen, axis=0), axis=1).sum(axis=0))

    def choose_all(self, rng: Generator, occupied: Integers) -> Integers:
        """The next counts, when everybody samples that many different others uniformly."""
        taken = np.arange(self.samples)
        steps = np.maximum(occupied[:, :, None] - taken, 0) / (taken + 1)
        binomials = np.concatenate([np.ones((*occupied.shape, 1)), steps.cumprod(axis=2)], axis=2)
        ways = binomials[:, np.arange(len(self)), self._members].prod(axis=2)
        # Leaving oneself out of a cell of n, from which m are drawn, keeps (n − m)/n of the ways.
        without_self = 1 - self._members / np.maximum(occupied, 1)[:, None, :]
        weights = np.einsum("rp,rpc,cpa->rca", ways, np.maximum(without_self, 0), self._choices)
        counts: Integers = split(rng, occupied, weights).sum(axis=1)
        return counts
