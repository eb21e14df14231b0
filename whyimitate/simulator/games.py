"""Two populations of one size, matched afresh in each round, simulated exactly from their counts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from symbolic.dynamics.games import Game, Payoffs, faced
from symbolic.errors import InputError
from symbolic.model.improvement import Behaviour
from symbolic.model.population import Population
from whyimitate.simulator.cells import Cells
from whyimitate.simulator.draws import Integers, split

MAX_PLAYERS = 999_999_999
"""In each population. It is the limit of NumPy's hypergeometric sampler."""


class GameEngine:
    """A state is both populations' counts, end to end. Each samples at random within itself."""

    def __init__(self, game: Game, rules: Sequence[Behaviour], populations: Sequence[Population]) -> None:
        first, second = populations
        if first.size != second.size:
            raise InputError(f"matching needs populations of one size, not {first.size} and {second.size}")
        if first.size > MAX_PLAYERS:
            raise InputError(f"{first.size:,} players on a side are past the limit of {MAX_PLAYERS:,}")
        self._sides = [_Side(rule, payoffs) for rule, payoffs in zip(rules, game.sides, strict=True)]
        self._size, self._border = first.size, [len(first.counts)]
        self.start = np.array(first.counts + second.counts)
        self.width = sum(len(side.cells) * side.cells.arms for side in self._sides)

    def step(self, rng: Generator, states: Integers) -> Integers:
        matches = _matched(rng, *np.split(states, self._border, axis=1))
        first, second = self._sides
        return np.hstack([first.revised(rng, matches), second.revised(rng, matches.swapaxes(1, 2))])

    def counts(self, states: Integers) -> Integers:
        return states

    def is_over(self, counts: Integers) -> bool:
        halves = np.split(counts, self._border, axis=1)
        return all(
            side.cells.is_settled(half, self._size) for side, half in zip(self._sides, halves, strict=True)
        )


class _Side:
    def __init__(self, rule: Behaviour, payoffs: Payoffs) -> None:
        self.cells = Cells(rule, faced(payoffs))
        self._lotteries = []
        for own, row in enumerate(payoffs):
            for opposed, arm in enumerate(row):
                cells = [self.cells.labels.index((own, x)) for x, _ in arm]
                self._lotteries.append((own, opposed, cells, np.array([p for _, p in arm], float)))

    def revised(self, rng: Generator, matches: Integers) -> Integers:
        occupied = np.zeros((len(matches), len(self.cells)), np.int64)
        for own, opposed, cells, chances in self._lotteries:
            occupied[:, cells] += split(rng, matches[:, own, opposed], chances)
        return self.cells.choose_all(rng, occupied)


def _matched(rng: Generator, first: Integers, second: Integers) -> Integers:
    """By run, how many pairs of a uniform matching play each two actions."""
    matches = np.zeros((len(first), first.shape[1], second.shape[1]), np.int64)
    single = second.copy()
    for row, players in enumerate(first.T):
        later = single.sum(axis=1)
        for column, free in enumerate(single.T):
            later = later - free
            matches[:, row, column] = rng.hypergeometric(free, later, players)
            players = players - matches[:, row, column]
        single -= matches[:, row]
    return matches
