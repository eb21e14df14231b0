"""Gittins indices of a finite arm in floating point.

This is the elimination of `elimination.py`, seen as an LU factorisation whose pivot is the state with the
largest ratio of reward to time. Each row of the table holds δP, then the chance of being stopped by the
discount, which is (1 − δ) times the time, then the reward. A pivot 1 − δP[s, s] is found as the sum of the
other chances in its row (Grassmann, Taksar and Heyman), so no chance is ever subtracted from another, and
the indices keep their accuracy however near 1 the discount is.
"""

from __future__ import annotations

import math
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import daxpy, ddot, dgemv, dger

from symbolic.cores import one_blas_thread
from symbolic.gittins.float_arm import Floats
from symbolic.gittins.products import add_product

Positions: TypeAlias = NDArray[np.intp]

_FITS_IN_CACHE = 160
"""Up to this many states, it is quickest to update the whole table at each step."""
_WORTH_HALVING = 70
"""With more states, it pays to go on in a smaller table once half of them are gone."""
_NEVER_SHARED_OUT = 64
_NEARLY_ONE = 1 - Fraction(1, 10**100)
"""Stands for a discount of 1, whose indices are the limit of the discounted ones."""
_STOPPED, _REWARD = -2, -1


def float_indices(
    transitions: Floats, rewards: Floats, discount: Fraction, durations: Floats | None
) -> Floats:
    """The flow index of each state. The discount is exact, since a float near 1 gives 1 − δ only roughly."""
    top, bottom = discount.as_integer_ratio()
    if top == bottom:
        return np.maximum(float_indices(transitions, rewards, _NEARLY_ONE, durations), 0)
    impatience = (bottom - top) / bottom
    size = len(rewards)
    _, magnitude = math.frexp(max(map(abs, rewards.tolist())))
    table = np.empty((size, size + 2))
    if durations is None:
        np.multiply(transitions, 1 - impatience, out=table[:, :size])
        table[:, _STOPPED] = impatience
    else:
        exponents = durations * _log(discount)
        np.multiply(transitions, np.exp(exponents)[:, None], out=table[:, :size])
        table[:, _STOPPED] = -np.expm1(exponents)
    table[:, _REWARD] = np.ldexp(rewards, -magnitude) * impatience  # scaled exactly, so nothing overflows
    with blas_threads_for(size):
        return np.ldexp(_eliminate(table), magnitude)


def _log(discount: Fraction) -> float:
    """Accurate near 1 and near 0 too, where a short play is still far from fully discounted."""
    if 2 * discount > 1:
        return math.log1p(discount - 1)
    return math.log(discount.numerator) - math.log(discount.denominator) if discount else -math.inf


def blas_threads_for(size: int) -> AbstractContextManager[object]:
    """One thread. BLAS would share out each small step, and its threads would then wait for each other."""
    return one_blas_thread() if size > _NEVER_SHARED_OUT else nullcontext()


def _eliminate(table: Floats) -> Floats:
    size = len(table)
    indices = np.empty(size)
    states = np.arange(size)
    while len(states) > _FITS_IN_CACHE:
        table, states = _eliminate_block(table, states, indices)
    indices[states] = _eliminate_all(np.ascontiguousarray(table))
    return indices


def _eliminate_all(table: Floats) -> list[float]:
    size = len(table)
    columns = table.T
    stopped, reward = columns[_STOPPED], columns[_REWARD]
    counted = np.ones(size + 2)
    counted[_REWARD] = 0
    indices = [0.0] * size
    steps = size // 2 if size > _WORTH_HALVING else size
    for _ in range(steps):
        ratios = reward / stopped
        best = int(ratios.argmax())
        indices[best] = ratios.item(best)
        row = table[best]
        counted[best] = row[best] = 0  # the row now takes no part in its own update
        dger(1 / ddot(row, counted), row, columns[best], 1, 1, columns, 1, 1, 1)  # in place
        row[_REWARD] = -math.inf
    if steps < size:
        left = np.flatnonzero(counted[:size])
        rest = _eliminate_all(table[left].take(np.append(left, (_STOPPED, _REWARD)), axis=1))
        for state, index in zip(left.tolist(), rest, strict=True):
            indices[state] = index
    return indices


def _eliminate_block(table: Floats, states: Positions, indices: Floats) -> tuple[Floats, Positions]:
    """Fill in the next block of `indices`, and return the table that remains, with its states.

    The choice of a pivot needs only the last two columns, so the other updates wait, as the factors
    `entering` and `leaving`, for one matrix product.
    """
    size, width = table.shape
    block = 16 * round(math.sqrt(size) / 9)
    entering, leaving = np.empty((block, size)), np.empty((block, width))
    stopped, reward = table[:, _STOPPED].copy(), table[:, _REWARD].copy()
    counted = np.ones(width)
    counted[_REWARD] = 0
    for step in range(block):
        ratios = reward / stopped
        best = int(ratios.argmax())
        indices[states[best]] = ratios[best]
        column, row = entering[step], leaving[step]
        column[:], row[:] = table[:, best], table[best]
        if step:
            dgemv(1, entering[:step].T, leaving[:step, best], 1, column, overwrite_y=1)
            dgemv(1, leaving[:step].T, entering[:step, best], 1, row, overwrite_y=1)
        counted[best] = 0
        row *= 1 / ddot(row, counted)
        daxpy(column, stopped, size, row[_STOPPED])
        daxpy(column, reward, size, row[_REWARD])
        reward[best] = -math.inf

    # The first states take the places of those that went, so that few entries move.
    holes, fillers = block + np.flatnonzero(counted[block:size] == 0), np.flatnonzero(counted[:block])
    for by_state in (states, entering.T, leaving.T, table, table[block:].T):
        by_state[holes] = by_state[fillers]
    add_product(table[block:, block:], entering[:, block:], leaving[:, block:])
    return table[block:, block:], states[block:]
