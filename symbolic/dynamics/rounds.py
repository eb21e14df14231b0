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
from numpy.typing import NDArray

from symbolic.dynamics.absorption import ChainState, Scalar
from symbolic.language.reals import Number
from symbolic.model.bandit import Bandit
from symbolic.model.improvement import Behaviour
from symbolic.model.panels import orderings

Array: TypeAlias = NDArray[Any]

_BLOCK = 14
"""Occupancies. Products of this size stay in the cache."""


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
        larger, smaller = (
            self._arrivals(arm, counts) for arm in sorted((0, 1), key=lambda arm: -counts[arm])
        )
        joint = sum(_with_few(larger, block, smaller).T @ larger.rest[block.start] for block in larger.blocks)
        law = np.bincount(np.add.outer(*map(np.arange, np.shape(joint))).ravel(), np.ravel(joint))
        return {(k, sum(counts) - k): chance for k, chance in enumerate(law.tolist()) if chance > 0}

    def _arrivals(self, arm: int, counts: ChainState) -> _Arrivals:
        own, other = (self._occupancy_law(side, counts[side]) for side in (arm, 1 - arm))
        unlucky = np.arange(len(other))
        seen = np.array([unlucky, counts[1 - arm] - unlucky]).T / (sum(counts) - 1)
        chances = [seen @ self._choices[arm, :, :, chosen].T for chosen in (0, 1)]
        chances[arm] += (counts[arm] - 1) / (sum(counts) - 1)
        return _Arrivals(self._pascal[: counts[arm] + 1, : counts[arm] + 1], own, *chances)

    def _occupancy_law(self, arm: int, players: int) -> Array:
        if len(self._bandit[arm]) == 1:
            return np.ones(1)
        low, high = (float(chance) for _, chance in self._bandit[arm])
        unlucky = np.arange(players + 1)
        law: Array = self._pascal[players, : players + 1] * low**unlucky * high ** (players - unlucky)
        return law


class _Arrivals:
    """How many of one arm's players play the first arm next.

    `first` and `second` are a player's chances of each arm, by the other occupancy and her cell. Within a
    block of this arm's occupancies, only a few players change their cell. So each law is the convolution of
    a short law for those `few` with one long law, for the `rest`, that serves the whole block.
    """

    def __init__(self, pascal: Array, weights: Array, first: Array, second: Array) -> None:
        self.players = len(pascal) - 1
        self.blocks = [slice(a, min(a + _BLOCK, len(weights))) for a in range(0, len(weights), _BLOCK)]
        self.few: dict[int, Array] = {}
        """By block, the other occupancy, this one and the arrivals. It is weighted by this one's chance."""
        self.rest: dict[int, Array] = {}
        """By block, the other occupancy and the arrivals."""
        unlucky, lucky = (_Binomials(pascal, first[:, cell], second[:, cell]) for cell in (0, 1))
        few = self.blocks[0].stop - 1
        short = _mixed_binomials(pascal[: few + 1, : few + 1], first, second)
        for block in self.blocks:
            least = block.stop - 1 - few
            self.few[block.start] = short[:, block.start - least :] * weights[block, None]
            self.rest[block.start] = _convolved(unlucky.law(least), lucky.law(self.players - few - least))


def _with_few(ours: _Arrivals, block: slice, theirs: _Arrivals) -> Array:
    """By their occupancy, the law of all their arrivals and those of our few, summed over our block.

    Our rest does not vary within the block, so its long law is best left until after this sum.
    """
    few = ours.few[block.start].swapaxes(1, 2)
    count, length = few.shape[1], few.shape[1] + theirs.players
    padded, laws = np.zeros((_BLOCK, count, length + 1)), np.empty((len(few), length))
    # Read with a row one shorter, each row moves up by one more than the last.
    skewed = padded.reshape(_BLOCK, -1)[:, : count * length].reshape(_BLOCK, count, length)
    for part in theirs.blocks:
        short, size = theirs.few[part.start][block], part.stop - part.start
        whole = short @ np.ascontiguousarray(_shifts(theirs.rest[part.start][block], short.shape[2]))
        np.matmul(few[part], whole.swapaxes(0, 1), out=padded[:size, :, : theirs.players + 1])
        np.matmul(np.ones(count), skewed[:size], out=laws[part])
    return laws


def _mixed_binomials(pascal: Array, leave: Array, stay: Array) -> Array:
    """By the other occupancy, how many of these players are in the first cell, and how many leave.

    Those of the readier cell first leave at an extra rate, and then all who remain leave at the lesser rate.
    """
    least, most_stay = leave.min(axis=1), stay.max(axis=1)
    gap = np.where(least < 0.5, leave[:, 0] - leave[:, 1], stay[:, 1] - stay[:, 0])
    room = np.where(most_stay > 0, most_stay, 1)
    extra = _Binomials(pascal, abs(gap) / room, np.where(most_stay > 0, stay.min(axis=1) / room, 1)).table()
    extra[gap < 0] = extra[gap < 0, ::-1]
    staying = np.ascontiguousarray(_Binomials(pascal, most_stay, least).table()[:, ::-1])
    table: Array = (extra @ staying)[:, :, ::-1]
    return table


def _shifts(laws: Array, count: int) -> Array:
    """A view of each law moved up by 0, 1, ..., so that a matrix product with it is a convolution."""
    padded = np.zeros((len(laws), laws.shape[1] + 2 * (count - 1)))
    padded[:, count - 1 : count - 1 + laws.shape[1]] = laws
    return _windows(padded, laws.shape[1] + count - 1)[:, ::-1]


def _windows(rows: Array, width: int) -> Array:
    """NumPy's `sliding_window_view` of contiguous rows, without the checks that cost more than the work."""
    shape = (len(rows), rows.shape[1] - width + 1, width)
    return np.ndarray(shape, float, rows.data, strides=(*rows.strides, rows.itemsize))


def _convolved(*laws: Array) -> Array:
    short, long = sorted(laws, key=lambda law: law.shape[1])
    windows = _shifts(long, short.shape[1])[:, ::-1].swapaxes(1, 2)
    convolved: Array = np.vecdot(windows, short[:, None, ::-1].copy())
    return convolved


class _Binomials:
    """Binomial laws, for each of several pairs of chances."""

    def __init__(self, pascal: Array, success: Array, failure: Array) -> None:
        powers = np.arange(len(pascal))
        self._pascal = pascal
        self._successes, self._failures = success[:, None] ** powers, failure[:, None] ** powers

    def law(self, trials: int) -> Array:
        """By pair and number of successes."""
        ways = self._pascal[trials, : trials + 1]
        law: Array = ways * self._successes[:, : trials + 1] * self._failures[:, trials::-1]
        return law

    def table(self) -> Array:
        """By pair, number of trials and number of successes."""
        failures = np.subtract.outer(*[np.arange(len(self._pascal))] * 2)  # where negative, there are no ways
        table: Array = self._pascal * self._successes[:, None] * self._failures[:, failures]
        return table
