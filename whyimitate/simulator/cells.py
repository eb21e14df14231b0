"""A rule on a bandit, as tables. A cell is an arm together with one of its payoffs."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from symbolic.model.bandit import Bandit
from symbolic.model.improvement import Behaviour
from whyimitate.simulator.draws import Floats, Integers, Lotteries, split


class Cells:
    """The rule is evaluated once for each two cells."""

    samples = 1
    in_bulk = True
    """Whether a population can be followed by its counts alone."""

    def __init__(self, rule: Behaviour, bandit: Bandit) -> None:
        self.arms = len(bandit)
        self.labels = [(arm, payoff) for arm in range(self.arms) for payoff in bandit[arm].payoffs]
        self.arm_of = np.array([arm for arm, _ in self.labels])
        self._chances = [np.array([float(chance) for _, chance in arm]) for arm in bandit]
        self._choices = self._tabulate(rule)
        """By own cell, what is seen, and next arm."""

    def _tabulate(self, rule: Behaviour) -> Floats:
        laws = [[rule.choice(i, x, j, y, self.arms) for j, y in self.labels] for i, x in self.labels]
        return np.array(laws, dtype=float)

    @property
    def sights(self) -> int:
        """How many different things an individual can see."""
        return int(self._choices.shape[1])

    def __len__(self) -> int:
        return len(self.labels)

    def is_settled(self, counts: Integers, size: int) -> bool:
        """Whether in every run an arm has taken over for good."""
        return bool((counts[:, self._lasting] == size).any(axis=1).all())

    @cached_property
    def _lasting(self) -> Integers:
        """The arms that a population never leaves once everybody plays them."""
        players = self.arm_of == np.arange(self.arms)[:, None]
        alone = [self._choices[np.ix_(own, self._sights_among(own))] for own in players]
        return np.flatnonzero([not np.delete(table, arm, axis=2).any() for arm, table in enumerate(alone)])

    def _sights_among(self, cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """What can be seen where only those cells are occupied."""
        return cells

    # Individual by individual

    def play(self, rng: Generator, arms: Integers) -> Integers:
        """The cell of each individual, from her arm."""
        return self._payoff_lotteries.draw(rng, arms)

    def choose(self, rng: Generator, own: Integers, *seen: Integers) -> Integers:
        """The next arm of each individual, from her cell and those that she sees."""
        return self._choice_lotteries.draw_within(rng, own * self.sights + self._sight(seen))

    def context(self, samplers: Integers, sampled: Integers) -> tuple[Integers, ...]:
        """What else those individuals see when they sample those others, for `choose`."""
        return ()

    def _sight(self, seen: tuple[Integers, ...]) -> Integers:
        return seen[0]

    @cached_property
    def _payoff_lotteries(self) -> Lotteries:
        return Lotteries(np.concatenate(self._chances), [len(chances) for chances in self._chances])

    @cached_property
    def _choice_lotteries(self) -> Lotteries:
        return Lotteries(self._choices.ravel(), np.full(len(self) * self.sights, self.arms))

    # In bulk, with one row for each run

    def play_all(self, rng: Generator, counts: Integers) -> Integers:
        """How many individuals are in each cell, from how many play each arm."""
        return np.hstack([split(rng, counts[:, arm], chances) for arm, chances in enumerate(self._chances)])

    def choose_all(self, rng: Generator, occupied: Integers) -> Integers:
        """The next counts, when everybody samples one of the others uniformly.

        Given the cells, individuals choose independently, and those of one cell by the same law.
        """
        strangers, fellows = self._views
        # Not a matrix product, whose threads would cost more than they save.
        weights = np.einsum("rd,dca->rca", occupied.astype(float), strangers)
        weights += np.maximum(occupied - 1, 0)[:, :, None] * fellows
        counts: Integers = np.einsum("rca->ra", split(rng, occupied, weights))
        return counts

    @cached_property
    def _views(self) -> tuple[Floats, Floats]:
        """The choices on seeing another cell, by that cell, and on seeing one's own."""
        same = np.eye(len(self), dtype=bool)
        strangers = np.where(same[:, :, None], 0.0, self._choices)
        return strangers.swapaxes(0, 1).copy(), self._choices[same]
