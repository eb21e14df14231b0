"""Whittle's indices in floating point, by the elimination of `restless.py`.

A state's margin is the size of its advantage at the present subsidy, which a pivot does not change. Its row
changes sign when it starts to rest, so each margin falls by its row's time as the subsidy rises. The first
margin to reach 0 then gives either the next index or a relapse.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import daxpy, dgemv, dger
from scipy.linalg.lapack import dgesv

from symbolic.errors import InputError
from symbolic.gittins.elimination import TIME
from symbolic.gittins.float_arm import Floats
from symbolic.gittins.floats import blas_threads_for
from symbolic.gittins.products import add_product
from symbolic.gittins.restless import Witness, find_witness

MAX_FLOAT_DISCOUNT = 0.9999
"""Nearer 1, rounding can change the verdict on an arm that has several closed classes of states."""
MAX_FLOAT_STATES = 10_000
MAX_FLOAT_REWARD = 1e100

_EPSILON = sys.float_info.epsilon
_ROUNDING = 1_000 * _EPSILON
"""Times the largest value that a state can have: an advantage below this is taken for 0."""
_FITS_IN_CACHE = 256
_MOST_ITERATIONS = 100
_LEAST_TIME = np.array(1e-150)
"""Stands for the time of a margin that does not fall, which then comes first if it is used up, or last."""


def check_float_size(states: int) -> None:
    if states > MAX_FLOAT_STATES:
        raise InputError(f"{states:,} states are past the limit of {MAX_FLOAT_STATES:,} for a restless arm")


class FloatRestlessArm(NamedTuple):
    states: tuple[str, ...]
    active_moves: Floats
    active_rewards: Floats
    passive_moves: Floats
    passive_rewards: Floats

    @property
    def largest_reward(self) -> float:
        rewards: list[float] = self.active_rewards.tolist() + self.passive_rewards.tolist()
        return max(max(rewards), -min(rewards))

    def advantages(
        self, discount: float, subsidy: Fraction, resting: Collection[int] = ()
    ) -> tuple[list[float], float]:
        """By policy iteration, with a bound on their errors that follows from Bellman's residual."""
        size, subsidised = len(self.active_rewards), self.passive_rewards + float(subsidy)
        rests = np.isin(np.arange(size), list(resting))
        for _ in range(_MOST_ITERATIONS):
            system = np.eye(size) - discount * np.where(rests[:, None], self.passive_moves, self.active_moves)
            values = np.linalg.solve(system, np.where(rests, subsidised, self.active_rewards))
            playing = self.active_rewards + discount * (self.active_moves @ values)
            gains = playing - (subsidised + discount * (self.passive_moves @ values))
            magnitude = np.abs(values).max() + self.largest_reward + abs(float(subsidy))
            rounding = (size + 100) * _EPSILON * magnitude  # rows may miss 1 by up to 45ε
            residual = np.abs(playing - np.minimum(gains, 0) - values).max()
            if residual <= 4 * rounding:
                break
            rests = gains < 0
        return gains.tolist(), float(2 * (residual + 2 * rounding) / (1 - discount))


def float_whittle_indices(arm: FloatRestlessArm, discount: float) -> Floats | Witness | None:
    """None if rounding could have spoilt an index, or hides whether a relapse is real."""
    size, scale = len(arm.states), arm.largest_reward or 1.0
    if not 1 / MAX_FLOAT_REWARD <= scale <= MAX_FLOAT_REWARD:
        raise InputError(
            f"in floats, the largest reward must be from {1 / MAX_FLOAT_REWARD} to {MAX_FLOAT_REWARD} in size"
        )
    with blas_threads_for(size):
        table, advantages = _table(arm, discount)
        sweep = _Sweep(advantages, [math.inf] * size, _ROUNDING / (1 - discount), scale)
        (_pivot_at_once if size <= _FITS_IN_CACHE else _pivot_in_blocks)(table, sweep)
        if sweep.is_spoilt:
            return None
        if sweep.relapse is None:
            return np.array(sweep.indices)
        since = {state: Fraction(index) for state, index in enumerate(sweep.indices) if index < math.inf}
        steps = Fraction(scale), Fraction(scale * sweep.tolerance)
        return find_witness(
            arm.states, partial(arm.advantages, discount), since, Fraction(sweep.relapse), *steps
        )


def _table(arm: FloatRestlessArm, discount: float) -> tuple[Floats, Floats]:
    """δ(P₁ − P₀)(I − δP₁)⁻¹ beside the times, and the advantages with no subsidy. The exact table adds I."""
    size = len(arm.states)
    system, difference = arm.active_moves * -discount, arm.active_moves - arm.passive_moves
    system.ravel()[:: size + 1] += 1.0
    difference *= discount
    solved = dgesv(system.T, difference.T, 1, 1)[2].T
    table = np.empty((size, size + 1), order="F")
    table[:, :size], table[:, TIME] = solved, 1.0
    return table, solved.dot(arm.active_rewards) + (arm.active_rewards - arm.passive_rewards)


@dataclass
class _Sweep:
    margins: Floats
    indices: list[float]
    tolerance: float
    scale: float
    relapse: float | None = None
    """The subsidy at which a resting state would play again, if that ended the sweep."""
    is_spoilt: bool = False

    def pivots(self, times: Floats) -> Iterator[int]:
        """The states as they start to rest, but for the last. The caller updates the times after each."""
        margins, indices, subsidy = self.margins, self.indices, 0.0
        tie, safe_time = self.tolerance * self.scale, 1_000 * self.tolerance
        margins -= tie  # a tie goes to resting, in both directions
        for still_playing in reversed(range(len(indices))):
            state = int((margins / np.maximum(times, _LEAST_TIME)).argmin())
            margin, time = margins.item(state), times.item(state)
            if time >= safe_time:
                rise = (margin + tie) / time
                subsidy += rise
                daxpy(times, margins, len(indices), -rise)
            elif not margin <= 0:
                self.is_spoilt = True
                return
            if indices[state] < math.inf:
                self.relapse = subsidy
                return
            indices[state], margins[state] = subsidy, tie * (1 + abs(subsidy) / self.scale)
            if still_playing:
                yield state


def _pivot_at_once(table: Floats, sweep: _Sweep) -> None:
    columns = table.T
    for state in sweep.pivots(columns[TIME]):
        column, row = columns[state], table[state].copy()
        pivot = 1.0 + column.item(state)
        column[state] = pivot + 1.0  # which divides the state's own row by −pivot
        row[state] = 0.0  # so that the column takes no part in its own update
        dger(-1.0 / pivot, column, row, 1, 1, table, 1, 1, 1)  # in place


def _pivot_in_blocks(table: Floats, sweep: _Sweep) -> None:
    """The choice of a pivot needs only the rewards and times, so the other updates wait for one product."""
    size = len(table)
    block = 16 * max(1, round(math.sqrt(size) / 12))
    columns, states = table[:, :size].T, np.arange(size)
    times = table[:, TIME]
    entering, leaving, done = np.empty((block, size)), np.empty((block, size)), list[int]()
    for state in sweep.pivots(times):
        step, own = len(done), int((states == state).argmax())
        column, row = entering[step], leaving[step]
        column[:], row[:] = columns[own], columns[:, state]
        if step:
            dgemv(-1, entering[:step].T, leaving[:step, own], 1, column, overwrite_y=1)
            dgemv(-1, leaving[:step].T, entering[:step, state], 1, row, overwrite_y=1)
        pivot = 1 + column.item(state)
        column[state] = pivot + 1
        column /= pivot
        daxpy(column, times, size, -times.item(state))
        done.append(own)
        if len(done) == block < len(states):
            # The last columns take the places of those that are done with, so that few entries move.
            left = len(states) - block
            holes = [position for position in done if position < left]
            fillers = [position for position in range(left, len(states)) if position not in done]
            for by_column in (columns, states, leaving.T):
                by_column[holes] = by_column[fillers]
            columns, states = columns[:left], states[:left]
            add_product(columns, leaving[:, :left], entering, -1)
            leaving, done = np.empty((block, left)), []
