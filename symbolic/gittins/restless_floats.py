"""Whittle's indices in floating point, by the elimination of `restless.py`.

A state's row changes sign when it starts to rest. Every row's reward − subsidy·time is then at least 0 for
as long as the policy is optimal, so one search for the least ratio finds both the next index and a relapse.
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
from scipy.linalg.blas import daxpy, dgemm, dgemv, dger
from scipy.linalg.lapack import dgesv

from symbolic.errors import InputError
from symbolic.gittins.elimination import REWARD, TIME
from symbolic.gittins.float_arm import Floats
from symbolic.gittins.floats import blas_threads_for
from symbolic.gittins.restless import Witness, find_witness

MAX_FLOAT_DISCOUNT = 0.999999
MAX_FLOAT_STATES = 10_000
MAX_FLOAT_REWARD = 1e100

_EPSILON = sys.float_info.epsilon
_ROUNDING = 1_000 * _EPSILON
"""Times the largest value that a state can have: an advantage below this is taken for 0."""
_FITS_IN_CACHE = 256
_MOST_ITERATIONS = 100


def check_float_limits(states: int, discount: float) -> None:
    if states > MAX_FLOAT_STATES:
        raise InputError(f"{states:,} states are past the limit of {MAX_FLOAT_STATES:,} for a restless arm")
    if discount > MAX_FLOAT_DISCOUNT:
        hint = "For a small arm, use --arithmetic exact."
        raise InputError(
            f"in floats, a restless arm's discount must be at most {MAX_FLOAT_DISCOUNT}", hint=hint
        )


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
    """None if the arm seems not to be indexable, but by so little that floats cannot confirm a witness."""
    size, scale = len(arm.states), arm.largest_reward
    if scale and not 1 / MAX_FLOAT_REWARD <= scale <= MAX_FLOAT_REWARD:
        raise InputError(
            f"in floats, the largest reward must be from {1 / MAX_FLOAT_REWARD} to {MAX_FLOAT_REWARD} in size"
        )
    sweep = _Sweep([math.inf] * size, scale, _ROUNDING / (1 - discount))
    with blas_threads_for(size):
        (_pivot_at_once if size <= _FITS_IN_CACHE else _pivot_in_blocks)(_table(arm, discount), sweep)
        if sweep.relapse is None:
            return np.array(sweep.indices)
        if not math.isfinite(sweep.relapse):
            return None
        since = {state: Fraction(index) for state, index in enumerate(sweep.indices) if index < math.inf}
        steps = Fraction(scale), Fraction(scale * sweep.tolerance)
        return find_witness(
            arm.states, partial(arm.advantages, discount), since, Fraction(sweep.relapse), *steps
        )


def _table(arm: FloatRestlessArm, discount: float) -> Floats:
    """δ(P₁ − P₀)(I − δP₁)⁻¹, which lacks only the exact table's I, beside the rewards and the times."""
    size = len(arm.states)
    system, difference = arm.active_moves * -discount, arm.active_moves - arm.passive_moves
    system.ravel()[:: size + 1] += 1.0
    difference *= discount
    solved = dgesv(system.T, difference.T, 1, 1)[2].T
    table = np.empty((size, size + 2), order="F")
    table[:, :size] = solved
    table[:, REWARD] = solved.dot(arm.active_rewards) + (arm.active_rewards - arm.passive_rewards)
    table[:, TIME] = 1.0
    return table


@dataclass
class _Sweep:
    indices: list[float]
    scale: float
    tolerance: float
    relapse: float | None = None
    """The subsidy at which a resting state would play again, if that ended the sweep."""

    def pivots(self, rewards: Floats, times: Floats) -> Iterator[int]:
        """The states as they start to rest, but for the last. The caller updates the arrays after each."""
        indices, subsidy, least_time = self.indices, -math.inf, np.array(self.tolerance)
        for still_playing in reversed(range(len(indices))):
            ratios = rewards / times
            ratios[times <= least_time] = math.inf
            state = int(ratios.argmin())
            subsidy = max(subsidy, ratios.item(state))
            if indices[state] < math.inf or subsidy == math.inf:
                self.relapse = subsidy
                return
            indices[state] = subsidy
            if still_playing:
                yield state
                rewards[state] += self.tolerance * (self.scale + abs(subsidy))  # a tie is no relapse


def _pivot_at_once(table: Floats, sweep: _Sweep) -> None:
    columns = table.T
    for state in sweep.pivots(columns[REWARD], columns[TIME]):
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
    rewards, times = table[:, REWARD], table[:, TIME]
    entering, leaving, done = np.empty((block, size)), np.empty((block, size)), list[int]()
    for state in sweep.pivots(rewards, times):
        step, own = len(done), int((states == state).argmax())
        column, row = entering[step], leaving[step]
        column[:], row[:] = columns[own], columns[:, state]
        if step:
            dgemv(-1, entering[:step].T, leaving[:step, own], 1, column, overwrite_y=1)
            dgemv(-1, leaving[:step].T, entering[:step, state], 1, row, overwrite_y=1)
        pivot = 1 + column.item(state)
        column[state] = pivot + 1
        column /= pivot
        daxpy(column, rewards, size, -rewards.item(state))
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
            dgemm(-1, entering.T, leaving[:, :left], 1, columns.T, overwrite_c=1)
            leaving, done = np.empty((block, left)), []
