"""The law of next round's counts under random sampling, when everyone revises together.

Given how many individuals are in each cell (an arm with one of its payoffs), they choose independently.
The law is the mixture over those occupancies. Nothing is subtracted, so small chances stay accurate.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from symbolic.dynamics.absorption import ChainState, Scalar
from symbolic.language.reals import Number
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import Behaviour
from symbolic.model.panels import orderings

Array: TypeAlias = NDArray[Any]

_ALL = slice(None)
_BLOCK = 18
"""Occupancies. Products of this size stay in the cache, and pass over most of the zeros."""


class AnyRound:
    """For any rule and bandit, in any kind of scalar."""

    def __init__(self, rule: Behaviour, bandit: Bandit, scalar: Callable[[Number], Scalar]) -> None:
        cells = [(arm, x, p) for arm in range(len(bandit)) for x, p in bandit[arm]]
        self._scalar = scalar
        self._cells_of = [[c for c, cell in enumerate(cells) if cell[0] == arm] for arm in range(len(bandit))]
        self._chances = [scalar(p) for _, _, p in cells]
        self._choices = np.array(
            [
                [list(map(scalar, rule.choice(i, x, j, y, len(bandit)))) for j, y, _ in cells]
                for i, x, _ in cells
            ]
        )

    @staticmethod
    def work(bandit: Bandit, size: int) -> int:
        """About how many multiplications the laws from all states take."""
        occupancies = math.comb(size + sum(map(len, bandit)) - 1, size)
        return occupancies * (3 * size * size * len(bandit) // 4 + int((size + 1) ** len(bandit)))

    def __call__(self, counts: ChainState) -> dict[ChainState, Scalar]:
        size, arms = sum(counts), len(counts)
        by_arm = [self._occupancies(*pair) for pair in zip(self._cells_of, counts, strict=True)]
        seats = np.array([sum(choice, ()) for choice in product(*(members for members, _ in by_arm))])
        law = np.array([math.prod(choice) for choice in product(*(chances for _, chances in by_arm))])
        law = law.reshape(-1, *[1] * (arms - 1)) * self._scalar(Fraction(1))
        whole, each = (slice(None), *[slice(-1)] * (arms - 1)), self._scalar(Fraction(1, size - 1))
        for seat in range(size):
            seen = np.delete(seats, seat, axis=1)
            choices = self._choices[seats[:, seat, None], seen].sum(axis=1) * each
            # An axis for each arm but the last counts its players so far.
            grown = np.zeros((len(law), *[seat + 2] * (arms - 1)), law.dtype)
            for arm, chances in enumerate(choices.T):
                window = tuple(slice(1, None) if axis == arm + 1 else part for axis, part in enumerate(whole))
                grown[window] += law * chances.reshape(-1, *[1] * (arms - 1))
            law = grown
        return {
            (*players, size - sum(players)): chance
            for players, chance in np.ndenumerate(law.sum(axis=0))
            if chance > 0
        }

    def _occupancies(self, cells: list[int], players: int) -> tuple[list[tuple[int, ...]], list[Scalar]]:
        """Each way in which an arm's players can fall into its cells, and its chance."""
        ways = list(combinations_with_replacement(cells, players))
        return ways, [math.prod((self._chances[c] for c in way), start=orderings(way)) for way in ways]


class TwoArmRound:
    """In floats and by matrix products, for an imitating rule on two arms of at most two payoffs each.

    An arm's occupancy is the number of its players who got its lower payoff.
    """

    def __init__(self, rule: Behaviour, bandit: Bandit, size: int) -> None:
        self._bandit = bandit
        ends = [(arm.payoffs[0], arm.payoffs[-1]) for arm in bandit]
        self._choices = np.array(
            [[[rule.choice(i, x, 1 - i, y, 2) for y in ends[1 - i]] for x in ends[i]] for i in (0, 1)], float
        )
        self._pascal = np.array([[math.comb(n, k) for k in range(size)] for n in range(size)], float)

    def __call__(self, counts: ChainState) -> dict[ChainState, float]:
        m, n = counts
        first, second = self._leavers(0, counts), self._leavers(1, counts)
        joint = np.zeros((m + 1, n + 1))
        for a, b in product(first.blocks, second.blocks):
            ours, theirs = first.law(a, b, own_first=True), second.law(b, a, own_first=False)
            part = ours.reshape(-1, ours.shape[2]).T @ theirs.reshape(-1, theirs.shape[2])
            joint[: len(part), : part.shape[1]] += part
        players = np.add.outer(np.arange(m, -1, -1), np.arange(n + 1))
        law = np.bincount(players.ravel(), joint.ravel())
        return {(k, m + n - k): chance for k, chance in enumerate(law.tolist()) if chance > 0}

    def _leavers(self, arm: int, counts: ChainState) -> _Leavers:
        own, other = (self._occupancy_law(side, counts[side]) for side in (arm, 1 - arm))
        unlucky = np.arange(len(other))
        seen = np.array([unlucky, counts[1 - arm] - unlucky]).T / (sum(counts) - 1)
        leave = seen @ self._choices[arm, :, :, 1 - arm].T
        stay = seen @ self._choices[arm, :, :, arm].T + (counts[arm] - 1) / (sum(counts) - 1)
        return _Leavers(self._pascal[: counts[arm] + 1, : counts[arm] + 1], own, leave, stay)

    def _occupancy_law(self, arm: int, players: int) -> Array:
        if len(self._bandit[arm]) == 1:
            return np.ones(1)
        low, high = (float(chance) for _, chance in self._bandit[arm])
        unlucky = np.arange(players + 1)
        law: Array = self._pascal[players, : players + 1] * low**unlucky * high ** (players - unlucky)
        return law


class _Leavers:
    """How many leave one arm. `leave` and `stay` are a player's, by the other occupancy and her cell.

    Within a block of this arm's occupancies, only a few players change their cell. So each law is the
    convolution of a short law for those few with one long law, for the rest, that serves the whole block.
    """

    def __init__(self, pascal: Array, weights: Array, leave: Array, stay: Array) -> None:
        self._weights, self._players = weights, len(pascal) - 1
        self.blocks = [slice(a, min(a + _BLOCK, len(weights))) for a in range(0, len(weights), _BLOCK)]
        self._unlucky, lucky = (_Binomials(pascal, leave[:, cell], stay[:, cell]) for cell in (0, 1))
        self._rests: dict[int, tuple[int, Array]] = {}
        if not leave[:, 1].any():  # only the unlucky leave
            return
        few = self.blocks[0].stop - 1
        self._few = _mixed_binomials(pascal[: few + 1, : few + 1], leave, stay)
        for block in self.blocks:
            first = block.stop - 1 - few
            rest = _convolved(self._unlucky.law(first), lucky.law(self._players - few - first))
            self._rests[block.start] = block.start - first, _shifts(rest, few + 1)

    def law(self, own: slice, other: slice, *, own_first: bool) -> Array:
        """By the two occupancies and the number who leave, times the chance of this arm's occupancy."""
        weights, axes = self._weights[own, None], (1, 0, 2) if own_first else (0, 1, 2)
        if not self._rests:
            return self._unlucky.table(other, own, slice(own.stop), weights).transpose(axes)
        skipped, shifts = self._rests[own.start]
        few, rest = self._few[other, skipped:] * weights, np.ascontiguousarray(shifts[other])
        law = np.empty((*few.transpose(axes).shape[:2], self._players + 1))
        np.matmul(few, rest, out=law.transpose(axes))
        return law


def _mixed_binomials(pascal: Array, leave: Array, stay: Array) -> Array:
    """By the other occupancy, how many of these players are in the first cell, and how many leave.

    Those of the readier cell first leave at an extra rate, and then all who remain leave at the lesser rate.
    """
    least, most_stay = leave.min(axis=1), stay.max(axis=1)
    gap = np.where(least < 0.5, leave[:, 0] - leave[:, 1], stay[:, 1] - stay[:, 0])
    room = np.where(most_stay > 0, most_stay, 1)
    extra = _Binomials(pascal, abs(gap) / room, np.where(most_stay > 0, stay.min(axis=1) / room, 1)).table()
    extra[gap < 0] = extra[gap < 0, ::-1]
    staying = _Binomials(pascal, most_stay, least).table(trials=slice(None, None, -1))
    table: Array = (extra @ staying)[:, :, ::-1]
    return table


def _shifts(laws: Array, count: int) -> Array:
    """A view of each law moved up by 0, 1, ..., so that a matrix product with it is a convolution."""
    padded = np.zeros((len(laws), laws.shape[1] + 2 * (count - 1)))
    padded[:, count - 1 : count - 1 + laws.shape[1]] = laws
    return sliding_window_view(padded, laws.shape[1] + count - 1, axis=1)[:, ::-1]


def _convolved(*laws: Array) -> Array:
    short, long = sorted(laws, key=lambda law: law.shape[1])
    windows = _shifts(long, short.shape[1])[:, ::-1].swapaxes(1, 2)
    convolved: Array = np.vecdot(windows, short[:, None, ::-1].copy())
    return convolved


class _Binomials:
    """Binomial laws by pair of chances, number of trials and number of successes, made a part at a time."""

    def __init__(self, pascal: Array, success: Array, failure: Array) -> None:
        powers = np.arange(len(pascal))
        failures = np.pad(failure[:, None] ** powers[::-1], ((0, 0), (0, len(pascal) - 1)))
        self._pascal, self._successes = pascal, success[:, None, None] ** powers
        self._failures = sliding_window_view(failures, len(pascal), axis=1)[:, ::-1]

    def law(self, trials: int) -> Array:
        return self.table(trials=slice(trials, trials + 1), successes=slice(trials + 1))[:, 0]

    def table(
        self, pairs: slice = _ALL, trials: slice = _ALL, successes: slice = _ALL, weights: Array | float = 1.0
    ) -> Array:
        table: Array = np.multiply(
            self._failures[pairs, trials, successes], self._successes[pairs, :, successes], order="C"
        )
        table *= self._pascal[trials, successes] * weights
        return table
