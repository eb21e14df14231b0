"""The tables of a rule that mentions degrees: what an individual sees is a cell and a pair of degrees."""

from __future__ import annotations

from typing import cast

import numpy as np
from numpy.typing import NDArray

from symbolic.errors import InputError
from symbolic.model.bandit import Bandit
from symbolic.model.cached import MAX_CHOICES
from symbolic.model.degrees import OnDegrees, degree_pairs
from symbolic.model.improvement import Behaviour
from symbolic.model.population import MatrixSampling
from whyimitate.simulator.cells import Cells
from whyimitate.simulator.draws import Floats, Integers


class DegreeCells(Cells):
    def __init__(self, rule: Behaviour, bandit: Bandit, graph: MatrixSampling) -> None:
        rows = graph.rows
        self._pairs = degree_pairs(graph)
        if len(self._pairs) * sum(map(len, bandit)) ** 2 * len(bandit) > MAX_CHOICES:
            raise InputError(
                f"with {len(self._pairs):,} pairs of degrees, this is past the limit of {MAX_CHOICES:,} "
                "for pairs × payoffs² × arms",
                hint="Round the payoffs, so that fewer are distinct.",
            )
        degrees, self._ranks = np.unique([len(row) for row in rows], return_inverse=True)
        self._positions = np.zeros((len(degrees), len(degrees)), np.int64)
        self._positions[*np.searchsorted(degrees, self._pairs).T] = range(len(self._pairs))
        super().__init__(rule, bandit)

    def context(self, samplers: Integers, sampled: Integers) -> tuple[Integers, ...]:
        return (self._positions[self._ranks[samplers], self._ranks[sampled]],)

    def _tabulate(self, rule: Behaviour) -> Floats:
        choice = cast(OnDegrees, rule).choice
        sights = [(degrees, *cell) for degrees in self._pairs for cell in self.labels]
        laws = [[choice(i, x, j, y, self.arms, degrees) for degrees, j, y in sights] for i, x in self.labels]
        return np.array(laws, dtype=float)

    def _sights_among(self, cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.tile(cells, len(self._pairs))

    def _sight(self, seen: tuple[Integers, ...]) -> Integers:
        cell, pair = seen
        return pair * len(self) + cell
